"""Values as people write them: matrices in MATLAB's brackets, and counts with their nouns."""

import json
import math
import re
from typing import Any

_WORD = re.compile(r""""[^"]*"|'[^']*'|[^\s,]+""")
_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)", re.IGNORECASE)
_THOUSANDS = re.compile(r"-?\d{1,3}(?:,\d{3})+")


def display_value(value: Any) -> str:
    """``[1 2 3]``, ``[0 1; 1 0]``, ``[a b]``, ``200``, ``off``, or ``""`` for empty text."""
    if isinstance(value, str):
        return value or '""'
    if isinstance(value, list | tuple):
        return "[" + "; ".join(" ".join(map(_display_element, row)) for row in _rows(value)) + "]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return json.dumps(value, ensure_ascii=False)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def element_count(value: Any) -> int:
    return sum(map(len, _rows(value))) if isinstance(value, list | tuple) else 1


def spells(text: str, value: Any) -> bool:
    """Whether the text is a way to write the value: ``1e3`` for 1000, ``[1, 2]`` for [1, 2]."""
    text = text.strip()
    if text == display_value(value):
        return True
    if not isinstance(value, list | tuple):
        return _spells_element(text.replace(",", "") if _THOUSANDS.fullmatch(text) else text, value)
    if not (text.startswith("[") and text.endswith("]")):
        return False
    inner = re.sub(r"\]\s*,?\s*\[", ";", text[1:-1]).strip("[] ")
    written, rows = [_WORD.findall(row) for row in inner.split(";")], _rows(value)
    return list(map(len, written)) == list(map(len, rows)) and all(
        _spells_element(word, element)
        for words, row in zip(written, rows, strict=True)
        for word, element in zip(words, row, strict=True)
    )


def _rows(value: Any) -> list[Any]:
    return list(value) if value and all(isinstance(row, list | tuple) for row in value) else [value]


def _display_element(element: Any) -> str:
    if isinstance(element, str) and re.search(r"[\s,;\[\]]", element):
        return json.dumps(element, ensure_ascii=False)
    return display_value(element)


def _spells_element(text: str, value: Any) -> bool:
    if value is None or isinstance(value, bool):
        return text.lower() in (str(value).lower(), json.dumps(value))
    number = text.replace("−", "-").replace("∞", "inf")
    if _NUMBER.fullmatch(number) and (isinstance(value, int | float) or value in ("Infinity", "-Infinity")):
        return float(number) == (float(value) if isinstance(value, str) else value)
    if value == "NaN" and _NUMBER.fullmatch(number):
        return math.isnan(float(number))
    quoted = len(text) > 1 and text[0] + text[-1] in ('""', "''", "“”")
    return bool(value == (text[1:-1] if quoted else text))
