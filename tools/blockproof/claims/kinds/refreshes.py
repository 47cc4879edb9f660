"""How often a signal is refreshed, if ever, and what it reads in between."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from blockproof.claims.bench import (
    Bench,
    Probe,
    Unexercised,
    agreement,
    changes,
    completed,
    difference,
    judged,
    series,
    unequal,
)
from blockproof.claims.gloss import Words
from blockproof.claims.naming import named
from blockproof.claims.predicates import predicate
from blockproof.claims.reading import Claim, Reading, behavioural, recogniser
from blockproof.claims.statements import Statement, clauses, statements
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import shown
from blockproof.manifest import Config

_REFRESHES = (
    "refresh|recompute|recalculate|update|change|move|advance|slide|renew|publish|republish|revise|roll"
)


@behavioural("refresh recomput & every each")
def refreshes(reading: Reading) -> Iterator[Claim]:
    for statement in statements(reading):
        place, words = next(iter(statement.subjects[-1:]), None), statement.main
        if not place or place.type in ("bus", "bool") or words.is_denied or words.all("MAY"):
            continue
        if statement.on("between hits", "reset", "start", "bad value", "code"):
            continue
        said = predicate(reading, statement) if words.find("between refresh|update|window|OUT") else None
        if said and isinstance(said.what, float):
            told = f"`{place.name}` {said} between refreshes"
            yield Claim("state", statement.span, told, partial(_comes_back, place, said.what))
        elif (period := _period(reading, statement)) is not None:
            count = period.name if isinstance(period, Config) else period
            told = f"`{place.name}` is refreshed every {count or 'few'} step(s)"
            topic = ("refresh", place.name) if count else None
            yield Claim(
                "state", statement.span, told, partial(_refreshed, place, period or None), topic, count
            )


def _period(reading: Reading, statement: Statement) -> Config | int | None:
    """It is 0 if it is said only to be longer than a step."""
    words, every = statement.main, statement.on("every")
    timed = Words(word for each in statement.occasions for word in each.words)
    if words.all(_REFRESHES):
        if (words + timed).find("that many"):
            return _count_named(reading) or 0
        if timed.find("window|OUT .. full|fill|OVER"):
            return 0
        # "Advances once per sample hit" is said of the state behind a signal.
        if every and not (words.all("advance") and timed.all("HIT")):
            return every.count
    if words.find("'sliding'|'rolling'|'moving' BLEND|window|mean|OUT"):
        return 1
    return 0 if words.find("KEEP .. in between", "KEEP .. between refresh|update") else None


def _count_named(reading: Reading) -> Config | None:
    """What "that many" refers to."""
    named = [*(reading.earlier.configs() if reading.earlier else ()), *reading.configs()]
    return next(
        (each.config for each in named[::-1] if each.config and type(each.config.default) is int), None
    )


def _comes_back(place: Place, value: float, bench: Bench) -> Probe:
    job = bench.jobs(None, place)[0]
    [outputs] = yield from completed(job)
    [values] = (signal := series(outputs, [place])).values()
    if not (steps := changes(signal)) or steps[0] + 1 == job.steps:
        raise Unexercised(f"`{place.name}` changes too seldom in the rigs")
    after = values[steps[0] + 1]
    seen = f"`{place.name}` is {shown(after.flat[0])}"
    return judged(
        not unequal(np.full_like(after, value), after).any(), "the step after a refresh", seen, steps[0] + 1
    )


def _refreshed(place: Place, period: Config | int | None, bench: Bench) -> Probe:
    jobs = bench.jobs(None, place)
    if isinstance(period, Config):
        jobs = [bench.changed(job, {period.name: size}) for job in jobs for size in (4, 7)]
    probe, is_seen = f"the steps at which `{place.name}` changes", False
    unrefreshed = None
    for job, outputs in zip(jobs, (yield from completed(*jobs)), strict=True):
        steps = changes(series(outputs, [place]))
        if len(steps) < 3:
            continue
        gap = math.gcd(*np.diff(steps).tolist())
        wanted = (
            bench.names.block.with_defaults(job.configs)[period.name]
            if isinstance(period, Config)
            else period
        )
        seen = f"it changed at steps {', '.join(map(str, steps[:4]))}"
        if gap % wanted if wanted else gap == 1:
            return judged(False, probe, seen)
        is_seen, unrefreshed = is_seen or wanted in (None, gap), seen
    if unrefreshed is None:
        raise Unexercised(f"`{place.name}` changes too seldom in the rigs")
    return judged(is_seen, probe, unrefreshed)


@recogniser("same never constant", needs="run")
def constancy(reading: Reading) -> Iterator[Claim]:
    for words in clauses(reading, named(reading)):
        found = words.find(
            "same matrix|RESULT|DATA|number|OUT at|on EVERY STEP",
            "RESULT|value that? never change|vary",
            "RESULT|value BE|KEEP STILL over|throughout|for time|whole|RUN?",
        )
        if found and not words.before(found).is_denied and not reading.is_conditional:
            yield Claim("state", found.span, "the output never changes", _never_changes)


def _never_changes(bench: Bench) -> Probe:
    job = bench.jobs()[0]
    [outputs] = map(series, (yield from completed(job)))
    found = difference(outputs, outputs, range(job.steps), [0] * job.steps)
    return agreement(True, "a recorded run", found, "no output changed")
