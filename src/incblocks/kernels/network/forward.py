"""A network as a function of a row: all that predicting needs, and nothing of a solver's.

The parameters list, layer by layer, the weights row by row and then the biases. The units are numbered from the
predictors through to the outputs. For several rows at once, unit u of row r is cell u × stride + r.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from incblocks.kernels.elementary import exp, is_nan, log, tanh
from incblocks.kernels.network.vectors import add_products, dot
from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats, Ints, Record, learned, option, scratch

IDENTITY = 0
RELU = 1
TANH = 2
SIGMOID = 3
ACTIVATION_CODES = {"relu": RELU, "tanh": TANH, "sigmoid": SIGMOID, "none": IDENTITY}

UNTRANSFORMED = 0
EXPONENTIAL = 1
LOGARITHM = 2
RESPONSE_TRANSFORM_CODES = {"none": UNTRANSFORMED, "exp": EXPONENTIAL, "log": LOGARITHM}


class Network(Record):
    is_classifier: bool = option()
    response_transform: int = option()
    num_predictors: int = option()
    num_outputs: int = option()
    # The predictors, and then the outputs.
    num_columns: int = option()
    num_units: int = option()
    num_parameters: int = option()
    # The hidden layers and the output layer.
    num_layers: int = option()
    fan_ins: Ints = option("num_layers")
    fan_outs: Ints = option("num_layers")
    first_inputs: Ints = option("num_layers")
    first_weights: Ints = option("num_layers")
    activations: Ints = option("num_layers")
    parameters: Floats = learned("num_parameters", signed=True)
    # A predictor enters as (x - centre) / scale, and an output leaves as z × scale + centre.
    centres: Floats = learned("num_columns", signed=True)
    scales: Floats = learned("num_columns", start=1.0)
    # Before that, it becomes trust × z + offset: the solver's correction, from how the network fares on new rows.
    trust: float = learned(start=1.0)
    offsets: Floats = learned("num_outputs", signed=True)
    units: Floats = scratch("num_units")


def network_sizes(widths: Sequence[int]) -> dict[str, int]:
    """`widths` counts the predictors, each hidden layer's units, and the outputs."""
    return {
        "num_predictors": widths[0],
        "num_outputs": widths[-1],
        "num_columns": widths[0] + widths[-1],
        "num_units": sum(widths),
        "num_parameters": sum((ins + 1) * outs for ins, outs in itertools.pairwise(widths)),
        "num_layers": len(widths) - 1,
    }


def new_network(
    widths: Sequence[int],
    activations: Sequence[str],
    is_classifier: bool,
    response_transform: str = "none",
) -> Network:
    """`activations` names one for each hidden layer."""
    ins, outs = np.array(widths[:-1]), np.array(widths[1:])
    counts = (ins + 1) * outs
    return Network(
        is_classifier=is_classifier,
        response_transform=RESPONSE_TRANSFORM_CODES[response_transform],
        fan_ins=ins,
        fan_outs=outs,
        first_inputs=ins.cumsum() - ins,
        first_weights=counts.cumsum() - counts,
        activations=[*(ACTIVATION_CODES[name] for name in activations), IDENTITY],
        **network_sizes(widths),
    )


@kernel
def activate(activation: int, cells: Floats, start: int, stop: int) -> None:
    if activation == RELU:
        for cell in range(start, stop):
            cells[cell] = 0.0 if cells[cell] < 0.0 else cells[cell]
    elif activation == TANH:
        for cell in range(start, stop):
            cells[cell] = tanh(cells[cell])
    elif activation == SIGMOID:
        for cell in range(start, stop):
            cells[cell] = 1.0 / (1.0 + exp(-cells[cell]))


@kernel
def propagate(network: Network, parameters: Floats, cells: Floats, stride: int, count: int) -> None:
    """From the predictors' units to all the others, for `count` rows."""
    for layer in range(network.num_layers):
        ins = network.fan_ins[layer]
        outs = network.fan_outs[layer]
        source = network.first_inputs[layer]
        target = source + ins
        weights = network.first_weights[layer]
        biases = weights + ins * outs
        if stride == 1:
            for unit in range(outs):
                cells[target + unit] = parameters[biases + unit] + dot(
                    parameters, weights + unit * ins, cells, source, ins
                )
        else:
            for unit in range(outs):
                bias = parameters[biases + unit]
                for row in range(count):
                    cells[(target + unit) * stride + row] = bias
            add_products(cells, stride, count, source, ins, target, outs, parameters, weights, False)
        activate(network.activations[layer], cells, target * stride, (target + outs) * stride)


@inline_kernel
def first_output(network: Network) -> int:
    return network.num_units - network.num_outputs


@kernel
def pass_row(network: Network, x: Floats, i: int) -> None:
    for j in range(network.num_predictors):
        network.units[j] = (x[i, j] - network.centres[j]) / network.scales[j]
    propagate(network, network.parameters, network.units, 1, 1)


@inline_kernel
def output(network: Network, k: int) -> float:
    """Output k of the row that was passed last."""
    trusted = network.trust * network.units[first_output(network) + k] + network.offsets[k]
    column = network.num_predictors + k
    return float(trusted * network.scales[column] + network.centres[column])


@kernel
def network_responses(network: Network, x: Floats, i: int, responses: Floats, row: int) -> None:
    pass_row(network, x, i)
    for q in range(network.num_outputs):
        response = output(network, q)
        if network.response_transform == EXPONENTIAL:
            response = exp(response)
        elif network.response_transform == LOGARITHM:
            response = log(response)
        responses[row, q] = response


@kernel
def softmax(values: Floats, count: int) -> bool:
    """In place. It fails, and says so, on a NaN or an infinity."""
    peak = values[0]
    for k in range(1, count):
        peak = values[k] if values[k] > peak else peak
    total = 0.0
    for k in range(count):
        values[k] = exp(values[k] - peak)
        total += values[k]
    for k in range(count):
        values[k] /= total
    return not is_nan(total)


@kernel
def network_scores(network: Network, num_known: int, x: Floats, i: int, scores: Floats) -> bool:
    """The posteriors of the classes whose labels are known so far."""
    pass_row(network, x, i)
    for k in range(num_known):
        scores[k] = output(network, k)
    return softmax(scores, num_known)
