"""Update Metrics and Per Observation Loss, on the linear, kernel and ECOC buses."""

from collections.abc import Iterator
from typing import Any

from suite.blocks._banks import moving_bus, stream_for
from suite.blocks._names import MARGIN_LOSSES
from suite.blocks._refusals import infinite_response
from suite.blocks._scorers import both_blocks
from suite.blocks.per_observation_loss import BLOCK as LOSS
from suite.blocks.update_metrics import BLOCK as METRICS
from suite.cases import Case
from suite.kinds import ECOC, KERNEL, KERNEL_REGRESSOR, LINEAR, LINEAR_REGRESSOR, Kind
from suite.rules import Rule
from suite.signals import INFINITY, NAN, edited
from suite.streams import scored_stream

SECTION = "Losses of the other learners"
RULES = [
    Rule(
        "scoring.classifiers",
        "Update Metrics and Per Observation Loss read every learner's bus, and score as its Predict block does. The s "
        "of a loss is the true class's score after the transform. `classiferror` goes by the scores before it. A "
        "`Prior` of all zeros leaves each observation its own weight.",
        "One rule then serves every classifier, and a model with given coefficients has no prior until it is fitted.",
    ),
    Rule(
        "scoring.regressors",
        "On a regressor's bus `y` is a response, and `Class Names` is ignored. `mse`, which Per Observation Loss calls "
        "`squarederror`, is (y − yfit)². `epsiloninsensitive` is max(0, |y − yfit| − `Epsilon`). Each observation has "
        "its own weight in both figures. Update Metrics leaves out one whose response is NaN or above 1e100 in size. "
        "Neither block has a loss where the squared error is 1e300 or more.",
        "They are the standard definitions, under MathWorks' names.",
    ),
    Rule(
        "scoring.choices",
        "A loss that the bus's learner lacks is refused as `metric`. Regressors have only their two, and no classifier "
        "has those. Linear and kernel classifiers lack `mincost`, and ECOC has only `classiferror`. "
        "`epsiloninsensitive` is refused in mid-run, where `Epsilon` is NaN.",
        "MathWorks' blocks offer only the losses of their own learner object, and ours have none.",
    ),
]


def _inputs(kind: Kind, seed: int, steps: int = 4, **fields: Any) -> dict[str, Any]:
    return {"mdl": moving_bus(kind, seed, steps, **fields), **stream_for(kind, seed, steps, 2)}


def cases() -> Iterator[Case]:
    runs: list[tuple[Kind, str, dict[str, Any]]] = [
        (LINEAR, "classiferror", {"ScoreTransform": (0, 4, 3, 8)}),
        (LINEAR, "hinge", {"IsWarm": (1, 0, 1, 1), "ScoreTransform": (0, 0, 0, 1)}),
        (KERNEL, "logit", {"Prior": [[0], [0]]}),
        (ECOC, "classiferror", {}),
        (LINEAR_REGRESSOR, "mse", {"IsWarm": (0, 1, 1, 1)}),
        (KERNEL_REGRESSOR, "epsiloninsensitive", {}),
    ]
    for seed, (kind, loss, fields) in enumerate(runs, start=61):
        inputs = _inputs(kind, seed, **fields)
        gaps = {"x": edited(inputs["x"], {(2, 0, 1): NAN}), "y": edited(inputs["y"], {(3, 1): NAN})}
        rules = f"bank.bus scoring.{'regressors' if kind.is_regression else 'classifiers'}"
        yield from both_blocks(
            f"{kind.name}-{loss}", f"{loss} on a {kind.name} bus, with two NaNs", rules, loss, inputs | gaps
        )
    inputs = _inputs(ECOC, 68, features=3)
    yield from both_blocks(
        "kernel-ecoc", "An ECOC bus of kernel learners", "scoring.classifiers", "classiferror", inputs
    )
    inputs = _inputs(LINEAR_REGRESSOR, 69)
    yield METRICS.runs(
        "infinite-response",
        "Responses above 1e100 in size are left out",
        "scoring.regressors",
        inputs | {"y": edited(inputs["y"], {(1, 0): INFINITY, (2, 1): -1.5e100})},
        {"Chunks": "on", "Metric": "mse", "Metrics Window Size": 2},
    )
    yield infinite_response(LOSS, inputs, {"Loss Function": "squarederror"})
    yield from _refusals()


def _refusals() -> Iterator[Case]:
    rule = "scoring.choices"
    for block, config, given in ((METRICS, "Metric", {"Chunks": "on"}), (LOSS, "Loss Function", {})):
        for name, inputs, loss in [
            ("ecoc", _inputs(ECOC, 70, 1), MARGIN_LOSSES[0]),
            ("regressor", _inputs(LINEAR_REGRESSOR, 70, 1), "classiferror"),
            ("naive-bayes", scored_stream(70, 1), "epsiloninsensitive"),
        ]:
            yield block.refuses(
                f"loss-of-{name}", f"{loss} on the wrong bus", rule, "metric", inputs, given | {config: loss}
            )
        inputs, configs = (
            _inputs(LINEAR_REGRESSOR, 71, 2, Epsilon=(0.5, NAN)),
            given | {config: "epsiloninsensitive"},
        )
        yield block.refuses(
            "no-epsilon", "Least squares has no Epsilon", rule, "metric", inputs, configs, step=1
        )
    costly = {"Chunks": "on", "Class Names": [1, 2], "Metric": "mincost"}
    yield METRICS.refuses(
        "cost-of-linear", "A linear classifier has no costs", rule, "metric", _inputs(LINEAR, 70, 1), costly
    )
