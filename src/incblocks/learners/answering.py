"""Whatever is worked out for each row alone: a piece at a time if X is sparse, and on several cores if it is long."""

from collections.abc import Callable
from types import MethodType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from incblocks.kernels.runtime.records import Floats
from incblocks.learners import threads
from incblocks.learners.data.inputs import read_predictors
from incblocks.learners.data.sparse import counting_from, pieces_of

if TYPE_CHECKING:
    from incblocks.learners.learner import Learner

Answer = Callable[[Floats], NDArray[Any]]


def answer_rows(learner: "Learner", answer: Answer, X: Any) -> NDArray[Any]:
    """The caller holds the learner's lock."""
    width = learner._engine.width
    if type(X) is np.ndarray and width:
        return _answer_dense(learner, answer, read_predictors(X, width, None))
    if len(pieces := pieces_of(X)) == 1:
        return _answer_dense(learner, answer, learner._predictors(X))
    X, answers = X.tocsr(), []
    for rows in pieces:
        with counting_from(rows):
            answers.append(answer(learner._predictors(X[rows])))
    return np.concatenate(answers)


def _answer_dense(learner: "Learner", answer: Answer, x: Floats) -> NDArray[Any]:
    # Until it can predict, a copy of a drift-aware learner's base would give another stand-in.
    is_for_one_thread = (
        x.size < threads.CELLS_FOR_A_THREAD or learner._has_callables or not learner.can_predict
    )
    if is_for_one_thread or not isinstance(answer, MethodType):
        return answer(x)
    return threads.in_threads(answer.__func__, learner, x, learner._engine.state.nbytes)
