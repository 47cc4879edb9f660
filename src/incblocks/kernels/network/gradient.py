"""The training loss of some rows, and its gradient by back-propagation."""

from incblocks.kernels.elementary import exp, log
from incblocks.kernels.network.forward import RELU, SIGMOID, TANH, Network, first_output
from incblocks.kernels.network.vectors import add_products, dot
from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Record, learned, option, scratch


class Objective(Record):
    """What both solvers minimise, with work space for as many rows as `stride`."""

    penalty: float = option()
    stride: int = option()
    num_cells: int = option()
    num_targets: int = option()
    num_parameters: int = option()
    # 1 for a weight and 0 for a bias.
    is_weight: Floats = option("num_parameters")
    start_parameters: Floats = learned("num_parameters", signed=True)
    is_start_given: bool = learned()
    # Of the last update.
    last_objective: float = learned(start=NAN, signed=True)
    last_gradient: float = learned(start=NAN, signed=True)
    last_iterations: int = learned()
    num_restarts: int = learned()
    values: Floats = scratch("num_cells")
    deltas: Floats = scratch("num_cells")
    # Scaled responses or class indicators, laid out as the cells are.
    targets: Floats = scratch("num_targets")
    row_losses: Floats = scratch("stride")
    peaks: Floats = scratch("stride")
    totals: Floats = scratch("stride")
    gradient: Floats = scratch("num_parameters")
    spare: Floats = scratch("num_parameters")


@inline_kernel
def measure_responses(network: Network, objective: Objective, count: int) -> None:
    stride = objective.stride
    half_mean = 0.5 / float(network.num_outputs)
    for k in range(network.num_outputs):
        cell = (first_output(network) + k) * stride
        for row in range(count):
            miss = objective.values[cell + row] - objective.targets[k * stride + row]
            objective.deltas[cell + row] = miss
            objective.row_losses[row] += half_mean * miss * miss


@inline_kernel
def measure_classes(network: Network, objective: Objective, count: int) -> None:
    stride = objective.stride
    first = first_output(network) * stride
    for row in range(count):
        objective.peaks[row] = objective.values[first + row]
        objective.totals[row] = 0.0
    for k in range(1, network.num_outputs):
        for row in range(count):
            value = objective.values[first + k * stride + row]
            objective.peaks[row] = value if value > objective.peaks[row] else objective.peaks[row]
    for k in range(network.num_outputs):
        for row in range(count):
            below = objective.values[first + k * stride + row] - objective.peaks[row]
            odds = exp(below)
            objective.deltas[first + k * stride + row] = odds
            objective.totals[row] += odds
            objective.row_losses[row] -= objective.targets[k * stride + row] * below
    for k in range(network.num_outputs):
        for row in range(count):
            posterior = objective.deltas[first + k * stride + row] / objective.totals[row]
            objective.deltas[first + k * stride + row] = posterior - objective.targets[k * stride + row]
    for row in range(count):
        objective.row_losses[row] += log(objective.totals[row])


@kernel
def measure(network: Network, objective: Objective, count: int) -> None:
    """Each propagated row's loss. An output's delta is left as its response or posterior, less its target."""
    for row in range(count):
        objective.row_losses[row] = 0.0
    if network.is_classifier:
        measure_classes(network, objective, count)
    else:
        measure_responses(network, objective, count)


@inline_kernel
def slope_per_miss(network: Network) -> float:
    """What turns the deltas that `measure` leaves into derivatives of the loss."""
    return 1.0 if network.is_classifier else 1.0 / float(network.num_outputs)


@inline_kernel
def apply_slopes(activation: int, objective: Objective, start: int, stop: int) -> None:
    if activation == RELU:
        for cell in range(start, stop):
            objective.deltas[cell] = objective.deltas[cell] if objective.values[cell] > 0.0 else 0.0
    elif activation == TANH:
        for cell in range(start, stop):
            objective.deltas[cell] *= 1.0 - objective.values[cell] * objective.values[cell]
    elif activation == SIGMOID:
        for cell in range(start, stop):
            objective.deltas[cell] *= objective.values[cell] * (1.0 - objective.values[cell])


@inline_kernel
def add_layer_gradient(network: Network, objective: Objective, layer: int, count: int) -> None:
    stride = objective.stride
    ins = network.fan_ins[layer]
    outs = network.fan_outs[layer]
    source = network.first_inputs[layer]
    target = source + ins
    weights = network.first_weights[layer]
    if stride == 1:
        for unit in range(outs):
            delta = objective.deltas[target + unit]
            for j in range(ins):
                objective.gradient[weights + unit * ins + j] += delta * objective.values[source + j]
            objective.gradient[weights + ins * outs + unit] += delta
        return
    for j in range(ins):
        for unit in range(outs):
            objective.gradient[weights + unit * ins + j] += dot(
                objective.deltas, (target + unit) * stride, objective.values, (source + j) * stride, count
            )
    # A bias is the weight of a unit that is always 1.
    for row in range(count):
        objective.totals[row] = 1.0
    for unit in range(outs):
        objective.gradient[weights + ins * outs + unit] += dot(
            objective.deltas, (target + unit) * stride, objective.totals, 0, count
        )


@kernel
def back_propagate(network: Network, parameters: Floats, objective: Objective, count: int) -> None:
    """Add to the gradient what the outputs' deltas lead to."""
    stride = objective.stride
    for depth in range(network.num_layers):
        layer = network.num_layers - 1 - depth
        add_layer_gradient(network, objective, layer, count)
        if layer > 0:
            ins = network.fan_ins[layer]
            inputs = network.first_inputs[layer]
            for cell in range(inputs * stride, (inputs + ins) * stride):
                objective.deltas[cell] = 0.0
            outs = network.fan_outs[layer]
            weights = network.first_weights[layer]
            add_products(
                objective.deltas, stride, count, inputs + ins, outs, inputs, ins, parameters, weights, True
            )
            apply_slopes(network.activations[layer - 1], objective, inputs * stride, (inputs + ins) * stride)


@kernel
def start_from_penalty(objective: Objective, parameters: Floats, strength: float, factors: Floats) -> float:
    """Set the gradient to the penalty's, and return the penalty."""
    for k in range(objective.num_parameters):
        objective.gradient[k] = strength * factors[k] * parameters[k]
    return 0.5 * dot(objective.gradient, 0, parameters, 0, objective.num_parameters)
