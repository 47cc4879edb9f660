"""Conditions on an input's values, such as "a weight is negative or NaN", with values that meet them."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from blockproof.adapter.messages import Job
from blockproof.claims.bench import Bench
from blockproof.claims.criteria import elements
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Reading
from blockproof.claims.sentences import Span
from blockproof.claims.variations import with_value
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import ABOVE, BELOW, NUMBER, number, shown

_PREDICATE = re.compile(
    r"(?<![\w-])(?:(?P<nan>nans?|missing|not[ -]a[ -]number|"
    r"(?:empty|blank) (?:\w+ )?(?:cells?|fields?|entr(?:y|ies))|(?:blanks?|gaps?|holes?)(?= in | among )|"
    r"incomplete(?= (?:rows?|observ|sampl)))|"
    r"(?P<both>non-?finite|not finite)|"
    r"(?P<inf>infinite|infinit(?:y|ies)|infs?)|"
    rf"(?:{ABOVE}) ?(?P<above>{NUMBER})|(?:{BELOW}) ?(?P<below>{NUMBER})|(?P<negative>negative)|"
    r"(?P<nonpositive>non-?positive|not (?:strictly )?positive)|"
    r"(?P<stranger>(?:not|isn't) (?:one of|among|in|listed in|found in|"
    r"a(?: known| valid| listed)?(?= class))(?: the)?|outside(?: of)?(?: the)?(?= class)|absent from|"
    r"does not (?:appear|occur) in|does not (?:match|belong to)|new(?= (?:class )?labels?)|"
    r"unknown|unfamiliar|unexpected|foreign|stray(?= label)|novel|invalid(?= label)|does not list|"
    r"unlisted|unrecogni[sz]ed|unseen|undeclared)|"
    r"(?P<fraction>fractional|non-?integer|non-?binary|not (?:an integer|a whole number|binary)|"
    r"(?:anything other than|other than|not|neither) (?:0|zero) n?or (?:1|one)|do(?:es)? not (?:sum|add up) to \w+)|"
    rf"(?:outside|not (?:in|within|between))(?: the (?:range|interval))? \[?{NUMBER}(?:, ?| to |"
    rf" and )(?P<outside>{NUMBER})|"
    r"(?:(?<=labelled )|(?<=labeled )|(?<=equal to )|(?<=equals )|(?<= is )|"
    r"(?<= of )|(?<= or )|(?<=, ))"
    r"(?P<equal>-?[1-9]\d*)(?=[.,]?$|[.,] | (?:is|are)\b| or (?:below|above) \d)|"
    r"(?P<zero>zero|0(?!\.?\d| or (?:more|less))))(?!\w)"
)
_LINK = re.compile(
    r"(?:[ ,-]|\b(?:or|and|is|are|an?|any|its|of|has|have|holds?|contains?|containing|includes?|that|"
    r"which|with|values?|either|equals?|equal to|exactly|ever|becomes?|goes|being|all|be|can|may|"
    r"in size|whose|an?y|element|entry|entries|found|arrives?|labell?ed|on|in|left|set|to|fed|"
    r"class names|falls?|lies?|turns? out|happens?|comes?|were|was|carr(?:y|ies|ying)|having|given|"
    r"simply|just|anywhere)\b)*"
)
_AHEAD = re.compile(
    r"(?:(?: or \w+)?[ -](?:values? |entr(?:y|ies) |elements? )?(?:(?:in|on|at|to|into|among|arrives on|appears in|"
    r"is (?:fed|passed|sent) to) )?(?:(?:the|an?|its|"
    r"any) )?(?:input |port )?)"
)
_WITHIN = re.compile(r"(?: values?)? (?:is|are) (?:\w+ ){1,2}(?:in|on) (?:the )?")
_LISTED = re.compile(r"(?:,|,? (?:or|and)) (?:(?:an?|its|the|any) )?")
_STAND_IN = re.compile(
    r"(?:(?:replaced|imputed|filled(?: in)?|substituted) with|(?:clipped|clamped|mapped|converted) to|like|"
    r"(?:treated|counted|taken) (?:as|like)[\w ]*) $"
)
_COUNTED = re.compile(
    r"(?: (?:distinct|different|unique|input|more))?[ -](?:columns?|rows?|elements?|entr(?:y|ies)|dimensions?|"
    r"observations?|samples?|steps?|class(?:es)?|fields?|signals?|channels?|times|wide|long)\b"
)
# "More than one weight" is a count, but "a zero weight" is a value.
_COUNTED_VALUES = re.compile(
    r"(?: (?:distinct|different|unique))? (?:value|predictor|feature|label|response|weight)s?\b"
)
_UNLABELLED = Pattern(r"\bunlabell?ed\b|\b(?:with no|without an?|lacks? an?|has no) label\b")
_THE_INPUT = re.compile(
    r"\b(?:inputs?|data|samples?|values?|signal|cells?|rows?|observations?|elements?|chunks?|batch(?:es)?)\b|"
    r"^(?:(?:an?|any|one|single|stray|even|just) )*(?:nans?|infinit(?:y|ies)|infs?) "
)


@dataclass(frozen=True)
class BadValue:
    """``values`` meet the condition, and ``neighbour`` is the nearest that does not, where the text fixes it."""

    span: Span
    place: Place
    words: str
    values: tuple[float, ...]
    neighbour: float | None = None

    def __str__(self) -> str:
        return f"`{self.place.name}` is {self.words}"

    def planted(self, bench: Bench, job: Job, step: int) -> Iterator[tuple[str, Job]]:
        """Each way to meet the condition at one step, with its description."""
        for value in self.values or (_stranger(bench, job),):
            yield (
                f"`{self.place.name}` at {shown(value)} in step {step}",
                with_value(job, self.place, [step], value),
            )


def _stranger(bench: Bench, job: Job) -> float:
    """A number that is in none of the block's lists."""
    lists = [
        value for value in bench.names.block.with_defaults(job.configs).values() if isinstance(value, list)
    ]
    return float(max([0, *(each for each in elements(lists) if isinstance(each, int | float))]) + 7)


def may_have_bad_values(text: str) -> bool:
    return bool(_PREDICATE.search(text) or _UNLABELLED.search(text))


def bad_values(reading: Reading) -> list[BadValue]:
    text = reading.lower
    subjects = [(each.start, each.end, place) for each in reading.mentions if (place := each.place("in"))]
    subjects = [each for each in subjects if "bus" not in (each[2].type, each[2].port.type) or each[2].field]
    required = [each for each in reading.names.inputs if not each.port.enabled_when and each.type != "bus"]
    found: list[BadValue] = []
    group: list[tuple[int, int, Place]] = []
    reach = 0
    for predicate in _PREDICATE.finditer(text, reading.body):
        start, end = predicate.span()
        for subject in (each for each in subjects if reach <= each[0] and each[1] <= start):
            group = (
                [*group, subject]
                if group and group[-1][1] == reach and _LISTED.fullmatch(text, reach, subject[0])
                else [subject]
            )
            reach = subject[1]
        ahead = [each for each in subjects if each[0] > end and _AHEAD.fullmatch(text, end, each[0])]
        if text.endswith(
            (
                " as ",
                " by ",
                " no ",
                " not ",
                "without ",
                "producing ",
                "produces ",
                "gives ",
                "returns ",
                "outputs ",
            ),
            0,
            start,
        ):
            continue
        if _STAND_IN.search(text, 0, start) or _is_count(predicate):
            continue
        if ahead and not (predicate["stranger"] or "").startswith(("not", "isn")):
            about = ahead[:1]
        elif group and _LINK.fullmatch(text, reach, start):
            about, reach = group, end
        elif predicate.lastgroup in ("nan", "inf", "both") and (
            within := [each for each in subjects if each[0] > end and _WITHIN.fullmatch(text, end, each[0])]
        ):
            about = within[:1]
        elif (own := reading.own_place) and own in reading.names.inputs and own.type != "bus":
            about = [(start, end, own)]
        elif (
            required
            and (
                _THE_INPUT.search(text) or re.search(r"(?:with|contain\w*|has) (?:an? |any )?$", text[:start])
            )
            and not any(each[2].port.type != "bus" and each[2] != reading.names.reset for each in subjects)
            and not reading.configs()[:1] * (predicate.lastgroup == "negative")
            and predicate.lastgroup in ("nan", "inf", "both", "negative")
        ):
            about = [(start, end, required[0])]
        else:
            continue
        found += [
            _bad_value(predicate, (min(first, start), max(last, end)), place) for first, last, place in about
        ]
    labels = [each.place("in") for each in reading.names.mentions("label", "label")]
    if (unlabelled := _UNLABELLED.search(text)) and not found and labels and labels[0]:
        found.append(BadValue(unlabelled.span(), labels[0], "missing", (math.nan,)))
    return found


def _is_count(predicate: re.Match[str]) -> bool:
    """Whether its number is followed by what it counts, as in "more than one column"."""
    after = predicate.string[predicate.end() :]
    if predicate["nan"]:
        return bool(re.match(r" (?:class(?! label)|field|port|file|config|wire|connection|column)", after))
    if predicate.lastgroup in ("above", "below", "outside"):
        return bool(_COUNTED.match(after) or _COUNTED_VALUES.match(after))
    return predicate.lastgroup == "zero" and bool(_COUNTED.match(after))


def _bad_value(predicate: re.Match[str], span: Span, place: Place) -> BadValue:
    if predicate["outside"] or predicate["equal"]:
        value = number(predicate["outside"] or predicate["equal"]) + bool(predicate["outside"])
        return BadValue(span, place, predicate[0], (value,))
    if limit := predicate["above"] or predicate["below"]:
        edge = number(limit)
        gap = abs(edge) * 1e-6 or 1e-6
        return BadValue(span, place, predicate[0], (edge + gap if predicate["above"] else edge - gap,), edge)
    values = {
        "nan": (math.nan,),
        "inf": (math.inf, -math.inf),
        "both": (math.nan, math.inf),
        "negative": (-1.0,),
        "nonpositive": (0.0, -1.0),
        "zero": (0.0,),
        "fraction": (1.5,),
        "stranger": (),
    }[predicate.lastgroup or ""]
    return BadValue(span, place, predicate[0] if values else "not a listed value", values)
