"""The templates, and what they may call. Every value is escaped unless it is `Markup`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from blockproof.manifest import display_condition, display_shape
from blockproof.pages import marks, model, plots
from blockproof.pages.highlighting import highlighted
from blockproof.pages.rig_parts import rig_drawing
from blockproof.pages.step_table import step_table
from blockproof.values import counted, display_value

STYLESHEET = Path(__file__).parent / "static" / "blockproof.css"
# Sphinx indexes HTML by deleting its tags, which would join the words on either side of these.
_WORD_BREAK = re.compile(r"(<(?:br|/?(?:li|dt|dd|p|div|h\d|td|th))>)(?=\S)")
_LONG_NAME = 12


def _backticks(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _breakable(path: str) -> Markup:
    return Markup("/<wbr>").join(path.split("/"))


def _breakable_name(name: str) -> Markup:
    """A long CamelCase name would push a table off a phone's screen."""
    return Markup("<wbr>").join(re.split(r"(?<=[a-z])(?=[A-Z])", name) if len(name) > _LONG_NAME else [name])


_TEMPLATES = Environment(
    loader=PackageLoader("blockproof.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(
    at_least=max,
    backticks=_backticks,
    breakable=_breakable,
    breakable_name=_breakable_name,
    condition=display_condition,
    counted=counted,
    highlighted=highlighted,
    marked_banner=marks.marked_banner,
    marked_description=marks.marked_description,
    percent=lambda fraction: f"{100 * fraction:.4g}%",
    shape=display_shape,
    value=display_value,
)
_TEMPLATES.globals.update(
    model=model, lay_out_plot=plots.plot, traces=plots.traces, rig_drawing=rig_drawing, step_table=step_table
)


def render_template(name: str, /, **data: Any) -> str:
    return _TEMPLATES.get_template(name).render(data)


def render(section: model.Section, link: Callable[..., str], download: Callable[[str], str]) -> str:
    """Return a section's HTML. The two functions give the address of a page, and of a file in the site."""
    html = render_template(section.template, **section.data, link=link, download=download)
    return _WORD_BREAK.sub(r"\1\n", html) if section.searchable else html
