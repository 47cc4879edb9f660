"""Showing each sentence of a block to the recognisers that may find a claim in it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from blockproof.claims import kinds  # noqa: F401
from blockproof.claims.patterns import Pattern, open_ways
from blockproof.claims.reading import RECOGNISERS, Claim, Reading, Recogniser
from blockproof.claims.vocabulary import Vocabulary
from blockproof.claims.wording import VALUE, denials

# Patterns look back along a sentence, so a longer one is left unchecked.
MAX_SENTENCE = 1000
# These speak of other settings than the inserted ones, or of other things than the block's signals.
_ASIDES = ("attributes", "example", "examples", "references", "see also")
# With more pairs than this, it is quicker to read every sentence than to compare them.
_MOST_PAIRS = 2500
_CLAUSE_END = re.compile("[,;]")
_BOUNDS = ("above ", "below ", "than ")
_VALUE = Pattern(VALUE)


def recognised(names: Vocabulary, *, can_run: bool) -> list[list[Claim]]:
    """Each sentence's claims. Where nothing can run, behaviour is read only to find contradictions."""
    sentences = names.sentences
    claims: list[list[Claim]] = [[] for _ in sentences]
    deferred: dict[Recogniser, dict[int, Reading]] = defaultdict(dict)
    for index, sentence in enumerate(sentences):
        if len(sentence.text) <= MAX_SENTENCE:
            reading = Reading(names, sentence, sentences[index - 1] if index else None)
            for each in _called_for(open_ways(reading.lower), sentence.section, can_run):
                if can_run or each.needs == "manifest":
                    claims[index] += each.read(reading)
                else:
                    deferred[each][index] = reading
    for each, readings in deferred.items():
        rivals = set[int]()
        for index, others in _rivals(each, readings):
            claims[index] += (found := list(each.read(readings[index])))
            rivals.update(others if any(claim.topic for claim in found) else ())
        for index in sorted(rivals):
            claims[index] += each.read(readings[index])
    return claims


def _called_for(ways: int, section: str, can_run: bool) -> list[Recogniser]:
    return [each for bits, each in _candidates(section, can_run) if bits < 0 or bits & ways]


@lru_cache(maxsize=2**8)
def _candidates(section: str, can_run: bool) -> list[tuple[int, Recogniser]]:
    return [
        (-1 if section in each.sections else each.bits, each)
        for each in RECOGNISERS
        if (can_run or each.needs != "run") and section.lower() not in _ASIDES
    ]


class _Outline(NamedTuple):
    """Two sentences can be at odds only on a signal that both name, and by a denial, a value or a telling word."""

    signals: frozenset[str]
    denials: int
    words: frozenset[str]
    values: tuple[str, ...]

    def may_oppose(self, other: "_Outline") -> bool:
        if self.signals and other.signals and self.signals.isdisjoint(other.signals):
            return False
        fewer, more = sorted((self.values, other.values), key=len)
        rest = iter(more)
        is_alike = (self.denials, self.words) == (other.denials, other.words) and bool(self.words)
        return not (is_alike and all(each in rest for each in fewer))


def _rivals(recogniser: Recogniser, readings: dict[int, Reading]) -> Iterator[tuple[int, list[int]]]:
    """Each sentence of the banner that some in the description may contradict, with those."""
    banner = [at for at, each in readings.items() if each.sentence.part == "banner"]
    described = [at for at, each in readings.items() if each.sentence.part == "description"]
    cues = _telling_words(recogniser) if 0 < len(banner) * len(described) <= _MOST_PAIRS else None
    outlines = {at: _outline(cues, each) for at, each in readings.items()} if cues else {}
    for at in banner:
        if (
            others := [each for each in described if outlines[at].may_oppose(outlines[each])]
            if cues
            else described
        ):
            yield at, others


def _outline(cues: re.Pattern[str], reading: Reading) -> _Outline:
    text, words = reading.lower, frozenset(cues.findall(reading.lower))
    signals = frozenset(each.name for each in (*reading.places(), reading.own_place) if each)
    # A "not" in a later clause, and a bound such as "above 0", say nothing against another sentence.
    end = text.rfind(max(sorted(words), key=len, default=text[-1]))
    clause_end = _CLAUSE_END.search(text, end)
    values = tuple(each[0] for each in _VALUE.finditer(text) if not text.endswith(_BOUNDS, 0, each.start()))
    return _Outline(signals, denials(text[: clause_end.start()] if clause_end else text), words, values)


@cache
def _telling_words(recogniser: Recogniser) -> re.Pattern[str] | None:
    """Its cues, if they are all words."""
    if not all(isinstance(each, str) for each in recogniser.cues):
        return None
    words = sorted(re.findall("[a-z]+", " ".join(map(str, recogniser.cues))), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(words)})") if words else None
