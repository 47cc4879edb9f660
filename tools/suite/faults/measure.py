"""Plants the faults in turn, and prints the share that the suite catches."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from blockproof.conformance.case import Case
from blockproof.conformance.suite import load_suite
from blockproof.conformance.verdicts import FAULTS, Verdict
from suite import CASES_FOLDER, REPOSITORY
from suite.faults import mechanical, trial
from suite.faults.equivalence import fields_read, rule_for, written_reasons
from suite.faults.fault import Fault, MeasurementError
from suite.faults.generated import generated_jobs
from suite.faults.misreadings import misreadings

TARGET = 0.95
_CAUGHT = {
    Verdict.FAILED: "wrong answer",
    Verdict.CRASHED: "crash",
    Verdict.TIMED_OUT: "hang",
}


def measure(count: int, seed: int, jobs: int, only: str = "", held_out: bool = False) -> bool:
    """Whether the suite meets the target. `only` keeps the faults whose names hold that text."""
    cases = list(load_suite(CASES_FOLDER).cases)
    with tempfile.TemporaryDirectory() as folder:
        package = Path(shutil.copytree(REPOSITORY / "src" / "incblocks", Path(folder, "incblocks")))
        named = misreadings(package)
        survey = trial.survey(package, cases, generated_jobs(cases, jobs, seed))
        possible = [fault for kernel in survey.kernels for fault in mechanical.faults_in(package, kernel)]
        pool = [fault for fault in possible if fault.lines & survey.lines]
        eligible = [fault for fault in pool if not held_out or mechanical.is_held_out(fault)]
        groups = {
            "Misreadings": [fault for fault in named if only in fault.name],
            "Mechanical": mechanical.draw((fault for fault in eligible if only in fault.name), count, seed),
        }
        if not any(groups.values()):
            raise MeasurementError(f"no fault on a line that is run has a name that holds {only!r}")
        _print_pool(possible, pool, set(written_reasons()))
        tallies = {"Misreadings": _tally(groups["Misreadings"], package, cases, survey)}
        trial.load_here(package, cases)
        tallies["Mechanical"] = _tally(groups["Mechanical"], package, cases, survey)
    tallies["All"] = sum(tallies.values(), Counter())
    _print_table(tallies)
    return _caught(tallies["All"]) >= TARGET * (tallies["All"].total() - tallies["All"]["equivalent"])


def _print_pool(possible: Sequence[Fault], pool: Sequence[Fault], excused: set[str]) -> None:
    names = {fault.name for fault in pool}
    idle = Counter(fault.name.partition(":")[0] for fault in possible if fault.name not in names)
    print(
        f"{len(pool)} mechanical faults are possible on the lines that a case or a generated job runs, "
        f"and {sum(map(mechanical.is_held_out, pool))} of them are held out."
    )
    print(
        f"{idle.total()} on other lines are not planted: {', '.join(f'{n} in {k}' for k, n in idle.items())}."
    )
    for name in sorted(excused - {fault.name for fault in possible}):
        print(f"Listed as equivalent, but no longer possible: {name}")


def _tally(faults: Sequence[Fault], package: Path, cases: list[Case], survey: trial.Survey) -> Counter[str]:
    tally, reasons, read = Counter[str](), written_reasons(), fields_read(package, survey.kernels)
    for fault in faults:
        finding = trial.try_cases(fault, package, cases, survey.case_lines)
        if finding.verdict is Verdict.PASSED:
            compared = trial.try_recordings(fault, package, survey.recordings)
            ground = rule_for(fault, package, read) or ("written reason" if fault.name in reasons else "")
            outcome, notes = survivor_outcome(compared.verdict, bool(ground)), [ground, compared.detail]
        else:
            warning = "WRONGLY LISTED AS EQUIVALENT" if fault.name in reasons else ""
            outcome, notes = _CAUGHT[finding.verdict], [warning, finding.detail.partition(":")[0]]
        tally[outcome] += 1
        print(f"{outcome:12}  {fault.name}  [{'; '.join(filter(None, notes))}]", flush=True)
    return tally


def survivor_outcome(on_generated_jobs: Verdict, has_reason: bool) -> str:
    """Neither a reason nor agreement is enough alone. All but the equivalent count against the suite."""
    if on_generated_jobs in FAULTS:
        return "missed"
    return "equivalent" if has_reason and on_generated_jobs is Verdict.PASSED else "unexplained"


def _caught(tally: Counter[str]) -> int:
    return sum(tally[outcome] for outcome in _CAUGHT.values())


def _print_table(tallies: Mapping[str, Counter[str]]) -> None:
    print(
        "\n| Faults | Planted | Caught | By a crash alone | Equivalent | Missed | Unexplained | Raw | Adjusted |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for title, tally in tallies.items():
        planted, caught, equivalent = tally.total(), _caught(tally), tally["equivalent"]
        counts = [
            planted,
            caught,
            tally["crash"] + tally["hang"],
            equivalent,
            tally["missed"],
            tally["unexplained"],
        ]
        shares = [f"{caught / total:.1%}" if total else "none" for total in (planted, planted - equivalent)]
        print("| " + " | ".join(map(str, [title, *counts, *shares])) + " |")
