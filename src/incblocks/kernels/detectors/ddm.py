"""The drift detection method of Gama et al. (2004), for any real values and with weights."""

from incblocks.kernels.detectors.detector import DRIFT, STABLE, WARNING, observe
from incblocks.kernels.runtime.marks import implements, inline_kernel
from incblocks.kernels.runtime.primitives import NAN, sqrt
from incblocks.kernels.runtime.records import Record, learned, option


class Ddm(Record):
    # 1 to watch for a rise, and -1 for a fall.
    direction: float = option()
    warmup_period: int = option()
    # The count from which the optimum is tracked and a warning can be given.
    first_tested: int = option()
    is_unbiased: bool = option()
    drift_threshold: float = option()
    warning_threshold: float = option()
    value_weight: float = learned()
    value_mean: float = learned(signed=True)
    # Side by side, the mean and the scatter would share a vector, and each new mean would wait for a scatter.
    num_values: int = learned()
    value_scatter: float = learned()
    optimal_mean: float = learned(start=NAN, signed=True)
    optimal_deviation: float = learned(start=NAN)


@inline_kernel
def variance_of_values(ddm: Ddm) -> float:
    if ddm.num_values < 2:
        return 0.0
    variance = ddm.value_scatter / ddm.value_weight
    return variance * float(ddm.num_values) / float(ddm.num_values - 1) if ddm.is_unbiased else variance


@inline_kernel
def deviation_of_mean(ddm: Ddm) -> float:
    """The root of the variance over the count, in one division."""
    if ddm.num_values < 2:
        return 0.0
    count = ddm.num_values - 1 if ddm.is_unbiased else ddm.num_values
    return sqrt(ddm.value_scatter / (ddm.value_weight * float(count)))


@implements(observe, Ddm)
def observe_ddm(ddm: Ddm, value: float, weight: float) -> int:
    earlier_weight = ddm.value_weight
    ddm.num_values += 1
    ddm.value_weight += weight
    gap = value - ddm.value_mean
    step = weight / ddm.value_weight * gap
    ddm.value_mean += step
    # This form of the update cannot round below zero.
    ddm.value_scatter += earlier_weight * step * gap
    if ddm.num_values < ddm.first_tested:
        return STABLE
    deviation = deviation_of_mean(ddm)
    level = ddm.direction * ddm.value_mean + deviation
    # Also true while the optimum is NaN.
    if not level > ddm.direction * ddm.optimal_mean + ddm.optimal_deviation:
        ddm.optimal_mean = ddm.value_mean
        ddm.optimal_deviation = deviation
    best = ddm.direction * ddm.optimal_mean
    if ddm.num_values >= ddm.warmup_period and level > best + ddm.drift_threshold * ddm.optimal_deviation:
        return DRIFT
    return WARNING if level > best + ddm.warning_threshold * ddm.optimal_deviation else STABLE
