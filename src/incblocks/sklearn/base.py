"""What the classifier and the regressor share: parameters, scikit-learn's checks on input, and passes."""

import math
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from incblocks.errors import InputError
from incblocks.learners import options
from incblocks.learners.bayes.classifier import NaiveBayesClassifier
from incblocks.learners.data.frames import headings, kind_of
from incblocks.learners.data.inputs import read_weights
from incblocks.learners.internals import learner_of, name_predictors
from incblocks.learners.model import Model
from incblocks.wrapping.templates import nested_options, with_options

_PREFIX = "learner__"
_ROWS_WANTED = 10_000
_MOST_PASSES = 100
# A learner skips a row with a missing predictor, and refuses an infinite one by its place.
_READING = {"accept_sparse": "csr", "ensure_all_finite": False}


class Wrapper(BaseEstimator, ABC):  # type: ignore[misc]
    learner_: Any

    def __init__(self, learner: Any, *, num_passes: int | None = None, chunk_size: int = 50) -> None:
        self.learner = learner
        self.num_passes = num_passes
        self.chunk_size = chunk_size

    @abstractmethod
    def _new_model(self, y: Any, classes: Any) -> Any:
        """A copy of `learner`, set up for these targets. `classes` may hold repeats, or be None."""

    @abstractmethod
    def _is_plain(self, y: Any) -> bool:
        """Whether scikit-learn's checks would have nothing to say about this flat array."""

    def _checked_targets(self, y: Any) -> Any:
        return y

    def _note_learning(self) -> None:
        """Bring the fitted attributes up to date."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, the learner's options too, as `learner__solver`."""
        parameters: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(self.learner, Model):
            parameters |= {_PREFIX + name: value for name, value in nested_options(self.learner).items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """Changing a learner's option replaces `learner` with a new one."""
        inner = {
            key.removeprefix(_PREFIX): parameters.pop(key)
            for key in list(parameters)
            if key.startswith(_PREFIX)
        }
        super().set_params(**parameters)
        if inner:
            self.learner = with_options(self.learner, inner)
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Start again from `learner`, and learn from all the rows, a chunk at a time."""
        chunk_size = options.whole_number("chunk_size", self.chunk_size, 1)
        if hasattr(self, "learner_"):
            del self.learner_
        X, y, weights = self._read(X, y, sample_weight, is_first=True)
        model = self._new_model(y, classes=y)
        random = _shuffler(model)
        passes_left, has_trained = self._passes(model, len(y)), False
        while passes_left:
            order = np.arange(len(y)) if random is None else random.permutation(len(y))
            num_skipped = learner_of(model).num_skipped_observations
            for start in range(0, len(y), chunk_size):
                rows = order[start : start + chunk_size]
                _fit_rows(model, X, y, weights, rows)
                has_trained = has_trained or _has_trained(model)
            if learner_of(model).num_skipped_observations - num_skipped == len(y):
                raise InputError("every row has a missing value or no weight, so there is nothing to learn")
            # A pass that went wholly on estimates does not count, or a small table would teach nothing.
            passes_left -= has_trained
        self._adopt(model)
        return self

    def _partial_fit(self, X: Any, y: Any, sample_weight: Any, classes: Any) -> Self:
        if not hasattr(self, "learner_"):
            X, y, weights = self._read(X, y, sample_weight, is_first=True)
            self._adopt(self._new_model(y, classes).fit(X, y, weights))
            return self
        labels = y.to_numpy() if kind_of(y).endswith(".Series") else y
        if (
            self._is_familiar(X)
            and type(labels) is np.ndarray
            and labels.ndim == 1
            and self._is_plain(labels)
        ):
            self.learner_.fit(X, labels, _weights(sample_weight, len(labels)))
        else:
            self.learner_.fit(*self._read(X, y, sample_weight, is_first=False))
        self._note_learning()
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "learner_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.input_tags.positive_only = self._takes_counts
        return tags

    @property
    def _inner(self) -> Any:
        """The learner, or the one that it wraps. Nothing is refused before `fit`."""
        return learner_of(self.learner) if isinstance(self.learner, Model) else None

    @property
    def _takes_counts(self) -> bool:
        return getattr(self._inner, "distribution_names", None) == "mn"

    def _passes(self, model: Model, num_rows: int) -> int:
        if self.num_passes is not None:
            return options.whole_number("num_passes", self.num_passes, 1)
        return 1 if _shuffler(model) is None else min(math.ceil(_ROWS_WANTED / num_rows), _MOST_PASSES)

    def _adopt(self, model: Model) -> None:
        name_predictors(model, list(getattr(self, "feature_names_in_", ())))
        self.learner_ = model
        self._note_learning()

    def _is_familiar(self, X: Any) -> bool:
        """Whether the learner may read X itself. scikit-learn's checks take far longer than learning."""
        names = getattr(self, "feature_names_in_", None)
        if type(X) is np.ndarray:
            is_alike = names is None and X.dtype.kind == "f"
        else:
            is_alike = (
                names is not None and kind_of(X).endswith(".DataFrame") and headings(X) == names.tolist()
            )
        return is_alike and X.shape[1:] == (self.n_features_in_,) and X.shape[0] > 0

    def _predictors(self, X: Any) -> Any:
        if hasattr(self, "learner_") and self._is_familiar(X):
            return X
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_READING)

    def _read(self, X: Any, y: Any, sample_weight: Any, is_first: bool) -> tuple[Any, Any, Any]:
        has_several = self.__sklearn_tags__().target_tags.multi_output
        X, y = validate_data(self, X, y, reset=is_first, multi_output=has_several, **_READING)
        if self._takes_counts:
            check_non_negative(X, "multinomial naive Bayes")
        known, given = getattr(self._inner, "predictor_names", None), getattr(self, "feature_names_in_", None)
        if known and given is not None and known != given.tolist():
            raise InputError(
                f"X must have the columns that the learner has learned from, in order: {known!r:.200}"
            )
        weights = _weights(sample_weight, len(y))
        if is_first and weights is not None and not weights.any():
            raise InputError("every sample_weight is zero, so there is nothing to learn")
        return X, self._checked_targets(y), weights


def _weights(sample_weight: Any, num_rows: int) -> Any:
    if sample_weight is None:
        return None
    return read_weights(
        np.full(num_rows, sample_weight) if np.isscalar(sample_weight) else sample_weight, num_rows
    )


def _shuffler(model: Model) -> np.random.Generator | None:
    """Naive Bayes gains nothing from an order, and a drift-aware learner needs the one that it is given."""
    if isinstance(model, NaiveBayesClassifier) or learner_of(model) is not model:
        return None
    return np.random.default_rng(getattr(model, "random_state", 0))


def _has_trained(model: Any) -> bool:
    """A network cannot predict until its first batch is full, and a binary learner of one class never can."""
    count = model.num_training_observations
    return bool(count >= _ROWS_WANTED or (count and model.can_predict))


def _fit_rows(model: Model, X: Any, y: Any, weights: Any, rows: Any) -> None:
    try:
        model.fit(X[rows], y[rows], None if weights is None else weights[rows])
    except InputError as error:
        raise InputError(f"{error}, in the chunk of rows {rows.tolist()!r:.300}") from None
