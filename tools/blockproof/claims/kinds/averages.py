"""Running statistics in words: "the mean loss so far", "the mean of the last Window Size losses"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from blockproof.claims.bench import Bench, Probe, Unexercised, changes, completed, judged, unequal
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.terms import Meaning, meaning, observed, own_series, places_needed, warm_steps
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import NUMBER, is_negated, number, shown
from blockproof.manifest import Config

_STATISTICS: dict[str, Callable[..., Any]] = {
    "mean": np.mean,
    "average": np.mean,
    "sum": np.sum,
    "total": np.sum,
    "adds up": np.sum,
    "median": np.median,
    "maximum": np.max,
    "largest": np.max,
    "minimum": np.min,
    "smallest": np.min,
    "highest": np.max,
    "worst": np.max,
    "greatest": np.max,
    "peak": np.max,
    "lowest": np.min,
}
_STATISTIC = re.compile(
    r" (?:(?:is|gives|reports|holds|tracks|equals|shows|contains|carries|returns|outputs|keeps) "
    r"(?:just |simply )?(?:the|an?) |(?:just |simply )?(?=(?:averages|sums|totals|"
    r"adds up) ))(?P<sort>(?:(?:running|cumulative|"
    r"moving|plain|simple|unweighted|arithmetic) )*)"
    rf"(?P<statistic>{'|'.join(_STATISTICS)})s?(?: (?:of|over))?(?: all| every)?(?: of)?(?: the| its)? "
    r"(?:(?:last|latest|most recent|newest) (?P<count>[\w ]+?) (?=\w+s\b(?:[,.]| each| weighted|$)))?"
    r"(?P<kept>(?:buffered|stored|windowed|window's|buffer's|latest|recent) )?(?P<what>\w+)"
)
_EXPONENTIAL = re.compile(
    r"(?:is|gives|reports|holds|tracks) (?:an?|the) exponential(?:ly)?[ -](?:\w+ ){0,2}(?:average|mean)"
)
_SO_FAR = re.compile(r" (?:seen |scored |observed |received )?(?:so far|since|to date|up to now|until now)")
_IN_THE_WINDOW = re.compile(
    r" (?:in|over|of|within|across) (?:the|its|each|a|one) (?:\w+ ){0,2}(?:window|buffer)"
)
_WEIGHTED = re.compile(r",? (?:each )?weighted by (?:the |its |their )?(?:class )?(\w+)")


@dataclass(frozen=True)
class _Statistic:
    place: Place
    name: str
    of: Meaning
    weights: Meaning | None
    count: Config | int | None


@recogniser("exponential", needs="run")
def smoothing(reading: Reading) -> Iterator[Claim]:
    found = _EXPONENTIAL.search(reading.lower)
    named = reading.places("out", 0, found.start()) if found else []
    # Unless it says of what, it is of whatever the signal's other sentences say.
    told = [
        each.text
        for each in reading.names.sentences
        if named and each.text.startswith(f"{named[-1].name} is")
    ]
    words = re.findall(r"\w+", " ".join([reading.text[found.end() :], *told])) if found and named else []
    meant = (_averaged(reading, word) for word in words)
    of = next((each for each in meant if each and each != named[-1] and not isinstance(each, Config)), None)
    if found and of and reading.is_plain(found.start()) and not is_negated(reading.lower, found.start()):
        said = f"`{named[-1].name}` {reading.text[slice(*found.span())]}"
        yield Claim("formula", found.span(), said, partial(_is_smoothed, named[-1], of))


def _is_smoothed(place: Place, of: Meaning, bench: Bench) -> Probe:
    """Whatever the factor is, each step must move the same share of the way to the new value."""
    job = bench.jobs(None, *places_needed(bench.names, (place, of)))[0]
    [outputs] = yield from completed(job)
    steps = np.flatnonzero(warm_steps(bench.names, job, outputs))
    got = own_series(job, outputs, place)[steps, 0, 0]
    gaps = (yield from observed(bench, job, outputs, of))[0][steps, 0, 0][1:] - got[:-1]
    if (telling := abs(gaps) > 1e-3).sum() < 3:
        raise Unexercised("the rig hardly moves the figure")
    shares = np.diff(got)[telling] / gaps[telling]
    seen = f"the newest value's share runs from {shown(shares.min())} to {shown(shares.max())}"
    return judged(bool(np.ptp(shares) < 1e-5 and shares[0] > 0), "a recorded run", seen)


def _averaged(reading: Reading, word: str) -> Meaning | None:
    names, spellings = reading.names, (word, word.removesuffix("s"), word.removesuffix("es"))
    named = next(filter(None, (meaning(names, each) for each in spellings)), None)
    return named or (names.inputs[0] if spellings[1] == "input" and len(names.inputs) == 1 else None)


@recogniser(" ".join(_STATISTICS), needs="run")
def statistics(reading: Reading) -> Iterator[Claim]:
    text, names = reading.lower, reading.names
    found = _STATISTIC.search(text)
    named = reading.places("out", 0, found.start()) if found else []
    if not named and text.startswith(("the output", "each output")) and len(names.results) == 1:
        named = names.results
    if not found or not named or reading.is_about_another(found.start()) or is_negated(text, found.start()):
        return
    of = _averaged(reading, found["what"])
    count: Config | int | None = None
    if found["count"]:
        configs = [each.config for each in reading.configs() if each.start == found.start("count")]
        count = (
            configs[0]
            if configs
            else int(number(found["count"]))
            if re.fullmatch(NUMBER, found["count"])
            else None
        )
    sizes = [
        each for each in names.block.configs if "window" in each.name.lower() and type(each.default) is int
    ]
    if in_window := len(sizes) == 1 and (
        (found["kept"] and found) or _IN_THE_WINDOW.match(text, found.end())
    ):
        count = sizes[0]
    weighted = _WEIGHTED.match(text, in_window.end() if in_window else found.end())
    weights = meaning(names, weighted[1]) if weighted else None
    is_whole = (
        count
        if found["count"] or in_window
        else _SO_FAR.match(text, found.end())
        or re.search(
            "running|cumulative", found["sort"] + named[-1].name.lower() * (found.end() + 1 >= len(text))
        )
    )
    if of and is_whole and bool(weights) == bool(re.search(r"\bweight", text[found.end() :])):
        span = (found.start() + 1, (weighted or found).end())
        words = f"`{named[-1].name}` {reading.text[slice(*span)]}"
        yield Claim(
            "formula",
            span,
            words,
            partial(_is, _Statistic(named[-1], found["statistic"], of, weights, count)),
        )


def _is(claimed: _Statistic, bench: Bench) -> Probe:
    """A figure over a window is compared at the steps where it changes, since it may hold in between."""
    checked = 0
    for job in bench.jobs(None, *places_needed(bench.names, (claimed.place, claimed.of, claimed.weights))):
        [outputs] = yield from completed(job)
        got, warm = (
            own_series(job, outputs, claimed.place),
            np.flatnonzero(warm_steps(bench.names, job, outputs)),
        )
        values, _ = yield from observed(bench, job, outputs, claimed.of)
        try:
            weights = (
                (yield from observed(bench, job, outputs, claimed.weights))[0] if claimed.weights else None
            )
        except Unexercised:
            # A port may take several buses, of which only some have the weights.
            if checked:
                continue
            raise
        count = claimed.count
        size = (
            bench.names.block.with_defaults(job.configs)[count.name] if isinstance(count, Config) else count
        )
        moves = set(changes({"": got}))
        for seen, step in enumerate(warm.tolist(), start=1):
            if size and (seen < size or step not in moves):
                continue
            steps = warm[seen - (size or seen) : seen]
            wanted = _STATISTICS[claimed.name](
                values[steps] * (1 if weights is None else weights[steps]), axis=0
            )
            if weights is not None and claimed.name in ("mean", "average"):
                wanted = wanted / weights[steps].mean(axis=0)
            if unequal(wanted, got[step]).any():
                seen_there = (
                    f"`{claimed.place.name}` is {shown(got[step].flat[0])}, where the text gives "
                    f"{shown(wanted.flat[0])}"
                )
                return judged(False, "a recorded run", seen_there, step)
            checked += 1
    if checked < 3:
        raise Unexercised("the figure has a value at fewer than three steps of the rigs")
    return judged(True, "the figure, worked out over the recorded runs", f"it held at {checked} steps")
