"""Learn from a table a row at a time, testing on each row before training on it."""

import argparse
from pathlib import Path

from incblocks.cli.table_arguments import add_names, add_table_arguments

LEARNERS = ("naive-bayes", "linear", "kernel", "ecoc", "neural-network")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--target", metavar="COLUMN", help="what to predict; a saved model knows it")
    parser.add_argument(
        "--learner", choices=LEARNERS, type=str.lower, help="by default, chosen from the target"
    )
    parser.add_argument(
        "--drift",
        choices=("ddm", "hddma", "hddmw"),
        type=str.lower,
        help="start again when this detects a drift",
    )
    parser.add_argument(
        "--model", type=Path, metavar="FILE", help="save here, and resume from it if it exists"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the run, as .png, .svg or .pdf")
    parser.add_argument(
        "--predictions",
        type=Path,
        metavar="FILE",
        help="write as CSV what was predicted before each row was learned",
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="OPTION=VALUE",
        help="an option of the learner; may be repeated",
    )
    parser.add_argument("--chunk-size", type=int, metavar="N", help="rows in each step; 1 by default")
    parser.add_argument(
        "--task", choices=("classification", "regression"), help="by default, told from the target's values"
    )
    add_table_arguments(parser)
    add_names(parser, "--categorical", "take these as categories, even if they are numbers")
    parser.add_argument(
        "--checkpoint-every",
        type=float,
        default=10.0,
        metavar="SECONDS",
        help="how often to save; 10 by default",
    )


def run(args: argparse.Namespace) -> None:
    from incblocks.cli.learning.run import learn

    learn(args)
