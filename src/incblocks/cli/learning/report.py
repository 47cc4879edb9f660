"""What a run came to, as JSON and as a short table."""

import math
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from incblocks.cli.learning.reading import counted, listed, oddity_notes
from incblocks.cli.learning.resuming import detector_of, families_of
from incblocks.cli.learning.session import Session
from incblocks.learners.internals import learner_of, name_of
from incblocks.tables.encoding import NUMBER, names_of

_WIDTH = 100
_MARGIN = 12
_RUNAWAY_DEVIATIONS = 100


def result_of(session: Session, is_resumed: bool, is_finished: bool) -> dict[str, Any]:
    model, plan, board = session.model, session.plan, session.board
    notes = [
        *plan.notes,
        *oddity_notes(session.oddities, session.encoder, "skipped"),
        *_runaway_notes(session),
    ]
    if not learner_of(model).can_predict:
        notes.append("The model cannot predict yet: it needs more rows to end its estimation period.")
    constant = plan.class_names[board.class_counts.argmax()] if plan.class_names else board.mean
    return {
        "learner": families_of(model)[0],
        "class": name_of(learner_of(model)),
        "drift_detector": detector_of(model),
        "resumed": is_resumed,
        "finished": is_finished,
        "target": plan.target,
        "class_names": plan.class_names,
        "columns": [column.to_json() for column in plan.columns],
        "rows": session.num_learned,
        "rows_skipped": session.num_skipped,
        "rows_scored": board.num_scored,
        "loss": {name: _number(value) for name, value in board.losses.items()},
        "constant": constant if board.num_scored else None,
        "metrics": {
            name: {kind: _number(value) for kind, value in values._asdict().items()}
            for name, values in learner_of(model).metrics.items()
        },
        "drifts": session.drift_rows,
        "notes": notes,
    }


def _runaway_notes(session: Session) -> Iterator[str]:
    """A counter or a clock soon leaves the range that the estimation period saw, and swamps the other predictors."""
    learner = learner_of(session.model)
    if (
        session.latest_row is None
        or not len(getattr(learner, "sigma", ()))
        or "linear" in families_of(learner)
    ):
        return
    distances = np.abs(session.latest_row - learner.mu) / np.where(learner.sigma > 0, learner.sigma, 1.0)
    names = names_of(session.plan.columns)
    if runaways := [names[j] for j in np.flatnonzero(distances > _RUNAWAY_DEVIATIONS)]:
        yield (
            f"By the last row, {listed(runaways)} had moved over {_RUNAWAY_DEVIATIONS} standard deviations from "
            "where the run began. A new model may do better with --ignore, or a longer --set estimation_period."
        )


def _number(value: float) -> float | None:
    return value if math.isfinite(value) else None


def as_text(result: dict[str, Any], path: Path | None) -> str:
    classes, detector = result["class_names"], result["drift_detector"]
    facts = [
        ("Target", f"{result['target']!r}: " + (f"classes {listed(classes)}" if classes else "a quantity")),
        ("Predictors", _predictors(result["columns"])),
        (
            "Learner",
            f"{result['learner']} ({result['class']})" + (f", watched by {detector}" if detector else ""),
        ),
        (
            "Rows",
            f"{result['rows']:,} learned, {result['rows_skipped']:,} skipped, {result['rows_scored']:,} scored",
        ),
    ]
    if detector:
        rows = ", ".join(map(str, result["drifts"]))
        facts.append(("Drifts", f"{len(result['drifts']):,}, at row {rows}" if rows else "none"))
    if path and (result["finished"] or result["rows"]):
        facts.append(("Model", f"{'resumed from and ' * result['resumed']}saved to {path}"))
    if not result["finished"]:
        facts.append(("Stopped", "before the end of the data"))
    facts += [("Note", note) for note in result["notes"]]
    lines = [
        textwrap.fill(text, _WIDTH, initial_indent=name.ljust(_MARGIN), subsequent_indent=" " * _MARGIN)
        for name, text in facts
    ]
    return "\n".join([*lines, "", *_scores(result)])


def _predictors(columns: list[dict[str, Any]]) -> str:
    numbers = [column["name"] for column in columns if column["encoding"] == NUMBER]
    categorical = [
        f"{column['name']!r}, with {counted(len(column['categories']), 'category', 'categories')}"
        for column in columns
        if column["encoding"] != NUMBER
    ]
    return "; ".join([*[listed(numbers)] * bool(numbers), *categorical])


def _scores(result: dict[str, Any]) -> list[str]:
    if not result["rows_scored"]:
        return ["No row was scored: the model is still warming up."]
    is_classifier, loss = bool(result["class_names"]), result["loss"]
    constant = f"{result['constant']!r:.30}" if is_classifier else f"the mean, {result['constant']:.4g}"
    rows = [
        ["Error rate" if is_classifier else "Mean squared error", "this run"],
        ["  the model", _figure(loss["model"])],
        [f"  always {constant}", _figure(loss["constant"])],
        ["  always the last value seen", _figure(loss["no_change"])],
        [""],
        ["The model's metrics", "cumulative", "window"],
        *([f"  {name}", *map(_figure, values.values())] for name, values in result["metrics"].items()),
    ]
    width = max(len(row[0]) for row in rows)
    return [(row[0].ljust(width) + "".join(cell.rjust(12) for cell in row[1:])).rstrip() for row in rows]


def _figure(value: float | None) -> str:
    return (
        "-"
        if value is None
        else f"{value:,.0f}"
        if 1000 <= value < 1e8
        else f"{value:#.3g}".removesuffix(".")
    )
