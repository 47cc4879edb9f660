"""The four files of a report, in a folder that may hold other things."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from blockproof.conformance.badge import as_badge
from blockproof.conformance.junit import as_junit
from blockproof.conformance.report import BADGE, HTML, JSON, JUNIT, REPORT_FORMAT, Report, read_report
from blockproof.errors import BlockproofError
from blockproof.files import display_path, write_atomically
from blockproof.pages.report_page import as_html

# Each file says near its start that it is ours.
_MARKS = {
    JSON: REPORT_FORMAT,
    HTML: 'content="blockproof"',
    JUNIT: '"blockproof conform"',
    BADGE: '"blockproof"',
}
_MARK_BYTES = 200


def prepare(folder: Path) -> None:
    """Find out before the run, rather than after it, that its report cannot be saved."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, mark in _MARKS.items():
            if (file := folder / name).exists():
                with file.open("rb") as stream:
                    if mark.encode() not in stream.read(_MARK_BYTES):
                        raise BlockproofError(
                            f"{display_path(file)}: the report needs this name, but blockproof did not write"
                            " the file. Move it away, or give --out another folder"
                        )
    except OSError as error:
        raise BlockproofError(
            f"{display_path(Path(error.filename))}: cannot be written: {error.strerror}"
        ) from None


def dated_as_before(folder: Path, report: Report) -> Report:
    """With the saved report's date if that is all that differs, so that the site need not be built again."""
    with suppress(BlockproofError):
        saved = read_report(folder / JSON)
        if (redated := replace(report, created=saved["created"])).to_json() == saved:
            return redated
    return report


def write_report(folder: Path, report: Report) -> None:
    write_atomically(folder / JSON, json.dumps(report.to_json(), indent=1) + "\n")
    write_atomically(folder / JUNIT, as_junit(report))
    write_atomically(folder / BADGE, as_badge(report))
    write_atomically(folder / HTML, as_html(report))
