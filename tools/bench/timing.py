"""Times contestants in turn, so that a busy moment on the machine falls on all of them."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from bench.streams import Stream

_TRIAL_ROWS = 500
_SECONDS_A_PASS = 0.15
_SECONDS_TO_LEARN = 3
_LEARNED_BELOW = 0.95


class Pass(NamedTuple):
    """One pass of a new model over a stream."""

    rows: int
    seconds: float
    # The error rate or the mean squared error, and what it would be with nothing learned.
    loss: float
    trivial_loss: float

    @property
    def rows_per_second(self) -> float:
        return self.rows / self.seconds

    @property
    def has_learned(self) -> bool:
        return self.loss < _LEARNED_BELOW * self.trivial_loss


Run = Callable[[], Pass]
# Given a stream, it builds its inputs in its own form, and holds what it needs for as long as it runs.
Contestant = Callable[[Stream], contextlib.AbstractContextManager[Run]]


class Race(NamedTuple):
    job: str
    interface: str
    size: str
    new_stream: Callable[[], Stream]
    ours: Contestant
    peers: Mapping[str, Contestant]


def in_process(prepare: Callable[[Stream], Callable[[], Any]], least_rows: int = _TRIAL_ROWS) -> Contestant:
    """What `prepare` returns makes a pass, and gives its loss, or its predictions for the last rows."""

    @contextlib.contextmanager
    def contestant(stream: Stream) -> Iterator[Run]:
        trial = stream.first(_TRIAL_ROWS)
        run = prepare(trial)
        # The first pass compiles, and warms the caches.
        speed = max(_timed(trial, run).rows_per_second for _ in range(2))
        # A slow contestant gets only the start of the stream, but enough of it to learn from.
        part = stream.first(max(int(speed * _SECONDS_A_PASS), least_rows))
        while True:
            run = prepare(part)
            first = _timed(part, run)
            if first.has_learned or len(part) == len(stream) or first.seconds > _SECONDS_TO_LEARN:
                break
            part = stream.first(2 * len(part))
        yield lambda: _timed(part, run)

    return contestant


def _timed(stream: Stream, run: Callable[[], Any]) -> Pass:
    start = time.perf_counter()
    result = run()
    seconds = time.perf_counter() - start
    return Pass(
        len(stream),
        seconds,
        result if isinstance(result, float) else stream.loss(result),
        stream.trivial_loss,
    )


def best_passes(contestants: Mapping[str, Contestant], stream: Stream, rounds: int) -> dict[str, Pass]:
    with contextlib.ExitStack() as stack:
        runs = [stack.enter_context(contestant(stream)) for contestant in contestants.values()]
        passes = zip(*([run() for run in runs] for _ in range(rounds)), strict=True)
        best = [min(column, key=lambda one: one.seconds) for column in passes]
    return dict(zip(contestants, best, strict=True))
