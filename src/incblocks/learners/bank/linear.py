"""The linear classifier and regressor."""

from collections.abc import Callable
from typing import Any

from incblocks.learners.bank.classifier import BinaryClassifier
from incblocks.learners.bank.one_member import OnPredictors
from incblocks.learners.bank.regressor import BankRegressor


class LinearClassifier(OnPredictors, BinaryClassifier, learner=True):
    """A linear SVM or logistic classifier of two classes that learns from a stream."""

    def __init__(
        self,
        *,
        learner: str = "svm",
        beta: Any = None,
        bias: float | None = None,
        fit_bias: bool = True,
        class_names: Any = None,
        prior: Any = "empirical",
        score_transform: str | Callable[..., Any] | None = None,
        solver: str = "scale-invariant",
        shuffle: bool | None = None,
        batch_size: int | None = None,
        lambda_: float | None = None,
        learn_rate: float | str | None = None,
        learn_rate_schedule: str | None = None,
        standardize: bool | str = "auto",
        mu: Any = None,
        sigma: Any = None,
        estimation_period: int | None = None,
        num_predictors: int = 0,
        metrics: Any = None,
        metrics_warmup_period: int = 1000,
        metrics_window_size: int = 200,
        random_state: int | None = None,
    ) -> None:
        super().__init__(locals())


class LinearRegressor(OnPredictors, BankRegressor, learner=True):
    """A linear SVM or least-squares regressor that learns from a stream."""

    def __init__(
        self,
        *,
        learner: str = "svm",
        beta: Any = None,
        bias: float | None = None,
        fit_bias: bool = True,
        epsilon: float | str | None = None,
        response_transform: str | Callable[..., Any] = "none",
        solver: str = "scale-invariant",
        shuffle: bool | None = None,
        batch_size: int | None = None,
        lambda_: float | None = None,
        learn_rate: float | str | None = None,
        learn_rate_schedule: str | None = None,
        standardize: bool | str = "auto",
        mu: Any = None,
        sigma: Any = None,
        estimation_period: int | None = None,
        num_predictors: int = 0,
        metrics: Any = None,
        metrics_warmup_period: int = 1000,
        metrics_window_size: int = 200,
        random_state: int | None = None,
    ) -> None:
        super().__init__(locals())
