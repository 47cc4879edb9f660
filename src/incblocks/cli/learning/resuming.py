"""Takes up a saved model: finds its columns in a table, and refuses options that contradict it."""

import argparse
import re
from pathlib import Path
from typing import Any

from incblocks.cli.learning.choice import DETECTOR, FIXED
from incblocks.cli.learning.planning import Plan, typed_labels
from incblocks.cli.learning.reading import chosen, counted, listed, named
from incblocks.cli.learning.settings import Settings
from incblocks.drift.aware import DriftAwareLearner
from incblocks.errors import OptionError, SavedModelError
from incblocks.learners import saving
from incblocks.learners.internals import held_options, learner_of, members_of, name_of, snapshot_of, table_of
from incblocks.learners.model import Model
from incblocks.learners.network.solvers import as_mapping
from incblocks.learners.options import refuse_unknown
from incblocks.tables.encoding import NUMBER, Column, saved_columns
from incblocks.tables.table import Table, folded

_FAMILIES = {"NaiveBayes": "naive-bayes", "ECOC": "ecoc", "NeuralNetwork": "neural-network"}


def open_model(path: Path) -> Model:
    try:
        model = saving.load(path)
    except saving.MissingFunctionError as error:
        raise SavedModelError(
            f"{path} uses the Python function {error.name!r}, so only Python can run it"
        ) from None
    if not isinstance(model, Model):
        raise SavedModelError(f"{path} is a drift detector, and a learner is needed")
    if (count := getattr(learner_of(model), "num_responses", 1)) > 1:
        raise SavedModelError(f"{path} has {count} responses, and these commands have one target")
    return model


def class_names_of(model: Model) -> list[Any]:
    return list(getattr(learner_of(model), "class_names", []))


def known_columns(model: Model) -> list[Column]:
    """A model from Python has no table, and has names only if it learned from a frame."""
    if table_of(model):
        return saved_columns(table_of(model), learner_of(model).num_predictors)
    return list(map(Column, learner_of(model).predictor_names or []))


def columns_in(table: Table, model: Model, args: argparse.Namespace, target: int | None) -> list[Column]:
    columns = known_columns(model)
    if not columns:
        columns = [Column(name) for p in chosen(table, args, target) if (name := table.column_names[p])]
        width = learner_of(model).num_predictors
        if all(re.fullmatch(r"[-+.,\deE]+", column.name) for column in columns):
            raise table.error("its first line must be a header that names the columns")
        if width not in (0, len(columns)):
            raise table.error(
                f"it has {counted(len(columns), 'column')} to predict from, and {args.model} has {width} "
                "predictors with no names: choose them, in order, with --columns"
            )
        return columns
    positions = {table.position(column.name) for column in columns}
    used = f"uses {listed(column.name for column in columns)}"
    _agree(args, "--columns", not args.columns or positions == set(chosen(table, args, target)), used)
    _agree(args, "--ignore", positions.isdisjoint(named(table, args.ignore)), used)
    return columns


def resumed_plan(
    table: Table, model: Model, target: str, args: argparse.Namespace, settings: Settings
) -> Plan:
    position = table.position(target)
    plan = Plan(target, columns_in(table, model, args, position), class_names_of(model), [])
    if len(plan.class_names) < getattr(learner_of(model), "max_num_classes", 0):
        raise SavedModelError(f"{args.model} has not met all its classes yet: make it with class_names")
    categories = {table.position(c.name): c.categories for c in plan.columns if c.encoding != NUMBER}
    for place in set(named(table, args.categorical)) - categories.keys():
        is_class = place == position and bool(plan.class_names)
        _agree(args, "--categorical", is_class, f"has no categories for {table.column_names[place]!r}")
    for name, values in settings.categories.items():
        saved = categories.get(table.position(name), ())
        _agree(args, f"--set categories.{name}", set(values) == set(saved), f"has {listed(saved) or 'none'}")
    used = {table.position(column.name) for column in plan.columns}
    if others := [
        name for p in chosen(table, args, position) if p not in used and (name := table.column_names[p])
    ]:
        plan.notes.append(f"Not in the model, and so not used: {listed(others)}.")
    return plan


def target_of(model: Model, args: argparse.Namespace) -> str | None:
    if not table_of(model):
        return args.target  # type: ignore[no-any-return]
    saved: str = table_of(model)["target"]
    _agree(
        args, "--target", args.target is None or folded(args.target) == folded(saved), f"predicts {saved!r}"
    )
    return saved


def families_of(model: Model) -> list[str]:
    """The values of --learner that describe a model. An ECOC model is also what it is made of."""
    members = members_of(model)
    name = name_of(learner_of(model)).removesuffix("Classifier").removesuffix("Regressor")
    return [_FAMILIES.get(name, name.lower()), *["kernel" if m.is_kernel else "linear" for m in members[:1]]]


def detector_of(model: Model) -> str | None:
    return type(model.drift_detector).__name__.lower() if isinstance(model, DriftAwareLearner) else None


def refuse_contradictions(model: Model, args: argparse.Namespace, settings: Settings) -> None:
    families, detector, classes = families_of(model), detector_of(model), class_names_of(model)
    _agree(args, "--learner", args.learner in (None, *families), f"is {families[0]}")
    _agree(args, "--drift", args.drift in (None, detector), f"has {detector or 'no detector'}")
    task = "classification" if hasattr(learner_of(model), "class_names") else "regression"
    _agree(args, "--task", args.task in (None, task), f"is for {task}")
    if settings.class_names:
        given = typed_labels(settings.class_names, any(isinstance(label, str) for label in classes))
        _agree(args, "--set class_names", set(given) == set(classes), f"has {listed(classes) or 'none'}")
    owners = _owners(model) if settings.options else {}
    plain = {"learners": families[-1]} if "learners" in owners else {}
    if solver := getattr(learner_of(model), "training_options", None):
        plain = as_mapping(solver)
    refuse_unknown(str(args.model), settings.options, owners | plain)
    for name, value in settings.options.items():
        if name in plain:
            _agree(args, f"--set {name}", value == plain[name], f"has {plain[name]!r}")
            continue
        option, (maker, saved) = name.removeprefix(DETECTOR), owners[name]
        # Made again with the new value, so that two spellings of one setting agree.
        again = snapshot_of(maker(**saved | {option: value})).options
        old, new = (saving.describe_options({option: options[option]})[option] for options in (saved, again))
        _agree(args, f"--set {name}", old == new, f"has {old!r:.80}")


def _owners(model: Model) -> dict[str, tuple[Any, dict[str, Any]]]:
    """For each option, the class of the part that has it, and all that part's options."""
    parts: list[tuple[str, Any]] = [("", learner_of(model))]
    templates = held_options(learner_of(model)).get("learners")
    parts += [("", templates[0])] if isinstance(templates, list) else []
    parts += [("", model), (DETECTOR, model.drift_detector)] if isinstance(model, DriftAwareLearner) else []
    owners: dict[str, tuple[Any, dict[str, Any]]] = {}
    for prefix, part in parts:
        options = snapshot_of(part).options
        owners = {prefix + name: (type(part), options) for name in options if name not in FIXED} | owners
    return owners


def _agree(args: argparse.Namespace, flag: str, holds: bool, fact: str) -> None:
    if not holds:
        raise OptionError(
            f"{flag} contradicts {args.model}, which {fact}: leave it out, or start another model"
        )
