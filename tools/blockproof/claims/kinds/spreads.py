"""Whether a deviation or a variance divides by n or by n − 1."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from blockproof.claims.bench import Bench, Probe, completed, judged, untested
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.terms import own_series
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import is_negated, shown

_SPREAD = Pattern(r"\b(?:(?P<deviation>deviations?|std)|variances?)\b|std\b")
_DIVISOR = Pattern(
    r"\b(?:(?P<corrected>n ?- ?1|n minus (?:one|1)|unbiased|bessel\w*|one less than|"
    r"sample(?= (?:standard )?(?:dev|var)))|"
    r"biased|population|maximum[ -]likelihood|(?<=by )n|n(?= in the denominator))\b"
)
# A block may add a little to keep a deviation above zero.
_NEAR = 1e-4


@recogniser([_DIVISOR], needs="run")
def spreads(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    spread, found = _SPREAD.search(text), _DIVISOR.search(text)
    places = [each for each in reading.places("out") if each.type == "double"]
    if spread and found and places and not reading.is_about_another(found.start()):
        is_corrected = bool(found["corrected"]) != is_negated(text, found.start())
        words = f"`{places[0].name}` divides by {'n − 1' if is_corrected else 'n'}"
        yield Claim("formula", found.span(), words, partial(_divides, places[0], is_corrected))


def _divides(place: Place, is_corrected: bool, bench: Bench) -> Probe:
    """Of the first input over a whole run, or of each class's rows if a term says how they are told apart."""
    names, job = bench.names, bench.jobs(None, place)[0]
    [outputs] = yield from completed(job)
    got = own_series(job, outputs, place)[-1].ravel()
    rows = np.concatenate(own_series(job, outputs, next(each for each in names.inputs if each.type != "bus")))
    groupings = [[rows]]
    for term in names.block.terms.values():
        if term.classes and (label := names.place(term.label or "", "in")):
            labels = own_series(job, outputs, label).ravel()
            classes = np.ravel(names.block.with_defaults(job.configs)[term.classes])
            groupings.append([rows[labels == each] for each in classes])
    for groups in (each for each in groupings if min(map(len, each)) > 1):
        for correction in (0, 1):
            variances = np.ravel([each.var(axis=0, ddof=correction) for each in groups])
            if len(variances) == len(got) and any(
                np.allclose(got, each, _NEAR, 0) for each in (variances, variances**0.5)
            ):
                seen = f"`{place.name}` is {shown(got[0])}, which divides by {'n − 1' if correction else 'n'}"
                return judged(bool(correction) == is_corrected, "a recorded run", seen, job.steps - 1)
    return untested("it is not the spread of the whole run's input")
