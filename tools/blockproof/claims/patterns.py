"""Regular expressions that are compiled when first needed, and tried only on text that has the words they need.

One index serves them all, so a sentence costs one look-up for each of its words, however many patterns there are.
"""

import re
import sys
from collections.abc import Iterator
from functools import cached_property, lru_cache, reduce
from operator import or_

from blockproof.claims.literals import LONGEST, Ways, rarity, ways_to_match

# More would rule out little more, and would make every word's bits longer.
_MOST_CLAUSES = 3
_SENTENCES_OF_A_BATCH = 2**13
_WORD = re.compile(r"[^\W_]+|.")


class _Index:
    """Each way to match is a run of bits, one for each clause, with a spare bit above them.

    A word sets the bits of the clauses that it meets. Adding 1 to every run then carries into the spare bit of just
    those ways whose clauses are all met.
    """

    def __init__(self) -> None:
        # For each piece, and with no bits for each beginning of one.
        self._bits: dict[str, int] = {}
        self._lowest = self._spare = 0
        self._met_by = lru_cache(2**16)(self._clauses_met_by)
        self._open_in = lru_cache(_SENTENCES_OF_A_BATCH)(self._ways_open_in)
        self.open_ways = lru_cache(_SENTENCES_OF_A_BATCH)(lambda text: self._open_in(text.lower()))

    def add(self, ways: Ways) -> int:
        """The bits that `open_ways` will give for these."""
        before = self._spare
        for way in {frozenset(sorted(way, key=rarity)[-_MOST_CLAUSES:]) for way in ways}:
            bit = 1 << self._spare.bit_length()
            self._lowest |= bit
            for clause in way:
                for piece in clause:
                    for end in range(1, len(piece)) if piece not in self._bits else ():
                        self._bits.setdefault(piece[:end], 0)
                    self._bits[piece] = self._bits.get(piece, 0) | bit
                bit <<= 1
            self._spare |= bit
        self._met_by.cache_clear()
        self._open_in.cache_clear()
        self.open_ways.cache_clear()
        return self._spare ^ before

    def _clauses_met_by(self, chunk: str) -> int:
        """A word after a hyphen or a bracket also counts as if it stood alone."""
        words = [] if chunk.isalnum() or len(chunk) == 1 else _WORD.findall(chunk)
        text, met, bits_of = f" {chunk} ", reduce(or_, map(self._met_by, words), 0), self._bits.get
        for start, piece in enumerate(text, 1):
            for character in text[start : start + LONGEST] + "\n":
                if (bits := bits_of(piece)) is None:
                    break
                if bits:
                    met |= bits
                piece += character
        return met

    def _ways_open_in(self, lower: str) -> int:
        return (reduce(or_, map(self._met_by, lower.split()), 0) + self._lowest) & self._spare


_INDEX = _Index()
open_ways = _INDEX.open_ways


def cue_bits(cues: str) -> int:
    """For the beginnings of words, or single signs. In "a b & c d", one on each side of the "&" must be there."""
    return _INDEX.add([[frozenset(f" {cue}"[:LONGEST] for cue in each.split()) for each in cues.split("&")]])


class Pattern:
    """Text can match only if its `open_ways` share one of ``bits``."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def bits(self) -> int:
        return _INDEX.add(ways_to_match(self.pattern))

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def search(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._compiled.search(text, start, end) if self.bits & open_ways(text) else None

    def finditer(self, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[re.Match[str]]:
        return self._compiled.finditer(text, start, end) if self.bits & open_ways(text) else iter(())

    def findall(self, text: str, start: int = 0, end: int = sys.maxsize) -> list[str]:
        return self._compiled.findall(text, start, end) if self.bits & open_ways(text) else []

    def match(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._compiled.match(text, start, end)

    def fullmatch(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._compiled.fullmatch(text, start, end)
