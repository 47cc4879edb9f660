"""Learn from a table: plan or resume a model, run it over the rows, save it and report."""

import argparse
import contextlib
import itertools
import json
from pathlib import Path

import numpy as np

from incblocks.cli.learning import report, resuming
from incblocks.cli.learning.choice import OPENING_ROWS, new_model
from incblocks.cli.learning.interrupts import Interrupts
from incblocks.cli.learning.model_file import ModelFile, held, require_folder
from incblocks.cli.learning.planning import Planner
from incblocks.cli.learning.prediction_lines import PredictionLines
from incblocks.cli.learning.reading import counted, numbers_of, oddity_notes, with_progress
from incblocks.cli.learning.session import Session
from incblocks.cli.learning.settings import Settings
from incblocks.errors import IncblocksError, InputError, LimitError, OptionError
from incblocks.kernels.runtime.records import MAX_STATE_BYTES
from incblocks.learners.options import MAX_PREDICTORS, number_between, whole_number, within_limit
from incblocks.tables.encoding import width_of
from incblocks.tables.opening import open_table
from incblocks.tables.rows import Encoder

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_CELL_ADVICE = ": mend it, or give the column to --categorical or --ignore"
_BLANKS_AT_A_TIME = 100_000


def run(args: argparse.Namespace) -> None:
    settings, interrupts = Settings(args.set), Interrupts()
    _check_arguments(args)
    with held(args.model) if args.model else contextlib.nullcontext():
        file = ModelFile(args.model, args.checkpoint_every) if args.model else None
        is_resumed = bool(args.model and args.model.exists())
        session = _session(args, settings, is_resumed)
        session.pass_over_learned_rows()
        with interrupts.held_back():
            is_finished = _learn_and_save(session, file, interrupts, args.predictions)
    result = report.result_of(session, is_resumed, is_finished)
    print(json.dumps(result, indent=2, allow_nan=False) if args.json else report.as_text(result, args.model))
    if args.plot:
        from incblocks.cli.learning.plot import plot

        plot(session, args.plot)
    if not is_finished:
        raise KeyboardInterrupt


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


def _session(args: argparse.Namespace, settings: Settings, is_resumed: bool) -> Session:
    saved = resuming.open_model(args.model) if is_resumed else None
    target = resuming.target_of(saved, args) if saved else args.target
    if target is None:
        raise OptionError("give --target, the column to predict")
    if saved:
        resuming.refuse_contradictions(saved, args, settings)
        table = open_table(args.data, [target, *(column.name for column in resuming.known_columns(saved))])
        numbers = numbers_of(table, args)
        model, plan = saved, resuming.resumed_plan(table, saved, target, args, settings)
    else:
        table = open_table(args.data, [target])
        numbers = numbers_of(table, args, _CELL_ADVICE)
        planner = Planner(table, numbers, args, settings)
        plan = planner.plan()
        within_limit(width_of(plan.columns), MAX_PREDICTORS, "predictors")
        encoder = Encoder(table, numbers, plan.columns, plan.target, plan.class_names)
        model = new_model(plan, encoder.encode(planner.sample[:OPENING_ROWS]), args, settings.options)
    chunk_size = args.chunk_size or int((model._table or {}).get("chunk_size", 1))
    if chunk_size * width_of(plan.columns) * 8 > MAX_STATE_BYTES:
        raise LimitError(f"a chunk of {chunk_size:,} rows would take more than the limit of 2 GiB")
    encoder = Encoder(table, numbers, plan.columns, plan.target, plan.class_names)
    return Session(model, plan, encoder, chunk_size, keeps_curves=bool(args.plot))


def _learn_and_save(
    session: Session, file: ModelFile | None, interrupts: Interrupts, predictions: Path | None
) -> bool:
    """Whether the table was learned to its end."""
    table = session.encoder.table
    try:
        _learn_rows(session, file, interrupts, predictions)
    except (IncblocksError, OSError) as error:
        if file and table.is_stream and session.num_learned:
            # A stream cannot be read again, so what was learned from it is kept.
            file.save(session.to_save(is_finished=False))
            raise InputError(
                f"{error}. {file.path} has its first {counted(session.bookmark.rows, 'row')}"
            ) from None
        if file and isinstance(error, IncblocksError):
            # So that the mended file can be learned from its start, with no row learned twice.
            file.put_back()
        raise
    is_finished = not interrupts.has_come
    if is_finished and not (session.num_learned or session.num_passed_over):
        if file:
            file.put_back()
        reasons = " ".join(oddity_notes(session.oddities, session.encoder, "skipped"))
        raise table.error(f"no row can be learned from. {reasons}") if reasons else table.no_data()
    if file and (session.num_learned or is_finished):
        file.save(session.to_save(is_finished))
    return is_finished


def _learn_rows(
    session: Session, file: ModelFile | None, interrupts: Interrupts, predictions: Path | None
) -> None:
    with contextlib.ExitStack() as stack:
        lines = None
        if predictions:
            output = stack.enter_context(predictions.open("w", encoding="utf-8", newline=""))
            lines = PredictionLines(output, session.plan.class_names)
            for start in range(0, session.num_passed_over, _BLANKS_AT_A_TIME):
                lines.write(np.full(min(_BLANKS_AT_A_TIME, session.num_passed_over - start), np.nan))
        batches = interrupts.until_one(stack.enter_context(contextlib.closing(session.rows())))
        for rows in stack.enter_context(
            contextlib.closing(with_progress(batches, session.encoder.table, "Learning"))
        ):
            predicted = session.learn(rows)
            if lines:
                lines.write(np.where(np.isnan(rows.x).any(axis=1), np.nan, predicted))
            if file and file.is_due:
                file.save(session.to_save(is_finished=False))
