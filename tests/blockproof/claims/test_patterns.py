"""The index may pass over a text only if the pattern cannot match it."""

import gc
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.banks import TUNING, read_bank
from blockproof.claims import kinds  # noqa: F401
from blockproof.claims.patterns import Pattern, cue_bits, open_ways


@pytest.mark.parametrize(
    ("source", "tried", "passed_over"),
    [
        (r"keeps? (?:its |the )?state", "state to keep", "it keeps the count"),
        (r"has no (?:state|memory)|stateless", "a memory has no end", "it has memory"),
        (r"(?<!not )verified(?! twice)", "not verified twice", "not twice"),
        (r"(?<=the )end", "end the run", "an end"),
        (r"\[\d+,[a-z]\]", "],7[", "[n;p]"),
        (r"\b(?:on|off) ?\d", "(on 1)", "upon 1"),
        (r"a{0,2}b{2}c*", "b", "ac"),
    ],
)
def test_only_text_with_the_words_is_tried(source, tried, passed_over):
    bits = Pattern(source).bits
    assert (bool(bits & open_ways(tried)), bool(bits & open_ways(passed_over))) == (True, False)


def test_cues_begin_words_and_may_be_needed_together():
    bits = cue_bits("reset clear & window =")
    texts = ["Resets (Window).", "self-clearing y=1", "A preset window.", "It resets."]
    assert [bool(bits & open_ways(text)) for text in texts] == [True, True, False, False]


_ATOMS = st.sampled_from(
    [
        r"(?<!\w)",
        "[-+]",
        "(?=b)",
        "^",
        "a",
        "b",
        "ab ",
        " c",
        "-",
        r"\.",
        "[ab|(]",
        r"\d",
        r"\b",
        "(?<=a)",
        "(?!b)",
    ]
)
_SOURCES = st.recursive(
    _ATOMS,
    lambda inner: st.builds(
        "(?:{}{}{}){}".format, inner, st.sampled_from(["", "|"]), inner, st.sampled_from(["", "?", "{1,2}"])
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(_SOURCES, st.lists(st.text("abc -.1", max_size=8), min_size=10, max_size=10))
def test_any_pattern_finds_what_re_finds(source, texts):
    pattern = Pattern(source)
    assert [pattern.findall(text) for text in texts] == [re.findall(source, text) for text in texts]


def test_no_recognisers_pattern_is_kept_from_a_match():
    patterns = [(each.bits, re.compile(each.pattern)) for each in gc.get_objects() if type(each) is Pattern]
    texts = sorted({each.text.lower() for each in read_bank(TUNING)})[::3]
    assert len(patterns) > 20
    for text in texts:
        ways = open_ways(text)
        assert [each.pattern for bits, each in patterns if not bits & ways and each.search(text)] == []
