"""Finds formulas as people display them, and turns each into an `Expression`."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from blockproof.claims.expressions import CONSTANTS, FUNCTION_NAMES, Expression, Symbol, evaluate
from blockproof.claims.sentences import Span

MAX_TOKENS = 200
_SIGN = re.compile(r" [-−]\S")
_SPELLINGS = {
    "−": "-",
    "·": "*",
    "⋅": "*",
    "×": "*",
    "∗": "*",
    "÷": "/",
    "^": "**",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "~=": "!=",
    "[": "(",
    "{": "(",
    "]": ")",
    "}": ")",
    "½": "(1/2)",
    "²": "**2",
    "³": "**3",
}
_TOKEN = re.compile(
    r"(?P<number>\d+(?:\.\d+)?(?:[eE][-−]?\d+)?|½)|(?P<name>[^\W\d_²³½ᵀ][^\W_²³½ᵀ]*(?:_[^\W_²³½]+)*)|"
    r"(?P<assign><-|←|:=|\+=|=(?!=))|"
    r"(?P<operator>\*\*|[<>=!~]=|[-−+*·⋅×∗/÷^<>≤≥≠])|(?P<power>[²³])|(?P<open>[(\[{])|(?P<close>[)\]}])|"
    r"(?P<sign>[,|√])|(?P<other>\S)"
)
_INDEX = re.compile(
    r"_?[(\[{] ?[kntij](?: ?(?P<by>[-−+] ?\d))? ?[)\]}]|_\(?(?P<age>old|prev|previous|new|next)\b\)?|_[kntij]\b"
)
_COLUMN = re.compile(r"(?:\([:i], ?|_[({])([1-9])[)}]")
_TRANSPOSE = re.compile(r"\^\([T⊤]\)|\^T\b|ᵀ|['′](?!s\b)")
_SUBSCRIPT = re.compile(r"_[({](\w+)[)}]")
_EXTREME_WORDS = {
    "largest": "max",
    "highest": "max",
    "greatest": "max",
    "top": "max",
    "maximum": "max",
    "smallest": "min",
    "lowest": "min",
}
_EXTREME = re.compile(rf"(?:the )?({'|'.join(_EXTREME_WORDS)}) (\w+)")
_PUNCTUATION = '.;:!?–—"”“'
# Arithmetic that goes on in words, or in a sign that is otherwise punctuation.
_GOES_ON = re.compile(
    r"!|\s*–\s*(?:[\d(]|\w\b(?! [a-z]{2}))|"
    r",?\s*(?:(?:and )?then )?(?:plus|minus|times|over|mod|modulo|rem|xor|nand|nor|"
    r"squared|cubed|divided|multiplied|raised|to the power|negated|inverted|doubled|halved|scaled|shifted|delayed|"
    r"rounded|clipped|clamped|limited|saturated|normali[sz]ed|transposed|summed|averaged)\b"
)
_LOGIC = re.compile(r"\s*(?:and|or)\b", re.IGNORECASE)
_WORDS_THAT_ARE_LETTERS = ("a", "A", "I")


@dataclass(frozen=True)
class Formula:
    """An equation, or with no ``left`` an expression that stands alone."""

    span: Span
    left: Symbol | None
    right: Expression


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    span: Span
    symbol: Symbol | None = None


def find_formulas(
    text: str, is_known: Callable[[str], bool], phrases: Sequence[tuple[Span, str]] = ()
) -> list[Formula]:
    """``phrases`` are the names of several words, each with where it stands."""
    formulas = []
    for run in _runs(list(_tokens(text, is_known, dict(phrases))), text):
        sides: list[list[_Token]] = [[]]
        for token in run:
            if token.kind == "assign":
                sides.append([])
            else:
                sides[-1].append(token)
        left = sides[0][-1] if len(sides) > 1 and sides[0] else None
        if len(sides) > 1 and not (left and left.symbol and all(each.kind == "name" for each in sides[0])):
            continue
        for side in sides[1:] or sides:
            if left and any(token.text == "+=" for token in run):
                side = [left, _Token("operator", "+", left.span), *side]
            if (right := _parsed(side)) and (left or len(side) > 1):
                formulas.append(
                    Formula(
                        ((left or side[0]).span[0], side[-1].span[1]), left.symbol if left else None, right
                    )
                )
    return formulas


def expression(text: str) -> Expression:
    """For a formula that a recogniser has put into symbols itself."""
    parsed = _parsed(list(_tokens(text, lambda _: True, {})))
    assert parsed
    return parsed


def _tokens(text: str, is_known: Callable[[str], bool], phrases: dict[Span, str]) -> Iterator[_Token]:
    starts = {start: (end, name) for (start, end), name in phrases.items()}
    position = 0
    while found := _TOKEN.search(text, position):
        kind, word, (start, position) = found.lastgroup or "", found[0], found.span()
        if kind != "name":
            yield _Token(kind, word, found.span())
            continue
        extreme = _EXTREME.match(text, start)
        if extreme and is_known(extreme[2]):
            position = extreme.end()
            yield _Token("name", f"{_EXTREME_WORDS[extreme[1]]}({{}})", extreme.span(), Symbol(extreme[2]))
            continue
        position, word = starts.get(start, (position, word))
        if word in FUNCTION_NAMES:
            yield _Token("function", word, (start, position))
            continue
        if not is_known(word) and "_" in word:
            word = word.partition("_")[0]
            position = start + len(word)
        lag = column = None
        if (picked := _COLUMN.match(text, position)) and is_known(word) and not is_known(word + picked[1]):
            position, column = picked.end(), int(picked[1])
        elif turned := _TRANSPOSE.match(text, position):
            position = turned.end()
        elif index := _INDEX.match(text, position):
            position = index.end()
            lag = -int(re.sub("−", "-", index["by"] or "0").replace(" ", "")) + (
                index["age"] in ("old", "prev", "previous")
            )
        elif subscript := (_SUBSCRIPT.match(text, position) or re.compile(r"_(\w+)").match(text, position)):
            position, joined = subscript.end(), word + subscript[1]
            # In s with a subscript y, the subscript says again what s stands for.
            word = word if is_known(word) and not is_known(joined) and is_known(subscript[1]) else joined
        is_symbol = (
            is_known(word)
            or word in CONSTANTS
            or lag is not None
            or (len(word) == 1 and word not in _WORDS_THAT_ARE_LETTERS)
        )
        yield _Token("name" if is_symbol else "word", "{}", (start, position), Symbol(word, lag, column))


def _runs(tokens: list[_Token], text: str) -> Iterator[list[_Token]]:
    """Each stretch of mathematics. A word belongs to one only when an operator touches it."""
    run: list[_Token] = []
    depth = 0
    for index, token in enumerate(tokens):
        around = [each.kind for each in tokens[max(index - 1, 0) : index + 2]]
        is_hyphen = (
            token.text == "-"
            and text[token.span[0] - 1 : token.span[1] + 1].replace("-", "").isalpha()
            and "word" in around
        )
        # In "written as −log(s)" the minus is a sign, and does not touch the word.
        is_before_sign = around[0] != "operator" and _SIGN.match(text, token.span[1])
        if token.kind == "word" and not is_before_sign and ("operator" in around or "assign" in around):
            token = _Token("name", "{}", token.span, token.symbol)
        following = tokens[index + 1].kind if index + 1 < len(tokens) else ""
        is_aside = (
            token.kind == "open"
            and following == "word"
            and depth == 0
            and bool(run)
            and run[-1].kind not in ("operator", "assign", "function")
        )
        if token.kind in ("word", "other") or is_hyphen or is_aside or (token.text in ",)" and depth == 0):
            # A sign that is not understood may be part of the formula, and half a formula is not the claim.
            is_cut = token.kind == "other" and token.text not in _PUNCTUATION
            if run and not is_hyphen and not is_cut and not _goes_on(run, text):
                yield run
            run, depth = [], 0
        else:
            depth += (token.kind == "open") - (token.kind == "close")
            run.append(token)
    if run:
        yield run


def _goes_on(run: Sequence[_Token], text: str) -> bool:
    end = run[-1].span[1]
    compares = any(each.kind == "operator" and each.text[0] in "<>=!~≤≥≠" for each in run)
    return bool(_GOES_ON.match(text, end) or (compares and _LOGIC.match(text, end)))


def _parsed(tokens: Sequence[_Token]) -> Expression | None:
    if not tokens or len(tokens) > MAX_TOKENS:
        return None
    symbols: list[Symbol] = []
    parts, after_operand, in_bars, rooted = [], False, False, False
    for token in tokens:
        kind, text = token.kind, _SPELLINGS.get(token.text, token.text)
        if text == "|":
            in_bars = not in_bars
            kind, text = ("open", "abs(") if in_bars else ("close", ")")
        elif text == "√":
            kind, text = "function", "sqrt"
        if token.symbol:
            symbols.append(token.symbol)
            text = text.format(f"_{len(symbols) - 1}")
        if after_operand and kind in ("number", "name", "open", "function"):
            parts.append("*")
        parts.append(f"({text})" if rooted and kind != "open" else text)
        after_operand, rooted = kind in ("number", "name", "close", "power"), kind == "function"
    try:
        tree = ast.parse(" ".join(parts), mode="eval").body
        with np.errstate(all="ignore"):
            evaluate(Expression(tree, tuple(symbols)), lambda _: np.ones((1, 1, 1)))
    except (SyntaxError, ValueError, RecursionError, OverflowError):
        return None
    return Expression(tree, tuple(symbols))
