"""Rules on a description as a whole, its banner, and its export and bridge statements."""

from collections.abc import Iterator

from blockproof.checks.catalogue import Fault
from blockproof.checks.facts import BlockFacts, rule
from blockproof.description import Description, Unreadable
from blockproof.description.model import BRIDGE, EXPORT, SECTIONS
from blockproof.names import quoted


def _unreadable(facts: BlockFacts, kind: str, *texts: str) -> Iterator[Fault]:
    for name in texts:
        found = facts.description if name == "description" else facts.banner
        if isinstance(found, Unreadable) and found.kind == kind:
            yield Fault(f"the {name} {found.cause}", found.location or facts.block.location)


def _words(text: str) -> list[str]:
    return "".join(letter if letter.isalnum() else " " for letter in text.lower()).split()


@rule("D1", "no description", "Write one, and give its file in the manifest's `description`.")
def no_description(facts: BlockFacts) -> Iterator[Fault]:
    """The block has a description, in a file that can be read."""
    return _unreadable(facts, "absent", "description")


@rule(
    "D2", "malformed HTML", "Close every tag, `<li>` and `<p>` too. The rest is checked once this is fixed."
)
def malformed_html(facts: BlockFacts) -> Iterator[Fault]:
    """Every tag of the description is closed, in order."""
    if isinstance(facts.description, Description) and (fault := facts.description.malformed):
        yield Fault(f"the description's HTML is malformed: {fault.value}", fault.location)


@rule("D3", "text over a limit", "Shorten it, or flatten its markup.")
def over_a_limit(facts: BlockFacts) -> Iterator[Fault]:
    """A description or banner is at most 1 MB, and a description is nested at most 100 deep."""
    return _unreadable(facts, "over a limit", "description", "banner")


@rule("D4", "wrong title", "Open with the block's name as a heading, then its family in italics.")
def wrong_title(facts: BlockFacts) -> Iterator[Fault]:
    """The title, and the family line if there is one, have the words of the registered type."""
    if not (parsed := facts.parsed) or facts.block.has_docstring:
        return
    block = facts.block
    if parsed.title is None:
        yield Fault(f"the description has no title; it should be `{block.title}`", parsed.location)
    for what, stated, actual in (
        ("title", parsed.title, block.title),
        ("family", parsed.family, block.family_title),
    ):
        if stated and actual and _words(stated.value) != _words(actual):
            message = f"the {what} is `{stated.value}`, but the registered type makes it `{actual}`"
            yield Fault(message, stated.location, block.location)


@rule("D5", "missing section", 'Add it, even if all that it has to say is "None."')
def missing_section(facts: BlockFacts) -> Iterator[Fault]:
    """The description has a summary and the sections Ports, Parameters, When a run is refused, Code export,
    Simulink bridge and Notes."""
    if parsed := facts.parsed:
        if not parsed.summary:
            yield Fault("the description has no summary before its first section", parsed.location)
        for name in () if facts.block.has_docstring else SECTIONS:
            if name not in parsed.sections:
                yield Fault(f"the description has no section `{name}`", parsed.location)


@rule("D6", "no banner", "Say how the block works, in the text that the manifest's `banner` points to.")
def no_banner(facts: BlockFacts) -> Iterator[Fault]:
    """The block has a banner, in a file that can be read."""
    if facts.block.banner or not facts.block.has_docstring:
        yield from _unreadable(facts, "absent", "banner")


@rule("B1", "computed text", "Write the text as string literals, or as a list of literals and their names.")
def computed_text(facts: BlockFacts) -> Iterator[Fault]:
    """The description and the banner can be read without running any code."""
    return _unreadable(facts, "computed", "description", "banner")


@rule(
    "B2", "unresolved bullet", "Give each port, field or config a bullet that starts with its name in bold."
)
def unresolved_bullet(facts: BlockFacts) -> Iterator[Fault]:
    """Each bullet names one thing. A grouped bullet, or a name that is a pattern, cannot be compared."""
    fields = [bullet for *_, pairing in facts.buses for bullet in pairing.unresolved]
    for bullet in (*facts.ports.unresolved, *fields, *facts.configs.unresolved):
        yield Fault(
            f"the bullet `{bullet.name}` does not name one thing, so it was not checked", bullet.location
        )


@rule("X1", "wrong export targets", "Make the section's first sentence list the targets that the code has.")
def wrong_exports(facts: BlockFacts) -> Iterator[Fault]:
    """The first sentence of Code export names the block's targets and no others, and counts them rightly."""
    if not (facts.parsed and (stated := facts.parsed.exports)):
        return
    said, actual = stated.value.targets, facts.block.exports
    if set(map(str.lower, said)) != set(map(str.lower, actual)):
        message = f"the description's export targets are {quoted(said)}, but the code's are {quoted(actual)}"
        yield Fault(message, stated.location, facts.block.location)
    elif stated.value.count not in (None, len(actual)):
        message = (
            f"the description counts {stated.value.count} export targets, but the code has {len(actual)}"
        )
        yield Fault(message, stated.location, facts.block.location)


@rule("X2", "export targets not stated", 'Open the section with "None." or "Two targets: Python and C."')
def exports_not_stated(facts: BlockFacts) -> Iterator[Fault]:
    """Code export opens by listing its targets."""
    if facts.parsed and (section := facts.section(EXPORT)) and not facts.parsed.exports:
        message = f"`{EXPORT}` does not open with its targets; the code's are {quoted(facts.block.exports)}"
        yield Fault(message, section, facts.block.location)


@rule("X3", "wrong bridge support", "Make the section's first word agree with the bridge entry.")
def wrong_bridge(facts: BlockFacts) -> Iterator[Fault]:
    """The support that Simulink bridge states is the code's. A block with no bridge entry has none."""
    bridge = facts.block.bridge
    if facts.parsed and (stated := facts.parsed.bridge) and stated.value != bridge.support:
        message = f"bridge support is described as `{stated.value}`, but is `{bridge.support}` in the code"
        yield Fault(message, stated.location, bridge.location)


@rule("X4", "bridge support not stated", 'Open the section with "None.", "Partial." or "Full."')
def bridge_not_stated(facts: BlockFacts) -> Iterator[Fault]:
    """Simulink bridge opens by stating its support."""
    if facts.parsed and (section := facts.section(BRIDGE)) and not facts.parsed.bridge:
        bridge = facts.block.bridge
        message = f"`{BRIDGE}` does not open with its support, which is `{bridge.support}` in the code"
        yield Fault(message, section, bridge.location)
