"""A run's results, and report.json."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from blockproof.adapter.messages import PROTOCOL
from blockproof.conformance.case import LEVELS
from blockproof.conformance.suite import Suite
from blockproof.conformance.verdicts import Result, Verdict
from blockproof.errors import BlockproofError
from blockproof.files import display_path, read_json
from blockproof.names import repeated
from blockproof.schemas import validate

REPORT_FORMAT = "blockproof-report"
JSON, HTML, JUNIT, BADGE = "report.json", "report.html", "junit.xml", "badge.svg"

Json = dict[str, Any]


@dataclass(frozen=True)
class Subject:
    """What was graded. ``unavailable`` is why nothing could be run; it is ``broken`` if installed but faulty."""

    name: str
    version: str
    unavailable: str | None = None
    broken: bool = False


@dataclass(frozen=True)
class Report:
    """``problems`` fail the run though no case is to blame; ``notes`` do not. ``sources`` is by block."""

    subject: Subject
    suite: Suite
    results: Sequence[Result]
    problems: Sequence[str] = ()
    notes: Sequence[str] = ()
    sources: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    created: str = field(default_factory=lambda: datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))

    @property
    def summary(self) -> dict[str, int]:
        return tally(result.verdict for result in self.results)

    @property
    def levels(self) -> dict[str, dict[str, int]]:
        return {level: tally(r.verdict for r in self.results if r.case.level == level) for level in LEVELS}

    @property
    def stages(self) -> dict[str, dict[str, int]]:
        names = sorted({result.stage for result in self.results if result.stage})
        return {name: tally(r.verdict for r in self.results if r.stage == name) for name in names}

    @property
    def partial(self) -> bool:
        return any(result.verdict is Verdict.NOT_RUN for result in self.results)

    @property
    def objections(self) -> list[str]:
        """Why the run is not clean, apart from its unexpected verdicts."""
        if self.subject.unavailable:
            return [f"nothing was run: {self.subject.unavailable}", *self.problems]
        unrun = Counter(result.message for result in self.results if result.verdict is Verdict.NOT_RUN)
        partial = [f"the run is partial, with {number} not run: {why}" for why, number in unrun.items()]
        idle = not any(result.verdict is Verdict.PASSED or result.unexpected for result in self.results)
        return [*self.problems, *partial, *(["no case passed"] if idle else [])]

    @property
    def clean(self) -> bool:
        return not self.objections and not any(result.unexpected for result in self.results)

    def to_json(self) -> Json:
        suite = self.suite
        return {
            "format": REPORT_FORMAT,
            "version": 1,
            "protocol": PROTOCOL,
            "toolkit": f"blockproof {version('incblocks')}",
            "created": self.created,
            "implementation": _present(vars(self.subject) | {"broken": None}),
            "suite": {
                "name": suite.name,
                "version": suite.version,
                "hash": suite.hash,
                "cases": len(suite.cases),
            },
            "clean": self.clean,
            "partial": self.partial,
            "summary": self.summary,
            "levels": self.levels,
            "stages": self.stages,
            "problems": self.objections,
            "notes": list(self.notes),
            "cases": [_case_json(result) for result in self.results],
            **({"sources": dict(sorted(self.sources.items()))} if self.sources else {}),
        }


def tally(verdicts: Iterable[str]) -> dict[str, int]:
    counts = Counter(verdicts)
    return {verdict.value: counts[verdict] for verdict in Verdict}


def describe_tally(counts: Mapping[str, int]) -> str:
    """For example "12 passed, 1 timed out". Passes are always counted."""
    shown = [verdict for verdict in Verdict if counts[verdict] or verdict is Verdict.PASSED]
    return ", ".join(f"{counts[verdict]} {verdict.words}" for verdict in shown)


def read_report(path: Path) -> Json:
    document: Json = read_json(path)
    validate(document, "report", f"{display_path(path)}: is not a conformance report")
    for name in repeated(case["id"] for case in document["cases"]):
        raise BlockproofError(f"{display_path(path)}: two cases have the id `{name}`")
    return document


def _present(fields: Mapping[str, Any]) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _case_json(result: Result) -> Json:
    case = result.case
    return _present(
        {
            "id": case.id,
            "verdict": result.verdict.value,
            "block": case.job.block,
            "level": case.level,
            "title": case.title,
            "rules": list(case.rules),
            "hash": case.hash[:16],
            "stage": result.stage,
            "message": result.message,
            "divergence": result.divergence and result.divergence.to_json(),
            "known_failure": result.known_failure,
        }
    )
