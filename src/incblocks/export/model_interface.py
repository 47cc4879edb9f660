"""A model's interface: step, predict, fit and reset, one observation a call."""

import copy
import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np

from incblocks.errors import ExportError
from incblocks.export.interface import Entry, Interface, Scalar, Slot
from incblocks.export.level_room import with_room_for_levels
from incblocks.kernels import deployed as kernels
from incblocks.kernels.classes import Classes
from incblocks.learners.internals import (
    held_options,
    learner_of,
    losses_of,
    name_of,
    new_chunk,
    state_of,
    table_of,
)
from incblocks.learners.learner import Learner
from incblocks.learners.metric_options import ROW_NAMES
from incblocks.learners.model import Model
from incblocks.learners.options import within_limit
from incblocks.tables.encoding import explanation, saved_columns

# C99 promises strings of 4,095 bytes, and the driver's copy of a label may be over twice as long.
MAX_LABEL_BYTES = 1000


def model_interface(model: Model, name: str, weighted: bool, max_levels: int | None) -> Interface:
    _refuse_what_cannot_be_exported(learner_of(model))
    # A copy holds what was learned and nothing else: no cache, and labels numbered from 0.
    model = copy.copy(model)
    learner = learner_of(model)
    state, level_room = with_room_for_levels(state_of(model), max_levels)
    base = state if learner is model else state.base
    classes, capacity = getattr(learner, "class_names", []), getattr(learner, "max_num_classes", 0)
    has_room = len(classes) < capacity
    labels = [label for label in classes if isinstance(label, str)]
    num_outputs = getattr(learner, "num_responses", 1)
    deployed = kernels.Deployed(
        must_refuse_new_labels=has_room and bool(labels),
        num_classes=capacity,
        num_outputs=num_outputs,
        model=state,
        base=base,
        chunk=new_chunk(learner, 1, losses_of(learner)),
        x=np.zeros((1, learner.num_predictors)),
        y=np.zeros((1, num_outputs)),
        w=np.zeros((int(weighted), 1)),
        warm=learner.is_warm,
    )
    outputs = _outputs(deployed, ", ".join(ROW_NAMES[str(loss)] for loss in losses_of(learner).values()))
    room = f" and room for {capacity:,} classes" if capacity else ""
    columns = saved_columns(table_of(model), learner.num_predictors) if table_of(model) else []
    return Interface(
        name=name,
        summary=[
            *dict.fromkeys(map(_summary, (model, learner))),
            f"Exported by incblocks with {learner.num_predictors:,} predictors{room}, after "
            f"{learner.num_training_observations:,} observations. It goes on learning from there.",
            *["README.md says how to make each predictor from the table's columns."] * bool(columns),
            *_caveats(classes, capacity, level_room),
        ],
        entries=_entries(deployed),
        outputs=outputs + (_found_classes(base.classes) if has_room and not labels else []),
        names=[("", base), *([] if base is state else [("temporary", state.temporary)]), ("", deployed)],
        stops_at_refusal=False,
        label_names=labels,
        numeric_labels=[] if labels or has_room else [label + 0 for label in classes],
        predictor_names=learner.predictor_names or [],
        predictor_meanings=explanation(columns),
    )


def _summary(model: Model) -> str:
    ours = next(base for base in type(model).__mro__ if base.__name__ == name_of(model))
    return (inspect.getdoc(ours) or "").partition("\n\n")[0]


def _entries(deployed: kernels.Deployed) -> list[Entry]:
    is_classifier = deployed.num_classes > 0
    x = Slot("x", deployed.x, "The predictors.", is_list=True)
    weight = [Slot("weight", deployed.w, "The observation's weight.")] if deployed.w.size else []
    target = "label" if is_classifier else "response" if deployed.num_outputs == 1 else "responses"
    y = Slot("y", deployed.y, f"The true {target}.", is_label=is_classifier)
    row, answer = [x, *weight, y], "the label and the scores" if is_classifier else f"the {target}"
    described = [
        (
            "step",
            "Predict an observation, update the metrics, and then learn from it.",
            row,
            kernels.step_model,
        ),
        ("predict", f"Set {answer}. Nothing is learned.", [x], kernels.predict_model),
        ("fit", "Learn from an observation. The metrics are left alone.", row, kernels.fit_model),
        (
            "reset",
            "Forget all that was learned and measured, before the export too.",
            [],
            kernels.reset_model,
        ),
    ]
    return [Entry(*entry, (deployed,)) for entry in described]


def _outputs(deployed: kernels.Deployed, metric_names: str) -> list[Slot]:
    base, is_classifier = deployed.base, deployed.num_classes > 0
    latest = "The latest prediction, or NaN if there is none."
    printed = [
        Slot(
            "label" if is_classifier else "response",
            deployed.predicted,
            latest,
            is_label=is_classifier,
        )
    ]
    if is_classifier:
        printed.append(
            Slot("scores", deployed.scores, "Its score for each class, in the model's order, or NaN.")
        )
    for kind, span in (("cumulative", "since the warm-up"), ("window", "over the latest full window")):
        printed.append(
            Slot(
                kind,
                getattr(base.metrics, kind),
                f"The mean {span}, or NaN, of: {metric_names}.",
                is_list=True,
            )
        )
    if deployed.model is not base:
        status = Scalar(deployed.model.watch, "drift_status")
        printed.append(Slot("drift_status", status, "0 for stable, 1 for a warning, and 2 for a drift."))
    counts = [
        ("warm", Scalar(deployed, "warm"), "1 once the metrics are being measured, else 0."),
        ("num_trained", Scalar(base, "num_trained"), "The observations learned from."),
        ("num_skipped", Scalar(base, "num_skipped"), "The observations left out of learning."),
    ]
    return printed + [Slot(*count, is_printed=False) for count in counts]


def _found_classes(classes: Classes) -> list[Slot]:
    meaning = "The first num_classes are the labels found so far, in the order of their scores."
    return [
        Slot("num_classes", Scalar(classes, "count"), "The classes found so far.", is_printed=False),
        Slot("class_labels", classes.labels, meaning, is_printed=False),
    ]


def _caveats(known: list[Any], capacity: int, level_room: int) -> Iterator[str]:
    if level_room:
        yield f"It has room for {level_room:,} categorical levels, over all its predictors."
    if known and isinstance(known[0], str) and len(known) < capacity:
        yield (
            f"It knows {len(known):,} of its labels, and no text label can be added to an export. "
            "So it learns and predicts, but never becomes warm, and measures nothing."
        )


def _refuse_what_cannot_be_exported(model: Learner) -> None:
    functions = [f"the metric {name!r}" for name, loss in losses_of(model).items() if callable(loss)]
    for option, value in held_options(model).items():
        if callable(value):
            functions.append(f"the {option} {getattr(value, '__name__', value)!r}")
    if functions:
        raise ExportError(
            f"a Python function cannot be exported, and the model has {' and '.join(functions)}"
        )
    for things in ("predictors", "responses"):
        if not getattr(model, f"num_{things}", 1):
            raise ExportError(
                f"the model's number of {things} is not known yet: give num_{things}, or fit it first"
            )
    for label in getattr(model, "class_names", []):
        if isinstance(label, str) and any(c == "\0" or "\ud800" <= c <= "\udfff" for c in label):
            raise ExportError(f"the label {label!r:.60} has a character that C strings cannot hold")
        within_limit(len(str(label).encode()), MAX_LABEL_BYTES, f"bytes in the label {label!r:.40}")
