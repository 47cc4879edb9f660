"""Lay out the step plot of one recorded signal. `templates/plot.html` draws it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from blockproof.manifest import Port
from blockproof.pages.axes import Axis, time_axis, value_axis
from blockproof.signals import Signal, matrices

MAX_SERIES = 12  # Four colours in three kinds of line.
_EXTENT = 1000  # Lines are drawn in a square of this side, which the browser stretches to the plot.


@dataclass(frozen=True)
class Trace:
    """A matrix port, or one field of a bus, over a run."""

    name: str
    type: str
    shape: tuple[int, ...]
    values: NDArray[np.float64]  # A row for each step, a column for each element.
    elements: tuple[str, ...] = ()
    is_field: bool = False

    @property
    def steady_value(self) -> str | None:
        """What a bus field holds, if that never changes. A model has many such, and flat plots would bury the rest."""
        first = self.values[0]
        if not (self.is_field and len(self.values) > 1 and first.size and (self.values == first).all()):
            return None
        low, high = first.min(), first.max()
        if low == high:
            return f"{'all ' * (first.size > 1)}{low:.6g}"
        if first.size > MAX_SERIES:
            return f"from {low:.6g} to {high:.6g}"
        return "[" + "; ".join(" ".join(f"{x:.6g}" for x in row) for row in first.reshape(self.shape)) + "]"

    def label(self, element: int) -> str:
        """Name an element as its port does, or else counting from 1: `x`, `x(2)` or `x(2,1)`."""
        return ("" if self.elements else self.name) + self.subscript(element)

    def subscript(self, element: int) -> str:
        """Return what tells an element from the others."""
        if self.elements:
            return self.elements[element]
        if self.shape == (1, 1):
            return ""
        if 1 in self.shape:
            return f"({element + 1})"
        row, column = divmod(element, self.shape[1])
        return f"({row + 1},{column + 1})"


def traces(signals: Mapping[str, Signal], ports: Iterable[Port] = ()) -> list[Trace]:
    """Return a trace for each matrix and bus field that has at least one step."""
    # By size too, as a stale sample or another config may give the port another shape.
    names = {(port.name, len(port.elements)): port.elements for port in ports}
    return [
        Trace(
            name,
            matrix.type,
            matrix.shape,
            matrix.values.reshape(matrix.steps, -1),
            names.get((name, math.prod(matrix.shape)), ()),
            name not in signals,
        )
        for name, matrix in matrices(signals).items()
        if matrix.steps
    ]


@dataclass(frozen=True)
class Plot:
    """All that the template needs to draw a trace. `mark` is a place on the time axis to point out."""

    trace: Trace
    time: Axis
    value: Axis
    paths: list[str]
    summary: str
    notes: list[str]
    time_label: str
    mark: float | None


def plot(trace: Trace, step_size: float | None, mark: float | None = None) -> Plot:
    """Lay out a trace, against its steps' numbers if there is no step size."""
    steps, elements = trace.values.shape
    shown = trace.values[:, :MAX_SERIES]
    finite = shown[np.isfinite(shown)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    value = value_axis(low, high, whole=bool((finite == np.floor(finite)).all()))
    notes = []
    if elements > MAX_SERIES:
        notes.append(f"Shows the first {MAX_SERIES} of {elements} elements.")
    if finite.size < shown.size:
        notes.append("Gaps are NaN or infinite values.")
    reach = f"from {low:.4g} to {high:.4g}" if low < high else f"always {low:.4g}"
    summary = f"Step plot of {trace.name} over {steps} steps: {reach if finite.size else 'no finite value'}."
    paths = [_stairs(series, value) for series in shown.T]
    time = time_axis(steps * (step_size or 1), whole=step_size is None)
    return Plot(trace, time, value, paths, summary, notes, "time (s)" if step_size else "step", mark)


def _stairs(series: NDArray[np.float64], axis: Axis) -> str:
    """Return an SVG path that holds each value until the next step, and lifts the pen where there is none."""
    changes = [0, *(np.flatnonzero(series[1:] != series[:-1]) + 1).tolist(), len(series)]
    edges = [f"{step * _EXTENT / len(series):.5g}" for step in changes]
    held = series[changes[:-1]]
    commands = []
    drawing = False
    for index, (value, finite) in enumerate(zip(held.tolist(), np.isfinite(held).tolist(), strict=True)):
        if finite:
            y = round((1 - axis.fraction(value)) * _EXTENT)
            commands.append(f"V{y}" if drawing else f"M{edges[index]} {y}")
            commands.append(f"H{edges[index + 1]}")
        drawing = finite
    return "".join(commands)
