"""A sentence as words that carry their meanings, so that a claim is found by its ideas and not by its spelling.

A word's tags are its lemma, its concepts from concepts.toml, and what it names in the block: OUT, IN, FLAG, CONFIG,
CHOICE or VALUE. A pattern is a run of items with spaces between:

    KEEP|stay    a word with either tag. Capitals are concepts, 'kept' is that very form, and the rest are lemmas
    no_longer    a phrase of concepts.toml, which is one word, and also has the tag of its first
    NOT?  BE*    at most one, and any number
    !CLASS       the next word, if there is one, does not have the tag
    ..  ...      up to three words, and up to ten
    ^  $         the start and the end
"""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from itertools import takewhile
from operator import attrgetter
from typing import Any, NamedTuple

from blockproof.claims.sentences import Span
from blockproof.claims.wording import VALUE, lemma, number

_TOKEN = re.compile(
    r"n't|'(?:s|ll|re)\b|i\.e\.|1/\w+|(?<![\w)])[-+](?=inf)\w+|(?:(?<![\w)])[-+])?\d+(?:[.,]\d+)*(?:e[-+]?\d+)?(?!\w)|"
    r"\w+?(?=n't)|\w+|[<>~=]=|[,;:–—=<>≥≤…+*/·^]|(?<= )-(?= )"
)
_VALUE = re.compile(VALUE)
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th)")
_GAPS = {"..": 3, "...": 10}
_LONGEST_OBJECT = 4


class Word(NamedTuple):
    """``meaning`` is what it stands for: a number, a `Mention`, a `Choice`, or whatever a reader has put there."""

    start: int
    end: int
    tags: frozenset[str]
    meaning: Any = None


@dataclass(frozen=True)
class _Item:
    tags: frozenset[str]
    least: int = 1
    most: int = 1
    sign: str = ""


_TAGS = attrgetter("tags")
_NO_TAGS = frozenset[str]()


class Words:
    """Some of a sentence's words, in order."""

    __slots__ = ("items", "tags")

    def __init__(self, items: Iterable[Word] = ()) -> None:
        self.items = tuple(items)
        self.tags: frozenset[str] = _NO_TAGS.union(*map(_TAGS, self.items))

    def __iter__(self) -> Iterator[Word]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __add__(self, other: "Words") -> "Words":
        return Words(sorted(self.items + other.items, key=attrgetter("start")))

    @property
    def span(self) -> Span:
        return (self.items[0].start, self.items[-1].end) if self.items else (0, 0)

    @property
    def is_denied(self) -> bool:
        denials = self.all("NOT")
        return bool(denials) if "nor" in self.tags else len(denials) % 2 == 1

    def since_comma(self, part: "Words") -> "Words":
        """The words before a part, back to the last comma."""
        return Words(list(takewhile(lambda each: "," not in each.tags, self.before(part).items[::-1]))[::-1])

    def denies(self, part: "Words") -> bool:
        return (self.since_comma(part) + part).is_denied

    def find(self, *patterns: str) -> "Words":
        """The first match of the first pattern that has one, or no words."""
        for pattern in patterns:
            items, required = _compiled(pattern)
            if not any(map(self.tags.isdisjoint, required)):
                opening = items[0].tags if items[0].least else None
                for start, word in enumerate(self.items[:1] if items[0].sign == "^" else self.items):
                    if opening and opening.isdisjoint(word.tags):
                        continue
                    if (end := self._match(items, start)) is not None and end > start:
                        return Words(self.items[start:end])
        return _NONE

    def all(self, tags: str) -> "Words":
        """Each word that has one of the tags."""
        wanted = _compiled(tags)[0][0].tags
        return (
            _NONE
            if self.tags.isdisjoint(wanted)
            else Words([w for w in self.items if not wanted.isdisjoint(w.tags)])
        )

    def before(self, other: "Words") -> "Words":
        start = other.span[0]
        return Words([each for each in self.items if each.end <= start])

    def after(self, other: "Words") -> "Words":
        end = other.span[1]
        return Words([each for each in self.items if each.start >= end])

    def without(self, other: "Words") -> "Words":
        starts = {each.start for each in other}
        return Words([each for each in self.items if each.start not in starts]) if starts else self

    def within(self, span: Span) -> "Words":
        return Words([each for each in self.items if each.start < span[1] and span[0] < each.end])

    def merged(self, part: "Words", tags: Iterable[str], meaning: object = None) -> "Words":
        """With one word in place of several."""
        starts = {each.start for each in part.items}
        kept = [each for each in self.items if each.start not in starts]
        return Words(sorted([*kept, Word(*part.span, frozenset(tags), meaning)], key=attrgetter("start")))

    def _match(self, items: Sequence[_Item], at: int) -> int | None:
        if not items:
            return at
        item, words = items[0], self.items
        if item.sign:
            is_there = at < len(words) and not item.tags.isdisjoint(words[at].tags)
            holds = {"^": at == 0, "$": at == len(words), "!": not is_there}[item.sign]
            return self._match(items[1:], at) if holds else None
        reach = at
        while reach < min(len(words), at + item.most) and not (
            item.tags and item.tags.isdisjoint(words[reach].tags)
        ):
            reach += 1
        ends = range(at + item.least, reach + 1)
        # A gap is as short as it can be, and a repeat as long.
        for end in reversed(ends) if item.tags else ends:
            if (found := self._match(items[1:], end)) is not None:
                return found
        return None


_NONE = Words()


def _tag(name: str) -> str:
    return name if name.isupper() or name[0] == "'" else "_".join(map(lemma, name.split("_")))


@cache
def _compiled(pattern: str) -> tuple[tuple[_Item, ...], tuple[frozenset[str], ...]]:
    """Its items, and the tags of those that every match has."""
    items = []
    for text in pattern.split():
        names = text.lstrip("!").rstrip("?*").split("|")
        item = _Item(frozenset(map(_tag, names)))
        if text in _GAPS:
            item = _Item(frozenset(), 0, _GAPS[text])
        elif text[0] in "^$!":
            item = replace(item, least=0, sign=text[0])
        elif text[-1] in "?*":
            item = replace(item, least=0, most=1 if text[-1] == "?" else _GAPS["..."])
        items.append(item)
    return tuple(items), tuple(each.tags for each in items if each.least)


@cache
def concepts() -> dict[str, list[str]]:
    """Each concept's phrases."""
    table = tomllib.loads(files(__package__).joinpath("concepts.toml").read_text(encoding="utf-8"))
    return {name: re.split(r",\s+", listed) for name, listed in table.items()}


@cache
def _lexicon() -> tuple[frozenset[str], dict[str, list[tuple[tuple[str, ...], frozenset[str]]]]]:
    """The fillers, and by first lemma each phrase's other lemmas and its concepts, the longest first."""
    fillers, phrases = frozenset(concepts()["FILLER"]), dict[tuple[str, ...], set[str]]()
    for name, listed in concepts().items():
        for phrase in listed:
            if key := tuple(lemma(word) for word in phrase.split() if word not in fillers):
                phrases.setdefault(key, set()).update([name, *["A"] * (" a " in phrase)])
    index: dict[str, list[tuple[tuple[str, ...], frozenset[str]]]] = {}
    for key in sorted(phrases, key=lambda each: len(each) - 1.5 * ("…" in each), reverse=True):
        index.setdefault(key[0], []).append((key[1:], frozenset(phrases[key])))
    return fillers, index


@lru_cache(maxsize=2**12)
def words_of(text: str) -> Words:
    """Of folded text, with no names in it."""
    fillers, index = _lexicon()
    tokens = [each for each in _TOKEN.finditer(text) if each[0] not in fillers]
    # "Keeps a running count" does not keep running.
    nouns = {at for at, each in enumerate(tokens) if text.endswith((" a ", " an "), 0, each.start())}
    lemmas = [lemma(each[0]) for each in tokens]
    words, taken = [], set[int]()
    for at, token in enumerate(tokens):
        if at in taken:
            continue
        found = ((_rest_of(rest, lemmas, at), tags, rest) for rest, tags in index.get(lemmas[at], ()))
        whole = (
            each for each in found if each[0] is not None and ("A" in each[1] or nouns.isdisjoint(each[0]))
        )
        others, tags, rest = next(whole, ((), frozenset(), ()))
        taken.update(others or ())
        if others and "…" not in rest:
            words.append(
                Word(
                    token.start(),
                    tokens[others[-1]].end(),
                    tags | {lemmas[at], "_".join((lemmas[at], *rest))},
                )
            )
            continue
        word = Word(*token.span(), tags | {lemmas[at], f"'{token[0]}'"})
        if token[0][0].isdecimal() and (ordinal := _ORDINAL.fullmatch(token[0])):
            word = Word(*token.span(), frozenset(["ORDINAL"]), float(ordinal[1]))
        if _may_be_a_value(token[0]) and (valued := _valued(word, text)):
            taken.update(later for later in range(at, len(tokens))[:4] if tokens[later].start() < valued.end)
            word = valued
        words.append(word)
    return Words(words)


def _rest_of(rest: tuple[str, ...], lemmas: list[str], at: int) -> Sequence[int] | None:
    """Where a phrase's other words are, if they follow."""
    if rest[:1] != ("…",):
        return (
            range(at + 1, at + 1 + len(rest)) if tuple(lemmas[at + 1 : at + 1 + len(rest)]) == rest else None
        )
    for later, word in enumerate(lemmas[at + 1 : at + 2 + _LONGEST_OBJECT], start=at + 1):
        # In "fills the row in Beta", the last word is no part of the verb.
        if word == rest[1] and (word not in ("in", "on", "over", "into") or _ends_phrase(lemmas, at, later)):
            return [later]
        if word in (",", ";", ":", "and", "but"):
            break
    return None


def _ends_phrase(lemmas: list[str], verb: int, at: int) -> bool:
    following = lemmas[at + 1 : at + 2]
    return (
        at == verb + 1
        or lemmas[at] == "into"
        or following in ([], [","], [";"], ["to"], ["with"], ["from"], ["and"])
    )


@lru_cache(maxsize=2**14)
def _may_be_a_value(word: str) -> bool:
    return word in ("minus", "negative") or word[:2] == "1/" or bool(_VALUE.fullmatch(word))


def _valued(word: Word, text: str) -> Word | None:
    if text.startswith("1/", word.start):
        parts = text[word.start + 2 : word.end]
        is_number = parts.isdecimal() and int(parts) > 0
        return Word(
            *word[:2], frozenset(["VALUE" if is_number else "UNIFORM"]), 1 / int(parts) if is_number else None
        )
    found = _VALUE.match(text.replace("(", " "), word.start)
    return Word(word.start, found.end(), word.tags | {"VALUE"}, number(found[0])) if found else None
