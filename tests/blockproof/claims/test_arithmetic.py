import numpy as np
import pytest

from blockproof.claims.arithmetic import readings
from blockproof.claims.expressions import evaluate
from blockproof.claims.notation import expression

VALUES = {"p": 3.0, "q": 5.0}


@pytest.mark.parametrize(
    ("phrase", "values"),
    [
        ("half the square of {p}", {4.5}),
        ("the absolute difference between {p} and {q}", {2}),
        ("the larger of {p} and twice {q}", {10}),
        ("{q} minus {p}, then square it", {4, -4}),
        ("the square of {q} minus {p}", {4, 22}),
        ("{q} when {p} is below {q}, and {p} otherwise", {5}),
        ("the square of {p}, more or less", set()),
    ],
)
def test_a_phrase_has_each_of_its_readings(phrase, values):
    def value(text):
        return evaluate(expression(text), lambda each: np.full((1, 1, 1), VALUES[each.name])).item()

    assert set(map(value, readings(phrase))) == values


def test_a_long_phrase_is_given_up():
    assert len(readings(" minus the square of ".join(["{p}"] * 8))) < 400
