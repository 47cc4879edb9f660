"""Lowers a network to one state record, and to the source of one kernel that steps its blocks in order.

The source names everything by position. So it holds none of the user's text, and diagrams of the same structure
share their machine code whatever their names and configs.
"""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from incblocks.blocks.core.block import Call, Plan
from incblocks.blocks.core.signals import Matrix, Signal, SignalType, arrays_of, size_of
from incblocks.diagram.network import End, Network, blaming
from incblocks.kernels.runtime import records
from incblocks.kernels.runtime.records import CELL_BYTES, Floats, Record, refuse_if_too_large


class Lowered:
    def __init__(self, network: Network, types: dict[End, SignalType], initial: dict[End, Signal]) -> None:
        """`initial` has what any feeds hold before the first step."""
        self.order = network.step_order()
        self._bytes = CELL_BYTES * size_of(types.values())
        self.signals = {end: _zeros(signal_type) for end, signal_type in types.items()} | initial
        self._values: dict[str, Any] = {}
        self._names: dict[int, str] = {}
        # The kernels that `step_source` calls, each with arguments of the kinds that it is given.
        self.callees: dict[str, Call] = {}

        self.plans = self._plans(network, types)
        for index, node in enumerate(self.order):
            with blaming(node.name):
                self._values[f"period_{index}"] = node.block.period(network.step_size)
        self.step_source = "\n".join(self._step_lines([self.plans[node.name] for node in self.order]))
        self.run_source = "\n".join(self._run_lines(network))
        kinds: Any = tuple((name, type(value)) for name, value in self._values.items())
        self.state: Any = _state_type(kinds)(**self._values)

    def _plans(self, network: Network, types: dict[End, SignalType]) -> dict[str, Plan]:
        plans = {}
        # Holding the arrays keeps their ids from being used again.
        arrays = [array for signal in self.signals.values() for array in arrays_of(signal)]
        counted = set(map(id, arrays))
        # A bus's source fills it in, so it is set up before those that read it.
        for node in network.ordered(lambda _, end: not isinstance(types[end], Matrix)):
            inputs = {port: self.signals[end] for port, end in node.sources.items()}
            outputs = {port: self.signals[End(node.name, port)] for port in node.block.outputs}
            with blaming(node.name):
                plans[node.name] = plan = node.block.plan(inputs, outputs)
                own = {id(value): value for call in plan.step for value in call.arguments}
                counted.update(id(array) for signal in outputs.values() for array in arrays_of(signal))
                self._bytes += sum(value.nbytes for key, value in own.items() if key not in counted)
                refuse_if_too_large(self._bytes)
        return plans

    def _step_lines(self, plans: list[Plan]) -> Iterator[str]:
        yield "def step_diagram(state):"
        for phase in ([plan.step for plan in plans], [plan.after for plan in plans]):
            for index, calls in enumerate(phase):
                if calls:
                    yield f"    if is_hit(state.tick, state.period_{index}):"
                for call in calls:
                    name = f"{call.kernel.__name__}_{len(self.callees)}"
                    self.callees[name] = call
                    yield f"        status = {name}({', '.join(map(self._reference, call.arguments))})"
                    yield "        if status != OK:"
                    yield f"            state.refusing_block = {index}"
                    yield "            return status"
        yield "    state.tick += 1"
        yield "    return OK"

    def _run_lines(self, network: Network) -> Iterator[str]:
        yield "def run_diagram(state, inputs, outputs):"
        yield "    for row in range(outputs.shape[0]):"
        yield from self._transfer_lines("read_signal(inputs", list(network.feeds))
        yield "        status = step_diagram(state)"
        yield "        if status != OK:"
        yield "            return status"
        yield from self._transfer_lines("write_signal(outputs", network.taps)
        yield "    return OK"

    def _transfer_lines(self, opening: str, ends: list[End]) -> Iterator[str]:
        yield "        column = 0"
        for end in ends:
            for array in arrays_of(self.signals[end]):
                yield f"        column = {opening}, row, column, {self._reference(array)})"

    def _reference(self, value: Record | Floats) -> str:
        # Ports that are switched off share one empty array, but a kernel is never passed a signal twice.
        if id(value) not in self._names or (isinstance(value, np.ndarray) and not value.size):
            name = f"{'part' if isinstance(value, Record) else 'signal'}_{len(self._values)}"
            self._names[id(value)] = name
            self._values[name] = value
        return f"state.{self._names[id(value)]}"


def _zeros(signal_type: SignalType) -> Signal:
    if isinstance(signal_type, Matrix):
        return np.zeros(signal_type.shape)
    return {name: np.zeros(matrix.shape) for name, matrix in signal_type.items()}


@functools.lru_cache(maxsize=256)
def _state_type(kinds: tuple[tuple[str, type], ...]) -> type[Record]:
    fields = {"tick": records.learned(), "refusing_block": records.scratch()}
    annotations: dict[str, Any] = dict.fromkeys(fields, int)
    for name, kind in kinds:
        fields[name] = (
            records.option() if kind is int else records.signal() if kind is np.ndarray else records.part()
        )
        annotations[name] = kind
    return type("Diagram", (Record,), {"__annotations__": annotations, **fields})
