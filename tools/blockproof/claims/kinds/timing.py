"""When a block acts: its sample hits, and what it holds between them."""

from collections.abc import Iterator, Sequence
from functools import partial

from blockproof.adapter.messages import Job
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
    untested,
)
from blockproof.claims.gloss import Words
from blockproof.claims.naming import named
from blockproof.claims.predicates import predicate
from blockproof.claims.reading import Claim, Reading, behavioural, recogniser
from blockproof.claims.statements import statements
from blockproof.claims.variations import of_steps

_PERIOD = 3
_SLOW = f"a sampling time of {_PERIOD} steps"
_SPECIAL_TIMES = {
    "zero|0 AT_MOST": (-1.0, 0.0),
    "zero|0 AT_LEAST": (0.0, 1.0),
    "non positive": (-1.0, 0.0),
    "negative|-1": (-1.0,),
    "of|to|BE zero|0": (0.0,),
}
_RUNS = "MOVE|LEARN|COUNT|'runs'|'run'|execute|fire|evaluate|compute|work"


def _slowed(bench: Bench, job: Job, steps: float = _PERIOD) -> Job:
    assert bench.names.sampling_time
    return bench.changed(job, {bench.names.sampling_time.name: round(steps * job.step_size, 12)})


@behavioural("between & hit sample")
def between_hits(reading: Reading) -> Iterator[Claim]:
    for statement in (each for each in statements(reading) if each.on("between hits")):
        stays, said = _state_stays(statement.main), predicate(reading, statement)
        if stays is not None:
            told = f"the state {'stays as it is' if stays else 'advances'} between sample hits"
            yield Claim("state", statement.span, told, partial(_once_a_hit, claimed=stays))
        elif statement.main.find(
            "STORE|REMEMBER|information", "KEEP nothing|anything", "nothing BE KEEP", "^ ,? data|input|IN"
        ):
            continue
        elif said and (statement.is_own or said.does in ("holds", "is")):
            yield _holding(statement.span, (said.does == "holds") != said.denied)


def _state_stays(words: Words) -> bool | None:
    """Whether the steps between hits are said to be passed over, or to be taken in."""
    inputs = "'inputs'|'samples'|'rows'|'lines'|'observations'|data"
    if fate := words.find("DATA|IN ... BE .. REMEMBER|BLEND|SKIP", f"REMEMBER|BLEND|SKIP EVERY? {inputs}"):
        return bool(fate.all("SKIP")) != words.is_denied
    works = words.all("LEARN|count|process|consume") or (words.all("MODEL") and words.all("MOVE"))
    is_a_verb = not words.all("KEEP|GIVE|BE") or words.find("KEEP|still|BE .. LEARN|count|process|MOVE")
    return words.is_denied != bool(words.all("stop|STILL")) if works and is_a_verb else None


def _holding(span: tuple[int, int], holds: bool) -> Claim:
    told = f"the outputs {'hold' if holds else 'move'} between sample hits"
    return Claim("state", span, told, partial(_holds, holds), "holds", holds)


@recogniser("sampl hit tick inherit period solver rate", needs="run")
def sample_hits(reading: Reading) -> Iterator[Claim]:
    rate, words = reading.names.sampling_time, named(reading)
    if rate is None or reading.is_about_another(len(reading.lower) - 1):
        return
    if rate in (reading.own_config, *(each.config for each in reading.configs())):
        yield from _of_the_sampling_time(words)
    if (
        found := words.find("ONLY .. at|on HIT ... KEEP|VALUE .. otherwise|elsewhere")
    ) and not words.is_denied:
        yield _holding(found.span, "KEEP" in found.tags)
    if (
        found := words.find("ONLY RANDOM|REAL|defined at|on HIT", "interpolate|ramp ... HIT")
    ) and not words.is_denied:
        yield _holding(found.span, holds=False)
    comes = "BE|come|occur|happen|fall|land|take|place|ONLY|NOT|do"
    if found := words.find(
        f"first HIT {comes}* at time|t|=* VALUE",
        f"first HIT {comes}* AT_START",
        f"first HIT {comes}|delay|by|at|end|of|after|one|first|full|whole* period|CONFIG",
        "wait .. period|CONFIG before .. first",
    ):
        at_once = found.is_denied == bool(found.all("period|CONFIG") or found.items[-1].meaning)
        told = f"the first hit is {'at' if at_once else 'after'} time 0"
        yield Claim("state", found.span, told, partial(_first_hit, at_once))
    if found := words.find("advance|update|step ONLY? once EVERY? HIT"):
        yield Claim("state", found.span, "the state advances once for each sample hit", _once_a_hit)


def _of_the_sampling_time(words: Words) -> Iterator[Claim]:
    found = words.find(
        f"{_RUNS} ... EVERY .. STEP ,? WHATEVER|EVEN|UNAFFECTED",
        f"WHATEVER|EVEN ... {_RUNS} .. EVERY .. STEP",
    )
    if found and not words.is_denied:
        yield _holding(found.span, holds=False)
    for pattern, times in _SPECIAL_TIMES.items():
        if (given := words.find(pattern)) and "default" not in words.tags:
            rest = words.after(given)
            always = rest.find("inherit", "EVERY .. STEP")
            if found := always or rest.find(f"never {_RUNS}", f"{_RUNS} .. once", "disable|STILL"):
                told = f"such a sampling time {'gives a hit at every step' if always else 'stops the block'}"
                yield Claim("state", (given + found).span, told, partial(_every_step, times, bool(always)))
            return


def _holds(claimed: bool, bench: Bench) -> Probe:
    job = bench.jobs()[0]
    fast, slow = map(series, (yield from completed(job, _slowed(bench, job))))
    if job.inputs and not changes(fast):
        raise Unexercised("no rig moves an output")
    steps = range(job.steps)
    found = difference(slow, slow, steps, [step - step % _PERIOD for step in steps])
    if found and not claimed:
        return untested("the outputs do move between hits, but how they move is not tested")
    return agreement(claimed, _SLOW, found, "the outputs held between hits")


def _first_hit(at_once: bool, bench: Bench) -> Probe:
    job = bench.jobs()[0]
    job = of_steps(job, range(job.steps // 2, job.steps))
    fast, slow = map(series, (yield from completed(job, _slowed(bench, job))))
    found = difference(fast, slow, [0])
    if not found and (late := [step for step in changes(slow) if step % _PERIOD]):
        return judged(not at_once, _SLOW, "an output changed", late[0])
    return agreement(at_once, _SLOW, found, "step 0 was a hit")


def _every_step(times: Sequence[float], claimed: bool, bench: Bench) -> Probe:
    job, found = bench.jobs()[0], None
    periods = [each / job.step_size for each in times]
    each_step, *others = yield from completed(*(_slowed(bench, job, steps) for steps in (1, *periods)))
    for other in others:
        found = found or difference(series(each_step), series(other), range(job.steps))
    return agreement(
        claimed, "such sampling times, beside one of a single step", found, "the runs were the same"
    )


def _once_a_hit(bench: Bench, *, claimed: bool = True) -> Probe:
    job = bench.jobs()[0]
    hits = range(0, job.steps, _PERIOD)
    alone, slow = map(series, (yield from completed(of_steps(job, hits), _slowed(bench, job))))
    found = difference(alone, slow, hits, range(len(hits)))
    return agreement(claimed, f"{_SLOW}, beside a run of its hits alone", found, "the hits gave the same")
