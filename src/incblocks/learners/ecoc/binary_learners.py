"""An output code's binary learners: the option that describes them, their metrics, and copies of them."""

import copy
import dataclasses
from typing import Any

import numpy as np

from incblocks.errors import OptionError, SavedModelError
from incblocks.kernels.classes import update_prior
from incblocks.kernels.linear.learner_metrics import LearnerMetrics
from incblocks.kernels.runtime.records import Record, refuse_if_too_large
from incblocks.learners import options
from incblocks.learners.bank.classifier import BinaryClassifier
from incblocks.learners.bank.kernel import KernelClassifier
from incblocks.learners.bank.linear import LinearClassifier
from incblocks.learners.bank.members import Member
from incblocks.learners.bank.state import copy_learner
from incblocks.learners.classifier_options import loss_code
from incblocks.learners.engine import Engine

BY_NAME: dict[str, type[LinearClassifier | KernelClassifier]] = {
    "linear": LinearClassifier,
    "kernel": KernelClassifier,
}


def first_random_state(learners: Any) -> int | None:
    first = learners[0] if isinstance(learners, list | tuple) and learners else learners
    return first.random_state if isinstance(first, BinaryClassifier) else None


def read_templates(learners: Any, count: int) -> list[BinaryClassifier]:
    """One learner whose options all take, or one for each column of the coding."""
    if isinstance(learners, str):
        return [BY_NAME[options.one_of("learners", learners, BY_NAME, ", a binary learner or a list")]()]
    listed = list(learners) if isinstance(learners, list | tuple) else [learners]
    if not all(isinstance(learner, BinaryClassifier) for learner in listed):
        raise OptionError(
            "learners must be linear, kernel, a LinearClassifier, a KernelClassifier, or a list of those"
        )
    if len(listed) not in (1, count):
        raise OptionError(f"learners has {len(listed)} entries, but the coding needs {count}")
    if any(learner._engine.state.classes.class_rows.any() for learner in listed):
        raise OptionError("learners must not have been fitted: give beta and bias for a starting point")
    priors = [learner._settings.prior for learner in listed]
    if not all(isinstance(prior, str) and prior == "empirical" for prior in priors):
        raise OptionError("learners cannot have a prior of their own: give it to the ECOCClassifier")
    if len({learner._member.num_expansion_dimensions for learner in listed} - {None}) > 1:
        raise OptionError("the kernel learners in learners must have the same num_expansion_dimensions")
    return list(map(copy.copy, listed))


def members_of(templates: list[BinaryClassifier], count: int, random_state: int) -> list[Member]:
    """One seed decides every draw, so that giving it makes the whole model repeatable."""
    members = [dataclasses.replace(learner._member, random_state=random_state) for learner in templates]
    return members * (count // len(members))


def shared_width(templates: list[BinaryClassifier], num_predictors: Any) -> int:
    widths = {"num_predictors": options.whole_number("num_predictors", num_predictors, 0)}
    # One learner of each width is enough to name, and there may be thousands.
    places = {learner.num_predictors: n for n, learner in enumerate(templates)}
    return options.agreed_count(
        "predictors", widths | {f"learners[{n}]": width for width, n in places.items()}
    )


def new_learner_metrics(templates: list[BinaryClassifier], count: int) -> Record:
    settings = [learner._settings for learner in templates]
    if any(each.has_callables for each in settings):
        raise OptionError(
            "with update_binary_learner_metrics, no learner's metric or score_transform can be a function"
        )
    if len({(*each.metrics, each.metrics_window_size) for each in settings}) > 1:
        raise OptionError(
            "with update_binary_learner_metrics, learners must have the same metrics and metrics_window_size"
        )
    first = settings[0]
    sizes = {"num_learners": count, "num_slots": count * first.metrics_window_size, **first.metrics_sizes}
    refuse_if_too_large(LearnerMetrics.bytes_needed(sizes))
    return LearnerMetrics(
        loss_codes=list(map(loss_code, first.metrics.values())),
        transforms=np.resize([learner._engine.state.decision.transform for learner in templates], count),
        warmup_periods=np.resize([each.metrics_warmup_period for each in settings], count),
        **sizes,
    )


def check_loaded_metrics(metrics: Record) -> None:
    if isinstance(metrics, LearnerMetrics) and (metrics.learner_num_waiting >= metrics.window_size).any():
        raise SavedModelError("learner_num_waiting is more than a window can hold")


def learner_of(engine: Engine, template: BinaryClassifier, n: int, random_state: int) -> BinaryClassifier:
    """Learner n of an output code's state, as a model of its own with the classes -1 and 1."""
    codes, classes = engine.state.learner, engine.state.classes
    own: dict[str, Any] = {
        "class_names": [-1, 1],
        "num_predictors": engine.width,
        "random_state": random_state,
    }
    learner = BY_NAME["kernel" if template._member.is_kernel else "linear"](
        **template._snapshot().options | own
    )
    learner._engine.names = copy.copy(engine.names)
    state = learner._engine.state
    copy_learner(learner._bank, codes.bank, n)
    state.num_trained = codes.bank.rows_trained[n]
    for side, sign in enumerate((-1, 1)):
        is_own = (codes.coding[:, n] == sign) & (classes.prior > 0) & (classes.class_rows > 0)
        state.classes.class_rows[side] = classes.class_rows[is_own].sum()
        state.classes.class_weights[side] = classes.prior[is_own].sum() * classes.class_weights.sum()
    update_prior(state.classes)
    if isinstance(codes.learner_metrics, LearnerMetrics):
        _copy_metrics(state.metrics, codes.learner_metrics, n)
    return learner


def _copy_metrics(target: Any, source: LearnerMetrics, n: int) -> None:
    slots = slice(n * source.window_size, (n + 1) * source.window_size)
    target.scored_weight = source.learner_scored_weight[n]
    target.num_waiting = source.learner_num_waiting[n]
    target.cumulative[:], target.window[:] = source.learner_cumulative[n], source.learner_window[n]
    target.waiting_losses[:] = source.learner_waiting_losses[slots]
    target.waiting_weights[:] = source.learner_waiting_weights[slots]
