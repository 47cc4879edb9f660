"""Predicts a long x by tiles where the learner can, and the rest row by row. The answers are the same."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.kernels import classifier, regressor
from incblocks.kernels.classifier import Decision
from incblocks.kernels.linear.classifiers import VOTING, Binary, OutputCodes
from incblocks.kernels.linear.features import Predictors
from incblocks.kernels.linear.regressors import OneResponse
from incblocks.kernels.network.training import Trainer
from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.records import Floats, Ints, Record
from incblocks.kernels.status import OK
from incblocks.kernels.tiles.banks import BankWork
from incblocks.kernels.tiles.networks import NetworkWork
from incblocks.kernels.tiles.predicting import classify_tiles, regress_tiles
from incblocks.kernels.tiles.tile import ROWS, STRIDE, Tile
from incblocks.learners.engine import Engine
from incblocks.learners.threads import count_threads, side_by_side

# With fewer, setting up the tiles would cost more than they save.
ROWS_FOR_TILES = 8192
# A tile of a wider model would fit in no cache.
_MOST_VECTORS = 2**15
# A call from Python takes about as long as this many rows.
_ROWS_FOR_A_CALL = 1024


def classify(engine: Engine, x: Floats, decision: Decision, *outputs: NDArray[Any]) -> int:
    """Fill in the choices, scores and costs, and give the status."""
    if not is_tiled(engine, x):
        return int(engine.call(classifier.predict, decision, x, *outputs))

    def own_decision() -> tuple[Record, ...]:
        return (classifier.new_decision(decision.num_classes, decision.transform, decision.cost),)

    is_done = _predict_tiles(engine, classify_tiles, engine.state.classes.count, own_decision, x, outputs)
    return _predict_rest(engine, classifier.predict, is_done, (decision,), (x, *outputs))


def regress(engine: Engine, x: Floats, responses: Floats) -> int:
    """Fill in the responses, and give the status."""
    if not is_tiled(engine, x):
        return int(engine.call(regressor.predict_responses, x, responses))
    is_done = _predict_tiles(engine, regress_tiles, responses.shape[1], tuple, x, (responses,))
    return _predict_rest(engine, regressor.predict_responses, is_done, (), (x, responses))


def is_tiled(engine: Engine, x: Floats) -> bool:
    """Tiles only read the model, so they share out the rows among threads without a copy of it."""
    return len(x) >= ROWS_FOR_TILES and 0 < _count_vectors(engine.state.learner) <= _MOST_VECTORS


def _count_vectors(learner: Record) -> int:
    """Those in a tile, or 0 for a learner that has no kernel for one."""
    if isinstance(learner, Trainer):
        return learner.network.num_units
    if not isinstance(learner, Binary | OneResponse | OutputCodes):
        return 0
    is_voting = isinstance(learner, OutputCodes) and learner.binary_loss == VOTING
    return (
        2 * learner.bank.num_features
        if isinstance(learner.bank.features, Predictors) and not is_voting
        else 0
    )


def _new_tile(learner: Record, num_outputs: int, num_tiles: int) -> Tile:
    work = (
        NetworkWork(num_outputs=num_outputs, parameters=learner.network.parameters[None])
        if isinstance(learner, Trainer)
        else BankWork()
    )
    cells = _count_vectors(learner) * STRIDE
    return Tile(num_rows=ROWS, num_cells=cells, num_outputs=num_outputs, num_tiles=num_tiles, work=work)


def _predict_tiles(
    engine: Engine,
    kernel: Kernel,
    num_outputs: int,
    new_scratch: Callable[[], tuple[Record, ...]],
    x: Floats,
    outputs: tuple[NDArray[Any], ...],
) -> Ints:
    """It gives, for each whole tile, whether it was done."""
    num_tiles = len(x) // ROWS
    count = min(count_threads(x), num_tiles)
    calls: list[tuple[Any, ...]] = []
    for first, last in itertools.pairwise(num_tiles * share // count for share in range(count + 1)):
        own, *shown = (array[first * ROWS : last * ROWS] for array in (x, *outputs))
        tile = _new_tile(engine.state.learner, num_outputs, last - first)
        calls.append((engine.state, tile, own, own.reshape(last - first, -1), *new_scratch(), *shown))
    side_by_side(engine.entry(kernel, *calls[0][1:]), *zip(*calls, strict=True))
    return np.concatenate([call[1].is_done for call in calls])


def _predict_rest(
    engine: Engine,
    kernel: Kernel,
    is_done: Ints,
    scratch: tuple[Record, ...],
    arrays: tuple[NDArray[Any], ...],
) -> int:
    """Row by row: each run of tiles that are not done, and the rows after the last tile."""
    edges = ROWS * np.flatnonzero(np.diff(np.concatenate([[1], is_done, [0, 1]])))
    if len(edges) // 2 * _ROWS_FOR_A_CALL > len(arrays[0]):
        edges = edges[[0, -1]]
    for start, stop in edges.reshape(-1, 2).tolist():
        if status := engine.call(kernel, *scratch, *(array[start:stop] for array in arrays)):
            engine.state.fault.row += start
            return int(status)
    return OK
