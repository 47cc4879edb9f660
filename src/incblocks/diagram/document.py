"""Reads a diagram file into a network, refusing whatever is wrong with its names and wires."""

import functools
import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from incblocks.blocks.core.declarations import BAD_INPUT, Port, RefusedError
from incblocks.blocks.core.registry import block_types, unknown_type_message
from incblocks.diagram.network import End, Network, Node, blaming
from incblocks.errors import DiagramError, LimitError
from incblocks.files import check_format, read_json, schema_fault

FORMAT = "incblocks-diagram"
VERSION = 1
MAX_BLOCKS = 10_000
MAX_WIRES = 100_000
MAX_DEPTH = 100
DEFAULT_STEP_SIZE = 0.1
DEFAULT_STEPS = 60


class Diagram:
    """A diagram's document, valid against its schema."""

    def __init__(self, source: str | PathLike[str] | Mapping[str, Any], document: Any = None) -> None:
        """`document` is what the file holds, if it has been read already."""
        if isinstance(source, Mapping):
            self.name, self.folder = "the diagram", Path()
            document = _as_json(source)
        else:
            self.name, self.folder = str(source), Path(source).parent
            document = document or read_json(Path(source), DiagramError)
        check_format(self.name, document, FORMAT, VERSION, DiagramError)
        for key, limit in (("blocks", MAX_BLOCKS), ("wires", MAX_WIRES)):
            if isinstance(document.get(key), list) and len(document[key]) > limit:
                raise LimitError(
                    f"{self.name}: {len(document[key]):,} {key} are more than the limit of {limit:,}"
                )
        if is_too_deep(document):
            raise LimitError(f"{self.name}: it is nested more than {MAX_DEPTH} deep")
        if fault := _fault_in(json.dumps(document)):
            raise DiagramError(f"{self.name}: {fault}")
        self.document = document
        self.step_size = document.get("step_size", DEFAULT_STEP_SIZE)
        self.steps = document.get("steps", DEFAULT_STEPS)
        if "\0" in document.get("input", ""):
            raise DiagramError(f"{self.name}: input is not a file name: {document['input']!r}")
        self.input_file = self.folder / document["input"] if "input" in document else None

    def network(self) -> Network:
        network = Network(self.step_size)
        for entry in self.document["blocks"]:
            self._add_block(network, entry["name"], entry["type"], entry.get("configs", {}))
        for wire in self.document["wires"]:
            _add_wire(network, wire["from"], wire["to"])
        for node in network.nodes.values():
            for port in node.block.inputs:
                if port not in node.sources:
                    raise RefusedError(BAD_INPUT, f"{node.name}.{port} is not wired")
        return network

    def _add_block(self, network: Network, name: str, block_type: str, configs: dict[str, Any]) -> None:
        if name in network.nodes:
            raise DiagramError(f"two blocks are named {name!r}")
        if block_type not in block_types():
            raise DiagramError(f"{name}: {unknown_type_message(block_type)}")
        with blaming(name):
            block = block_types()[block_type](configs, self.folder)
        node = network.nodes[name] = Node(name, block)
        for port in block.inputs.values():
            if port.external:
                node.sources[port.name] = End(None, name)
                network.feeds[End(None, name)] = block.external_type(port.name)
        network.taps += [End(name, port.name) for port in block.outputs.values() if port.external]


@functools.lru_cache(maxsize=4)
def _fault_in(text: str) -> str | None:
    """One diagram is often run on many streams, and its check takes as long as thousands of steps."""
    return schema_fault(json.loads(text), "diagram.schema.json")


def is_too_deep(document: Any) -> bool:
    """Validating a value, or quoting it in a message, recurses once for each level."""
    level = [document]
    for _ in range(MAX_DEPTH):
        level = [
            inner
            for value in level
            for inner in (value.values() if isinstance(value, dict) else value)
            if isinstance(inner, dict | list)
        ]
    return bool(level)


def _as_json(document: Mapping[str, Any]) -> Any:
    """Tuples, arrays and paths become what they would be in a file."""
    try:
        return json.loads(
            json.dumps(dict(document), default=lambda v: str(v) if isinstance(v, PathLike) else v.tolist())
        )
    except (AttributeError, TypeError, ValueError, RecursionError) as error:
        raise DiagramError(f"the diagram holds something that a JSON file could not: {error}") from None


def _add_wire(network: Network, source: str, target: str) -> None:
    wire = f"the wire from {source} to {target}"
    source_node, source_port = _find_port(network, wire, source, "output")
    target_node, target_port = _find_port(network, wire, target, "input")
    if target_port in target_node.sources:
        raise DiagramError(
            f"{target} has two wires, from {target_node.sources[target_port]} and from {source}"
        )
    target_node.sources[target_port] = End(source_node.name, source_port)


def _find_port(network: Network, wire: str, end: str, side: str) -> tuple[Node, str]:
    name, _, port = end.partition(".")
    if name not in network.nodes:
        raise DiagramError(f"{wire} dangles: there is no block {name!r}")
    block = network.nodes[name].block
    ports: dict[str, Port] = block.inputs if side == "input" else block.outputs
    if port not in ports or ports[port].external:
        switches = [p.enabled_when for p in block.PORTS if p.name == port and side.startswith(p.direction)]
        settings = [f"{config} is {value}" for switch in switches for config, value in switch.items()]
        wireable = ", ".join(name for name, found in ports.items() if not found.external) or "none"
        hint = (
            f"it appears when {' and '.join(settings)}" if settings else f"its {side}s are: {wireable:.300}"
        )
        raise DiagramError(f"{wire} dangles: {name} has no {side} {port!r}; {hint}")
    return network.nodes[name], port
