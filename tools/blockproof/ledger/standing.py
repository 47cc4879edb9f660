"""Where each sentence stands, once the checker's verdicts and the ledger's are put together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from blockproof.claims.sentences import Sentence
from blockproof.claims.verdicts import SentenceResult, Verdict
from blockproof.ledger.code import CodeHashes
from blockproof.ledger.entries import Review, read_ledger, short_hash
from blockproof.manifest import Manifest
from blockproof.settings import Settings

if TYPE_CHECKING:
    from blockproof.checks import BlockFacts

Status = Literal["proved", "refuted", "reviewed", "unchecked"]
STATUSES: tuple[Status, ...] = ("proved", "refuted", "reviewed", "unchecked")
_LIKE_ENOUGH = 0.6


def place_of(sentence: Sentence) -> tuple[str, ...]:
    """Part of a sentence's identity: "The default is 1." means another thing under another bullet."""
    return tuple(filter(None, (sentence.part, sentence.section, *sentence.bullets)))


def sentence_hash(sentence: Sentence) -> str:
    return short_hash(place_of(sentence), sentence.text)


@dataclass(slots=True)
class Standing:
    """A sentence with its ``review`` if that still holds, or else the ``stale`` one and ``why`` it is so."""

    result: SentenceResult
    review: Review | None = None
    stale: Review | None = None
    why: str = ""

    @property
    def status(self) -> Status:
        """A review can fault words that no probe read, but cannot overrule a probe that failed."""
        verdict = self.result.verdict
        if self.review and not self.review.verdict:
            return "refuted"
        return "reviewed" if self.review and verdict == "unchecked" else verdict


def tally(standings: Iterable[Standing], part: str) -> dict[Status, int]:
    counts = Counter(each.status for each in standings if each.result.sentence.part == part)
    return {status: counts[status] for status in STATUSES}


class Ledger:
    """The reviews, set against the library as it is now."""

    def __init__(self, settings: Settings, manifest: Manifest, facts: Mapping[str, "BlockFacts"]) -> None:
        self.settings = settings
        self.reviews = read_ledger(settings.ledger_file)
        self._manifest = manifest
        self._facts = facts
        by_block: dict[str, dict[str, Review]] = defaultdict(dict)
        for review in self.reviews:
            by_block[review.block][review.sentence_hash] = review
        self._reviewed = {name: self._stand(name, by_block[name]) for name in facts if name in by_block}
        placed = {each.key for _, standing in self if (each := standing.review or standing.stale)}
        # Those whose sentence, or whole block, is gone.
        self.orphans = [review for review in self.reviews if review.key not in placed]

    def __iter__(self) -> Iterator[tuple[str, Standing]]:
        """The sentences of the blocks that have a review."""
        return ((name, standing) for name, standings in self._reviewed.items() for standing in standings)

    @cached_property
    def standings(self) -> dict[str, list[Standing]]:
        return {name: self._reviewed.get(name) or self._stand(name, {}) for name in self._facts}

    @cached_property
    def _hashes(self) -> CodeHashes:
        return CodeHashes(self._manifest.root, (text for each in self._facts.values() for text in each.texts))

    def code_hash(self, block: str) -> str | None:
        return self._hashes.of(self._facts[block].block)

    def counts(self) -> dict[str, int]:
        """The sentences of a report's summary. A review never counts as checked."""
        verdicts = sum((each.verdicts for each in self._facts.values()), Counter[tuple[str, Verdict]]())
        statuses = Counter[tuple[str, str]](dict(verdicts.items()))
        for _, each in self:
            statuses[each.result.sentence.part, each.result.verdict] -= 1
            statuses[each.result.sentence.part, each.status] += 1
        counts = {}
        for part, name in (("description", "sentences"), ("banner", "banner_sentences")):
            counts[name] = sum(statuses[part, status] for status in STATUSES)
            counts[f"{name}_checked"] = counts[name] - verdicts[part, "unchecked"]
            counts |= {f"{name}_{status}": statuses[part, status] for status in STATUSES}
        return counts

    def _stand(self, block: str, reviews: dict[str, Review]) -> list[Standing]:
        standings = [Standing(result) for result in self._facts[block].audit]
        if not reviews:
            return standings
        code, left = self.code_hash(block), dict(reviews)
        for standing in standings:
            if review := reviews.get(sentence_hash(standing.result.sentence)):
                left.pop(review.sentence_hash, None)
                if review.code_hash == code:
                    standing.review = review
                else:
                    standing.stale = review
                    standing.why = "the code has changed" if code else "the code cannot be read"
        for review in left.values():
            if successor := _successor(review, standings):
                successor.stale, successor.why = review, "the sentence has changed"
        return standings


def _successor(review: Review, standings: list[Standing]) -> Standing | None:
    """The sentence that a reviewed one seems to have become."""
    likeness = [
        (SequenceMatcher(None, review.text.split(), each.result.sentence.text.split()).ratio(), each)
        for each in standings
        if not (each.review or each.stale) and place_of(each.result.sentence) == review.place
    ]
    score, best = max(likeness, key=lambda pair: pair[0], default=(0, None))
    return best if score >= _LIKE_ENOUGH else None
