"""Results, kept for as long as nothing that went into them has changed."""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from platformdirs import user_cache_path

from blockproof import inputs
from blockproof.dependencies import UnknownStateError, present_state
from blockproof.schemas import schema_folder
from blockproof.settings import Settings

T = TypeVar("T")


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


class Slot(Generic[T]):
    """The last result of one job on one library. A slot that is damaged, or cannot be written, only costs time.

    No file tells what an adapter would do, so its slot holds nothing unless the settings say what it depends on.
    ``obstacle`` is why it holds nothing although they do.
    """

    def __init__(self, settings: Settings, job: str, *depends_on: object, enabled: bool = True) -> None:
        folder = Path(os.environ.get("BLOCKPROOF_CACHE") or user_cache_path("blockproof")).absolute()
        self.file = (
            folder / "results" / f"{digest(Path.cwd(), settings.adapter, settings.manifest, job)}.pickle"
        )
        self.obstacle: str | None = None
        self._settings = settings
        self._adapter_state = self._present_adapter_state() if enabled else None
        toolkit = self._adapter_state and (inputs.toolkit_digest(), _environment())
        self._key = digest(settings, self._adapter_state, toolkit, depends_on).encode()

    def read(self) -> T | None:
        if self._adapter_state is None:
            return None
        with suppress(OSError):
            content = self.file.read_bytes()
            # The seal comes first, so that nothing damaged or from another version is unpickled.
            if content[:32] == self._seal(body := content[32:]):
                seen, result = pickle.loads(body)
                if inputs.unchanged(seen):
                    inputs.merge(seen)
                    return result  # type: ignore[no-any-return]
        return None

    def fill(self, work: Callable[[], T]) -> T:
        # Whatever becomes of this run, an earlier one must not speak for it.
        with suppress(OSError):
            self.file.unlink()
        if self._adapter_state is None:
            return work()
        with inputs.watching() as seen:
            result = work()
            if self._present_adapter_state() != self._adapter_state:
                inputs.note_unrepeatable()
        inputs.merge(seen)
        body, draft = pickle.dumps((seen, result)), self.file.with_suffix(f".{os.getpid()}.tmp")
        with suppress(OSError):
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.write_bytes(self._seal(body) + body)
            draft.replace(self.file)
        return result

    def _present_adapter_state(self) -> str | None:
        settings = self._settings
        if settings.adapter is None:
            return "no adapter"
        if settings.depends_on is None:
            return None
        try:
            return digest(
                present_state(
                    settings.depends_on, settings.adapter, settings.adapter_folder or settings.folder
                )
            )
        except UnknownStateError as error:
            self.obstacle = f"no result is kept for `{settings.adapter}`: in its depends_on, {error}"
            return None

    def _seal(self, body: bytes) -> bytes:
        return hashlib.sha256(self._key + body).digest()


@cache
def _environment() -> str:
    """Python, the versions of the installed packages, and the shipped schemas."""
    packages = sorted(each.name for folder in sys.path for each in Path(folder).glob("*.dist-info"))
    return digest(sys.version, os.environ.get("PYTHONPATH"), packages, inputs.tree_digest(schema_folder()))
