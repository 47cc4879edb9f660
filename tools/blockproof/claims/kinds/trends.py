"""Which way an output goes as a config grows: "a larger Lambda gives smaller coefficients"."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from blockproof.adapter.messages import Completed
from blockproof.claims.bench import Bench, Probe, judged, untested
from blockproof.claims.naming import named, outputs_in
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.statements import clauses
from blockproof.claims.terms import own_series
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import shown
from blockproof.manifest import Config, Configs


@recogniser((), needs="run")
def trends(reading: Reading) -> Iterator[Claim]:
    for clause in clauses(reading, named(reading), at_commas=False):
        cause = clause.find(
            "^ with|WHEN|set|use|choose? MORE|LESS value|of* CONFIG",
            "^ WHEN|as|set|make|turn CONFIG BE|GO? MORE|LESS",
        )
        rest = clause.after(cause)
        if not cause or clause.is_denied or rest.all("MAY|WHEN|than"):
            continue
        config, places = cause.all("CONFIG").items[0].meaning, outputs_in(rest)
        if not places and rest.all("WARM|WARMUP") and (warm := reading.names.flag("warm")):
            places = (warm,)
        if not places or type(config.config.default) not in (int, float):
            continue
        place = places[0]
        effect = (
            rest.find("SOONER|SLOWER")
            if place.type == "bool"
            else rest.find("MORE|LESS !often|frequently|slowly|quickly|noise")
        )
        is_plain = place.type == "bool" or not rest.without(
            rest.all("MORE|LESS|OUT|GIVE|BE|in|size|magnitude|,|toward|towards|VALUE")
        )
        if effect and is_plain:
            together = bool(cause.all("MORE")) == bool(
                effect.all("SLOWER" if place.type == "bool" else "MORE")
            )
            ways = ("turn later", "turn sooner") if place.type == "bool" else ("larger", "smaller")
            told = f"a larger `{config.config.name}` makes `{place.name}` {ways[not together]}"
            yield Claim(
                "effect", clause.span, told, partial(_goes, config.config, place, together, reading.setting)
            )


def _goes(config: Config, place: Place, together: bool, setting: Configs, bench: Bench) -> Probe:
    """A flag is measured by the steps before it turns, and any other signal by its mean size."""
    job = bench.jobs((yield from bench.where_it_applies(config, setting)), place)[0]
    values = (
        [4, 12, 24] if type(config.default) is int else [config.default * each for each in (0.1, 10, 1000)]
    )
    jobs = [bench.changed(job, {config.name: each}) for each in values]
    runs = [
        own_series(each, outcome.outputs, place)
        for each, outcome in zip(jobs, (yield jobs), strict=True)
        if isinstance(outcome, Completed)
    ]
    sizes = [
        (each.cumsum() == 0).sum() if place.type == "bool" else abs(np.nan_to_num(each)).mean()
        for each in runs
    ]
    steps = np.sign(np.diff(sizes))
    if len(runs) < len(values) or abs(steps.sum()) < len(steps):
        return untested(f"`{place.name}` does not go one way with `{config.name}` in the rig")
    probe = f"`{config.name}` at {', '.join(map(shown, values))}"
    return judged(
        together == (steps[0] > 0), probe, f"`{place.name}` measured {', '.join(map(shown, sizes))}"
    )
