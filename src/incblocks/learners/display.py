"""How a model or a detector shows itself, as a line of text and in a notebook. Neither compiles anything."""

import html
import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from incblocks.learners.learner import Learner

_BRIEF = reprlib.Repr()
_BRIEF.maxlist = _BRIEF.maxdict = 12
_BRIEF.maxstring, _BRIEF.maxother = 60, 200
# Colours are left to the notebook, which may be dark.
_CELL = 'style="text-align:left;vertical-align:top;padding:2px 16px 2px 0;overflow-wrap:break-word"'


def _counted(count: int, thing: str, plural: str = "") -> str:
    return f"{count} {thing if count == 1 else plural or thing + 's'}"


def figure(value: float) -> str:
    return "not yet" if math.isnan(value) else f"{value:.4g}"


def brief(value: Any) -> str:
    return _BRIEF.repr(value.ravel()[:13].tolist() if _is_long(value) else _plain(value))


def learner_line(learner: "Learner") -> str:
    classes = getattr(learner, "class_names", None)
    facts = [] if classes is None else [_counted(len(classes), "class", "classes")]
    facts.append(_counted(learner.num_predictors, "predictor"))
    facts.append(f"{_counted(learner.num_training_observations, 'row')} learned")
    if learner.num_skipped_observations:
        facts.append(f"{learner.num_skipped_observations} skipped")
    for name, value in learner.metrics.items():
        if not math.isnan(value.cumulative):
            facts.append(f"{name} {value.cumulative:.3g}")
    return f"<{type(learner).__name__}: {', '.join(facts)}>"


def learner_facts(learner: "Learner") -> dict[str, str]:
    names, classes = learner.predictor_names, getattr(learner, "class_names", None)
    facts = {} if classes is None else {"Classes": brief(classes) if classes else "none yet"}
    return facts | {
        "Predictors": f"{learner.num_predictors or 'not known yet'}" + (f": {brief(names)}" if names else ""),
        "Rows learned": f"{learner.num_training_observations:,}",
        "Rows skipped": f"{learner.num_skipped_observations:,}",
    }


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
