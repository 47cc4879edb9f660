"""Writes the performance page's tables and chart from a run's cells."""

import argparse
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

_MAIN = ("one row a call", "chunks of 50", "`ib.evaluate`")
_USUAL = ("8", "60")
_INITIALS = {"River": "R", "scikit-learn": "S", "Vowpal Wabbit": "V", "MOA": "M", "incblocks": ""}


class Cell(NamedTuple):
    job: str
    interface: str
    size: str
    # The fastest of those that learned, if any did.
    peer: str
    # Rows a second.
    ours: float
    theirs: float
    has_learned: bool
    peer_has_learned: bool
    least_seconds: float | None

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    def __str__(self) -> str:
        if not self.has_learned:
            return "not learned"
        places = 0 if self.ratio >= 10 else 1 if self.ratio >= 1 else 2
        text = f"{self.ratio:,.{places}f}×\N{NO-BREAK SPACE}{_INITIALS[self.peer]}".strip()
        text = f"**{text}**" if self.ratio < 1 and self.peer != "incblocks" else text
        return text if self.peer_has_learned else f"{text}\N{DAGGER}"


def _markdown(headings: Iterable[str], rows: Iterable[Iterable[str]], labels: int) -> str:
    headings = list(headings)
    lines = [headings, ["---"] * labels + ["--:"] * (len(headings) - labels), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _grid(cells: list[Cell], down: str, across: str, joined: str) -> str:
    """A row for each value of one field and a column for each of another. A third's values share a box."""

    def values(field: str) -> list[str]:
        return list(dict.fromkeys(getattr(cell, field) for cell in cells))

    def box(row: str, column: str) -> str:
        found = [cell for cell in cells if (getattr(cell, down), getattr(cell, across)) == (row, column)]
        found.sort(key=lambda cell: values(joined).index(getattr(cell, joined)))
        return " / ".join(map(str, found))

    rows = ([row, *(box(row, column) for column in values(across))] for row in values(down))
    return _markdown(["", *values(across)], rows, 1)


def _limits(cells: list[Cell]) -> str:
    rows: dict[str, list[str]] = {}
    for cell in cells:
        if cell.least_seconds:
            figures = [
                f"{1e9 / cell.ours:,.0f}",
                f"{1e9 * cell.least_seconds:,.0f}",
                f"{cell.least_seconds * cell.ours:.0%}",
            ]
            rows.setdefault(cell.job, [cell.job]).extend(figures)
    columns = [f"{what}, {size}" for size in _USUAL for what in ("ns a row", "Limit", "Reached")]
    return _markdown(["", *columns], rows.values(), 1)


def _chart(cells: list[Cell]) -> Figure:
    jobs = list(dict.fromkeys(cell.job for cell in cells))
    figure = Figure(figsize=(10, 0.3 * len(jobs) + 1.3), layout="constrained")
    for axes, interface in zip(figure.subplots(1, len(_MAIN), sharey=True, sharex=True), _MAIN, strict=True):
        for size, marker in zip(_USUAL, "oD", strict=True):
            shown = [
                cell
                for cell in cells
                if (cell.interface, cell.size) == (interface, size) and cell.has_learned
            ]
            places = [jobs.index(cell.job) for cell in shown]
            axes.plot(
                [cell.ratio for cell in shown], places, marker, markersize=5, label=f"{size} predictors"
            )
        axes.axvline(1, color="black", linewidth=1, label="the fastest peer")
        axes.axvline(2, color="grey", linewidth=1, linestyle="--", label="twice as fast")
        axes.set(xscale="log", title=interface.strip("`"), yticks=range(len(jobs)), yticklabels=jobs)
        axes.set_ylim(len(jobs) - 0.5, -0.5)
        axes.xaxis.set_major_formatter("{x:g}×")
        axes.grid(axis="y", alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.report", description=__doc__)
    parser.add_argument("cells", type=Path, help="from python -m bench --out")
    parser.add_argument("page", type=Path, help="each table goes between the page's two comments of its name")
    args = parser.parse_args()
    cells = [Cell(**fields) for fields in json.loads(args.cells.read_bytes())]
    usual = [cell for cell in cells if cell.size in _USUAL]
    main_cells = [cell for cell in usual if cell.interface in _MAIN]
    others = [cell for cell in cells if cell.size not in ("", *_USUAL)]
    tables = {
        "learners": _grid(main_cells, "job", "interface", "size"),
        "interfaces": _grid(
            [cell for cell in usual if cell.interface not in _MAIN], "interface", "job", "size"
        ),
        "widths": _grid([cell for cell in others if "classes" not in cell.size], "job", "size", "interface"),
        "classes": _grid([cell for cell in others if "classes" in cell.size], "job", "size", "interface"),
        "detectors": _grid([cell for cell in cells if not cell.size], "job", "interface", "size"),
        "limits": _limits(main_cells),
    }
    text = args.page.read_text(encoding="utf-8")
    for name, table in tables.items():
        text = re.sub(f"(?s)(?<=<!-- {name} -->\n).*(?=<!-- {name} -->)", f"\n{table}\n", text)
    args.page.write_text(text, encoding="utf-8")
    _chart(main_cells).savefig(args.page.parent / "images" / "ratios.png", dpi=110)


if __name__ == "__main__":
    main()
