"""Calls a user's metric, loss or transform, and checks what comes back before the model keeps it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import InputError
from incblocks.kernels.classification_losses import ScoredChunk
from incblocks.kernels.metrics import Losses
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.data.inputs import as_floats

Function = Callable[..., Any]
Arrays = tuple[NDArray[Any], ...]


def transformed(transform: Function, values: Floats, name: str = "score_transform") -> Floats:
    """Rows with no values stay NaN, and the function never sees them."""
    has_values = ~np.isnan(values).any(axis=tuple(range(1, values.ndim)))
    if has_values.any():
        given = values[has_values]
        result = checked(name, transform(given), given.shape)
        if np.isnan(result).any():
            raise InputError(f"{name} returned NaN")
        values[has_values] = result
    return values


def row_losses(name: str, function: Function, scored: Losses, columns: Arrays, extras: Arrays = ()) -> Floats:
    """`function(*columns, *extras)` on the rows that count, and NaN on the others."""
    counts = ~np.isnan(scored.errors[: scored.num_rows])
    losses = np.full(scored.num_rows, np.nan)
    if counts.any():
        result = function(*(column[counts] for column in columns), *extras)
        losses[counts] = checked(name, result, (int(counts.sum()),))
        if not np.isfinite(losses[counts]).all():
            raise InputError(
                f"{name} returned a value that is not finite, which would spoil every later mean"
            )
    return losses


def chunk_loss(function: Function, scored: Losses, columns: Arrays, extras: Arrays = ()) -> float:
    """`function(*columns, W, *extras)` on the rows that count, with weights that sum to 1."""
    shares = scored.shares[: scored.num_rows]
    counts = shares > 0
    if not counts.any():
        return np.nan
    result = function(*(column[counts] for column in columns), shares[counts] / shares.sum(), *extras)
    return float(checked("loss_fun", result, ()))


def indicators(chunk: ScoredChunk, scores: Floats) -> Any:
    return chunk.truths[: len(scores), None] == np.arange(scores.shape[1])


def checked(name: str, result: Any, shape: tuple[int, ...]) -> Floats:
    array = as_floats(result, f"the result of {name}")
    if array.shape not in (shape, (*shape, 1)):
        raise InputError(f"{name} must return values of shape {shape}, but returned {array.shape}")
    return array.reshape(shape)
