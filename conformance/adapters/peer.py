"""What the adapters for other Python libraries share: the protocol, and the wiring of the blocks.

The library does all the arithmetic. This file counts the warm-up, applies resets and writes −1. It refuses a run only
when the library does: a job that it cannot put to the library is unsupported, never a pass.
"""

import json
import math
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Configs = Mapping[str, Any]
# Port name to this step's matrix, or for a bus to its fields' matrices.
Step = dict[str, Any]

FAMILY = "Machine_Learning/Incremental_Learning"
NO_VALUE = -1.0
OFF_ON = ("off", "on")
_SAMPLING_TIME = "Sampling Time (s)"
BAYES_BUS = ("DistrMean", "DistrStd", "Prior", "CanPredict", "IsWarm", "MajorityClass")
# The ports and fields that are not doubles.
_TYPES = {"CanPredict": "bool", "IsWarm": "bool"} | dict.fromkeys(
    ("MajorityClass", "ScoreTransform", "status"), "uint16"
)
_SHAPES = {"x": ["n", "P"], "score": ["n", "K"], "metrics": [1, 2]} | {
    port: ["n", 1] for port in ("y", "w", "label", "loss", "yfit")
}
_OPTIONAL_PORTS = {
    "w": "Show Weights Input",
    "reset": "Show Reset Input",
    "score": "Show Score Output",
    "CanPredict": "Show CanPredict Output",
}


class UnsupportedError(Exception):
    pass


class RefusedError(Exception):
    """The library's own error, under the code that says the same."""

    def __init__(self, code: str, error: Exception) -> None:
        super().__init__(str(error).partition("\n")[0])
        self.code = code


class Statistics(NamedTuple):
    """A row for each of Class Names."""

    means: Any
    deviations: Any
    prior: Any
    class_weights: Any


class Learner(Protocol):
    def learn(self, x: Array, y: Array, w: Array | None) -> None: ...
    def statistics(self) -> Statistics: ...


@dataclass(frozen=True)
class Block:
    """`configs` has each one's default, or a tuple of choices that starts with it. `run` yields each step's outputs."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    configs: Configs
    run: Callable[[Configs, list[Step]], Iterator[Step]]
    # The default Class Names, if it has any.
    classes: tuple[int, ...] = (1, 2, 3)
    # Ports that it always has, though other blocks switch them.
    fixed_ports: tuple[str, ...] = ()
    # The fields of the bus that it reads.
    bus: tuple[str, ...] = BAYES_BUS

    def switches(self) -> dict[str, str]:
        ports = set(self.inputs + self.outputs) - set(self.fixed_ports)
        return {port: switch for port, switch in _OPTIONAL_PORTS.items() if port in ports}

    def enabled(self, ports: tuple[str, ...], configs: Configs) -> set[str]:
        return set(ports) - {port for port, switch in self.switches().items() if configs[switch] == "off"}

    def all_configs(self) -> dict[str, Any]:
        names = {"Class Names": list(self.classes)} if self.classes else {}
        return {
            **names,
            **self.configs,
            **dict.fromkeys(self.switches().values(), OFF_ON),
            _SAMPLING_TIME: -1,
        }

    def defaults(self) -> dict[str, Any]:
        return {
            name: value[0] if isinstance(value, tuple) else value
            for name, value in self.all_configs().items()
        }


def fit(new_learner: Callable[[Configs], Learner], configs: Configs, steps: list[Step]) -> Iterator[Step]:
    learner, rows = new_learner(configs), 0
    for step in steps:
        if "reset" in step and step["reset"].item() > 0:
            learner, rows = new_learner(configs), 0
        learner.learn(step["x"], step["y"].ravel(), step["w"].ravel() if "w" in step else None)
        rows += len(step["x"])
        means, deviations, prior, weights = learner.statistics()
        is_warm = rows >= configs["Metrics Warmup Period"] and all(weights)
        values = (
            means,
            deviations,
            np.reshape(prior, (-1, 1)),
            any(weights),
            is_warm,
            np.argmax(weights) + 1,
        )
        yield {"mdl": dict(zip(BAYES_BUS, values, strict=True))}


def trained(bus: Step) -> Step:
    require(bus["CanPredict"].item(), "has no label for an untrained model to give")
    return bus


@contextmanager
def refusing(codes: Mapping[str, str]) -> Iterator[None]:
    """`codes` has words from the library's errors, each with the refusal that it amounts to."""
    try:
        with np.errstate(all="ignore"):
            yield
    except ValueError as error:
        code = next((code for words, code in codes.items() if words in str(error)), "other")
        raise RefusedError(code, error) from None


def require(condition: object, lack: str) -> None:
    if not condition:
        raise UnsupportedError(f"the library {lack}")


def serve(name: str, version: str, blocks: Mapping[str, Block]) -> None:
    manifest = {
        "library": {"name": name, "version": version},
        "blocks": [_described(block_type, block) for block_type, block in blocks.items()],
    }
    for line in sys.stdin:
        request = json.loads(line)
        if request["command"] == "describe":
            body: dict[str, Any] = {"manifest": manifest}
        else:
            body = {"results": [run_job(blocks, job) for job in request["jobs"]]}
        print(json.dumps({"protocol": 1, "id": request["id"], **body}, allow_nan=False), flush=True)


def run_job(blocks: Mapping[str, Block], job: Mapping[str, Any]) -> dict[str, Any]:
    done: list[Step] = []
    result: dict[str, Any] = {"status": "ok"}
    try:
        require(job["block"] in blocks, "does not have this block")
        block = blocks[job["block"]]
        configs = _configs(block, job)
        require(job["inputs"].keys() == block.enabled(block.inputs, configs), "does not check wiring")
        for outputs in block.run(configs, _steps(job, configs, block.bus)):
            done.append({port: outputs[port] for port in block.enabled(block.outputs, configs)})
    except UnsupportedError as error:
        return {"status": "unsupported", "reason": str(error)}
    except RefusedError as error:
        result = {"status": "refused", "code": error.code, "reason": str(error), "step": len(done)}
    ports = sorted(done[0]) if done else []
    return result | {"outputs": {port: _encoded(port, [step[port] for step in done]) for port in ports}}


def _configs(block: Block, job: Mapping[str, Any]) -> Configs:
    known = block.all_configs()
    for name, value in job.get("configs", {}).items():
        require(name in known, f"has nothing for {name}")
        if isinstance(known[name], tuple):
            require(value in known[name], f"has nothing for {name} = {value}")
        elif name == _SAMPLING_TIME:
            is_every_step = isinstance(value, int | float) and (value <= 0 or value == job["step_size"])
            require(is_every_step, "has no sample times")
        elif isinstance(known[name], int):
            require(isinstance(value, int) and value >= 0, f"does not check {name}")
    configs: dict[str, Any] = block.defaults() | job.get("configs", {})
    if not block.classes:
        return configs
    names = np.ravel(configs["Class Names"])
    require(names.dtype.kind in "if" and len(set(names)) == len(names) > 1, "does not check Class Names")
    return configs | {"Class Names": names.tolist()}


def _steps(job: Mapping[str, Any], configs: Configs, bus: tuple[str, ...]) -> list[Step]:
    signals = {port: _decoded(signal) for port, signal in job["inputs"].items()}
    is_wired = all((port == "mdl") == (signal["type"] == "bus") for port, signal in job["inputs"].items())
    require(is_wired, "does not check wiring")
    if configs.get("Observations In") == "columns":
        signals["x"] = [x.T for x in signals["x"]]
    steps = [dict(zip(signals, values, strict=True)) for values in zip(*signals.values(), strict=True)]
    rows, width = steps[0]["x"].shape
    shapes = {"y": (rows, 1), "w": (rows, 1), "reset": (1, 1)}
    require(
        all(steps[0][port].shape == shapes[port] for port in shapes.keys() & signals), "does not check wiring"
    )
    if "mdl" in signals:
        fields = {field["name"]: field["type"] for field in job["inputs"]["mdl"]["fields"]}
        require(fields == {name: _TYPES.get(name, "double") for name in bus}, "does not read this bus")
        size = (len(configs["Class Names"]), width) if bus == BAYES_BUS else (width, 1)
        require(steps[0]["mdl"][bus[0]].shape == size, "does not check buses")
    return steps


def _decoded(signal: Mapping[str, Any]) -> list[Any]:
    def matrix(elements: Any, shape: list[int]) -> Array:
        return np.array(elements, dtype=np.float64).reshape(shape)

    if signal["type"] != "bus":
        return [matrix(step, signal["shape"]) for step in signal["values"]]
    shapes = {field["name"]: field["shape"] for field in signal["fields"]}
    states = [{name: np.zeros(shape) for name, shape in shapes.items()}]
    for changes in [signal.get("initial", {}), *signal["values"]]:
        states.append(states[-1] | {name: matrix(value, shapes[name]) for name, value in changes.items()})
    return states[2:]


def _header(name: str, value: Any) -> dict[str, Any]:
    return {"type": _TYPES.get(name, "double"), "shape": np.atleast_2d(value).shape}


def _elements(value: Any) -> list[float | str]:
    # JSON has no NaN or Infinity, so the protocol sends those words as text.
    return [each if math.isfinite(each) else json.dumps(each) for each in map(float, np.ravel(value))]


def _encoded(port: str, steps: list[Any]) -> dict[str, Any]:
    if not isinstance(steps[0], dict):
        return _header(port, steps[0]) | {"values": [_elements(step) for step in steps]}
    return {
        "type": "bus",
        "fields": [{"name": name, **_header(name, value)} for name, value in steps[0].items()],
        "values": [{name: _elements(value) for name, value in step.items()} for step in steps],
    }


def _port(name: str, direction: str, switches: Mapping[str, str]) -> dict[str, Any]:
    port: dict[str, Any] = {"name": name, "direction": direction, "type": "bus"}
    if name != "mdl":
        port |= {"type": _TYPES.get(name, "double"), "shape": _SHAPES.get(name, [1, 1])}
    return port | ({"enabled_when": {switches[name]: "on"}} if name in switches else {})


def _described(block_type: str, block: Block) -> dict[str, Any]:
    ports = [
        _port(port, direction, block.switches())
        for direction, names in (("in", block.inputs), ("out", block.outputs))
        for port in names
    ]
    configs = [
        {"name": name, "default": block.defaults()[name]}
        | ({"choices": value} if isinstance(value, tuple) else {})
        for name, value in block.all_configs().items()
    ]
    return {"type": block_type, "ports": ports, "configs": configs}
