"""Runs the cases, or generated jobs, on a copy of the reference that has a fault in it."""

import json
import shutil
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from blockproof.adapter.messages import Completed, Job, Outcome, Refused, parse_outcome
from blockproof.conformance.case import Case
from blockproof.conformance.comparison import first_difference
from blockproof.conformance.differential.findings import expectation
from blockproof.conformance.verdicts import Verdict, judge
from suite.faults.child import in_child, loaded
from suite.faults.fault import Fault, Lines, MeasurementError
from suite.faults.mechanical import KernelPlace

# In seconds of processor time. The whole suite takes about five, and the generated jobs about as many.
TIME_LIMIT = 30
SURVEY_TIME_LIMIT = 600


class Finding(NamedTuple):
    """PASSED means that every case did. CRASHED means that one raised, and none gave a wrong answer."""

    verdict: Verdict
    detail: str = ""


class Recording(NamedTuple):
    """The reference's reply to a generated job, and the lines that it ran."""

    job: Job
    request: dict[str, Any]
    reply: Any
    lines: Lines


class Survey(NamedTuple):
    kernels: list[KernelPlace]
    # Those that any case or generated job reaches.
    lines: Lines
    recordings: list[Recording]
    # By each case's id, with the quickest first.
    case_lines: dict[str, Lines]


def survey(package: Path, cases: Sequence[Case], jobs: Sequence[Job]) -> Survey:
    """The reference must pass without a fault, or all would look caught."""
    answer = in_child(package, partial(_survey, package, cases, jobs), SURVEY_TIME_LIMIT)
    if answer is None:
        raise MeasurementError("with no fault planted, the reference timed out")
    finding, found = answer
    if finding.verdict is not Verdict.PASSED:
        raise MeasurementError(f"with no fault planted, the suite {finding.verdict.words}: {finding.detail}")
    return found


def load_here(package: Path, cases: Sequence[Case]) -> None:
    """A fault within a kernel then costs only a fork. This process can load no other copy afterwards."""
    loaded(package)
    # This fills the caches that every child would otherwise fill.
    _first_failure(cases)


def try_cases(fault: Fault, package: Path, cases: Sequence[Case], lines: Mapping[str, Lines]) -> Finding:
    by_id = {case.id: case for case in cases}
    reaching = [by_id[name] for name, reached in lines.items() if not fault.lines or fault.lines & reached]
    # Those that run no kernel in its file are the least likely to show a misreading in it.
    if not fault.lines:
        reaching.sort(key=lambda case: all(file != fault.file for file, _ in lines[case.id]))
    return _with_fault(fault, package, lambda: _first_failure(reaching))


def try_recordings(fault: Fault, package: Path, recordings: Sequence[Recording]) -> Finding:
    reaching = [each for each in recordings if not fault.lines or fault.lines & each.lines]
    if not reaching:
        return Finding(Verdict.NOT_RUN, "no generated job reaches it")
    return _with_fault(fault, package, lambda: _first_departure(reaching))


def _with_fault(fault: Fault, package: Path, task: Callable[[], Finding]) -> Finding:
    if fault.kernel:
        return in_child(package, partial(_planting, fault, task), TIME_LIMIT) or Finding(Verdict.TIMED_OUT)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(package, Path(folder, package.name)))
        (copy / fault.file).write_bytes(fault.planted_in(package))
        # Python could mistake the old bytecode for the changed file's.
        shutil.rmtree((copy / fault.file).parent / "__pycache__", ignore_errors=True)
        return in_child(copy, task, TIME_LIMIT) or Finding(Verdict.TIMED_OUT)


def _planting(fault: Fault, task: Callable[[], Finding]) -> Finding:
    from suite.faults.plain_python import plant

    plant(fault)
    return task()


def _reply(request: dict[str, Any]) -> Any:
    from incblocks.diagram.jobs import run_job

    return run_job(request)


def _outcome(reply: Any, job: Job) -> Outcome:
    return parse_outcome(json.loads(json.dumps(reply)), job, "the reference")


def _survey(package: Path, cases: Sequence[Case], jobs: Sequence[Job]) -> tuple[Finding, Survey]:
    from suite.faults.plain_python import with_lines

    finding = _first_failure(cases)
    case_lines, seconds = {}, {}
    for case in cases:
        start = time.process_time()
        case_lines[case.id] = with_lines(partial(_first_failure, [case]))[1]
        seconds[case.id] = time.process_time() - start
    case_lines = {name: case_lines[name] for name in sorted(seconds, key=seconds.__getitem__)}
    recordings = []
    for job in jobs:
        request = job.to_json()
        recordings.append(Recording(job, request, *with_lines(partial(_reply, request))))
    lines = frozenset().union(*case_lines.values(), *(each.lines for each in recordings))
    return finding, Survey(loaded(package).reachable_kernels(), lines, recordings, case_lines)


def _first_failure(cases: Sequence[Case]) -> Finding:
    finding = Finding(Verdict.PASSED)
    for case in cases:
        try:
            result = judge(case, _outcome(_reply(case.job.to_json()), case.job))
        except Exception as error:
            if finding.verdict is Verdict.PASSED:
                finding = Finding(Verdict.CRASHED, f"{case.id}: {error!r:.100}")
            continue
        if result.verdict is not Verdict.PASSED:
            return Finding(Verdict.FAILED, f"{case.id}: {result.message}")
    return finding


def _first_departure(recordings: Sequence[Recording]) -> Finding:
    for job, request, recorded, _ in recordings:
        block = job.block.rpartition("/")[2]
        try:
            if (reply := _reply(request)) == recorded:
                continue
            expected, actual = _outcome(recorded, job), _outcome(reply, job)
        except Exception as error:
            return Finding(Verdict.CRASHED, f"{block}: {error!r:.100}")
        assert isinstance(expected, Completed | Refused)
        assert isinstance(actual, Completed | Refused)
        if difference := first_difference(expectation(expected), actual):
            return Finding(Verdict.FAILED, f"{block}: {difference.message}")
    return Finding(Verdict.PASSED, f"{len(recordings)} jobs agree")
