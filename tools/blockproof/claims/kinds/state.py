"""Whether a block remembers earlier steps, or earlier runs."""

from collections.abc import Iterator, Sequence
from functools import partial

from blockproof.claims.bench import (
    Bench,
    Probe,
    Unexercised,
    agreement,
    changes,
    completed,
    difference,
    series,
)
from blockproof.claims.gloss import Words
from blockproof.claims.naming import named, outputs_in
from blockproof.claims.reading import Claim, Reading, behavioural
from blockproof.claims.statements import clauses, statements
from blockproof.claims.variations import of_steps, with_value
from blockproof.claims.vocabulary import Place

_THING = "DATA|STEP|RESULT|IN|OUT|MODEL|one|ones|loss"
_FEW = "few|several|VALUE|couple|of|time|EVERY|n"
_CAME = "BLOCK|HAVE|BE|that|SEE|GIVE|GO|happen|do|process"
_NO_OBJECT = "!EVERY|DATA|MODEL|NAME|LEARN|STEP|first|BE|USE|COUNT"
_EARLIER = (
    f"PAST|successive|consecutive|several {_FEW}* {_THING}",
    f"{_THING}|what|whatever|that|those {_CAME}|on|at|in|to|from|of* PAST STEP",
    f"{_THING}|what|whatever|that|those {_CAME}|STEP* EARLIER {_NO_OBJECT}",
    "history|'past'",
    "over time",
    "order of|in .. DATA|STEP|IN",
    "DATA|IN in another|DIFFER|any|reverse order",
    "what|EVERY|MODEL|DATA BLOCK HAVE SEE",
)
_ACROSS_STEPS = (
    "between|across|over two|NEXT* STEP",
    "from one? STEP|DATA to|into STEP|DATA|NEXT",
    "to|into|for|in NEXT STEP|DATA|one",
    "STEP to STEP",
    "for later",
)
_STORES = "STORE !limit|alloc|allocate|allocation|use|usage|footprint|size|space|matrix|vector|NAME"
_OF_A_STORE = (
    "NOT|EVERY|REMEMBER|some|own|internal|persistent|running|hidden|discrete|small|little|tiny|private|local|amount|"
    "bit|piece|form|kind|sort|notion|concept|sense|of|short|long|term|inner|mutable|real|such|lasting|retained|PAST"
)
_OF_RUNS = (
    "EVERY|NEXT|PAST|FIRST|one|two|different|separate|AGAIN|fresh|SAME NEXT? RUN",
    "between|across NEXT? RUN",
    "RUN to|into RUN",
    "AT_START|START|OVER of RUN",
    "RUN HAVE|BE* START|OVER|stop|terminate|CLEAR|AGAIN|boundary",
    "RUN .. MODEL|BLOCK|diagram|DATA? AGAIN",
    "restart|rerun|re_run|relaunch|stop .. RUN|diagram",
    "rerun|re_run|resimulate",
    "stop and CLEAR|START",
    "RUN ... for|into NEXT one? $",
    "^ 'runs'|'simulations' BE",
)


@behavioural("stateless stateful memory remember history")
def memory(reading: Reading) -> Iterator[Claim]:
    words = named(reading)
    if reading.own_config or not (words.all("STATEFUL|STATELESS") or _is_of_every_step(reading, words)):
        return
    said = [(clause, found) for clause in clauses(reading, words) if (found := _remembering(reading, clause))]
    # "It keeps no rows, only their sums" denies one thing to grant another.
    grants = any(stance for _, (_, stance) in said) or words.find(
        ",|BREAK ONLY !NOW", "themselves|raw|individual|grow"
    )
    for clause, (evidence, stance) in said:
        if evidence.all("order") and clause.all("MODEL|final|end"):
            told = f"the order of the steps {'matters' if stance else 'makes no difference'} in the end"
            yield Claim("state", evidence.span, told, partial(_order_matters, stance))
        elif stance or not grants or evidence.all("STATELESS"):
            places = () if stance else outputs_in(clause.before(evidence))
            what = ", ".join(f"`{each.name}`" for each in places) or "it"
            told = f"{what} remembers {'' if stance else 'nothing of '}earlier steps"
            topic = None if places else "memory"
            yield Claim("state", evidence.span, told, partial(_remembers, stance, places), topic, stance)


def _is_of_every_step(reading: Reading, words: Words) -> bool:
    """What is held between hits, or kept through a reset or from run to run, is another matter."""
    if words.find(*_OF_RUNS, "RESET"):
        return False
    whens = ("between hits", "disabled", "fallen", "bad value")
    return bool(words.all("STORE|remember|recall|nothing|information")) or not any(
        each.on(*whens) for each in statements(reading)
    )


def _remembering(reading: Reading, words: Words) -> tuple[Words, bool] | None:
    """The words that say whether it remembers, and what they say."""
    if words.find("must|should BE", "allocate|allocation", "^ any STORE", "and|with any STORE"):
        return None
    if found := words.find(
        "STATELESS", "BE algebraic|static $", "STATEFUL !IN|OUT|DATA|function|object|callback"
    ):
        return found, ("STATEFUL" in found.tags) != words.denies(found)
    # Holding an output between hits is not memory, and a reset or a drift is not every step.
    if words.find(
        "CODE|CONFIG|COLD|WARMUP|enable|due|nan|missing|export|exported", "UNTIL NEXT"
    ) and not words.find("NOT|HAVE STORE"):
        return None
    if found := _of_this_step_alone(words):
        return (found, False) if not words.denies(found) else None
    earlier, across = words.find(*_EARLIER), words.find(*_ACROSS_STEPS)
    if found := words.find(
        f"HAVE|KEEP|REMEMBER|carry|USE|MOVE|NOT|with {_OF_A_STORE}* {_STORES}",
        f"{_STORES} BE|MOVE|KEEP|REMEMBER .. KEEP|REMEMBER|MOVE|in|inside|within",
        "^ STORE BE|consist !CLEAR|NOT|ONLY",
        "internal STORE|counter|buffer|accumulator|register",
        "^ internal_statistics|internal_counter|internal_buffer|internal_variable|internal_accumulator",
        "KEEP|MOVE running",
    ):
        # "Its state does not grow" says that there is some. So may "it keeps no state for a skipped row".
        is_denied = words.denies(found) and not found.find("^ STORE")
        if not (is_denied and words.after(found).find("^ .. for|about|beyond|except|other|besides|apart")):
            return found, not is_denied
    if words.all("than|beyond|window|Window") and (words.is_denied or words.all("CLEAR|UNAFFECTED")):
        return None
    link = words.find(
        "UNAFFECTED|WHATEVER",
        "REMEMBER",
        "AFFECT",
        "BLEND|USE|KEEP|window|queue|play|vote|median|sum",
        "forget|discard|throw",
        "SAME",
    )
    stance = words.is_denied == bool(link.all("UNAFFECTED|WHATEVER|CLEAR|SAME"))
    reads_a_model = any(each.type == "bus" for each in reading.names.inputs)
    if reads_a_model and (
        found := words.find("bus|MODEL .. KEEP|REMEMBER|read|capture|COPY .. first STEP|ONLY")
    ):
        return found, not words.is_denied
    if (
        stance
        and reads_a_model
        and words.all("learn|learning|train|training|TRAINED|fit|bus|upstream|through|via")
    ):
        return None
    is_held = words.find(
        "between|UNTIL .. HIT|update|refresh", "KEEP .. PAST RESULT|value ... HIT"
    ) and not words.find("nothing|anything|information|REMEMBER", "from .. to")
    if link.all("SAME") and not earlier.all("order"):
        return None
    if (
        earlier
        and link
        and not is_held
        and not (link.all("CLEAR") and words.all("gradually|slowly|exponentially"))
    ):
        return earlier + link.without(earlier), stance
    if across and not is_held and (kept := words.find("KEEP|REMEMBER|carry|AFFECT|leak")):
        return across + kept.without(across), not words.is_denied
    if found := words.find(
        "REMEMBER|KEEP nothing|anything",
        "nothing ... BE ... remember|store|retain|save|accumulate|keep|cache $",
        "nothing to remember",
        "remember|recall|memorise|memorize|look_back !to|that",
        "STEP|DATA .. AFFECT NEXT one|ones|STEP|RESULT? $",
        "KEEP|GO_ON to? learn|learning|adapt $",
        "BLOCK adapt",
    ):
        return found, not words.denies(found)
    return None


def _of_this_step_alone(words: Words) -> Words:
    return words.find(
        "AFFECT|USE|compute|calculate|derive|come|see|from ONLY ... NOW",
        "ONLY AFFECT|USE|see|look_at .. NOW",
        "AFFECT|USE|compute|calculate|derive|from ... NOW ... ONLY $",
        "^ ONLY NOW .. AFFECT|COUNT|USE|decide",
        "EVERY new? STEP|DATA|RESULT .. UNAFFECTED|from_scratch|afresh|anew|alone !of|by|to",
        "EVERY STEP|DATA|RESULT .. UNAFFECTED of other|others|rest|EVERY",
        "CLEAR|refit|retrain .. at|on|for|after|with|before EVERY new? STEP|DATA !WHEN|at|that|in|with",
        "^ EVERY STEP START|CLEAR with|from? CLEAR|UNTRAINED",
        "EVERY new? STEP|DATA .. replace|overwrite whole? MODEL",
        "same|identical IN|DATA|bus ... same|identical RESULT|OUT !RUN|WHEN|as",
        "AFFECT ONLY by|on|of IN|'inputs' at|of HIT|STEP k|n|t $",
        "direct|instantaneous function_of|mapping|map of? NOW? DATA|IN $",
    )


def _remembers(claimed: bool, places: Sequence[Place], bench: Bench) -> Probe:
    probe, found, moves = "the recorded steps, played backwards", None, False
    for job in bench.jobs(None, *places):
        backwards = range(job.steps)[::-1]
        runs = yield from completed(job, of_steps(job, backwards))
        first, second = (series(each, places) for each in runs)
        moves = moves or bool(changes(series(runs[0])))
        if found := difference(first, second, range(job.steps), backwards):
            break
    if moves != bool(job.inputs):
        raise Unexercised(
            "with no input, state cannot be told from time" if moves else "no rig moves an output"
        )
    return agreement(not claimed, probe, found, "every step gave what it gave before")


def _order_matters(claimed: bool, bench: Bench) -> Probe:
    job = bench.jobs()[0]
    if bench.names.reset and bench.names.reset.name in job.inputs:
        job = with_value(job, bench.names.reset, range(job.steps), 0)
    first, second = map(series, (yield from completed(job, of_steps(job, range(job.steps)[::-1]))))
    found = difference(first, second, [job.steps - 1])
    return agreement(not claimed, "the recorded steps, played backwards", found, "the two ended alike")


@behavioural("run simulation & afresh fresh persist")
def fresh_start(reading: Reading) -> Iterator[Claim]:
    for clause in clauses(reading, named(reading), at_commas=False):
        # "To go on from an earlier run, load it" is advice.
        if clause.find("^ to ... ,|you", "yourself"):
            continue
        boundary = clause.find(*_OF_RUNS) or clause.find("outlive|survive|outlast RUN").all("RUN")
        rest = clause.without(boundary)
        # Runs may differ, or agree, for a reason that the sentence gives.
        has_reason = rest.find("WHEN|MAY|CONFIG", "^ DIFFER") and not rest.find("seed BE")
        found = boundary and rest.find(
            "START|RUN|BE ... from|with|in|WHEN .. LAST|PAST|left_off|leave_off",
            "START from|with|in STORE|MODEL in|that|WHEN",
            "GO_ON|reload|restore|still|save|seed",
            "SAME initial_stat|AT_START|RESULT|MODEL|OUT|STORE|number|place|point",
            "CLEAR !IN|DATA",
            "KEEP|remember|recall|store|cache|accumulate|carry",
            "UNTRAINED|UNAFFECTED|SAME|clean|fresh|blank|zero|nothing !DATA|IN|diagram|CONFIG|bus",
            *["DIFFER|change|RANDOM"] * (not has_reason),
        )
        if not found or (
            boundary.all("AT_START|START") and not found.all("CLEAR|GO_ON|PAST|LAST|reload|restore")
        ):
            continue
        # What is kept when a run ends may be only its record.
        if boundary.all("OVER") and found.all("KEEP|REMEMBER|save") and not rest.all("MODEL|STORE|LEARN"):
            continue
        is_fresh = found.all("SAME|CLEAR|UNTRAINED|UNAFFECTED|clean|fresh|blank|zero|nothing")
        stance = bool(is_fresh and not found.all("GO_ON|LAST|PAST")) != (
            rest.before(found).is_denied
            or bool(found.all("KEEP|REMEMBER") and rest.after(found).find("^ NOT"))
        )
        told = "each run starts afresh" if stance else "a run goes on from the one before"
        yield Claim(
            "state", (boundary + found).span, told, partial(_starts_afresh, stance), "fresh start", stance
        )


def _starts_afresh(claimed: bool, bench: Bench) -> Probe:
    job = bench.jobs()[0]
    first, second, third = map(series, (yield from completed(job, job, job)))
    found = difference(first, second, range(job.steps)) or difference(first, third, range(job.steps))
    if not found:
        # Other probes have run in this process, so a leak may have settled. Leave it something else to keep.
        *_, last = yield from completed(of_steps(job, range(job.steps // 2, -1, -1)), job)
        found = difference(first, series(last), range(job.steps))
    return agreement(claimed, "the same job again, in one adapter process", found, "the runs were the same")
