"""The metrics of each binary learner of an output code, on the rows of its own classes."""

from typing import Any

from incblocks.kernels.classes import NO_CLASS, Classes
from incblocks.kernels.classification_losses import (
    CLASSIFICATION_ERROR,
    ScoredChunk,
    margin_loss,
    measure_parts,
)
from incblocks.kernels.linear.bank import has_coefficients, is_estimating, raw_score
from incblocks.kernels.linear.classifiers import OutputCodes
from incblocks.kernels.metrics import running_mean, weighted_mean
from incblocks.kernels.runtime.marks import generic, implements, inline_kernel, kernel
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Ints, Record, learned, option, scratch
from incblocks.kernels.score_transforms import transform_scores


class NoLearnerMetrics(Record):
    num_learners: int = option()


class LearnerMetrics(Record):
    """A `Metrics` for each learner. Learner n's window starts at slot n × window_size."""

    num_learners: int = option()
    num_metrics: int = option()
    window_size: int = option()
    num_slots: int = option()
    loss_codes: Ints = option("num_metrics")
    transforms: Ints = option("num_learners")
    warmup_periods: Ints = option("num_learners")
    learner_scored_weight: Floats = learned("num_learners")
    learner_cumulative: Floats = learned("num_learners", "num_metrics", start=NAN, signed=True)
    learner_window: Floats = learned("num_learners", "num_metrics", start=NAN, signed=True)
    learner_num_waiting: Ints = learned("num_learners")
    learner_waiting_losses: Floats = learned("num_slots", "num_metrics", signed=True)
    learner_waiting_weights: Floats = learned("num_slots")
    # Each is for the negative side, and then the positive.
    side_priors: Floats = scratch(2)
    side_weights: Floats = scratch(2)
    side_scores: Floats = scratch(2)
    chunk_losses: Floats = scratch("num_metrics")


@generic
def measure_learners(
    metrics: Any, codes: OutputCodes, classes: Classes, chunk: ScoredChunk, x: Floats, start: int
) -> None:
    return


@implements(measure_parts, OutputCodes, inline=True)
def measure_codes(codes: OutputCodes, classes: Classes, chunk: ScoredChunk, x: Floats, start: int) -> None:
    measure_learners(codes.learner_metrics, codes, classes, chunk, x, start)


@inline_kernel
def side_of(codes: OutputCodes, classes: Classes, n: int, k: int) -> int:
    """0 or 1, or NO_CLASS if learner n leaves class k out."""
    if k == NO_CLASS or codes.coding[k, n] == 0.0 or classes.prior[k] == 0.0:
        return NO_CLASS
    return 1 if codes.coding[k, n] > 0.0 else 0


@kernel
def weigh_sides(
    metrics: LearnerMetrics, codes: OutputCodes, classes: Classes, chunk: ScoredChunk, n: int
) -> None:
    """A learner's prior is that of its classes, and each side's rows will share that side's."""
    for side in range(2):
        metrics.side_priors[side] = 0.0
        metrics.side_weights[side] = 0.0
    for k in range(classes.count):
        side = side_of(codes, classes, n, k)
        if side != NO_CLASS:
            metrics.side_priors[side] += classes.prior[k]
    for row in range(chunk.losses.num_rows):
        side = side_of(codes, classes, n, chunk.truths[row])
        if side != NO_CLASS:
            metrics.side_weights[side] += chunk.weights[row]


@kernel
def note_losses(metrics: LearnerMetrics, n: int, slot: int, score: float, side: int, share: float) -> None:
    metrics.side_scores[0] = -score
    metrics.side_scores[1] = score
    transform_scores(metrics.transforms[n], metrics.side_scores, 2)
    metrics.learner_waiting_weights[slot] = share * (metrics.side_weights[0] + metrics.side_weights[1])
    for m in range(metrics.num_metrics):
        loss = 0.0 if (1 if score > 0.0 else 0) == side else 1.0
        if metrics.loss_codes[m] != CLASSIFICATION_ERROR:
            loss = margin_loss(metrics.loss_codes[m], metrics.side_scores[side])
        metrics.learner_waiting_losses[slot, m] = loss
        metrics.chunk_losses[m] += share * loss


@kernel
def close_window(metrics: LearnerMetrics, n: int) -> None:
    size = metrics.window_size
    for m in range(metrics.num_metrics):
        metrics.learner_window[n, m] = weighted_mean(
            metrics.learner_waiting_losses, metrics.learner_waiting_weights, n * size, size, m
        )
    metrics.learner_num_waiting[n] = 0


@kernel
def measure_learner(
    metrics: LearnerMetrics,
    codes: OutputCodes,
    classes: Classes,
    chunk: ScoredChunk,
    n: int,
    x: Floats,
    start: int,
) -> None:
    prior = metrics.side_priors[0] + metrics.side_priors[1]
    waiting = metrics.learner_num_waiting[n]
    shares = 0.0
    for m in range(metrics.num_metrics):
        metrics.chunk_losses[m] = 0.0
    for row in range(chunk.losses.num_rows):
        side = side_of(codes, classes, n, chunk.truths[row])
        if side != NO_CLASS:
            share = metrics.side_priors[side] / prior * (chunk.weights[row] / metrics.side_weights[side])
            slot = n * metrics.window_size + waiting % metrics.window_size
            note_losses(metrics, n, slot, raw_score(codes.bank, n, x, start + row), side, share)
            shares += share
            waiting += 1
    weight = metrics.side_weights[0] + metrics.side_weights[1]
    earlier = metrics.learner_scored_weight[n]
    for m in range(metrics.num_metrics):
        loss = metrics.chunk_losses[m] / shares
        metrics.learner_cumulative[n, m] = running_mean(
            metrics.learner_cumulative[n, m], earlier, loss, weight
        )
    metrics.learner_scored_weight[n] += weight
    metrics.learner_num_waiting[n] = waiting
    if waiting >= metrics.window_size:
        close_window(metrics, n)


@implements(measure_learners, LearnerMetrics)
def measure_warm_learners(
    metrics: LearnerMetrics, codes: OutputCodes, classes: Classes, chunk: ScoredChunk, x: Floats, start: int
) -> None:
    bank = codes.bank
    for n in range(codes.num_learners):
        has_settled = has_coefficients(bank, n) and not is_estimating(bank, n)
        if has_settled and bank.rows_trained[n] >= metrics.warmup_periods[n]:
            weigh_sides(metrics, codes, classes, chunk, n)
            if metrics.side_weights[0] + metrics.side_weights[1] > 0.0:
                measure_learner(metrics, codes, classes, chunk, n, x, start)
