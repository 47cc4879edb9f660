"""blockproof docs: build the site."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from blockproof.cli.options import add_cache_option, add_library_options, settings_from

if TYPE_CHECKING:
    from blockproof.cli.outcomes import Outcome
    from blockproof.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    add_library_options(parser)
    add_cache_option(parser)
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        required=True,
        help="a new or empty folder, or one that holds an earlier build",
    )


def run(args: Namespace) -> int:
    from blockproof.cli.outcomes import unless_unchanged

    settings, job = settings_from(args), f"docs {args.out.resolve()}"
    return unless_unchanged(settings, job, lambda: _built(args, settings), cached=not args.no_cache).show()


def _built(args: Namespace, settings: "Settings") -> "Outcome":
    from blockproof.cli.outcomes import Outcome
    from blockproof.escaping import printable
    from blockproof.library import load_library
    from blockproof.pages.contents import totals
    from blockproof.pages.output_folder import OutputFolder
    from blockproof.pages.standalone import build_site

    folder = OutputFolder(args.out)
    library = load_library(settings, cached=not args.no_cache)
    warnings = build_site(library, folder)
    remarks = tuple(
        printable(f"blockproof: {entrant.name} is shown as not run: {entrant.absence}")
        for entrant in (library.standings.entrants if library.standings else ())
        if entrant.absence
    )
    if warnings:
        verdict = f"{warnings}blockproof: the site has warnings, which count as errors"
        return Outcome(1, totals(library), (*remarks, verdict))
    return Outcome(0, f"{totals(library)}\n{folder.path / 'index.html'}", remarks)
