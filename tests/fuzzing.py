"""Small edits to a document that is sound, which reach further into a parser than random text does."""

import copy
import functools
import operator
import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

FUZZING = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
# How many examples to try: a few in every run, and more among the slow tests.
EXAMPLES = [80, pytest.param(int(os.environ.get("FUZZ_EXAMPLES", "800")), marks=pytest.mark.slow)]
NUMBERS = [-1, 0, 1, 2, 3, 7, 50, 0.5, -0.5, 1e-320, 1e150, 1e308, 2**53, 2**63, 10**400]
OTHERS = [
    None,
    True,
    "",
    "x",
    "NaN",
    "Infinity",
    "-Infinity",
    "\0",
    "\ud800",
    [],
    [[]],
    [0],
    ["x"],
    [None],
    {},
]


def places_in(value, place=()):
    yield place, value
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, member in members:
        yield from places_in(member, (*place, key))


def with_value(document, place, value):
    document = copy.deepcopy(document)
    functools.reduce(operator.getitem, place[:-1], document)[place[-1]] = value
    return document


@st.composite
def edited(draw, document):
    """JSON with up to three values replaced, moved, repeated or removed."""
    for _ in range(draw(st.sampled_from([1, 1, 2, 3]))):
        places = dict(places_in(document))
        del places[()]
        # A name first, so that a long array is not edited more often than a counter.
        names = {place: tuple(key for key in place if isinstance(key, str)) for place in places}
        name = draw(st.sampled_from(sorted(set(names.values()))))
        place = draw(st.sampled_from([place for place in places if names[place] == name]))
        value = places[place]
        choices = [st.sampled_from(OTHERS), st.sampled_from(list(places.values())), st.sampled_from(NUMBERS)]
        if isinstance(value, list):
            choices.append(st.sampled_from([value[1:], value + value[:1], value[::-1], [value]]))
        elif isinstance(value, dict) and value:
            choices.append(st.sampled_from([{k: v for k, v in value.items() if k != key} for key in value]))
        else:
            alike = [other for other in places.values() if type(other) is type(value)]
            choices.append(st.sampled_from(alike))
        document = with_value(document, place, copy.deepcopy(draw(st.one_of(choices))))
    return document


@st.composite
def edited_text(draw, text, words):
    """Text with up to four stretches replaced by one of `words`, by another stretch, or by nothing."""
    for _ in range(draw(st.integers(1, 4))):
        start, other = (draw(st.integers(0, len(text))) for _ in range(2))
        length = draw(st.sampled_from([0, 0, 1, 3, 40]))
        insert = draw(st.sampled_from(["", text[other : other + 30], *words]))
        text = text[:start] + insert + text[start + length :]
    return text
