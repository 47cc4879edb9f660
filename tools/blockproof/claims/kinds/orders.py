"""The order of the fields on a bus that a block builds from a list of names."""

from collections.abc import Iterator
from functools import partial

from blockproof.claims.bench import Bench, Probe, Unexercised, completed, judged
from blockproof.claims.naming import named
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.statements import clauses
from blockproof.signals import Bus


@recogniser("sort alphabet lexic revers", needs="run")
def field_order(reading: Reading) -> Iterator[Claim]:
    listed = next(
        (each.for_each for each in reading.block.ports if each.direction == "in" and each.for_each), None
    )
    for words in clauses(reading, named(reading)):
        found = words.find(
            "reverse", "alphabetical|alphabetically|lexicographic|lexicographically|'sorted'|'sorts'"
        )
        if listed and found and words.all("field|bus|signal|name") and not words.denies(found):
            way = "reversed" if found.all("reverse") else "sorted"
            yield Claim("effect", found.span, f"the fields are {way}", partial(_are, way, listed))


def _are(way: str, listed: str, bench: Bench) -> Probe:
    names = ["b", "c", "a"]
    [outputs] = yield from completed(bench.changed(bench.jobs()[0], {listed: names}))
    fields = next((list(each.fields) for each in outputs.values() if isinstance(each, Bus)), None)
    if fields is None:
        raise Unexercised("the block gives no bus")
    wanted = sorted(names) if way == "sorted" else names[::-1]
    return judged(
        fields == wanted, f"`{listed}` as {', '.join(names)}", f"the fields are {', '.join(fields)}"
    )
