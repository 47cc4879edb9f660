"""Writes the conformance suite's files, or measures how many planted faults the suite catches."""

import argparse
import sys

from blockproof.errors import BlockproofError
from suite import CASES_FOLDER
from suite.faults.fault import MeasurementError
from suite.faults.measure import measure
from suite.writing import write


def _write() -> bool:
    changed, strays = write(CASES_FOLDER)
    for name in changed:
        print(f"wrote {name}")
    for name in strays:
        print(f"no definition gives {name}: define it, or delete the file", file=sys.stderr)
    print(f"Files changed: {len(changed)}")
    return not strays


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m suite", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("write", help="work out every expected value, and write conformance/cases")
    add = commands.add_parser("faults", help="plant faults in a copy of the reference").add_argument
    add("--count", type=int, default=200, help="how many mechanical faults to draw; default: %(default)s")
    add("--seed", type=int, default=11, help="picks them, and the jobs; default: %(default)s")
    add(
        "--jobs",
        type=int,
        default=2000,
        help="how many to generate, to try survivors on; default: %(default)s",
    )
    add("--only", default="", metavar="TEXT", help="plant only the faults whose names hold this text")
    add("--held-out", action="store_true", help="draw only faults that were not planted to guide the cases")
    args = parser.parse_args()
    if args.command == "faults" and min(args.count, args.seed, args.jobs) < 0:
        parser.error("--count, --seed and --jobs must be 0 or more")
    try:
        if args.command == "write":
            is_clean = _write()
        else:
            is_clean = measure(args.count, args.seed, args.jobs, args.only, args.held_out)
    except (BlockproofError, MeasurementError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0 if is_clean else 1


sys.exit(main())
