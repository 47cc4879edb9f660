"""Runs the drift page's scripts, and holds the page's counts to them."""

import re
import runpy
from pathlib import Path

import pytest
from matplotlib import pyplot

import incblocks as ib

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "drift.md").read_text(encoding="utf-8")
EXAMPLES = {
    "Abrupt": ("activity", {}),
    "Gradual": ("sine", {}),
    "Regression": ("regression", {}),
    "Regression with `estimation_period=1000`": ("regression", {"estimation_period": 1000}),
    "Regression with `input_bounds=(0, 50)`": ("regression", {"input_bounds": (0, 50)}),
}


def script(name, **options):
    return runpy.run_path(str(DOCS / "examples" / "drift" / f"{name}.py"), **options)


def table_row(example):
    cells = re.search(rf"^\| {re.escape(example)} \|(.*)", PAGE, re.MULTILINE)[1]
    return [float(number) for number in re.findall(r"[\d.]+", cells.replace(",", ""))]


def outcomes(example, random_states):
    """For each state: whether the drift was found, whether the loss recovered, and whether both."""
    (name, options), (first, last, limit, *_) = EXAMPLES[example], table_row(example)
    run = script(name)["run"]
    for random_state in random_states:
        trace = run(random_state, **options)
        drifts = trace.rows[trace.drift_status == ib.DriftStatus.DRIFT]
        is_found = ((first <= drifts) & (drifts <= last)).any()
        sums, start = trace.stream_loss.cumulative * trace.rows, trace.rows == trace.rows[-1] - 2000
        has_recovered = (sums[-1] - sums[start].item()) / 2000 < limit
        yield is_found, has_recovered, is_found and has_recovered


@pytest.mark.parametrize("example", list(EXAMPLES)[:3])
def test_an_example_finds_its_drift_and_writes_the_plot_that_the_page_shows(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script(EXAMPLES[example][0], run_name="__main__")
    pyplot.close("all")
    (plot,) = tmp_path.iterdir()
    assert f"(../build/plots/{plot.name})" in PAGE
    assert list(outcomes(example, [0])) == [(True, True, True)]


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES)
def test_the_counts_over_forty_random_states_are_those_on_the_page(example):
    counts = [sum(column) for column in zip(*outcomes(example, range(20)), strict=True)]
    counts.append(sum(both for *_, both in outcomes(example, range(20, 40))))
    assert counts == table_row(example)[3:]


def test_the_names_offered_to_matlab_users_exist():
    names = re.findall(r"`ib\.(streams\.)?(\w+)`", (DOCS / "from-matlab.md").read_text(encoding="utf-8"))
    assert len(names) > 15
    assert [name for module, name in names if not hasattr(ib.streams if module else ib, name)] == []
