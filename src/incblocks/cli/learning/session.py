"""One model learning from one table, and all that is counted on the way."""

import argparse
import contextlib
import time
from collections.abc import Generator, Iterator
from typing import Any

import numpy as np

from incblocks.cli.learning.model_file import Bookmark
from incblocks.cli.learning.planning import Plan
from incblocks.cli.learning.reading import counted, encoded, placing, with_progress
from incblocks.cli.learning.scoreboard import Scoreboard
from incblocks.drift.base import DriftStatus
from incblocks.errors import LimitError
from incblocks.kernels.runtime.records import CELL_BYTES, MAX_STATE_BYTES, Floats
from incblocks.learners.evaluation.running import evaluate
from incblocks.learners.evaluation.trace import Trace
from incblocks.learners.internals import learner_of, predicted_codes, set_table, table_of
from incblocks.learners.model import Model
from incblocks.tables.cells import Numbers
from incblocks.tables.encoding import width_of
from incblocks.tables.rows import Encoder, Oddities, Rows
from incblocks.tables.table import Batch, Table

# A batch cannot be interrupted, so a slow learner is given few rows at a time.
_SECONDS_A_BATCH = 0.25
_FIRST_BATCH_ROWS = 1024


class Session:
    def __init__(
        self, model: Model, plan: Plan, table: Table, numbers: Numbers, args: argparse.Namespace
    ) -> None:
        self.model, self.plan, self.table = model, plan, table
        self.chunk_size: int = args.chunk_size or int(table_of(model).get("chunk_size", 1))
        if self.chunk_size * width_of(plan.columns) * CELL_BYTES > MAX_STATE_BYTES:
            raise LimitError(f"a chunk of {self.chunk_size:,} rows would take more than the limit of 2 GiB")
        self.encoder = Encoder(table, numbers, plan.columns, plan.target, plan.class_names)
        self.board = Scoreboard(len(plan.class_names), self.chunk_size, keeps_curves=bool(args.plot))
        self.oddities, self.bookmark = Oddities(), Bookmark()
        self.num_learned = self.num_skipped = self.num_passed_over = 0
        self.drift_rows: list[int] = []
        self.latest_row: Floats | None = None
        self._batch_rows = _FIRST_BATCH_ROWS
        self._is_scoring = learner_of(model).is_warm
        is_text = any(isinstance(label, str) for label in plan.class_names)
        self._labels = np.array([*plan.class_names, None], object) if is_text else None

    def pass_over_learned_rows(self) -> None:
        """If the model was stopped part of the way through this same file, go on from there."""
        unfinished, table = table_of(self.model).get("unfinished"), self.table
        if not unfinished:
            return
        count, found = int(unfinished["rows"]), Bookmark()
        if not table.is_stream:
            with contextlib.closing(encoded(self.encoder, self._batches(0, count))) as batches:
                for rows in with_progress(batches, table, "Finding where the last run stopped"):
                    found.add(rows)
        if found.to_json() == unfinished:
            self.bookmark, self.num_passed_over = found, count
            self.plan.notes.append(
                f"Passed over {counted(count, 'row')} that a stopped run had learned already."
            )
        else:
            self.plan.notes.append(
                f"The last run was stopped after {counted(count, 'row')} of another table."
            )

    def rows(self) -> Generator[Rows, None, None]:
        return encoded(
            self.encoder, self._batches(self.num_passed_over), self.chunk_size, lambda: self._batch_rows
        )

    def learn(self, rows: Rows) -> Floats:
        """Returns what was predicted for each row before it was learned, with each label as its code."""
        started = time.monotonic()
        with placing(self.table, rows):
            y = rows.codes if self._labels is None else self._labels[rows.classes]
            trace = evaluate(self.model, rows.x, y, self.chunk_size)
        self._batch_rows = int(len(rows) * _SECONDS_A_BATCH / max(time.monotonic() - started, 1e-6))
        predicted = predicted_codes(trace).reshape(-1)
        self.board.add(rows, predicted, self._first_scored(trace), self.bookmark.rows)
        self._note_drifts(rows, trace)
        usable = int(np.count_nonzero(rows.is_usable))
        if usable:
            self.latest_row = rows.x[-1 - rows.is_usable[::-1].argmax()].copy()
        self.num_learned += usable
        self.num_skipped += len(rows) - usable
        self.oddities.add(rows.oddities)
        self.bookmark.add(rows)
        return predicted

    def to_save(self, is_finished: bool) -> Model:
        table: dict[str, Any] = {
            "target": self.plan.target,
            "columns": [column.to_json() for column in self.plan.columns],
            "chunk_size": self.chunk_size,
        }
        can_go_on = not (is_finished or self.table.is_stream)
        set_table(self.model, table | ({"unfinished": self.bookmark.to_json()} if can_go_on else {}))
        return self.model

    def _batches(self, start: int, stop: int | None = None) -> Iterator[Batch]:
        done = 0
        for batch in self.table.batches(self.encoder.positions):
            part = batch[max(start - done, 0) : None if stop is None else stop - done]
            if len(part):
                yield part
            done += len(batch)
            if stop is not None and done >= stop:
                return

    def _first_scored(self, trace: Trace) -> int:
        """Scoring starts once the model has been through its warm-up period, and goes on through any drift."""
        if self._is_scoring:
            return 0
        is_past = trace.num_training_observations >= learner_of(self.model).metrics_warmup_period
        self._is_scoring = bool(is_past.any())
        return int(trace.rows[is_past.argmax() if self._is_scoring else -1])

    def _note_drifts(self, rows: Rows, trace: Trace) -> None:
        if trace.drift_status is None:
            return
        for chunk in np.flatnonzero(trace.drift_status == DriftStatus.DRIFT).tolist():
            # A chunk with no usable row leaves the status as it was.
            if rows.is_usable[chunk * self.chunk_size : trace.rows[chunk]].any():
                self.drift_rows.append(self.bookmark.rows + int(trace.rows[chunk]))
