"""Changes of behaviour, each of which makes false a sentence that a block's description has today.

Each wraps the real block: it takes a job and the means to run one, so that no kernel is compiled again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from audit.banks import BLOCKS, FITS, PREDICTS, STATEFUL
from blockproof.signals import Array, Bus, Matrix, decode_signal, encode_signal

Json = dict[str, Any]
Run = Callable[[Json], Json]
Change = Callable[[Json, Run], Json]
FAULTS_A_BLOCK = 5
_RATE = "Sampling Time (s)"


@dataclass(frozen=True)
class Fault:
    """It is caught by a finding on its block under one of ``codes``, or under a list rule."""

    block: str
    what: str
    codes: str
    change: Change

    @property
    def name(self) -> str:
        return f"{self.block}: {self.what}"

    @property
    def type(self) -> str:
        return BLOCKS[self.block]


def _edited(signals: Json, path: str, edit: Callable[[Array], Array]) -> None:
    """``path`` is a port, port.field, or "" for every signal of doubles."""
    port, _, field = path.partition(".")
    for name in [name for name in signals if port in ("", name) and signals[name]["values"]]:
        signal = decode_signal(signals[name])
        parts = dict(signal.fields) if isinstance(signal, Bus) else {"": signal}
        for key, each in parts.items():
            if field in ("", key) and (path or each.type == "double" or len(parts) == 1):
                parts[key] = Matrix(each.type, np.asarray(edit(each.values), dtype=np.float64))
        signals[name] = encode_signal(Bus(parts, signal.initial) if isinstance(signal, Bus) else parts[""])


def _output(path: str, edit: Callable[[Array], Array], when: Json | None = None) -> Change:
    def change(job: Json, run: Run) -> Json:
        result = run(job)
        if all(job["configs"].get(name) == value for name, value in (when or {}).items()):
            _edited(result.get("outputs", {}), path, edit)
        return result

    return change


def _input(path: str, edit: Callable[[Array], Array]) -> Change:
    def change(job: Json, run: Run) -> Json:
        _edited(job["inputs"], path, edit)
        return run(job)

    return change


def _config(name: str, edit: Callable[[Any], Any]) -> Change:
    def change(job: Json, run: Run) -> Json:
        value = job["configs"].get(name)
        return run(job if value is None else job | {"configs": job["configs"] | {name: edit(value)}})

    return change


def _swap(old: Any, new: Any) -> Callable[[Any], Any]:
    return lambda value: new if value == old else value


def _replace(old: float, new: float) -> Callable[[Array], Array]:
    return lambda values: np.where(np.isclose(values, old, equal_nan=True), new, values)


def _late(values: Array) -> Array:
    return np.concatenate([values[:1], values[:-1]])


def _known_configs_only(job: Json, run: Run) -> Json:
    result = run(job)
    return (
        run(job | {"configs": dict(list(job["configs"].items())[:-1])})
        if "there is no config" in result.get("reason", "")
        else result
    )


def _leaking(path: str) -> Change:
    """Each run leaves something behind that the next one shows."""
    kept = [0.0]

    def change(job: Json, run: Run) -> Json:
        result = _output(path, lambda values: values + kept[0])(job, run)
        kept[0] += 1e-3
        return result

    return change


def _every_block(block: str) -> list[Fault]:
    faults = [
        Fault(
            block,
            "rounds its sampling time",
            "S4",
            _config(_RATE, lambda t: round(t, 1) if isinstance(t, float) else t),
        ),
        Fault(block, "ignores an unknown config", "S4", _known_configs_only),
    ]
    if block != "constant":
        faults.append(Fault(block, "runs between sample hits", "S1", _config(_RATE, _swap(0.3, -1))))
    if block not in (*STATEFUL, "constant"):
        faults.append(Fault(block, "gains a step of memory", "S1", _output("", _late)))
    return faults


def _warm_up(edit: Callable[[Any], Any]) -> Change:
    return _config("Metrics Warmup Period", edit)


def _every_fit(block: str) -> list[Fault]:
    return [
        Fault(
            block,
            "leaks from run to run",
            "S1",
            _leaking("NumTrainingObservations" if block == "aware" else ""),
        ),
        Fault(block, "takes a negative warm-up", "S3 S4", _warm_up(_swap(-1, 0))),
        Fault(block, "learns NaN as 0", "S5", _input("x", _replace(np.nan, 0))),
        Fault(block, "takes infinity", "S4", _input("x", _replace(np.inf, 0))),
        Fault(block, "takes a negative weight", "S4", _input("w", np.abs)),
        Fault(block, "learns a row of weight 0", "S5", _input("w", _replace(0, 1))),
        Fault(block, "resets on any value but 0", "S1", _input("reset", np.abs)),
        Fault(block, "ignores reset", "S1", _input("reset", np.zeros_like)),
    ]


def _every_predict(block: str) -> list[Fault]:
    result = "yfit" if block.endswith("rpredict") else "score"
    return [
        Fault(block, "takes infinity", "S4", _input("x", _replace(np.inf, 0))),
        Fault(block, "scores NaN as 0", "S5", _input("x", _replace(np.nan, 0))),
        Fault(block, "gives NaN before it can predict", "S2", _output(result, _replace(0, np.nan))),
        Fault(block, "can always predict", "S6", _output("CanPredict", np.ones_like)),
    ]


FAULTS = [
    *(fault for block in (*FITS, "aware") for fault in _every_fit(block)),
    *(fault for block in PREDICTS for fault in _every_predict(block)),
    *(fault for block in BLOCKS for fault in _every_block(block)),
    *(
        Fault(block, "leaks from run to run", "S1", _leaking(path))
        for block, path in (("delay", "y"), ("metrics", "metrics"))
    ),
    Fault("constant", "drifts", "S1", _output("y", lambda values: values.cumsum(axis=0))),
    Fault(
        "constant",
        "takes any size",
        "S3",
        _config(
            "Constant Value",
            lambda v: v if isinstance(v, str) else np.clip(np.array(v, dtype=float), -1, 1).tolist(),
        ),
    ),
    Fault(
        "delay",
        "ignores its initial condition",
        "S2",
        _config("Initial Condition", lambda v: 0 if isinstance(v, int) else v),
    ),
    Fault("delay", "delays by two hits", "S6", _output("y", _late)),
    Fault("compare", "takes < for <=", "S6", _config("Operator", _swap("<", "<="))),
    Fault("compare", "takes == for >=", "S6", _config("Operator", _swap("==", ">="))),
    Fault("outport", "rounds", "S6", _input("u", lambda values: values.round(0))),
    Fault("inport", "gives 0 for NaN", "S5", _input("data", _replace(np.nan, 0))),
    Fault(
        "selector",
        "drops repeated names",
        "S4",
        _config("Output Signals", _swap(["Prior", "Prior"], ["Prior"])),
    ),
    Fault(
        "fit",
        "warms up a step late",
        "S2",
        _warm_up(lambda n: n + 1 if isinstance(n, int) and n > 0 else n),
    ),
    Fault("fit", "ignores weights", "S5 S6", _input("w", _replace(2.5, 1))),
    Fault("fit", "shrinks its means", "S6", _output("mdl.DistrMean", lambda values: values * 0.999)),
    Fault("drift", "warns until it is warm", "S2", _output("status", _replace(0, 1))),
    Fault("drift", "ignores reset", "S1", _input("reset", np.zeros_like)),
    Fault("drift", "takes infinity", "S4", _input("x", _replace(np.inf, 0))),
    Fault("drift", "takes a negative weight", "S4", _input("w", np.abs)),
    Fault("drift", "counts NaN as an error", "S5", _input("x", _replace(np.nan, 1))),
    Fault("drift", "takes a negative warm-up", "S3 S4", _config("Detector Warmup Period", _swap(-1, 0))),
    Fault("aware", "takes an empty buffer", "S3 S4", _config("Buffer Size", _swap(0, 1))),
    Fault("loss", "reads 0 until warm", "S2", _output("loss", _replace(-1, 0))),
    Fault(
        "loss", "gives logit for binodeviance", "S6", _config("Loss Function", _swap("binodeviance", "logit"))
    ),
    Fault(
        "loss",
        "halves the quadratic loss",
        "S6",
        _output("loss", lambda v: np.where(v > 0, v / 2, v), {"Loss Function": "quadratic"}),
    ),
    Fault(
        "loss",
        "takes a label that is not a class",
        "S4",
        _input("y", lambda values: np.where(np.isfinite(values), values.clip(1, 3), values)),
    ),
    Fault("metrics", "reads 0 until it has a value", "S2", _output("metrics", _replace(-1, 0))),
    Fault("metrics", "ignores reset", "S1", _input("reset", np.zeros_like)),
    Fault(
        "metrics",
        "has a window one too long",
        "S1 S6",
        _config("Metrics Window Size", lambda n: n + 1 if isinstance(n, int) and n > 1 else n),
    ),
    Fault("metrics", "refuses a window of 1", "S3 S4", _config("Metrics Window Size", _swap(1, 0))),
    Fault(
        "metrics", "counts a label that is not a class", "S5", _input("y", lambda values: values.clip(1, 3))
    ),
    Fault("metrics", "gives quadratic for hinge", "S6", _config("Metric", _swap("hinge", "quadratic"))),
    Fault(
        "metrics", "gives classiferror for mincost", "S6", _config("Metric", _swap("mincost", "classiferror"))
    ),
    Fault(
        "metrics",
        "overstates Cumulative",
        "S6",
        _output("metrics", lambda v: np.where(v > 0, v * [1.01, 1], v)),
    ),
]


def sampled_faults() -> list[Fault]:
    """A few of each block's, the same each time, since a round of one fault a block costs a whole check."""
    pools = {block: [each for each in FAULTS if each.block == block] for block in BLOCKS}
    return [
        each
        for block, pool in pools.items()
        for each in Random(block).sample(pool, min(FAULTS_A_BLOCK, len(pool)))
    ]
