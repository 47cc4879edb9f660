"""The options given with --set."""

import csv
import json
import math
from typing import Any

from incblocks.errors import OptionError
from incblocks.tables.table import tidied

_CATEGORIES = "categories."
_WORDS = {"true": True, "false": False, "none": None, "inf": math.inf, "infinity": math.inf}
_LISTS = ("metrics", "layer_sizes", "beta", "mu", "sigma")


class Settings:
    def __init__(self, assignments: list[str]) -> None:
        self.options: dict[str, Any] = {}
        # These two stay text until it is known what their columns hold.
        self.class_names: list[str] = []
        self.categories: dict[str, list[str]] = {}
        for assignment in assignments:
            name, has_value, text = map(str.strip, assignment.partition("="))
            if not (name and has_value and text):
                raise OptionError(f"--set takes OPTION=VALUE, not {assignment!r:.60}")
            if name.startswith(_CATEGORIES):
                self.categories[name.removeprefix(_CATEGORIES)] = _texts(name, text)
                continue
            name = "lambda_" if name == "lambda" else name.replace("-", "_")
            if name == "class_names":
                self.class_names = _texts(name, text)
            else:
                value = _value(text)
                self.options[name] = [value] if name in _LISTS and not isinstance(value, list) else value


def _value(text: str) -> Any:
    """JSON if it is that; otherwise a word, a number, or a list of those with commas between them."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        if "," in text:
            return [_value(part.strip()) for part in text.split(",")]
    try:
        return float(text)
    except ValueError:
        return _WORDS.get(text.lower(), text)


def _texts(name: str, text: str) -> list[str]:
    values = (
        _value(text) if text.startswith("[") else next(csv.reader(text.splitlines(), skipinitialspace=True))
    )
    texts = [tidied(value) if isinstance(value, str) else json.dumps(value) for value in values]
    if not (isinstance(values, list) and texts and all(texts) and len(set(texts)) == len(texts)):
        raise OptionError(f"{name} must be distinct values with commas between them, not {text!r:.60}")
    return texts
