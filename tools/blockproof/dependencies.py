"""What an adapter's answers depend on, as the settings declare it, and its present state."""

import glob
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from blockproof.adapter.transport import split_command
from blockproof.errors import BlockproofError
from blockproof.inputs import tree_digest

_COMMAND_SECONDS = 60


@dataclass(frozen=True)
class Dependencies:
    """Patterns for files and folders, commands that print versions, and environment variables."""

    files: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()


class UnknownStateError(BlockproofError):
    """A dependency is not there. A slip in its name must not pass for something that never changes."""


def present_state(declared: Dependencies, adapter: str, folder: Path) -> list[object]:
    program, *arguments = split_command(adapter)
    words = [shutil.which(program) or program, *arguments]
    return [
        words,
        # The program, and any script that it is given.
        [tree_digest(folder / word) for word in words if os.path.isfile(folder / word)],  # noqa: PTH113
        [_matches(pattern, folder) for pattern in declared.files],
        [_printed(command, folder) for command in declared.commands],
        [os.environ.get(name) for name in declared.variables],
    ]


def _matches(pattern: str, folder: Path) -> list[tuple[str, str]]:
    # Path.glob takes no absolute pattern.
    names = glob.glob(pattern, root_dir=folder, recursive=True, include_hidden=True)  # noqa: PTH207
    if not names:
        raise UnknownStateError(f"no file matches `{pattern}`")
    return [
        (name, tree_digest(folder / name)) for name in sorted(names) if "__pycache__" not in Path(name).parts
    ]


def _printed(command: str, folder: Path) -> tuple[bytes, bytes]:
    try:
        done = subprocess.run(
            split_command(command),
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_COMMAND_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        raise UnknownStateError(f"`{command}` failed") from None
    return done.stdout, done.stderr
