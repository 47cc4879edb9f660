"""Wordings that look like a claim and do not make it, each beside one that does."""

from pathlib import Path

import pytest

from blockproof.claims.kinds.exports import targets
from blockproof.claims.kinds.ports import ports
from blockproof.claims.kinds.refusals import refusals
from blockproof.claims.kinds.resets import reset
from blockproof.claims.reading import Reading
from blockproof.claims.sentences import split
from blockproof.claims.vocabulary import Vocabulary
from blockproof.description import SourceText
from blockproof.manifest import Block, Config, Port

BLOCK = Block(
    "Learning/Fit",
    ports=(
        *(Port(name, "in", "double", ("N", 1)) for name in ("y", "enable", "reset")),
        *(Port(name, "out", "double") for name in ("status", "label")),
        Port("score", "out", "double", enabled_when={"Show Extras": "on"}),
    ),
    configs=(Config("Show Extras", "off", ("off", "on")),),
    exports=("C",),
)


def read(recogniser, text):
    [sentence] = split(None, SourceText.of_file(text, Path("fit.c")))
    return [claim.reading for claim in recogniser.read(Reading(Vocabulary(BLOCK, [sentence]), sentence))]


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("While enable is 0 and no reset comes, status stays where it was.", []),
        ("Without a reset, status stays where it was.", []),
        ("If reset is not raised, status remains.", []),
        ("The block keeps status until the next reset.", []),
        ("When a reset comes, status stays where it was.", ["a reset keeps `status`"]),
        ("No reset clears status.", ["a reset keeps `status`"]),
    ],
)
def test_a_reset_that_does_not_come(text, claims):
    assert read(reset, text) == claims


@pytest.mark.parametrize(
    ("condition", "claims"),
    [
        ("with more than one column", ["`y` with more than one column"]),
        ("with fewer than 2 rows", []),
        ("with more than two distinct values", []),
        ("with zero rows", []),
        ("that is more than one", ["a run is refused when `y` is more than one"]),
    ],
)
def test_a_count_is_not_a_value(condition, claims):
    assert read(refusals, f"The block refuses a y {condition}.") == claims


@pytest.mark.parametrize(
    ("rest", "port"),
    [
        ("adds a port and leaves the labels unchanged", None),
        ("adds a port, and label stays as it is", None),
        ("leaves label alone and adds a port", None),
        ("adds the score port but does not change label", "score"),
        ("adds score and the label port", "label"),
    ],
)
def test_a_port_in_another_clause_is_not_the_one_added(rest, port):
    claims = [f"`{port}` is there when `Show Extras` is on"] if port else []
    assert read(ports, f"Turning on Show Extras {rest}.") == claims


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("Asking for Verilog ends the export with a message that names this block.", []),
        ("An export to Verilog halts at this block.", []),
        ("An export to Verilog stops and writes no file.", []),
        ("An export to Verilog stops with a message.", ["it does not export to Verilog"]),
        ("An export to Verilog does not fail.", ["it exports to Verilog"]),
    ],
)
def test_an_export_that_ends_is_not_one_that_works(text, claims):
    assert read(targets, text) == claims
