"""The kernel classifier and regressor: linear learners on random features."""

from collections.abc import Callable
from typing import Any

from incblocks.learners.bank.classifier import BinaryClassifier
from incblocks.learners.bank.one_member import OnRandomFeatures
from incblocks.learners.bank.regressor import BankRegressor


class KernelClassifier(OnRandomFeatures, BinaryClassifier, learner=True):
    """An SVM or logistic classifier of two classes, with a Gaussian kernel, that learns from a stream."""

    def __init__(
        self,
        *,
        learner: str = "svm",
        num_expansion_dimensions: int | str = "auto",
        kernel_scale: float | str = 1.0,
        class_names: Any = None,
        prior: Any = "empirical",
        score_transform: str | Callable[..., Any] | None = None,
        solver: str = "scale-invariant",
        shuffle: bool | None = None,
        batch_size: int | None = None,
        lambda_: float | None = None,
        learn_rate: float | str | None = None,
        learn_rate_schedule: str | None = None,
        standardize: bool | str = False,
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


class KernelRegressor(OnRandomFeatures, BankRegressor, learner=True):
    """An SVM or least-squares regressor, with a Gaussian kernel, that learns from a stream."""

    def __init__(
        self,
        *,
        learner: str = "svm",
        num_expansion_dimensions: int | str = "auto",
        kernel_scale: float | str = 1.0,
        epsilon: float | str | None = None,
        response_transform: str | Callable[..., Any] = "none",
        solver: str = "scale-invariant",
        shuffle: bool | None = None,
        batch_size: int | None = None,
        lambda_: float | None = None,
        learn_rate: float | str | None = None,
        learn_rate_schedule: str | None = None,
        standardize: bool | str = False,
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
