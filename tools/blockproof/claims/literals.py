"""The pieces of text without which a regular expression cannot match, worked out from its source."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# One of these pieces must be there. A piece is in lower case, and has a space only at either end.
Clause = frozenset[str]
# For a match, every clause of one of the inner lists must be met.
Ways = list[list[Clause]]

LONGEST = 10
_ANYTHING: Ways = [[]]
_TOKEN = re.compile(
    r"(?:(?P<edge>\\b|\^|\(\?<!(?:\\w|\[\\w[^\]]*\])\)|\[[-+ ,]+\])|(?P<open>\((?:\?(?:P<\w+>|<?[=!]|>|[-a-z]*:))?+)|"
    r"(?P<bar>\|)|(?P<close>\))|(?P<text>(?:[^\\\[()|.^$*+?{](?![*+?{]))+|[^\\\[()|.^$]|\\\W)|"
    r"(?P<digit>\\d)|\[\^?\]?(?:\\.|[^\]])*\]|\\(?:x..|u.{4}|U.{8}|N\{.*?\}|\d+|.)|.)"
    r"(?P<repeat>(?:[*+?]|\{[\d,]*\})[?+]?)?",
    re.DOTALL,
)
_NOT_UNDERSTOOD = re.compile(r"\(\?(?:[(#]|P=|[a-z]*x|[a-z]+\))")
_PIECE = re.compile(r"(?=( \S+ ?|^\S+ ?))")


def ways_to_match(source: str) -> Ways:
    """It errs only by asking for too little. ``\\d`` is taken as an ASCII digit."""
    return (
        _ANYTHING
        if _NOT_UNDERSTOOD.search(source)
        else _group(_TOKEN.finditer(source), opens_word=False).ways
    )


class _Group(NamedTuple):
    """It ``ends_word`` if no letter or digit can come just before what follows it."""

    ways: Ways
    repeat: str
    ends_word: bool


def _group(tokens: Iterator[re.Match[str]], *, opens_word: bool) -> _Group:
    """Up to the closing bracket. A word that is known to begin at some place is asked for with a space before it."""
    ways: Ways = []
    parts: list[Ways] = []
    is_between, ends_word, repeat = opens_word, True, ""
    for token in tokens:
        repeat, text = token["repeat"] or "", (token["text"] or "").removeprefix("\\").lower()
        if token["close"]:
            break
        if token["bar"]:
            ways, parts, ends_word, is_between = (
                ways + _in_turn(parts),
                [],
                ends_word and is_between,
                opens_word,
            )
            continue
        needed, is_after = _ANYTHING, bool(token["edge"])
        if opening := token["open"]:
            needed, repeat, is_after = _group(tokens, opens_word=is_between and "<=" not in opening)
            if opening.endswith(("!", "=")):
                needed, is_after = _ANYTHING if opening[-1] == "!" else needed, is_between
        elif text:
            pieces = _PIECE.findall(" " * (is_between and text[0].isalnum()) + text)
            needed, is_after = [[frozenset([each[:LONGEST]]) for each in pieces]], text[-1] == " "
        elif token["digit"]:
            needed = [[frozenset(" " * is_between + digit for digit in "0123456789")]]
        is_optional = repeat.startswith(("?", "*", "{0", "{,"))
        parts += [needed] * (not is_optional)
        is_between = is_after and (is_between or not is_optional)
    return _Group(_either(ways + _in_turn(parts)), repeat, ends_word and is_between)


def _either(ways: Ways) -> Ways:
    if not all(ways):
        return _ANYTHING
    words = [way[0] for way in ways if len(way) == 1]
    return [way for way in ways if len(way) > 1] + [[frozenset().union(*words)]] * bool(words)


def _in_turn(parts: list[Ways]) -> Ways:
    """The part with the most ways keeps them, and each other gives one clause, so that the ways do not multiply."""
    *others, richest = sorted(parts, key=len) or [_ANYTHING]
    shared = [
        clause
        for ways in others
        for clause in (ways[0] if len(ways) == 1 else [frozenset().union(*map(_rarest, ways))])
    ]
    return [way + shared for way in richest]


def _rarest(way: list[Clause]) -> Clause:
    return max(way, key=rarity)


def rarity(clause: Clause) -> int:
    """A guess: a clause is met as often as its shortest piece, and a sign is as rare as a long word."""
    return min(len(piece) if piece.strip().isalnum() or "," in piece else LONGEST for piece in clause)
