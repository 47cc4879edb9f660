"""When a flag turns, as in “it is 1 once Warmup Period observations have been fitted”."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from blockproof.claims.bench import (
    Bench,
    Probe,
    Unexercised,
    completed,
    judged,
    series,
)
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import NUMBER, STEP, VALUE, number, shown
from blockproof.manifest import Config

_ONCE = re.compile(
    rf"\b(?:is|becomes|turns|goes|reads|switches|flips|rises)(?: set)?(?: to)? (?P<value>{VALUE}|on|set) "
    r"(?:only |right |immediately )?(?:once|after|as soon as)\b"
)


@recogniser("once after soon", needs="run")
def switches(reading: Reading) -> Iterator[Claim]:
    found = _ONCE.search(reading.lower)
    if not found or reading.is_about_another(found.start()):
        return
    place = next(iter(reading.places("out", reading.body, found.start())[-1:]), reading.own_place)
    if not place or place.type != "bool" or place.port.direction == "in":
        return
    count: Config | int | None = None
    end = found.end()
    if counted := re.compile(
        rf" (?:exactly |just )?(an?|the first|a single|{NUMBER})(?: \w+ing)? (?:{STEP}|value|input)s?"
    ).match(reading.lower, end):
        count, end = (
            1 if counted[1] in ("a", "an", "the first", "a single") else int(number(counted[1])),
            counted.end(),
        )
    for each in reading.configs():
        if each.start == end + 1 and each.config and type(each.config.default) is int:
            count, end = each.config, each.end
    value = 1.0 if found["value"] in ("on", "set") else number(found["value"])
    words = f"`{place.name}` turns to {shown(value)}"
    yield Claim("initial value", (found.start(), end), words, partial(_turns, place, value, count))


def _turns(place: Place, value: float, count: Config | int | None, bench: Bench) -> Probe:
    job = bench.jobs(None, place)[0]
    if isinstance(count, Config):
        job, count = bench.changed(job, {count.name: job.steps // 2}), job.steps // 2
    [outputs] = yield from completed(job)
    [values] = series(outputs, [place]).values()
    probe, steps = f"the step at which `{place.name}` turns", np.flatnonzero(values[:, 0, 0] == value)
    if values[-1, 0, 0] != value and (len(steps) or (count and count <= job.steps)):
        return judged(False, probe, f"it is {shown(values[-1, 0, 0])}", job.steps - 1)
    rows = max((getattr(signal, "shape", (1,))[0] for signal in job.inputs.values()), default=1)
    if not len(steps):
        raise Unexercised(f"`{place.name}` never turns in the rig")
    return judged(
        count is None or steps[0] == (count - 1) // rows, probe, f"it turned to {shown(value)}", int(steps[0])
    )
