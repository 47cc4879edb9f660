"""The Python peers, each as a contestant around any of its learners. They serve our wrappers too."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import vowpalwabbit

from bench.ours import Maker, in_frames
from bench.streams import Stream
from bench.timing import Contestant, in_process


def _dictionaries(stream: Stream) -> list[tuple[dict[int, float], Any, Any]]:
    return [(dict(enumerate(x.tolist())), y, weight) for x, y, weight in stream.rows()]


def river(new_model: Maker) -> Contestant:
    def prepare(stream: Stream) -> Callable[[], list[Any]]:
        rows = _dictionaries(stream)

        def run() -> list[Any]:
            model, predictions = new_model(stream), []
            for x, y, weight in rows:
                predictions.append(model.predict_one(x))
                if weight is None:
                    model.learn_one(x, y)
                else:
                    model.learn_one(x, y, w=weight)
            return predictions[1:]

        return run

    return in_process(prepare)


def river_predicting(new_model: Maker) -> Contestant:
    def prepare(stream: Stream) -> Callable[[], list[Any]]:
        rows, model = _dictionaries(stream), new_model(stream)
        for x, y, _ in rows[:2000]:
            model.learn_one(x, y)
        return lambda: [model.predict_one(x) for x, _, _ in rows]

    return in_process(prepare)


def river_chunks(new_model: Maker, size: int) -> Contestant:
    def prepare(stream: Stream) -> Callable[[], Any]:
        first, *rest = in_frames(stream.chunks(size))

        def run() -> Any:
            model, predictions = new_model(stream), []
            model.learn_many(*first[:2])
            for X, y, weights in rest:
                predictions.append(model.predict_many(X))
                model.learn_many(X, y, *(() if weights is None else (pd.Series(weights),)))
            return np.concatenate(predictions)

        return run

    return in_process(prepare)


def sklearn(
    new_model: Maker, size: int, new_expansion: Maker | None = None, as_frames: bool = False
) -> Contestant:
    def prepare(stream: Stream) -> Callable[[], Any]:
        step = min(size, len(stream) // 2)
        # One against one cannot predict until each of its learners has had a row.
        last_new = np.unique(stream.y, return_index=True)[1].max() if stream.num_classes else 0
        chunks, joined = stream.chunks(step), last_new // step + 1
        chunks[:joined] = stream.first(joined * step).chunks(joined * step)
        first, *rest = in_frames(chunks) if as_frames else chunks
        expand = new_expansion(stream).fit(first[0]).transform if new_expansion else lambda X: X
        classes = {"classes": stream.class_names} if stream.num_classes else {}

        def run() -> Any:
            model, predictions = new_model(stream).partial_fit(expand(first[0]), first[1], **classes), []
            # Its naive Bayes divides by zero until every class has two rows.
            with np.errstate(all="ignore"):
                for X, y, weights in rest:
                    features = expand(X)
                    predictions.append(model.predict(features))
                    model.partial_fit(features, y, **({} if weights is None else {"sample_weight": weights}))
            return np.concatenate(predictions)

        return run

    return in_process(prepare, 20 * size)


def _vowpal_lines(stream: Stream) -> list[str]:
    labels = 2 * stream.y - 1 if stream.num_classes == 2 else stream.y + (stream.num_classes > 2)
    return [
        f"{label} {weight or ''} | " + " ".join(f"{j}:{value:.6g}" for j, value in enumerate(x.tolist()))
        for label, (x, _, weight) in zip(labels.tolist(), stream.rows(), strict=True)
    ]


def _vowpal_options(stream: Stream, options: str) -> list[str]:
    task = {0: "", 2: "--loss_function logistic --binary"}.get(
        stream.num_classes, f"--oaa {stream.num_classes}"
    )
    return f"--quiet --holdout_off {task} {options}".split()


def _mean_loss(workspace: Any) -> float:
    loss = float(workspace.get_sum_loss() / workspace.get_weighted_examples())
    workspace.finish()
    return loss


def vowpal_calls(options: str) -> Contestant:
    def prepare(stream: Stream) -> Callable[[], float]:
        lines = _vowpal_lines(stream)

        def run() -> float:
            workspace = vowpalwabbit.Workspace(arg_list=_vowpal_options(stream, options))
            for line in lines:
                example = workspace.parse(line)
                workspace.learn(example)
                workspace.finish_example(example)
            return _mean_loss(workspace)

        return run

    return in_process(prepare)


def vowpal_file(options: str) -> Contestant:
    """From its binary cache, which the first pass writes. It reads in a second thread."""

    def prepare(stream: Stream) -> Callable[[], float]:
        folder = tempfile.TemporaryDirectory()
        Path(folder.name, "rows").write_text("\n".join(_vowpal_lines(stream)))

        def run() -> float:
            files = ["-d", f"{folder.name}/rows", "--cache_file", f"{folder.name}/cache"]
            return _mean_loss(vowpalwabbit.Workspace(arg_list=[*_vowpal_options(stream, options), *files]))

        return run

    return in_process(prepare, 50_000)
