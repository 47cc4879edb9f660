"""A report, for people and for programs."""

import json
from typing import Any

from blockproof.escaping import inert
from blockproof.files import Location, display_path
from blockproof.findings import Finding, Report
from blockproof.values import counted


def as_text(report: Report) -> str:
    entries = (*report.findings, *report.blind_spots, *report.stale_reviews, *report.acknowledged)
    return "\n".join([*(inert(line) for entry in entries for line in _lines(entry)), totals(report)])


def totals(report: Report) -> str:
    counts = [
        counted(report.blocks, "block"),
        counted(len(report.findings), "finding"),
        counted(len(report.blind_spots), "blind spot"),
        *([counted(len(report.stale_reviews), "stale review")] if report.stale_reviews else []),
        *([f"{len(report.acknowledged)} acknowledged"] if report.acknowledged else []),
        *([f"{len(report.ignored)} ignored"] if report.ignored else []),
        *([f"{len(report.baselined)} in the baseline"] if report.baselined else []),
    ]
    return ", ".join(counts)


def headline(finding: Finding) -> str:
    label = finding.code + ("" if finding.rule.kind == "finding" else f" ({finding.rule.kind})")
    heading = f"{label} {finding.block}" if finding.block else label
    return f"{finding.location}: " * bool(finding.location) + f"{heading}: {finding.message}"


def _lines(finding: Finding) -> list[str]:
    lines = [headline(finding)]
    if finding.other:
        lines.append(f"  {finding.other}: the other side")
    lines.append(f"  acknowledged: {finding.waiver.reason}" if finding.waiver else f"  hint: {finding.hint}")
    return lines


def as_json(report: Report) -> str:
    document = {name: [_entry(finding) for finding in group] for name, group in report.groups.items()}
    return json.dumps({**document, "summary": report.summary}, indent=2)


def _place(location: Location | None) -> dict[str, Any]:
    return {"file": location and display_path(location.file), "line": location and location.line}


def _entry(finding: Finding) -> dict[str, Any]:
    return {
        "code": finding.code,
        "block": finding.block,
        "message": finding.message,
        **_place(finding.location),
        "hint": finding.hint,
        "other": finding.other and _place(finding.other),
        **({"reason": finding.waiver.reason} if finding.waiver else {}),
    }
