"""Settings, from blockproof.toml or the [tool.blockproof] table of pyproject.toml."""

import math
import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from blockproof.dependencies import Dependencies
from blockproof.errors import BlockproofError
from blockproof.files import Location, display_path, read_text, read_toml
from blockproof.names import repeated
from blockproof.schemas import validate

DEFAULT_TIMEOUT = 300.0
DEFAULT_CASE_TIMEOUT = 20.0
MAX_TIMEOUT = 86_400
DEFAULT_REPORTS = "build/conformance"
DEFAULT_LEDGER = "blockproof-ledger.json"
DEFAULT_BASELINE = "blockproof-baseline.json"

_TEXT = {"type": "string", "minLength": 1}
_WAIVERS = {
    "type": "array",
    "items": {
        "type": "object",
        "required": ["code", "reason"],
        "properties": {"code": _TEXT, "block": _TEXT, "reason": _TEXT | {"pattern": r"\S"}},
        "additionalProperties": False,
    },
}
_TIMEOUT = {"type": "number", "exclusiveMinimum": 0, "maximum": MAX_TIMEOUT}
_TEXTS = {"type": "array", "items": _TEXT}
_DEPENDS_ON = {
    "type": "object",
    "required": ["files"],
    "properties": {"files": _TEXTS | {"minItems": 1}, "commands": _TEXTS, "variables": _TEXTS},
    "additionalProperties": False,
}
_IMPLEMENTATIONS = {
    "type": "array",
    "items": {
        "type": "object",
        "required": ["name", "adapter"],
        "properties": {
            "name": _TEXT | {"pattern": r"^[A-Za-z0-9][A-Za-z0-9 .+#_-]*$"},
            "adapter": _TEXT,
            "known_failures": _TEXT,
            "group": _TEXT,
            "timeout": _TIMEOUT,
            "depends_on": _DEPENDS_ON,
        },
        "additionalProperties": False,
    },
}
_PATH_KEYS = ("manifest", "samples", "manual", "diagrams", "cases", "reports", "ledger", "baseline")
KEYS: dict[str, Any] = {
    "adapter": _TEXT,
    **dict.fromkeys(_PATH_KEYS, _TEXT),
    "timeout": _TIMEOUT,
    "depends_on": _DEPENDS_ON,
    "acknowledged": _WAIVERS,
    "ignored": _WAIVERS,
    "implementations": _IMPLEMENTATIONS,
}


@dataclass(frozen=True)
class Waiver:
    """An acknowledged blind spot or an ignored rule, for the blocks whose type matches a pattern."""

    code: str
    reason: str
    block: str = "*"
    location: Location | None = None

    def covers(self, code: str, block: str | None) -> bool:
        return code == self.code and fnmatchcase(block or "", self.block)


@dataclass(frozen=True)
class Implementation:
    """One of those that `conform` grades and the site compares."""

    name: str
    adapter: str
    timeout: float
    known_failures: Path | None = None
    group: str | None = None
    depends_on: Dependencies | None = None

    @property
    def slug(self) -> str:
        """Its report's folder, safe in an address: C++ is ``cpp``."""
        return self.name.lower().replace("+", "p").replace("#", "sharp").replace(" ", "-")


@dataclass(frozen=True)
class Settings:
    """Paths are absolute. ``folder`` holds the settings file; the adapter starts in ``adapter_folder``."""

    folder: Path
    file: Path | None = None
    adapter: str | None = None
    adapter_folder: Path | None = None
    depends_on: Dependencies | None = None
    manifest: Path | None = None
    samples: Path | None = None
    manual: Path | None = None
    diagrams: Path | None = None
    cases: Path | None = None
    reports: Path | None = None
    ledger: Path | None = None
    baseline: Path | None = None
    timeout: float = DEFAULT_TIMEOUT
    case_timeout: float = DEFAULT_CASE_TIMEOUT
    acknowledged: tuple[Waiver, ...] = ()
    ignored: tuple[Waiver, ...] = ()
    implementations: tuple[Implementation, ...] = ()

    @property
    def reports_folder(self) -> Path:
        return self.reports or self.folder / DEFAULT_REPORTS

    @property
    def ledger_file(self) -> Path:
        return self.ledger or self.folder / DEFAULT_LEDGER

    @property
    def baseline_file(self) -> Path:
        return self.baseline or self.folder / DEFAULT_BASELINE


def load_settings(
    start: Path | None = None, *, adapter: str | None = None, manifest: Path | None = None
) -> Settings:
    """The nearest settings at or above ``start``, by default the working folder.

    An ``adapter`` or ``manifest`` given here replaces both of the file's, and is relative to ``start``.
    """
    start = (start or Path.cwd()).resolve()
    settings = _nearest(start)
    if adapter is None and manifest is None:
        return settings
    manifest = manifest and (start / manifest).resolve()
    return replace(settings, adapter=adapter, adapter_folder=start, depends_on=None, manifest=manifest)


def _nearest(start: Path) -> Settings:
    for folder in (start, *start.parents):
        if (file := folder / "blockproof.toml").is_file():
            return _settings(file, read_toml(file))
        if (file := folder / "pyproject.toml").is_file():
            tools = read_toml(file).get("tool")
            if isinstance(tools, dict) and "blockproof" in tools:
                return _settings(file, tools["blockproof"])
    return Settings(start)


def _settings(file: Path, table: Any) -> Settings:
    place = f"{display_path(file)}: blockproof settings"
    validate(table, {"type": "object", "properties": KEYS}, place)
    if unknown := [key for key in table if key not in KEYS]:
        raise BlockproofError(f"{place}: unknown key {unknown[0]!r}; the keys are {', '.join(KEYS)}")
    if "adapter" in table and "manifest" in table:
        raise BlockproofError(f"{place}: set adapter or manifest, not both")
    entries, case_timeout = table.get("implementations", []), table.get("timeout", DEFAULT_CASE_TIMEOUT)
    if any(math.isnan(entry.get("timeout", 1)) for entry in (table, *entries)):
        raise BlockproofError(f"{place}: timeout must be a number of seconds, not nan")
    implementations = tuple(_implementation(entry, file.parent, case_timeout) for entry in entries)
    for slug in repeated(each.slug for each in implementations):
        raise BlockproofError(f"{place}: two implementations would share the report folder {slug!r}")
    paths = {key: (file.parent / table[key]).resolve() for key in _PATH_KEYS if key in table}
    return Settings(
        folder=file.parent,
        file=file,
        adapter=table.get("adapter"),
        adapter_folder=file.parent,
        depends_on=_dependencies(table),
        timeout=table.get("timeout", DEFAULT_TIMEOUT),
        case_timeout=case_timeout,
        implementations=implementations,
        acknowledged=_waivers(file, table.get("acknowledged", [])),
        ignored=_waivers(file, table.get("ignored", [])),
        **paths,
    )


def _implementation(entry: dict[str, Any], folder: Path, timeout: float) -> Implementation:
    known = (folder / entry["known_failures"]).resolve() if "known_failures" in entry else None
    timeout = entry.get("timeout", timeout)
    return Implementation(
        entry["name"], entry["adapter"], timeout, known, entry.get("group"), _dependencies(entry)
    )


def _dependencies(table: dict[str, Any]) -> Dependencies | None:
    declared = table.get("depends_on")
    return Dependencies(**{key: tuple(names) for key, names in declared.items()}) if declared else None


def _waivers(file: Path, entries: list[dict[str, str]]) -> tuple[Waiver, ...]:
    # tomllib keeps no positions, so each entry is placed at the next mention of its code.
    text, offset, waivers = read_text(file), 0, []
    for entry in entries:
        if mention := re.compile(rf"""code\s*=\s*["']{re.escape(entry["code"])}["']""").search(text, offset):
            offset = mention.end()
        location = Location(file, text.count("\n", 0, offset) + 1)
        waivers.append(Waiver(entry["code"], entry["reason"], entry.get("block", "*"), location))
    return tuple(waivers)
