"""Every refusal that a block declares is provoked here, each beside a job that differs only in being valid."""

from functools import partial

import numpy as np
import pytest

from incblocks.blocks.core.registry import block_types
from incblocks.diagram.jobs import run_job
from tests.incblocks.blocks.signals import bus_of, job, matrix, model_bus
from tests.incblocks.diagram.sketch import (
    COMPARE,
    CREATOR,
    DELAY,
    FIT,
    LOSS,
    METRICS,
    PREDICT,
    SELECTOR,
    TYPES,
)

ONE, BUS = matrix(1), model_bus()
COLUMN, ROW = matrix([[1], [2]]), matrix([1, 2])
SWITCHED_ON = {"Show Weights Input": "on", "Show Reset Input": "on"}
# Each block's configs and inputs in a job that runs.
VALID = {
    "Constant": ({}, {}),
    "Inport": ({}, {"data": ONE}),
    "Outport": ({}, {"u": ONE}),
    DELAY: ({}, {"u": ONE}),
    COMPARE: ({}, {"u": ONE}),
    CREATOR: ({}, {"a": ONE, "b": ONE}),
    SELECTOR: ({"Output Signals": ["Prior"]}, {"bus": BUS}),
    FIT: (SWITCHED_ON, {"x": ONE, "y": ONE, "w": ONE, "reset": ONE}),
    PREDICT: ({}, {"mdl": BUS, "x": ONE}),
    LOSS: ({}, {"mdl": BUS, "x": ONE, "y": ONE}),
    METRICS: (SWITCHED_ON, {"mdl": BUS, "x": ONE, "y": ONE, "w": ONE, "reset": ONE}),
}
DETECT, AWARE, CODES_FIT = "Detect_Drift", "Drift_Aware_Fit", "ECOC_Classification_Fit"
CODES_PREDICT, NETWORK_PREDICT = "ECOC_Classification_Predict", "Neural_Network_Classification_Predict"
FITS = [kind for kind in TYPES if kind.endswith("_Fit")]
PREDICTS = [kind for kind in TYPES if kind.endswith("_Predict")]
READERS = [*PREDICTS, LOSS, METRICS]
LEARNERS = [*FITS, *READERS]


def among(kinds, *words):
    return [kind for kind in kinds if any(word in kind for word in words)]


BINARY = among(LEARNERS, "Linear_Classification", "Kernel_Classification")
REGRESSORS = among(LEARNERS, "Regression")
MULTICLASS = [kind for kind in LEARNERS if kind not in BINARY + REGRESSORS]
CLASSIFIER_FITS = [kind for kind in FITS if kind not in REGRESSORS]
BANK_FITS = among(FITS, "Linear", "Kernel", "ECOC")
VALID |= dict.fromkeys(FITS, VALID[FIT])
VALID |= {
    kind: ({}, {"mdl": partial(bus_of, kind.replace("Predict", "Fit"), CanPredict=[1]), "x": ONE})
    for kind in PREDICTS
    if kind != PREDICT
}
VALID[DETECT] = (
    {"Show Weights Input": "on", "Show Enable Input": "on"},
    {"x": ONE, "reset": ONE, "w": ONE, "enable": ONE},
)
# Where one change is not enough, a refused or accepted value is a pair: other configs or inputs, and the value.
SQUARES = partial(bus_of, "Linear_Regression_Fit", {"Learner": "leastsquares"})
RASH = {"Solver": "sgd", "Batch Size": 1, "Estimation Period": 0, "x": matrix([[2], [3]])}
RASH |= {"Learn Rate Schedule": "constant", "y": COLUMN, "w": COLUMN}
BAD_NAMES = [
    [1],
    [1, 2, 2],
    [0, -0.0, 1],
    [1, 2, np.inf],
    [1, 2, np.nan],
    [1, 2, "3"],
    [1, 2, True],
    "[1 2 3]",
]
BAD_NAMES += [[[1, 2], [3, 4]], [1, 2**53, 2**53 + 1], [1, 2, 1e101], list(range(1001))]
# The blocks, the code, the config or input that is changed, values that are refused, and values that are not.
RULES = [
    (VALID, "sampling-time", "Sampling Time (s)", [0.25, 0.01, "0.1", np.nan], [0.3, 0, -0.25, 1e100]),
    (VALID, "bad-config", "Gain", [1], []),
    (VALID, "bad-input", "extra", [ONE], []),
    (BINARY, "class-names", "Class Names", [[1], [1, 1], [1, 2, 3]], [[[2], [1]]]),
    (MULTICLASS, "class-names", "Class Names", BAD_NAMES, [[-1, 1, 0.5], [[3], [2], [1]], [1, 2, 1e100]]),
    (LEARNERS, "x-shape", "x", [BUS], [matrix(1, element="bool")]),
    ([METRICS], "x-shape", "x", [COLUMN], [ONE]),
    ([*FITS, LOSS, METRICS], "y-shape", "y", [COLUMN, BUS], [matrix(np.nan)]),
    ([FIT, AWARE, LOSS, METRICS], "y-shape", "y", [ROW], [ONE]),
    ([AWARE, LOSS, METRICS], "y-shape", "Multiple Responses", [({"y": ROW}, "on")], ["on"]),
    ([*FITS, METRICS, DETECT], "w-shape", "w", [ROW, COLUMN], [matrix(2)]),
    ([*FITS, METRICS, DETECT], "reset-shape", "reset", [ROW, BUS], [matrix(0, element="bool")]),
    (
        [*FITS, METRICS, DETECT],
        "bad-weight",
        "w",
        [matrix(-1), matrix(np.inf), matrix(1e101)],
        [matrix(0), matrix(1e100)],
    ),
    ([*FITS, *PREDICTS, LOSS], "infinite-predictor", "x", [matrix(-np.inf), matrix(1e101)], [matrix(-1e100)]),
    ([LOSS], "unknown-label", "y", [matrix(4), matrix(np.inf)], [matrix(3)]),
    (READERS, "wrong-bus", "x", [ROW], [ONE]),
    ([kind for kind in PREDICTS if kind != PREDICT], "wrong-bus", "mdl", [ONE, BUS], []),
    (
        [PREDICT, LOSS, METRICS],
        "wrong-bus",
        "mdl",
        [
            ONE,
            partial(bus_of, "Linear_Classification_Fit"),
            model_bus(width=2),
            model_bus(means=(0, 1), prior=(1, 0)),
        ],
        [BUS],
    ),
    (
        [PREDICT, NETWORK_PREDICT, METRICS],
        "cost",
        "Cost",
        [[[0, 1], [1, 0]], [[0], [1, 2]], [[-1] * 3] * 3],
        [[[0] * 3] * 3],
    ),
    ([METRICS], "window-size", "Metrics Window Size", [0, -1, 2.5, True, "5", [5], np.inf], [1, 5.0]),
    ([METRICS], "too-large", "Metrics Window Size", [2**27 + 1, 2**53], [10**6]),
    ([METRICS], "bad-config", "Metric", ["squarederror", "Hinge", 1], ["hinge"]),
    ([LOSS], "bad-config", "Loss Function", ["mincost"], ["logit"]),
    (
        [METRICS],
        "metric",
        "Metric",
        [
            "mse",
            "crossentropy",
            ({"mdl": SQUARES}, "epsiloninsensitive"),
            ({"mdl": partial(bus_of, CODES_FIT)}, "hinge"),
        ],
        [({"mdl": SQUARES}, "mse")],
    ),
    ([LOSS], "metric", "mdl", [SQUARES], [partial(bus_of, CODES_FIT)]),
    (
        [LOSS],
        "infinite-response",
        "y",
        [({"mdl": SQUARES, "Loss Function": "squarederror"}, matrix(np.inf))],
        [],
    ),
    (among(FITS, "Regression"), "infinite-response", "y", [matrix(np.inf), matrix(-1e101)], [matrix(1e100)]),
    (
        [AWARE],
        "infinite-response",
        "y",
        [({"Base Learner": "linear-regression"}, matrix(np.inf))],
        [matrix(np.inf)],
    ),
    (BANK_FITS, "diverged", "Learn Rate", [(RASH, 1e100)], [(RASH, 1e-100)]),
    (
        [AWARE],
        "diverged",
        "Base Learner",
        [(RASH | {"Learn Rate": 1e100}, "linear-regression")],
        [({"Solver": "sgd"}, "linear-regression")],
    ),
    (
        [kind for kind in FITS if kind != FIT],
        "learner-options",
        "Mu",
        [[0], ({"Sigma": [1, 1]}, [0, 0]), "0"],
        [[]],
    ),
    (BANK_FITS, "learner-options", "Batch Size", [5, ({"Solver": "sgd"}, 0)], [({"Solver": "asgd"}, 5)]),
    (
        [CODES_FIT],
        "learner-options",
        "Coding Matrix",
        [[[1], [-1], [0]], ({"Coding": "custom"}, [[1], [1, 0], [-1]])],
        [({"Coding": "custom"}, [[1, 1], [-1, 0], [0, -1]])],
    ),
    (
        [AWARE],
        "learner-options",
        "Network Batch Size",
        [({"Base Learner": "linear-regression", "Solver": "sgd"}, 5)],
        [({"Base Learner": "neural-network-regression"}, 5)],
    ),
    (among(FITS, "Network"), "learner-options", "History Size", [0, ({"Network Solver": "freerex"}, 3)], [3]),
    (among(FITS, "Network"), "too-large", "Layer Sizes", [[10**5, 10**5]], [[2, 2]]),
    (among(FITS, "Kernel"), "too-large", "Num Expansion Dimensions", [10**9], [1]),
    (
        [CODES_PREDICT],
        "binary-loss",
        "Binary Loss",
        ["quadratic", ({"Decoding": "votes"}, "hinge")],
        ["hamming"],
    ),
    ([AWARE], "drift-options", "Training Period", [-1, "never"], [0, "inf"]),
    ([AWARE, DETECT], "detector", "Forgetting Factor", [0.5], [0.05]),
    ([AWARE, DETECT], "detector-warmup", "Detector Warmup Period", [-1, 0.5], [0]),
    ([DETECT], "x-shape", "x", [ROW, BUS], [ONE]),
    ([DETECT], "enable-shape", "enable", [ROW], [ONE]),
    ([DETECT], "bad-value", "x", [matrix(0.5)], [matrix(np.nan)]),
    (CLASSIFIER_FITS, "prior", "Prior", ["custom", ({"Prior Values": [1] * 4}, "custom")], ["uniform"]),
    (CLASSIFIER_FITS, "prior", "Prior Values", [[1, 1, 1], [-1, 1, 1]], [[]]),
    (FITS, "warmup-period", "Metrics Warmup Period", [-1, 0.5], [0, 3.0]),
    (FITS, "initial-model", "Initial Model", ["no such file.json", __file__, ".", "\0", 3], [""]),
    (["Constant"], "bad-config", "Constant Value", [[], [[1], [2, 3]], np.nan, 1e101], [1e100]),
    (["Inport"], "data-shape", "data", [ROW, BUS], [matrix(np.inf)]),
    (["Inport"], "columns", "Columns", [["a", "b"], [""], "a"], [["a"]]),
    ([COMPARE], "bad-input", "u", [BUS], [COLUMN]),
    ([DELAY], "initial-condition", "Initial Condition", [[1, 2], [[1], [2, 3]], "0"], [[[7]]]),
    ([CREATOR], "signal-names", "Signal Names", [[], ["a", "a"], ["a.b"], [""]], [["b", "a"]]),
    ([SELECTOR], "output-signals", "Output Signals", [[], ["Prior", "Prior"]], [["IsWarm", "Prior"]]),
    ([SELECTOR], "missing-field", "Output Signals", [["prior"], ["Distr"]], [["DistrStd"]]),
    ([SELECTOR], "missing-field", "bus", [ONE], [BUS]),
]
CASES = [(kind, *rule) for kinds, *rule in RULES for kind in kinds]


def changed(kind, name=None, value=None):
    """A Fit block's bus is given as a function, so that collecting these tests compiles nothing."""
    others, value = value if isinstance(value, tuple) else ({}, value)
    configs, inputs = VALID[kind]
    given = configs | inputs | others | ({name: value} if name else {})
    given = {key: each() if callable(each) else each for key, each in given.items()}
    signals = {port: signal for port, signal in given.items() if isinstance(signal, dict)}
    return job(kind, {key: each for key, each in given.items() if key not in signals}, **signals)


@pytest.mark.parametrize(
    ("kind", "code", "name", "refused", "accepted"), CASES, ids=["-".join(case[:3]) for case in CASES]
)
def test_refusal(kind, code, name, refused, accepted):
    for value in refused:
        result = run_job(changed(kind, name, value))
        assert (result["status"], result.get("code")) == ("refused", code), value
        assert result["reason"].startswith(kind.replace("_", " "))
    for value in accepted:
        assert run_job(changed(kind, name, value))["status"] == "ok", value


@pytest.mark.parametrize("kind", VALID)
def test_a_run_that_is_too_long_is_refused(kind):
    assert run_job(changed(kind))["status"] == "ok"
    assert run_job(changed(kind) | {"steps": 10**12})["code"] == "too-large"


@pytest.mark.parametrize(
    ("u", "start"), [(BUS, 1), (matrix(1, element="bool"), 2), (matrix(1, element="uint16"), 0.5)]
)
def test_a_delay_cannot_start_from_a_value_that_its_input_could_not_have(u, start):
    assert run_job(job(DELAY, {"Initial Condition": start}, u=u))["code"] == "initial-condition"
    assert run_job(job(DELAY, u=u))["status"] == "ok"


def test_the_refusals_provoked_here_are_exactly_those_declared():
    provoked = {(TYPES[kind], code) for kind, code, *_ in CASES} | {
        (TYPES[kind], "too-large") for kind in VALID
    }
    declared = {
        (name, refusal.code) for name, block in block_types().items() for refusal in block.all_refusals()
    }
    assert provoked == declared, (
        "each block needs a job in VALID, and each refusal of its own a line in RULES"
    )
