"""Lowers a network to one state record, and to the source of one kernel that steps its blocks in order.

The source names everything by position. So it holds none of the user's text, and diagrams of the same structure
share their machine code whatever their names and configs.
"""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from incblocks.blocks.core.block import Call, Plan
from incblocks.blocks.core.signals import BusSignal, Matrix, Signal, SignalType, arrays_of
from incblocks.diagram.network import End, Network, Node, blaming
from incblocks.diagram.scheduling import schedule
from incblocks.kernels.runtime import records
from incblocks.kernels.runtime.records import Floats, Record, refuse_if_too_large


class Lowered:
    def __init__(self, network: Network, types: dict[End, SignalType], initial: dict[End, Signal]) -> None:
        """`initial` has what any feeds hold before the first step."""
        periods = {name: _period(node, network.step_size) for name, node in network.nodes.items()}
        self.order, self._bypasses = schedule(network, types, periods)
        self.signals = {end: _zeros(types[end]) for end in types if end not in self._bypasses} | initial
        self._mark_fields_read(network)
        self._values: dict[str, Any] = {
            f"period_{index}": periods[node.name] for index, node in enumerate(self.order)
        }
        # The kernels that `step_source` calls, each with arguments of the kinds that it is given.
        self.callees: dict[str, Call] = {}

        self.plans = self._plans(network, types)
        self.step_source = "\n".join(self._step_lines([self.plans[node.name] for node in self.order]))
        self.run_source = "\n".join(self._run_lines(network))
        kinds: Any = tuple((name, type(value), _known_rows(value)) for name, value in self._values.items())
        self.state: Any = _state_type(kinds)(**self._values)

    def _mark_fields_read(self, network: Network) -> None:
        copying = (node for node in self.order if not node.block.READS_ORIGIN)
        for end in (*network.taps, *(end for node in copying for end in node.sources.values())):
            if isinstance(signal := self.signals[self._bypasses.get(end, end)], BusSignal):
                signal.are_fields_read = True

    def _plans(self, network: Network, types: dict[End, SignalType]) -> dict[str, Plan]:
        plans = {}
        # Holding what has been counted keeps its ids from being used again.
        counted: dict[int, Any] = {}
        num_bytes = _bytes_of(self.arrays_at(self.signals), counted)
        # A bus's source fills it in, so it is set up before those that read it.
        for node in network.ordered(lambda _, end: not isinstance(types[end], Matrix)):
            ends = [End(node.name, port) for port in node.block.outputs]
            if ends and ends[0] in self._bypasses:
                bus: Any = self.signals[self._bypasses[ends[0]]]
                self.signals[ends[0]] = BusSignal(bus, bus.origin)
                continue
            inputs = {port: self.signals[end] for port, end in node.sources.items()}
            with blaming(node.name):
                plans[node.name] = plan = node.block.plan(
                    inputs, {end.port: self.signals[end] for end in ends}
                )
                # Its own arrays on a bus take the place of those that were counted.
                counted |= {id(array): array for array in self.arrays_at(ends)}
                num_bytes += _bytes_of((value for call in plan.step for value in call.arguments), counted)
                refuse_if_too_large(num_bytes)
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
        """Each fed array comes from a table, in which it starts at a column."""
        fed = self.arrays_at(network.feeds)
        places = "".join(f", table_{index}, column_{index}" for index in range(len(fed)))
        yield f"def run_diagram(state, outputs{places}):"
        yield "    for row in range(outputs.shape[0]):"
        for index, array in enumerate(fed):
            yield f"        read_signal(table_{index}, row, column_{index}, {self._reference(array)})"
        yield "        status = step_diagram(state)"
        yield "        if status != OK:"
        yield "            return status"
        yield "        column = 0"
        for array in self.arrays_at(network.taps):
            yield f"        column = write_signal(outputs, row, column, {self._reference(array)})"
        yield "    return OK"

    def arrays_at(self, ends: Iterable[End]) -> list[Floats]:
        return [array for end in ends for array in arrays_of(self.signals[end])]

    def _reference(self, value: Record | Floats) -> str:
        # Each use has a field of its own, so the source is the same whichever of them are one array.
        name = f"{'part' if isinstance(value, Record) else 'signal'}_{len(self._values)}"
        self._values[name] = value
        return f"state.{name}"


def _period(node: Node, step_size: float) -> int:
    with blaming(node.name):
        return node.block.period(step_size)


def _zeros(signal_type: SignalType) -> Signal:
    if isinstance(signal_type, Matrix):
        return np.zeros(signal_type.shape)
    return BusSignal({name: np.zeros(matrix.shape) for name, matrix in signal_type.items()})


def _bytes_of(values: Iterable[Any], counted: dict[int, Any]) -> int:
    """Of the arrays among these and in their records, but for what has been counted before."""
    total = 0
    for value in values:
        if isinstance(value, np.ndarray | Record) and id(value) not in counted:
            counted[id(value)] = value
            total += (
                value.nbytes if isinstance(value, np.ndarray) else _bytes_of(vars(value).values(), counted)
            )
    return total


def _known_rows(value: Any) -> int | str:
    """Told that a signal has one row or none, the compiler drops every loop over a chunk."""
    return len(value) if isinstance(value, np.ndarray) and len(value) <= 1 else "rows"


@functools.cache
def _field_for(kind: type, rows: int | str) -> Any:
    if kind is np.ndarray:
        return replace(records.signal(), shape=(rows, "columns"))
    return records.option() if kind is int else records.part()


@functools.lru_cache(maxsize=256)
def _state_type(kinds: tuple[tuple[str, type, int | str], ...]) -> type[Record]:
    fields = {"tick": records.learned(), "refusing_block": records.scratch()}
    annotations: dict[str, Any] = dict.fromkeys(fields, int)
    for name, kind, rows in kinds:
        fields[name], annotations[name] = _field_for(kind, rows), kind
    return type("Diagram", (Record,), {"__annotations__": annotations, **fields})
