"""What an output is at every step: within bounds, one of a few values, a distribution, or the best of a row."""

import math
import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from blockproof.claims.bench import Bench, Probe, Unexercised, completed, judged, settled
from blockproof.claims.equations import without_ruled_out
from blockproof.claims.naming import legend, legend_of
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.terms import own_series, warm_steps
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import ABOVE, BELOW, NUMBER, VALUE, is_negated, number, shown
from blockproof.signals import Array

_SLACK = 1e-9
_OF_EACH = r" (?:in|of|for|across|over|along) (?:each|every|any|an?|one|the|all)(?: \w+){1,2}?"
_VERB = (
    rf"(?: (?:output|values?|port|signal|field|entries|elements|row|vector)|{_OF_EACH})*"
    r"(?: (?:is|are|"
    r"always|all|will|be|can|only|ever|"
    r"lies?|stays?|remains?|falls?|ranges?|takes?|bounded|clipped|clamped|limited|normali[sz]ed|scaled|guaranteed|"
    r"confined|restricted|so|that|they|to|an?|value|number|probabilit(?:y|ies)|the|values?|either|just|exactly|at))+ "
)
_PROPERTY = Pattern(
    rf"(?:{_VERB}|(?: (?:output|values|entries|rows?|vector)|{_OF_EACH})* )(?:(?:between|"
    rf"from) (?P<low>{NUMBER}) (?:and|"
    rf"to) (?P<high>{NUMBER})|"
    r"(?:in|within|to)(?: the)?(?: range| interval)? \[(?P<left>-?[\d.]+), ?(?P<right>-?[\d.]+)\]|"
    rf"(?:never|cannot|no|not)(?: be| goes| go| gets| falls| drops| rises)? (?:(?P<negative>negative)|"
    rf"(?:{ABOVE}) (?P<most>{NUMBER})|(?:{BELOW}) (?P<least>{NUMBER})|(?P<never>{VALUE}))|"
    r"(?P<sign>non-?negative|(?:strictly )?positive|negative)|"
    rf"(?:(?:sums?|adds?|summing|adding)(?: up)? to|totals?|comes? to) (?:exactly )?(?P<sum>{NUMBER})|"
    r"(?P<opposite>equal and opposite|(?:minus|(?:negative|opposite|negation) of) the (?:second|first|"
    r"other)[\w']*(?: \w+'s)?(?: score)?|(?:negatives|opposites) of (?:each other|one another))|"
    rf"(?P<probability>(?:posterior |class )?probabilit(?:y|ies))|"
    rf"(?P<set>{VALUE}(?:, {VALUE})*,? (?:or|and) {VALUE})|"
    rf"(?:(?<=always )|(?<=stays at )|(?<=remains at ))(?P<only>{VALUE})|"
    r"(?P<share>1/(?P<size>[a-z]))(?: for (?:each|every|all) \w+)?)(?=[.,;:]|$|"
    r" (?:and|in|for|at every|across|over|once|when|if|after|as|with|without|unless|under|by)\b)"
)
_RULED_OUT = Pattern(r"\b(?:without|(?:with|if|when) no|(?:is|are) (?:off|none|not))\b")
_EXTREME = re.compile(
    r"\b(?:(?P<most>largest|larger|highest|higher|greatest|greater|maximum|maximal|top|arg ?max|maximi[sz]es)|"
    r"smallest|smaller|lowest|lower|least|minimum|minimal|arg ?min|minimi[sz]es)\b"
)
_PICKS = re.compile(
    r"\b(?:class|label|one) (?:with|whose|of|that|having)\b|\barg ?m(?:ax|in)|m(?:ax|in)imi[sz]es"
)
_PICKER = re.compile(
    r"(?:it|the block) (?:picks|chooses|predicts|returns|outputs|selects)|the (?:predict|output|chosen)"
)


def _subjects(reading: Reading) -> Iterator[tuple[int, int, Place]]:
    for each in reading.mentions:
        if each.start >= reading.body and (place := each.place("out")) and place.type not in ("bus", "any"):
            yield each.start, each.end, place
    for word in re.finditer(
        r"\bposterior(?:s| probabilit(?:y|ies))?\b", "" if reading.body else reading.lower
    ):
        told = (each for each in reading.names.places if "posterior" in reading.names.about(each))
        yield from [(*word.span(), each) for each in told if each.port.direction == "out"][:1]
    results = reading.names.results
    if (found := re.match(r"the (?:output|result|prediction)s?\b", reading.lower)) and len(results) == 1:
        yield from [(*found.span(), results[0])] * (results[0].type not in ("bus", "any"))


@recogniser([_PROPERTY], needs="run")
def invariants(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    for start, end, place in _subjects(reading) if _PROPERTY.search(text) else ():
        found = _PROPERTY.match(text, end)
        if not found or not reading.is_usual(start) or is_negated(text, start):
            continue
        # "Each row of score sums to 1" has no other verb, but "a weight between 0 and 1" claims nothing.
        if found.start(found.lastgroup or 0) > end + 1 or found["sum"]:
            words = f"`{place.name}`{reading.text[slice(*found.span())]}"
            test = partial(_always, place, found, reading)
            yield Claim("formula", (start, found.end()), words, test)


def _breaks(found: re.Match[str], by_column: bool, values: Array) -> Array:
    """The values that break the property. NaN breaks none but its own, since it stands for no value."""

    def outside(low: float, high: float) -> Array:
        return values[(values < low - _SLACK) | (values > high + _SLACK)]

    if low := found["low"] or found["left"]:
        return outside(number(low), number(found["high"] or found["right"]))
    if found["probability"]:
        return outside(0, 1)
    if found["sum"] or found["opposite"]:
        sums = values.sum(axis=1 if by_column or values.shape[2] == 1 else 2)
        return np.extract(abs(sums - number(found["sum"] or "0")) > _SLACK, sums)
    if found["never"]:
        return values[np.isclose(values, number(found["never"]), rtol=0, atol=0, equal_nan=True)]
    if found["share"]:
        return np.extract(abs(values * values[0].size - 1) > _SLACK, values)
    if listed := found["set"] or found["only"]:
        allowed = [number(each[0]) for each in re.finditer(VALUE, listed)]
        return values[~np.isin(values, allowed) & ~np.isnan(values)]
    if found["sign"] in ("positive", "strictly positive", "negative"):
        return values[values >= 0 if found["sign"] == "negative" else values <= 0]
    return outside(
        -math.inf if found["most"] else number(found["least"] or "0"),
        number(found["most"]) if found["most"] else math.inf,
    )


def _always(place: Place, found: re.Match[str], reading: Reading, bench: Bench) -> Probe:
    """Some rigs may have what a condition rules out, so under one it is enough that one rig bears the claim out."""
    usual = bench.jobs(reading.setting, place)[: 1 if "default" in reading.lower else None]
    jobs, count, faults = [without_ruled_out(job, reading.lower, bench) for job in usual], 0, []
    is_open = found["opposite"] or (_RULED_OUT.search(reading.lower) and jobs[0] is usual[0])
    for job, outputs in zip(jobs, (yield from completed(*jobs)), strict=True):
        values = own_series(job, outputs, place)
        # A number may have a placeholder until the block is warm, but a flag has none.
        steps = np.flatnonzero(warm_steps(bench.names, job, outputs) | (place.type == "bool")).tolist()
        for step in steps:
            if len(wrong := _breaks(found, "column" in reading.lower, values[step : step + 1])):
                faults.append(
                    judged(False, "a recorded run", f"`{place.name}` gives {shown(wrong[0])}", step)
                )
                break
        else:
            count += len(steps)
    if faults and not (count and is_open):
        return faults[0]
    if not count:
        raise Unexercised("no rig becomes warm")
    return judged(True, "the recorded runs", f"it held at {count} steps")


@recogniser("large high great max top arg small low least min", needs="run")
def best_of_a_row(reading: Reading) -> Iterator[Claim]:
    """ "The label is the class with the largest score." """
    text, symbols = reading.lower, reading.block.symbols
    picks, extreme = _PICKS.search(text), _EXTREME.search(text)
    if not (picks and extreme) or not reading.is_usual(picks.start()):
        return
    named = list(_subjects(reading))
    chosen = [place for _, _, place in named if all(shape[1] == 1 for shape in place.shapes)]
    rows = [
        (end, place)
        for start, end, place in named
        if abs(start - extreme.start()) < 20 and place.shapes and place.shapes[0][1] in symbols
    ]
    chosen = chosen or [
        each for each in reading.names.results if _PICKER.match(text) and len(reading.names.results) == 1
    ]
    if chosen and rows and not reading.own_config:
        (end, row), is_most = rows[0], bool(extreme["most"])
        words = f"`{chosen[0].name}` is the one with the {'largest' if is_most else 'smallest'} `{row.name}`"
        span = (min(picks.start(), extreme.start()), max(end, extreme.end()))
        yield Claim("formula", span, words, partial(_is_best, chosen[0], row, is_most))


def _is_best(chosen: Place, row: Place, is_most: bool, bench: Bench) -> Probe:
    block, count = bench.names.block, 0
    jobs = bench.jobs(None, chosen, row)
    for job, outputs in zip(jobs, (yield from completed(*jobs)), strict=True):
        classes = np.ravel(block.with_defaults(job.configs)[block.symbols[str(row.shapes[0][1])]])
        scores = own_series(job, outputs, row) * (1 if is_most else -1)
        labels = own_series(job, outputs, chosen)
        is_best = (
            ((labels == classes) & (scores == scores.max(axis=2, keepdims=True))).any(axis=2).all(axis=1)
        )
        steps = warm_steps(bench.names, job, outputs) & np.isfinite(scores).all(axis=(1, 2))
        if len(wrong := np.flatnonzero(steps & ~is_best)):
            seen = f"`{chosen.name}` is {shown(labels[wrong[0]].flat[0])}"
            return judged(False, "a recorded run", seen, int(wrong[0]))
        count += int(steps.sum())
    if not count:
        raise Unexercised("no rig becomes warm")
    return judged(True, "the recorded runs", f"it held at {count} steps")


@recogniser("for means indicates when if signals denotes marks stands = code report during", needs="run")
def legends(reading: Reading) -> Iterator[Claim]:
    """No run can tell what a code means, but the text must keep to one meaning."""
    said = list(legend(reading.lower).items())
    for _, _, place in _subjects(reading) if said and not reading.own_place else ():
        own = legend_of(reading.names, place)
        for word, (value, span) in said:
            if own.get(word, value) != value and not is_negated(reading.lower, span[0]):
                wrong = judged(False, "its bullet under Ports", f"{word} is {shown(own[word])} there")
                yield Claim("number", span, f"`{place.name}` is {shown(value)} for {word}", settled(wrong))
