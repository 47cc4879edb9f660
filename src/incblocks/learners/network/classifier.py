"""The neural network classifier."""

from collections.abc import Callable, Sequence
from typing import Any

from incblocks.kernels.runtime.records import Record
from incblocks.learners.classifier_options import ClassifierOptions
from incblocks.learners.costs import POSTERIOR_LOSSES, PosteriorClassifier
from incblocks.learners.learner import Learned
from incblocks.learners.network.design import Design
from incblocks.learners.network.learner import NetworkLearner
from incblocks.learners.network.solvers import TrainingOptions
from incblocks.learners.network.state import new_trainer

_FAMILY = POSTERIOR_LOSSES._replace(losses=(*POSTERIOR_LOSSES.losses, "crossentropy"))


class NeuralNetworkClassifier(NetworkLearner, PosteriorClassifier, learner=True):
    """A fully connected neural network that learns to classify from a stream.

    Give `class_names`, or `max_num_classes` to discover the labels as they arrive.
    """

    def __init__(
        self,
        *,
        class_names: Any = None,
        max_num_classes: int | None = None,
        layer_sizes: int | Sequence[int] | None = None,
        activations: str | Sequence[str] | None = None,
        layer_weights: Any = None,
        layer_biases: Any = None,
        layer_weights_initializer: str = "glorot",
        layer_biases_initializer: str = "zeros",
        training_options: TrainingOptions | str | None = None,
        standardize: bool | None = None,
        mu: Any = None,
        sigma: Any = None,
        estimation_period: int | None = None,
        prior: Any = "empirical",
        cost: Any = None,
        score_transform: str | Callable[..., Any] = "none",
        num_predictors: int = 0,
        metrics: Any = None,
        metrics_warmup_period: int = 1000,
        metrics_window_size: int = 200,
        random_state: int | None = None,
    ) -> None:
        given = dict(locals())
        self._design = design = Design.read(given)
        settings = ClassifierOptions.read(_FAMILY, given)
        source = "max_num_classes" if class_names is None else "class_names"
        design.num_outputs("classes", {source: settings.max_num_classes})
        super().__init__(settings, design.num_predictors(num_predictors))

    def _new_learner(self, width: int, learned: Learned, bytes_taken: int) -> Record:
        trainer = new_trainer(self._design, width, self.max_num_classes, True, "none", bytes_taken)
        # Weights that were given for named classes have been fitted to all of them.
        trainer.has_met_class[:] = bool(self._design.layers and self._settings.class_names)
        return trainer
