"""Getting an answer to every job from an adapter that may crash or hang on any of them."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Self

from blockproof.adapter.client import Adapter
from blockproof.adapter.messages import Job, Outcome, Unsupported
from blockproof.adapter.transport import AdapterTimeoutError
from blockproof.conformance.verdicts import Answer, Unanswered, Verdict
from blockproof.errors import BlockproofError
from blockproof.manifest import Manifest

DEFAULT_BATCH_SIZE = 500
# A batch is given the timeout, and as much again for each this many jobs.
JOBS_PER_TIMEOUT = 30
# A batch that crashed is split into groups of this size, so that an adapter that compiles keeps some batching.
GROUP_SIZE = 20
# How much is borne from an adapter before it has run anything; the second also holds for each block.
MAX_CRASHES = 12
MAX_HANGS = 3

_Answers = Iterator[tuple[int, Answer]]


@dataclass(frozen=True)
class Launch:
    """How to run an adapter. ``timeout`` is for one job. ``cancelled`` is how Ctrl-C reaches another thread."""

    command: str
    folder: Path
    timeout: float
    batch_size: int = DEFAULT_BATCH_SIZE
    cancelled: Event | None = None


class Runner:
    """A context manager that restarts the adapter after each failure, and leaves no process behind."""

    def __init__(self, launch: Launch, progress: Callable[[str], None] = lambda text: None) -> None:
        self.notes: list[str] = []
        self.problems: list[str] = []
        self._launch = launch
        self._progress = progress
        self._adapter: Adapter | None = None
        self._blocks_run: set[str] = set()
        self._crashes = 0
        self._hangs: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._stop(gently=error_type is None)

    def describe(self) -> Manifest:
        return self._running().describe()

    def answers(self, jobs: Sequence[Job]) -> list[Answer]:
        found = dict(self.each_answer(jobs))
        return [found[index] for index in range(len(jobs))]

    def each_answer(self, jobs: Sequence[Job]) -> _Answers:
        """Each job's index and answer, as they come. Jobs go alone until one has run, to find a dead adapter soon."""
        waiting = set(range(len(jobs)))
        for index in _varied(jobs, range(len(jobs))):
            if self._blocks_run:
                break
            waiting.remove(index)
            yield index, self._alone(jobs[index])
        yield from self._in_batches(jobs, sorted(waiting), self._launch.batch_size)

    def _in_batches(self, jobs: Sequence[Job], indices: Sequence[int], size: int) -> _Answers:
        for start in range(0, len(indices), size):
            batch = indices[start : start + size]
            if len(batch) == 1:
                yield batch[0], self._alone(jobs[batch[0]])
                continue
            outcomes = self._request([jobs[index] for index in batch])
            if isinstance(outcomes, Unanswered):
                yield from self._isolate(jobs, batch, outcomes)
            else:
                yield from zip(batch, outcomes, strict=True)

    def _isolate(self, jobs: Sequence[Job], batch: Sequence[int], failure: Unanswered) -> _Answers:
        event = f"a batch of {len(batch)} jobs {failure.verdict.words}"
        self._progress(f"{event}: looking for the job that caused it")
        # Each further round would wait out another timeout, so after a hang every job goes alone.
        in_groups = failure.verdict is Verdict.CRASHED and len(batch) > GROUP_SIZE
        order, size = (batch, GROUP_SIZE) if in_groups else (_varied(jobs, batch), 1)
        explained = False
        for index, answer in self._in_batches(jobs, order, size):
            explained |= isinstance(answer, Unanswered)
            yield index, answer
        if not explained:
            # A batch may just be slow, but a crash is a fault even when no one job causes it.
            remarks = self.problems if failure.verdict is Verdict.CRASHED else self.notes
            remarks.append(f"{event}, but none of them did so in a smaller one: {failure.message}")

    def _alone(self, job: Job) -> Answer:
        if reason := self._why_give_up(job.block):
            return Unanswered(Verdict.NOT_RUN, reason)
        outcomes = self._request([job])
        if not isinstance(outcomes, Unanswered):
            return outcomes[0]
        self._hangs[job.block] += outcomes.verdict is Verdict.TIMED_OUT
        self._crashes += outcomes.verdict is Verdict.CRASHED
        return outcomes

    def _why_give_up(self, block: str) -> str | None:
        if not self._blocks_run and self._crashes >= MAX_CRASHES:
            return f"given up: the adapter crashed {MAX_CRASHES} times and ran nothing"
        if not self._blocks_run and self._hangs.total() >= MAX_HANGS:
            return f"given up: the adapter timed out {MAX_HANGS} times and ran nothing"
        if block not in self._blocks_run and self._hangs[block] >= MAX_HANGS:
            return f"given up: the adapter timed out {MAX_HANGS} times on this block and never ran it"
        return None

    def _request(self, jobs: Sequence[Job]) -> list[Outcome] | Unanswered:
        timeout = self._launch.timeout * (1 + (len(jobs) - 1) / JOBS_PER_TIMEOUT)
        try:
            outcomes = self._running().run_batch(jobs, timeout)
        except BlockproofError as error:
            self._stop(gently=False)
            hung = isinstance(error, AdapterTimeoutError)
            return Unanswered(Verdict.TIMED_OUT if hung else Verdict.CRASHED, str(error))
        pairs = zip(jobs, outcomes, strict=True)
        self._blocks_run |= {job.block for job, outcome in pairs if not isinstance(outcome, Unsupported)}
        return outcomes

    def _running(self) -> Adapter:
        if self._adapter is None:
            launch = self._launch
            self._adapter = Adapter(launch.command, launch.folder, launch.timeout, launch.cancelled)
        return self._adapter

    def _stop(self, *, gently: bool) -> None:
        if self._adapter is not None:
            self._adapter.close(gently=gently)
        self._adapter = None


def _varied(jobs: Sequence[Job], indices: Sequence[int]) -> list[int]:
    """Blocks in turn, and neighbours apart, so that one fault does not look like a dead adapter."""
    turns: Counter[str] = Counter()
    places = {}
    for index in sorted(indices, key=lambda index: zlib.crc32(str(index).encode())):
        turns[jobs[index].block] += 1
        places[index] = turns[jobs[index].block]
    return sorted(places, key=places.__getitem__)
