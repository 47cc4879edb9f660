"""Rules on the diagram files in the `diagrams` folder."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from blockproof.checks.catalogue import Catalogue, Fault
from blockproof.checks.json_lines import JsonLines
from blockproof.config_problems import config_problems
from blockproof.files import FileError, Location, read_json, read_text
from blockproof.manifest import DIRECTIONS, Block, Direction, Manifest
from blockproof.names import alternatives
from blockproof.schemas import violation

MAX_BLOCKS = 10_000


class Diagram:
    """A file that is ``invalid`` has no blocks or wires, so no other rule speaks of it."""

    def __init__(self, manifest: Manifest, file: Path) -> None:
        self.manifest = manifest
        self.file = file
        self.blocks: list[dict[str, Any]] = []
        self.wires: list[dict[str, str]] = []
        self.invalid = self._load()

    def _load(self) -> Fault | None:
        try:
            document = read_json(self.file)
        except FileError as error:
            return Fault(f"the diagram {error.cause}", error.location)
        blocks = document.get("blocks") if isinstance(document, dict) else None
        if isinstance(blocks, list) and len(blocks) > MAX_BLOCKS:
            return Fault(f"the diagram has more than {MAX_BLOCKS:,} blocks", Location(self.file))
        if found := violation(document, "diagram"):
            return Fault(f"the diagram breaks its schema {found}", self.at(*found.path))
        names = set()
        for index, entry in enumerate(document["blocks"]):
            if entry["name"] in names:
                return Fault(f"two blocks are named `{entry['name']}`", self.at("blocks", index))
            names.add(entry["name"])
        self.blocks, self.wires = document["blocks"], document["wires"]
        return None

    @cached_property
    def _lines(self) -> JsonLines:
        return JsonLines(read_text(self.file))

    def at(self, *path: str | int) -> Location:
        return Location(self.file, self._lines.line(path))

    @cached_property
    def known(self) -> list[tuple[int, dict[str, Any], Block, list[tuple[str, str]]]]:
        """Each block of a known type: its index, its entry, its type and the problems of its configs."""
        return [
            (index, entry, block, list(config_problems(block, entry.get("configs", {}))))
            for index, entry in enumerate(self.blocks)
            if (block := self.manifest.by_type.get(entry["type"]))
        ]

    def ports(self, direction: Direction) -> dict[str, tuple[Block, list[str]]]:
        """The ports that take wires, for each block whose configs are sound."""
        return {
            entry["name"]: (
                block,
                [p.name for p in block.ports_for(entry.get("configs"), direction) if not p.external],
            )
            for _, entry, block, problems in self.known
            if not problems
        }


DIAGRAM_RULES = Catalogue[Diagram]()
rule = DIAGRAM_RULES.rule


@rule("G1", "invalid diagram", "See diagram.schema.json for the format.")
def invalid_diagram(diagram: Diagram) -> Iterator[Fault]:
    """A diagram follows the diagram schema, with at most 10,000 blocks, each named differently."""
    if diagram.invalid:
        yield diagram.invalid


@rule("G2", "unknown block type", "Use the registered type, as the block's page gives it.")
def unknown_type(diagram: Diagram) -> Iterator[Fault]:
    """Every block in a diagram is one of the library's."""
    types = diagram.manifest.by_type
    for index, entry in enumerate(diagram.blocks):
        if entry["type"] not in types:
            message = f"the library has no block `{entry['type']}`{alternatives(entry['type'], types)}"
            yield Fault(message, diagram.at("blocks", index, "type"))


@rule("G3", "invalid config in a diagram", "Use the configs and values that the block's schema allows.")
def invalid_config(diagram: Diagram) -> Iterator[Fault]:
    """The configs of every block in a diagram are valid under its schema."""
    for index, entry, block, problems in diagram.known:
        for name, cause in problems:
            location = diagram.at("blocks", index, "configs", name)
            message = f"in the block `{entry['name']}`: {cause}"
            yield Fault(message, location, block.location, about=frozenset([(block.type, name)]))


@rule("G4", "bad wiring", "Give each input one wire, from an output that its block's configs switch on.")
def bad_wiring(diagram: Diagram) -> Iterator[Fault]:
    """Every wire runs from a real output to a real input, and every input has exactly one wire."""
    names = {entry["name"] for entry in diagram.blocks}
    ports = {direction: diagram.ports(direction) for direction in DIRECTIONS}
    ends: dict[str, Direction] = {"from": "out", "to": "in"}
    fed, astray = set(), False
    for index, wire in enumerate(diagram.wires):
        for end, direction in ends.items():
            name, _, port = wire[end].partition(".")
            block, known = ports[direction].get(name, (None, []))
            if name not in names:
                message = f"the wire {end} `{wire[end]}` dangles: there is no block `{name}`"
                yield Fault(message, diagram.at("wires", index, end))
            elif block and port not in known:
                cause = f"`{name}` has no {DIRECTIONS[direction]} `{port}`{alternatives(port, known)}"
                message, about = (
                    f"the wire {end} `{wire[end]}` dangles: {cause}",
                    frozenset([(block.type, port)]),
                )
                yield Fault(message, diagram.at("wires", index, end), block.location, about=about)
            else:
                continue
            astray = astray or end == "to"
        if wire["to"] in fed:
            yield Fault(f"the input `{wire['to']}` has more than one wire", diagram.at("wires", index, "to"))
        fed.add(wire["to"])
    # A wire that went astray was meant for one of the inputs that have none.
    for index, entry in enumerate(() if astray else diagram.blocks):
        for port in ports["in"].get(entry["name"], (None, []))[1]:
            if f"{entry['name']}.{port}" not in fed:
                yield Fault(f"the input `{entry['name']}.{port}` has no wire", diagram.at("blocks", index))
