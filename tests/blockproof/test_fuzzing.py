"""Whatever is done to a description, a formula or a diagram, the checker ends with a report."""

import contextlib
import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blockproof.claims.expressions import evaluate
from blockproof.claims.notation import find_formulas
from blockproof.library import load_library
from blockproof.settings import load_settings
from tests.fuzzing import EXAMPLES, FUZZING, edited, edited_text

MARKUP = [
    "<",
    ">",
    "</li>",
    "<li>",
    "<ul>",
    "<b>",
    "</b>",
    "<h4>",
    "<code>",
    "<![",
    "<!--",
    "<?",
    "&#x110000;",
    "&",
]
PROSE = [
    "(",
    ")",
    "[",
    "]",
    "[1,",
    " – ",
    ". ",
    "default ",
    "at most ",
    "1e999",
    "9" * 5000,
    "-",
    "²",
    "٣",
    "\0",
    "é",
]
CODE = [
    '"',
    "'",
    '"""',
    "\\",
    "\\x",
    "\\U99999999",
    "\\ud800",
    "\\N{",
    'R"(',
    "/*",
    "\n",
    "\r",
    "\t",
    "\f",
    "\u2028",
]
REST = [
    "`",
    "``",
    "*",
    "|",
    "_",
    "::",
    ".. math:: \\",
    ":math:`\\frac`",
    "\n    ---\n",
    "\n    Parameters\n    ---\n",
]
SIGNS = [
    *"()[]|^*/+−=,_²√½<≤",
    "max",
    "min(",
    "log",
    "1e999",
    "9" * 400,
    "٣",
    "_(k-1)",
    "the largest ",
    "()",
    "**",
]
FORMULAS = [
    "y = log(1 + e^(−2s))",
    "y[k] = max(0, 1 − s) + r y[k−1]",
    "y += |s − r|² / √(2π)",
    "s ≤ min(r, y)",
]
SOURCES = {
    "python": (Path(__file__).parent / "fake_library/fakeblocks/mean_fit.py", "DESCRIPTION_HTML"),
    "numpydoc": (Path(__file__).parent / "description/docstring_blocks.py", "Lag"),
    "cpp": (Path(__file__).parents[2] / "examples/cpp-blocks/blocks/smoother.cpp", "DESCRIPTION_HTML"),
}


def codes_found(folder):
    report = load_library(load_settings(folder), cached=False).report
    return frozenset(finding.rule.code for finding in (*report.findings, *report.blind_spots))


def fuzz(fake, file, texts, count):
    @settings(FUZZING, max_examples=count)
    @given(texts)
    def check(text):
        (fake.folder / file).write_text(text, encoding="utf-8", newline="")
        outcomes.add(codes_found(fake.folder))

    outcomes = set()
    check()
    assert len(outcomes) > 1, "the edits never reached the checker"


def without_adapter(fake, change=lambda block: None):
    manifest = fake.manifest_json()
    for block in manifest["blocks"]:
        change(block)
    (fake.folder / "manifest.json").write_text(json.dumps(manifest))
    (fake.folder / "blockproof.toml").write_text('manifest = "manifest.json"\ndiagrams = "diagrams"\n')


@pytest.mark.parametrize("count", EXAMPLES)
@pytest.mark.parametrize("kind", SOURCES)
def test_a_description_in_any_source(fake, kind, count):
    source, symbol = SOURCES[kind]
    description = {"file": source.name, "format": kind, "symbol": symbol}
    without_adapter(
        fake, lambda block: block["type"].endswith("Fit") and block.update(description=description)
    )
    words = MARKUP + PROSE + CODE + (REST * 3 if kind == "numpydoc" else [])
    fuzz(fake, source.name, edited_text(source.read_text(encoding="utf-8"), words), count // 2)


@pytest.mark.slow
def test_a_description_whose_claims_are_run(fake):
    file = "fakeblocks/gain.py"
    before, html, after = re.split(r"(?s)(<h3>.*</p>)", (fake.folder / file).read_text(encoding="utf-8"))
    edits = edited_text(html, [word for word in PROSE + SIGNS + FORMULAS if word != "\0"])
    # The adapter must still be able to import the module.
    texts = edits.map(lambda text: before + text + after).filter(is_python)
    fuzz(fake, file, texts, 60)


def is_python(text):
    with contextlib.suppress(SyntaxError):
        return bool(compile(text, "", "exec"))


@pytest.mark.parametrize("count", EXAMPLES)
def test_a_diagram(fake, count):
    without_adapter(fake)
    file = "diagrams/distance.json"
    fuzz(fake, file, edited(json.loads((fake.folder / file).read_text())).map(json.dumps), count // 2)


@pytest.mark.parametrize("count", EXAMPLES)
def test_a_formula_that_is_found_can_be_worked_out(count):
    @settings(FUZZING, max_examples=3 * count)
    @given(st.sampled_from(FORMULAS).flatmap(lambda text: edited_text(text, SIGNS)))
    def check(text):
        for formula in find_formulas(text, "sry".__contains__):
            with np.errstate(all="ignore"):
                shapes.add(evaluate(formula.right, lambda _: np.full((4, 2, 3), -0.5)).ndim)

    shapes = set()
    check()
    assert shapes == {3}
