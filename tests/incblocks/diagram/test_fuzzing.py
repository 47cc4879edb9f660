"""An edited diagram either runs or is refused with one of our errors."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import incblocks as ib
from incblocks.blocks.core.manifest import manifest
from incblocks.diagram.document import FORMAT, Diagram
from incblocks.diagram.simulation import program_of
from tests.fuzzing import EXAMPLES, FUZZING, edited
from tests.incblocks.learners.interpreting import interpret

SAMPLES = sorted((Path(__file__).parents[3] / "samples" / "diagrams").glob("*.json"))


def lone(block_type):
    """A block that learns, and is fed from outside."""
    inports = [
        {"name": "x", "type": "Sources/Inport", "configs": {"Shape": [1, 2]}},
        {"name": "y", "type": "Sources/Inport"},
    ]
    wires = [{"from": f"{port}.y", "to": f"Fit.{port}"} for port in "xy"]
    return {
        "format": FORMAT,
        "version": 1,
        "blocks": [*inports, {"name": "Fit", "type": block_type}],
        "wires": wires,
    }


def with_defaults(document, blocks):
    """So that the edits reach every config, and not only those that the sample sets."""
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
    documents = [json.loads(path.read_text()) for path in SAMPLES]
    documents += [lone(name) for name in blocks if name.endswith("_Fit")]
    documents, outcomes = [with_defaults(document, blocks) for document in documents], set()

    @settings(FUZZING, max_examples=count)
    @given(st.sampled_from(documents).flatmap(edited))
    def check(document):
        outcomes.add(runs(document))

    with np.errstate(all="ignore"):
        assert all(map(runs, documents))
        check()
    assert outcomes == {True, False}
