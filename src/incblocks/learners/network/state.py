"""Allocates a network's kernel state from its design, reads its layers back, and checks one that was loaded."""

import math
from typing import Any

import numpy as np

from incblocks.errors import SavedModelError
from incblocks.kernels.network.forward import Network, network_sizes, new_network
from incblocks.kernels.network.freerex import FreeRex
from incblocks.kernels.network.gradient import Objective
from incblocks.kernels.network.lbfgs import Curvature
from incblocks.kernels.network.memory import MOST_ROWS_AT_ONCE, Memory
from incblocks.kernels.network.minibatch import MiniBatch
from incblocks.kernels.network.recency import Recency
from incblocks.kernels.network.training import Trainer, is_estimating, rows_trained
from incblocks.kernels.network.tuning import Tuning
from incblocks.kernels.runtime.records import Floats, Record, Role, refuse_if_too_large
from incblocks.kernels.scaling import ESTIMATED, Scaling
from incblocks.learners.network.design import Design, Layers
from incblocks.learners.network.solvers import FreeRexOptions, MiniBatchLBFGSOptions
from incblocks.learners.seeds import legacy_random


def new_trainer(
    design: Design, width: int, num_outputs: int, is_classifier: bool, transform: str, bytes_taken: int
) -> Trainer:
    widths = [width, *design.layer_sizes, num_outputs]
    solver = design.training_options
    sizes = _sizes(design, widths, is_classifier)
    parts = (
        (FreeRex,) if isinstance(solver, FreeRexOptions) else (MiniBatch, Recency, Memory, Curvature, Tuning)
    )
    refuse_if_too_large(
        bytes_taken + sum(part.bytes_needed(sizes) for part in (Trainer, Network, Objective, *parts))
    )

    shapes = list(zip(widths[1:], widths, strict=False))
    network = new_network(widths, design.activations, is_classifier, transform)
    sides = ((design.predictors, width), (design.responses, num_outputs))
    is_scaled = np.concatenate([np.full(n, side.is_on) for side, n in sides])
    deviations = np.concatenate(
        [np.ones(n) if side.deviation is None else side.deviation for side, n in sides]
    )
    trainer = Trainer(
        estimation_period=design.estimation_period,
        tuning_period=getattr(solver, "tuning_period", 0),
        drawn_parameters=_flat(_drawn(design, shapes)),
        given_centres=np.concatenate([np.zeros(n) if side.mean is None else side.mean for side, n in sides]),
        given_scales=np.where(deviations > 0, deviations, 1.0),
        is_estimated=np.concatenate([np.full(n, side.is_estimated) for side, n in sides]),
        network=network,
        objective=Objective(
            penalty=solver.l2_regularization,
            is_weight=_flat([(np.ones(shape), np.zeros(shape[0])) for shape in shapes]),
            **sizes,
        ),
        estimates=_estimates(network.num_columns),
        solver=_freerex(solver, shapes, sizes)
        if isinstance(solver, FreeRexOptions)
        else _minibatch(solver, is_scaled, sizes),
        **sizes,
    )
    if design.layers:
        network.parameters[:] = trainer.objective.start_parameters[:] = _flat(design.layers)
        network.centres[:], network.scales[:] = trainer.given_centres, trainer.given_scales
        trainer.has_started = trainer.objective.is_start_given = True
    return trainer


def layers_of(network: Network, parameters: Floats) -> Layers:
    """Copies of each layer's weights and biases."""
    layers = []
    for first, ins, outs in zip(network.first_weights, network.fan_ins, network.fan_outs, strict=True):
        weights, biases = np.split(parameters[first : first + (ins + 1) * outs].copy(), [ins * outs])
        layers.append((weights.reshape(outs, ins), biases))
    return layers


def trusted_layers(trainer: Trainer) -> Layers:
    """The layers that predict, between the scaled predictors and the scaled outputs."""
    network = trainer.network
    layers = layers_of(network, network.parameters if trainer.has_started else trainer.drawn_parameters)
    weights, biases = layers[-1]
    layers[-1] = (
        network.trust * weights,
        network.trust * biases + network.offsets,
    )
    return layers


def reported_layers(trainer: Trainer) -> Layers:
    """With the solver's own scaling folded in, so that they need only the standardisation that the model shows."""
    network, width = trainer.network, trainer.network.num_predictors
    if not (width and network.num_outputs):
        return []
    layers = trusted_layers(trainer)
    if trainer.has_started:
        is_estimated = (trainer.is_estimated > 0) & (not is_estimating(trainer))
        mu, sigma = trainer.estimates.mu[0], trainer.estimates.sigma[0]
        shown_scales = np.where(is_estimated & (sigma > 0), sigma, trainer.given_scales)
        scales = network.scales / shown_scales
        centres = (network.centres - np.where(is_estimated, mu, trainer.given_centres)) / shown_scales
        weights = layers[0][0] / scales[:width]
        layers[0] = (weights, layers[0][1] - weights @ centres[:width])
        weights, biases = layers[-1]
        layers[-1] = (weights * scales[width:, None], biases * scales[width:] + centres[width:])
    return layers


def check_loaded(trainer: Trainer, num_trained: int) -> None:
    """Refuse what would misdirect a kernel, or that no run could have left."""
    for owner, field in trainer.walk():
        is_checked = field.role is Role.LEARNED and not math.isnan(field.start)
        if is_checked and not np.isfinite(getattr(owner, field.name)).all():
            raise SavedModelError(f"{field.name} cannot hold an infinity")
    network, solver = trainer.network, trainer.solver
    rules = {
        "num_trained does not follow from num_offered": num_trained == rows_trained(trainer),
        "scales must be above 0": (network.scales > 0).all(),
        "trust cannot be above 1": network.trust <= 1,
        "num_estimated is more than the estimation period": trainer.num_estimated
        <= trainer.estimation_period,
        "has_met_class must hold 0 or 1": (trainer.has_met_class <= 1).all(),
        "it has learned from rows, but has_started is 0": trainer.has_started
        or not (trainer.num_estimated or trainer.num_offered or trainer.objective.is_start_given),
    }
    if isinstance(solver, MiniBatch):
        memory, curvature, offered = solver.memory, solver.curvature, trainer.num_offered
        rules |= {
            "num_stored, next_slot and num_pending do not follow from num_offered": (
                (memory.num_stored, memory.next_slot, solver.num_pending)
                == (
                    min(offered, memory.memory_size),
                    offered % memory.memory_size,
                    num_trained % solver.batch_size,
                )
            ),
            "stored_weights must be above 0": (memory.stored_weights[: memory.num_stored] > 0).all(),
            "num_pairs and next_pair do not fit the history": (
                curvature.num_pairs <= np.count_nonzero(curvature.curvatures)
                and curvature.next_pair < curvature.history_size
            ),
        }
    for complaint, holds in rules.items():
        if not holds:
            raise SavedModelError(complaint)


def _sizes(design: Design, widths: list[int], is_classifier: bool) -> dict[str, int]:
    sizes, solver = network_sizes(widths), design.training_options
    if isinstance(solver, FreeRexOptions):
        stride = 1
        sizes["num_blocks"] = sizes["num_parameters"] if solver.update_method == "coordinate-wise" else 1
    else:
        stride = min(solver.memory_size, MOST_ROWS_AT_ONCE)
        sizes |= {
            "batch_size": solver.batch_size,
            "memory_size": solver.memory_size,
            "num_misses": solver.memory_size * widths[-1],
            "history_size": solver.history_size,
            "num_pair_cells": solver.history_size * sizes["num_parameters"],
        }
    return sizes | {
        "stride": stride,
        "num_cells": stride * sizes["num_units"],
        "num_targets": stride * widths[-1],
        "num_classes": widths[-1] * is_classifier,
    }


def _flat(layers: Layers) -> Floats:
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def _drawn(design: Design, shapes: list[tuple[int, int]]) -> Layers:
    random = legacy_random(design.random_state, 0)
    bias = float(design.layer_biases_initializer == "ones")
    layers = []
    for outs, ins in shapes:
        if design.layer_weights_initializer == "he":
            weights = random.standard_normal((outs, ins)) * math.sqrt(2 / max(ins, 1))
        else:
            weights = (2 * random.random_sample((outs, ins)) - 1) * math.sqrt(6 / (ins + outs))
        layers.append((weights, np.full(outs, bias)))
    return layers


def _estimates(num_columns: int) -> Scaling:
    none = np.zeros((1, num_columns))
    return Scaling(
        num_learners=1, num_predictors=num_columns, sources=[ESTIMATED], given_mu=none, given_sigma=none
    )


def _freerex(solver: FreeRexOptions, shapes: list[tuple[int, int]], sizes: dict[str, int]) -> Record:
    is_coordinate_wise = solver.update_method == "coordinate-wise"
    steps = [np.full((ins + 1) * outs, 1 / math.sqrt(ins + 1)) for outs, ins in shapes]
    return FreeRex(
        is_coordinate_wise=is_coordinate_wise,
        regularizer_factor=solver.regularizer_factor,
        step_sizes=np.concatenate(steps) if is_coordinate_wise else [1.0],
        **sizes,
    )


def _minibatch(solver: MiniBatchLBFGSOptions, is_scaled: Any, sizes: dict[str, int]) -> Record:
    num_measures = sizes["num_columns"] - sizes["num_classes"]
    return MiniBatch(
        recency=Recency(**sizes),
        memory=Memory(**sizes),
        curvature=Curvature(
            most_iterations=solver.iterations_per_batch,
            first_factor=solver.initial_inverse_hessian_factor,
            tolerance=solver.gradient_tolerance,
            **sizes,
        ),
        tuning=Tuning(
            num_watched=num_measures * (solver.tuning_period > 0), is_standardised=is_scaled, **sizes
        ),
        **sizes,
    )
