"""Parses the command line, and turns every expected failure into one message and exit status 2."""

import argparse
import io
import os
import sys
from importlib.metadata import version

from incblocks.cli import adapter, export, learn, predict, simulate
from incblocks.errors import IncblocksError

_COMMANDS = {"learn": learn, "predict": predict, "simulate": simulate, "export": export, "adapter": adapter}
_COULD_NOT_DO_THE_JOB = 2
_INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="incblocks", description="Incremental learning as simulation blocks."
    )
    parser.add_argument("--version", action="version", version=f"incblocks {version('incblocks')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=module.__doc__, description=module.__doc__))
    args = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Results are UTF-8 whatever the locale, as the files that we read are.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _COMMANDS[args.command].run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again when it closes the stream.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (IncblocksError, OSError) as error:
        message = (
            f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        )
        print(f"incblocks: {message}", file=sys.stderr)
        return _COULD_NOT_DO_THE_JOB
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
