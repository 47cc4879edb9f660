"""A model's file during a run: held against other runs, saved whole, and put back if the table is bad."""

import contextlib
import errno
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from incblocks.errors import SavedModelError
from incblocks.files import remove_drafts, write_atomically
from incblocks.learners.model import Model
from incblocks.tables.rows import Rows


@dataclass
class Bookmark:
    """How far a run has got, and a checksum by which to know those rows again, however they are batched."""

    rows: int = 0
    checksum: int = 0

    def add(self, rows: Rows) -> None:
        self.rows += len(rows)
        for values in (rows.x, rows.codes):
            # As halves, since a small whole number has only high bits, which a sum would soon carry away.
            self.checksum = (self.checksum + int(values.view(np.uint32).sum(dtype=np.uint64))) % 2**64

    def to_json(self) -> dict[str, Any]:
        return {"rows": self.rows, "checksum": f"{self.checksum:016x}"}


def require_folder(path: Path) -> None:
    if not path.resolve().parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path.parent))


@contextlib.contextmanager
def held(path: Path) -> Iterator[None]:
    """The system lets go of the lock if the run is killed."""
    require_folder(path)
    if path.exists() and not path.is_file():
        raise SavedModelError(f"{path} is not a file that a model could be kept in")
    real = path.resolve()
    lock = filelock.FileLock(real.with_name(f".{real.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise SavedModelError(f"another run is learning into {path}: try again when it has ended") from None
    try:
        remove_drafts(path)
        yield
    finally:
        lock.release()


class ModelFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._original = path.read_bytes() if path.exists() else None
        self._has_changed = False

    def save(self, model: Model) -> None:
        model.save(self.path)
        self._has_changed = True

    def put_back(self) -> None:
        """As it was before the run."""
        if not self._has_changed:
            return
        if self._original is None:
            self.path.resolve().unlink()
        else:
            write_atomically(self.path, self._original)
