"""Refusals that are about an input's values or wiring, or about configs in general."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from blockproof.adapter.messages import Job
from blockproof.claims.bench import Bench, Probe, Unexercised
from blockproof.claims.conditions import BadValue, bad_values
from blockproof.claims.kinds.forms import forms
from blockproof.claims.mistakes import either, is_of_a_config, short, swapped, wrong_buses
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.trials import REFUSALS, VERDICT, Trial, says_refused
from blockproof.claims.variations import tiled, with_input, with_value
from blockproof.claims.wording import BELOW, NUMBER, number, phrases, shown
from blockproof.manifest import Configs
from blockproof.signals import Matrix

_STRANGE_CONFIG = (
    r"(?:unknown|unrecogni[sz]ed|misspel\w+|mistyped|stray|unexpected|extra|typo in an?) (?:config|parameter|"
    r"setting|option)\w*|"
    r"(?:config|parameter|setting|option)\w* (?:\w+ ){0,4}(?:not|\w+n't) (?:know|recogni[sz]e|have(?! a)|exist)"
)
_GENERAL: list[tuple[str, str]] = [
    (
        "unknown",
        r"(?:config|parameter)\w* (?:name )?(?:that )?is not (?:one of|among|listed|recogni|"
        r"known)\w*(?: those above)?|" + _STRANGE_CONFIG,
    ),
    (
        "value",
        r"has a value that it does not accept|(?:config|parameter) has an? (?:invalid|bad|unacceptable) value",
    ),
    (
        "unwired",
        r"(?:not|never|n't)(?: be| need to be| have to be)? (?:wired|connected)|un(?:wired|connected)|disconnected|"
        r"(?:left|leave \w+(?: \w+){0,2}) (?:open|dangling|floating|hanging)|nothing (?:is )?(?:wired|connected|"
        r"plugged)",
    ),
    (
        "rows",
        r"(?:disagree|differ|(?:not|n't) (?:agree|match)) (?:on|in|about) (?:the |their )?(?:number of|row|length)|"
        r"mismatch (?:between|in) the (?:rows|lengths?|number)|"
        r"(?:different|the same|unequal) (?:numbers? of (?:rows|observations)|lengths?|row counts?)",
    ),
    ("kind", r"wrong (?:kind|type|sort) of signal"),
    (
        "lacks",
        r"(?:lacks|missing|without) (?:one of|an? (?:\w+ )?(?:field|signal)|any of)|"
        r"(?:missing|absent|unknown|non-?existent|misspel\w+) (?:bus )?(?:field|signal name)|"
        r"(?:field|signal|name)s? (?:\w+ ){0,5}?(?:missing|absent|lacks|"
        r"(?:not|\w+n't) (?:have|carry|contain|exist|present|found|on the bus|in the bus))",
    ),
    (
        "shape",
        r"does not have the (?:given|stated|right|required) shape|"
        r"(?:has|of|with) (?:the wrong|another|a different) (?:shape|size)|mis-?(?:sized|shapen)",
    ),
]
_GENERAL_PATTERN = Pattern("|".join(f"(?P<{name}>{pattern})" for name, pattern in _GENERAL))
_MAY = phrases(
    r"\b(?:may|can)(?: also| even| safely)? (?:(?:be|contain|hold|include|have|carry) (?:left |an? )?"
    r"(?:nan|missing|inf|negative|zero|non-|un(?:wired|connected)|disconnected|fractional|different num))|"
    r"(?:may|can)(?: safely)? leave (?:\w+ ){1,4}(?:un(?:wired|connected)|open|dangling|floating)|"
    r"^an? (?:bus|matrix|vector) can be \w+ed\b|"
    r"(?:may|can) be (?:fed|wired|connected|passed|sent|applied) (?:in)?to|"
    r"\b(?:need not|do(?:es)? not (?:need|have) to) (?:have the same|be (?:connected|wired))|"
    rf"(?:{_STRANGE_CONFIG})[\w ]* (?:ignored|dropped|skipped|passed over|discarded)"
)
_MUST = Pattern(
    r"(?: (?:input|values?|port|signal))* (?:must|ha(?:s|ve) to|needs? to|"
    r"(?:is|are) (?:required|restricted|limited) to)"
    r"(?: all| only| always)?(?: be| lie| contain)?(?: only| all| an?)? (?:(?P<positive>(?:strictly )?positive)|"
    r"(?P<sign>non-?negative|not be negative)|(?P<finite>finite)|(?P<zero>non-?zero|not be zero)|"
    r"(?P<whole>integers?|whole numbers?|binary|(?:either )?0 or 1)|"
    r"(?P<nan>(?:not (?:be|contain)|free of) (?:any )?(?:nan|missing))|"
    rf"(?:at most|not exceed|{BELOW}) (?P<limit>{NUMBER})|(?:between|in \[) ?{NUMBER}(?: and |, ?)(?P<high>{NUMBER}))"
)
_BREACHES = {
    "positive": (0.0, -1.0),
    "sign": (-1.0,),
    "finite": (np.inf,),
    "zero": (0.0,),
    "whole": (0.5,),
    "nan": (np.nan,),
}
_EXAMPLE = Pattern(
    rf"\b(?:(?:value|input|sample)s? (?:of|such as|like|equal to) (?P<value>{NUMBER})(?! (?:or|to|and \d)\b)|"
    r"any (?:real|finite)(?: number| value))"
)
_MATRIX_OR_BUS = Pattern(r"takes a matrix,? or a bus")
_Maker = Callable[[Bench, Job], list[Trial]]


@recogniser(
    [VERDICT, _MAY, _MUST, _MATRIX_OR_BUS, "must has & be"],
    REFUSALS,
    needs="run or banner",
)
def refusals(reading: Reading) -> Iterator[Claim]:
    text, refused = reading.lower, says_refused(reading)
    own = reading.own_place
    if own and own.type == "any" and own.port.direction == "in" and (both := _MATRIX_OR_BUS.search(text)):
        yield Claim(
            "refusal",
            both.span(),
            f"`{own.name}` takes a matrix or a bus",
            partial(_general, _both_kinds, False),
        )
    if refused is None and not (reading.is_about_another(len(text) - 1) or is_of_a_config(reading)):
        yield from _demands(reading)
        refused = False if _MAY.search(text) else None
    if (
        refused is None
        and re.search(r"\b(?:must|has to) be an? ", text)
        and not reading.is_about_another(len(text) - 1)
    ):
        yield from forms(reading, True)
    if refused is None:
        return
    yield from forms(reading, refused)
    for each in (bad_values(reading) or _examples(reading)) if not is_of_a_config(reading) else ():
        test = partial(_value, each, refused, "mid-run" in text, reading.setting)
        yield Claim(
            "refusal",
            each.span,
            f"a run is {'refused' if refused else 'accepted'} when {each}",
            test,
            ("refusal", str(each), *reading.setting.values()),
            refused,
        )
    for found in _GENERAL_PATTERN.finditer(text):
        kind = found.lastgroup or ""
        if _applies(kind, reading):
            yield Claim(
                "refusal",
                found.span(),
                f"{'refused' if refused else 'accepted'}: {found[0]}",
                partial(_general, _MAKERS[kind], refused),
            )


def _examples(reading: Reading) -> list[BadValue]:
    """ "A value such as 0.5", "any real number on x"."""
    found = _EXAMPLE.search(reading.lower, reading.body)
    if not found or any(each.config and not each.config.choices for each in reading.configs()):
        return []
    inputs = [
        each
        for each in (*reading.places("in"), *reading.names.inputs)
        if each.type != "bus" and not each.field
    ]
    values = (number(found["value"]),) if found["value"] else (-2.5, 0.5)
    is_sure = found["value"] or reading.places("in")
    return [
        BadValue(found.span(), each, " or ".join(map(shown, values)), values)
        for each in inputs[:1]
        if is_sure
    ]


def _demands(reading: Reading) -> Iterator[Claim]:
    """ "Weights must be positive." In a docstring that binds the caller, and promises no refusal."""
    for each in reading.mentions if not reading.block.has_docstring else ():
        place, found = each.place("in"), _MUST.match(reading.lower, each.end)
        if place and found and not place.field and place.type != "bus" and not reading.is_conditional:
            limit = found["limit"] or found["high"]
            values = (number(limit) + 1,) if limit else _BREACHES[found.lastgroup or ""]
            bad = BadValue((each.start, found.end()), place, " or ".join(map(shown, values)), values)
            yield Claim(
                "refusal", bad.span, f"a run is refused when {bad}", partial(_value, bad, True, False, {})
            )


def _applies(kind: str, reading: Reading) -> bool:
    inputs = reading.names.inputs
    if kind == "kind":
        return any(each.type != "any" for each in inputs)
    if kind == "rows":
        return len(reading.places("in")) > 1 and not reading.configs()
    if kind == "lacks":
        return any(each.type == "bus" for each in inputs)
    if kind == "shape":
        return not is_of_a_config(reading) or "data" in reading.lower
    return bool(inputs) if kind == "unwired" else bool(reading.block.configs)


def _value(bad: BadValue, refused: bool, mid_run: bool, setting: Configs, bench: Bench) -> Probe:
    job = short(bench, bad.place, setting=setting)
    step = job.steps - 1
    good = [("the recorded run", job)]
    if bad.neighbour is not None:
        good.append(
            (f"`{bad.place.name}` at {bad.neighbour:g}", with_value(job, bad.place, [step], bad.neighbour))
        )
    return (yield from either(bench, refused, [*bad.planted(bench, job, step)], good, mid_run=mid_run))


def _general(make: _Maker, refused: bool, bench: Bench) -> Probe:
    job = short(bench)
    if not (trials := make(bench, job)):
        raise Unexercised("no job that meets the condition can be made")
    return (yield from either(bench, refused, trials, [("the recorded run", job)]))


def _both_kinds(_: Bench, job: Job) -> list[Trial]:
    return [("the recorded run", job), *(swapped(job, name) for name in job.inputs)]


def _wrong_values(bench: Bench, job: Job) -> list[Trial]:
    checked = [
        each
        for each in bench.names.block.configs
        if each.choices or (each.schema and not isinstance(each.default, str))
    ]
    return [
        (
            f"`{each.name}` at “no such value”",
            replace(job, configs={**job.configs, each.name: "no such value"}),
        )
        for each in checked
    ]


_MAKERS: dict[str, _Maker] = {
    "unknown": lambda _, job: [
        ("a config named `No Such Config`", replace(job, configs={**job.configs, "No Such Config": 1}))
    ],
    "value": _wrong_values,
    "unwired": lambda _, job: [
        (
            f"nothing on `{name}`",
            replace(job, inputs={other: each for other, each in job.inputs.items() if other != name}),
        )
        for name in job.inputs
    ],
    "kind": lambda bench, job: [
        swapped(job, port.name)
        for port in bench.names.block.ports_for(job.configs, "in")
        if port.type != "any"
    ],
    "rows": lambda _, job: [
        (f"`{name}` with a row more", with_input(job, name, tiled(each, (each.shape[0] + 1, each.shape[1]))))
        for name, each in job.inputs.items()
        if isinstance(each, Matrix)
    ][1:2],
    "lacks": lambda bench, job: wrong_buses(bench, job)[:1],
    "shape": lambda _, job: [
        (
            f"`{name}` with a row and a column more",
            with_input(job, name, tiled(each, [size + 1 for size in each.shape])),
        )
        for name, each in list(job.inputs.items())[:1]
        if isinstance(each, Matrix)
    ],
}
