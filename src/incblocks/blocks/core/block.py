"""The base of every block: it checks configs and signals against the declarations, so that blocks need not."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np

from incblocks.blocks.core import declarations
from incblocks.blocks.core.bridge import Bridge
from incblocks.blocks.core.configs import SAMPLING_TIME_CONFIG, read_configs
from incblocks.blocks.core.declarations import (
    Bus,
    Condition,
    Config,
    Port,
    Refusal,
    RefusedError,
    Rig,
    Shape,
    Term,
)
from incblocks.blocks.core.signals import (
    Matrix,
    Signal,
    SignalType,
    arrays_of,
    copy_signal,
    describe,
    describe_shape,
)
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.records import Floats, Record

# What a kernel gets for an optional port that is switched off.
ABSENT: Floats = np.empty((0, 1))
_LONGEST_PERIOD = 2**53


class Call(NamedTuple):
    """A kernel that returns a status, and the records and signals to call it with."""

    kernel: Kernel
    arguments: tuple[Record | Floats, ...]


@dataclass
class Plan:
    """What a block does at each sample hit: `step` in its turn, and `after` once every block has stepped."""

    step: list[Call]
    after: list[Call] = field(default_factory=list)


class Block:
    TYPE: ClassVar[str]
    CANVAS: ClassVar[tuple[int, int]]
    PORTS: ClassVar[tuple[Port, ...]]
    CONFIGS: ClassVar[tuple[Config, ...]] = ()
    RIGS: ClassVar[tuple[Rig, ...]]
    BRIDGE: ClassVar[Bridge]
    # Shape symbols, each with the config whose length it is.
    SYMBOLS: ClassVar[Mapping[str, str]] = {}
    # The symbols of its formulas that are not the names of signals or configs.
    TERMS: ClassVar[Mapping[str, Term]] = {}
    # Refusals that no port or config carries, and those in mid-run, by the kernel status that they stand for.
    OTHER_REFUSALS: ClassVar[tuple[Refusal, ...]] = ()
    STATUS_REFUSALS: ClassVar[Mapping[int, Refusal]] = {}
    WARM_SIGNAL: ClassVar[str | None] = None
    # Whether this step's outputs depend on this step's inputs.
    FEEDS_THROUGH: ClassVar[bool] = True
    # Whether its one output is its one input, one hit late.
    IS_DELAY: ClassVar[bool] = False
    # Whether it reads a bus's origin, where there is one, in place of the fields.
    READS_ORIGIN: ClassVar[bool] = False

    def __init__(self, configs: Mapping[str, Any], folder: Path) -> None:
        """`folder` is where the file names in configs start from."""
        self.config = read_configs(self.all_configs(), configs)
        self.folder = folder
        self.inputs = self._ports("in")
        self.outputs = self._ports("out")

    @classmethod
    def title(cls) -> str:
        return cls.TYPE.rpartition("/")[2].replace("_", " ")

    @classmethod
    def all_configs(cls) -> tuple[Config, ...]:
        return (*cls.CONFIGS, SAMPLING_TIME_CONFIG)

    @classmethod
    def all_refusals(cls) -> list[Refusal]:
        of_inputs = [port.refusal for port in cls.PORTS if port.direction == "in"]
        of_configs = [config.refusal for config in cls.all_configs()]
        common = (declarations.BAD_CONFIG, declarations.BAD_INPUT, declarations.TOO_LARGE)
        return list(
            dict.fromkeys(
                (*of_inputs, *of_configs, *cls.OTHER_REFUSALS, *cls.STATUS_REFUSALS.values(), *common)
            )
        )

    def period(self, step_size: float) -> int:
        """The number of steps between sample hits."""
        seconds = self.config[SAMPLING_TIME_CONFIG.name]
        if seconds <= 0:
            return 1
        steps: float = min(seconds / step_size, _LONGEST_PERIOD)
        if round(steps) < 1 or not math.isclose(steps, round(steps), rel_tol=1e-9):
            reason = f"Sampling Time (s) is {seconds}, which is not a whole number of steps of {step_size} s"
            raise RefusedError(declarations.SAMPLING_TIME, reason)
        return round(steps)

    def output_types(self, known: Mapping[str, SignalType]) -> dict[str, SignalType]:
        """Check the inputs whose types are known so far, and give the outputs that follow from them."""
        sizes = {symbol: int(np.size(self.config[name])) for symbol, name in self.SYMBOLS.items()}
        for name, port in self.inputs.items():
            if name in known and port.shape:
                _bind_matrix(port, port.shape, known[name], sizes)
        # Buses wait for the other inputs, which say what their shapes should be.
        if len(known) == len(self.inputs):
            for name, port in self.inputs.items():
                if port.buses:
                    _check_bus(port, known[name], sizes)
        types = {name: _type_of(port, sizes) for name, port in self.outputs.items()}
        return {name: signal_type for name, signal_type in types.items() if signal_type is not None}

    def external_type(self, port: str) -> SignalType:
        """What an external input takes from outside the diagram."""
        raise NotImplementedError

    def type_in_loop(self) -> dict[str, SignalType]:
        """The outputs to assume when, in a feedback loop, nothing else says what they are."""
        raise NotImplementedError

    def plan(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Plan:
        """Make the state for one run. Each signal is an array, or for a bus a dictionary of them.

        Outputs come zeroed. An output bus should be left as it stands before the first step, and may be given
        the block's own arrays in place of those in it.
        """
        raise NotImplementedError

    def counters(self) -> dict[str, tuple[Record, str, str]]:
        """What `notices` counts, for an export to show: by name, its record, its field and its meaning."""
        return {}

    def notices(self) -> list[str]:
        """What there is to report once the run has ended."""
        return []

    def _holds(self, condition: Condition) -> bool:
        return all(self.config[name] == value for name, value in condition.items())

    def _ports(self, direction: str) -> dict[str, Port]:
        ports = {}
        for port in self.PORTS:
            if port.direction == direction and self._holds(port.enabled_when):
                shapes = [
                    port.shape,
                    *(shape for condition, shape in port.other_shapes if self._holds(condition)),
                ]
                for name in self.config[port.for_each] if port.for_each else [port.name]:
                    ports[name] = replace(port, name=name, shape=shapes[-1])
        return ports


def copies(source: Signal, target: Signal) -> list[Call]:
    """The calls that copy a signal. A bus is copied at once too, so that it starts as its source does."""
    pairs = list(zip(arrays_of(source), arrays_of(target), strict=True))
    if isinstance(source, dict):
        for source_array, target_array in pairs:
            target_array[...] = source_array
    return [Call(copy_signal, pair) for pair in pairs]


def _sized(shape: Shape, sizes: Mapping[str, int]) -> Any:
    return tuple(sizes.get(size, size) if isinstance(size, str) else size for size in shape)


def _bind_matrix(port: Port, shape: Shape, carried: SignalType, sizes: dict[str, int]) -> None:
    required = _sized(shape, sizes)
    if isinstance(carried, Matrix):
        sizes.update(
            {
                size: found
                for size, found in zip(required, carried.shape, strict=True)
                if isinstance(size, str)
            }
        )
        if _sized(shape, sizes) == carried.shape:
            return
    raise RefusedError(port.refusal, f"requires {port.type} {describe_shape(required)}", port.name)


def _check_bus(port: Port, carried: SignalType, sizes: dict[str, int]) -> None:
    """Sizes that nothing else has fixed are taken from the bus."""
    fields = {} if isinstance(carried, Matrix) else carried
    nearest = min(port.buses, key=lambda bus: len({each.name for each in bus.fields} ^ fields.keys()))
    for each in (each for each in nearest.fields if each.name in fields):
        for size, found in zip(each.shape, fields[each.name].shape, strict=True):
            if isinstance(size, str):
                sizes.setdefault(size, found)
    if carried != (required := sized_bus(nearest, sizes)):
        raise RefusedError(port.refusal, f"requires {describe(required)}", port.name)


def sized_bus(bus: Bus, sizes: Mapping[str, int]) -> dict[str, Matrix]:
    return {each.name: Matrix(each.element, _sized(each.shape, sizes)) for each in bus.fields}


def _type_of(port: Port, sizes: Mapping[str, int]) -> Matrix | None:
    """None for a bus, whose type the block must give, and for a matrix whose size is not known yet."""
    shape = _sized(port.shape, sizes) if port.shape else None
    return Matrix(port.type, shape) if shape and all(isinstance(size, int) for size in shape) else None
