"""That a config or an input makes no difference, or that two choices are the same."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from blockproof.adapter.messages import Completed
from blockproof.claims.bench import (
    Bench,
    Probe,
    Unexercised,
    completed,
    difference,
    judged,
    series,
    untested,
)
from blockproof.claims.conditions import may_have_bad_values
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.variations import with_value
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import is_negated
from blockproof.manifest import Config, Configs

_EFFECT = re.compile(
    r"\b(?:(?P<none>no (?:\w+ )?(?:difference|effect|influence|bearing|impact)|"
    r"plays no (?:role|part)|(?:changes|alters|affects|does) nothing|(?:insensitive|indifferent) to|"
    r"(?:is|are) (?:\w+ly )?(?:\w+ but )?(?:ignored|unused|irrelevant|cosmetic|disregarded|informational|inert|"
    r"(?:not|never) (?:\w+ly )?(?:used|read|consulted)(?! (?:for|by|to|as|in)\b)|a no-op|only a label)|"
    r"\b(?:ignores|disregards)|(?:count|weigh|weighted|treated) (?:equally|the same),? (?:whatever|regardless|"
    r"no matter)|"
    r"(?:is|are) (?:not|never) (?:affected|influenced|changed) by|"
    r"affects? (?:only )?(?:the )?(?:speed|performance|display)|"
    r"(?:does|do|will)(?: not|n't) (?:affect|change|alter|influence|matter|depend on)|"
    r"never (?:affects|changes|alters|influences)(?= \w)|"
    r"(?:leaves (?:the )?(?:\w+ ){1,2}(?:unchanged|untouched|the same|alone|as it is)|unaffected by|independent of|"
    r"the same (?:whatever|whichever|no matter|irrespective of|for (?:every|any|all)|regardless of))))\b"
)
_CONDITION = re.compile(
    r"\b(?:unless|except|default|reset|until|(?<!affect )(?<!change )(?<!on )when|if|while|once|otherwise|other|"
    r"without|"
    r"during(?! training| fitting| learning)|before|after|between|for an?|"
    r"(?<!is )(?<!affects )only)\b"
)
_ON_SOMETHING_ELSE = re.compile(
    r".*? (?:on|to) (?!(?:the|its) (?:\w+ )?(?:output|result|block|model|coefficient|prediction|bus|fit|training|"
    r"behaviou?r|weights)|any|what|training|learning)"
)
_SOME_VALUES = re.compile(
    r"\b(?:with|whose|that|which|labell?ed|order|units?|scal\w+|sign|extra|further)\b|\d"
)
_ALL = re.compile(r"\b(?:all|both|every|the two|the three)(?: \w+){0,2} $")
_SAME = re.compile(
    r"\b(?:(?:same|identical)(?=\.?$| (?:\w+ )?(?:as|to|thing|effect|result|output|model|coefficient|score|label|loss|"
    r"status|prediction|value|behaviou?r|way|coding))|identically|equivalent|alias(?:es)?|synonyms?|another name|"
    r"interchangeable|no difference between)\b"
)


@recogniser(
    "differen effect influenc bearing impact ignored unused irrelevant cosmetic affect unaffect chang "
    "alter matter depend independ same identical equivalent alias synonym another leaves interchang "
    "regardless plays nothing insensitive indifferent ignor disregard informational inert used "
    "read consulted op label equally speed performance display",
    needs="run",
)
def no_effect(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    found = _EFFECT.search(text) or _SAME.search(text)
    if not found or reading.is_about_another(found.end()):
        return
    if (same := _SAME.search(text)) and not is_negated(text, same.start()) and (alike := _alike(reading)):
        chooser, values = alike
        words = f"{' and '.join(values)} give the same"
        yield Claim("effect", same.span(), words, partial(_same, chooser, values, reading.places("out"), {}))
        return
    if found.lastgroup != "none":
        return
    named = [
        each.config
        for each in reading.configs() or reading.configs(loosely=True)
        if each.config and not (each.loose and each.places and each.config.name not in reading.text)
    ]
    config = named[0] if named else reading.own_config if re.match(r"it|this", text[reading.body :]) else None
    setting = {name: value for name, value in reading.setting.items() if config and name != config.name}
    places = [
        place
        for each in reading.mentions
        if (place := each.place("out")) and (not each.config or each.loose or each.start > found.start())
    ]
    if (_CONDITION.search(text) and not setting) or (
        not places and _ON_SOMETHING_ELSE.match(text, found.end())
    ):
        return
    inputs = [each for each in reading.places("in") if each.type != "bus" and each != reading.names.reset]
    if config and not (inputs and not reading.configs() and not reading.own_config):
        words = f"`{config.name}` makes no difference"
        yield Claim("effect", found.span(), words, partial(_same, config, config.choices, places, setting))
    elif len({each.name for each in inputs}) == 1 and not (
        may_have_bad_values(text) or _SOME_VALUES.search(text)
    ):
        words = f"`{inputs[0].name}` makes no difference"
        yield Claim("effect", found.span(), words, partial(_ignores, inputs[0], places, reading.setting))


def _alike(reading: Reading) -> tuple[Config, list[str]] | None:
    """The choices of one config that it names, or all of them, as in "all three solvers"."""
    named = list(reading.names.choices.named_in(reading.lower))
    for config in reading.block.configs:
        values = list(dict.fromkeys(each.value for each in named if each.config == config))
        if len(values) > 1 and config.default not in ("on", "off") and not reading.body:
            return config, values
    for each in reading.configs(loosely=True):
        if each.config and each.config.choices and _ALL.search(reading.lower, 0, each.start):
            return each.config, list(each.config.choices)
    return None


def _others(bench: Bench, config: Config, now: object, step_size: float) -> list[object]:
    """Values to try beside the present one. Those that are refused are passed over."""
    if config == bench.names.sampling_time:
        return [round(3 * step_size, 12)]
    if isinstance(now, int | float):
        return [now + 1, now * 2 + 3, now // 4 if isinstance(now, int) else now * 4]
    if isinstance(now, list) and now and isinstance(now[-1], int | float):
        return [[*now[:-1], now[-1] + 1]]
    return [0.5, 2, 16]


def _same(
    config: Config, values: Sequence[object], places: Sequence[Place], setting: Configs, bench: Bench
) -> Probe:
    compared: list[object] = []
    for job in bench.jobs((yield from bench.where_it_applies(config, setting)), *places):
        now = bench.names.block.with_defaults(job.configs)[config.name]
        tried = list(values or (now, *_others(bench, config, now, job.step_size)))
        first = None
        # One at a time, since the first difference settles it, and a choice may be slow to set up.
        for value in tried:
            [outcome] = yield [bench.changed(job, {config.name: value})]
            if not isinstance(outcome, Completed):
                continue
            now_seen = series(outcome.outputs, places)
            first = first or (value, now_seen)
            if not (shared := {name: each for name, each in now_seen.items() if name in first[1]}):
                raise Unexercised("the runs have no output in common")
            if found := difference(first[1], shared, range(job.steps)):
                return judged(False, f"`{config.name}` at {value}, beside {first[0]}", found.seen, found.step)
            compared = tried if value != first[0] else compared
    if not compared:
        return untested(f"fewer than two values of `{config.name}` ran")
    return judged(True, f"`{config.name}` at {', '.join(map(str, compared))}", "the outputs were the same")


def _ignores(source: Place, places: Sequence[Place], setting: Configs, bench: Bench) -> Probe:
    compared = 0
    for job in bench.jobs(setting, source, *places):
        [usual] = yield from completed(job)
        for value in (0, 1, 2):
            [outcome] = yield [with_value(job, source, range(1, job.steps, 2), value)]
            if isinstance(outcome, Completed):
                compared += 1
                if found := difference(
                    series(usual, places), series(outcome.outputs, places), range(job.steps)
                ):
                    return judged(
                        False, f"`{source.name}` at {value} in every other step", found.seen, found.step
                    )
    if not compared:
        raise Unexercised(f"no other value of `{source.name}` was accepted")
    return judged(True, f"other values on `{source.name}`", "the outputs were the same")
