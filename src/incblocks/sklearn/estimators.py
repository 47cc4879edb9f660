"""The classifier and the regressor."""

import copy
import math
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets

from incblocks.errors import InputError
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.bank.classifier import BinaryClassifier
from incblocks.learners.classifier import IncrementalClassifier
from incblocks.learners.internals import learner_of, targets_of
from incblocks.learners.regressor import IncrementalRegressor
from incblocks.sklearn.base import Wrapper
from incblocks.wrapping.probabilities import has_probabilities, probabilities
from incblocks.wrapping.templates import is_new, read_learner, with_learner_options


def _gives_probabilities(estimator: "Classifier") -> bool:
    learner = estimator._inner  # noqa: SLF001
    return isinstance(learner, IncrementalClassifier) and has_probabilities(estimator.learner)


class Classifier(ClassifierMixin, Wrapper):  # type: ignore[misc]
    """An incblocks classifier, drift-aware or not, as a scikit-learn estimator."""

    classes_: NDArray[Any]

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from one chunk. Without `classes`, the learner's own options decide which there can be."""
        if classes is not None and hasattr(self, "learner_"):
            _check_classes(classes, learner_of(self.learner_))
        return self._partial_fit(X, y, sample_weight, classes)

    def predict(self, X: Any) -> NDArray[Any]:
        """The label for each row."""
        X = self._predictors(X)
        labels: NDArray[Any] = self.learner_.predict(X).astype(self.classes_.dtype, copy=False)
        return labels

    @available_if(_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of `classes_`."""
        X = self._predictors(X)
        return probabilities(self.learner_, X).take(self._order, axis=1)

    @available_if(lambda estimator: not _gives_probabilities(estimator))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        """Each row's score for each of `classes_`. For two classes, one number: positive for the second."""
        X = self._predictors(X)
        scores: Floats = self.learner_.predict_scores(X).take(self._order, axis=1)
        return (scores[:, 1] - scores[:, 0]) / 2 if len(self._order) == 2 else scores

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = not isinstance(self._inner, BinaryClassifier)
        return tags

    def _new_model(self, y: Any, classes: Any) -> Any:
        template = read_learner(self.learner, IncrementalClassifier, "classifier")
        self._order = np.empty(0, int)
        self._label_type = (y if classes is None else np.asarray(classes)).dtype
        if classes is None:
            return copy.copy(template)
        names = np.unique(classes).tolist()
        is_binary = isinstance(learner_of(template), BinaryClassifier)
        if is_binary and len(names) > 2:
            raise InputError(
                f"Only binary classification is supported. For {len(names)} classes, wrap ECOCClassifier."
            )
        if learner_of(template).class_names or not is_new(template):
            return copy.copy(template)
        if len(names) < 2:
            raise InputError("a classifier needs at least two classes, but there is only 1 class")
        room = {} if is_binary else {"max_num_classes": len(names)}
        return with_learner_options(template, class_names=names, **room)

    def _is_plain(self, y: Any) -> bool:
        # A label that is no class is refused by the learner.
        return y.dtype.kind in "biuU" or (y.dtype.kind in "fO" and set(y.tolist()) <= self._known)

    def _checked_targets(self, y: Any) -> Any:
        check_classification_targets(y)
        return y

    def _note_learning(self) -> None:
        names = targets_of(self.learner_).names
        if len(names) != len(self._order):
            # A later label may be longer than the first chunk's type has room for.
            labels = np.array(names, str if self._label_type.kind == "U" else self._label_type)
            self._order, self._known = labels.argsort(), set(names)
            self.classes_ = labels[self._order]


def _check_classes(classes: Any, learner: Any) -> None:
    given = set(classes.tolist() if isinstance(classes, np.ndarray) else classes)
    if not targets_of(learner).is_open and not given.issubset(targets_of(learner).names):
        raise InputError(f"classes is {classes!r:.200}, but the learner's are {learner.class_names!r:.200}")


class Regressor(RegressorMixin, Wrapper):  # type: ignore[misc]
    """An incblocks regressor, drift-aware or not, as a scikit-learn estimator."""

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from one chunk."""
        return self._partial_fit(X, y, sample_weight, None)

    def predict(self, X: Any) -> Floats:
        """The response for each row."""
        X = self._predictors(X)
        responses: Floats = self.learner_.predict(X)
        return responses

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = hasattr(self._inner, "num_responses")
        return tags

    def _new_model(self, y: Any, classes: Any) -> Any:
        template = read_learner(self.learner, IncrementalRegressor, "regressor")
        count = y.shape[1] if y.ndim == 2 else 1
        if count != targets_of(template).count and is_new(template):
            return with_learner_options(template, num_responses=count)
        return copy.copy(template)

    def _is_plain(self, y: Any) -> bool:
        return y.dtype.kind in "iuf" and math.isfinite(y.item() if len(y) == 1 else y.sum())
