"""What is done to an input before it is used: "x is standardized as (x − Mu)/Sigma"."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product

import numpy as np

from blockproof.adapter.messages import Job
from blockproof.claims.bench import Bench, Probe, agreement, completed, difference, series, untested
from blockproof.claims.expressions import Expression, evaluate
from blockproof.claims.patterns import Pattern
from blockproof.claims.phrasing import formulas_in, is_known
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.variations import with_input, with_value
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import is_negated
from blockproof.signals import Array, Matrix

_PREPARES = Pattern(
    r"standardi[sz]|normali[sz]|\b(?:re)?scal(?:ed|es|ing)|\bcent(?:re|er)|pre-?process|z-scor"
)


@recogniser([_PREPARES], needs="run")
def substitutions(reading: Reading) -> Iterator[Claim]:
    for formula in formulas_in(reading):
        places = {each.name: reading.names.place(each.name, "in") for each in formula.right.symbols}
        ports = [each for each in places.values() if each and not each.field]
        fields = [each for each in places.values() if each and each.field]
        is_a_result = (
            formula.left and is_known(reading, formula.left.name) and formula.left.name not in places
        )
        is_whole = len(ports) == 1 and 1 < len(fields) == len(places) - 1
        if (
            is_whole
            and not is_a_result
            and not is_negated(reading.lower, formula.span[0])
            and not reading.setting
        ):
            words = f"`{ports[0].name}` is used as {reading.text[slice(*formula.span)]}"
            yield Claim("formula", formula.span, words, partial(_stands_in, formula.right, ports[0], fields))


def _stands_in(formula: Expression, port: Place, fields: list[Place], bench: Bench) -> Probe:
    """Doing it beforehand, with the fields at the values that make it do nothing, must give the same outputs."""
    job = bench.jobs()[0]
    given = series(job.inputs, [port])[port.name]

    def worked_out(values: Mapping[Place, float]) -> Array:
        named = {each.name: np.full((1, 1, 1), value) for each, value in values.items()} | {port.name: given}
        with np.errstate(all="ignore"):
            return evaluate(formula, lambda symbol: named[symbol.name])

    def filled(values: Mapping[Place, float]) -> Job:
        changed = job
        for place, value in values.items():
            changed = with_value(changed, place, range(job.steps), value)
        return changed

    trials = (dict(zip(fields, each, strict=True)) for each in product((0.0, 1.0), repeat=len(fields)))
    neutral = next((each for each in trials if np.allclose(worked_out(each), given)), None)
    if neutral is None:
        return untested("no values of its fields leave the input as it is")
    telling = {each: 0.75 + index for index, each in enumerate(fields)}
    beforehand = with_input(filled(neutral), port.name, Matrix("double", worked_out(telling)))
    first, second = map(series, (yield from completed(filled(telling), beforehand)))
    probe = f"`{port.name}` prepared by the formula, beside the block's own way"
    return agreement(True, probe, difference(first, second, range(job.steps)), "the runs were the same")
