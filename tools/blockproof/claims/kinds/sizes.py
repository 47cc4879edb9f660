"""Sizes that follow from others: "one-vs-one needs K(K − 1)/2 learners"."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from blockproof.adapter.messages import Completed, Job
from blockproof.claims.bench import Bench, Outputs, Probe, judged, series, untested
from blockproof.claims.expressions import Expression, evaluate
from blockproof.claims.notation import expression, find_formulas
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.sentences import Span
from blockproof.claims.subjects import size_symbols
from blockproof.claims.terms import meaning
from blockproof.claims.variations import of_steps
from blockproof.claims.wording import is_negated, shown
from blockproof.manifest import Configs

_NOUN = re.compile(r"(?: (?!and|or|for|of|in)[a-z]+)?? ([a-z]+s)\b")
_ONE_PER = Pattern(
    r"\b(?:one|a) (?:\w+ )?(?P<noun>\w+) (?:per|for each|for every) (?P<pair>pair of )?(?P<other>\w+)"
)


@recogniser(["- − / ^ + × · =", _ONE_PER], needs="run")
def sizes(reading: Reading) -> Iterator[Claim]:
    symbols = reading.block.symbols
    if not symbols or reading.body or not reading.is_plain(len(reading.text) - 1):
        return
    said: list[tuple[Span, Expression, set[str]]] = []
    for each in find_formulas(reading.text, symbols.__contains__):
        if each.right.symbols and all(symbol.name in symbols for symbol in each.right.symbols):
            if each.left and not meaning(reading.names, each.left.name):
                said.append((each.span, each.right, {each.left.name}))
            elif not each.left and (found := _NOUN.match(reading.lower, each.span[1])):
                said.append((each.span, each.right, size_symbols(reading.names, found[1])))
    if reading.setting and (found := _ONE_PER.search(reading.lower)):
        for size in size_symbols(reading.names, found["other"]) & symbols.keys():
            formula = expression(f"{size}*({size}-1)/2" if found["pair"] else size)
            said.append((found.span(), formula, size_symbols(reading.names, found["noun"])))
    for span, formula, counted in said:
        for size in sorted(counted) if not is_negated(reading.lower, span[0]) else ():
            words = f"{size} follows {reading.text[slice(*span)]}"
            yield Claim("formula", span, words, partial(_is_sized, size, formula, reading.setting))


def _is_sized(counted: str, formula: Expression, setting: Configs, bench: Bench) -> Probe:
    """With one more in each list too, since several formulas agree at the usual size."""
    block, job = bench.names.block, of_steps(bench.jobs(setting)[0], [0])
    values = block.with_defaults(job.configs)
    longer = {name: [*values[name], max(values[name]) + 1] for name in block.symbols.values() if values[name]}
    jobs, held = [job, bench.changed(job, longer)], 0
    for job, outcome in zip(jobs, (yield jobs), strict=True):
        if isinstance(outcome, Completed) and (actual := _size(counted, job, outcome.outputs, bench)):
            wanted = _worked_out(formula, block.fixed_symbols(job.configs))
            if wanted != actual:
                return judged(
                    False, "a run's shapes", f"{counted} is {actual}, where the text gives {shown(wanted)}"
                )
            held += 1
    return judged(True, "a run's shapes", "they agreed") if held else untested(f"no run shows {counted}")


def _worked_out(formula: Expression, sizes: dict[str, int]) -> float:
    return float(evaluate(formula, lambda symbol: np.full((1, 1, 1), float(sizes[symbol.name]))).item())


def _size(symbol: str, job: Job, outputs: Outputs, bench: Bench) -> int | None:
    seen = series(outputs) | series(job.inputs)
    for place in bench.names.places:
        for shape in place.shapes[:1] if place.path in seen else ():
            if symbol in shape:
                return int(seen[place.path].shape[1 + shape.index(symbol)])
    return None
