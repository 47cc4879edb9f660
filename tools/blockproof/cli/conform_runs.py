"""What the modes of `blockproof conform` share: the suite, the launch, and a report however the run ends."""

import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from blockproof.cli.outcomes import Outcome
from blockproof.conformance import report_folder
from blockproof.conformance.case import Case
from blockproof.conformance.report import HTML, Report
from blockproof.conformance.runner import DEFAULT_BATCH_SIZE, Launch
from blockproof.conformance.suite import Selection, Suite, load_suite, shipped_suite_folder
from blockproof.conformance.terminal import as_text
from blockproof.escaping import printable
from blockproof.files import display_path
from blockproof.settings import Settings


def suite_folder(args: Namespace, settings: Settings) -> Path:
    return Path(args.cases).resolve() if args.cases else settings.cases or shipped_suite_folder()


def suite_and_cases(args: Namespace, settings: Settings) -> tuple[Suite, list[Case]]:
    suite = load_suite(suite_folder(args, settings))
    return suite, Selection(args.blocks or (), args.level, args.ids or ()).of(suite)


def launch_from(args: Namespace, command: str, folder: Path, timeout: float) -> Launch:
    return Launch(command, folder, args.timeout or timeout, args.batch_size or DEFAULT_BATCH_SIZE)


def progress(text: str) -> None:
    print(printable(f"blockproof: {text}"), file=sys.stderr, flush=True)


def reported(
    folder: Path, work: Callable[[], None], current: Callable[[], Report], *, optional: bool = False
) -> Outcome:
    report_folder.prepare(folder)
    try:
        work()
    except (KeyboardInterrupt, SystemExit):
        _published(folder, current()).show()
        raise
    report = current()
    if optional and report.subject.unavailable and not report.subject.broken:
        report_folder.write_report(folder, report_folder.dated_as_before(folder, report))
        return Outcome(0, printable(f"Not run: {report.subject.unavailable}"))
    return _published(folder, report)


def _published(folder: Path, report: Report) -> Outcome:
    report_folder.write_report(folder, report)
    output = f"{as_text(report)}\n{display_path(folder / HTML)}"
    if report.subject.unavailable:
        return Outcome(2, output).noting(printable(f"error: {report.subject.unavailable}"))
    return Outcome(int(not report.clean), output)
