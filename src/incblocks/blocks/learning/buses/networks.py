"""The buses of the neural networks. The layers' sizes are numbers on the bus, so a reader checks them as it runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from incblocks.blocks.core.block import ABSENT
from incblocks.blocks.core.declarations import Bus, Field
from incblocks.blocks.learning.buses.model_bus import (
    CLASS_FIELDS,
    SCORE_TRANSFORM_FIELD,
    STATUS_FIELDS,
    Adapter,
    Link,
    Reading,
    fix,
    position_in,
    read_learner,
    rebuilt,
    write_learner,
)
from incblocks.kernels.classes import Classes
from incblocks.kernels.classifier import score_row
from incblocks.kernels.network.forward import (
    ACTIVATION_CODES,
    RESPONSE_TRANSFORM_CODES,
    Network,
    network_responses,
    network_scores,
    new_network,
)
from incblocks.kernels.regressor import count_responses, respond
from incblocks.kernels.runtime.marks import implements, kernel
from incblocks.kernels.runtime.records import Floats, Record, part, signal
from incblocks.kernels.status import BROKEN_BUS, OK
from incblocks.learners.classifier_options import MARGIN_LOSSES
from incblocks.learners.internals import state_of

NUM_ACTIVATIONS = len(ACTIVATION_CODES)
NUM_RESPONSE_TRANSFORMS = len(RESPONSE_TRANSFORM_CODES)
# The options of a network that a reader takes from the bus.
_LAYOUT = (
    "fan_ins",
    "fan_outs",
    "first_inputs",
    "first_weights",
    "activations",
    "num_units",
    "response_transform",
)


class NetworkFields(Record):
    parameters: Floats = signal()
    layer_sizes: Floats = signal()
    activations: Floats = signal()
    mu: Floats = signal()
    sigma: Floats = signal()
    trust: Floats = signal()
    offset: Floats = signal()
    # These three have no rows on a classifier's bus.
    response_mean: Floats = signal()
    response_std: Floats = signal()
    response_transform: Floats = signal()


class FrozenNetwork(Record):
    """A learner that only predicts."""

    network: Network = part()


@implements(score_row, FrozenNetwork, inline=True)
def frozen_scores(frozen: FrozenNetwork, classes: Classes, x: Floats, i: int, scores: Floats) -> bool:
    return network_scores(frozen.network, classes.count, x, i, scores)


@implements(respond, FrozenNetwork, inline=True)
def frozen_responses(frozen: FrozenNetwork, x: Floats, i: int, responses: Floats, row: int) -> None:
    network_responses(frozen.network, x, i, responses, row)


@implements(count_responses, FrozenNetwork, inline=True)
def count_frozen_responses(frozen: FrozenNetwork) -> int:
    return frozen.network.num_outputs


@implements(write_learner, NetworkFields)
def write_network(fields: NetworkFields, model: Any) -> None:
    network = model.learner.network
    for k in range(network.num_parameters):
        fields.parameters[k, 0] = network.parameters[k]
    for j in range(network.num_predictors):
        fields.mu[j, 0] = network.centres[j]
        fields.sigma[j, 0] = network.scales[j]
    fields.trust[0, 0] = network.trust
    for q in range(network.num_outputs):
        fields.offset[q, 0] = network.offsets[q]
    for q in range(fields.response_mean.shape[0]):
        fields.response_mean[q, 0] = network.centres[network.num_predictors + q]
        fields.response_std[q, 0] = network.scales[network.num_predictors + q]


@kernel
def lay_out(fields: NetworkFields, network: Any) -> bool:
    """Set the layers' sizes and places, and say whether they take up exactly the bus's parameters."""
    hidden = network.num_layers - 1
    ins = network.num_predictors
    units = 0
    parameters = 0
    for layer in range(network.num_layers):
        outs = network.num_outputs
        if layer < hidden:
            outs = position_in(fields.layer_sizes[0, layer], 1, network.num_parameters) + 1
            if float(outs) != fields.layer_sizes[0, layer]:
                return False
            network.activations[layer] = position_in(fields.activations[0, layer], 0, NUM_ACTIVATIONS)
        network.fan_ins[layer] = ins
        network.fan_outs[layer] = outs
        network.first_inputs[layer] = units
        network.first_weights[layer] = parameters
        units += ins
        parameters += (ins + 1) * outs
        if parameters > network.num_parameters:
            return False
        ins = outs
    network.num_units = units + ins
    return bool(parameters == network.num_parameters)


@implements(read_learner, NetworkFields)
def read_network(fields: NetworkFields, model: Any, link: Link) -> int:
    network = model.learner.network
    if not lay_out(fields, network):
        return BROKEN_BUS
    for k in range(network.num_parameters):
        network.parameters[k] = fields.parameters[k, 0]
    for j in range(network.num_predictors):
        network.centres[j] = fields.mu[j, 0]
        network.scales[j] = fields.sigma[j, 0] if fields.sigma[j, 0] > 0.0 else 1.0
    network.trust = fields.trust[0, 0]
    for q in range(network.num_outputs):
        network.offsets[q] = fields.offset[q, 0]
    for q in range(fields.response_mean.shape[0]):
        deviation = fields.response_std[q, 0]
        network.centres[network.num_predictors + q] = fields.response_mean[q, 0]
        network.scales[network.num_predictors + q] = deviation if deviation > 0.0 else 1.0
    if fields.response_transform.shape[0] > 0:
        network.response_transform = position_in(fields.response_transform[0, 0], 0, NUM_RESPONSE_TRANSFORMS)
    return OK


@dataclass(frozen=True)
class _NetworkAdapter(Adapter):
    is_classifier: bool

    def sizes_of(self, model: Any) -> dict[str, int] | None:
        network = getattr(model.learner, "network", None)
        if network is None or network.is_classifier != self.is_classifier:
            return None
        return {
            "P": network.num_predictors,
            "K" if self.is_classifier else "Q": network.num_outputs,
            "H": network.num_layers - 1,
            "W": network.num_parameters,
        }

    def _link(self, bus: Mapping[str, Floats]) -> Record:
        return NetworkFields(
            parameters=bus["Parameters"],
            layer_sizes=bus["LayerSizes"],
            activations=bus["Activations"],
            mu=bus["Mu"],
            sigma=bus["Sigma"],
            trust=bus["Trust"],
            offset=bus["Offset"],
            response_mean=bus.get("ResponseMean", ABSENT),
            response_std=bus.get("ResponseStd", ABSENT),
            response_transform=bus.get("ResponseTransform", ABSENT),
        )

    def _show(self, learner: Any, bus: dict[str, Floats]) -> None:
        network = state_of(learner).learner.network
        fix(bus, LayerSizes=network.fan_outs[:-1], Activations=network.activations[:-1])
        if not self.is_classifier:
            fix(bus, ResponseTransform=network.response_transform)

    def _learner_on(self, bus: Mapping[str, Floats], reading: Reading) -> Record:
        hidden, count = bus["LayerSizes"].shape[1], len(bus["Parameters"])
        widths = [reading.num_predictors, *[1] * hidden, len(bus["Offset"])]
        narrow = new_network(widths, ["none"] * hidden, self.is_classifier)
        # Every unit past the predictors has a weight and a bias, so this is room for any layers that fit.
        room = {"num_parameters": count, "num_units": reading.num_predictors + count // 2}
        return FrozenNetwork(network=rebuilt(narrow, *_LAYOUT, parameters=None, units=None, **room))


_NETWORK_FIELDS = (
    Field("Parameters", "double", ("W", 1)),
    Field("LayerSizes", "double", (1, "H")),
    Field("Activations", "uint16", (1, "H")),
    Field("Mu", "double", ("P", 1)),
    Field("Sigma", "double", ("P", 1)),
    Field("Trust", "double", (1, 1)),
)
NETWORK_CLASSIFICATION = _NetworkAdapter(
    Bus(
        "NetworkClassification",
        (*_NETWORK_FIELDS, Field("Offset", "double", ("K", 1)), *CLASS_FIELDS, SCORE_TRANSFORM_FIELD),
    ),
    "a neural network classifier",
    ("classiferror", "mincost", *MARGIN_LOSSES, "crossentropy"),
    is_classifier=True,
)
NETWORK_REGRESSION = _NetworkAdapter(
    Bus(
        "NetworkRegression",
        (
            *_NETWORK_FIELDS,
            *(Field(name, "double", ("Q", 1)) for name in ("Offset", "ResponseMean", "ResponseStd")),
            *STATUS_FIELDS,
            Field("ResponseTransform", "uint16", (1, 1)),
        ),
    ),
    "a neural network regressor",
    ("mse", "squarederror"),
    is_classifier=False,
)
