"""Gathers every block's rules and cases, and lays them out as the suite's files."""

import importlib
import json
import pkgutil
from pathlib import Path
from types import ModuleType
from typing import Any

from suite import blocks
from suite.cases import Case
from suite.rules import COMMON_RULES, Rule

NAME = "Incremental learning blocks"
# Raise it whenever a case changes, once it has been released.
SUITE_VERSION = "1.0"
_LINE_LENGTH = 150
# A longer run has several steps on a line.
_MOST_LINES, _STEPS_A_LINE = 1100, 10


def _modules() -> list[ModuleType]:
    """In the manual's order: shared rules, the learners' blocks, and then the rest."""
    names = sorted(found.name for found in pkgutil.iter_modules(blocks.__path__))
    modules = [importlib.import_module(f"{blocks.__name__}.{name}") for name in names]
    return sorted(
        modules, key=lambda module: hasattr(module, "BLOCK") and "Learning" not in module.BLOCK.type
    )


def suite_files() -> dict[str, str]:
    """Each file's text, by its path under the suite's folder."""
    modules = _modules()
    sections = {"Every block": COMMON_RULES} | {
        module.SECTION: module.RULES for module in modules if hasattr(module, "RULES")
    }
    rules = {rule.id: rule for section in sections.values() for rule in section}
    documents = {
        "suite": {
            "format": "blockproof-suite",
            "version": 1,
            "name": NAME,
            "suite_version": SUITE_VERSION,
            "rules": [rule.to_json(title) for title, section in sections.items() for rule in section],
        }
    }
    for module in modules:
        for case in module.cases() if hasattr(module, "cases") else ():
            if case.id in documents:
                raise ValueError(f"two cases have the id {case.id}")
            documents[case.id] = _document(case, rules)
    return {f"{name}.json": _laid_out(document) + "\n" for name, document in documents.items()}


def write(folder: Path) -> tuple[list[str], list[str]]:
    """The files that changed, and those that nothing defines, which are left alone."""
    files, changed = suite_files(), []
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            changed.append(name)
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("*.json")}
    return changed, sorted(present - files.keys())


def _document(case: Case, rules: dict[str, Rule]) -> dict[str, Any]:
    is_required = {rules[name].is_documented for name in case.rules} == {True}
    return {
        "format": "blockproof-case",
        "version": 1,
        "title": case.title,
        "rules": case.rules,
        "level": "required" if is_required else "reference",
        "origin": case.origin,
        "source": case.source,
        "job": case.job,
        "expected": case.expected,
    } | ({"tolerances": case.tolerances} if case.tolerances else {})


def _on_one_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _laid_out(value: Any, indent: str = "", key: str = "") -> str:
    """JSON with a step a line, and anything else that is short on one."""
    line, inner = _on_one_line(value), indent + " "
    if not isinstance(value, dict | list) or (
        '"values"' not in line and key != "values" and len(line) <= _LINE_LENGTH
    ):
        return line
    if isinstance(value, dict):
        entries = [f"{_on_one_line(name)}: {_laid_out(each, inner, name)}" for name, each in value.items()]
    elif key == "values":
        per_line = _STEPS_A_LINE if len(value) > _MOST_LINES else 1
        entries = [_on_one_line(value[i : i + per_line])[1:-1] for i in range(0, len(value), per_line)]
    else:
        entries = [_laid_out(each, inner) for each in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n{inner}" + f",\n{inner}".join(entries) + f"\n{indent}{closing}"
