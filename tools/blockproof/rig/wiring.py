"""What is wrong with a rig, as far as can be told without running it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from blockproof.config_problems import config_problems
from blockproof.manifest import Block, Link, Manifest, Rig
from blockproof.names import alternatives, repeated
from blockproof.rig.stimuli import MAX_NUMBERS, stimulus_shapes


@dataclass(frozen=True)
class WiringProblem:
    """``about`` is the type of a block and the name of its port or config, when one is at fault."""

    link: str
    cause: str
    about: tuple[str, str] | None = None


def wiring_problems(manifest: Manifest, block: Block, rig: Rig) -> Iterator[WiringProblem]:
    last = rig.chain[-1]
    if last.block != block.type:
        yield WiringProblem(
            last.name, f"the chain ends with {last.block}, not with the block that it samples"
        )
    for name in repeated([*rig.stimuli, *(link.name for link in rig.chain)]):
        yield WiringProblem(last.name, f"the name `{name}` is used twice")
    yield from (WiringProblem(last.name, cause) for cause in _stimulus_problems(rig))
    sources = {source for name, stimulus in rig.stimuli.items() for source in stimulus_shapes(name, stimulus)}
    types: dict[str, str] = {}
    for link in rig.chain:
        linked = manifest.by_type.get(link.block)
        if linked is None:
            hint = alternatives(link.block, manifest.by_type)
            yield WiringProblem(link.name, f"the library has no block `{link.block}`{hint}")
            return
        problems = [
            WiringProblem(link.name, cause, (link.block, name))
            for name, cause in config_problems(linked, link.configs)
        ]
        if problems:
            # Its ports depend on its configs, so nothing further can be trusted.
            yield from problems
            return
        yield from _input_problems(link, linked, sources, types)
        sources |= {f"{link.name}.{port.name}" for port in linked.ports_for(link.configs, "out")}
        types[link.name] = link.block


def _stimulus_problems(rig: Rig) -> Iterator[str]:
    numbers = 0
    for name, stimulus in rig.stimuli.items():
        size = sum(map(math.prod, stimulus_shapes(name, stimulus).values()))
        numbers += size
        if any(len(entry) != size for entry in stimulus.get("values", ())):
            yield f"each of the values of `{name}` must have {size} elements, to fill its shape"
    if max(numbers, 1) * rig.steps > MAX_NUMBERS:
        yield f"its stimuli would hold more than {MAX_NUMBERS:,} numbers"


def _input_problems(
    link: Link, block: Block, sources: set[str], types: dict[str, str]
) -> Iterator[WiringProblem]:
    ports = [port.name for port in block.ports_for(link.configs, "in")]
    unknown = [name for name in link.inputs if name not in ports]
    for name in unknown:
        cause = f"{block.title} has no input `{name}` under these configs{alternatives(name, ports)}"
        yield WiringProblem(link.name, cause, (block.type, name))
    for name in ports:
        source = link.inputs.get(name)
        if source is None and not unknown:
            yield WiringProblem(link.name, f"nothing feeds the input `{name}`", (block.type, name))
        elif source is not None and source not in sources:
            sender, _, port = source.partition(".")
            cause = (
                f"`{source}` is not a stimulus or an earlier output{alternatives(source, sorted(sources))}"
            )
            yield WiringProblem(link.name, cause, (types[sender], port) if sender in types else None)
