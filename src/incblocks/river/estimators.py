"""The classifier and the regressors."""

import copy
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from river import base

from incblocks.errors import NotFittedError, OptionError
from incblocks.learners.bank.linear import LinearRegressor
from incblocks.learners.bayes.classifier import NaiveBayesClassifier
from incblocks.learners.classifier import IncrementalClassifier
from incblocks.learners.data.frames import headings, kind_of
from incblocks.learners.internals import learner_of, name_predictors, targets_of
from incblocks.learners.one_row import Use
from incblocks.learners.regressor import IncrementalRegressor
from incblocks.river.rows import Keys
from incblocks.river.shortcut import Shortcut
from incblocks.wrapping.probabilities import has_probabilities, probabilities
from incblocks.wrapping.templates import read_learner

Features = Mapping[Hashable, Any]


class _Wrapper:
    _kind: tuple[type, str] = (IncrementalRegressor, "regressor")

    def __init__(self, learner: Any, features: Sequence[Hashable] | None = None) -> None:
        self.learner = read_learner(learner, *self._kind)
        self.features = features
        self._model = copy.copy(learner)
        self._keys = _read_features(features, learner_of(learner))
        self._shortcut = Shortcut()

    @property
    def learner_(self) -> Any:
        """The copy of `learner` that learns."""
        return self._model

    def learn_one(self, x: Features, y: Any, w: float = 1.0) -> None:
        """Learn from one row."""
        if not self._shortcut.fit(x, y, w):
            self._expect(self._learn_row(x, y, w), "fit")

    def _learn_row(self, x: Features, y: Any, w: float) -> Keys:
        keys = self._keys or Keys.first_seen(x)
        self._model.fit(keys.row(x), y, None if w == 1.0 else w)
        self._settle(keys)
        return keys

    def _learn_many(self, X: Any, y: Any, w: Any) -> None:
        keys = self._keys or Keys.first_seen(headings(X))
        self._model.fit(keys.rows(X), y, np.full(len(X), w) if np.isscalar(w) else w)
        if len(X):
            self._settle(keys)

    def _settle(self, keys: Keys) -> None:
        self._keys = keys
        name_predictors(self._model, keys.keys)

    def _expect(self, keys: Keys, use: Use) -> None:
        self._shortcut.expect(self._model, use, keys.keys, keys.is_chosen)

    def _row_to_predict(self, keys: Keys, x: Features, use: Use = "predict") -> Any:
        self._settle(keys)
        self._expect(keys, use)
        return keys.row(x)

    def _predicted(self, X: Any, default: Any) -> Any:
        try:
            return np.full(len(X), default) if self._keys is None else self._model.predict(self._keys.rows(X))
        except NotFittedError:
            return np.full(len(X), default)

    def exempt_checks(self) -> dict[str, str]:
        """The checks in `river.checks` that this model is known to fail, each with the reason."""
        exempt = {}
        if self.features is None:
            exempt["check_emerging_features"] = (
                "Without `features`, a key that the first row lacked is refused."
            )
        is_exact = self.features is not None and isinstance(self.learner, NaiveBayesClassifier)
        if hasattr(self, "learn_many") and not is_exact:
            exempt["check_learn_many_matches_learn_one"] = (
                "A frame is one chunk, which a solver shuffles or takes as a batch. Its features also emerge."
            )
        return exempt

    def _unit_test_skips(self) -> set[str]:
        return set(self.exempt_checks())

    @classmethod
    def _unit_test_params(cls) -> Iterator[dict[str, Any]]:
        yield {"learner": LinearRegressor()}


class Classifier(_Wrapper, base.Classifier):  # type: ignore[misc]
    """An incblocks classifier, drift-aware or not, as a River estimator."""

    _kind = (IncrementalClassifier, "classifier")

    def __init__(self, learner: Any, features: Sequence[Hashable] | None = None) -> None:
        super().__init__(learner, features)
        self._has_probabilities = has_probabilities(learner)

    def learn_many(self, X: Any, y: Any, w: Any = None) -> None:
        """Learn from a frame, as one chunk."""
        self._learn_many(X, y, w)

    def predict_one(self, x: Features, **kwargs: Any) -> Any:
        """The label, or None before any row has been learned."""
        if (label := self._shortcut.predict(x)) is not None:
            return label
        try:
            return self._keys and self._model.predict(self._row_to_predict(self._keys, x)).item()
        except NotFittedError:
            return None

    def predict_many(self, X: Any) -> Any:
        """The labels, as a column of X's library."""
        return _column_like(X, self._predicted(X, None))

    def predict_proba_one(self, x: Features, **kwargs: Any) -> dict[Any, float]:
        """Each known label's probability."""
        scores: dict[Any, float] | None = self._shortcut.predict_scores(x)
        # A row with no scores gets the prior, and River's binary classifiers have two labels from the start.
        if scores and sum(scores.values()) > 0.5 and (len(scores) > 1 or self._multiclass):
            return scores
        self._need_probabilities()
        row = self._keys and self._row_to_predict(self._keys, x, "predict_scores")
        labels, values = self._probabilities(row, 1)
        return dict(zip(labels, values.tolist()[0], strict=True))

    def predict_proba_many(self, X: Any) -> Any:
        """A frame of X's library, with a column for each known label."""
        self._need_probabilities()
        labels, values = self._probabilities(self._keys and self._keys.rows(X), len(X))
        if kind_of(X).startswith("pandas"):
            return type(X)(values, columns=labels, index=X.index)
        return type(X)(values, schema=list(map(str, labels)), orient="row")

    def _need_probabilities(self) -> None:
        if not self._has_probabilities:
            raise NotImplementedError(f"the scores of {self.learner!r} are not probabilities")

    def _probabilities(self, rows: Any, count: int) -> tuple[list[Any], Any]:
        targets = targets_of(self._model)
        try:
            values = None if rows is None else probabilities(self._model, rows)
        except NotFittedError:
            values = None
        labels = list(targets.names)
        # River takes a binary classifier's labels to be False and True from the start.
        if targets.is_open and not self._multiclass and set(labels) <= {False, True}:
            labels += [label for label in (False, True) if label not in labels]
            values = None if values is None else np.pad(values, [(0, 0), (0, 1)])
        return labels, np.full((count, len(labels)), 1 / max(len(labels), 1)) if values is None else values

    @property
    def _multiclass(self) -> bool:
        return bool(learner_of(self.learner).max_num_classes > 2)

    def _more_tags(self) -> set[str]:
        takes_counts = getattr(learner_of(self.learner), "distribution_names", None) == "mn"
        return {base.tags.POSITIVE_INPUT} if takes_counts else set()

    @classmethod
    def _unit_test_params(cls) -> Iterator[dict[str, Any]]:
        yield {"learner": NaiveBayesClassifier(max_num_classes=2)}


class Regressor(_Wrapper, base.Regressor):  # type: ignore[misc]
    """An incblocks regressor of one response, drift-aware or not, as a River estimator."""

    def __init__(self, learner: Any, features: Sequence[Hashable] | None = None) -> None:
        super().__init__(learner, features)
        if targets_of(learner).count > 1:
            raise OptionError("the learner has several responses: use MultiTargetRegressor")

    def learn_many(self, X: Any, y: Any, w: Any = None) -> None:
        """Learn from a frame, as one chunk."""
        self._learn_many(X, y, w)

    def predict_one(self, x: Features) -> float:
        """The response, or 0 before any row has been learned."""
        response: float | None = self._shortcut.predict(x)
        if response is not None:
            return response
        try:
            return (
                float(self._model.predict(self._row_to_predict(self._keys, x)).item()) if self._keys else 0.0
            )
        except NotFittedError:
            return 0.0

    def predict_many(self, X: Any) -> Any:
        """The responses, as a column of X's library."""
        return _column_like(X, self._predicted(X, 0.0))


class MultiTargetRegressor(_Wrapper, base.MultiTargetRegressor):  # type: ignore[misc]
    """An incblocks regressor of several responses, which River gives and takes as a dictionary."""

    def __init__(self, learner: Any, features: Sequence[Hashable] | None = None) -> None:
        super().__init__(learner, features)
        self._targets: Keys | None = None

    def learn_one(self, x: Features, y: Features, w: float = 1.0) -> None:
        """Learn from one row. The first row's keys, sorted, are the learner's responses."""
        targets = self._targets or Keys.first_seen(y, "y")
        self._learn_row(x, targets.row(y), w)
        self._targets = targets

    def predict_one(self, x: Features) -> dict[Hashable, float]:
        """Each response by name, or nothing before any row has been learned."""
        if not (self._keys and self._targets):
            return {}
        try:
            responses = self._model.predict(self._keys.row(x))
        except NotFittedError:
            return {}
        return dict(zip(self._targets.keys, responses.ravel().tolist(), strict=True))


def _read_features(features: Sequence[Hashable] | None, learner: Any) -> Keys | None:
    names, width = learner.predictor_names, learner.num_predictors
    if features is None:
        if width and not names:
            raise OptionError(
                f"the learner has {width} predictors with no names: give features, in their order"
            )
        return Keys(names, False) if names else None
    keys = Keys(features, True)
    if (width and width != len(keys.keys)) or (names and names != keys.keys):
        raise OptionError(
            f"features must be the learner's {width} predictors, in order: {names or keys.keys!r:.200}"
        )
    return keys


def _column_like(frame: Any, values: Any) -> Any:
    if kind_of(frame).startswith("pandas"):
        import pandas as pd

        return pd.Series(values, index=frame.index)
    import polars as pl

    return pl.Series(values.tolist())
