"""A record of everything that a run learnt from the disk, so that a cache can tell whether it still holds."""

import errno
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

# The answer to each question about a path. A key is the question's name, a space and the path.
Inputs = dict[str, str | None]

_watched: ContextVar[Inputs | None] = ContextVar("watched", default=None)
# Stands for two different answers in one run, and so equals no later one.
_UNSTEADY = "changed during the run"
MAX_FILE_BYTES = 256 * 2**20


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _bounded_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise OSError(errno.EFBIG, f"it is over {MAX_FILE_BYTES >> 20} MiB", str(path))
    return path.read_bytes()


def _content(path: Path) -> str | None:
    try:
        return _digest(_bounded_bytes(path))
    except OSError:
        return None


def _listing(folder: Path) -> str:
    return _digest(ascii(sorted(map(str, folder.rglob("*")))).encode())


def tree_digest(path: Path) -> str:
    """Of a file's content, or of the names and contents of all that a folder holds, Python's bytecode aside."""
    names, visited = [""], set()
    for folder, folders, files in os.walk(path, followlinks=True):
        is_new = (target := os.path.realpath(folder)) not in visited
        visited.add(target)
        folders[:] = sorted(name for name in folders if is_new and name != "__pycache__")
        names += [os.path.relpath(f"{folder}/{name}", path) for name in sorted(files)]
    return _digest(ascii([(name, _whole_content(path / name)) for name in names]).encode())


def _whole_content(path: Path) -> str | None:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


_QUESTIONS: dict[str, Callable[[Path], str | None]] = {
    "content": _content,
    "is-file": lambda path: str(path.is_file()),
    "listing": _listing,
    "target": lambda path: str(path.resolve()),
    "tree": tree_digest,
}


@contextmanager
def watching() -> Iterator[Inputs]:
    token = _watched.set(inputs := Inputs())
    try:
        yield inputs
    finally:
        _watched.reset(token)


def merge(answers: Inputs) -> None:
    if (inputs := _watched.get()) is not None:
        for key, answer in answers.items():
            if inputs.setdefault(key, answer) != answer:
                inputs[key] = _UNSTEADY


def unchanged(inputs: Inputs) -> bool:
    questions = ((key.partition(" "), answer) for key, answer in inputs.items())
    return all(_QUESTIONS[name](Path(path)) == answer for (name, _, path), answer in questions)


def read_bytes(path: Path) -> bytes:
    content = None
    try:
        return (content := _bounded_bytes(path))
    finally:
        if _watched.get() is not None:
            merge({f"content {path}": None if content is None else _digest(content)})


def is_file(path: Path) -> bool:
    merge({f"is-file {path}": str(found := path.is_file())})
    return found


def resolved(path: Path) -> Path:
    merge({f"target {path}": str(target := path.resolve())})
    return target


def note_listing(folder: Path) -> None:
    if _watched.get() is not None:
        merge({f"listing {folder}": _listing(folder)})


def note_tree(path: Path) -> None:
    if _watched.get() is not None:
        merge({f"tree {path}": tree_digest(path)})


def note_unrepeatable() -> None:
    """The same inputs might give another result, so neither it nor what is built on it may be used again."""
    merge({"is-file .": _UNSTEADY})


@cache
def toolkit_digest() -> str:
    """Changes with the toolkit's code, templates, styles and data."""
    return tree_digest(Path(__file__).parent)
