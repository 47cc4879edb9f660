"""Parses the command line, and turns every expected failure into one message and exit status 2."""

import importlib
import io
import os
import sys

from incblocks.cli.arguments import new_parser
from incblocks.errors import IncblocksError

_COULD_NOT_DO_THE_JOB = 2
_INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    args = new_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Results are UTF-8 whatever the locale, as the files that we read are.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        importlib.import_module(f"incblocks.cli.{args.command}").run(args)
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
