"""Predictions for each whole tile of x. No export uses these kernels.

A tile that holds anything unusual is not marked as done, and the caller predicts it row by row.
"""

from typing import Any

from incblocks.kernels.classifier import Classifier, Decision, choose, show_decision
from incblocks.kernels.model import can_predict
from incblocks.kernels.regressor import Regressor
from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats, Ints
from incblocks.kernels.score_transforms import NO_TRANSFORM
from incblocks.kernels.tiles.tile import ROWS, Tile, fill_outputs


@inline_kernel
def work_out(model: Any, tile: Tile, x: Floats, tiles: Floats, t: int) -> bool:
    is_done = can_predict(model) and fill_outputs(model.learner, tile, x, tiles, t)
    tile.is_done[t] = 1 if is_done else 0
    return is_done


@inline_kernel
def choose_largest(tile: Tile, choices: Ints, start: int) -> None:
    for r in range(tile.num_rows):
        choices[start + r] = 0
        tile.sums[r] = tile.outputs[0, r]
    for k in range(1, tile.num_outputs):
        for r in range(tile.num_rows):
            score = tile.outputs[k, r]
            largest = tile.sums[r]
            choice = choices[start + r]
            choices[start + r] = k if score > largest else choice
            tile.sums[r] = score if score > largest else largest


@inline_kernel
def show_outputs(tile: Tile, shown: Floats, start: int, count: int) -> None:
    for k in range(count):
        for r in range(tile.num_rows):
            shown[start + r, k] = tile.outputs[k, r]


@kernel
def classify_tiles(
    model: Classifier,
    tile: Tile,
    x: Floats,
    tiles: Floats,
    decision: Decision,
    choices: Ints,
    scores: Floats,
    costs: Floats,
) -> None:
    is_transformed = scores.shape[1] > 0 and decision.transform != NO_TRANSFORM
    is_plain = decision.cost_size == 0 and costs.shape[1] == 0 and not is_transformed
    for t in range(tile.num_tiles):
        if work_out(model, tile, x, tiles, t):
            if is_plain:
                choose_largest(tile, choices, t * ROWS)
                show_outputs(tile, scores, t * ROWS, scores.shape[1])
            else:
                for r in range(tile.num_rows):
                    for k in range(tile.num_outputs):
                        decision.scores[k] = tile.outputs[k, r]
                    choose(decision, tile.num_outputs)
                    show_decision(decision, t * ROWS + r, choices, scores, costs)


@kernel
def regress_tiles(model: Regressor, tile: Tile, x: Floats, tiles: Floats, responses: Floats) -> None:
    for t in range(tile.num_tiles):
        if work_out(model, tile, x, tiles, t):
            show_outputs(tile, responses, t * ROWS, responses.shape[1])
