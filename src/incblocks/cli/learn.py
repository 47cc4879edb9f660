"""Learn from a table: plan or resume a model, run it over the rows, save it and report."""

import argparse
import contextlib
import itertools
import json
from pathlib import Path

from incblocks.cli.learning import report, resuming
from incblocks.cli.learning.choice import OPENING_ROWS, new_model
from incblocks.cli.learning.model_file import ModelFile, held, require_folder
from incblocks.cli.learning.planning import Planner
from incblocks.cli.learning.reading import numbers_of
from incblocks.cli.learning.running import Runner, UnforeseenValueError
from incblocks.cli.learning.session import Session
from incblocks.cli.learning.settings import Settings
from incblocks.errors import InputError, OptionError
from incblocks.learners.model import Model
from incblocks.learners.options import MAX_PREDICTORS, number_between, whole_number, within_limit
from incblocks.tables.encoding import width_of
from incblocks.tables.opening import open_table
from incblocks.tables.rows import Encoder

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_CELL_ADVICE = ": mend it, or give the column to --categorical or --ignore"


def run(args: argparse.Namespace) -> None:
    settings = Settings(args.set)
    _check_arguments(args)
    with held(args.model) if args.model else contextlib.nullcontext():
        runner = Runner(
            ModelFile(args.model) if args.model else None, args.checkpoint_every, args.predictions
        )
        saved = resuming.open_model(args.model) if args.model and args.model.exists() else None
        target = resuming.target_of(saved, args) if saved else args.target
        if target is None:
            raise OptionError("give --target, the column to predict")
        session = _resume(saved, target, args, settings, runner) if saved else _start(args, settings, runner)
    result = report.result_of(session, is_resumed=bool(saved), is_finished=not runner.is_stopped)
    print(json.dumps(result, indent=2, allow_nan=False) if args.json else report.as_text(result, args.model))
    if args.plot:
        from incblocks.cli.learning.plot import plot

        plot(session, args.plot)
    if runner.is_stopped:
        raise KeyboardInterrupt


def _resume(
    model: Model, target: str, args: argparse.Namespace, settings: Settings, runner: Runner
) -> Session:
    resuming.refuse_contradictions(model, args, settings)
    table = open_table(args.data, [target, *(column.name for column in resuming.known_columns(model))])
    plan = resuming.resumed_plan(table, model, target, args, settings)
    session = Session(model, plan, table, numbers_of(table, args), args)
    session.pass_over_learned_rows()
    return runner.run(session)


def _start(args: argparse.Namespace, settings: Settings, runner: Runner) -> Session:
    table = open_table(args.data, [args.target])
    numbers = numbers_of(table, args, _CELL_ADVICE)
    planner = Planner(table, numbers, args, settings)

    def new_session() -> Session:
        plan = planner.plan()
        within_limit(width_of(plan.columns), MAX_PREDICTORS, "predictors")
        encoder = Encoder(table, numbers, plan.columns, plan.target, plan.class_names)
        model = new_model(plan, encoder.encode(planner.sample[:OPENING_ROWS]), args, settings.options)
        return Session(model, plan, table, numbers, args)

    # The first rows usually have every class and category, and then the file need be read only once.
    # Predictions may go to a pipe, from which they could not be taken back.
    session = None
    if planner.open_names and not args.predictions:
        with contextlib.suppress(InputError, OptionError):
            session = new_session() if planner.can_be_tried else None
    if session:
        with contextlib.suppress(UnforeseenValueError):
            return runner.run(session, on_trial=planner)
    planner.survey()
    return runner.run(new_session())


def _check_arguments(args: argparse.Namespace) -> None:
    """Refuse now what would otherwise fail only after all the learning."""
    number_between("--checkpoint-every", args.checkpoint_every, 0)
    if args.chunk_size is not None:
        whole_number("--chunk-size", args.chunk_size, 1)
    if args.plot and args.plot.suffix.lower() not in _PLOT_SUFFIXES:
        raise OptionError(f"--plot takes a file whose name ends in one of {', '.join(_PLOT_SUFFIXES)}")
    if args.plot:
        require_folder(args.plot)
    paths = {
        "the data": args.data,
        "--model": args.model,
        "--plot": args.plot,
        "--predictions": args.predictions,
    }
    for (first, one), (second, other) in itertools.combinations(paths.items(), 2):
        if one and other and _is_one_file(one, other):
            raise OptionError(f"{second} would overwrite {first}: they are both {other}")


def _is_one_file(one: Path, other: Path) -> bool:
    return one.resolve() == other.resolve() or (one.exists() and other.exists() and one.samefile(other))
