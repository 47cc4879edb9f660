"""Builds and runs exports with the tools that are installed here."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from incblocks.errors import ExportError
from incblocks.export.rendering import render_folder
from incblocks.export.targets import TARGETS

_FLAGS = ("CFLAGS", "CXXFLAGS", "RUSTFLAGS")
_END_OF_RUN = "#\n"


def missing_toolchain(to: str) -> str | None:
    missing = [program for program in ("make", *_programs(to)) if not shutil.which(program)]
    return f"{' and '.join(missing)} cannot be found on the PATH" if missing else None


def toolchain_facts(to: str) -> list[object]:
    """Its versions and settings, any of which could change what an export prints."""
    versions = [
        subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True).stdout
        for program in _programs(to)
    ]
    settings = [os.environ.get(variable) for variable in (*_FLAGS, *TARGETS[to].programs)]
    return [*versions, *settings]


def run_batch(exports: dict[str, dict[str, str]], to: str) -> list[str]:
    """Build the exports together, with warnings as errors, and give what each prints for its own rows.csv."""
    if not exports:
        return []
    files = render_folder(f"batch/{to}", {"names": list(exports)})
    files |= {f"{name}/{file}": text for name, export in exports.items() for file, text in export.items()}
    with tempfile.TemporaryDirectory(prefix="incblocks-") as folder:
        for file, text in files.items():
            Path(folder, file).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, file).write_text(text, encoding="utf-8")
        # A make that called us has its own job slots and options, which are not for this one.
        environment = {
            key: value for key, value in os.environ.items() if key not in ("MAKEFLAGS", "MFLAGS", "MAKELEVEL")
        }
        command = ["make", "-s", f"-j{os.cpu_count() or 1}", "run"]
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    printed = done.stdout.split(_END_OF_RUN)[:-1]
    if done.returncode or len(printed) != len(exports):
        raise ExportError(f"the exported code failed to build or run:\n{done.stderr[-3000:]}")
    return printed


def _programs(to: str) -> list[str]:
    return [
        shlex.split(os.environ.get(variable) or usual)[0] for variable, usual in TARGETS[to].programs.items()
    ]
