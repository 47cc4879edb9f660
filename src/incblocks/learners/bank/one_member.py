"""The properties of a learner that is a bank of one, by what it learns on: predictors, or random features."""

from abc import abstractmethod
from typing import Any

import numpy as np

from incblocks.errors import NotFittedError
from incblocks.kernels.linear.bank import Bank, expand_rows, is_estimating
from incblocks.kernels.linear.descent import first_rate
from incblocks.kernels.rows import check_finite
from incblocks.kernels.runtime.compiler import call
from incblocks.kernels.runtime.records import Floats
from incblocks.kernels.status import INFINITE_PREDICTOR
from incblocks.learners.bank.members import Member
from incblocks.learners.bank.state import check_loaded
from incblocks.learners.learner import Learner
from incblocks.learners.saving import Snapshot


class OneMember(Learner):
    _member: Member

    @property
    @abstractmethod
    def _bank(self) -> Bank: ...

    @property
    def learner(self) -> str:
        return self._member.learner

    @property
    def solver(self) -> str:
        return self._member.solver

    @property
    def solver_options(self) -> dict[str, Any]:
        member = self._member
        if member.solver == "scale-invariant":
            return {"shuffle": member.shuffle}
        return {
            "batch_size": member.batch_size,
            "lambda_": member.lambda_,
            "learn_rate": first_rate(self._bank.solver, 0),
            "learn_rate_schedule": member.learn_rate_schedule,
        }

    @property
    def estimation_period(self) -> int:
        return self._member.estimation_period

    @property
    def random_state(self) -> int:
        return self._member.random_state

    @property
    def mu(self) -> Floats:
        return self._scaling("mu")

    @property
    def sigma(self) -> Floats:
        return self._scaling("sigma")

    def _scaling(self, name: str) -> Floats:
        with self._lock:
            given = getattr(self._member, name)
            is_estimated = self._member.standardize and not is_estimating(self._bank, 0)
            return np.array(
                given if given is not None else getattr(self._bank.scaling, name)[0] if is_estimated else []
            )

    def _own_options(self) -> dict[str, Any]:
        return dict(vars(self._member))

    def _resume(self, snapshot: Snapshot) -> None:
        super()._resume(snapshot)
        check_loaded(self._bank)


class OnPredictors(OneMember):
    @property
    def beta(self) -> Floats:
        with self._lock:
            return np.array(self._bank.coefficients[0, :-1])

    @property
    def bias(self) -> float:
        return float(self._bank.coefficients[0, -1])

    @property
    def fit_bias(self) -> bool:
        return bool(self._member.fit_bias)

    @property
    def shuffle(self) -> bool:
        return self._member.shuffle is not False

    @property
    def batch_size(self) -> int | None:
        return self._member.batch_size

    @property
    def lambda_(self) -> float | None:
        return self._member.lambda_

    @property
    def learn_rate(self) -> float | None:
        return self.solver_options.get("learn_rate")

    @property
    def learn_rate_schedule(self) -> str | None:
        return self._member.learn_rate_schedule


class OnRandomFeatures(OneMember):
    def expand(self, X: Any) -> Floats:
        """Each row's random features, whose dot products approximate a Gaussian kernel."""
        with self._lock:
            x, engine = self._predictors(X), self._engine
            member = self._member
            needs_estimates = member.kernel_scale == "auto" or (member.standardize and member.mu is None)
            if needs_estimates and is_estimating(self._bank, 0):
                raise NotFittedError("the features are not known until the estimation period has ended")
            if call(check_finite, x, INFINITE_PREDICTOR, engine.state.fault):
                raise self._error(engine, INFINITE_PREDICTOR, x)
            is_complete: Any = ~np.isnan(x).any(axis=1)
            expanded = np.empty((len(x), self._bank.num_features))
            call(expand_rows, self._bank, np.where(is_complete[:, None], x, 0.0), expanded)
            expanded[~is_complete] = np.nan
            return expanded

    @property
    def num_expansion_dimensions(self) -> int:
        size = self._member.num_expansion_dimensions
        return size if isinstance(size, int) else self._bank.num_features

    @property
    def kernel_scale(self) -> float:
        scale = self._member.kernel_scale
        return scale if isinstance(scale, float) else float(self._bank.features.kernel_scales[0]) or np.nan
