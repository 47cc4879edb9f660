"""A network's outputs. The tile has a vector for each unit."""

from incblocks.kernels.network.forward import (
    UNTRANSFORMED,
    Network,
    activate,
    first_output,
    response_of,
    softmax,
    unscaled,
)
from incblocks.kernels.network.training import Trainer
from incblocks.kernels.runtime.marks import implements, kernel
from incblocks.kernels.runtime.records import Floats, Record, option, scratch, signal
from incblocks.kernels.tiles.tile import STRIDE, Tile, add_vector, fill_outputs, load_tile, sum_groups


class NetworkWork(Record):
    num_outputs: int = option()
    # The network's, as one row.
    parameters: Floats = signal()
    posteriors: Floats = scratch("num_outputs")


@kernel
def pass_tile(network: Network, tile: Tile) -> None:
    """Each unit is summed as `propagate` sums it for a single row."""
    for j in range(network.num_predictors):
        centre = network.centres[j]
        scale = network.scales[j]
        # Division is slow, and this one would change nothing.
        if centre != 0.0 or scale != 1.0:
            for r in range(tile.num_rows):
                tile.cells[j * STRIDE + r] = (tile.cells[j * STRIDE + r] - centre) / scale
    for layer in range(network.num_layers):
        ins = network.fan_ins[layer]
        outs = network.fan_outs[layer]
        source = network.first_inputs[layer]
        target = source + ins
        for unit in range(outs):
            first = network.first_weights[layer] + unit * ins
            sum_groups(tile, source, tile.work.parameters, 0, first, ins // 8)
            for j in range(ins // 8 * 8, ins):
                add_vector(tile, tile.sums, source + j, network.parameters[first + j])
            bias = network.parameters[network.first_weights[layer] + ins * outs + unit]
            for r in range(tile.num_rows):
                tile.cells[(target + unit) * STRIDE + r] = bias + tile.sums[r]
        activate(network.activations[layer], tile.cells, target * STRIDE, (target + outs) * STRIDE)


@kernel
def take_softmax(tile: Tile) -> bool:
    work = tile.work
    for r in range(tile.num_rows):
        for k in range(tile.num_outputs):
            work.posteriors[k] = tile.outputs[k, r]
        if not softmax(work.posteriors, tile.num_outputs):
            return False
        for k in range(tile.num_outputs):
            tile.outputs[k, r] = work.posteriors[k]
    return True


@implements(fill_outputs, Trainer)
def network_outputs(trainer: Trainer, tile: Tile, x: Floats, tiles: Floats, t: int) -> bool:
    if not load_tile(tile, x, tiles, t):
        return False
    network = trainer.network
    pass_tile(network, tile)
    for k in range(tile.num_outputs):
        for r in range(tile.num_rows):
            tile.outputs[k, r] = unscaled(network, k, tile.cells[(first_output(network) + k) * STRIDE + r])
        if network.response_transform != UNTRANSFORMED:
            for r in range(tile.num_rows):
                tile.outputs[k, r] = response_of(network, tile.outputs[k, r])
    return take_softmax(tile) if network.is_classifier else True
