"""Grading the implementations in the settings: several at once, and only those for which something has changed."""

from argparse import Namespace
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event

from blockproof import inputs
from blockproof.cache import Slot
from blockproof.cli.conform_runs import launch_from, progress, reported, suite_and_cases, suite_folder
from blockproof.cli.outcomes import Outcome, kept_if_passed
from blockproof.conformance.grading import Grading, grade_adapter
from blockproof.conformance.known_failures import read_known_failures
from blockproof.conformance.report import BADGE, HTML, JSON, JUNIT
from blockproof.errors import BlockproofError
from blockproof.names import alternatives
from blockproof.settings import Implementation, Settings

# The options that can change a report.
_OPTIONS = ("blocks", "level", "ids", "known_failures", "timeout", "batch_size")
_WAKE_SECONDS = 0.1


@dataclass(frozen=True)
class _Run:
    implementation: Implementation
    folder: Path
    slot: Slot[Outcome]


def conform_listed(args: Namespace, settings: Settings) -> int:
    chosen = _chosen(settings, args.implementations or [], args.group or [])
    cancelled, pool = Event(), ThreadPoolExecutor(args.jobs or 1)
    try:
        runs = {run.implementation.name: run for run in pool.map(partial(_run, args, settings), chosen)}
        kept = {name: outcome for name, run in runs.items() if (outcome := run.slot.read())}
        stale = {name: run for name, run in runs.items() if name not in kept}
        gradings = _gradings(args, settings, stale) if stale else {}
        started = {
            name: pool.submit(_graded, args, settings, stale[name], *gradings[name], cancelled)
            for name in stale
        }
        statuses = {}
        for name in runs:
            print(f"== {name}{' (unchanged, so not run again)' * (name in kept)}", flush=True)
            statuses[name] = (kept.get(name) or _awaited(started[name])).show()
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)
    if absent := [name for name, (grading, _) in gradings.items() if grading.subject.unavailable]:
        print(f"== Not run: {', '.join(absent)}")
    if unclean := [name for name, status in statuses.items() if status]:
        print(f"== Not clean: {', '.join(unclean)}")
    return max(statuses.values())


def _awaited(future: Future[Outcome]) -> Outcome:
    """A signal that the system hands to another thread is acted on only when this one next wakes."""
    while not future.done():
        wait([future], _WAKE_SECONDS)
    return future.result()


def _run(args: Namespace, settings: Settings, each: Implementation) -> _Run:
    folder = (args.out or settings.reports_folder) / each.slug
    # Only its own settings, so that a change to another's costs it nothing.
    own = Settings(settings.folder, adapter=each.adapter, depends_on=each.depends_on)
    options = [suite_folder(args, settings), each, *(getattr(args, name) for name in _OPTIONS)]
    return _Run(each, folder, Slot(own, f"conform {folder}", options, enabled=not args.no_cache))


def _gradings(
    args: Namespace, settings: Settings, runs: dict[str, _Run]
) -> dict[str, tuple[Grading, inputs.Inputs]]:
    """Each one's grading, and the files that it came from. A faulty file is found before any adapter starts."""
    with inputs.watching() as shared:
        inputs.note_listing(suite_folder(args, settings))
        suite, cases = suite_and_cases(args, settings)
        known = read_known_failures(args.known_failures or ())
    gradings = {}
    for name, run in runs.items():
        file = run.implementation.known_failures
        with inputs.watching() as seen:
            inputs.merge(shared)
            gradings[name] = Grading(suite, cases, read_known_failures([file] if file else []) + known), seen
    return gradings


def _graded(
    args: Namespace, settings: Settings, run: _Run, grading: Grading, seen: inputs.Inputs, cancelled: Event
) -> Outcome:
    each = run.implementation
    launch = replace(launch_from(args, each.adapter, settings.folder, each.timeout), cancelled=cancelled)
    grade = partial(grade_adapter, grading, launch, lambda text: progress(f"{each.name}: {text}"))

    def work() -> Outcome:
        inputs.merge(seen)
        outcome = reported(run.folder, grade, grading.report, optional=bool(args.allow_unavailable))
        if grading.subject.unavailable:
            inputs.note_unrepeatable()
        for name in (JSON, HTML, JUNIT, BADGE):
            inputs.note_tree(run.folder / name)
        return outcome

    return kept_if_passed(run.slot, work)


def _chosen(settings: Settings, names: list[str], groups: list[str]) -> list[Implementation]:
    listed = settings.implementations
    for noun, asked, known in (
        ("implementation", names, [each.name for each in listed]),
        ("group", groups, sorted({each.group for each in listed if each.group})),
    ):
        for name in asked:
            if name not in known:
                raise BlockproofError(f"the settings have no {noun} `{name}`{alternatives(name, known)}")
    return [each for each in listed if not (names or groups) or each.name in names or each.group in groups]
