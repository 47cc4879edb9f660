"""What becomes of an observation with a bad value: it is left out, it counts, or it gives a stated output."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from blockproof.claims import spoiling
from blockproof.claims.bench import (
    Bench,
    Probe,
)
from blockproof.claims.conditions import BadValue
from blockproof.claims.events import Occasion
from blockproof.claims.gloss import Words
from blockproof.claims.kinds.behaviour import expectations
from blockproof.claims.naming import outputs_in
from blockproof.claims.predicates import predicate
from blockproof.claims.reading import Claim, Reading, behavioural
from blockproof.claims.statements import Statement, statements
from blockproof.claims.trials import says_refused
from blockproof.claims.wording import shown

# How it is told, its probe, and what the probe is given beside the bad value.
_Fate = tuple[str, Callable[[BadValue, Any, Bench], Probe], object]
_ASIDE = "RUN|report|message|warning|log|COPY|missing|absent|invalid|harmless|safe|graceful|gracefully"
_AS = "as|same_as|like|by|with|to|at|into|for"
_LINKS = "if|though|BLOCK|THAT|BE|HAVE|weight|DATA|of|just|ONLY|plain|default|as"


@behavioural("nan missing & skip ignor left drop count")
def bad_rows(reading: Reading) -> Iterator[Claim]:
    said = [each for each in statements(reading) if each.on("bad value")]
    if not said or reading.own_place == reading.names.reset is not None or says_refused(reading):
        return
    for statement in said:
        others = [each for each in statement.occasions if not each.words.find("^ BEFORE .. $")]
        if replace(statement, occasions=tuple(others)).is_only(
            "bad value", "every", "risen"
        ) or statement.main.all("SKIP|count"):
            bad = tuple(each for occasion in statement.occasions for each in occasion.bad)
            yield from _fate(reading, statement, bad)


def _fate(reading: Reading, statement: Statement, bad: tuple[BadValue, ...]) -> Iterator[Claim]:
    words, said = statement.main, predicate(reading, statement)
    fate = _of_its_neighbours(words) or _of_what_stands_in(reading, statement)
    is_given = (
        said and said.does in ("is", "is the class", "is uniform") and not words.find("STAND_IN ... CLASS")
    )
    is_repeated = (
        said and said.does == "holds" and words.find("PAST RESULT|OUT|value") and not words.all("STAND_IN")
    )
    if said and (is_given or is_repeated) and not fate:
        claims = list(expectations(reading, statement, Occasion("bad value", bad=bad), said))
        yield from claims
        if claims or is_repeated:
            return
    if not fate and (is_out := _is_left_out(words)) is not None:
        for each in (each for each in bad if is_out or not each.place.field or words.all("contribute|count")):
            told = f"an observation {'is left out' if is_out else 'counts'} when {each}"
            test = partial(spoiling.left_out, each, is_out)
            yield Claim("left out", statement.span, told, test, ("left out", str(each)), is_out)
    elif fate := fate or _of_any_effect(statement):
        for each in (each for each in bad if not each.place.field):
            yield Claim("left out", statement.span, f"{fate[0]} when {each}", partial(fate[1], each, fate[2]))


def _of_its_neighbours(words: Words) -> _Fate | None:
    """That it takes the other rows of its chunk with it, or leaves the other elements of its row."""
    is_lost = bool(words.all("SKIP|SPREAD"))
    if (is_lost or words.is_denied) and words.find(
        "whole|entire|EVERY|none|REST .. chunk|batch|that_step", "SPREAD chunk|batch"
    ):
        is_lost = is_lost != words.is_denied
        return f"the whole chunk {'is' if is_lost else 'is not'} left out", spoiling.spoils_chunk, is_lost
    partly = words.find(
        "REST IN|ones|DATA|column? ... COUNT|USE", "COUNT|USE .. REST", "ONLY ... IN|element|column|entry"
    )
    if partly and not words.denies(partly) and not partly.all("row|observation|chunk|sample"):
        return "the other elements are used", spoiling.is_used, True
    return None


def _of_what_stands_in(reading: Reading, statement: Statement) -> _Fate | None:
    words = statement.main
    spreads = words.find("SPREAD", "GO|GIVE .. MODEL .. nan")
    if spreads and not words.denies(spreads):
        return "a NaN comes out", spoiling.spreads, outputs_in(words) or reading.names.results
    if (value := _stand_in(statement.words)) is not None:
        return f"{shown(value)} stands in", spoiling.stands_in, value
    made_up = words.find(
        "MAKE_UP", "new|extra|additional|own CLASS", f"STAND_IN .. {_AS} ... ERROR|CLASS|mean|PAST"
    )
    if made_up and not (words.denies(made_up) or words.all("SKIP|missing|nan")):
        return "some number stands in", spoiling.is_used, False
    return None


def _is_left_out(words: Words) -> bool | None:
    fate = words.find("SKIP", "COUNT", "KEEP|UNAFFECTED")
    # "Cannot be scored" and "is reported" speak of an output, and in "a trained model" nothing is being trained.
    is_a_noun = (
        fate.all("MODEL|TRAINED")
        and len(words.all("COUNT")) == 1
        and not words.find("BE|in|for|to|from|NOT .. COUNT")
    )
    if not fate or (
        not fate.all("SKIP") and (is_a_noun or words.find("cannot|can BE|NOT", "other DATA", _ASIDE))
    ):
        return None
    is_denied = (words.before(fate) + words.after(fate).find("^ NOT")).is_denied
    # An observation that is kept counts, but one that leaves the model as it is does not.
    is_still = fate.all("KEEP") and words.before(fate).all("MODEL|OUT|RESULT|bus")
    return bool(is_still or fate.all("SKIP|UNAFFECTED|unchanged|untouched|leave")) != is_denied


def _of_any_effect(statement: Statement) -> _Fate | None:
    """Whatever else it is said to do to the block, it cannot do it and be left out."""
    words = statement.main
    acts = words.find("MOVE|CLEAR|AFFECT|add|assign|create|extend|trigger|cause", "GIVE|HAVE .. OUT")
    if acts and statement.is_own and not (words.all("NOT|MAY|KEEP|nan|missing") or words.find(_ASIDE)):
        return "the observation has an effect", spoiling.has_an_effect, None
    return None


def _stand_in(words: Words) -> float | None:
    found = words.find(
        f"STAND_IN|bump|raise|reset|change|force ... {_AS} {_LINKS}* VALUE !CLASS|ERROR",
        f"set_to|default_to|become|zero_fill {_LINKS}* VALUE",
        "substitute|use|put|take VALUE for|RATHER|OCCASION",
        "^ VALUE BE substitute|use|put",
        "GIVE|get|HAVE weight|IN of VALUE",
        "zeroed|zero_fill|unit",
    )
    if not found or words.before(found).is_denied or (words.before(found) + found).all("OUT|RESULT"):
        return None
    value = next((each.meaning for each in found.all("VALUE").items[::-1]), float(bool(found.all("unit"))))
    return None if math.isnan(value) else float(value)
