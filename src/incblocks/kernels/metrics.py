"""Cumulative and window values of any losses, for any learner."""

from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Record, learned, option, scratch


class Metrics(Record):
    num_metrics: int = option()
    window_size: int = option()
    scored_weight: float = learned()
    cumulative: Floats = learned("num_metrics", start=NAN, signed=True)
    window: Floats = learned("num_metrics", start=NAN, signed=True)
    num_waiting: int = learned()
    waiting_losses: Floats = learned("window_size", "num_metrics", used="num_waiting", signed=True)
    waiting_weights: Floats = learned("window_size", used="num_waiting")


class Losses(Record):
    """The losses of one chunk's rows. A row with no share is left out."""

    capacity: int = option()
    num_metrics: int = option()
    num_rows: int = scratch()
    values: Floats = scratch("capacity", "num_metrics")
    shares: Floats = scratch("capacity")
    # What a drift detector watches: 0 or 1 for a label, the squared error for a response, and NaN if left out.
    errors: Floats = scratch("capacity")
    # The raw weight of the rows that count.
    weight: float = scratch()


@inline_kernel
def weighted_mean(values: Floats, weights: Floats, first: int, num_rows: int, column: int) -> float:
    if num_rows == 1:
        return float(values[first, column]) if weights[first] > 0.0 else NAN
    total = 0.0
    total_weight = 0.0
    for i in range(first, first + num_rows):
        if weights[i] > 0.0:
            total += weights[i] * values[i, column]
            total_weight += weights[i]
    return total / total_weight if total_weight > 0.0 else NAN


@inline_kernel
def running_mean(mean: float, earlier_weight: float, loss: float, weight: float) -> float:
    if earlier_weight == 0.0:
        return loss
    ratio = weight / earlier_weight
    return (mean + loss * ratio) / (1.0 + ratio)


@kernel
def mean_loss(losses: Losses, column: int) -> float:
    return weighted_mean(losses.values, losses.shares, 0, losses.num_rows, column)


@inline_kernel
def track(metrics: Metrics, losses: Losses) -> None:
    if losses.weight == 0.0:
        return
    for m in range(metrics.num_metrics):
        loss = weighted_mean(losses.values, losses.shares, 0, losses.num_rows, m)
        metrics.cumulative[m] = running_mean(
            metrics.cumulative[m], metrics.scored_weight, loss, losses.weight
        )
    metrics.scored_weight += losses.weight

    # A chunk that overfills the buffer wraps round, which leaves the newest rows in it.
    slot = metrics.num_waiting
    has_wrapped = False
    for i in range(losses.num_rows):
        if losses.shares[i] > 0.0:
            if slot == metrics.window_size:
                slot = 0
                has_wrapped = True
            metrics.waiting_weights[slot] = losses.shares[i] * losses.weight
            for m in range(metrics.num_metrics):
                metrics.waiting_losses[slot, m] = losses.values[i, m]
            slot += 1
    if has_wrapped or slot == metrics.window_size:
        for m in range(metrics.num_metrics):
            metrics.window[m] = weighted_mean(
                metrics.waiting_losses, metrics.waiting_weights, 0, metrics.window_size, m
            )
        slot = 0
    metrics.num_waiting = slot
