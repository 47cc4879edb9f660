"""Rules on the Ports list, and on the fields listed under a bus."""

from collections.abc import Iterator

from blockproof.checks.catalogue import Fault
from blockproof.checks.facts import BlockFacts, rule
from blockproof.checks.pairing import first_out_of_order
from blockproof.description.model import PORTS, PortBullet, Stated
from blockproof.files import Location
from blockproof.manifest import DIRECTIONS, BusField, Port, Shape, display_condition, display_shape
from blockproof.names import quoted

_EITHER_SIDE = "Correct whichever side is wrong."


def _named(port: Port) -> str:
    return f"the {DIRECTIONS[port.direction]} `{port.name}`"


def _signals(facts: BlockFacts) -> Iterator[tuple[str, PortBullet, Port | BusField, Location | None]]:
    """Ports and bus fields alike: how to name each, its bullet, its entry and the entry's line."""
    for bullet, port in facts.ports.pairs:
        yield _named(port), bullet, port, port.location
    for _, port, _, pairing in facts.buses:
        for bullet, field in pairing.pairs:
            yield f"the field `{port.name}.{field.name}`", bullet, field, port.location


def _shapes(entry: Port | BusField) -> list[Shape]:
    others = entry.other_shapes if isinstance(entry, Port) else ()
    return [entry.shape, *(other.shape for other in others)] if entry.shape else []


def _stated_shapes(bullet: PortBullet, entry: Port | BusField) -> list[Stated[Shape]]:
    """Leaves out "[low, high]" and the like: a long word is a size only if the code uses it as one."""
    known = {size for shape in _shapes(entry) for size in shape}
    return [
        stated
        for stated in bullet.shapes
        if all(isinstance(size, int) or len(size) <= 2 or size in known for size in stated.value)
    ]


def _order_gives_directions(facts: BlockFacts) -> bool:
    return not any(bullet.direction for bullet, _ in facts.ports.pairs)


@rule("P1", "port renamed", "Use one name on both sides, and in rigs, diagrams and samples.")
def port_renamed(facts: BlockFacts) -> Iterator[Fault]:
    """A port, or a field of its bus, has the same name in the description and in the code."""
    for name, bullet, entry, location in _signals(facts):
        if bullet.name != entry.name:
            message = f"{name} is called `{bullet.name}` in the description"
            yield Fault(message, bullet.location, location, renames=facts.names(bullet.name, entry.name))


@rule("P2", "port not described", "Add a bullet for it under Ports.")
def port_not_described(facts: BlockFacts) -> Iterator[Fault]:
    """Every port has a bullet, except those marked `external`."""
    for port in facts.ports.missing:
        yield Fault(
            f"{_named(port)} is in the code, but not in the description", facts.section(PORTS), port.location
        )


@rule("P3", "port not in the code", "Remove the bullet, or add the port.")
def port_not_in_code(facts: BlockFacts) -> Iterator[Fault]:
    """Every bullet under Ports is a port of the block, described once."""
    for bullet in facts.ports.extra:
        twice = any((bullet.name, bullet.direction) == (b.name, b.direction) for b, _ in facts.ports.pairs)
        problem = "is described twice" if twice else "is in the description, but not in the code"
        yield Fault(f"the port `{bullet.name}` {problem}", bullet.location, facts.block.location)


@rule("P4", "wrong port order", "List the inputs, and the outputs, in the code's order.")
def port_order(facts: BlockFacts) -> Iterator[Fault]:
    """Inputs are listed in the code's order, and so are outputs. If no bullet states a direction, inputs
    come first."""
    for group in [tuple(DIRECTIONS)] if _order_gives_directions(facts) else [("in",), ("out",)]:
        pairs = [(bullet, port) for bullet, port in facts.ports.pairs if port.direction in group]
        if found := first_out_of_order(pairs, facts.block.ports):
            bullet, due = found
            message = f"`{bullet.name}` is described before {_named(due)}, but comes after it in the code"
            yield Fault(message, bullet.location, due.location)


@rule("P5", "wrong direction", _EITHER_SIDE)
def wrong_direction(facts: BlockFacts) -> Iterator[Fault]:
    """A port is an input on both sides, or an output on both."""
    for bullet, port in facts.ports.pairs:
        if bullet.direction and bullet.direction != port.direction:
            message = f"{_named(port)} is described as an {DIRECTIONS[bullet.direction]}"
            yield Fault(message, bullet.location, port.location)


@rule("P6", "direction not stated", 'Write "(input)" or "(output)" after the name.')
def direction_not_stated(facts: BlockFacts) -> Iterator[Fault]:
    """A port's bullet says whether it is an input or an output, unless none does and their order tells."""
    if _order_gives_directions(facts):
        return
    for bullet, port in facts.ports.pairs:
        if bullet.direction is None:
            yield Fault(f"the bullet for {_named(port)} states no direction", bullet.location, port.location)


@rule("P7", "wrong type", "State the type in the brackets after the name. Leaving it out means `double`.")
def wrong_type(facts: BlockFacts) -> Iterator[Fault]:
    """A port or bus field has the type that its bullet gives it."""
    for name, bullet, entry, location in _signals(facts):
        if (bullet.type or "double") != entry.type:
            said = (
                f"is described as `{bullet.type}`"
                if bullet.type
                else "has no stated type, which means `double`"
            )
            yield Fault(f"{name} {said}, but is `{entry.type}` in the code", bullet.location, location)


@rule("P8", "wrong shape", "Give the shape as inserted first, then each shape that a config can give it.")
def wrong_shape(facts: BlockFacts) -> Iterator[Fault]:
    """A bullet's first shape is the shape as inserted, and its others are the code's `other_shapes`."""
    for name, bullet, entry, location in _signals(facts):
        actual, stated = _shapes(entry), _stated_shapes(bullet, entry)
        if not actual or not stated:
            continue
        said = [each.value for each in stated]
        if said[0] != actual[0] or set(said) != set(actual):
            culprit = next((each for each in stated if each.value not in actual), stated[0])
            sides = [" or ".join(map(display_shape, dict.fromkeys(shapes))) for shapes in (said, actual)]
            yield Fault(
                f"{name} is described as {sides[0]}, but is {sides[1]} in the code",
                culprit.location,
                location,
            )


@rule("P9", "shape not stated", "Write the shape in the bullet, as in [1,P].")
def shape_not_stated(facts: BlockFacts) -> Iterator[Fault]:
    """The bullet of every bus field, and of every port but a `bus` or `any` one, gives a shape."""
    for name, bullet, entry, location in _signals(facts):
        if entry.shape and not _stated_shapes(bullet, entry):
            message = f"the bullet for {name} states no shape; it is {display_shape(entry.shape)} in the code"
            yield Fault(message, bullet.location, location)


@rule(
    "P10",
    "wrongly optional",
    'Write "(optional input)" or "(optional output)" just when a config switches it.',
)
def wrongly_optional(facts: BlockFacts) -> Iterator[Fault]:
    """A port is described as optional if, and only if, it has an `enabled_when`."""
    for bullet, port in facts.ports.pairs:
        if port.enabled_when and not bullet.optional:
            when = display_condition(port.enabled_when)
            message = f"{_named(port)} is there only when {when}, but is not described as optional"
            yield Fault(message, bullet.location, port.location)
        elif bullet.optional and not port.enabled_when:
            message = f"{_named(port)} is described as optional, but is always there"
            yield Fault(message, bullet.location, port.location)


@rule("P11", "wrong bus fields", "List the bus's fields under its port, in the code's order.")
def wrong_fields(facts: BlockFacts) -> Iterator[Fault]:
    """A list under a bus port has the declared fields, in order, and no others."""
    for bullet, port, fields, pairing in facts.buses:
        for field in pairing.missing:
            message = f"the field `{port.name}.{field.name}` is in the code, but not in the description"
            yield Fault(message, bullet.location, port.location)
        for extra in pairing.extra:
            yield Fault(
                f"the bus of {_named(port)} has no field `{extra.name}` here", extra.location, port.location
            )
        if found := first_out_of_order(pairing.pairs, fields):
            message = (
                f"`{found[0].name}` is described before `{found[1].name}`, but comes after it on the bus"
            )
            yield Fault(message, found[0].location, port.location)


@rule("P12", "bus fields not stated", "Put a list of its fields inside the port's bullet.")
def fields_not_stated(facts: BlockFacts) -> Iterator[Fault]:
    """An output that declares its bus lists the fields."""
    for bullet, port in facts.ports.pairs:
        if port.direction == "out" and port.buses and not bullet.fields:
            names = quoted(field.name for field in port.buses[0].fields)
            yield Fault(f"{_named(port)} does not list its fields: {names}", bullet.location, port.location)
