"""What every incremental classifier does. A subclass supplies its options and its learner's record."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import SavedModelError
from incblocks.kernels import classification_losses as loss_kernels
from incblocks.kernels import classifier as kernels
from incblocks.kernels.classes import update_prior
from incblocks.kernels.classification_losses import ScoredChunk, new_scored_chunk
from incblocks.kernels.runtime.compiler import call
from incblocks.kernels.runtime.records import Floats, Ints
from incblocks.learners import callables
from incblocks.learners.classifier_options import ClassifierOptions, loss_code
from incblocks.learners.data.labels import Labels, read_class_names
from incblocks.learners.learner import Learned, Learner
from incblocks.learners.metric_options import Loss
from incblocks.learners.saving import Snapshot

_UNWANTED: Floats = np.empty((0, 0))


class IncrementalClassifier(Learner):
    _settings: ClassifierOptions
    _targets: Labels

    def __init__(self, settings: ClassifierOptions, width: int) -> None:
        self._targets = Labels(settings.max_num_classes, settings.class_names or [])
        super().__init__(settings, width)

    def predict(self, X: Any, observations_in: str = "rows") -> NDArray[Any]:
        """The label of largest score for each row."""
        labels: NDArray[Any] | None = self._one_row.predict(X) if observations_in == "rows" else None
        if labels is None:
            labels = self._answer(self._labels, X, observations_in)
            self._expect_more_like(X, "predict")
        return labels

    def predict_scores(self, X: Any, observations_in: str = "rows") -> Floats:
        """Each row's score for each class, in the order of `class_names`."""
        scores: Floats | None = self._one_row.predict_scores(X) if observations_in == "rows" else None
        if scores is None:
            scores = self._answer(self._scores, X, observations_in)
            self._expect_more_like(X, "predict_scores")
        return scores

    @property
    def class_names(self) -> list[Any]:
        return list(self._targets.names)

    @property
    def max_num_classes(self) -> int:
        return self._settings.max_num_classes

    @property
    def prior(self) -> Floats:
        with self._lock:
            prior: Floats = self._engine.state.classes.prior[: len(self._targets.names)]
            return prior.copy() if prior.any() else np.full(len(prior), np.nan)

    @property
    def score_transform(self) -> str | Callable[..., Any]:
        return self._settings.score_transform

    def _new_state(self, width: int, learned: Learned) -> Any:
        state = self._settings.new_state(self._learner_within_limit(width, learned))
        self._targets.write_to(state.classes)
        return state

    def _restored(self, state: Any) -> None:
        # Run as Python, so that making or opening a model needs no compiler.
        update_prior(state.classes)

    def _chunk_maker(self, losses: Mapping[str, Loss]) -> Callable[[int], ScoredChunk]:
        codes = list(map(loss_code, losses.values()))
        return functools.partial(new_scored_chunk, num_classes=self.max_num_classes, loss_codes=codes)

    def _predict(
        self, x: Floats, decision: Any = None, scores: Floats = _UNWANTED, costs: Floats = _UNWANTED
    ) -> Ints:
        engine = self._engine
        choices = np.empty(len(x), np.int64)
        status = engine.call(kernels.predict, decision or engine.state.decision, x, choices, scores, costs)
        if status:
            raise self._error(engine, status, x)
        return choices

    def _labels(self, x: Floats) -> NDArray[Any]:
        return self._targets.at(self._predict(x))

    def _predict_codes(self, x: Floats) -> Floats:
        codes: Floats = self._engine.state.classes.labels[self._predict(x)]
        return codes

    def _scores(self, x: Floats) -> Floats:
        scores = np.empty((len(x), len(self._targets.names)))
        self._predict(x, scores=scores)
        transform = self._settings.score_transform
        return (
            callables.transformed(transform, scores) if callable(transform) and self.can_predict else scores
        )

    def _extra_arguments(self) -> tuple[Floats, ...]:
        """What a user's loss function takes after the indicators, the scores and any weights."""
        return ()

    def _score(self, losses: Mapping[str, Loss], x: Floats, y: Floats, w: Floats) -> ScoredChunk:
        chunk = self._chunk_maker(losses)(len(x))
        self._engine.call(loss_kernels.score_rows, chunk, x, y, w, 0, len(x))
        if losses and any(map(callable, (self._settings.score_transform, *losses.values()))):
            scores = self._scores(x)
            call(loss_kernels.rescore_margins, chunk, scores)
            for column, (name, loss) in enumerate(losses.items()):
                if callable(loss):
                    columns = (callables.indicators(chunk, scores), scores)
                    chunk.losses.values[:, column] = callables.row_losses(
                        name, loss, chunk.losses, columns, self._extra_arguments()
                    )
        return chunk

    def _custom_loss(self, function: Any, x: Floats, y: Floats, w: Floats) -> float:
        chunk, scores = self._score({}, x, y, w), self._scores(x)
        return callables.chunk_loss(
            function, chunk.losses, (callables.indicators(chunk, scores), scores), self._extra_arguments()
        )

    def _resume(self, snapshot: Snapshot) -> None:
        names = read_class_names(snapshot.class_names)
        if len(names) > self.max_num_classes or self._settings.class_names not in (None, names):
            raise SavedModelError("its class_names do not agree with its options")
        self._targets = Labels(self.max_num_classes, names)
        super()._resume(snapshot)
        state = self._engine.state
        is_fitted = state.classes.class_rows > 0
        if (
            state.num_trained > state.classes.class_rows.sum()
            or (is_fitted != (state.classes.class_weights > 0)).any()
            or is_fitted[len(names) :].any()
            or (is_fitted.any() and not self.num_predictors)
        ):
            raise SavedModelError("its counts of rows, weights and classes do not agree")
