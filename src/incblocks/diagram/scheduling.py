"""Orders a step so that a delayed bus need not be copied.

Until its source steps, a bus stands as the last step left it, which is what a delay would give. So the sources of
delayed buses step as late as they can, and a delay whose readers have all run by then is bypassed.
"""

from typing import NamedTuple

from incblocks.blocks.core.signals import Matrix, SignalType
from incblocks.diagram.network import End, Network, Node


class Schedule(NamedTuple):
    # Without the delays that are bypassed.
    order: list[Node]
    # The output of each of those, and the bus that is read in its place.
    bypasses: dict[End, End]


def schedule(network: Network, types: dict[End, SignalType], periods: dict[str, int]) -> Schedule:
    # A matrix starts from its Initial Condition and not as its source does, and a slow delay must hold its output.
    delayed = {
        End(node.name, port): source
        for node in network.nodes.values()
        if node.block.IS_DELAY and periods[node.name] == 1
        for port, source in zip(node.block.outputs, node.sources.values(), strict=True)
        if source.block and not isinstance(types[source], Matrix)
    }
    order = network.step_order(late={str(source.block) for source in delayed.values()})
    # A block that does not feed through has no one turn: it writes early in a step, and reads at its end.
    turns: dict[str | None, int] = {
        node.name: turn for turn, node in enumerate(order) if node.block.FEEDS_THROUGH
    }
    readers, taps = network.readers(), set(network.taps)
    bypasses = {
        end: source
        for end, source in delayed.items()
        if source.block in turns
        and end not in taps
        and all(turns.get(reader.name, len(order)) < turns[source.block] for reader, _ in readers[end])
    }
    bypassed = {end.block for end in bypasses}
    return Schedule([node for node in order if node.name not in bypassed], bypasses)
