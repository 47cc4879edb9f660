import pytest

from blockproof.claims.choices import Choices
from blockproof.manifest import Config

CHOICES = Choices(
    [Config("Coding", "onevsall", ("onevsall", "one", "l2-norm", "<=")), Config("Log", "on", ("on", "off"))]
)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("one-vs-all or one versus all", ["onevsall", "onevsall"]),
        ("one, vs all", ["one"]),
        ("the l2 norm, when x <= 1", ["l2-norm", "<="]),
        ("it is disabled", ["off"]),
        ("someone often", []),
    ],
)
def test_a_choice_is_found_however_it_is_spelt(text, values):
    assert [each.value for each in CHOICES.named_in(text)] == values
