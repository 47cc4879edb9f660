"""The arguments that `learn` and `predict` share."""

import argparse
from pathlib import Path


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", type=Path, metavar="DATA", help="a CSV, TSV, gzip or Parquet file, or - for standard input"
    )
    parser.add_argument(
        "--decimal", choices=(".", ","), metavar=".|,", help="the decimal mark, if the numbers do not show it"
    )
    add_names(parser, "--columns", "use only these as predictors")
    add_names(parser, "--ignore", "leave these columns out")


def add_names(parser: argparse.ArgumentParser, flag: str, meaning: str) -> None:
    parser.add_argument(flag, action="append", default=[], metavar="A,B", help=meaning)
