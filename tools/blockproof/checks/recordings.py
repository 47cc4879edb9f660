"""Rules on rigs, and on what they recorded."""

from collections.abc import Iterator, Mapping
from typing import Any

from blockproof.block_schema import block_schema
from blockproof.checks.catalogue import Fault
from blockproof.checks.facts import BlockFacts, rule
from blockproof.files import Location
from blockproof.manifest import DIRECTIONS, BusField, Direction, Port, Shape, display_shape
from blockproof.rig.activity import category, moves, shortfalls
from blockproof.rig.sample import Recording
from blockproof.rig.wiring import wiring_problems
from blockproof.schemas import small_violation
from blockproof.signals import Bus, Matrix, Signal, envelope


def _rig_location(facts: BlockFacts, recording: Recording) -> Location | None:
    declared = (rig.location for rig in facts.block.rigs if rig.name == recording.rig.name)
    return next(declared, facts.block.location)


def _sample_location(facts: BlockFacts) -> Location | None:
    return Location(facts.sample_file) if facts.sample and facts.sample_file else None


def _finished(facts: BlockFacts) -> list[Recording]:
    return [recording for recording in facts.recordings if recording.refusal is None]


def _mentioned(facts: BlockFacts, recording: Recording, *ports: str) -> frozenset[tuple[str, str]]:
    """The names that, if renamed since the recording was made, would explain a fault in it."""
    known = facts.block.with_defaults()
    signals = [side[port] for side in (recording.inputs, recording.outputs) for port in ports if port in side]
    fields = [name for signal in signals if isinstance(signal, Bus) for name in signal.fields]
    return facts.names(
        *ports, *fields, *(name for name in recording.rig.chain[-1].configs if name not in known)
    )


@rule(
    "B0", "no rig ran", "Run `blockproof sample`. If the rigs are refused, declare one that suits the block."
)
def no_rig_ran(facts: BlockFacts) -> Iterator[Fault]:
    """At least one rig ran to its end. Otherwise nothing was checked against the running block."""
    if _finished(facts):
        return
    why = "its sample has not been recorded" if facts.sample_file else "the library has no adapter"
    for recording in facts.recordings[:1]:
        if stop := recording.refusal:
            why = f"no rig ran to its end (`{recording.rig.name}` stopped at `{stop.by}`: {stop.reason})"
    yield Fault(f"the running block was not checked: {why}", facts.block.location)


@rule(
    "R1",
    "broken rig",
    "Feed each input from a stimulus or an earlier block, with configs that the schema allows.",
)
def broken_rig(facts: BlockFacts) -> Iterator[Fault]:
    """A rig names real blocks, ports and stimuli, has valid configs, and ends with its own block."""
    for rig in facts.block.rigs:
        for problem in wiring_problems(facts.manifest, facts.block, rig):
            about = frozenset([problem.about] if problem.about else [])
            yield Fault(
                f"in the rig `{rig.name}`, at `{problem.link}`: {problem.cause}", rig.location, about=about
            )


def _fits(declared: Shape, actual: Shape, sizes: dict[str, Any]) -> bool:
    """Binds each symbol that has no size yet."""
    return all(
        (sizes.setdefault(size, real) if isinstance(size, str) else size) == real
        for size, real in zip(declared, actual, strict=True)
    )


def _binds(port: Port, signal: Signal, sizes: dict[str, Any]) -> bool:
    """Whether a signal that passes the schema also gives each symbol the size that it has elsewhere."""
    if isinstance(signal, Matrix):
        return port.shape is None or _fits(port.shape, signal.shape, sizes)
    for bus in port.buses:
        trial = dict(sizes)
        if [field.name for field in bus.fields] == list(signal.fields) and all(
            _fits(field.shape, signal.fields[field.name].shape, trial) for field in bus.fields
        ):
            sizes |= trial
            return True
    return not port.buses


def _spelt(entry: Port | BusField | Signal) -> str:
    def fields(named: Mapping[str, BusField | Matrix]) -> str:
        return "{" + ", ".join(f"{name}: {_spelt(each)}" for name, each in named.items()) + "}"

    if isinstance(entry, Bus):
        return fields(entry.fields)
    if isinstance(entry, Port) and entry.buses:
        return " or ".join(fields({field.name: field for field in bus.fields}) for bus in entry.buses)
    return f"{entry.type} {display_shape(entry.shape)}" if entry.shape else entry.type


def _mismatches(facts: BlockFacts, recording: Recording) -> Iterator[tuple[str, str, Location | None]]:
    """The name of each port at fault, the cause, and the port's line."""
    block, configs = facts.block, recording.rig.chain[-1].configs
    schema, sizes = block_schema(block), block.fixed_symbols(configs)
    sides: dict[Direction, Mapping[str, Signal]] = {"in": recording.inputs, "out": recording.outputs}
    for direction, signals in sides.items():
        word = DIRECTIONS[direction]
        ports = {port.name: port for port in block.ports_for(configs, direction)}
        schemas = schema["properties"][f"{word}s"]
        for name in sorted(signals.keys() - ports.keys()):
            yield name, f"recorded an {word} `{name}`, which the block does not declare", block.location
        for name, port in ports.items():
            if (signal := signals.get(name)) is None:
                yield name, f"did not record the {word} `{name}`", port.location
                continue
            known = dict(sizes)
            expected = schemas["additionalProperties"] if port.for_each else schemas["properties"][name]
            if small_violation(envelope(signal), expected) or not _binds(port, signal, sizes):
                bound = ", ".join(f"{symbol} = {size}" for symbol, size in known.items())
                declared = _spelt(port) + (f", with {bound}" if bound else "")
                yield name, f"recorded the {word} `{name}` as {_spelt(signal)}, not {declared}", port.location


@rule("R2", "signal breaks the schema", "Correct the port or the code, then run `blockproof sample`.")
def signal_breaks_schema(facts: BlockFacts) -> Iterator[Fault]:
    """A recorded signal has its port's type, shape and bus fields, and a symbol has one size in a run."""
    reported = set()
    for recording in _finished(facts):
        for port, cause, location in _mismatches(facts, recording):
            if (port, location) not in reported:
                reported.add((port, location))
                message = f"the rig `{recording.rig.name}` {cause}"
                yield Fault(
                    message, location, _sample_location(facts), about=_mentioned(facts, recording, port)
                )


@rule(
    "R3",
    "block never at work",
    "Lengthen the rig, shorten the warm-up, or use a stimulus that moves the output.",
)
def never_at_work(facts: BlockFacts) -> Iterator[Fault]:
    """At least one rig gets past warm-up and moves each of its outputs that is not `constant`."""
    block = facts.block
    if category(block, facts.recordings) == "still":
        best = min(_finished(facts), key=lambda recording: len(shortfalls(block, recording)))
        message = f"no rig shows the block at work: `{best.rig.name}` {' and '.join(shortfalls(block, best))}"
        declared = {port.name for port in block.ports_for(best.rig.chain[-1].configs, "out")}
        lost = [*(declared ^ best.outputs.keys()), *(block.warm_signal or "").split(".")]
        yield Fault(
            message, _rig_location(facts, best), _sample_location(facts), about=_mentioned(facts, best, *lost)
        )


@rule("R4", "constant output moves", "Remove `constant` from the port, or correct the code.")
def constant_moves(facts: BlockFacts) -> Iterator[Fault]:
    """An output marked `constant` never changes during a run."""
    moved = {
        port.name: (port, recording.rig.name)
        for recording in reversed(facts.recordings)
        for port in facts.block.ports_for(recording.rig.chain[-1].configs, "out")
        if port.constant and port.name in recording.outputs and moves(recording.outputs[port.name])
    }
    for port, rig in moved.values():
        message = f"the output `{port.name}` is marked constant, but moves in the rig `{rig}`"
        yield Fault(message, port.location, _sample_location(facts))


@rule("R5", "undeclared refusal", "Add the code to the block's `refusals`.")
def undeclared_refusal(facts: BlockFacts) -> Iterator[Fault]:
    """When the block refuses a rig, it gives one of its declared codes."""
    known: set[str | None] = {None, *(refusal.code for refusal in facts.block.refusals)}
    for recording in facts.recordings:
        if (stop := recording.refusal) and stop.by == recording.rig.chain[-1].name and stop.code not in known:
            known.add(stop.code)
            message = (
                f"the rig `{recording.rig.name}` was refused with `{stop.code}`, a code that is not declared"
            )
            yield Fault(message, _rig_location(facts, recording), _sample_location(facts))
