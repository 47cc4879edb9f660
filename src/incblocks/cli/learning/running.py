"""Takes a session through its table, saving as it goes, so that no way of stopping loses or spoils the model."""

import contextlib
import time
from pathlib import Path

import numpy as np

from incblocks.cli.learning.interrupts import Interrupts
from incblocks.cli.learning.model_file import ModelFile
from incblocks.cli.learning.planning import Planner
from incblocks.cli.learning.prediction_lines import PredictionLines
from incblocks.cli.learning.reading import counted, oddity_notes, with_progress
from incblocks.cli.learning.session import Session
from incblocks.errors import IncblocksError, InputError

_BLANKS_AT_A_TIME = 100_000


class UnforeseenValueError(Exception):
    """The file has a class or a category that its first rows lack. Nothing has been saved."""


class Runner:
    def __init__(self, file: ModelFile | None, interval: float, predictions: Path | None) -> None:
        self._file, self._interval, self._predictions = file, interval, predictions
        self._interrupts = Interrupts()
        self._on_trial: Planner | None = None
        self.is_stopped = False

    def run(self, session: Session, on_trial: Planner | None = None) -> Session:
        """`on_trial` made the session's plan from the first rows alone."""
        self._on_trial = on_trial
        with self._interrupts.held_back():
            try:
                self._learn(session)
                self.is_stopped = self._interrupts.has_come
                self._finish(session)
            except UnforeseenValueError:
                if self._interrupts.has_come:
                    raise KeyboardInterrupt from None
                raise
            except (IncblocksError, OSError) as error:
                self._salvage(session, error)
                raise
        return session

    def _learn(self, session: Session) -> None:
        with contextlib.ExitStack() as stack:
            lines = self._prediction_lines(session, stack)
            batches = self._interrupts.until_one(stack.enter_context(contextlib.closing(session.rows())))
            due = time.monotonic() + self._interval
            for rows in stack.enter_context(
                contextlib.closing(with_progress(batches, session.table, "Learning"))
            ):
                if self._on_trial and rows.oddities.unknown.keys() & self._on_trial.open_names:
                    raise UnforeseenValueError
                predicted = session.learn(rows)
                if lines:
                    lines.write(np.where(np.isnan(rows.x).any(axis=1), np.nan, predicted))
                if time.monotonic() >= due:
                    self._checkpoint(session)
                    due = time.monotonic() + self._interval

    def _prediction_lines(self, session: Session, stack: contextlib.ExitStack) -> PredictionLines | None:
        if not self._predictions:
            return None
        output = stack.enter_context(self._predictions.open("w", encoding="utf-8", newline=""))
        lines = PredictionLines(output, session.plan.class_names)
        for start in range(0, session.num_passed_over, _BLANKS_AT_A_TIME):
            lines.write(np.full(min(_BLANKS_AT_A_TIME, session.num_passed_over - start), np.nan))
        return lines

    def _checkpoint(self, session: Session) -> None:
        """A saved model must have every class. And a trial that went on for longer could waste more than it saves."""
        with self._interrupts.unless_repeated():
            if self._on_trial and self._on_trial.survey():
                raise UnforeseenValueError
        if self._file and session.num_learned:
            self._file.save(session.to_save(is_finished=False))

    def _finish(self, session: Session) -> None:
        if self.is_stopped:
            if self._file:
                self._checkpoint(session)
        elif not (session.num_learned or session.num_passed_over):
            reasons = " ".join(oddity_notes(session.oddities, session.encoder, "skipped"))
            raise (
                session.table.error(f"no row can be learned from. {reasons}")
                if reasons
                else session.table.no_data()
            )
        elif self._file:
            self._file.save(session.to_save(is_finished=True))

    def _salvage(self, session: Session, error: Exception) -> None:
        if not (self._file and session.num_learned):
            return
        if session.table.is_stream:
            # A stream cannot be read again, so what was learned from it is kept.
            self._file.save(session.to_save(is_finished=False))
            kept = counted(session.bookmark.rows, "row")
            raise InputError(f"{error}. {self._file.path} has learned its first {kept}") from None
        if isinstance(error, IncblocksError):
            # So that the mended file can be learned from its start, with no row learned twice.
            self._file.put_back()
