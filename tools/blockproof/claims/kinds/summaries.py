"""What statistic of the input a model's field is: a mean or a sum, a deviation or a variance, over n or n − 1."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from blockproof.claims.bench import Bench, Probe, completed, judged, untested
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.terms import own_series
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import is_negated, shown

_N, _N_LESS_1 = "over n", "over n − 1"
# By what may be said of each.
_STATISTICS: dict[tuple[str, ...], Callable[..., Any]] = {
    ("mean",): np.mean,
    ("median",): np.median,
    ("sum",): np.sum,
    ("maximum",): np.max,
    ("minimum",): np.min,
    ("range",): np.ptp,
    ("deviation", _N): np.std,
    ("deviation", _N_LESS_1): partial(np.std, ddof=1),
    ("variance", _N): np.var,
    ("variance", _N_LESS_1): partial(np.var, ddof=1),
}
_STATISTIC = Pattern(
    r"\b(?:is|are|holds?|gives?|carries|contains?|stores?|reports?|tracks?|keeps?) (?:(?!of )[\w'-]+ ){0,4}?"
    r"(?:(?P<variance>variances?|mean squared (?:distance|deviation))|(?P<deviation>(?:standard )?deviations?)|"
    r"(?P<mean>means?|averages?)|(?P<median>medians?)|(?P<sum>sums?|totals?)|(?P<maximum>maxim(?:um|a))|"
    r"(?P<minimum>minim(?:um|a))|(?P<range>ranges?))\b"
)
_DIVISOR = Pattern(
    r"\b(?:(?P<corrected>n ?- ?1|n minus (?:one|1)|unbiased|bessel\w*|one less than|"
    r"sample(?= (?:standard )?(?:dev|var)))|"
    r"biased|population|maximum[ -]likelihood|(?<=by )n|n(?= in the denominator))\b"
)
# A block may add a little to keep a deviation above zero.
_NEAR = 1e-4


@recogniser([_STATISTIC, _DIVISOR], needs="run")
def summaries(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    places = [each for each in reading.places("out") if each.type == "double" and each.field]
    if not places or reading.body or reading.is_about_another(len(text) - 1):
        return
    place, named, found = places[0], _STATISTIC.search(text), _DIVISOR.search(text)
    if found and re.search("deviation|variance|std", text):
        said = _N_LESS_1 if bool(found["corrected"]) != is_negated(text, found.start()) else _N
        yield Claim("formula", found.span(), f"`{place.name}` is taken {said}", partial(_is, place, said))
    if named and place in reading.places("out", 0, named.start()) and not is_negated(text, named.end()):
        said = named.lastgroup or ""
        yield Claim("formula", named.span(), f"`{place.name}` is a {said}", partial(_is, place, said))


def _is(place: Place, said: str, bench: Bench) -> Probe:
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
        for traits, statistic in _STATISTICS.items():
            wanted = np.ravel([statistic(each, axis=0) for each in groups])
            if len(wanted) == len(got) and np.allclose(got, wanted, _NEAR, 0):
                seen = f"`{place.name}` is {shown(got[0])}, the {' '.join(traits)}"
                return judged(said in traits, "a recorded run", seen, job.steps - 1)
    return untested("it is no common statistic of the whole run's input")
