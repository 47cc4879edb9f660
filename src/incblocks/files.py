"""Reading validated JSON, and writing files so that a reader never sees half of one."""

import contextlib
import functools
import json
import os
import shutil
import textwrap
import uuid
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from incblocks.errors import IncblocksError

_PACKAGES = Path(__file__).parent.parent
# The wheel carries the schemas and samples beside the packages; a checkout has them at its root.
DATA_FOLDER = _PACKAGES / "blockproof_data" if (_PACKAGES / "blockproof_data").is_dir() else _PACKAGES.parent


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("INCBLOCKS_CACHE") or platformdirs.user_cache_dir("incblocks"))


def write_atomically(path: Path, content: bytes) -> None:
    if path.exists() and not path.is_file():
        # A pipe or a device must be written to, never replaced.
        path.write_bytes(content)
        return
    path = path.resolve()
    draft = path.with_name(f"{_draft_prefix(path)}{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def remove_drafts(path: Path) -> None:
    """Those that killed writers left. The caller must know that no other is writing."""
    path = path.resolve()
    for draft in path.parent.glob(f"{_draft_prefix(path)}*.tmp"):
        draft.unlink(missing_ok=True)


def _draft_prefix(path: Path) -> str:
    # The name itself might make the draft's too long.
    return f".{zlib.crc32(os.fsencode(path.name)):08x}-"


def read_json(path: Path, error_type: type[IncblocksError]) -> Any:
    try:
        return json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise error_type(f"{path} is not valid JSON: {error.msg} at {place}") from None
    except (ValueError, RecursionError) as error:
        raise error_type(f"{path} is not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"one object has the key {repeated!r:.80} twice")
    return members


def schema_fault(document: Any, reference: str) -> str | None:
    """Where and how a document breaks one of our schemas, such as `diagram.schema.json`, if it does."""
    from jsonschema.exceptions import best_match

    error = best_match(_validator(reference).iter_errors(document))
    return None if error is None else f"at {error.json_path}: {textwrap.shorten(error.message, 300)}"


@functools.cache
def _validator(reference: str) -> Any:
    from jsonschema import Draft202012Validator

    return Draft202012Validator({"$ref": reference}, registry=_registry())


@functools.cache
def _registry() -> Any:
    from referencing import Registry, Resource

    paths = (DATA_FOLDER / "schemas").glob("*.schema.json")
    resources = [(path.name, Resource.from_contents(json.loads(path.read_bytes()))) for path in paths]
    return Registry().with_resources(resources).crawl()


def check_format(
    path: Path | str, document: Any, name: str, version: int, error_type: type[IncblocksError]
) -> None:
    if not isinstance(document, dict) or document.get("format") != name:
        raise error_type(f'{path} is not an {name.replace("-", " ")}: it lacks "format": "{name}"')
    found = document.get("version")
    if isinstance(found, int) and found > version:
        raise error_type(
            f"{path} has format version {found}, and this release reads up to {version}: upgrade it"
        )
