"""How a model or a detector shows itself, as a line of text and in a notebook. Neither compiles anything."""

import html
import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

_BRIEF = reprlib.Repr()
_BRIEF.maxlist = _BRIEF.maxdict = 12
_BRIEF.maxstring, _BRIEF.maxother = 60, 200
# Colours are left to the notebook, which may be dark.
_CELL = 'style="text-align:left;vertical-align:top;padding:2px 16px 2px 0;overflow-wrap:break-word"'


def counted(count: int, thing: str, plural: str = "") -> str:
    return f"{count} {thing if count == 1 else plural or thing + 's'}"


def figure(value: float) -> str:
    return "not yet" if math.isnan(value) else f"{value:.4g}"


def brief(value: Any) -> str:
    return _BRIEF.repr(value.ravel()[:13].tolist() if _is_long(value) else _plain(value))


def card(
    title: str, facts: Mapping[str, str], metrics: Mapping[str, Sequence[float]], options: Mapping[str, Any]
) -> str:
    """All text is escaped here, so that a label or a column's name cannot become markup."""
    parts = [f"<strong>{html.escape(title)}</strong>", _table(facts.items())]
    if metrics:
        rows = [(name, *map(figure, values)) for name, values in metrics.items()]
        parts.append(_table(rows, ("Metric", "Cumulative", "Window")))
    listed = _table((name, brief(value)) for name, value in options.items() if value is not None)
    parts.append(f'<details><summary style="cursor:pointer">Options</summary>{listed}</details>')
    frame = "display:inline-block;max-width:100%;padding:8px 12px;border:1px solid #8888;border-radius:4px"
    # These classes keep a notebook from reading dollar signs in a label as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{frame}">{"".join(parts)}</div>'


def _table(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag} {_CELL}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line(row, "td") for row in rows)
    return f'<table style="margin:6px 0">{line(header, "th") if header else ""}{body}</table>'


def _is_long(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.size > 144


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value
