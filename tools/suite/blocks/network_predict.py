"""The networks' buses, and the blocks that read them."""

from collections.abc import Iterator
from typing import Any

from suite.blocks._banks import block_of, stream_for
from suite.blocks._names import CAN_PREDICT_ON, ODD_NAMES, UNEQUAL_COSTS
from suite.blocks._networks import network_bus
from suite.blocks._refusals import cost_refusals, predict_refusals
from suite.blocks._scorers import both_blocks
from suite.blocks.per_observation_loss import BLOCK as LOSS
from suite.blocks.update_metrics import BLOCK as METRICS
from suite.buses import column
from suite.cases import SAMPLING_TIME, Case
from suite.kinds import NETWORK_CLASSIFIER, NETWORK_REGRESSOR, NETWORKS, Kind
from suite.oracles.scoring import predict
from suite.rules import Rule
from suite.signals import NAN, edited, transposed
from suite.streams import measured

SEVERAL = {"Multiple Responses": "on"}

SECTION = "The networks' buses"
RULES = [
    Rule(
        "network.bus",
        "A network's bus starts with `Parameters`, a column θ that has each layer's weights row by row and then its "
        "biases. Then come `LayerSizes` and `Activations` (`uint16`), with a column for each hidden layer; `Mu` and "
        "`Sigma`, P by 1; `Trust`; and `Offset`, with a row for each output. A classifier's goes on as a linear "
        "one's does, from `Prior`. A regressor's has `ResponseMean` and `ResponseStd`, Q by 1, `CanPredict`, "
        "`IsWarm` and `ResponseTransform` (`uint16`).\n\nThe activations' codes are `none`, `relu`, `tanh` and "
        "`sigmoid`, and the transforms' `none`, `exp` and `log`. Any other bus is refused as `wrong-bus`. So, at a "
        "hit where it would be used, is one whose `LayerSizes` are not whole numbers, 1 or more, that suit the "
        "length of θ.",
        "Simulink has no network blocks. One vector serves any number of layers.",
    ),
    Rule(
        "network.outputs",
        "The layers take (x − `Mu`)/`Sigma` and give z, with no activation on the last. The output is `Trust` z + "
        "`Offset`. A regressor's `yfit`, n by Q, is the transform of that times `ResponseStd` plus "
        "`ResponseMean`. A `Sigma` or `ResponseStd` that is not above 0 counts as 1. A classifier's scores are the "
        "softmax, from which its label and costs follow as in Naive Bayes Predict, before the score transform. Missing "
        "values and a model that cannot predict give what they do for a linear learner.",
        "With `Trust`, a network that does not help on new observations fades to the mean.",
    ),
    Rule(
        "network.losses",
        "A network classifier has the losses of naive Bayes, and `crossentropy`: −log of the true class's score s, "
        "or of 1e-300 if that is larger. A regressor has only the squared error, as a mean over its responses. In "
        "Update Metrics, Per Observation Loss and Drift-Aware Fit, `Multiple Responses` gives `y` a column for each.",
        "The first is its training loss. A detector or a metric needs one number for each observation.",
    ),
]


def cases() -> Iterator[Case]:
    for kind in NETWORKS:
        yield from _predictions(kind)
    yield from _losses()


def _predictions(kind: Kind) -> Iterator[Case]:
    block, rules = block_of(kind, "Predict", predict), "network.bus network.outputs"
    shown = CAN_PREDICT_ON | (
        {} if kind.is_regression else {"Show Score Output": "on", "Show Cost Output": "on"}
    )
    x = stream_for(kind, 101, 3, 3)["x"]
    inputs = {"mdl": network_bus(kind, 101, 3), "x": x}
    yield block.runs("defaults", "The model changes at every step", rules, inputs)
    yield block.runs(
        "missing-values",
        "A NaN predictor, a model that cannot predict, and a NaN in the model",
        rules,
        {
            "mdl": network_bus(kind, 102, 3, (2, 3, 3), CanPredict=(1, 0, 1), Trust=(1, 1, NAN)),
            "x": edited(x, {(0, 1, 0): NAN}),
        },
        shown,
    )
    own: dict[str, Any] = {"ScoreTransform": (0, 0, 3, 0, 8, 0, 0)}
    configs: dict[str, Any] = {"Cost": UNEQUAL_COSTS, "Class Names": ODD_NAMES}
    if kind.is_regression:
        own, configs = {"ResponseTransform": (0, 0, 1, 0, 2, 0, 3), "ResponseStd": [[0], [0.5], [0.25]]}, {}
    codes = tuple([(step + layer) % 5 for layer in range(3)] for step in range(7))
    bus = network_bus(
        kind, 103, 7, (5, 6, 2, 5, 3), Activations=codes, Sigma=column([2, 0, 1.5, 0.5, 3]), **own
    )
    yield block.runs(
        "deep",
        "Three hidden layers, with every activation, at every other step",
        f"{rules} bank.shared common.hold",
        {"mdl": bus, "x": transposed(stream_for(kind, 103, 7, 2, 5)["x"])},
        shown | configs | {"Observations In": "columns", SAMPLING_TIME: 0.2},
    )
    if not kind.is_regression:
        offsets = tuple(map(column, ([900, 0, 0], [0, 900, 0], [0, 0, 900], [-900, -900, -900])))
        vast = {"mdl": network_bus(kind, 106, 4, Offset=offsets), "x": stream_for(kind, 106, 4)["x"]}
        yield block.runs("vast-outputs", "Outputs of ±900 do not overflow the softmax", rules, vast, shown)
        yield from cost_refusals(block, inputs)
    yield from predict_refusals(block, inputs, network_bus(kind, 1, 3, (3, 3, 3)), "network.bus")
    for name, size in (("other", 2), ("larger", 4), ("zero", 0), ("fractional", 3.5)):
        spoilt = {"mdl": network_bus(kind, 101, 3, LayerSizes=(3, 3, size)), "x": x}
        yield block.refuses(
            f"{name}-layer-size", f"A layer of {size} units", "network.bus", "wrong-bus", spoilt, step=2
        )


def _losses() -> Iterator[Case]:
    rules = "network.bus network.losses"
    sure = network_bus(NETWORK_CLASSIFIER, 104, 4, Trust=(1, 0.5, 1, 5000), ScoreTransform=(0, 0, 5, 0))
    for loss in ("crossentropy", "mincost"):
        inputs = {"mdl": sure, **stream_for(NETWORK_CLASSIFIER, 104, 4, 2)}
        yield from both_blocks(f"network-{loss}", f"{loss} on a network's bus", rules, loss, inputs)
    for rows, name in ((2, "chunks"), (1, "rows")):
        data = measured(105, 4, rows, responses=2)
        inputs = {
            "mdl": network_bus(NETWORK_REGRESSOR, 105, 4, (2, 3, 2)),
            **data,
            "y": edited(data["y"], {(1, 0, 1): NAN}),
        }
        title, configs = (
            "Two responses, of which one is once NaN",
            SEVERAL | {"Metric": "mse", "Metrics Window Size": 3},
        )
        yield METRICS.runs(
            f"responses-in-{name}", title, rules, inputs, configs | ({"Chunks": "on"} if rows > 1 else {})
        )
    yield LOSS.runs("responses", title, rules, inputs, SEVERAL | {"Loss Function": "squarederror"})
