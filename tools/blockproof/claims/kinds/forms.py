"""Refusals that are about an input's form: a scalar, a row, a bus, too many columns."""

import re
from collections.abc import Iterator
from functools import partial

from blockproof.adapter.messages import Job
from blockproof.claims.bench import Bench, Probe
from blockproof.claims.mistakes import as_matrix, either, is_of_a_config, short, swapped, wrong_buses
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading
from blockproof.claims.trials import Trial
from blockproof.claims.variations import reconfigured, tiled, with_input
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import ABOVE, NUMBER, is_negated, number
from blockproof.manifest import display_shape
from blockproof.signals import Bus, Matrix

_FORMS = {
    "scalar": [(1, 1)],
    "row": [(1, 2)],
    "column": [(2, 1)],
    "vector": [(1, 2), (2, 1)],
    "matrix": [(2, 2)],
}
_OTHER_FORMS = {
    "scalar": [(1, 2), (2, 1)],
    "row": [(2, 2)],
    "column": [(2, 2)],
    "vector": [(2, 2)],
    "matrix": [],
}
_FORM = Pattern(
    r"(?P<not>\b(?:not|isn't|unless|other than|anything but|must|has to|only)\b[\w, ]{0,50}?)?\b(?:an?|"
    r"any|one|non-?|(?<=only ))(?: single| plain| numeric|(?: \w+){1,2}(?= bus))? ?"
    r"(?P<form>scalar|row|column|vector|matrix|bus)\b(?! (?:of|or a column of) \d)"
)
_PLURAL = Pattern(r"(?P<not>)(?P<form>bus|matric|vector|scalar)e?s(?= are| will| cannot| can't| stop)")
_WIDE = Pattern(
    rf"(?:{ABOVE}|(?P<just>has|with)) (?P<limit>{NUMBER}) (?P<axis>row|column|element|predictor|observation)s?|"
    r"(?:several|multiple|two or more|2 or more|at least (?:two|2)|extra|additional) (?P<many>row|column|element|"
    r"observation)s"
)


def forms(reading: Reading, refused: bool) -> Iterator[Claim]:
    text, inputs = reading.lower, reading.names.inputs
    named = [each for each in reading.mentions if (place := each.place("in")) and not place.field]
    if reading.own_config or is_of_a_config(reading):
        return
    place = (
        named[0].place("in")
        if named
        else reading.own_place
        or (
            inputs[0]
            if len(inputs) == 1 and (re.search("input|an? bus", text) or not reading.mentions)
            else None
        )
        or next(
            (each for each in inputs if each.type != "bus" and "chunk" in text and not reading.mentions), None
        )
    )
    if not place or place.port.direction == "out":
        return
    if (wide := _WIDE.search(text, reading.body)) and place.port.shape:
        limit, is_rows = (
            int(number(wide["limit"] or "1")),
            (wide["axis"] or wide["many"]) in ("row", "observation"),
        )
        over, at = ([(size, 1) if is_rows else (1, size)] for size in (limit + 1, limit))
        over, at = (at, []) if wide["just"] else (over, at)
        if 0 < limit < 10_000 and not (wide["just"] and is_negated(text, wide.start())):
            yield Claim(
                "refusal",
                wide.span(),
                f"`{place.name}` with {wide[0]}",
                partial(_sizes, place, refused, over, at),
            )
    elif found := _FORM.search(text, reading.body) or _PLURAL.match(text):
        form, is_required = found["form"].replace("matric", "matrix"), bool(found["not"]) or "non" in found[0]
        # "A bus of another learner" is not every bus.
        is_some = text[found.end() :] not in ("", ".") or not re.search("an? bus$", found[0])
        if form == "bus" and not is_required and place.type == "bus" and is_some:
            return
        refused = refused or "only" in found[0]
        words = (
            f"`{place.name}` is {'refused' if refused else 'accepted'} {'unless' if is_required else 'when'} "
            f"it is a {form}"
        )
        yield Claim(
            "refusal",
            found.span(),
            words,
            partial(_form, place, form, is_required, refused, "for each" in found[0]),
        )


def _reshaped(bench: Bench, job: Job, place: Place, shape: tuple[int, int]) -> Trial:
    """The other inputs follow, so that it is this shape that is tried and not a mismatch."""
    port = next(
        each
        for each in bench.names.block.ports_for(job.configs, "in")
        if each.name in (place.name, *job.inputs) and (each.name == place.name or place.port.for_each)
    )
    sizes = {
        symbol: size for symbol, size in zip(port.shape or (), shape, strict=False) if isinstance(symbol, str)
    }
    job = reconfigured(bench.names, job, {}, sizes)
    return f"`{port.name}` as {display_shape(shape)}", with_input(
        job, port.name, tiled(as_matrix(job.inputs[port.name]), shape)
    )


def _sizes(
    place: Place, refused: bool, over: list[tuple[int, int]], at: list[tuple[int, int]], bench: Bench
) -> Probe:
    job = short(bench, place)
    named, others = ([_reshaped(bench, job, place, shape) for shape in shapes] for shapes in (over, at))
    return (yield from either(bench, refused, named, [("the recorded run", job), *others]))


def _form(place: Place, form: str, is_required: bool, refused: bool, counts: bool, bench: Bench) -> Probe:
    job = short(bench, place)
    name = place.name if place.name in job.inputs else next(iter(job.inputs))
    signal, recorded = job.inputs[name], ("the recorded run", job)
    if form == "bus":
        alike, unlike = ([recorded], [swapped(job, name)])[:: 1 if isinstance(signal, Bus) else -1]
        unlike += wrong_buses(bench, job) if place.port.buses else []
    else:
        alike = [_reshaped(bench, job, place, shape) for shape in _FORMS[form]]
        unlike = [_reshaped(bench, job, place, shape) for shape in _OTHER_FORMS[form]] or [swapped(job, name)]
    if counts and isinstance(signal, Matrix) and form == "column":
        longer = with_input(job, name, tiled(signal, (signal.shape[0] + 1, 1)))
        alike, unlike = [recorded], [*unlike, (f"`{name}` with a row too many", longer)]
    return (yield from either(bench, refused, *((unlike, alike) if is_required else (alike, [recorded]))))
