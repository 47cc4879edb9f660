import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blockproof.pages.axes import time_axis, value_axis
from blockproof.pages.plots import Trace, plot
from blockproof.pages.step_table import step_table
from blockproof.pages.wiring import Part, draw

FINITE = st.floats(allow_nan=False, allow_infinity=False)


def scalar(*values):
    return Trace("y", "double", (1, 1), np.array(values, dtype=float).reshape(-1, 1))


def labels(axis):
    return [label for _, label in axis.ticks]


@pytest.mark.parametrize(
    ("low", "high", "whole", "expected"),
    [
        (-1, 0.4, False, ["−1", "−0.5", "0", "0.5"]),
        (0, 1, True, ["0", "1"]),
        (0, 0, True, ["0", "1"]),
        (0.3, 0.1 + 0.2, False, ["0", "0.1", "0.2", "0.3", "0.4"]),
        (1.7e9 + 1, 1.7e9 + 3, True, ["1700000001", "1700000002", "1700000003"]),
    ],
)
def test_ticks_are_round_numbers(low, high, whole, expected):
    assert labels(value_axis(low, high, whole=whole)) == expected


@pytest.mark.parametrize(
    ("rows", "is_field", "text"),
    [
        ([[1, -1, 0, 0.5]] * 2, True, "[1 -1; 0 0.5]"),
        ([[0] * 4] * 2, True, "all 0"),
        ([list(range(14))] * 2, True, "from 0 to 13"),
        ([[0] * 4] * 2, False, None),
        ([[0] * 4, [0, 0, 0, 1e-300]], True, None),
        ([[math.nan] * 4] * 2, True, None),
    ],
)
def test_only_a_bus_field_that_never_changes_is_given_in_words(rows, is_field, text):
    trace = Trace("mdl.Beta", "double", (2, len(rows[0]) // 2), np.array(rows, float), (), is_field)
    assert trace.steady_value == text


def test_time_ends_where_the_run_does():
    assert labels(time_axis(60 * 0.1)) == ["0", "1", "2", "3", "4", "5", "6"]


@settings(derandomize=True, max_examples=300)
@given(FINITE, FINITE)
def test_any_finite_values_fit_on_their_axis(a, b):
    axis = value_axis(min(a, b), max(a, b), whole=False)
    assert 0 <= axis.fraction(a) <= 1
    assert 0 <= axis.fraction(b) <= 1
    assert 1 <= len(set(labels(axis))) == len(axis.ticks) <= 8


def test_a_line_holds_each_value_and_breaks_at_a_missing_one():
    drawn = plot(scalar(0, 0, 1, math.nan, 1), 0.1)
    assert drawn.paths == ["M0 1000H400V0H600M800 0H1000"]
    assert drawn.notes == ["Gaps are NaN or infinite values."]
    assert plot(scalar(math.nan, math.inf), 0.1).paths == [""]


def test_caps_are_stated():
    wide = Trace("m", "double", (4, 4), np.zeros((501, 16)))
    drawn, table = plot(wide, 1), step_table([wide], 1)
    assert (len(drawn.paths), drawn.notes) == (12, ["Shows the first 12 of 16 elements."])
    assert (len(table.rows), table.groups[0][1][-1]) == (500, "(3,4)")
    assert table.notes == ["Shows the first 500 of 501 steps.", "Shows the first 12 elements of each signal."]


def test_boxes_do_not_overlap_and_wires_end_on_their_ports():
    stimuli = [Part("data", "Iris", [], ["x", "y"]), Part("reset", "Pulse", ["at: " + "9 " * 999], [""])]
    fit = Part("fit", "Fit", [], ["mdl"], {"x": ("data", "x"), "reset": ("reset", "")}, frozenset({"mdl"}))
    score = Part(
        "score", "Score", [], ["loss"], {"mdl": ("fit", "mdl"), "y": ("data", "y"), "w": ("gone", "")}
    )
    drawing = draw(stimuli, [fit, score])
    for a, b in itertools.combinations(drawing.boxes, 2):
        assert a.x + a.width < b.x or a.y + a.height < b.y
    assert all(box.y >= 0 and box.y + box.height < drawing.height for box in drawing.boxes)
    last = drawing.boxes[-1]
    ports = [(last.x, last.y + label.y) for label in last.labels if label.kind == "in"]
    assert [(wire.x, wire.y) for wire in drawing.wires[2:4]] == ports[:2]
    assert [wire.summary for wire in drawing.wires if wire.bus] == ["fit.mdl feeds score.mdl"]
