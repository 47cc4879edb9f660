"""Times each job beside its peers, printing each cell as it goes. `python -m bench.report` makes the page's tables."""

import argparse
import itertools
import json
import os
import re
import shutil
import sys
import warnings
from pathlib import Path

# Before NumPy loads: no contestant's library starts threads of its own.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

from bench import detectors, limits, memory, races
from bench.report import Cell
from bench.streams import gaussian_classes
from bench.timing import best_passes


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--only", default="", help='a pattern for the cells to run, each named "job | interface | size"'
    )
    parser.add_argument("--out", type=Path, help="a JSON file for the cells")
    args = parser.parse_args()
    if not shutil.which("javac"):
        parser.error("MOA needs a JDK of Java 11 or later, and there is no javac on the PATH")
    warnings.simplefilter("ignore")

    cells = []
    of_detectors = ((race, None, None) for race in detectors.races(5 * args.rows))
    for race, job, size in itertools.chain(of_detectors, races.races(args.rows)):
        name = f"{race.job} | {race.interface} | {race.size}"
        if not re.search(args.only, name):
            continue
        stream = race.new_stream()
        passes = best_passes({"": race.ours, **race.peers}, stream, args.rounds)
        ours = passes.pop("")
        peer = max(passes, key=lambda peer: (passes[peer].has_learned, passes[peer].rows_per_second))
        limit = None
        if job and size and job.work and race.interface == races.WHOLE_STREAM:
            limit = limits.least_seconds(job.work(size.predictors, stream.num_classes), size.predictors)
        theirs = passes[peer]
        speeds, learned = (
            (ours.rows_per_second, theirs.rows_per_second),
            (ours.has_learned, theirs.has_learned),
        )
        cells.append(cell := Cell(race.job, race.interface, race.size, peer, *speeds, *learned, limit))
        print(
            f"{name}: {cell.ratio:.2f}× {peer}, {1e9 / cell.ours:,.0f} ns a row; losses {ours.loss:.3f} and "
            f"{theirs.loss:.3f}{'' if all(learned) else ', of which one is no better than a guess'}",
            flush=True,
        )
        if args.out:
            args.out.parent.mkdir(parents=True, exist_ok=True)
            args.out.write_text(json.dumps([cell._asdict() for cell in cells], indent=1))

    for repeats in (1, 10) if not args.only else ():
        held = memory.bytes_held(gaussian_classes(args.rows, 60, 5), repeats)
        print(f"A model holds {held:,} bytes after {repeats * args.rows:,} rows.")
    # At other sizes a side may be unable to learn, and the tables say so.
    usual = ("", *map(str, races.USUAL_SIZES))
    return 0 if all(cell.has_learned and cell.peer_has_learned for cell in cells if cell.size in usual) else 1


sys.exit(main())
