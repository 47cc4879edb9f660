"""Works out what every wire carries, so that a mismatch is refused before the first step."""

from collections import deque

from incblocks.blocks.core.declarations import RefusedError
from incblocks.blocks.core.signals import Matrix, SignalType, describe, matrices_of, size_of
from incblocks.diagram.network import End, Network, Node, blaming
from incblocks.errors import DiagramError
from incblocks.kernels.runtime.records import CELL_BYTES, refuse_if_too_large
from incblocks.learners.options import within_limit

# Each field of a bus counts, since a wide bus through many blocks would otherwise have no bound.
MAX_SIGNALS = 100_000


def wire_types(network: Network) -> dict[End, SignalType]:
    return _Inference(network).run()


class _Inference:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.types: dict[End, SignalType] = {}
        self.num_signals = 0
        self.num_bytes = 0
        self.assumed: set[End] = set()
        # Each block's inputs: the types found so far, and a stack of the sources that may still lack one.
        self.known: dict[str, dict[str, SignalType]] = {name: {} for name in network.nodes}
        self.unknown = {name: list(node.sources.values()) for name, node in network.nodes.items()}
        self.readers = network.readers()
        order = network.step_order()
        self.waiting = deque(order)
        self.queued = {node.name for node in order}

    def run(self) -> dict[End, SignalType]:
        for end, signal_type in self.network.feeds.items():
            self._learn(end, signal_type)
        self._spread()
        nodes = self.network.nodes.values()
        # One number suits any shape, so a delay that was given a matrix speaks first.
        for node in nodes:
            is_open = not node.block.FEEDS_THROUGH and not self.known[node.name]
            if is_open and size_of(self._type_in_loop(node).values()) > 1:
                self._assume(node)
        for node in nodes:
            self._resolve_upstream_of(node)
        return self.types

    def _learn(self, end: End, signal_type: SignalType) -> None:
        self.num_signals += len(matrices_of(signal_type))
        within_limit(self.num_signals, MAX_SIGNALS, "signals, counting each field of a bus,")
        # As it goes, since a Fit block has made its model by the time that it knows its bus.
        self.num_bytes += CELL_BYTES * size_of([signal_type])
        refuse_if_too_large(self.num_bytes)
        self.types[end] = signal_type
        for reader, port in self.readers[end]:
            self.known[reader.name][port] = signal_type
            if reader.name not in self.queued:
                self.queued.add(reader.name)
                self.waiting.append(reader)

    def _spread(self) -> None:
        while self.waiting:
            node = self.waiting.popleft()
            self.queued.remove(node.name)
            for port, signal_type in self._output_types(node).items():
                end = End(node.name, port)
                if end in self.types:
                    self._check_assumption(end, signal_type)
                else:
                    self._learn(end, signal_type)

    def _output_types(self, node: Node) -> dict[str, SignalType]:
        known = self.known[node.name]
        with blaming(node.name):
            try:
                return node.block.output_types(known)
            except RefusedError as error:
                if error.port is None:
                    raise
                source = node.sources[error.port]
                reason = f"{error}, but {source} carries {describe(known[error.port])}"
                if source in self.assumed:
                    reason += ", taken from its Initial Condition since a loop feeds it"
                raise RefusedError(error.refusal, reason, error.port) from None

    def _unknown_source(self, node: Node) -> str | None:
        sources = self.unknown[node.name]
        while sources and sources[-1] in self.types:
            sources.pop()
        return sources[-1].block if sources else None

    def _resolve_upstream_of(self, start: Node) -> None:
        """Walk up the unknown wires. They can only lead round a loop, where a delay must then say its type."""
        path = {start.name: start}
        while path:
            node = path[next(reversed(path))]
            source = self._unknown_source(node)
            if source is None:
                path.popitem()
            elif source not in path:
                path[source] = self.network.nodes[source]
            else:
                # The loop is the end of the path, and every loop has a delay.
                while node.block.FEEDS_THROUGH:
                    path.popitem()
                    node = path[next(reversed(path))]
                path.popitem()
                self._assume(node)

    def _type_in_loop(self, delay: Node) -> dict[str, SignalType]:
        with blaming(delay.name):
            return delay.block.type_in_loop()

    def _assume(self, delay: Node) -> None:
        for port, signal_type in self._type_in_loop(delay).items():
            self.assumed.add(End(delay.name, port))
            self._learn(End(delay.name, port), signal_type)
        self._spread()

    def _check_assumption(self, end: End, found: SignalType) -> None:
        known = self.types[end]
        if found != known and not (
            isinstance(found, Matrix) and isinstance(known, Matrix) and found.shape == known.shape
        ):
            raise DiagramError(
                f"a loop feeds {end.block}, so it gives {describe(known)} as its Initial Condition says, but it "
                f"receives {describe(found)}: delay a matrix, and give Initial Condition that matrix's shape"
            )
