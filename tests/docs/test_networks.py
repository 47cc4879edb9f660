"""Runs the network page's scripts, and holds the page's chunks and figures to them."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot

import incblocks as ib

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "networks.md").read_text(encoding="utf-8")
CHUNKS = np.arange(1, 144)
SOLVERS = {
    "L-BFGS": "minibatch-lbfgs",
    "FreeRex, `coordinate-wise`": "freerex",
    "FreeRex, `l2-norm`": ib.training_options("freerex", update_method="l2-norm"),
}


@pytest.mark.parametrize(
    ("name", "tuning", "warm", "window", "metrics"),
    [
        ("lbfgs", 20, 40, 4, ["MeanSquaredError"]),
        ("freerex", 0, 20, 10, ["MeanSquaredError", "MeanAbsoluteError"]),
    ],
)
def test_an_example_passes_through_its_periods(name, tuning, warm, window, metrics, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trace = runpy.run_path(str(DOCS / "examples" / "networks" / f"{name}.py"), run_name="__main__")["run"](0)
    pyplot.close("all")
    (plot,) = tmp_path.iterdir()
    assert f"(../build/plots/{plot.name})" in PAGE
    assert trace.num_training_observations.tolist() == (50 * np.maximum(CHUNKS - tuning, 0)).tolist()
    assert list(trace.metrics) == metrics
    for history in trace.metrics.values():
        assert CHUNKS[~np.isnan(history.cumulative)].tolist() == list(range(warm + 1, 144))
        refreshed = CHUNKS[np.diff(np.nan_to_num(history.window), prepend=0) != 0]
        assert refreshed.tolist() == list(range(warm + window, 144, window))


@pytest.mark.parametrize("name", SOLVERS)
def test_the_errors_and_sizes_are_those_on_the_page(name):
    def network(**options):
        return ib.NeuralNetworkRegressor(training_options=SOLVERS[name], num_responses=1, **options)

    def errors(random_state):
        X, y = ib.streams.RobotArm(random_state=random_state).take(7150)
        squares = (ib.evaluate(network(random_state=random_state), X, y, 50).predictions - y) ** 2
        return squares[50:1000].mean(), squares[1000:2000].mean(), squares[-2000:].mean()

    rows = re.findall(rf"^\| {re.escape(name)} \|(.*)", PAGE, re.MULTILINE)
    accuracy, state = ([float(number) for number in re.findall(r"[\d.]+", row)] for row in rows)
    # The last bit of NumPy's sine differs between machines, and training magnifies it.
    assert np.median(list(map(errors, range(5))), axis=0) == pytest.approx(accuracy, rel=0.15)
    sizes = [network(num_predictors=width)._engine.state.nbytes / 1000 for width in (8, 60)]
    assert sizes == pytest.approx(state, rel=0.05)
