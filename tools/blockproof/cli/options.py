"""The options that several commands share."""

from argparse import ArgumentParser, Namespace, _ArgumentGroup
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from blockproof.settings import Settings


def add_library_options(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--adapter", metavar="CMD", help="the command that starts the library's adapter")
    source.add_argument(
        "--manifest", metavar="FILE", type=Path, help="the manifest of a library that has no adapter"
    )


def add_blocks_option(parser: ArgumentParser | _ArgumentGroup) -> None:
    parser.add_argument(
        "--blocks", metavar="TYPE", nargs="+", action="extend", help="only these: a type, or its last part"
    )


def add_cache_option(parser: ArgumentParser | _ArgumentGroup) -> None:
    parser.add_argument(
        "--no-cache", action="store_true", default=None, help="neither use nor keep earlier results"
    )


def settings_from(args: Namespace) -> "Settings":
    from blockproof.settings import load_settings

    return load_settings(adapter=args.adapter, manifest=args.manifest)
