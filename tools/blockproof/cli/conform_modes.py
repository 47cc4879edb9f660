"""What `blockproof conform` does in each of its modes."""

import shlex
from argparse import Namespace
from functools import partial
from pathlib import Path

from blockproof.cli.conform_listed import conform_listed
from blockproof.cli.conform_runs import launch_from, progress, reported, suite_and_cases
from blockproof.conformance import offline
from blockproof.conformance.grading import Grading, grade_adapter
from blockproof.conformance.known_failures import read_known_failures
from blockproof.conformance.runner import Launch
from blockproof.errors import BlockproofError
from blockproof.files import display_path
from blockproof.settings import Settings, load_settings


def conform(args: Namespace) -> int:
    settings = load_settings(adapter=args.adapter)
    if args.against is not None:
        return _against(args, settings)
    is_listed = settings.implementations or args.implementations or args.group
    if is_listed and args.adapter is None and not (args.write_jobs or args.results):
        return conform_listed(args, settings)
    suite, cases = suite_and_cases(args, settings)
    if args.write_jobs:
        offline.write_jobs(args.write_jobs.resolve(), cases)
        print(f"Jobs written: {len(cases)}. See {display_path(args.write_jobs / 'README.txt')}")
        return 0
    known = read_known_failures(args.known_failures or ())
    if args.results:
        grading = Grading(suite, cases, known, offline.read_subject(args.results))
        work = partial(offline.grade_results, grading, args.results)
    else:
        grading = Grading(suite, cases, known)
        work = partial(grade_adapter, grading, _own_launch(args, settings), progress)
    return reported(_out(args), work, grading.report).show()


def _against(args: Namespace, settings: Settings) -> int:
    from blockproof.conformance.differential.search import DEFAULT_EXAMPLES, Search

    launch, out = _own_launch(args, settings), _out(args)
    oracle = launch_from(args, args.against, Path.cwd(), settings.case_timeout)
    search = Search(
        launch, oracle, out / "cases", args.examples or DEFAULT_EXAMPLES, args.seed or 0, progress
    )
    status = reported(out, partial(search.run, args.blocks or ()), search.report).show()
    if search.saved:
        replay = ["--adapter", launch.command, "--cases", str(out / "cases"), "--out", str(out / "replay")]
        print(f"Replay with: blockproof conform {shlex.join(replay)}")
    return status


def _out(args: Namespace) -> Path:
    if args.out is None:
        raise BlockproofError("there is no folder for the report: pass --out DIR")
    return Path(args.out)


def _own_launch(args: Namespace, settings: Settings) -> Launch:
    if settings.adapter is None:
        raise BlockproofError("no implementation is named: pass --adapter CMD")
    return launch_from(
        args, settings.adapter, settings.adapter_folder or settings.folder, settings.case_timeout
    )
