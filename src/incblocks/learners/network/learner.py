"""What the network regressor and classifier share: their properties, and the way out to ONNX."""

from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from incblocks.errors import ExportError, NotFittedError
from incblocks.kernels.network.training import Trainer, is_estimating
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.learner import Learner
from incblocks.learners.network.design import Design, Layers, Standardisation
from incblocks.learners.network.solvers import TrainingOptions
from incblocks.learners.network.state import check_loaded, reported_layers
from incblocks.learners.saving import Snapshot


class ConvergenceInfo(NamedTuple):
    """How the last update ended, and how often the network has started again."""

    objective: float
    gradient: float
    iterations: int
    restarts: int


class NetworkLearner(Learner):
    _design: Design

    def to_onnx(self, path: str | PathLike[str] | None = None) -> Any:
        """The network as it predicts now, as an `onnx.ModelProto`. It is written to `path` too, if that is given."""
        from incblocks.learners.network.onnx_graph import onnx_model

        with self._lock:
            if not self.can_predict:
                raise NotFittedError("the network cannot predict yet, so it has no graph: call fit first")
            for option in ("response_transform", "score_transform"):
                if (transform := getattr(self, option, "none")) not in ("none", "identity"):
                    name = getattr(transform, "__name__", transform)
                    raise ExportError(f"an ONNX graph takes no {option}, and the model's is {name!r}")
            return onnx_model(
                self._trainer,
                self._design.activations,
                getattr(self, "class_names", []),
                self.predictor_names,
                path,
            )

    @property
    def layer_sizes(self) -> list[int]:
        return list(self._design.layer_sizes)

    @property
    def activations(self) -> str | list[str]:
        names = self._design.activations
        return names[0] if len(set(names)) == 1 else list(names)

    @property
    def output_layer_activation(self) -> str:
        return "softmax" if self._trainer.network.is_classifier else "none"

    @property
    def layer_weights(self) -> list[Floats]:
        return [weights for weights, _ in self._reported_layers()]

    @property
    def layer_biases(self) -> list[Floats]:
        return [biases for _, biases in self._reported_layers()]

    @property
    def training_options(self) -> TrainingOptions:
        return self._design.training_options

    @property
    def solver(self) -> str:
        return self._design.training_options.solver

    @property
    def convergence_info(self) -> ConvergenceInfo:
        with self._lock:
            last = self._trainer.objective
            return ConvergenceInfo(
                last.last_objective, last.last_gradient, last.last_iterations, last.num_restarts
            )

    @property
    def estimation_period(self) -> int:
        return self._design.estimation_period

    @property
    def random_state(self) -> int:
        return self._design.random_state

    @property
    def mu(self) -> Floats:
        return self._standardisation(self._design.predictors)[0]

    @property
    def sigma(self) -> Floats:
        return self._standardisation(self._design.predictors)[1]

    @property
    def _trainer(self) -> Trainer:
        trainer: Trainer = self._engine.state.learner
        return trainer

    def _standardisation(self, side: Standardisation) -> tuple[Floats, Floats]:
        if side.mean is not None and side.deviation is not None:
            return side.mean.copy(), side.deviation.copy()
        with self._lock:
            trainer, width, is_predictors = (
                self._trainer,
                self.num_predictors,
                side is self._design.predictors,
            )
            if not side.is_on or is_estimating(trainer):
                size = width if side.is_on and is_predictors else 0
                return np.zeros(size), np.zeros(size)
            columns = slice(width) if is_predictors else slice(width, None)
            return trainer.estimates.mu[0, columns].copy(), trainer.estimates.sigma[0, columns].copy()

    def _reported_layers(self) -> Layers:
        with self._lock:
            return reported_layers(self._trainer)

    def _own_options(self) -> dict[str, Any]:
        return self._design.arguments()

    def _facts(self) -> dict[str, str]:
        layers = zip(self._design.layer_sizes, self._design.activations, strict=True)
        return super()._facts() | {
            "Hidden layers": ", ".join(f"{size} {activation}" for size, activation in layers),
            "Output activation": self.output_layer_activation,
            "Solver": self.solver,
        }

    def _resume(self, snapshot: Snapshot) -> None:
        super()._resume(snapshot)
        check_loaded(self._trainer, self.num_training_observations)
