"""Print a saved model's prediction for each row of a table, as CSV. Nothing is learned."""

import argparse
from pathlib import Path

from incblocks.cli.table_arguments import add_table_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", type=Path, required=True, metavar="FILE", help="a saved model")
    parser.add_argument("--scores", action="store_true", help="add a classifier's score for each class")
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from incblocks.cli.learning.predicting import predict

    predict(args)
