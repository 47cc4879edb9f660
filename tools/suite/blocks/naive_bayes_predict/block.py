"""Naive Bayes Predict's block, and what its runs and its refusals share."""

from suite.blocks import _bayes as shared
from suite.blocks._names import FAMILY
from suite.cases import NEAR_ZERO, Block
from suite.oracles.scoring import predict
from suite.signals import Signals
from suite.streams import scored_stream

BLOCK = Block(
    f"{FAMILY}/Naive_Bayes_Predict",
    predict,
    shared.SCORES_SOURCE,
    {"score": NEAR_ZERO, "cost": NEAR_ZERO},
)
SCORE, COST = {"Show Score Output": "on"}, {"Show Cost Output": "on"}


def stream_to_predict(
    seed: int, steps: int, rows: int = 1, predictors: int = 2, count: int = 3, is_warm: int = 1
) -> Signals:
    inputs = scored_stream(seed, steps, rows, predictors, range(count), is_warm)
    return {"mdl": inputs["mdl"], "x": inputs["x"]}
