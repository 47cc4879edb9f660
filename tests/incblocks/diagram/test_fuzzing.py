"""An edited diagram either runs or is refused with one of our errors."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import incblocks as ib
from incblocks.blocks.core.manifest import manifest
from incblocks.diagram.document import Diagram
from incblocks.diagram.simulation import program_of
from tests.fuzzing import EXAMPLES, FUZZING, edited
from tests.incblocks.learners.interpreting import interpret

SAMPLES = sorted((Path(__file__).parents[3] / "samples" / "diagrams").glob("*.json"))


def with_defaults(path, blocks):
    """So that the edits reach every config, and not only those that the sample sets."""
    document = json.loads(path.read_text())
    for entry in document["blocks"]:
        configs = blocks[entry["type"]]["configs"]
        entry["configs"] = {
            each["name"]: each["default"] for each in configs if each["default"] is not None
        } | entry.get("configs", {})
    return document


def runs(document):
    try:
        made = program_of(Diagram(document))
        made.run(np.ones((2, made.input_width)))
    except ib.IncblocksError:
        return False
    return True


@pytest.mark.parametrize("count", EXAMPLES)
def test_any_edit(count, monkeypatch):
    interpret(monkeypatch)
    blocks = {block["type"]: block for block in manifest()["blocks"]}
    documents, outcomes = [with_defaults(path, blocks) for path in SAMPLES], set()

    @settings(FUZZING, max_examples=count)
    @given(st.sampled_from(documents).flatmap(edited))
    def check(document):
        outcomes.add(runs(document))

    with np.errstate(all="ignore"):
        assert all(map(runs, documents))
        check()
    assert outcomes == {True, False}
