"""Answers the adapter protocol's jobs by exporting, compiling and running them, a batch at a time.

What a job's code printed is cached, under a hash of everything that could change it.
"""

import contextlib
import functools
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from incblocks.blocks.core.declarations import TOO_LARGE
from incblocks.diagram.jobs import Job
from incblocks.errors import ExportError, LimitError
from incblocks.export.diagram_interface import diagram_interface
from incblocks.export.rendering import render, render_folder, with_name
from incblocks.export.targets import TARGETS
from incblocks.files import cache_folder, write_atomically

_FLAGS = ("CFLAGS", "CXXFLAGS", "RUSTFLAGS")
_END_OF_RUN = "#\n"


def missing_toolchain(to: str) -> str | None:
    missing = [program for program in ("make", *_programs(to)) if not shutil.which(program)]
    return f"{' and '.join(missing)} cannot be found on the PATH" if missing else None


def run_in_target(accepted: list[Job | dict[str, Any]], to: str) -> list[dict[str, Any]]:
    """A result for each job. One that was refused before its first step never reaches the target."""
    if reason := missing_toolchain(to):
        raise ExportError(reason)
    jobs = {job: _key(job, to) for job in accepted if isinstance(job, Job)}
    printed = {key: text for key in jobs.values() if (text := _cached(key)) is not None}
    pending: dict[str, dict[str, str]] = {}
    too_large: dict[Job, dict[str, Any]] = {}
    for job, key in list(jobs.items()):
        try:
            if key not in printed and key not in pending:
                pending[key] = _files(job, f"case_{len(pending)}", to)
        except LimitError as error:
            too_large[job] = {
                "status": "refused",
                "code": TOO_LARGE.code,
                "reason": str(error),
                "stage": "export",
            }
            del jobs[job]
    exports = {f"case_{number}": files for number, files in enumerate(pending.values())}
    for key, text in zip(pending, run_batch(exports, to), strict=True):
        printed[key] = text
        _keep(key, text)
    results = {job: _result(job, printed[key]) for job, key in jobs.items()} | too_large
    plainest_last = sorted(jobs, key=lambda job: len(job.request.get("configs", {})))[::-1]
    for job in {job.request["block"]: job for job in plainest_last}.values():
        results[job]["source"] = _source(job, jobs[job], to)
    return [results[job] if isinstance(job, Job) else job | {"stage": "export"} for job in accepted]


def _source(job: Job, key: str, to: str) -> dict[str, str]:
    """A sample of a block's code, for its page."""
    name = f"{job.request['block'].rpartition('/')[2].lower()}_diagram"
    file = with_name(TARGETS[to].main_file, name)
    text = _cached(f"{key}-source")
    if text is None:
        text = render(diagram_interface(job.program, name), to)[file]
        _keep(f"{key}-source", text)
    return {"file": file, "text": text}


def _files(job: Job, name: str, to: str) -> dict[str, str]:
    rows = "".join(",".join(map(repr, row)) + "\n" for row in job.inputs.tolist())
    return render(diagram_interface(job.program, name), to) | {"rows.csv": rows}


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


def _result(job: Job, printed: str) -> dict[str, Any]:
    rows = [line.split(",") for line in printed.splitlines()]
    status = int(rows.pop()[1]) if rows and rows[-1][0] == "refused" else 0
    outputs = np.array(rows, dtype=np.float64).reshape(len(rows), job.program.output_width)
    refusal = job.program.refusal(status, len(rows), job.program.lowered.order[0]) if status else None
    return job.result(outputs, refusal) | {"stage": "target"}


def _programs(to: str) -> list[str]:
    return [
        shlex.split(os.environ.get(variable) or usual)[0] for variable, usual in TARGETS[to].programs.items()
    ]


def _key(job: Job, to: str) -> str:
    digest = hashlib.sha256(_environment_digest(to) + json.dumps(job.request, sort_keys=True).encode())
    # The state too, since a config may name a file.
    for owner, field in job.program.lowered.state.walk():
        digest.update(np.asarray(getattr(owner, field.name)).tobytes())
    return digest.hexdigest()


@functools.cache
def _environment_digest(to: str) -> bytes:
    """This package's source, what it runs on, the toolchain and its flags."""
    package = Path(__file__).parent.parent
    sources = [
        (path.relative_to(package).as_posix(), path.read_bytes())
        for path in sorted(package.rglob("*"))
        if path.suffix in (".py", ".j2")
    ]
    versions = [
        subprocess.run([program, "--version"], stdin=subprocess.DEVNULL, capture_output=True).stdout
        for program in _programs(to)
    ]
    settings = [os.environ.get(variable) for variable in (*_FLAGS, *TARGETS[to].programs)]
    return hashlib.sha256(
        repr((to, sources, sys.version, np.__version__, versions, settings)).encode()
    ).digest()


def _cached(key: str) -> str | None:
    try:
        return (cache_folder() / "exports" / key).read_text(encoding="utf-8")
    except OSError:
        return None


def _keep(key: str, text: str) -> None:
    with contextlib.suppress(OSError):
        for folder in (cache_folder(), cache_folder() / "exports"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(cache_folder() / "exports" / key, text.encode())
