"""The suite and the saved reports that a site shows side by side."""

from dataclasses import dataclass
from pathlib import Path

from blockproof.conformance.report import JSON, Json, read_report
from blockproof.conformance.suite import Suite, load_suite, shipped_suite_folder
from blockproof.inputs import note_listing
from blockproof.settings import Settings


@dataclass(frozen=True)
class Entrant:
    """An implementation, with either its report or the reason for its ``absence``."""

    name: str
    group: str | None
    folder: Path
    report: Json | None = None
    absence: str | None = None


@dataclass(frozen=True)
class Standings:
    suite: Suite
    entrants: tuple[Entrant, ...]


def load_standings(settings: Settings) -> Standings | None:
    """The settings' implementations, then any other report in their folder. None if nothing speaks of conformance."""
    folder = settings.reports_folder
    names = {each.slug: (each.name, each.group) for each in settings.implementations}
    for file in sorted(folder.glob(f"*/{JSON}")):
        names.setdefault(file.parent.name, (file.parent.name, None))
    if not (names or settings.cases):
        return None
    note_listing(settings.cases or shipped_suite_folder())
    suite = load_suite(settings.cases or shipped_suite_folder())
    return Standings(suite, tuple(_entrant(*names[slug], folder / slug, suite.hash) for slug in names))


def _entrant(name: str, group: str | None, folder: Path, suite_hash: str) -> Entrant:
    if not (folder / JSON).is_file():
        return Entrant(name, group, folder, absence="there is no report")
    report = read_report(folder / JSON)
    if reason := report["implementation"].get("unavailable"):
        return Entrant(name, group, folder, absence=reason)
    if report["suite"]["hash"] != suite_hash:
        return Entrant(
            name, group, folder, absence="its report is for another suite, so run `blockproof conform` again"
        )
    return Entrant(name, group, folder, report)
