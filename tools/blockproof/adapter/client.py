"""A running adapter, and the two things that it can be asked."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from threading import Event
from typing import Any, Self

from blockproof.adapter.messages import Job, Outcome, parse_outcome, parse_reply, request_line
from blockproof.adapter.transport import LineProcess
from blockproof.errors import BlockproofError
from blockproof.manifest import Manifest
from blockproof.manifest_reader import parse_manifest

# Keeps a large library's lines short, and its requests well inside the timeout.
JOBS_PER_REQUEST = 100


class Adapter:
    """A context manager: on leaving it, the adapter and its children are gone."""

    def __init__(self, command: str, folder: Path, timeout: float, cancelled: Event | None = None) -> None:
        self._folder = folder
        self._timeout = timeout
        self._ids = count(1)
        self._process = LineProcess(command, folder, cancelled)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self.close(gently=error_type is None)

    @property
    def is_closed(self) -> bool:
        return self._process.is_closed

    def close(self, *, gently: bool) -> None:
        self._process.close(gently=gently)

    def describe(self) -> Manifest:
        document = self._ask("describe", "manifest", self._timeout)
        return parse_manifest(document, self._folder, f"the manifest from {self._process.name}")

    def run(self, jobs: Sequence[Job]) -> list[Outcome]:
        outcomes = []
        for start in range(0, len(jobs), JOBS_PER_REQUEST):
            outcomes += self.run_batch(jobs[start : start + JOBS_PER_REQUEST], self._timeout)
        return outcomes

    def run_batch(self, jobs: Sequence[Job], timeout: float) -> list[Outcome]:
        """All in one request."""
        sender = self._process.name
        results = self._ask("run", "results", timeout, jobs=[job.to_json() for job in jobs])
        if len(results) != len(jobs):
            raise BlockproofError(f"{sender} sent {len(results)} results for {len(jobs)} jobs")
        return [parse_outcome(*pair, sender) for pair in zip(results, jobs, strict=True)]

    def _ask(self, command: str, key: str, timeout: float, **body: Any) -> Any:
        request_id = next(self._ids)
        line = self._process.exchange(request_line(request_id, command, **body), timeout)
        return parse_reply(line, request_id, key, self._process.name)
