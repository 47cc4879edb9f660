"""The ports, configs and refusals that the learner blocks have in common."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from incblocks.blocks.core.bridge import Bridge
from incblocks.blocks.core.configs import NUMBER, OFF_ON, as_matrix
from incblocks.blocks.core.declarations import Config, Port, Refusal, RefusedError, Term
from incblocks.blocks.core.signals import describe_shape
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.classifier_options import default_cost
from incblocks.learners.options import MAX_CLASSES

X_SHAPE = Refusal("x-shape", "x does not have the shape that the configs call for")
Y_SHAPE = Refusal("y-shape", "y does not have a row for each observation, with its label or its responses")
W_SHAPE = Refusal("w-shape", "w does not have one weight for each observation, in a column")
RESET_SHAPE = Refusal("reset-shape", "reset is not a scalar")
BAD_CLASS_NAMES = Refusal(
    "class-names", "Class Names is not a row or column of 2 to 1,000 distinct finite numbers"
)
BAD_COST = Refusal("cost", "Cost is neither empty nor a square matrix, 0 or more, with a row for each class")
INFINITE_X = Refusal("infinite-predictor", "in mid-run, a predictor is infinite, or above 1e100 in size")
INFINITE_Y = Refusal("infinite-response", "in mid-run, a response is infinite, or above 1e100 in size")
BAD_W = Refusal("bad-weight", "in mid-run, a weight is negative, infinite or above 1e100")

_COLUMN_ENTRY = {"type": "array", "items": NUMBER, "minItems": 1, "maxItems": 1}
CLASS_NAMES = Config(
    "Class Names",
    [1, 2, 3],
    schema={
        "type": "array",
        "minItems": 2,
        "maxItems": MAX_CLASSES,
        "uniqueItems": True,
        "anyOf": [{"items": NUMBER}, {"items": _COLUMN_ENTRY}],
    },
    accepts="a row or a column of 2 to 1,000 distinct finite numbers, none above 1e100 in size",
    refusal=BAD_CLASS_NAMES,
)
TWO_CLASS_NAMES = Config(
    CLASS_NAMES.name,
    [1, 2],
    schema={**CLASS_NAMES.schema, "maxItems": 2},
    accepts="a row or a column of two distinct finite numbers, neither above 1e100 in size",
    refusal=Refusal(
        BAD_CLASS_NAMES.code, "Class Names is not a row or column of two distinct finite numbers"
    ),
)
NON_NEGATIVE_ROW = {"type": "array", "items": {**NUMBER, "minimum": 0}}
COST = Config(
    "Cost",
    [],
    schema={"type": "array", "items": NON_NEGATIVE_ROW},
    accepts="empty, or a list of rows of numbers from 0 to 1e100",
    refusal=BAD_COST,
)
OBSERVATIONS_IN = Config("Observations In", "rows", choices=("rows", "columns"))
SHOW_WEIGHTS = Config("Show Weights Input", "off", choices=OFF_ON)
SHOW_RESET = Config("Show Reset Input", "off", choices=OFF_ON)
MULTIPLE_RESPONSES = Config("Multiple Responses", "off", choices=OFF_ON)
SYMBOLS = {"K": CLASS_NAMES.name}
SEVERAL = {MULTIPLE_RESPONSES.name: "on"}
IN_COLUMNS = {OBSERVATIONS_IN.name: "columns"}

X_INPUT = Port("x", "in", "double", ("n", "P"), refusal=X_SHAPE)
TURNABLE_X_INPUT = replace(X_INPUT, other_shapes=((IN_COLUMNS, ("P", "n")),))
Y_INPUT = Port("y", "in", "double", ("n", 1), refusal=Y_SHAPE)
WIDENABLE_Y_INPUT = replace(Y_INPUT, other_shapes=((SEVERAL, ("n", "Q")),))
W_INPUT = Port("w", "in", "double", ("n", 1), enabled_when={SHOW_WEIGHTS.name: "on"}, refusal=W_SHAPE)
RESET_INPUT = Port("reset", "in", "double", (1, 1), enabled_when={SHOW_RESET.name: "on"}, refusal=RESET_SHAPE)
IS_WARM_OUTPUT = Port("IsWarm", "out", "bool", (1, 1))

NEEDS_WORKSPACE_OBJECT = (
    "Simulink's block takes its learner as InitialLearner, the name of an object in the MATLAB workspace, "
    "and the script does not make that object from this block's configs."
)

NO_COUNTERPART = Bridge("none", caveat="We know of no such block in Simulink.")

# What a block gives where an object gives NaN.
NO_VALUE = -1.0

FAMILY = "Machine_Learning/Incremental_Learning"
PREDICT_TYPE = f"{FAMILY}/Naive_Bayes_Predict"
_SCORES = Term("score", PREDICT_TYPE, {"Show Score Output": "on"})
SCORE_TERMS = {
    "score": _SCORES,
    "s": replace(_SCORES, label="y", classes=CLASS_NAMES.name),
    "yfit": Term("yfit", f"{FAMILY}/Linear_Regression_Predict"),
}


def workspace_bridge(path: str) -> Bridge:
    """For a block whose counterpart, at this path, takes a learner object."""
    return Bridge("none", path, sample_time_parameter="SystemSampleTime", caveat=NEEDS_WORKSPACE_OBJECT)


def class_names(config: Mapping[str, Any]) -> Floats:
    names = np.array(config[CLASS_NAMES.name], dtype=np.float64).ravel()
    if len(set(names.tolist())) < len(names):
        raise RefusedError(BAD_CLASS_NAMES, "two of Class Names are the same in double precision")
    return names


def cost_matrix(config: Mapping[str, Any]) -> Floats | None:
    if not config[COST.name]:
        return None
    cost, count = as_matrix(COST, config[COST.name]), len(config[CLASS_NAMES.name])
    if cost.shape != (count, count):
        raise RefusedError(BAD_COST, f"Cost is {describe_shape(cost.shape)}, but there are {count} classes")
    # As the objects do, so that the two agree to the last bit.
    return None if np.array_equal(cost, default_cost(count)) else cost


def check_num_responses(columns: int, count: int, title: str) -> None:
    """`columns` is y's, and `count` the model's, which for a classifier is 1."""
    if columns != count:
        hint = f": turn {MULTIPLE_RESPONSES.name} on" * (columns == 1)
        raise RefusedError(Y_SHAPE, f"y has {columns} in a row, but {title} takes {count}{hint}")
