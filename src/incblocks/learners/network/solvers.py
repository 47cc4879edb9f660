"""A network's solver and its options."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from incblocks.errors import OptionError
from incblocks.learners import options

_USUAL_MEMORY_SIZE = 1000
_SMALLEST = 1e-100


@dataclass(frozen=True, kw_only=True)
class MiniBatchLBFGSOptions:
    """The options of the mini-batch L-BFGS solver. `training_options` makes them."""

    solver: ClassVar[str] = "minibatch-lbfgs"
    l2_regularization: float = 1e-5
    tuning_period: int = 1000
    batch_size: int = 50
    history_size: int = 10
    initial_inverse_hessian_factor: float = 1.0
    gradient_tolerance: float = 1e-6
    # By default, the larger of 1000 and the batch.
    memory_size: int = None  # type: ignore[assignment]
    iterations_per_batch: int = 10

    def __post_init__(self) -> None:
        _check(self, options.number_between, l2_regularization=0, gradient_tolerance=0)
        _check(self, options.number_between, initial_inverse_hessian_factor=_SMALLEST)
        _check(
            self, options.whole_number, tuning_period=0, batch_size=1, history_size=1, iterations_per_batch=1
        )
        if self.memory_size is None:
            object.__setattr__(self, "memory_size", max(_USUAL_MEMORY_SIZE, self.batch_size))
        _check(self, options.whole_number, memory_size=self.batch_size)


@dataclass(frozen=True, kw_only=True)
class FreeRexOptions:
    """The options of the FreeRex solver. `training_options` makes them."""

    solver: ClassVar[str] = "freerex"
    l2_regularization: float = 1e-5
    update_method: str = "coordinate-wise"
    regularizer_factor: float = math.sqrt(5)

    def __post_init__(self) -> None:
        _check(self, options.number_between, l2_regularization=0, regularizer_factor=_SMALLEST)
        _check(self, options.one_of, update_method=("coordinate-wise", "l2-norm"))


TrainingOptions = MiniBatchLBFGSOptions | FreeRexOptions
_SOLVERS: dict[str, type[TrainingOptions]] = {
    kind.solver: kind for kind in (MiniBatchLBFGSOptions, FreeRexOptions)
}


def training_options(solver: str, **solver_options: Any) -> TrainingOptions:
    """A network's solver, `minibatch-lbfgs` or `freerex`, with its options."""
    kind = _SOLVERS[options.one_of("solver", solver, _SOLVERS)]
    accepted = [field.name for field in dataclasses.fields(kind)]
    options.refuse_unknown(f"the {solver} solver", solver_options, accepted)
    return kind(**solver_options)


def read_training_options(value: Any) -> TrainingOptions:
    """The options themselves, a solver's name, or the mapping that `as_mapping` gives."""
    if isinstance(value, TrainingOptions):
        return value
    if value is None:
        return MiniBatchLBFGSOptions()
    if isinstance(value, str) and value in _SOLVERS:
        return training_options(value)
    if isinstance(value, Mapping) and "solver" in value and all(isinstance(name, str) for name in value):
        return training_options(**value)
    raise OptionError(
        f"training_options must be the result of ib.training_options, or {' or '.join(_SOLVERS)}, not {value!r:.60}"
    )


def as_mapping(given: TrainingOptions) -> dict[str, Any]:
    return {"solver": given.solver, **dataclasses.asdict(given)}


def _check(given: TrainingOptions, check: Any, **bounds: Any) -> None:
    for name, bound in bounds.items():
        object.__setattr__(given, name, check(name, getattr(given, name), bound))
