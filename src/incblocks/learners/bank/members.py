"""The options of one linear or kernel learner, checked against each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from incblocks.errors import OptionError
from incblocks.kernels.runtime.records import Floats
from incblocks.learners import options
from incblocks.learners.seeds import read_random_state

SOLVERS = ("scale-invariant", "sgd", "asgd")
_DESCENT_DEFAULTS = {
    "batch_size": 10,
    "lambda_": 1e-5,
    "learn_rate": "auto",
    "learn_rate_schedule": "decaying",
}
_MOST_AUTOMATIC_FEATURES = 2**15


@dataclass(frozen=True)
class Member:
    """Each field is a constructor's argument. One that does not apply is None."""

    learner: str
    solver: str
    standardize: bool
    estimation_period: int
    random_state: int
    shuffle: bool | None = None
    batch_size: int | None = None
    lambda_: float | None = None
    learn_rate: float | str | None = None
    learn_rate_schedule: str | None = None
    epsilon: float | str | None = None
    mu: Floats | None = None
    sigma: Floats | None = None
    beta: Floats | None = None
    bias: float | None = None
    fit_bias: bool | None = None
    num_expansion_dimensions: int | str | None = None
    kernel_scale: float | str | None = None

    @property
    def is_kernel(self) -> bool:
        return self.kernel_scale is not None

    @property
    def descends(self) -> bool:
        return self.solver != "scale-invariant"

    def width(self, num_predictors: Any) -> int:
        widths = {"num_predictors": options.whole_number("num_predictors", num_predictors, 0)}
        widths |= {
            name: len(value) for name in ("beta", "mu", "sigma") if (value := getattr(self, name)) is not None
        }
        return options.agreed_count("predictors", widths)

    def num_features(self, width: int) -> int:
        if not (self.is_kernel and width):
            return width
        automatic = min(1 << (32 * width - 1).bit_length(), _MOST_AUTOMATIC_FEATURES)
        return self.num_expansion_dimensions if isinstance(self.num_expansion_dimensions, int) else automatic


def read_member(given: Mapping[str, Any], learners: tuple[str, ...]) -> Member:
    """`given` holds a constructor's arguments, of which only some are a member's."""
    fields: dict[str, Any] = {
        "learner": options.one_of("learner", given["learner"], learners),
        "random_state": read_random_state(given["random_state"]),
        **_solver_options(given),
        **_given_scaling(given["mu"], given["sigma"]),
    }
    if "kernel_scale" in given:
        size = given["num_expansion_dimensions"]
        fields["num_expansion_dimensions"] = (
            size if _is_auto(size) else options.whole_number("num_expansion_dimensions", size, 1)
        )
        fields["kernel_scale"] = _positive_or_auto("kernel_scale", given["kernel_scale"])
    else:
        fields["fit_bias"] = options.boolean("fit_bias", given["fit_bias"])
        fields["beta"] = None if given["beta"] is None else _for_each_predictor("beta", given["beta"])
        fields["bias"] = None if given["bias"] is None else options.number_between("bias", given["bias"])
    if given.get("epsilon") is not None and fields["learner"] != "svm":
        raise OptionError(f"epsilon is for the svm learner, not {fields['learner']}")
    if "epsilon" in given and fields["learner"] == "svm":
        epsilon = "auto" if given["epsilon"] is None else given["epsilon"]
        fields["epsilon"] = (
            epsilon
            if _is_auto(epsilon)
            else options.number_between("epsilon", epsilon, 0, otherwise=" or auto")
        )
    return Member(**fields, **_estimation_options(given, fields))


def _is_auto(value: Any) -> bool:
    return isinstance(value, str) and value == "auto"


def _for_each_predictor(name: str, value: Any) -> Floats:
    return options.finite_array(name, value, 1, "hold a finite number for each predictor")


def _positive_or_auto(name: str, value: Any) -> float | str:
    if _is_auto(value):
        return "auto"
    return options.number_between(name, value, 1e-100, otherwise=" or auto")


def _solver_options(given: Mapping[str, Any]) -> dict[str, Any]:
    solver = options.one_of("solver", given["solver"], SOLVERS)
    for name in _DESCENT_DEFAULTS if solver == "scale-invariant" else ("shuffle",):
        if given[name] is not None:
            raise OptionError(f"{name} does not apply to the {solver} solver")
    if solver == "scale-invariant":
        return {
            "solver": solver,
            "shuffle": given["shuffle"] is None or options.boolean("shuffle", given["shuffle"]),
        }
    values = {
        name: default if given[name] is None else given[name] for name, default in _DESCENT_DEFAULTS.items()
    }
    return {
        "solver": solver,
        "batch_size": options.whole_number("batch_size", values["batch_size"], 1),
        "lambda_": options.number_between("lambda_", values["lambda_"], 0),
        "learn_rate": _positive_or_auto("learn_rate", values["learn_rate"]),
        "learn_rate_schedule": options.one_of(
            "learn_rate_schedule", values["learn_rate_schedule"], ("decaying", "constant")
        ),
    }


def _given_scaling(mu: Any, sigma: Any) -> dict[str, Any]:
    if (mu is None) != (sigma is None):
        raise OptionError("give both mu and sigma, or neither")
    if mu is None:
        return {}
    means = _for_each_predictor("mu", mu)
    return {"mu": means, "sigma": options.non_negative_array("sigma", sigma, means.shape)}


def _estimation_options(given: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    period = options.estimation_period(given["estimation_period"])
    has_scaling, has_beta = "mu" in fields, fields.get("beta") is not None
    if _is_auto(given["standardize"]):
        is_worthwhile = fields["solver"] != "scale-invariant" and period > 0 and not has_beta
        standardize = has_scaling or is_worthwhile
    else:
        standardize = options.boolean("standardize", given["standardize"], " or auto")
    if has_scaling and not standardize:
        raise OptionError("mu and sigma are given, so standardize cannot be False")
    if has_beta and standardize and not has_scaling:
        raise OptionError("beta refers to standardized predictors, so with standardize it needs mu and sigma")
    essential = {
        "standardize": standardize and not has_scaling,
        "kernel_scale": fields.get("kernel_scale") == "auto",
    }
    for name, is_estimated in essential.items():
        if is_estimated and not period:
            raise OptionError(f"{name} must be estimated, so estimation_period cannot be 0")
    is_needed = any(essential.values()) or "auto" in (fields.get("epsilon"), fields.get("learn_rate"))
    return {"standardize": standardize, "estimation_period": period if is_needed else 0}
