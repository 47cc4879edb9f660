"""blockproof conform: its options. `conform_modes` does the work."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from blockproof.cli.options import add_blocks_option, add_cache_option
from blockproof.errors import BlockproofError

# For each mode, the options that would have no effect in it.
_LISTED = ("implementations", "group", "allow_unavailable", "jobs", "no_cache")
_MEANINGLESS = {
    "write_jobs": ("adapter", *_LISTED, "out", "known_failures", "timeout", "batch_size"),
    "results": ("adapter", *_LISTED, "timeout", "batch_size"),
    "against": (*_LISTED, "cases", "level", "ids", "known_failures"),
    "adapter": _LISTED,
}


def _seconds(text: str) -> float:
    if not (math.isfinite(value := float(text)) and value > 0):
        raise ArgumentTypeError("it must be a positive number of seconds")
    return value


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("it must be a whole number, 1 or more")
    return int(text)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--adapter", metavar="CMD", help="the implementation to grade; default: those in the settings")
    add("--out", metavar="DIR", type=Path, help="the folder for the report")
    add(
        "--known-failures",
        metavar="FILE",
        type=Path,
        nargs="+",
        action="extend",
        help="the failures to expect",
    )
    add("--timeout", metavar="SECONDS", type=_seconds, help="for one case; default: the setting, or 20")
    add("--batch-size", metavar="N", type=_count, help="the most jobs in one request; default: 500")

    selection = parser.add_argument_group("selection")
    add = selection.add_argument
    add(
        "--cases",
        metavar="DIR",
        type=Path,
        help="the suite; default: the setting, or the one that is shipped",
    )
    add_blocks_option(selection)
    add("--level", choices=["required", "reference"], help="only this level")
    add("--ids", metavar="ID", nargs="+", action="extend", help="only these cases; * matches anything")

    listed = parser.add_argument_group("the implementations in the settings")
    add = listed.add_argument
    add(
        "--implementations", "--implementation", metavar="NAME", nargs="+", action="extend", help="only these"
    )
    add("--group", metavar="NAME", nargs="+", action="extend", help="only those in these groups")
    add(
        "--allow-unavailable",
        action="store_true",
        default=None,
        help="show one whose program or toolchain is missing as not run, and do not fail",
    )
    add("--jobs", metavar="N", type=_count, help="grade this many at once; default: 1")
    add_cache_option(listed)

    group = parser.add_argument_group("other modes")
    add = group.add_mutually_exclusive_group().add_argument
    add("--write-jobs", metavar="DIR", type=Path, help="offline: write each case's inputs to a new folder")
    add(
        "--results", metavar="DIR", type=Path, help="offline: grade the results that came back in that folder"
    )
    add("--against", metavar="CMD", help="run generated jobs, and take this adapter's answers as right")
    group.add_argument(
        "--examples", metavar="N", type=_count, help="with --against: runs a block; default: 100"
    )
    group.add_argument("--seed", metavar="N", type=int, help="with --against: picks the runs; default: 0")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def run(args: Namespace) -> int:
    given = {name for name, value in vars(args).items() if value is not None}
    for mode, options in _MEANINGLESS.items():
        if mode in given and (extra := sorted(given.intersection(options))):
            raise BlockproofError(f"{_flag(extra[0])} has no meaning with {_flag(mode)}")
    if "against" not in given and given & {"examples", "seed"}:
        raise BlockproofError("--examples and --seed have a meaning only with --against")

    from blockproof.cli.conform_modes import conform

    return conform(args)
