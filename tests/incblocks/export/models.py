"""Models to export, each with the rows that it then meets."""

import functools
from typing import NamedTuple

import numpy as np

import incblocks as ib
from incblocks.export.exporting import model_files
from incblocks.kernels.score_transforms import TRANSFORM_CODES
from incblocks.learners.model import Model
from tests.incblocks.diagram.sketch import stream
from tests.incblocks.export.running import as_csv, library_lines

TEXT = ("low", "mid", "high")
PERIODS = {"metrics_warmup_period": 10, "metrics_window_size": 8}


class Scenario(NamedTuple):
    model: Model
    rows: list
    weighted: bool = False

    def files(self, to, name):
        return model_files(self.model, to, name, self.weighted, None) | {"rows.csv": as_csv(self.rows)}

    def expected(self):
        return library_lines(*self)


def scenario(labels=(1, 2, 3), learned=35, length=60, width=3, shape=None, weighted=False, **options):
    """The model has learned some clean rows, and the rest have faults among them."""
    X, classes = stream(learned + length, seed=1, labels=(0, 1, 2), width=width)
    if len(labels) > 3:
        classes[::2] += 3
    X, y = shape(X) if shape else X, [labels[int(k) % len(labels)] for k in classes]
    if "max_num_classes" not in options:
        options["class_names"] = labels
    model = ib.NaiveBayesClassifier(num_predictors=width, **PERIODS | options)
    ib.evaluate(model, X[:learned], y[:learned])
    weights = [[(1.0, 0.25, 3.0, 0.0, 1e-3, -1.0, np.nan)[i % 7]] * weighted for i in range(len(X))]
    rows = [[*x, *w, label] for x, w, label in zip(X.tolist(), weights, y, strict=True)][learned:]
    is_text = isinstance(labels[0], str)
    faults = [(0, np.nan), (1, np.inf), (-1, "stray" if is_text else 99), (-1, None), (0, -1e101), (1, 0.5)]
    faults += [] if is_text else [(-1, -np.inf)]
    for number, row in enumerate(rows[20::5]):
        column, value = faults[number % len(faults)]
        row[column] = value
    return Scenario(model, rows, weighted)


def long_scenario(length):
    return scenario(
        TEXT,
        310,
        length,
        7,
        metrics=["classiferror", "hinge"],
        metrics_warmup_period=60,
        metrics_window_size=100,
    )


def rescaled(scale, offset):
    x = np.array([1.0, 2.0, 3.0, 7.0, 8.0, 9.0]) * scale + offset
    model = ib.NaiveBayesClassifier(class_names=[10, -3]).fit(x, [10, 10, 10, -3, -3, -3])
    # With no label, a step only predicts.
    return Scenario(model, [[value * scale + offset, None] for value in (2, 8, 4.9, 5.2)])


@functools.cache
def short_scenarios():
    losses = ["classiferror", "binodeviance", "exponential", "hinge", "logit", "quadratic"]
    return {
        "several_metrics": scenario(metrics=losses, width=5),
        "booleans": scenario((False, True), prior="uniform", score_transform="invlogit"),
        "weights": scenario((10, -3, 0.5), weighted=True),
        "costs": scenario(
            TEXT, prior=[1, 2, 3], cost=[[0, 1, 4], [2, 0, 1], [5, 1, 0]], metrics="classiferror"
        ),
        "never_fitted": scenario(TEXT, learned=0),
        "discovered": scenario((7, -2, 4), learned=1, max_num_classes=3),
        "discovered_from_nothing": scenario(learned=0, max_num_classes=5, prior="uniform"),
        "multinomial": scenario(distribution_names="mn", shape=lambda X: np.round(np.abs(X))),
        "categorical": scenario(
            (1, 2, 3, 4, 5), learned=6, width=18, distribution_names="mvmn", shape=np.round
        ),
        "mixed": scenario(
            TEXT, learned=6, distribution_names=["normal", "mvmn", "normal"], shape=lambda X: np.round(2 * X)
        ),
    }


@functools.cache
def transform_scenarios():
    return {name: scenario(length=25, score_transform=name) for name in TRANSFORM_CODES}


@functools.cache
def digit_scenarios():
    return {"plain": rescaled(1, 0), "tiny": rescaled(1e-8, 0), "timestamps": rescaled(1, 1.7e9)}
