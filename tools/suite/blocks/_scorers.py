"""One run for both Update Metrics and Per Observation Loss."""

from collections.abc import Iterator
from typing import Any

from suite.blocks._names import WEIGHTS_ON
from suite.blocks.per_observation_loss import BLOCK as LOSS
from suite.blocks.update_metrics import BLOCK as METRICS
from suite.cases import Case
from suite.streams import weights

IN_CHUNKS = {"Chunks": "on", "Metrics Window Size": 3} | WEIGHTS_ON


def both_blocks(name: str, title: str, rules: str, loss: str, inputs: dict[str, Any]) -> Iterator[Case]:
    """`inputs` has chunks of two."""
    prior = inputs["mdl"].fields.get("Prior")
    names = {"Class Names": [1, 2]} if prior and prior.shape[0] == 2 else {}
    weighted = inputs | {"w": weights(5, inputs["x"].steps, 2)}
    yield METRICS.runs(name, title, f"{rules} metrics.chunks", weighted, names | IN_CHUNKS | {"Metric": loss})
    if loss != "mincost":
        yield LOSS.runs(
            name, title, rules, inputs, names | {"Loss Function": loss.replace("mse", "squarederror")}
        )
