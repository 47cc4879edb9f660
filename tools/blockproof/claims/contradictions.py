"""Two sentences that say opposite things in like words, whatever their subject."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import pairwise
from operator import or_
from zlib import crc32

from blockproof.claims.patterns import Pattern
from blockproof.claims.sentences import Sentence
from blockproof.claims.wording import NUMBER, content_words, folded, is_denial, number, stem
from blockproof.description.model import BRIDGE, EXPORT, PARAMETERS, PORTS, SECTIONS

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
    "exact/exactly approximate/tolerance",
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
_SYNONYMS = (
    "make/makes/made/build/builds/built/create/creates/construct/constructs/generate/export",
    "need/needs/require/requires/depends/relies/load/loads/open/opens",
    "carried/carries/carry/transferred/transfers/goes/travels/brought/brings/embedded/embeds",
    "keep/keeps/kept/retain/retains/store/stores/preserve/preserves",
    "change/changes/changed/modify/modifies/modified/alter/alters/mutate/mutates",
    "observation/sample/example",
    "config/configs/parameter/parameters/setting/settings/option/options",
    "list/lists/mention/mentions",
    "learn/learns/learning/train/trains/training/fit/fits/fitted/fitting",
    "reset/resets/clear/clears/cleared/wipe/wipes",
)
_SAME = {stem(word): stem(group.split("/")[0]) for group in _SYNONYMS for word in group.split("/")}
_PARTICLES = frozenset(
    map(
        stem,
        (
            "for",
            "with",
            "over",
            "into",
            "from",
            "along",
            "across",
            "applied",
            "applies",
            "comes",
            "looks",
            "allow",
            "rather",
            "than",
            "instead",
        ),
    )
)
# The section that speaks for a subject, and the words by which a sentence elsewhere takes it up.
_SUBJECTS = {
    BRIDGE: Pattern(r"\b(?:simulink|bridge)\b"),
    EXPORT: Pattern(r"\b(?:export|generated (?:code|source))"),
}
_ORDER = Pattern(
    r"\b(?:before|ahead of|prior to|first|(?<=and )then|(?<=only )then|(?<=, )then|(?P<after>after))\b"
)
_SIDES = {
    stem(word): (line, side)
    for line, rivals in enumerate(_RIVALS)
    for side, group in enumerate(rivals.split())
    for word in group.split("/")
}
_NUMBER = re.compile(NUMBER)
_CONDITION = re.compile(r"\b(?:when\w*|if|unless|until|while|once|except|otherwise|only|without)\b")
_CLAUSE_END = re.compile(r"[;:]|, (?:and|so|but|as|because|since|which|whose)\b")
_Order = tuple[frozenset[str], frozenset[str]]


@dataclass(frozen=True)
class _Gist:
    words: frozenset[str]
    denied: bool
    numbers: tuple[float, ...]
    sides: frozenset[tuple[int, int]]
    in_order: tuple[str, ...]

    def fits_into(self, other: "_Gist") -> bool:
        """Two words are too few to tell "trains the model" from "the model learns", but for their order.

        And a long clause may have both by chance.
        """
        is_in_order = [each for each in other.in_order if each in self.words] == [
            each for each in self.in_order if each in self.words
        ]
        return len(self.words) > 2 or (len(self.words) == 2 and is_in_order and len(other.words) <= 5)

    def opposes(self, other: "_Gist") -> bool:
        if self.denied != other.denied:
            # What is denied in general is denied of every case of it.
            denial, assertion = (self, other) if self.denied else (other, self)
            is_covered = denial.words == assertion.words or (
                denial.words < assertion.words and denial.fits_into(assertion)
            )
            return (
                is_covered and denial.sides <= assertion.sides and denial.numbers in ((), assertion.numbers)
            )
        if self.denied or self.words != other.words:
            return False
        differing = [line for line, _ in self.sides ^ other.sides]
        has_rival = len(differing) == 2 and differing[0] == differing[1]
        if self.numbers == other.numbers or not (self.numbers and other.numbers):
            return has_rival
        return len(self.numbers) == len(other.numbers) and not differing and len(self.words) > 1


@lru_cache(maxsize=2**16)
def _stems_in(chunk: str) -> frozenset[str]:
    words = content_words(_NUMBER.sub(" ", chunk))
    return frozenset(_SAME.get(root := stem(word), root) for word in words) - _PARTICLES


def _stems(text: str) -> frozenset[str]:
    return frozenset().union(*map(_stems_in, text.split()))


@lru_cache(maxsize=2**14)
def _gists(text: str) -> tuple[_Gist, ...]:
    """One for each clause, until a condition may bind the rest."""
    text = folded(text)
    gists, condition = [], _CONDITION.search(text)
    free = [
        0,
        *(
            each.end()
            for each in _CLAUSE_END.finditer(text, 0, condition.start() if condition else len(text))
        ),
    ]
    for clause in (text[start:end] for start, end in pairwise([*free, len(text)])):
        clause = _CLAUSE_END.sub(" ", clause)
        stems = _stems(clause)
        if words := frozenset(stems - _SIDES.keys() or stems):
            numbers = tuple(number(each[0]) for each in _NUMBER.finditer(clause))
            sides = frozenset(_SIDES[each] for each in stems - words)
            # A condition counts as part of what is said, and a claim under one covers no other.
            words |= {
                f"{found[0]} {len(words)}"
                for found in _CONDITION.finditer(clause)
                if found[0] not in ("when", "if")
            }
            in_order = dict.fromkeys(each for chunk in clause.split() for each in sorted(_stems_in(chunk)))
            gists.append(_Gist(words, is_denial(clause), numbers, sides, tuple(in_order)))
    return tuple(gists)


@lru_cache(maxsize=2**16)
def _signature(chunk: str) -> int:
    """A bit for each stem, which others may share. The lowest stands for a denial."""
    text = folded(chunk)
    return reduce(
        or_,
        (2 << crc32(each.encode(errors="replace")) % 251 for each in _stems(text) - _SIDES.keys()),
        int(is_denial(text)),
    )


def _signatures(sentence: Sentence) -> list[int]:
    return [reduce(or_, map(_signature, clause.split()), 0) for clause in _CLAUSE_END.split(sentence.text)]


def _order(sentence: Sentence) -> _Order | None:
    """The words of what it says comes first, and of what comes second."""
    found = _ORDER.search(text := folded(sentence.text))
    if not found or is_denial(text):
        return None
    early, late = [_stems(text[: found.start()]), _stems(text[found.end() :])][:: -1 if found["after"] else 1]
    return early - late, late - early


def _are_reversed(one: _Order, other: _Order) -> bool:
    crossed = [one[0] & other[1], one[1] & other[0]]
    is_most = 2 * sum(map(len, crossed)) > len(one[0] | one[1]) or 2 * sum(map(len, crossed)) > len(
        other[0] | other[1]
    )
    return all(crossed) and is_most and not (one[0] & other[0] or one[1] & other[1])


def _opposed(
    doubted: Sequence[Sentence], standing: Sequence[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    """Few pairs are worth reading closely: those with the same words, and those where one has all of a denial's."""
    theirs = [(bits, each) for each in standing for bits in _signatures(each)] if doubted else []
    denials, same = [pair for pair in theirs if pair[0] & 1 and pair[0].bit_count() > 2], defaultdict(list)
    for bits, each in theirs:
        same[bits | 1].append(each)
    for each in doubted:
        alike: list[Sentence] = []
        for own in _signatures(each):
            alike += same.get(own | 1, ()) if own > 1 or _SIDES.keys() & _stems(each.text) else ()
            # A denial of a single word covers nothing else.
            alike += [other for bits, other in denials if bits & ~own == 1]
            alike += (
                [other for bits, other in theirs if own & ~bits == 1]
                if own & 1 and own.bit_count() > 2
                else ()
            )
        for other in alike:
            if any(gist.opposes(rival) for gist in _gists(each.text) for rival in _gists(other.text)):
                yield each, other


def _reordered(
    doubted: Sequence[Sentence], standing: Sequence[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    own = [(order, each) for each in doubted if (order := _order(each))]
    theirs = [(order, each) for each in standing if (order := _order(each))] if own else []
    return ((each, other) for order, each in own for rival, other in theirs if _are_reversed(order, rival))


def contradictions(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Sentence]]:
    """Each sentence that is contradicted, with the one that does it.

    The description stands against the banner, and a section against the rest where they take up its subject.
    """
    banner = [each for each in sentences if each.part == "banner"]
    described = [each for each in sentences if each.part == "description" and each.section not in _DEPENDENT]
    yield from _opposed(banner, described)
    yield from _reordered(banner, described)
    elsewhere = [(each, folded(each.text)) for each in (*described, *banner)]
    for section, subject in _SUBJECTS.items():
        others = [each for each, text in elsewhere if each.section != section and subject.search(text)]
        yield from _opposed(others, [each for each in sentences if each.section == section])
