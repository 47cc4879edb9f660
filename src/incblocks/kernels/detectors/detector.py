"""A drift detector: a method's statistics, and the status that they gave."""

from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.clearing import clear
from incblocks.kernels.runtime.marks import generic, inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats, Ints, Record, learned, option, part

STABLE = 0
WARNING = 1
DRIFT = 2
# In place of a status: no value has counted yet, or one cannot be used.
NO_VERDICT = -1
REFUSED = -2


class Detector(Record):
    """`clear` is its reset."""

    is_binary: bool = option()
    status: int = learned()
    previous_status: int = learned()
    method: Record = part()


@generic
def observe(method: Record, value: float, weight: float) -> int:
    """Add a value to the statistics, and return the status that it gives."""
    return STABLE


@inline_kernel
def counts(value: float, weight: float) -> bool:
    return value == value and weight > 0.0


@inline_kernel
def judge(detector: Detector, verdict: int, value: float, weight: float) -> int:
    """A chunk's verdict after one more value: a drift anywhere in it stands, and otherwise the last value decides."""
    if not counts(value, weight):
        return verdict
    status = observe(detector.method, value, weight)
    return DRIFT if verdict == DRIFT else status


@inline_kernel
def conclude(detector: Detector, verdict: int) -> int:
    if verdict != NO_VERDICT:
        detector.previous_status = detector.status
        detector.status = verdict
    return detector.status


@kernel
def watch(detector: Detector, values: Floats, count: int) -> int:
    """Feed the first `count` values as one chunk. None is refused: NaN is skipped, and a huge one is capped."""
    verdict = NO_VERDICT
    for i in range(count):
        value = LARGEST if values[i] > LARGEST else (-LARGEST if values[i] < -LARGEST else values[i])
        verdict = judge(detector, verdict, value, 1.0)
    return conclude(detector, verdict)


@inline_kernel
def is_refused(detector: Detector, value: float) -> bool:
    if detector.is_binary:
        return value == value and value != 0.0 and value != 1.0
    return abs(value) > LARGEST


@kernel
def first_refused(detector: Detector, values: Floats) -> int:
    """The index of the first value that cannot be used, or -1."""
    # The usual answer comes from a loop with no way out, which is vectorised.
    found = 0
    for i in range(values.shape[0]):
        found = 1 if is_refused(detector, values[i]) else found
    if found == 0:
        return -1
    for i in range(values.shape[0]):
        if is_refused(detector, values[i]):
            return i
    return -1


@kernel
def watch_value(detector: Detector, value: float) -> int:
    if is_refused(detector, value):
        return REFUSED
    return conclude(detector, judge(detector, NO_VERDICT, value, 1.0))


@inline_kernel
def weight_at(weights: Floats, i: int) -> float:
    return weights[i] if weights.shape[0] > 0 else 1.0


@kernel
def watch_weighted(detector: Detector, values: Floats, weights: Floats) -> int:
    verdict = NO_VERDICT
    for i in range(values.shape[0]):
        verdict = judge(detector, verdict, values[i], weight_at(weights, i))
    return conclude(detector, verdict)


@kernel
def watch_each(detector: Detector, values: Floats, weights: Floats, statuses: Ints) -> None:
    """Each value as a chunk of its own, with a reset after each drift."""
    count = values.shape[0]
    i = 0
    while i < count:
        status = NO_VERDICT
        # Every turn of this loop writes the statistics, which lets them stay in registers.
        while i < count and status != DRIFT and counts(values[i], weight_at(weights, i)):
            status = conclude(detector, observe(detector.method, values[i], weight_at(weights, i)))
            statuses[i] = status
            i += 1
        if i < count and status != DRIFT:
            statuses[i] = detector.status
            i += 1
        if detector.status == DRIFT:
            clear(detector)
