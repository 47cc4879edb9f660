"""From a manifest's JSON to its dataclasses, refusing one that contradicts itself."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from blockproof.errors import BlockproofError
from blockproof.files import Location, display_path, read_json
from blockproof.inputs import resolved
from blockproof.manifest import (
    DEFAULT_STEP_SIZE,
    DEFAULT_STEPS,
    DIRECTIONS,
    Block,
    Bridge,
    BusField,
    BusType,
    Config,
    Link,
    Manifest,
    OtherShape,
    Port,
    Refusal,
    Rig,
    Shape,
    Term,
    TextSource,
)
from blockproof.names import repeated
from blockproof.schemas import schema_violation, validate

Json = dict[str, Any]


def read_manifest(file: Path) -> Manifest:
    return parse_manifest(read_json(file), file.parent, display_path(file), Location(file))


def parse_manifest(document: Any, folder: Path, place: str, fallback: Location | None = None) -> Manifest:
    """``place`` starts each error's message, and ``fallback`` locates a block that names no file."""
    validate(document, "manifest", place)
    root = resolved(folder / document.get("root", "."))
    type_names = {name.lower(): ours for name, ours in document.get("type_names", {}).items()}
    blocks = tuple(_block(entry, root, fallback, type_names) for entry in document["blocks"])
    # Slugs name files, and some file systems ignore case.
    for slug in repeated(block.slug.lower() for block in blocks):
        types = " and ".join(block.type for block in blocks if block.slug.lower() == slug)
        raise BlockproofError(f"{place}: at $.blocks: the types {types} cannot be told apart")
    for index, block in enumerate(blocks):
        for cause in _contradictions(block):
            raise BlockproofError(f"{place}: at $.blocks[{index}] ({block.type}): {cause}")
    library = document["library"]
    return Manifest(library["name"], library["version"], root, blocks, library.get("unavailable"))


def parse_rig(entry: Json, location: Location | None = None) -> Rig:
    return Rig(
        name=entry["name"],
        chain=tuple(Link(**link) for link in entry["chain"]),
        stimuli=entry.get("stimuli", {}),
        title=entry.get("title"),
        steps=int(entry.get("steps", DEFAULT_STEPS)),
        step_size=entry.get("step_size", DEFAULT_STEP_SIZE),
        location=location,
    )


@dataclass(frozen=True)
class _Locator:
    root: Path
    fallback: Location | None

    def __call__(self, entry: Json) -> Location | None:
        if "location" not in entry:
            return self.fallback
        file = Path(os.path.normpath(self.root / entry["location"]["file"]))
        return Location(file, int(entry["location"]["line"]))


def _description(entry: Json, type_names: dict[str, str]) -> TextSource:
    inherited = entry.get("parameters_from")
    return TextSource(
        entry["file"],
        entry["format"],
        entry.get("symbol"),
        TextSource(inherited["file"], "numpydoc", inherited["symbol"]) if inherited else None,
        tuple(type_names.items()),
    )


def _block(entry: Json, root: Path, fallback: Location | None, type_names: dict[str, str]) -> Block:
    if entry.get("sources"):
        fallback = Location(root / entry["sources"][0])
    location = _Locator(root, fallback)(entry)
    locate = _Locator(root, location)
    bridge = entry.get("bridge", {})
    return Block(
        type=entry["type"],
        ports=tuple(_port(port, locate(port)) for port in entry["ports"]),
        configs=tuple(
            Config(
                each["name"],
                each["default"],
                tuple(each.get("choices", ())),
                each.get("schema"),
                locate(each),
                each.get("required", False),
            )
            for each in entry["configs"]
        ),
        class_name=entry.get("class"),
        sources=tuple(entry.get("sources", ())),
        canvas=tuple(entry["canvas"]) if "canvas" in entry else None,
        description=_description(entry["description"], type_names) if "description" in entry else None,
        banner=TextSource(**entry["banner"]) if "banner" in entry else None,
        symbols={symbol: rule["length_of"] for symbol, rule in entry.get("symbols", {}).items()},
        refusals=tuple(
            Refusal(each["code"], each["when"], locate(each)) for each in entry.get("refusals", ())
        ),
        exports=tuple(entry.get("exports", ())),
        bridge=Bridge(**bridge | {"location": locate(bridge)}),
        terms={symbol: Term(**term) for symbol, term in entry.get("terms", {}).items()},
        warm_signal=entry.get("warm_signal"),
        rigs=tuple(parse_rig(rig, locate(rig)) for rig in entry.get("rigs", ())),
        location=location,
    )


def _shape(sizes: list[Any]) -> Shape:
    return tuple(size if isinstance(size, str) else int(size) for size in sizes)


def _port(entry: Json, location: Location | None) -> Port:
    converted: Json = {
        "shape": _shape(entry["shape"]) if "shape" in entry else None,
        "other_shapes": tuple(
            OtherShape(other["when"], _shape(other["shape"])) for other in entry.get("other_shapes", ())
        ),
        "elements": tuple(entry.get("elements", ())),
        "buses": tuple(_bus(bus) for bus in entry.get("buses", ())),
        "location": location,
    }
    return Port(**entry | converted)


def _bus(entry: Json) -> BusType:
    fields = (BusField(each["name"], each["type"], _shape(each["shape"])) for each in entry["fields"])
    return BusType(entry["name"], tuple(fields))


def _contradictions(block: Block) -> Iterator[str]:
    names = {
        "configs": [config.name for config in block.configs],
        "rigs": [rig.name for rig in block.rigs],
        **{
            f"{word}s": [port.name for port in block.ports if port.direction == direction]
            for direction, word in DIRECTIONS.items()
        },
    }
    for kind, listed in names.items():
        yield from (f"two {kind} are named {name!r}" for name in repeated(listed))
    for config in block.configs:
        if config.schema and (found := schema_violation(config.schema)):
            yield f"the schema of {config.name!r} is not a JSON Schema: {found}"
    for port in block.ports:
        if (port.shape is None) != (port.type in ("bus", "any")):
            yield f"the {port.type} port {port.name!r} {'takes no' if port.shape else 'needs a'} shape"
        if port.elements and len(port.elements) != _fixed_size(port.shape):
            yield f"the port {port.name!r} names {len(port.elements)} elements, which is not what its shape holds"
    for user, name in _configs_used(block):
        if name not in names["configs"]:
            yield f"{user} depends on {name!r}, which is not one of the block's configs"


def _fixed_size(shape: Shape | None) -> int:
    """0 when there is no shape, or a symbol in it."""
    return math.prod(size if isinstance(size, int) else 0 for size in shape or (0,))


def _configs_used(block: Block) -> Iterator[tuple[str, str]]:
    for port in block.ports:
        conditions = [port.enabled_when or {}, *(other.when for other in port.other_shapes)]
        used = [name for condition in conditions for name in condition]
        yield from ((f"the port {port.name!r}", name) for name in (*used, port.for_each) if name)
    yield from ((f"the symbol {symbol}", name) for symbol, name in block.symbols.items())
    yield from ((f"the term {symbol}", term.classes) for symbol, term in block.terms.items() if term.classes)
    yield from (("the bridge", name) for name in block.bridge.parameters)
