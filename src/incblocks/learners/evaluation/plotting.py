"""Draws a trace. Only `Trace.plot` imports this, so that matplotlib is loaded only when it is wanted."""

import math
import numbers
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from numpy.typing import NDArray

from incblocks.errors import InputError, OptionError

if TYPE_CHECKING:
    from incblocks.learners.evaluation.trace import Trace

# More than a figure has pixels across, so thinning to this many spans does not show.
_SPANS = 2000
_PERIOD_STYLES = {
    "estimation": ("#999999", ":"),
    "tuning": ("#d55e00", ":"),
    "warm-up": ("#009e73", "-."),
    "training": ("#56b4e9", "--"),
}
_MARK_COLOURS = ("#cc79a7", "#000000", "#8c564b", "#7f3fbf")
_STATUS_COLOURS = {"stable": "#009e73", "warning": "#e69f00", "drift": "#d55e00"}
Values = NDArray[Any]


def plot(trace: "Trace", marks: Any) -> Figure:
    lines = [(f"{name} ends", rows, *_PERIOD_STYLES[name]) for name, rows in trace.period_ends.items()]
    for index, (name, rows) in enumerate(_read_marks(marks).items()):
        lines.append((name, rows, _MARK_COLOURS[index % len(_MARK_COLOURS)], "-"))
    if not len(trace.rows):
        raise InputError("the trace has no rows to plot")
    histories = list(trace.metrics.items())
    heights = [2.0] * len(histories) + [1.3]
    if trace.drift_status is not None:
        histories.append(("Whole-stream loss", trace.stream_loss))
        heights = [2.0, *heights, 1.0]
    figure, grid = pyplot.subplots(
        len(heights), sharex=True, height_ratios=heights, figsize=(9, sum(heights) + 1), layout="constrained"
    )
    panels = list(grid)
    for panel, (name, history) in zip(panels, histories, strict=False):
        _curve(panel, trace.rows, history.window, label="window", color="#e69f00", linewidth=1)
        _curve(panel, trace.rows, history.cumulative, label="cumulative", color="#0072b2")
        panel.set_ylabel(name, parse_math=False)
    counts = panels[len(histories)]
    _curve(counts, trace.rows, trace.num_training_observations, color="#444444")
    counts.set_ylabel("Rows learned")
    counts.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    if trace.drift_status is not None:
        _statuses(panels[-1], trace.rows, trace.drift_status)
    _finish(figure, panels, [line for line in lines if len(line[1])], int(trace.rows[-1]))
    return figure


def _read_marks(marks: Any) -> dict[str, Values]:
    named = {} if marks is None else marks if isinstance(marks, Mapping) else {"mark": marks}
    read = {}
    for name, given in named.items():
        rows = list(given) if isinstance(given, Iterable) else [given]
        if not all(isinstance(row, numbers.Real) and math.isfinite(row) for row in rows):
            raise OptionError(f"marks must be row numbers, or a mapping of names to them, not {given!r:.60}")
        read[str(name)] = np.array(rows, np.float64)
    return read


def _curve(panel: Axes, rows: Values, values: Values, **style: Any) -> None:
    if len(rows) > 2 * _SPANS:
        # Each span keeps its extremes, so that no spike is lost.
        starts = np.linspace(0, len(rows), _SPANS, endpoint=False).astype(int)
        values = np.column_stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)]).ravel()
        rows = rows[starts].repeat(2)
    panel.plot(rows, values, marker="." if len(rows) < 50 else "", **style)


def _thinned(rows: Values, last_row: int) -> Values:
    return rows[np.unique(np.floor(rows * (_SPANS / last_row)), return_index=True)[1]]


def _statuses(panel: Axes, rows: Values, statuses: Values) -> None:
    for status, colour in enumerate(_STATUS_COLOURS.values()):
        shown = _thinned(rows[statuses == status], rows[-1])
        panel.plot(shown, np.full(len(shown), status), "o", color=colour, markersize=2 + 2 * status)
    panel.set_yticks(range(len(_STATUS_COLOURS)), list(_STATUS_COLOURS))
    panel.set_ylim(-0.5, 2.5)


def _finish(figure: Figure, panels: list[Axes], lines: list[tuple[Any, ...]], last_row: int) -> None:
    for panel in panels:
        across: dict[str, Any] = {"transform": panel.get_xaxis_transform(), "linewidth": 1, "zorder": 1}
        for name, rows, colour, dashes in lines:
            panel.vlines(_thinned(rows, last_row), 0, 1, colour, dashes, label=name, **across)
    panels[-1].set(xlim=(0, last_row), xlabel="Rows read")
    panels[-1].xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    handles = [*panels[0].lines, *panels[0].collections]
    labels = ["window", "cumulative", *(line[0] for line in lines)]
    legend = figure.legend(handles, labels, loc="outside upper center", ncols=4, frameon=False, fontsize=9)
    for text in legend.get_texts():
        text.set_parse_math(False)
    figure.align_ylabels()
