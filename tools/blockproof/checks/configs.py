"""Rules on the Parameters list, and on the defaults themselves."""

from collections.abc import Iterator

from blockproof.checks.catalogue import Fault
from blockproof.checks.facts import BlockFacts, rule
from blockproof.config_problems import value_problem
from blockproof.description.model import PARAMETERS, ParameterBullet, Stated
from blockproof.manifest import Config
from blockproof.names import quoted
from blockproof.values import display_value, spells


@rule("C1", "config renamed", "Use one name on both sides, and in rigs, diagrams and samples.")
def config_renamed(facts: BlockFacts) -> Iterator[Fault]:
    """A config has the same name in the description and in the code."""
    for bullet, config in facts.configs.renamed:
        message = f"the config `{config.name}` is called `{bullet.name}` in the description"
        yield Fault(message, bullet.location, config.location, renames=facts.names(bullet.name, config.name))


@rule("C2", "config not described", "Add a bullet for it under Parameters.")
def config_not_described(facts: BlockFacts) -> Iterator[Fault]:
    """Every config has a bullet."""
    for config in facts.configs.missing:
        message = f"the config `{config.name}` is in the code, but not in the description"
        opening = facts.parsed.location if facts.parsed else None
        yield Fault(message, facts.section(PARAMETERS) or opening, config.location)


@rule("C3", "config not in the code", "Remove the bullet, or add the config.")
def config_not_in_code(facts: BlockFacts) -> Iterator[Fault]:
    """Every bullet under Parameters is a config of the block, described once."""
    known = facts.block.with_defaults()
    for bullet in facts.configs.extra:
        problem = (
            "is described twice" if bullet.name in known else "is in the description, but not in the code"
        )
        yield Fault(f"the config `{bullet.name}` {problem}", bullet.location, facts.block.location)


def _unknown_choices(bullet: ParameterBullet, config: Config) -> list[Stated[str]]:
    if config.choices:
        return [each for each in bullet.choices if not any(spells(each.value, c) for c in config.choices)]
    if not bullet.marks_a_choice:
        return []
    # A config such as a prior takes a few words or else numbers, so only its schema can judge the words.
    words = [
        each
        for each in bullet.choices
        if each.value.isidentifier() and not spells(each.value, config.default)
    ]
    words = [each for each in words if each.value.lower() not in ("true", "false", "inf", "nan")]
    return [each for each in words if not config.schema or value_problem(config, each.value)]


@rule("C4", "wrong choices", "List every choice: in a nested list, or as `<code>` in the first sentence.")
def wrong_choices(facts: BlockFacts) -> Iterator[Fault]:
    """A config's bullet offers the code's choices and no others, in any order."""
    for bullet, config in facts.configs.pairs:
        extra = _unknown_choices(bullet, config)
        missing = [c for c in config.choices if not any(spells(each.value, c) for each in bullet.choices)]
        parts = [f"offers {quoted(each.value for each in extra)}, which the code does not"] if extra else []
        parts += (
            [f"leaves out {quoted(missing)}, which the code offers"] if missing and bullet.choices else []
        )
        if parts:
            location = extra[0].location if extra else bullet.location
            yield Fault(
                f"the description of `{config.name}` {', and '.join(parts)}", location, config.location
            )


@rule(
    "C5", "choices not stated", "List them in a nested list, or as `<code>` in the bullet's first sentence."
)
def choices_not_stated(facts: BlockFacts) -> Iterator[Fault]:
    """The bullet of a config with choices lists them."""
    for bullet, config in facts.configs.pairs:
        if config.choices and not (bullet.choices or facts.block.has_docstring):
            message = (
                f"the bullet for `{config.name}` lists no choices; the code's are {quoted(config.choices)}"
            )
            yield Fault(message, bullet.location, config.location)


@rule("C6", "wrong default", "Correct whichever side is wrong.")
def wrong_default(facts: BlockFacts) -> Iterator[Fault]:
    """Each default that a bullet states is the code's. Numbers are compared by value."""
    for bullet, config in facts.configs.pairs:
        for stated in bullet.defaults:
            if config.required or not spells(stated.value, config.default):
                actual = "absent" if config.required else f"`{display_value(config.default)}`"
                sides = f"is described as `{stated.value}`, but is {actual} in the code"
                message = f"the default of `{config.name}` {sides}"
                yield Fault(message, stated.location, config.location)


@rule(
    "C7", "default not stated", 'Write "The default is `<code>…</code>`.", or "(the default)" after a choice.'
)
def default_not_stated(facts: BlockFacts) -> Iterator[Fault]:
    """Every config's bullet states its default."""
    for bullet, config in facts.configs.pairs:
        if not (bullet.defaults or config.required or facts.block.has_docstring):
            actual = display_value(config.default)
            message = f"the bullet for `{config.name}` states no default; it is `{actual}` in the code"
            yield Fault(message, bullet.location, config.location)


@rule("C8", "invalid default", "Change the default, or the config's `schema` or `choices`.")
def invalid_default(facts: BlockFacts) -> Iterator[Fault]:
    """Every default is valid under the block's schema."""
    for config in facts.block.configs:
        if not config.required and (cause := value_problem(config, config.default)):
            yield Fault(f"the default of `{config.name}` breaks its schema: {cause}", config.location)


@rule("C9", "impossible condition", "Change the condition, or the config's `schema` or `choices`.")
def impossible_condition(facts: BlockFacts) -> Iterator[Fault]:
    """A value that switches a port on, or changes its shape, is one that its config can take."""
    configs = {config.name: config for config in facts.block.configs}
    for port in facts.block.ports:
        for condition in (port.enabled_when or {}, *(other.when for other in port.other_shapes)):
            for name, value in condition.items():
                if cause := value_problem(configs[name], value):
                    message = f"the port `{port.name}` depends on a value that `{name}` cannot take: {cause}"
                    yield Fault(message, port.location, configs[name].location)
