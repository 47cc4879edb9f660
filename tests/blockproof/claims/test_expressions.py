import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blockproof.claims.expressions import Symbol, evaluate
from blockproof.claims.notation import find_formulas

VALUES = {"s": 0.3, "r": 0.25, "d": -2.0, "y": 1.0, "e": math.e}


def formulas(text):
    return find_formulas(text, VALUES.__contains__)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("log(1 + e^(−2s))", math.log(1 + math.exp(-0.6))),
        ("It is e^(−2s_(y)), at most.", math.exp(-0.6)),
        ("(1 − s)²", 0.49),
        ("−s²", -0.09),
        ("(1 - r) (s + r d^2)", 0.75 * 1.3),
        ("max(0, 1 − s)", 0.7),
        ("½·|d| × √r", 0.5),
        ("y += r/2 (a step)", 1.125),
    ],
)
def test_displayed_mathematics(text, expected):
    [formula] = formulas(text)
    value = evaluate(formula.right, lambda symbol: np.full((1, 1, 1), VALUES[symbol.name]))
    assert value.item() == pytest.approx(expected)


@pytest.mark.parametrize("text", ["y(k) = s(k − 1)", "y[n] = s[n-1]", "y_(k) ← s_(k−1)"])
def test_an_index_gives_the_lag(text):
    [formula] = formulas(text)
    assert (formula.left, formula.right.symbols) == (Symbol("y", 0), (Symbol("s", 1),))


@pytest.mark.parametrize(
    "text", ["y = s ∧ r", "y = s / (the sum of those)", "y = log(1, 2)", "y = " + "(" * 500 + "s" + ")" * 500]
)
def test_half_a_formula_is_not_read(text):
    assert [each for each in formulas(text) if each.left] == []


@pytest.mark.parametrize(
    "rest",
    [
        " mod 2",
        " squared",
        "!",
        " times two",
        " – 1",
        " – r",
        ", negated",
        " delayed by a step",
        " > 0 and r > 0",
    ],
)
def test_a_formula_that_goes_on_in_words_is_not_read(rest):
    assert [each for each in formulas(f"y = s{rest}.") if each.left] == []


@pytest.mark.parametrize("rest", [" for every k", " – a copy", " and nothing else", ", where s is the score"])
def test_prose_may_follow_a_formula(rest):
    assert [each.span for each in formulas(f"y = s{rest}.")] == [(0, 5)]


def test_text_is_never_run(tmp_path):
    file = tmp_path / "made"
    formulas(f"y = open('{file}', 'w')")
    assert not file.exists()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"sy12()[]|^*/+−=,._²√ ", "log", "max", " word ", "1e999"])).map("".join))
def test_any_jumble_is_a_formula_or_is_passed_over(text):
    assert all(0 <= each.span[0] < each.span[1] <= len(text) for each in formulas(text))
