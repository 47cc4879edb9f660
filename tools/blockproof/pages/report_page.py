"""A conformance report as one HTML file that needs nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from blockproof.conformance.case import LEVELS
from blockproof.conformance.comparison import Divergence
from blockproof.conformance.report import Report, describe_tally, tally
from blockproof.conformance.terminal import explanation
from blockproof.conformance.verdicts import FAULTS, Result, Verdict
from blockproof.escaping import printable
from blockproof.files import read_text
from blockproof.manifest import Block
from blockproof.pages.plots import Plot, Trace, plot
from blockproof.pages.render import STYLESHEET, render_template
from blockproof.signals import encode_number

MAX_PLOTTED = 100
_STEPS_AROUND = 2
_TONES = {Verdict.PASSED: "good", Verdict.UNSUPPORTED: "none", Verdict.NOT_RUN: "none"}


class _Sides(Trace):
    def label(self, element: int) -> str:
        return ("expected", "actual")[element]

    def subscript(self, element: int) -> str:
        return self.label(element)


@dataclass(frozen=True)
class Evidence:
    """``rows`` has, for the steps around the first divergence, both values and whether they differ."""

    plots: list[Plot]
    rows: list[tuple[int, float | str, float | str, bool]]


def _evidence(divergence: Divergence) -> Evidence:
    expected, actual, step = divergence.expected, divergence.actual, divergence.step
    traces: list[Trace] = [_Sides(divergence.name, "", (1, 2), np.column_stack([expected, actual]))]
    with np.errstate(all="ignore"):
        gap = actual - expected
    if np.isfinite(gap[step]):  # A small gap cannot be seen between the two lines.
        traces.append(Trace("actual − expected", "", (1, 1), gap[:, None]))
    apart = divergence.steps_apart
    rows = [
        (near, encode_number(float(expected[near])), encode_number(float(actual[near])), near in apart)
        for near in range(max(step - _STEPS_AROUND, 0), min(step + _STEPS_AROUND + 1, len(expected)))
    ]
    return Evidence([plot(trace, None, step) for trace in traces], rows)


def _matrix(results: Sequence[Result]) -> list[tuple[str, dict[str, int], dict[str, str]]]:
    """For each block, then for all: its count of each verdict, and the first case with each."""
    groups: dict[str, list[Result]] = {}
    for result in sorted(results, key=lambda result: result.case.job.block):
        groups.setdefault(result.case.job.block, []).append(result)
    return [
        (
            Block(name).title,
            tally(each.verdict for each in group),
            {each.verdict: each.case.id for each in group[::-1]},
        )
        for name, group in [*groups.items(), ("All", list(results))]
    ]


def as_html(report: Report) -> str:
    by_level = {level: [each for each in report.results if each.case.level == level] for level in LEVELS}
    ordered = [result for results in by_level.values() for result in results]
    unexpected = [result for result in ordered if result.unexpected]
    known = [result for result in ordered if result.verdict in FAULTS and not result.unexpected]
    diverged = [(each.case.id, each.divergence) for each in (*unexpected, *known) if each.divergence]
    others = [result for result in ordered if result.verdict not in FAULTS and not result.unexpected]
    html = render_template(
        "report.html",
        styles=Markup(read_text(STYLESHEET) + read_text(STYLESHEET.with_name("report.css"))),
        report=report,
        facts=report.to_json(),
        verdicts=list(Verdict),
        tones={verdict: _TONES.get(verdict, "bad") for verdict in Verdict},
        matrices={level: _matrix(results) for level, results in by_level.items() if results},
        unexpected=unexpected,
        known=known,
        others={
            verdict: [each for each in others if each.verdict is verdict] for verdict in reversed(Verdict)
        },
        evidence={name: _evidence(divergence) for name, divergence in diverged[:MAX_PLOTTED]},
        unplotted=len(diverged) > MAX_PLOTTED,
        rules={rule.id: rule for rule in report.suite.rules},
        describe_tally=describe_tally,
        explanation=explanation,
    )
    return printable(html)
