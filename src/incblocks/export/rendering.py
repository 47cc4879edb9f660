"""Puts a printer's code into its language's files: the source, a driver, a Makefile and a README."""

import functools
import itertools
import json
import re
from pathlib import Path
from typing import Any

import jinja2

from incblocks.export.front.building import build_module
from incblocks.export.front.module import Module
from incblocks.export.front.names import class_name
from incblocks.export.interface import Interface
from incblocks.export.printers.base import comment_lines
from incblocks.export.targets import TARGETS
from incblocks.kernels.status import EXPLANATIONS, NAMES
from incblocks.spreadsheet import text_cell

_TEMPLATES = Path(__file__).with_name("templates")
# What the C driver's line buffer allows for each number, and to spare.
_BYTES_A_CELL = 64
_SPARE_BYTES = 4096
# What every driver takes for a number, in lower case. It needs no escape in any language's strings.
_NUMBER_PATTERN = "[-+]?(nan|inf(inity)?|([0-9]+([.][0-9]*)?|[.][0-9]+)(e[-+]?[0-9]+)?)"


def render(interface: Interface, to: str) -> dict[str, str]:
    """File name to text."""
    target = TARGETS[to]
    module = build_module(interface, target.printer.HAS_CONDITIONAL)
    printer = target.printer(module)
    context = {
        "p": printer,
        "target": to,
        "code": {function: printer.function(function) for function in module.functions},
        "used": printer.used,
        "language": target.language,
        "starting": with_name(target.starting, interface.name),
        "reading": target.reading,
        "label_functions": [with_name(function, interface.name) for function in target.label_functions],
        **_about(module),
    }
    files = {with_name(file, interface.name): text for file, text in render_folder(to, context).items()}
    return files | {"README.md": _environment().get_template("shared/README.md.j2").render(context)}


def render_folder(folder: str, context: dict[str, Any]) -> dict[str, str]:
    names = sorted(
        path.relative_to(_TEMPLATES / folder).as_posix() for path in (_TEMPLATES / folder).rglob("*.j2")
    )
    return {
        name.removesuffix(".j2"): _environment().get_template(f"{folder}/{name}").render(context)
        for name in names
    }


def with_name(text: str, name: str) -> str:
    return re.sub("CLASS|NAME", lambda match: name if match[0] == "NAME" else class_name(name), text)


def _about(module: Module) -> dict[str, Any]:
    interface = module.interface
    labels = interface.label_names
    slots = interface.entries[0].inputs
    sizes = [module.inputs[slot.name].values.size for slot in slots]
    outputs = [
        {
            **slot._asdict(),
            "variable": variable,
            "shape": variable.shape,
            "size": variable.values.size,
            "is_text": slot.is_label and bool(labels),
        }
        for slot, variable in zip(interface.outputs, module.outputs.values(), strict=True)
    ]
    width = sum(sizes)
    starts = itertools.accumulate(sizes, initial=0)
    num_numbers = width - bool(labels)
    return {
        "module": module,
        "public_first": [*module.entries.values(), module.initialise, *reversed(module.helpers)],
        "number_pattern": _NUMBER_PATTERN,
        "name": interface.name,
        "class_name": class_name(interface.name),
        "summary": interface.summary,
        "stops": interface.stops_at_refusal,
        "statuses": [
            {"code": code, "name": name, "explanation": EXPLANATIONS[code]} for code, name in NAMES.items()
        ],
        "inputs": [
            {**slot._asdict(), "size": size, "shape": module.inputs[slot.name].shape, "start": next(starts)}
            for slot, size in zip(slots, sizes, strict=True)
        ],
        "outputs": outputs,
        "printed": [output for output in outputs if output["is_printed"]],
        "labels": labels,
        "cells": [text_cell(label) for label in labels],
        "width": width,
        "num_numbers": num_numbers,
        "line_bytes": _BYTES_A_CELL * width
        + _SPARE_BYTES
        + 2 * max((len(label.encode()) for label in labels), default=0),
        "expected_line": f"is not {num_numbers} number{'s' * (num_numbers != 1)}{' and a label' * bool(labels)}: "
        "write UTF-8 with no header, commas between cells, and unquoted numbers with decimal points",
    }


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {
        "comment": lambda paragraphs, mark: f"\n{mark}\n".join(
            "\n".join(comment_lines(text, mark)) for text in paragraphs
        ),
        "literal": jinja2.pass_context(lambda context, text: context["p"].string(text)),
        "as_json": json.dumps,
        "class_name": class_name,
    }
    return environment
