"""A run's loss beside two trivial predictors' on the same rows, in constant memory. A drift does not restart it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.kernels.runtime.records import Floats
from incblocks.tables.rows import Rows

_MOST_SPANS = 200
_SHORTEST_SPAN = 25


class Curves:
    """Sums over spans of rows, which double in length as the run goes on."""

    def __init__(self) -> None:
        self.span = _SHORTEST_SPAN
        # The rows scored, the model's loss, and the loss of repeating the last value.
        self.sums = np.zeros((3, _MOST_SPANS))

    def add(self, rows: NDArray[Any], *losses: NDArray[Any]) -> None:
        while rows[-1] >= self.span * _MOST_SPANS:
            halved = self.sums.reshape(len(self.sums), -1, 2).sum(axis=2)
            self.span, self.sums = 2 * self.span, np.hstack([halved, np.zeros_like(halved)])
        spans = rows // self.span
        self.sums += [np.bincount(spans, weights, _MOST_SPANS) for weights in (None, *losses)]


class Scoreboard:
    def __init__(self, num_classes: int, chunk_size: int, keeps_curves: bool) -> None:
        self._chunk_size = chunk_size
        self.curves = Curves() if keeps_curves else None
        self.num_scored = 0
        self.class_counts = np.zeros(num_classes, np.int64)
        self.mean = self._squares = self._loss = self._no_change_loss = 0.0
        self._latest = math.nan

    def add(self, rows: Rows, predicted: Floats, first_scored: int, rows_before: int) -> None:
        previous = self._previous(rows)
        is_scored = rows.is_usable & ~np.isnan(predicted) & ~np.isnan(previous)
        is_scored[:first_scored] = False
        if not (count := int(np.count_nonzero(is_scored))):
            return
        scored = slice(None) if count == len(rows) else is_scored
        actual = rows.codes[scored]
        with np.errstate(over="ignore", invalid="ignore"):
            losses = [self._losses(actual, guess[scored]) for guess in (predicted, previous)]
            self._loss += float(losses[0].sum())
            self._no_change_loss += float(losses[1].sum())
        if len(self.class_counts):
            self.class_counts += np.bincount(rows.classes[scored], minlength=len(self.class_counts))
        else:
            shift, share = float(actual.mean()) - self.mean, count / (self.num_scored + count)
            self._squares += float(actual.var()) * count + shift**2 * share * self.num_scored
            self.mean += shift * share
        self.num_scored += count
        if self.curves:
            self.curves.add(rows_before + np.flatnonzero(is_scored), *losses)

    @property
    def losses(self) -> dict[str, float]:
        """The constant is the best in hindsight: the commonest class, or the mean."""
        counts = self.class_counts
        constant = float(counts.sum() - counts.max()) if len(counts) else self._squares
        totals = {"model": self._loss, "constant": constant, "no_change": self._no_change_loss}
        return {
            name: total / self.num_scored if self.num_scored else math.nan for name, total in totals.items()
        }

    def _losses(self, actual: Floats, guesses: Floats) -> NDArray[Any]:
        losses: NDArray[Any] = actual != guesses if len(self.class_counts) else (actual - guesses) ** 2
        return losses

    def _previous(self, rows: Rows) -> Floats:
        """For each row, the target of the last usable row before its chunk."""
        known = np.append(self._latest, rows.codes)
        if not rows.is_usable.all():
            known = known[np.maximum.accumulate(np.arange(len(known)) * np.append(True, rows.is_usable))]
        self._latest = known[-1]
        size = self._chunk_size
        return known[:-1] if size == 1 else known[np.arange(len(rows)) // size * size]
