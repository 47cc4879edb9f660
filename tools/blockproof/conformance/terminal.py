"""A report for a terminal."""

import textwrap

from blockproof.conformance.report import Report, describe_tally
from blockproof.conformance.verdicts import FAULTS, Result, Verdict
from blockproof.escaping import printable

MAX_LISTED = 20


def explanation(result: Result) -> str:
    if result.verdict is Verdict.PASSED and result.known_failure:
        return f"it is listed as a known failure, so remove its entry ({result.known_failure})"
    return result.message or ""


def as_text(report: Report) -> str:
    suite, unexpected = report.suite, [result for result in report.results if result.unexpected]
    lines = [
        f"{report.subject.name} {report.subject.version} on {suite.name} {suite.version} ({suite.hash[:12]})"
    ]
    for result in unexpected[:MAX_LISTED]:
        lines.append(f"{result.verdict.words.upper()} {result.case.id} ({result.case.level})")
        lines.append(textwrap.indent(explanation(result), "  "))
    if len(unexpected) > MAX_LISTED:
        lines.append(f"... and {len(unexpected) - MAX_LISTED} more, in the report")
    lines += [f"Note: {note}" for note in report.notes]
    groups = report.levels | {f"stage {name}": counts for name, counts in report.stages.items()}
    lines += [
        f"{name.capitalize()}: {describe_tally(each)}" for name, each in groups.items() if any(each.values())
    ]
    if known := sum(result.verdict in FAULTS and not result.unexpected for result in report.results):
        lines.append(f"Known failures among them: {known}")
    if len(report.results) < len(suite.cases):
        lines.append(f"Selected: {len(report.results)} of {len(suite.cases)} cases")
    lines += [f"Not clean: {objection}" for objection in report.objections]
    return printable("\n".join(lines))
