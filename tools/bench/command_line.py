"""Times `incblocks learn` from CSV and Parquet beside Vowpal Wabbit on its own text, as whole processes."""

import argparse
import json
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

_PREDICTORS = 8
_VOWPAL_WABBIT = "Vowpal Wabbit, its own text"


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    error_rate: float


def write_files(folder: Path, rows: int) -> None:
    """The same rows, to five decimals, in each format; and their first tenth."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc
    from pyarrow import csv, parquet

    from bench.streams import gaussian_classes

    stream = gaussian_classes(rows, _PREDICTORS, 2)
    columns = {f"x{j}": column for j, column in enumerate(stream.X.round(5).T)}
    table = pa.table({**columns, "y": np.where(stream.y == stream.y.max(), 1, -1)})
    for name, part in (("all", table), ("tenth", table[: rows // 10])):
        csv.write_csv(part, folder / f"{name}.csv", csv.WriteOptions(quoting_header="none"))
        parquet.write_table(part, folder / f"{name}.parquet")
    with (folder / "all.vw").open("w") as file:
        for batch in table.to_batches(100_000):
            pieces = [batch["y"].cast(pa.string()), " |"]
            for j in range(_PREDICTORS):
                pieces += [f" {j}:", batch[j].cast(pa.string())]
            file.writelines(pc.binary_join_element_wise(*pieces, "\n", "").to_pylist())


def run(command: list[str]) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"{' '.join(command)} failed:\n{output}")
    theirs = re.search(r"average loss = ([\d.]+)", output)
    error_rate = float(theirs[1]) if theirs else json.loads(output)["loss"]["model"]
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, error_rate)


def commands(folder: Path) -> dict[str, list[str]]:
    def ours(name: str) -> list[str]:
        incblocks = str(Path(sys.executable).with_name("incblocks"))
        return [incblocks, "learn", str(folder / name), "--target", "y", "--learner", "linear", "--json"]

    options = ["--loss_function", "logistic", "--binary", "--data", str(folder / "all.vw")]
    return {
        _VOWPAL_WABBIT: [sys.executable, "-m", "vowpalwabbit", *options],
        "incblocks, CSV": ours("all.csv"),
        "incblocks, Parquet": ours("all.parquet"),
        "incblocks, a tenth of the CSV": ours("tenth.csv"),
        "incblocks, a tenth of the Parquet": ours("tenth.parquet"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.command_line", description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak memory starts at its parent's, so this process must never hold the data.
        writer = multiprocessing.Process(target=write_files, args=(Path(folder), args.rows))
        writer.start()
        writer.join()
        contestants = commands(Path(folder))
        # This compiles the kernels, and does not count.
        run(contestants["incblocks, a tenth of the Parquet"])
        rounds = [list(map(run, contestants.values())) for _ in range(args.rounds)]
    runs = dict(zip(contestants, zip(*rounds, strict=True), strict=True))
    print(
        f"{args.rows:,} rows of {_PREDICTORS} predictors: the fastest of {args.rounds} runs, and the most memory.\n"
    )
    print("| Program and input | Seconds | Times as fast | Processor seconds | Peak MB | Error rate |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, own in runs.items():
        best, megabytes = min(own), max(one.megabytes for one in own)
        ratio = "" if "tenth" in name else f"{min(runs[_VOWPAL_WABBIT]).seconds / best.seconds:.2f}×"
        figures = f"{best.seconds:.2f} | {ratio} | {best.processor_seconds:.2f} | {megabytes:.0f}"
        print(f"| {name} | {figures} | {best.error_rate:.3f} |")


if __name__ == "__main__":
    main()
