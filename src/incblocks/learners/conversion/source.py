"""A fitted scikit-learn estimator, taken out of any pipeline."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from incblocks.errors import NotFittedError, OptionError
from incblocks.kernels.runtime.records import Floats


@dataclass(frozen=True)
class Source:
    estimator: Any
    # The standardisation in front of it, if there is one.
    mu: Floats | None = None
    sigma: Floats | None = None
    # The caller's options for the solver that is to go on from it.
    solving: dict[str, Any] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return kind_of(self.estimator)

    def refusal(self, reason: str) -> OptionError:
        return refusal(self.estimator, reason)


def kind_of(estimator: Any) -> str:
    """The class's name if it is scikit-learn's own. A subclass or a namesake may predict in another way."""
    kind = type(estimator)
    return kind.__name__ if kind.__module__.startswith("sklearn.") else ""


def refusal(estimator: Any, reason: str) -> OptionError:
    return OptionError(f"{type(estimator).__name__} cannot be converted: {reason}")


def read_source(estimator: Any, outer: Source | None = None) -> Source:
    """`outer` is the wrapper that the estimator is a part of."""
    *scalers, last = _steps(estimator) or [None]
    mu, sigma = (outer.mu, outer.sigma) if outer else (None, None)
    for scaler in scalers:
        if kind_of(scaler) != "StandardScaler" or mu is not None:
            raise refusal(scaler, "a pipeline may have one StandardScaler before its model, and nothing else")
        require_fitted(scaler)
        mu, sigma = scaling_of(scaler)
    return Source(last, mu, sigma, outer.solving if outer else {})


def scaling_of(scaler: Any) -> tuple[Floats, Floats]:
    return (
        scaler.mean_ if scaler.with_mean else np.zeros(scaler.n_features_in_),
        scaler.scale_ if scaler.with_std else np.ones(scaler.n_features_in_),
    )


def require_fitted(estimator: Any) -> None:
    if not hasattr(estimator, "n_features_in_"):
        raise NotFittedError(f"{type(estimator).__name__} cannot be converted: it has not been fitted")


def feature_names(estimator: Any) -> list[str]:
    return list(getattr(_steps(estimator)[0], "feature_names_in_", ()))


def _steps(estimator: Any) -> list[Any]:
    if kind_of(estimator) != "Pipeline":
        return [estimator]
    steps = [step for _, step in estimator.steps if step not in (None, "passthrough")]
    return [inner for step in steps for inner in _steps(step)]
