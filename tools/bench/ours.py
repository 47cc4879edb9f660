"""Each of our interfaces, as a contestant around any learner. All predict, add up the loss, and then learn."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

import incblocks as ib
from bench.streams import Stream
from bench.timing import Contestant, in_process

Maker = Callable[[Stream], Any]
_LEARNING = "Machine_Learning/Incremental_Learning"
# Long enough for a network's tuning and a filling memory to count for little.
_LEAST_ROWS = 10_000
WHOLE = 2**40


def _cumulative(model: Any) -> float:
    return float(next(iter(model.metrics.values())).cumulative)


def calls(new_model: Maker, size: int, as_frames: bool = False) -> Contestant:
    def prepare(stream: Stream) -> Callable[[], float]:
        parts = stream.rows() if size == 1 else stream.chunks(size)
        parts = in_frames(parts) if as_frames else parts

        def run() -> float:
            model = new_model(stream)
            for X, y, weights in parts:
                model.update_metrics_and_fit(X, y, weights)
            return _cumulative(model)

        return run

    return in_process(prepare, _LEAST_ROWS * (5 if size > 1 else 1))


def in_frames(chunks: list[tuple[Any, Any, Any]]) -> list[tuple[Any, Any, Any]]:
    return [(pd.DataFrame(X).add_prefix("x"), pd.Series(y), weights) for X, y, weights in chunks]


def evaluate(new_model: Maker) -> Contestant:
    def prepare(stream: Stream) -> Callable[[], Any]:
        y = stream.targets
        return lambda: ib.evaluate(new_model(stream), stream.X, y, weights=stream.weights).predictions[1:]

    return in_process(prepare, WHOLE)


def diagram(learner: str, configs: Mapping[str, Any]) -> Contestant:
    """Fit, a Unit Delay, Predict and Update Metrics, fed from arrays."""

    def prepare(stream: Stream) -> Callable[[], float]:
        classes: dict[str, Any] = {"Class Names": stream.class_names} if stream.num_classes else {}
        blocks = {
            "x": ("Sources/Inport", {"Shape": [1, stream.width]}),
            "y": ("Sources/Inport", {}),
            "fit": (f"{_LEARNING}/{learner}_Fit", {**classes, **configs, "Metrics Warmup Period": 0}),
            "delay": ("Discrete/Unit_Delay", {}),
            "predict": (f"{_LEARNING}/{learner}_Predict", classes),
            "score": (f"{_LEARNING}/Update_Metrics", classes or {"Metric": "mse"}),
            "answer": ("Sinks/Outport", {}),
            "error": ("Sinks/Outport", {}),
        }
        sources = {"fit.x": "x.y", "fit.y": "y.y", "delay.u": "fit.mdl", "error.u": "score.metrics"}
        sources |= {"score.mdl": "delay.y", "score.x": "x.y", "score.y": "y.y"}
        sources |= {"predict.mdl": "delay.y", "predict.x": "x.y"}
        sources["answer.u"] = "predict.label" if classes else "predict.yfit"
        document = {
            "format": "incblocks-diagram",
            "version": 1,
            "blocks": [{"name": name, "type": kind, "configs": own} for name, (kind, own) in blocks.items()],
            "wires": [{"from": source, "to": target} for target, source in sources.items()],
        }
        inputs = {"x": stream.X, "y": stream.y}
        return lambda: float(ib.simulate(document, inputs).outputs["error"][-1, 0, 0])

    return in_process(prepare, WHOLE)


def predicting(fitted: Callable[[Stream], Any], size: int) -> Contestant:
    """Anything with `predict`, once `fitted` has trained it."""

    def prepare(stream: Stream) -> Callable[[], Any]:
        predict = fitted(stream).predict
        parts = list(stream.X) if size == 1 else [X for X, _, _ in stream.chunks(size)]
        return lambda: (
            np.concatenate([predict(X) for X in parts]) if size > 1 else [predict(x).item() for x in parts]
        )

    return in_process(prepare, WHOLE if size == WHOLE else _LEAST_ROWS)
