"""The neural network regressor."""

from collections.abc import Callable, Sequence
from typing import Any

from incblocks.kernels.network.forward import RESPONSE_TRANSFORM_CODES
from incblocks.kernels.runtime.records import Floats, Record
from incblocks.learners import options
from incblocks.learners.data.inputs import as_floats, read_predictors
from incblocks.learners.data.responses import Responses
from incblocks.learners.learner import Learned
from incblocks.learners.model import Step
from incblocks.learners.network.design import Design
from incblocks.learners.network.learner import NetworkLearner
from incblocks.learners.network.solvers import TrainingOptions
from incblocks.learners.network.state import new_trainer
from incblocks.learners.regressor import LEAST_SQUARES, IncrementalRegressor, RegressorOptions


class NeuralNetworkRegressor(NetworkLearner, IncrementalRegressor, learner=True):
    """A fully connected neural network that learns one response, or several, from a stream."""

    def __init__(
        self,
        *,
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
        standardize_responses: bool | None = None,
        response_mean: Any = None,
        response_standard_deviation: Any = None,
        estimation_period: int | None = None,
        response_transform: str | Callable[..., Any] = "none",
        num_predictors: int = 0,
        num_responses: int = 0,
        metrics: Any = None,
        metrics_warmup_period: int = 1000,
        metrics_window_size: int = 200,
        random_state: int | None = None,
    ) -> None:
        given = dict(locals())
        self._design = design = Design.read(given)
        count = {"num_responses": options.whole_number("num_responses", num_responses, 0)}
        super().__init__(
            RegressorOptions.read(LEAST_SQUARES, given, RESPONSE_TRANSFORM_CODES),
            design.num_predictors(num_predictors),
            design.num_outputs("responses", count),
        )

    @property
    def num_responses(self) -> int:
        return self._targets.count

    @property
    def response_mean(self) -> Floats:
        return self._standardisation(self._design.responses)[0]

    @property
    def response_standard_deviation(self) -> Floats:
        return self._standardisation(self._design.responses)[1]

    def _new_learner(self, width: int, learned: Learned, bytes_taken: int) -> Record:
        transform = self.response_transform if isinstance(self.response_transform, str) else "none"
        return new_trainer(self._design, width, self.num_responses, False, transform, bytes_taken)

    def _own_options(self) -> dict[str, Any]:
        return super()._own_options() | {"num_responses": self.num_responses}

    def _take_sizes(self, num_predictors: int, num_responses: int) -> None:
        if self.num_responses:
            super()._take_sizes(num_predictors, num_responses)
        else:
            self._targets = Responses(num_responses)
            self._engine = self._new_engine(num_predictors)

    def _learn(self, step: Step, X: Any, y: Any, weights: Any) -> None:
        """The first chunk that is learned settles the number of responses."""
        if self._targets.count:
            return super()._learn(step, X, y, weights)
        engine, unknown = self._engine, self._targets
        targets = self._read(X, y, weights)[1]
        if not len(targets):
            return None
        try:
            self._targets = Responses(targets.shape[1])
            self._engine = self._new_engine(engine.width, engine.names)
            return super()._learn(step, X, y, weights)
        except BaseException:
            self._engine, self._targets = engine, unknown
            raise

    def _read(self, X: Any, y: Any, weights: Any) -> tuple[Floats, Floats, Floats]:
        if not self._targets.count:
            y = as_floats(y, "y")
            # A flat y beside a single observation holds that observation's responses.
            if y.ndim == 1 and len(read_predictors(X, self.num_predictors, self._engine.names, len(y))) == 1:
                y = y[None]
        return super()._read(X, y, weights)
