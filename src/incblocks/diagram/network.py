"""Blocks with their wires, and the orders in which they are set up and stepped."""

import contextlib
import graphlib
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from incblocks.blocks.core.block import Block
from incblocks.blocks.core.declarations import TOO_LARGE, RefusedError
from incblocks.blocks.core.signals import SignalType
from incblocks.errors import DiagramError, LimitError
from incblocks.kernels.rows import LARGEST


class End(NamedTuple):
    """Where a signal comes from: a block's output, or with no block, the world outside."""

    block: str | None
    port: str

    def __str__(self) -> str:
        return "the input" if self.block is None else f"{self.block}.{self.port}"


@dataclass
class Node:
    name: str
    block: Block
    sources: dict[str, End] = field(default_factory=dict)


@dataclass
class Network:
    step_size: float
    nodes: dict[str, Node] = field(default_factory=dict)
    # What comes in from outside, and what is recorded, each in the order of its columns.
    feeds: dict[End, SignalType] = field(default_factory=dict)
    taps: list[End] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not 0 < self.step_size <= LARGEST:
            raise DiagramError(f"step_size must be above 0 and at most 1e100, not {self.step_size!r:.40}")

    def ordered(self, waits_for: Callable[[Node, End], bool], late: Collection[str] = ()) -> list[Node]:
        """The nodes, each after the sources that it waits for. A `late` one comes only when no other can."""
        sorter: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
        for node in self.nodes.values():
            sorter.add(
                node.name, *(end.block for end in node.sources.values() if end.block and waits_for(node, end))
            )
        try:
            sorter.prepare()
        except graphlib.CycleError as error:
            loop = " → ".join(error.args[1])
            raise DiagramError(
                f"the loop {loop:.400} has no delay: put a Unit Delay on one of its wires"
            ) from None
        order = []
        early, put_off = deque[str](), deque[str]()
        while sorter.is_active():
            for name in sorter.get_ready():
                (put_off if name in late else early).append(name)
            order.append(self.nodes[(early or put_off).popleft()])
            sorter.done(order[-1].name)
        return order

    def step_order(self, late: Collection[str] = ()) -> list[Node]:
        return self.ordered(lambda node, _: node.block.FEEDS_THROUGH, late)

    def readers(self) -> defaultdict[End, list[tuple[Node, str]]]:
        """The blocks that each signal goes to, with their ports."""
        readers = defaultdict(list)
        for node in self.nodes.values():
            for port, end in node.sources.items():
                readers[end].append((node, port))
        return readers


@contextlib.contextmanager
def blaming(name: str) -> Iterator[None]:
    """Put a block's name on whatever it refuses."""
    try:
        yield
    except RefusedError as error:
        place = name if error.port is None else f"{name}.{error.port}"
        raise RefusedError(error.refusal, f"{place}{':' if error.port is None else ''} {error}") from None
    except LimitError as error:
        raise RefusedError(TOO_LARGE, f"{name}: {error}") from None
