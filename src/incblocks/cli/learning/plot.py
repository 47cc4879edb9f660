"""Draws a run's loss beside the trivial predictors', with its drifts."""

import io
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from incblocks.cli.learning.session import Session
from incblocks.files import write_atomically

# Beyond this ratio of the highest loss to the lowest, a linear axis shows nothing but the peak.
_WIDEST_LINEAR_RANGE = 100


def plot(session: Session, path: Path) -> None:
    curves, is_classifier, last_row = (
        session.board.curves,
        bool(session.plan.class_names),
        session.bookmark.rows,
    )
    assert curves is not None
    is_scored = curves.sums[0] > 0
    counts, losses, no_change = curves.sums[:, is_scored]
    rows = np.minimum((np.flatnonzero(is_scored) + 1) * curves.span, last_row)
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    panel = figure.subplots()
    marker = "." if len(rows) < 20 else ""
    panel.plot(
        rows, losses / counts, color="#e69f00", lw=1, marker=marker, label=f"model, each {curves.span:,} rows"
    )
    panel.plot(rows, losses.cumsum() / counts.cumsum(), color="#0072b2", lw=2, label="model, so far")
    panel.plot(
        rows, no_change.cumsum() / counts.cumsum(), "--", color="#777777", lw=1, label="last value, so far"
    )
    constant = "commonest class" if is_classifier else "mean"
    panel.axhline(session.board.losses["constant"], color="#777777", ls=":", lw=1, label=constant)
    if session.drift_rows:
        across = panel.get_xaxis_transform()
        panel.vlines(session.drift_rows, 0, 1, "#cc79a7", lw=1, transform=across, zorder=1, label="drift")
    means = losses / counts
    if not is_classifier and len(rows) and 0 < means.min() * _WIDEST_LINEAR_RANGE < means.max():
        panel.set_yscale("log")
    else:
        panel.set_ylim(bottom=0)
    panel.set(
        xlim=(0, max(last_row, 1)),
        xlabel="Row",
        ylabel="Error rate" if is_classifier else "Mean squared error",
    )
    panel.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    panel.set_title(f"{session.plan.target} in {Path(session.table.name).name}", parse_math=False)
    figure.legend(loc="outside lower center", ncols=5, frameon=False, fontsize=9)
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower())
    write_atomically(path, picture.getvalue())
