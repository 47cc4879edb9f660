"""blockproof init: settings, and something for them to point to."""

import json
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from blockproof.errors import BlockproofError

SETTINGS = "blockproof.toml"
MANIFEST = "blockproof-manifest.json"
STARTER = "blockproof_adapter.py"
_MOST_LISTED = 10

_WITH_ADAPTER = """\
# The command that starts the library's adapter, in this folder.
adapter = {command}
# To commit the recordings, name their folder and run `blockproof sample`.
# samples = "samples"
"""
_WITH_MANIFEST = f"""\
# A draft. Once an adapter can run the blocks, replace the next line with: adapter = "COMMAND"
manifest = "{MANIFEST}"
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: the working folder"
    )
    parser.add_argument("--adapter", metavar="CMD", help="the command of an adapter that you already have")


def run(args: Namespace) -> int:
    from blockproof.escaping import printable
    from blockproof.files import display_path, write_atomically
    from blockproof.settings import load_settings

    folder = args.folder.resolve()
    if not folder.is_dir():
        raise BlockproofError(f"{display_path(folder)}: is not a folder")
    if (existing := load_settings(folder).file) and existing.parent == folder:
        raise BlockproofError(f"{display_path(existing)}: already has the settings, so nothing was written")
    if args.adapter is None:
        files, lines = _starting_point(folder)
    elif args.adapter.strip():
        files, lines = {SETTINGS: _adapter_settings(args.adapter)}, []
    else:
        raise BlockproofError("--adapter needs a command")
    for name in files:
        if os.path.lexists(folder / name):
            raise BlockproofError(f"{display_path(folder / name)}: already exists, so nothing was written")
    for name, text in files.items():
        write_atomically(folder / name, text)
    lines += [
        f"Wrote {' and '.join(display_path(folder / name) for name in files)}.",
        "Next: blockproof check",
    ]
    print("\n".join(map(printable, lines)))
    return 0


def _adapter_settings(command: str) -> str:
    # A JSON string is also a TOML string.
    return _WITH_ADAPTER.format(command=json.dumps(command, ensure_ascii=False))


def _starting_point(folder: Path) -> tuple[dict[str, str], list[str]]:
    """The files to write, and what to tell the user."""
    from blockproof.description.discovery import draft_manifest

    manifest, skipped = draft_manifest(folder)
    lines = [f"Not searched: {each}." for each in skipped]
    if not (blocks := manifest["blocks"]):
        starter = Path(__file__).with_name("starter_adapter.py").read_text(encoding="utf-8")
        lines.append(
            "Found no descriptions, so here is one block with its adapter, to replace with your own."
        )
        return {STARTER: starter, SETTINGS: _adapter_settings(f"python {STARTER}")}, lines
    lines += [f"Found {block['type']} in {block['sources'][0]}" for block in blocks[:_MOST_LISTED]]
    lines += [f"Found {len(blocks) - _MOST_LISTED} more"] if blocks[_MOST_LISTED:] else []
    if blocks[0]["description"]["format"] == "numpydoc":
        lines.append("The draft manifest has each constructor's parameters as they are today, and no ports.")
    else:
        lines.append("The draft manifest repeats what the descriptions say, so it cannot prove them right.")
    text = json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"
    return {MANIFEST: text, SETTINGS: _WITH_MANIFEST}, lines
