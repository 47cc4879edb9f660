"""Times contestants in turn, so that a busy moment on the machine falls on all of them."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from bench.streams import Stream

_TRIAL_ROWS = 100
_SECONDS_A_PASS = 0.1
_SECONDS_TO_LEARN = 1.5
# A pass as long as this evens out the machine's busy moments by itself, and is not repeated.
_LONG_SECONDS = 1.0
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


def in_process(prepare: Callable[[Stream], Callable[[], Any]], least_rows: int = 0) -> Contestant:
    """What `prepare` returns makes a pass, and gives its loss, or its predictions for the last rows."""

    @contextlib.contextmanager
    def contestant(stream: Stream) -> Iterator[Run]:
        part = stream.first(max(_TRIAL_ROWS, 10 * stream.num_classes))
        run = prepare(part)
        # The first pass compiles, and warms the caches.
        run()
        # A slow contestant gets only the start of the stream, but enough of it to learn from.
        while (last := _timed(part, run)).rows < len(stream):
            is_enough = last.seconds > (_SECONDS_A_PASS if last.has_learned else _SECONDS_TO_LEARN)
            if is_enough and last.rows >= least_rows:
                break
            wanted = int(1.5 * _SECONDS_A_PASS * last.rows_per_second)
            part = stream.first(max(wanted, least_rows, 2 * last.rows))
            run = prepare(part)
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
        best = [run() for run in runs]
        for _ in range(rounds - 1):
            for place, run in enumerate(runs):
                if best[place].seconds < _LONG_SECONDS:
                    best[place] = min(best[place], run(), key=lambda one: one.seconds)
    return dict(zip(contestants, best, strict=True))
