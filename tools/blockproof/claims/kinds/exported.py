"""What exported code does as it runs. An export is held to the block's own cases, so it is the block that is probed."""

from collections.abc import Iterator
from functools import partial

from blockproof.claims.bench import Bench, Probe, agreement, completed, difference, series, untested
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.wording import is_negated, phrases

_EXPORTED = Pattern(r"\b(?:export(?:s|ed)?|generated|deployed)\b")
_LEARNING = r"(?:learn|train|fitt?|adapt|updat)(?:e|s|es|ing)?"
_LEARNS = phrases(
    rf"(?P<stops>(?:inference|prediction|predict|scoring)[ -]only|only (?:predicts|scores|(?:does|"
    rf"for) (?:inference|prediction))|"
    rf"(?:model|snapshot|weights|coefficients)(?: \w+){{0,3}} (?:frozen|fixed|static|read-only)|(?:frozen|fixed|"
    rf"static) (?:model|snapshot|copy)|"
    rf"freezes|snapshot of|(?:stops|ceases(?: to)?) {_LEARNING}|{_LEARNING} no (?:further|more)|"
    rf"(?:training|learning|fitting)(?: \w+)? (?:stops|is (?:left out|stripped|removed|omitted|dropped|disabled)))|"
    rf"(?:(?:go(?:es)?|carr(?:y|ies)|keeps?|continues?)(?: on| to)? |(?<=not )|(?<=n't )|(?<=longer )|(?<=never )|"
    rf"(?<=still )){_LEARNING}\b"
)


@recogniser("export generated deployed", needs="run")
def learning(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    found = _LEARNS.search(text) if _EXPORTED.search(text) else None
    gives_a_model = any(each.type == "bus" and each.port.buses for each in reading.names.results)
    if found and gives_a_model and not reading.is_about_another(found.start()):
        is_denied = is_negated(text, found.start()) or " not " in found[0]
        learns = bool(found["stops"]) == is_denied
        words = f"an export {'goes on learning' if learns else 'learns nothing'}"
        yield Claim("export", found.span(), words, partial(_learns, learns))


def _learns(claimed: bool, bench: Bench) -> Probe:
    if not bench.names.block.exports:
        return untested("it has no export")
    job = bench.jobs()[0]
    [outputs] = yield from completed(job)
    shown, later = series(outputs), range(1, job.steps)
    found = difference(shown, shown, later, [0] * len(later))
    return agreement(
        not claimed, "the block, whose cases an export must pass", found, "its model never moved"
    )
