import ast
import re
from pathlib import Path

import pytest

from blockproof import claims
from blockproof.claims.gloss import concepts, words_of
from blockproof.claims.wording import lemma


def found(text, *patterns):
    return text[slice(*words_of(text).find(*patterns).span)]


@pytest.mark.parametrize(
    "forms",
    [
        "keep keeps kept keeping",
        "carry carries carried",
        "drop drops dropped",
        "fall falls fell",
        "exceed exceeds",
    ],
)
def test_every_inflection_has_one_lemma(forms):
    assert len({lemma(each) for each in forms.split()}) == 1


@pytest.mark.parametrize("pair", ["of off", "not note", "roll role", "on one", "lose loss"])
def test_words_that_look_alike_stay_apart(pair):
    assert len({lemma(each) for each in pair.split()}) == 2


@pytest.mark.parametrize(
    ("text", "pattern", "expected"),
    [
        ("it hangs on to the rows", "KEEP DATA", "hangs on to the rows"),
        ("it throws the whole row away", "SKIP whole DATA", "throws the whole row"),
        ("it keeps running", "GO_ON", "keeps running"),
        ("it keeps a running count", "GO_ON", ""),
        ("the steady state", "STORE", ""),
        ("it never really keeps any state", "NOT .. STORE", "never really keeps any state"),
        ("no, it has one two three state", "NOT .. STORE", ""),
        ("no, it has one two three state", "NOT ... STORE", "no, it has one two three state"),
        ("it holds", "^ BLOCK NOT? KEEP $", "it holds"),
        ("it holds on", "KEEP $", ""),
        ("first class, first row", "first !CLASS", "first"),
        ("rows and row", "'row'", "row"),
    ],
)
def test_patterns(text, pattern, expected):
    assert found(text, pattern) == expected


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("minus one", [-1]),
        ("-inf or 1e-3", [float("-inf"), 0.001]),
        ("1/4", [0.25]),
        ("the last one", []),
        ("1/0", []),
    ],
)
def test_values(text, values):
    assert [each.meaning for each in words_of(text).all("VALUE")] == values


def test_a_denial_ends_at_a_comma():
    words = words_of("with nothing to delay, it holds and does not move")
    assert (words.denies(words.find("KEEP")), words.denies(words.find("MOVE"))) == (False, True)


def test_patterns_use_every_concept_and_no_other():
    """A misspelt tag would never match, and nothing else would show it."""
    used = {
        tag
        for file in Path(claims.__file__).parent.rglob("*.py")
        if re.search(
            r"claims\.(?:gloss|naming|statements) import", source := file.read_text(encoding="utf-8")
        )
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and "\\" not in node.value
        for tag in re.findall(r"\b[A-Z][A-Z_]+\b", node.value)
    }
    of_names = {"NAME", "OUT", "IN", "FLAG", "CONFIG", "CHOICE", "CODE", "VALUE", "ORDINAL", "OCCASION"}
    # These act by being dropped, or by hiding the words inside them.
    silent = {"FILLER", "TERM", "IN_WHICH"}
    assert used - of_names == concepts().keys() - silent
