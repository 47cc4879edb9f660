"""How soon an input shows in the outputs, and for how long."""

from collections.abc import Iterator
from functools import partial

from blockproof.adapter.messages import Completed
from blockproof.claims.bench import (
    Bench,
    Probe,
    Running,
    Unexercised,
    agreement,
    completed,
    difference,
    judged,
    series,
)
from blockproof.claims.naming import named
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.scenes import late_step
from blockproof.claims.statements import clauses
from blockproof.claims.variations import in_pairs, of_steps

# A longer memory is more likely a buffer inside the block than all that it knows.
_LONGEST = 20


@recogniser((), needs="run")
def horizons(reading: Reading) -> Iterator[Claim]:
    words = named(reading)
    is_hedged = (
        words.all("RESET|CONFIG|MAY|WHEN|CODE|through|behind|loop|feedback") or "Unit Delay" in reading.text
    )
    for clause in clauses(reading, words, at_commas=False) if reading.names.inputs and not is_hedged else ():
        if clause.is_denied or any(
            each.meaning.place("out").element is not None for each in clause.all("OUT")
        ):
            continue
        if found := clause.find(
            "KEEP|REMEMBER|AFFECT|USE|BLEND|HAVE .. PAST|NOW VALUE DATA|STEP|IN", "VALUE deep"
        ):
            count = found.all("VALUE").items[-1].meaning
            if 0 < count <= _LONGEST:
                yield Claim("state", found.span, f"it remembers {count:g} steps", partial(_reaches, count))
        elif found := clause.find(
            "bus|OUT|RESULT ... MODEL .. before NOW|STEP|DATA ... LEARN|COUNT",
            "bus|OUT|RESULT ... MODEL .. before NOW|STEP .. DATA",
            "bus|OUT|RESULT .. lag|trail .. one STEP",
            "DATA|IN .. ONLY? GIVE|SEE|AFFECT|reach .. bus|OUT|RESULT .. next|following STEP",
        ):
            yield Claim(
                "state", found.span, "an input shows only at a later step", partial(_shows_at_once, False)
            )
        elif found := clause.find(
            "direct feedthrough|feed",
            "OUT|RESULT respond|react|reflect|respond_to|react_to .. immediately|instantly",
        ):
            yield Claim("state", found.span, "an input shows at its own step", partial(_shows_at_once, True))


def _lags(bench: Bench) -> Running[list[int]]:
    """How many steps after a changed step the outputs differ, over several such changes."""
    lags: set[int] = set()
    for job in bench.jobs():
        step, order = late_step(job) - _LONGEST // 2, list(range(job.steps))
        changed = [of_steps(job, [*order[:step], other, *order[step + 1 :]]) for other in order[-16::5]]
        usual, *others = map(series, (yield from completed(job, *changed)))
        lags |= {at - step for other in others for at in order[step:] if difference(usual, other, [at])}
    if not lags:
        raise Unexercised("changing one step's inputs changes no output")
    return sorted(lags)


def _reaches(count: float, bench: Bench) -> Probe:
    """The present step may be one of those counted, or not."""
    lags = yield from _lags(bench)
    seen = f"the outputs differed from {lags[0]} to {lags[-1]} steps later"
    return judged(count in (lags[-1], len(lags)), "other inputs at one step", seen)


def _shows_at_once(claimed: bool, bench: Bench) -> Probe:
    lags = yield from _lags(bench)
    return judged(claimed == (lags[0] == 0), "other inputs at one step", f"they showed {lags[0]} steps later")


@recogniser("chunk batch", needs="run")
def chunking(reading: Reading) -> Iterator[Claim]:
    for clause in clauses(reading, named(reading), at_commas=False):
        cut = clause.find(
            "cut|split|divide|group|break ... into|in chunk|batch",
            "chunk size|length|boundary",
            "size of chunk",
            "'chunking'",
        )
        link = clause.find("UNAFFECTED|WHATEVER|SAME", "AFFECT|DIFFER")
        if cut and link and not clause.all("CONFIG|MAY|WHEN|speed|time|memory"):
            matters = clause.is_denied == bool(link.all("UNAFFECTED|WHATEVER|SAME"))
            told = f"how the rows are cut into chunks {'matters' if matters else 'makes no difference'}"
            yield Claim("effect", (cut + link).span, told, partial(_cut_matters, matters))


def _cut_matters(claimed: bool, bench: Bench) -> Probe:
    job = min(bench.jobs(), key=lambda each: len(each.inputs))
    job = of_steps(job, range(job.steps - job.steps % 2))
    [rows], [pairs] = (yield from completed(job)), (yield [in_pairs(job)])
    if not isinstance(pairs, Completed):
        raise Unexercised("the block takes no chunk of two rows")
    single, double = series(rows), series(pairs.outputs)
    shared = {name: each for name, each in double.items() if each.shape[1:] == single[name].shape[1:]}
    found = difference(single, shared, [job.steps // 2 - 1], [job.steps - 1])
    return agreement(not claimed, "the same rows in chunks of two", found, "the two ended alike")
