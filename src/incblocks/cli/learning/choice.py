"""Makes the model for a plan, with defaults that suit a file."""

import argparse
import dataclasses
import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from incblocks.cli.learning.planning import Plan
from incblocks.cli.learning.reading import counted
from incblocks.drift.aware import DriftAwareLearner
from incblocks.drift.detectors import drift_detector
from incblocks.errors import OptionError
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.bank.kernel import KernelRegressor
from incblocks.learners.bank.linear import LinearRegressor
from incblocks.learners.bayes.classifier import NaiveBayesClassifier
from incblocks.learners.ecoc.binary_learners import BY_NAME as BINARY_LEARNERS
from incblocks.learners.ecoc.classifier import ECOCClassifier
from incblocks.learners.internals import name_predictors
from incblocks.learners.learner import Learner
from incblocks.learners.model import Model
from incblocks.learners.network.classifier import NeuralNetworkClassifier
from incblocks.learners.network.regressor import NeuralNetworkRegressor
from incblocks.learners.network.solvers import FreeRexOptions, MiniBatchLBFGSOptions, training_options
from incblocks.learners.options import one_of, refuse_unknown
from incblocks.tables.encoding import INDEX, NUMBER, names_of, width_of
from incblocks.tables.rows import Rows

PERIOD = 50
# How many rows show whether a file is sorted by class.
OPENING_ROWS = 100
# One learner for each pair of classes: beyond this many, naive Bayes is far cheaper.
_MOST_CLASSES_FOR_PAIRS = 10
DETECTOR = "detector."
# The table decides these.
FIXED = (
    "num_predictors",
    "max_num_classes",
    "num_responses",
    "base_learner",
    "drift_detector",
    "training_options",
)
_REGRESSORS: dict[str, Callable[..., Learner]] = {"linear": LinearRegressor, "kernel": KernelRegressor}


class _Options:
    """Hands each option from --set to the first part of the model that takes it."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.left = dict(given)
        self._accepted: dict[str, None] = {}

    def take(self, maker: Callable[..., Any], but: Callable[..., Any] | None = None) -> dict[str, Any]:
        others = (*FIXED, *(inspect.signature(but).parameters if but else ()))
        names = [name for name in inspect.signature(maker).parameters if name not in others]
        return self.take_named(names)

    def take_named(self, names: list[str]) -> dict[str, Any]:
        self._accepted |= dict.fromkeys(names)
        return {name: self.left.pop(name) for name in names if name in self.left}

    def refuse_any_left(self, family: str, has_drift: bool) -> None:
        for name in self.left:
            is_for_drift = (
                name.startswith(DETECTOR) or name in inspect.signature(DriftAwareLearner).parameters
            )
            if is_for_drift and not has_drift and name not in FIXED:
                raise OptionError(f"--set {name} needs --drift")
        refuse_unknown(f"the {family} learner", self.left, self._accepted)


def new_model(plan: Plan, opening: Rows, args: argparse.Namespace, given: dict[str, Any]) -> Model:
    """`opening` is the table's first rows. The plan's columns and notes are changed to suit the learner."""
    options = _Options(given)
    classes = opening.classes[opening.is_usable] if plan.class_names else np.empty(0)
    # No class comes back after another.
    is_sorted = int(np.count_nonzero(np.diff(classes))) < len(set(classes.tolist()))
    family = args.learner or _default_family(len(plan.class_names), is_sorted)
    if not plan.class_names and family in ("naive-bayes", "ecoc"):
        raise OptionError(
            f"--learner {family} needs classes, and {plan.target!r} is a quantity: "
            "choose another learner, or give --task classification"
        )
    sorted_rows = opening.x[opening.is_usable] if is_sorted else None
    if family == "naive-bayes":
        learner = _naive_bayes(plan, options)
    elif family == "neural-network":
        learner = _network(plan, options, sorted_rows)
    else:
        learner = _linear_or_kernel(family, plan, options, sorted_rows)
    name_predictors(learner, names_of(plan.columns))
    model = _drift_aware(learner, args.drift, not plan.class_names, options) if args.drift else learner
    options.refuse_any_left(family, bool(args.drift))
    if is_sorted and family != "naive-bayes":
        plan.notes.append(
            f"The first {counted(len(classes), 'row')} are in order of class. If all are, shuffle them, "
            "or use --learner naive-bayes: this learner favours what it saw last."
        )
    return model


def _default_family(num_classes: int, is_sorted: bool) -> str:
    if not num_classes:
        return "neural-network"
    # Naive Bayes alone learns the same from rows in any order.
    return "naive-bayes" if is_sorted or num_classes > _MOST_CLASSES_FOR_PAIRS else "linear"


def _shared(plan: Plan) -> dict[str, Any]:
    return {
        "num_predictors": width_of(plan.columns),
        "metrics_warmup_period": PERIOD,
        **({"class_names": plan.class_names} if plan.class_names else {}),
    }


def _naive_bayes(plan: Plan, options: _Options) -> Learner:
    given = options.take(NaiveBayesClassifier)
    if "distribution_names" not in given and any(column.encoding != NUMBER for column in plan.columns):
        plan.columns = [
            c if c.encoding == NUMBER else dataclasses.replace(c, encoding=INDEX) for c in plan.columns
        ]
        given["distribution_names"] = ["normal" if c.encoding == NUMBER else "mvmn" for c in plan.columns]
    return NaiveBayesClassifier(**{"metrics": ["classiferror"], **_shared(plan), **given})


def _network(plan: Plan, options: _Options, sorted_rows: Floats | None) -> Learner:
    maker = NeuralNetworkClassifier if plan.class_names else NeuralNetworkRegressor
    solver = options.take_named(["solver"]).get("solver", MiniBatchLBFGSOptions.solver)
    if solver == FreeRexOptions.solver:
        solver_options = options.take(FreeRexOptions)
    else:
        # Like an estimation period, tuning could take all the rows of a sorted file's first class.
        period = PERIOD if sorted_rows is None else 0
        solver_options = {"tuning_period": period, **options.take(MiniBatchLBFGSOptions)}
    given = options.take(maker)
    defaults = {
        "training_options": training_options(solver, **solver_options),
        "random_state": 0,
        **_scaling(given, sorted_rows),
        **({"metrics": ["classiferror"]} if plan.class_names else {"standardize_responses": True}),
    }
    return maker(**{**defaults, **_shared(plan), **given})


def _linear_or_kernel(family: str, plan: Plan, options: _Options, sorted_rows: Floats | None) -> Learner:
    if not plan.class_names:
        given = options.take(_REGRESSORS[family])
        loss = "svm" if "epsilon" in given else "leastsquares"
        return _REGRESSORS[family](**{**_shared(plan), **_member(family, {"learner": loss, **given}, None)})
    if family != "ecoc" and len(plan.class_names) == 2:
        given = options.take(BINARY_LEARNERS[family])
        return BINARY_LEARNERS[family](**{**_shared(plan), **_member(family, given, sorted_rows)})
    outer = options.take(ECOCClassifier)
    family = one_of(
        "learners", outer.pop("learners", "linear" if family == "ecoc" else family), BINARY_LEARNERS
    )
    template = BINARY_LEARNERS[family](
        **_member(family, options.take(BINARY_LEARNERS[family], ECOCClassifier), sorted_rows)
    )
    return ECOCClassifier(**{"learners": template, **_shared(plan), **outer})


def _member(family: str, given: dict[str, Any], sorted_rows: Floats | None) -> dict[str, Any]:
    defaults = {"learner": "logistic", "random_state": 0, **_scaling(given, sorted_rows)}
    if family == "kernel":
        # With no estimation period, the scale is the usual distance between two standardised rows.
        defaults["kernel_scale"] = math.sqrt(2 * len(defaults["mu"])) if "mu" in defaults else "auto"
    return defaults | given


def _scaling(given: dict[str, Any], sorted_rows: Floats | None) -> dict[str, Any]:
    """A file's columns come in any units, so they are standardised."""
    scaling: dict[str, Any] = {"standardize": "beta" not in given, "estimation_period": PERIOD}
    if sorted_rows is not None and given.keys().isdisjoint([*scaling, "mu", "sigma", "beta"]):
        # The rows of an estimation period are not learned, and here they could be all that a class has.
        scaling |= {"mu": sorted_rows.mean(axis=0), "sigma": sorted_rows.std(axis=0)}
    return scaling


def _drift_aware(learner: Learner, method: str, is_regression: bool, options: _Options) -> Model:
    names = inspect.signature(type(drift_detector(method))).parameters
    taken = options.take_named([DETECTOR + name for name in names])
    own = {name.removeprefix(DETECTOR): value for name, value in taken.items()}
    detector = drift_detector(method, **{"input_type": "continuous" if is_regression else "binary", **own})
    given = {"training_period": math.inf, **options.take(DriftAwareLearner)}
    return DriftAwareLearner(learner, drift_detector=detector, **given)
