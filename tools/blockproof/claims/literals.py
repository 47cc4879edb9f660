"""The pieces of text without which a regular expression cannot match, worked out from its source."""

import re
from collections.abc import Iterator

# One of these pieces must be there. A piece is in lower case, and has a space only at either end.
Clause = frozenset[str]
# For a match, every clause of one of the inner lists must be met.
Ways = list[list[Clause]]

LONGEST = 10
_ANYTHING: Ways = [[]]
_TOKEN = re.compile(
    r"(?P<open>\((?:\?(?:P<\w+>|<?[=!]|>|[-a-z]*:))?)|(?P<bar>\|)|"
    r"(?:(?P<close>\))|(?P<text>(?:[^\\\[()|.^$*+?{](?![*+?{]))+|[^\\\[()|.^$]|\\\W)|"
    r"(?P<digit>\\d)|\[\^?\]?(?:\\.|[^\]])*\]|\\(?:x..|u.{4}|U.{8}|N\{.*?\}|\d+|.)|.)"
    r"(?P<repeat>(?:[*+?]|\{[\d,]*\})[?+]?)?",
    re.DOTALL,
)
_PIECE = re.compile(r"(?=( \S+ ?|^\S+ ?))")
_DIGIT = frozenset("0123456789")


def ways_to_match(source: str) -> Ways:
    """It errs only by asking for too little. ``\\d`` is taken as an ASCII digit."""
    return (
        _ANYTHING
        if re.search(r"\(\?(?:[(#]|P=|[a-z]*x|[a-z]+\))", source)
        else _group(_TOKEN.finditer(source))[0]
    )


def _group(tokens: Iterator[re.Match[str]]) -> tuple[Ways, bool]:
    """Up to the closing bracket, with whether what follows that makes the group optional."""
    ways: Ways = []
    parts: list[Ways] = []
    is_optional = False
    for token in tokens:
        is_optional = (token["repeat"] or "").startswith(("?", "*", "{0", "{,"))
        if token["close"]:
            break
        if token["bar"]:
            ways, parts = ways + _in_turn(parts), []
        elif token["open"]:
            inner, is_optional = _group(tokens)
            parts += [inner] * (not is_optional and not token["open"].endswith("!"))
        elif token["text"] and not is_optional:
            pieces = _PIECE.findall(token["text"].removeprefix("\\").lower())
            parts.append([[frozenset([each[:LONGEST]]) for each in pieces]])
        elif token["digit"] and not is_optional:
            parts.append([[_DIGIT]])
    return _either(ways + _in_turn(parts)), is_optional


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
    return max(way, key=lambda clause: min(len(piece.strip()) for piece in clause))
