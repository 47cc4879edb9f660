"""What every incremental regressor does. A subclass supplies its options and its learner's record."""

import functools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from incblocks.kernels import regressor as kernels
from incblocks.kernels.metrics import Metrics
from incblocks.kernels.runtime.records import Floats
from incblocks.kernels.status import Fault
from incblocks.learners import callables, options
from incblocks.learners.data.responses import Responses
from incblocks.learners.learner import Learned, Learner
from incblocks.learners.metric_options import Family, Loss, MetricOptions

LEAST_SQUARES = Family("mse", "mse", "squarederror", ("mse", "squarederror"), ("Y", "YFit"), "responses")


@dataclass(frozen=True)
class RegressorOptions(MetricOptions):
    response_transform: str | Callable[..., Any]

    @classmethod
    def read(
        cls, family: Family, given: Mapping[str, Any], transforms: Collection[str] = ("none",)
    ) -> "RegressorOptions":
        """`given` holds a constructor's arguments."""
        transform = given["response_transform"]
        if callable(transform):
            options.check_arguments("response_transform", transform, ("YFit",))
        else:
            options.one_of("response_transform", transform, transforms, " or a function")
        return cls(response_transform=transform, **cls.fields_from(family, given))

    @property
    def has_callables(self) -> bool:
        return super().has_callables or callable(self.response_transform)


class IncrementalRegressor(Learner):
    _settings: RegressorOptions
    _targets: Responses
    _stands_in_with_mean = False

    def __init__(self, settings: RegressorOptions, width: int, num_responses: int = 1) -> None:
        self._targets = Responses(num_responses)
        super().__init__(settings, width)

    def predict(self, X: Any, observations_in: str = "rows") -> Floats:
        """The response for each row, or a row of them if the model has several."""
        responses: Floats | None = self._one_row.predict(X) if observations_in == "rows" else None
        if responses is None:
            responses = self._answer(self._predict_codes, X, observations_in)
            self._expect_more_like(X, "predict")
        return responses

    @property
    def response_transform(self) -> str | Callable[..., Any]:
        return self._settings.response_transform

    def _new_state(self, width: int, learned: Learned) -> kernels.Regressor:
        return kernels.Regressor(
            warmup_period=self._settings.metrics_warmup_period,
            stands_in_with_mean=self._stands_in_with_mean,
            learner=self._learner_within_limit(width, learned),
            metrics=Metrics(**self._settings.metrics_sizes),
            fault=Fault(),
        )

    def _chunk_maker(self, losses: Mapping[str, Loss]) -> Callable[[int], kernels.PredictedChunk]:
        codes = [
            kernels.ERROR_CODES[loss] if isinstance(loss, str) else kernels.CUSTOM_ERROR
            for loss in losses.values()
        ]
        return functools.partial(
            kernels.new_predicted_chunk, num_responses=self._targets.count, loss_codes=codes
        )

    def _predict_codes(self, x: Floats) -> Floats:
        columns = np.empty((len(x), self._targets.count))
        status = self._engine.call(kernels.predict_responses, x, columns)
        if status:
            raise self._error(self._engine, status, x)
        responses, transform = self._targets.decode(columns), self._settings.response_transform
        if callable(transform) and self.can_predict:
            return callables.transformed(transform, responses, "response_transform")
        return responses

    def _score(self, losses: Mapping[str, Loss], x: Floats, y: Floats, w: Floats) -> kernels.PredictedChunk:
        chunk = self._chunk_maker(losses)(len(x))
        chunk.responses[:] = self._predict_codes(x).reshape(chunk.responses.shape)
        self._engine.call(kernels.score_responses, chunk, y, w, 0, len(x))
        for column, (name, loss) in enumerate(losses.items()):
            if callable(loss):
                chunk.losses.values[:, column] = callables.row_losses(
                    name, loss, chunk.losses, self._actual_and_predicted(y, chunk)
                )
        return chunk

    def _custom_loss(self, function: Any, x: Floats, y: Floats, w: Floats) -> float:
        chunk = self._score({}, x, y, w)
        return callables.chunk_loss(function, chunk.losses, self._actual_and_predicted(y, chunk))

    def _actual_and_predicted(self, y: Floats, chunk: kernels.PredictedChunk) -> tuple[Floats, Floats]:
        return self._targets.decode(y), self._targets.decode(chunk.responses)
