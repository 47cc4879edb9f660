"""The blocks' own sentences, each with one number or one word changed by rule.

A mutant is nearly always false. None is looked at, so the few that stay true count as misses.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from audit.planting import Texts, original, texts_of
from blockproof.claims.sentences import Sentence

ROUNDS = 6
_OPPOSITES = {
    "Stateless": "Stateful",
    "above": "below",
    "or more": "or less",
    "at least": "at most",
    "largest": "smallest",
    "is on": "is off",
    "column": "row",
    "negative": "zero",
    "infinite": "NaN",
    "is left out": "is counted",
    "hold": "move",
    "Six": "Five",
    "two": "three",
}
_SWAPS = _OPPOSITES | {new: old for old, new in _OPPOSITES.items() if old not in ("negative", "infinite")}
# Markup, the groups of a long number, and phrases in which a swap says nothing new.
_PASSED_OVER = r"<[^<>]*>|&#?\w+;|\d+(?:,\d{3})+|those\s+above|row\s+or\s+a\s+column"
_CHANGEABLE = re.compile(rf"{_PASSED_OVER}|(?<![\w.-])(?P<word>{'|'.join(_SWAPS)}|\d+)(?![\w-]|\.\d)")


@dataclass(frozen=True)
class Mutant:
    """``start`` is where ``old`` stands in the description's HTML."""

    block: str
    sentence: Sentence
    is_proved: bool
    start: int
    old: str

    @property
    def new(self) -> str:
        return _SWAPS.get(self.old) or str(int(self.old) + 2)

    @property
    def name(self) -> str:
        return f"{self.block.rpartition('/')[2]}, {self.old} to {self.new}: {self.sentence.text}"

    @property
    def texts(self) -> Texts:
        html, banner = texts_of(self.block).description, texts_of(self.block).banner
        return Texts(html[: self.start] + self.new + html[self.start + len(self.old) :], banner)


def _mutants(block: str) -> Iterator[Mutant]:
    for result in original().audit[block]:
        sentence = result.sentence
        for found in _CHANGEABLE.finditer(sentence.source) if sentence.part == "description" else ():
            if found["word"]:
                yield Mutant(
                    block, sentence, result.verdict == "proved", sentence.start + found.start(), found[0]
                )


def drawn(rounds: int = ROUNDS) -> list[list[Mutant]]:
    """In each round one mutant of every block, so that any finding on the block is that mutant's."""
    pools = {block: list(_mutants(block)) for block in original().audit}
    draws = [Random(block).sample(pool, min(rounds, len(pool))) for block, pool in pools.items()]
    return [[draw[index] for draw in draws if index < len(draw)] for index in range(rounds)]
