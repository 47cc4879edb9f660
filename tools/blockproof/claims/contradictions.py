"""A banner and a description that say opposite things in the same words, whatever their subject."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from blockproof.claims.sentences import Sentence
from blockproof.claims.wording import NUMBER, content_words, folded, is_denial, number, stem
from blockproof.description.model import BRIDGE, PARAMETERS, PORTS, SECTIONS

# A sentence there leans on its heading or its bullet, and means something else alone.
_DEPENDENT = (PORTS, PARAMETERS, SECTIONS[2], BRIDGE)
# Of the groups on a line only one can hold. The words of a group mean the same.
_RIVALS = (
    "first/earliest/lowest/smallest last/latest/highest/largest",
    "before/beforehand after/afterwards",
    "single/float32 double/float64",
    "rows/row columns/column",
    "increases/grows/rises decreases/shrinks/falls/decays",
    "ascending descending",
    "copied/copies/copy shared/shares/aliased/referenced",
    "static/statically dynamic/dynamically",
    "heap stack",
    "fixed/constant/bounded variable/unbounded",
    "population/biased unbiased",
    "included/includes excluded/excludes",
    "enabled disabled",
    "required/mandatory optional",
    "exact approximate",
    "safe unsafe",
    "stable unstable",
    "weighted unweighted",
    "signed unsigned",
    "seconds milliseconds microseconds",
    "radians degrees",
    "sequentially/serially parallel/concurrently",
    "synchronous asynchronous",
    "continuous discrete",
    "gaussian/rbf polynomial laplacian",
    "l1/lasso l2/ridge",
    "positive negative",
)
_SIDES = {
    stem(word): (line, side)
    for line, rivals in enumerate(_RIVALS)
    for side, group in enumerate(rivals.split())
    for word in group.split("/")
}
_NUMBER = re.compile(NUMBER)
_CONDITION = re.compile(r"\b(?:when\w*|if|unless|until|while|once|except|otherwise|only|with|for|without)\b")
_CLAUSE_END = re.compile(r"[;:]|, (?:and|so|but|as|because|since)\b")


@dataclass(frozen=True)
class _Gist:
    words: frozenset[str]
    denied: bool
    numbers: tuple[float, ...]
    sides: frozenset[tuple[int, int]]

    def opposes(self, other: "_Gist") -> bool:
        if self.denied != other.denied:
            # What is denied in general is denied of every case of it.
            denial, assertion = (self, other) if self.denied else (other, self)
            is_covered = denial.words == assertion.words or (
                len(denial.words) > 1 and denial.words < assertion.words
            )
            return (
                is_covered and denial.sides <= assertion.sides and denial.numbers in ((), assertion.numbers)
            )
        if self.denied or self.words != other.words or len(self.numbers) != len(other.numbers):
            return False
        differing = [line for line, _ in self.sides ^ other.sides]
        has_rival = len(differing) == 2 and differing[0] == differing[1]
        return has_rival if self.numbers == other.numbers else not differing and len(self.words) > 1


@lru_cache(maxsize=2**14)
def _gists(text: str) -> tuple[_Gist, ...]:
    """One for each clause, unless a condition may bind them all."""
    text = folded(text)
    gists = []
    for clause in [text] if _CONDITION.search(text) else _CLAUSE_END.split(text):
        stems = {stem(word) for word in content_words(_NUMBER.sub(" ", clause))}
        if words := frozenset(stems - _SIDES.keys() or stems):
            numbers = tuple(number(each[0]) for each in _NUMBER.finditer(clause))
            sides = frozenset(_SIDES[each] for each in stems - words)
            # A condition counts as part of what is said, and a claim under one covers no other.
            words |= {f"{found[0]} {len(words)}" for found in _CONDITION.finditer(text)}
            gists.append(_Gist(words, is_denial(clause), numbers, sides))
    return tuple(gists)


@lru_cache(maxsize=2**16)
def _stems_in(chunk: str) -> tuple[str, ...]:
    return tuple(each for word in content_words(_NUMBER.sub(" ", folded(chunk))) if (each := stem(word)))


def _stems(text: str) -> list[frozenset[str]]:
    """Each clause's, roughly and quickly, since few pairs of sentences are worth reading closely."""
    clauses = (
        {each for chunk in clause.split() for each in _stems_in(chunk)} for clause in _CLAUSE_END.split(text)
    )
    return [frozenset(each - _SIDES.keys() or each) for each in clauses if each]


def _oppose(one: str, other: str) -> bool:
    return any(gist.opposes(theirs) for gist in _gists(one) for theirs in _gists(other))


def contradictions(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    """Each sentence of the banner that is contradicted, with the description's that does it."""
    described = [
        (each, stems)
        for each in sentences
        if each.part == "description" and each.section not in _DEPENDENT
        for stems in _stems(each.text)
    ]
    for each in sentences:
        alike = [
            other
            for own in (_stems(each.text) if each.part == "banner" else ())
            for other, theirs in described
            if (own <= theirs or theirs <= own) and (own == theirs or len(own & theirs) > 1)
        ]
        if other := next((other for other in alike if _oppose(each.text, other.text)), None):
            yield each, other
