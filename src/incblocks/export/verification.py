"""Answers the adapter protocol's jobs by exporting, compiling and running them, a batch at a time.

What a job's code printed is cached, under a hash of everything that could change it.
"""

import contextlib
import functools
import hashlib
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

from incblocks.blocks.core.declarations import TOO_LARGE
from incblocks.diagram.jobs import Job
from incblocks.errors import ExportError, LimitError
from incblocks.export.diagram_interface import diagram_interface
from incblocks.export.rendering import render, with_name
from incblocks.export.targets import TARGETS
from incblocks.export.toolchain import missing_toolchain, run_batch, toolchain_facts
from incblocks.files import cache_folder, write_atomically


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


def _result(job: Job, printed: str) -> dict[str, Any]:
    rows = [line.split(",") for line in printed.splitlines()]
    status = int(rows.pop()[1]) if rows and rows[-1][0] == "refused" else 0
    outputs = np.array(rows, dtype=np.float64).reshape(len(rows), job.program.output_width)
    refusal = job.program.refusal(status, len(rows), job.program.lowered.order[0]) if status else None
    return job.result(outputs, refusal) | {"stage": "target"}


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
    return hashlib.sha256(
        repr((to, sources, sys.version, np.__version__, toolchain_facts(to))).encode()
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
