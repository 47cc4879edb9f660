"""blockproof check"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from blockproof.cli.options import add_blocks_option, add_cache_option, add_library_options, settings_from
from blockproof.errors import BlockproofError

if TYPE_CHECKING:
    from blockproof.cli.outcomes import Outcome
    from blockproof.fixing.plan import Plan
    from blockproof.library import Library
    from blockproof.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    add_library_options(parser)
    add = parser.add_argument
    add_blocks_option(parser)
    add("--format", choices=["text", "json", "sarif"], default="text", help="default: %(default)s")
    add("--strict", action="store_true", help="fail on a stale review too")
    add_cache_option(parser)
    add("--diff", action="store_true", help="print what --fix would change, and write nothing")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--fix", action="store_true", help="correct defaults, choices and names in the descriptions")
    add("--write-baseline", action="store_true", help="accept every present finding and blind spot as known")
    add("--prune-baseline", action="store_true", help="drop the baseline's entries that are no longer needed")


def run(args: Namespace) -> int:
    from blockproof.cli.outcomes import unless_unchanged

    writes_baseline = args.write_baseline or args.prune_baseline
    if args.diff and (writes_baseline or args.format != "text"):
        raise BlockproofError("--diff prints only a patch, so it takes no --format or baseline option")
    if args.blocks and (writes_baseline or args.fix or args.diff):
        raise BlockproofError("a fix or a baseline needs the whole library, so it takes no --blocks")
    settings = settings_from(args)
    if args.diff:
        return _diff(args, _load(args, settings))
    if args.fix:
        return _outcome(args, _fixed(args, _load(args, settings))).show()
    if writes_baseline:
        library = _with_new_baseline(_load(args, settings), grow=args.write_baseline)
        return _outcome(args, library).show()
    job = f"check {args.format} {args.strict} {args.blocks}"
    return unless_unchanged(
        settings,
        job,
        lambda: _outcome(args, _load(args, settings)),
        cached=not args.no_cache,
    ).show()


def _load(args: Namespace, settings: "Settings") -> "Library":
    from blockproof.library import load_blocks, load_library

    if args.blocks:
        return load_blocks(settings, args.blocks)
    return load_library(settings, cached=not args.no_cache, for_report=not (args.fix or args.diff))


def _outcome(args: Namespace, library: "Library") -> "Outcome":
    from blockproof.checks.output import as_json, as_text
    from blockproof.checks.sarif import as_sarif
    from blockproof.cli.outcomes import Outcome

    report = library.report
    status = int(not report.passes(strict=args.strict))
    if args.format == "sarif":
        return Outcome(status, as_sarif(report, library.settings, strict=args.strict))
    return Outcome(status, as_json(report) if args.format == "json" else as_text(report))


def _with_new_baseline(library: "Library", *, grow: bool) -> "Library":
    from blockproof.checks.baseline import write_baseline
    from blockproof.files import display_path

    report, file = library.report, library.settings.baseline_file
    if not report.blocks:
        raise BlockproofError("the library has no blocks, so the baseline was left as it is")
    if grow or file.exists():
        count = write_baseline(file, [*report.baselined, *([*report.findings, *report.blind_spots] * grow)])
        print(f"Entries in {display_path(file)}: {count}", file=sys.stderr)
    return replace(library)


def _planned(library: "Library") -> "Plan":
    from blockproof.fixing.plan import Plan

    return Plan(library)


def _explain(plan: "Plan", done: str) -> None:
    from blockproof.checks.output import headline
    from blockproof.escaping import inert

    for finding, reason in plan.outcomes():
        lines = (
            [f"Cannot fix {headline(finding)}", f"  because {reason}"]
            if reason
            else [f"{done} {headline(finding)}"]
        )
        print(*map(inert, lines), sep="\n", file=sys.stderr)
    for place, name in plan.leftovers():
        print(
            inert(f"{place}: `{name}` is left here as a plain word: rename it if it means the same"),
            file=sys.stderr,
        )


def _fixed(args: Namespace, library: "Library") -> "Library":
    plan = _planned(library)
    plan.drafts.save()
    _explain(plan, "Fixed")
    return _load(args, library.settings) if plan.drafts.changed else library


def _diff(args: Namespace, library: "Library") -> int:
    from blockproof.checks.output import totals

    plan = _planned(library)
    # As bytes, since a patch must keep each file's line endings.
    sys.stdout.buffer.write(plan.drafts.diff().encode(errors="surrogateescape"))
    sys.stdout.buffer.flush()
    _explain(plan, "Would fix")
    print(totals(library.report), file=sys.stderr)
    return int(not library.report.passes(strict=args.strict))
