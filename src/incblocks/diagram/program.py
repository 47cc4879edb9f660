"""One run of a network, from a table with a row of inputs for each step to a table of outputs."""

import itertools
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from incblocks.blocks.core.declarations import RefusedError
from incblocks.blocks.core.signals import Matrix, Signal, SignalType, matrices_of, size_of
from incblocks.diagram.lowering import Lowered
from incblocks.diagram.network import End, Network, Node
from incblocks.diagram.stepping import is_hit, read_signal, write_signal
from incblocks.diagram.wire_types import wire_types
from incblocks.errors import LimitError
from incblocks.kernels.runtime.compiler import compiled, is_cached
from incblocks.kernels.runtime.marks import Kernel, define, generate_kernel
from incblocks.kernels.runtime.records import CELL_BYTES, MAX_STATE_BYTES, Floats
from incblocks.kernels.status import EXPLANATIONS, OK

# Compile time grows faster than a kernel's length. Past this, the same source runs as Python instead, and
# calls each block's own machine code.
_MOST_LINES_TO_COMPILE = 600
# Fewer calls than this take under a second from Python, which a first compilation would never repay.
_FEWEST_CALLS_TO_COMPILE = 1_000_000
# Fewer than this take no longer than the run's set-up, so even machine code that is on disk is not looked for.
_FEWEST_CALLS_TO_LOAD = 5_000
# The calls that each structure has been asked for in this process, since many short runs add up to a long one.
_calls_so_far = Counter[int]()

# How source becomes a function, and what stands for each kernel that it calls.
Make = Callable[[str, dict[str, Any]], Kernel]
Bind = Callable[..., Kernel]


def _unbound(kernel: Kernel, *_: Any) -> Kernel:
    return kernel


class Program:
    def __init__(self, network: Network, initial: dict[End, Signal] | None = None) -> None:
        self.network = network
        self.types = wire_types(network)
        self.lowered = Lowered(network, self.types, initial or {})
        self.input_width = size_of(network.feeds.values())
        self.output_width = size_of(self.types[end] for end in network.taps)

    def run(self, *inputs: Floats) -> tuple[Floats, RefusedError | None]:
        """The outputs of every step, or of those before a refusal, with that refusal.

        The inputs are one table, or several that would make it side by side.
        """
        steps = len(inputs[0])
        refuse_long_run(steps, self.output_width)
        lowered, outputs = self.lowered, np.empty((steps, self.output_width))
        arguments = (lowered.state, outputs, *self._places(inputs))
        status = self._runner(steps * len(lowered.callees), arguments)(*arguments)
        if status == OK:
            return outputs, None
        step = lowered.state.tick
        return outputs[:step], self.refusal(status, step, lowered.order[lowered.state.refusing_block])

    def _runner(self, num_calls: int, arguments: tuple[Any, ...]) -> Kernel:
        sources = (self.lowered.step_source, self.lowered.run_source)
        lines = sum(source.count("\n") for source in sources)
        if num_calls >= _FEWEST_CALLS_TO_LOAD and lines <= _MOST_LINES_TO_COMPILE:
            structure = hash((sources, self.lowered.state.layout))
            _calls_so_far[structure] += num_calls
            whole = self._linked(generate_kernel, _unbound)
            if _calls_so_far[structure] >= _FEWEST_CALLS_TO_COMPILE or is_cached(whole, *arguments):
                return compiled(whole, *arguments)
        return self._linked(define, compiled)

    def _places(self, inputs: Sequence[Floats]) -> list[Floats | int]:
        """The table of each fed array, and its first column there. Compiled code trusts them."""
        places: list[Floats | int] = []
        sizes = deque(array.size for array in self.lowered.arrays_at(self.network.feeds))
        for given in inputs:
            table, column = np.require(given, np.float64, ["C", "A"]), 0
            while sizes and column < table.shape[1]:
                places += [table, column]
                column += sizes.popleft()
            if table.shape != (len(inputs[0]), column):
                raise TypeError(f"an input has shape {table.shape}, not {(len(inputs[0]), column)}")
        if sizes:
            raise TypeError(f"the inputs lack {sum(sizes)} columns")
        return places

    def refusal(self, status: int, step: int, node: Node) -> RefusedError:
        reason = f"{node.name}: at step {step} (time {step * self.network.step_size:.12g} s), {EXPLANATIONS[status]}"
        return RefusedError(node.block.STATUS_REFUSALS[status], reason)

    def step_kernel(self, make: Make = generate_kernel, bind: Bind = _unbound) -> Kernel:
        callees = {name: bind(call.kernel, *call.arguments) for name, call in self.lowered.callees.items()}
        return make(self.lowered.step_source, {"OK": OK, "is_hit": is_hit, **callees})

    def _linked(self, make: Make, bind: Bind) -> Kernel:
        table = np.empty((0, 0))
        transfers = {
            kernel.__name__: bind(kernel, table, 0, 0, table) for kernel in (read_signal, write_signal)
        }
        return make(
            self.lowered.run_source, {"OK": OK, "step_diagram": self.step_kernel(make, bind), **transfers}
        )

    def split_outputs(self, outputs: Floats) -> dict[End, Signal]:
        """Each tap's recording: steps × rows × columns, or for a bus a dictionary of those."""
        edges = itertools.accumulate(
            m.size for end in self.network.taps for m in matrices_of(self.types[end])
        )
        parts = iter(np.split(outputs, list(edges), axis=1))
        return {end: _shaped(self.types[end], parts) for end in self.network.taps}

    def notices(self) -> list[tuple[str, str]]:
        return [
            (name, notice) for name, node in self.network.nodes.items() for notice in node.block.notices()
        ]


def refuse_long_run(steps: int, width: int) -> None:
    if CELL_BYTES * steps * max(width, 1) > MAX_STATE_BYTES:
        raise LimitError(f"{steps:,} steps of {width:,} numbers are more than the limit of 2 GiB of record")


def _shaped(signal_type: SignalType, parts: Iterator[Floats]) -> Any:
    if isinstance(signal_type, Matrix):
        return next(parts).reshape(-1, *signal_type.shape)
    return {name: _shaped(matrix, parts) for name, matrix in signal_type.items()}
