"""A network that learns: its periods, and its places in a regressor and in a classifier."""

from typing import Any

from incblocks.kernels import classifier, regressor
from incblocks.kernels.class_queue import queue_rows
from incblocks.kernels.classes import Classes
from incblocks.kernels.classifier import Classifier
from incblocks.kernels.model import Queue
from incblocks.kernels.network.forward import Network, network_responses, network_scores
from incblocks.kernels.network.gradient import Objective
from incblocks.kernels.regressor import Regressor
from incblocks.kernels.rows import is_complete, weight_of
from incblocks.kernels.runtime.marks import generic, implements, inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats, Ints, Record, learned, option, part, scratch
from incblocks.kernels.scaling import Scaling, add_to_scaling, finish_scaling
from incblocks.kernels.status import OK


class Trainer(Record):
    num_parameters: int = option()
    num_columns: int = option()
    num_classes: int = option()
    estimation_period: int = option()
    tuning_period: int = option()
    # What the network starts from, unless it was given weights, and after every reset.
    drawn_parameters: Floats = option("num_parameters")
    given_centres: Floats = option("num_columns")
    given_scales: Floats = option("num_columns")
    is_estimated: Ints = option("num_columns")
    network: Network = part()
    objective: Objective = part()
    estimates: Scaling = part()
    solver: Any = part()
    has_started: bool = learned()
    num_estimated: int = learned()
    estimated_weight: float = learned()
    # The rows that have reached the solver, those of the tuning period too.
    num_offered: int = learned()
    has_met_class: Ints = learned("num_classes")
    # The predictors, and then the responses or the class indicators.
    row: Floats = scratch(1, "num_columns")


@generic
def take_row(
    solver: Any, network: Network, objective: Objective, row: Floats, weight: float, is_tuning: bool
) -> None:
    return


@kernel
def start_network(trainer: Trainer) -> None:
    network = trainer.network
    for k in range(trainer.num_parameters):
        network.parameters[k] = trainer.drawn_parameters[k]
        trainer.objective.start_parameters[k] = trainer.drawn_parameters[k]
    for column in range(trainer.num_columns):
        network.centres[column] = trainer.given_centres[column]
        network.scales[column] = trainer.given_scales[column]
    trainer.has_started = True


@inline_kernel
def is_estimating(trainer: Trainer) -> bool:
    return trainer.num_estimated < trainer.estimation_period


@kernel
def estimate_from_row(trainer: Trainer, weight: float) -> None:
    estimates = trainer.estimates
    trainer.num_estimated += 1
    trainer.estimated_weight += weight
    add_to_scaling(estimates, 0, trainer.row, 0, weight / trainer.estimated_weight)
    if not is_estimating(trainer):
        finish_scaling(estimates, 0)
        for column in range(trainer.num_columns):
            if trainer.is_estimated[column] > 0:
                sigma = estimates.sigma[0, column]
                trainer.network.centres[column] = estimates.mu[0, column]
                trainer.network.scales[column] = sigma if sigma > 0.0 else 1.0


@kernel
def learn_from_row(trainer: Trainer, x: Floats, i: int, weight: float, importance: float) -> None:
    """The row's targets are in place already."""
    for j in range(trainer.network.num_predictors):
        trainer.row[0, j] = x[i, j]
    if not trainer.has_started:
        start_network(trainer)
    if is_estimating(trainer):
        estimate_from_row(trainer, weight)
    else:
        is_tuning = trainer.num_offered < trainer.tuning_period
        trainer.num_offered += 1
        take_row(trainer.solver, trainer.network, trainer.objective, trainer.row, importance, is_tuning)


@inline_kernel
def rows_trained(trainer: Trainer) -> int:
    return max(trainer.num_offered - trainer.tuning_period, 0)


@implements(regressor.count_responses, Trainer, inline=True)
def count_network_responses(trainer: Trainer) -> int:
    return trainer.network.num_outputs


@implements(regressor.has_responses, Trainer, inline=True)
def has_outputs(trainer: Trainer) -> bool:
    return trainer.objective.is_start_given or trainer.num_offered > 0


@implements(regressor.has_stand_in, Trainer, inline=True)
def has_begun_estimating(trainer: Trainer) -> bool:
    return trainer.num_estimated > 0


@implements(regressor.estimated_response, Trainer, inline=True)
def network_mean_response(trainer: Trainer, q: int) -> float:
    return float(trainer.estimates.mu[0, trainer.network.num_predictors + q])


@implements(regressor.is_prepared, Trainer, inline=True)
def is_tuned(trainer: Trainer) -> bool:
    return not is_estimating(trainer) and trainer.num_offered >= trainer.tuning_period


@implements(regressor.respond, Trainer, inline=True)
def respond_by_network(trainer: Trainer, x: Floats, i: int, responses: Floats, row: int) -> None:
    network_responses(trainer.network, x, i, responses, row)


@implements(regressor.learn_responses, Trainer, inline=True)
def learn_network_responses(
    trainer: Trainer, model: Regressor, queue: Queue, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> int:
    network = trainer.network
    for i in range(start, stop):
        weight = weight_of(x, y, w, i) if is_complete(y, i) else 0.0
        if weight > 0.0:
            for q in range(network.num_outputs):
                trainer.row[0, network.num_predictors + q] = y[i, q]
            learn_from_row(trainer, x, i, weight, weight)
        else:
            model.num_skipped += 1
    model.num_trained = rows_trained(trainer)
    return OK


@implements(classifier.has_scores, Trainer, inline=True)
def has_posteriors(trainer: Trainer, model: Classifier) -> bool:
    return has_outputs(trainer) and model.classes.count > 0


@implements(classifier.has_settled, Trainer)
def has_met_every_class(trainer: Trainer, model: Classifier) -> bool:
    met = 0
    for k in range(trainer.num_classes):
        met += trainer.has_met_class[k]
    return met == trainer.num_classes and has_posteriors(trainer, model) and is_tuned(trainer)


@implements(classifier.score_row, Trainer, inline=True)
def score_by_network(trainer: Trainer, classes: Classes, x: Floats, i: int, scores: Floats) -> bool:
    return network_scores(trainer.network, classes.count, x, i, scores)


@implements(classifier.learn_chunk, Trainer)
def learn_network_classes(
    trainer: Trainer, model: Classifier, queue: Queue, x: Floats, y: Floats, w: Floats, start: int, stop: int
) -> int:
    queue_rows(model, queue, x, y, w, start, stop)
    for entry in range(queue.count):
        truth = int(queue.targets[entry])
        if not is_estimating(trainer):
            trainer.has_met_class[truth] = 1
        # It is 0 for a class whose prior is.
        if queue.importances[entry] > 0.0:
            for k in range(trainer.num_classes):
                trainer.row[0, trainer.network.num_predictors + k] = 1.0 if k == truth else 0.0
            learn_from_row(trainer, x, queue.rows[entry], queue.weights[entry], queue.importances[entry])
        else:
            model.num_skipped += 1
    model.num_trained = rows_trained(trainer)
    return OK
