"""Every command's arguments. Nothing heavy is imported here, so that --help answers at once."""

import argparse
from importlib.metadata import version
from pathlib import Path

from incblocks.blocks.core.targets import EXPORT_TARGETS

_LEARNERS = ("naive-bayes", "linear", "kernel", "ecoc", "neural-network")


def new_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="incblocks", description="Incremental learning from tables, and as simulation blocks."
    )
    parser.add_argument("--version", action="version", version=f"incblocks {version('incblocks')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for add in (_learn, _predict, _simulate, _export, _adapter):
        add(commands.add_parser(add.__name__[1:], help=add.__doc__, description=add.__doc__))
    return parser


def _learn(parser: argparse.ArgumentParser) -> None:
    """Learn from a table a row at a time, testing on each row before training on it."""
    parser.add_argument("--target", metavar="COLUMN", help="what to predict; a saved model knows it")
    parser.add_argument(
        "--learner", choices=_LEARNERS, type=str.lower, help="by default, chosen from the target"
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
    _table(parser)
    _names(parser, "--categorical", "take these as categories, even if they are numbers")
    parser.add_argument(
        "--checkpoint-every",
        type=float,
        default=10.0,
        metavar="SECONDS",
        help="how often to save; 10 by default",
    )


def _predict(parser: argparse.ArgumentParser) -> None:
    """Print a saved model's prediction for each row of a table, as CSV. Nothing is learned."""
    parser.add_argument("--model", type=Path, required=True, metavar="FILE", help="a saved model")
    parser.add_argument("--scores", action="store_true", help="add a classifier's score for each class")
    _table(parser)


def _simulate(parser: argparse.ArgumentParser) -> None:
    """Run a diagram, and print what its Outports record as CSV."""
    parser.add_argument("diagram", type=Path, metavar="DIAGRAM.json")
    parser.add_argument(
        "--input", type=Path, metavar="DATA.csv", help="the data for the Inports, a step on each line"
    )
    parser.add_argument("--steps", type=int, metavar="N", help="stop after this many steps")


def _export(parser: argparse.ArgumentParser) -> None:
    """Write a diagram or a saved model, still learning, in another language."""
    parser.add_argument("source", type=Path, metavar="DIAGRAM_OR_MODEL.json")
    parser.add_argument(
        "--to", required=True, type=str.lower, metavar="|".join((*EXPORT_TARGETS, "simulink"))
    )
    parser.add_argument("--out", required=True, type=Path, metavar="DIR")
    parser.add_argument("--name", help="what to call the code; by default, the file's name")
    parser.add_argument(
        "--weights", action="store_true", help="give a model's step and fit a weight argument"
    )
    parser.add_argument(
        "--max-levels",
        type=int,
        metavar="N",
        help="room for a model's categorical levels, over all predictors",
    )


def _adapter(parser: argparse.ArgumentParser) -> None:
    """Answer the adapter protocol on standard input and output."""
    parser.add_argument(
        "--via", choices=EXPORT_TARGETS, help="export, compile and run each job in this language"
    )


def _table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", type=Path, metavar="DATA", help="a CSV, TSV, gzip or Parquet file, or - for standard input"
    )
    parser.add_argument(
        "--decimal", choices=(".", ","), metavar=".|,", help="the decimal mark, if the numbers do not show it"
    )
    _names(parser, "--columns", "use only these as predictors")
    _names(parser, "--ignore", "leave these columns out")


def _names(parser: argparse.ArgumentParser, flag: str, meaning: str) -> None:
    parser.add_argument(flag, action="append", default=[], metavar="A,B", help=meaning)
