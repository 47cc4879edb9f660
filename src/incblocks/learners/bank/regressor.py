"""What the linear and kernel regressors share."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from incblocks.kernels.linear.bank import Bank, epsilon_of
from incblocks.kernels.linear.regressors import OneResponse
from incblocks.kernels.runtime.records import Record
from incblocks.learners.bank.members import read_member
from incblocks.learners.bank.one_member import OneMember
from incblocks.learners.bank.state import new_bank
from incblocks.learners.learner import Learned
from incblocks.learners.regressor import LEAST_SQUARES, IncrementalRegressor, RegressorOptions

_FAMILIES = {
    "svm": LEAST_SQUARES._replace(
        default_metric="epsiloninsensitive", losses=("epsiloninsensitive", *LEAST_SQUARES.losses)
    ),
    "leastsquares": LEAST_SQUARES,
}


class BankRegressor(OneMember, IncrementalRegressor):
    def __init__(self, given: Mapping[str, Any]) -> None:
        self._member = member = read_member(given, tuple(_FAMILIES))
        settings = RegressorOptions.read(_FAMILIES[member.learner], given)
        super().__init__(settings, member.width(given["num_predictors"]))

    @property
    def epsilon(self) -> float | None:
        return epsilon_of(self._bank, 0) if self._member.learner == "svm" else None

    @property
    def _bank(self) -> Bank:
        bank: Bank = self._engine.state.learner.bank
        return bank

    def _new_learner(self, width: int, learned: Learned, bytes_taken: int) -> Record:
        bank = new_bank([self._member], width, self._member.random_state, bytes_taken)
        return OneResponse(no_coding=np.empty((0, 1)), bank=bank)
