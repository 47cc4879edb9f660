"""Update Metrics's block, and what its runs and its refusals share."""

from typing import Any

from suite.blocks import _bayes as shared
from suite.blocks._names import FAMILY
from suite.cases import NEAR_ZERO, Block
from suite.oracles.losses import update_metrics

BLOCK = Block(
    f"{FAMILY}/Update_Metrics",
    update_metrics,
    f"{shared.SCORES_SOURCE}, and each mean summed afresh from its losses",
    {"metrics": NEAR_ZERO},
)
WINDOW = "Metrics Window Size"
CHUNKS = {"Chunks": "on"}
IN_COLUMNS = {"Observations In": "columns"}


def metric_over(name: str, window: int) -> dict[str, Any]:
    return {"Metric": name, WINDOW: window}
