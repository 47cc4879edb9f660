"""Which jobs are run through which interfaces, at which sizes, and against whom."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from sklearn.pipeline import make_pipeline

import incblocks.river
import incblocks.sklearn
from bench import ours, peers, programs
from bench.jobs import JOBS, Job, sklearn_features
from bench.streams import Stream
from bench.timing import Contestant, Race

CHUNK = 50
FRAME = 1000
BY_ROW, BY_CHUNK, WHOLE_STREAM = "one row a call", f"chunks of {CHUNK}", "`ib.evaluate`"
_MOST_CELLS = 12_000_000
_MAIN_JOBS = (
    "Naive Bayes",
    "Linear classifier, SGD",
    "Linear classifier, scale-invariant",
    "Linear regressor, SGD",
    "Kernel classifier",
    "ECOC, one against all",
    "ECOC, one against one",
    "Network regressor, FreeRex",
)


class Size(NamedTuple):
    predictors: int
    # None for the job's usual number.
    classes: int | None = None
    length: int = 1

    def __str__(self) -> str:
        classes = f", {self.classes} classes" if self.classes else ""
        return f"{self.predictors:,}{classes}" + (f", {self.length}× as long" if self.length > 1 else "")


USUAL_SIZES = (Size(8), Size(60))
OTHER_SIZES = (Size(3), Size(137), Size(1000), Size(8, 2), Size(23, 11), Size(60, 50), Size(8, length=10))


def races(rows: int) -> Iterator[tuple[Race, Job, Size]]:
    for size in (*USUAL_SIZES, *OTHER_SIZES):
        for job in JOBS:
            if size.classes and job.num_classes <= 2:
                continue
            length = min(rows, _MOST_CELLS // size.predictors) * size.length
            new_stream = partial(
                _stream, job.new_stream, length, size.predictors, size.classes or job.num_classes
            )
            entries = list(_learning(job, size))
            if job.name in _MAIN_JOBS and size in USUAL_SIZES:
                entries += [*_other_interfaces(job), *_predicting(job)]
            for interface, contestant, rivals in entries:
                if rivals and (size.length == 1 or interface == WHOLE_STREAM):
                    yield Race(job.name, interface, str(size), new_stream, contestant, rivals), job, size


@lru_cache(maxsize=1)
def _stream(new_stream: Callable[[int, int, int], Stream], *sizes: int) -> Stream:
    return new_stream(*sizes)


Entry = tuple[str, Contestant, dict[str, Contestant]]


def _sklearn(job: Job, size: int, as_frames: bool = False) -> dict[str, Contestant]:
    if not job.sklearn:
        return {}
    expansion = sklearn_features if job.num_features else None
    return {
        "scikit-learn": peers.sklearn(
            job.sklearn, 1 if job.sklearn_by_row_only else size, expansion, as_frames
        )
    }


def _by_row(job: Job) -> dict[str, Contestant]:
    rivals = {"River": peers.river(job.river)} if job.river else {}
    if job.vowpal is not None:
        rivals["Vowpal Wabbit"] = peers.vowpal_calls(job.vowpal)
    return rivals


def _whole_stream(job: Job) -> dict[str, Contestant]:
    rivals: dict[str, Contestant] = {}
    if learner := job.moa:
        rivals["MOA"] = lambda stream: programs.moa(learner(stream), job.num_features)(stream)
    if job.vowpal is not None:
        rivals["Vowpal Wabbit"] = peers.vowpal_file(job.vowpal)
    return rivals or _by_row(job) or _sklearn(job, 1)


def _learning(job: Job, size: Size) -> Iterator[Entry]:
    # scikit-learn takes 0.3 ms a call, so it can lead only where the others are slow or absent.
    slow = _sklearn(job, 1) if size.predictors > 100 or not _by_row(job) else {}
    yield BY_ROW, ours.calls(job.ours, 1), _by_row(job) | slow
    rivals = _sklearn(job, CHUNK)
    if job.river and job.river_takes_chunks:
        rivals["River"] = peers.river_chunks(job.river, CHUNK)
    yield BY_CHUNK, ours.calls(job.ours, CHUNK), rivals or _by_row(job)
    yield WHOLE_STREAM, ours.evaluate(job.ours), _whole_stream(job)


def _wrapped(module: Any, job: Job, stream: Stream) -> Any:
    wrapper = module.Classifier if stream.num_classes else module.Regressor
    return wrapper(job.ours(stream), *([range(stream.width)] if module is incblocks.river else []))


def _other_interfaces(job: Job) -> Iterator[Entry]:
    frames = ours.calls(job.ours, FRAME, as_frames=True)
    yield "frames of 1,000", frames, _sklearn(job, FRAME, as_frames=True)
    yield "frames of 1,000, against arrays", frames, {"incblocks": ours.calls(job.ours, FRAME)}
    yield "River wrapper", peers.river(partial(_wrapped, incblocks.river, job)), _by_row(job)
    yield (
        "scikit-learn wrapper",
        peers.sklearn(partial(_wrapped, incblocks.sklearn, job), CHUNK),
        _sklearn(job, CHUNK),
    )
    if blocks := job.blocks:
        evaluate = {"incblocks": ours.evaluate(job.ours)}
        yield (
            "a diagram, against `ib.evaluate`",
            lambda stream: ours.diagram(*blocks(stream))(stream),
            evaluate,
        )
    for to, language in programs.LANGUAGES.items():
        if to == "c" or job.name == _MAIN_JOBS[0]:
            yield f"exported {language}", programs.exported(job.ours, to), _whole_stream(job)


def _predicting(job: Job) -> Iterator[Entry]:
    def our_model(stream: Stream) -> Any:
        return job.ours(stream).fit(stream.X[:5000], stream.y[:5000])

    def their_model(stream: Stream) -> Any:
        assert job.sklearn
        model = job.sklearn(stream)
        return (make_pipeline(sklearn_features(stream), model) if job.num_features else model).fit(
            stream.X[:5000], stream.y[:5000]
        )

    if job.river:
        yield (
            "`predict`, one row",
            ours.predicting(our_model, 1),
            {"River": peers.river_predicting(job.river)},
        )
    for interface, size in ((f"`predict`, {BY_CHUNK}", CHUNK), ("`predict`, all at once", ours.WHOLE)):
        yield (
            interface,
            ours.predicting(our_model, size),
            {"scikit-learn": ours.predicting(their_model, size)},
        )
