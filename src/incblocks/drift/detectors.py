"""The three drift detectors: their options, and their statistics as properties."""

import math
from collections.abc import Sequence
from typing import Any

from incblocks.drift.base import DriftDetector, DriftStatus, read_thresholds, shared_options
from incblocks.errors import OptionError
from incblocks.kernels.detectors import ddm, hddm
from incblocks.kernels.elementary import log
from incblocks.kernels.rows import LARGEST
from incblocks.learners.options import number_between, one_of, whole_number

__all__ = ["DDM", "HDDMA", "HDDMW", "DriftDetector", "DriftStatus", "HoeffdingDetector", "drift_detector"]


class DDM(DriftDetector, learner=True):
    """The drift detection method: it alarms when the mean moves some standard deviations from its best."""

    def __init__(
        self,
        *,
        alternative: str = "greater",
        input_type: str = "binary",
        warmup_period: int = 30,
        drift_threshold: float = 3.0,
        warning_threshold: float = 2.0,
        convention: str = "matlab",
    ) -> None:
        options = shared_options(input_type, warmup_period, convention)
        options["alternative"] = one_of("alternative", alternative, ("greater", "less"))
        options |= read_thresholds(drift_threshold, warning_threshold, LARGEST, higher_is_stricter=True)
        method = ddm.Ddm(
            **options,
            direction=1.0 if alternative == "greater" else -1.0,
            first_tested=options["warmup_period"] - (convention == "moa"),
            is_unbiased=convention == "matlab",
        )
        super().__init__(options, method)

    @property
    def mean(self) -> float:
        return float(self._method.value_mean)

    @property
    def variance(self) -> float:
        return ddm.variance_of_values(self._method)

    @property
    def standard_deviation(self) -> float:
        return ddm.deviation_of_mean(self._method)

    @property
    def optimal_mean(self) -> float:
        return float(self._method.optimal_mean)

    @property
    def optimal_standard_deviation(self) -> float:
        return float(self._method.optimal_deviation)

    def _is_consistent(self) -> bool:
        method: ddm.Ddm = self._method
        has_weight, has_optimum = method.value_weight > 0, not math.isnan(method.optimal_mean)
        return has_weight == (method.num_values > 0) and has_optimum != math.isnan(method.optimal_deviation)


class HoeffdingDetector(DriftDetector):
    """It alarms when the means before and after a cut differ by more than Hoeffding's bound."""

    def __init__(
        self,
        options: dict[str, Any],
        alternative: str,
        drift_threshold: float,
        warning_threshold: float,
        input_bounds: Sequence[float] | None,
        estimation_period: int,
    ) -> None:
        options["alternative"] = one_of("alternative", alternative, ("greater", "less", "unequal"))
        options |= read_thresholds(drift_threshold, warning_threshold, 1, higher_is_stricter=False)
        options["input_bounds"] = bounds = _read_bounds(input_bounds, options["input_type"])
        period = whole_number("estimation_period", estimation_period, 0 if bounds else 2)
        options["estimation_period"] = 0 if bounds else period
        drift, warning = options["drift_threshold"], options["warning_threshold"]
        forgetting = options.get("forgetting_factor", 0.0)
        # MOA and River halve the level for the plain average, and MATLAB's convention for two sides.
        is_halved = alternative == "unequal" if options["convention"] == "matlab" else not forgetting
        share = 0.5 if is_halved else 1.0
        method = hddm.Hddm(
            watches_rise=alternative != "less",
            watches_fall=alternative != "greater",
            warmup_period=options["warmup_period"],
            estimation_period=options["estimation_period"],
            given_range=bounds[1] - bounds[0] if bounds else 0.0,
            forgetting_factor=forgetting,
            first_squares=forgetting**2 + (1 - forgetting) ** 2 if options["convention"] == "river" else 1.0,
            # At a level of 0 the cut would move with every value, and silence the warnings too.
            cut_factor=_bound_factor(drift or warning),
            drift_factor=_bound_factor(share * drift),
            warning_factor=_bound_factor(share * warning),
        )
        super().__init__(options, method)

    @property
    def test_method(self) -> str:
        return "ewma" if self._method.forgetting_factor else "average"

    @property
    def estimation_period(self) -> int:
        return int(self._options["estimation_period"])

    @property
    def input_bounds(self) -> tuple[float, float]:
        if hddm.is_estimating_bounds(self._method):
            return (-math.inf, math.inf)
        low, high = self._options["input_bounds"] or (self._method.lowest_value, self._method.highest_value)
        return (low, high)

    @property
    def is_warm(self) -> bool:
        return super().is_warm and not hddm.is_estimating_bounds(self._method)

    @property
    def mean(self) -> float:
        return float(self._method.summary_means[hddm.ALL])

    @property
    def hoeffding_bound(self) -> float:
        return self._summary(hddm.ALL)[1]

    @property
    def cut_mean(self) -> float:
        return self._summary(self._shown_cut())[0]

    @property
    def cut_hoeffding_bound(self) -> float:
        return self._summary(self._shown_cut())[1]

    @property
    def post_cut_mean(self) -> float:
        return self._summary(self._shown_cut() + 1)[0]

    @property
    def post_cut_hoeffding_bound(self) -> float:
        return self._summary(self._shown_cut() + 1)[1]

    def _summary(self, index: int) -> tuple[float, float]:
        method: hddm.Hddm = self._method
        if not method.summary_weights[index]:
            return math.nan, math.nan
        bound = hddm.hoeffding_bound(method, method.summary_squares[index], method.cut_factor)
        return float(method.summary_means[index]), bound

    def _shown_cut(self) -> int:
        """The cut of the one side that is watched, or of the side that is nearer to its bound."""
        method: hddm.Hddm = self._method
        if self.alternative != "unequal":
            return hddm.RISE_CUT if method.watches_rise else hddm.FALL_CUT

        def nearness(cut: int, direction: float) -> float:
            if not method.summary_weights[cut + 1]:
                return -math.inf
            return hddm.shift_at_cut(method, cut, direction) / hddm.shift_bound(method, cut, 1.0)

        return (
            hddm.FALL_CUT if nearness(hddm.FALL_CUT, -1.0) > nearness(hddm.RISE_CUT, 1.0) else hddm.RISE_CUT
        )

    def _is_consistent(self) -> bool:
        method: hddm.Hddm = self._method
        return bool(
            method.lowest_value <= method.highest_value
            and (method.num_values > 0) == (method.summary_weights[hddm.ALL] > 0)
            and not (method.num_values and hddm.is_estimating_bounds(method))
            and method.summary_squares[method.summary_weights > 0].all()
        )


class HDDMA(HoeffdingDetector, learner=True):
    """The Hoeffding drift detection method on plain averages, which suits an abrupt drift."""

    def __init__(
        self,
        *,
        alternative: str = "greater",
        input_type: str = "binary",
        warmup_period: int = 30,
        drift_threshold: float = 0.001,
        warning_threshold: float = 0.005,
        input_bounds: Sequence[float] | None = None,
        estimation_period: int = 100,
        convention: str = "matlab",
    ) -> None:
        options = shared_options(input_type, warmup_period, convention)
        super().__init__(
            options, alternative, drift_threshold, warning_threshold, input_bounds, estimation_period
        )


class HDDMW(HoeffdingDetector, learner=True):
    """The Hoeffding drift detection method on exponentially weighted averages, which suits a gradual drift."""

    _takes_weights = False

    def __init__(
        self,
        *,
        alternative: str = "greater",
        input_type: str = "binary",
        warmup_period: int = 30,
        drift_threshold: float = 0.001,
        warning_threshold: float = 0.005,
        forgetting_factor: float = 0.05,
        input_bounds: Sequence[float] | None = None,
        estimation_period: int = 100,
        convention: str = "matlab",
    ) -> None:
        options = shared_options(input_type, warmup_period, convention)
        options["forgetting_factor"] = number_between("forgetting_factor", forgetting_factor, 0, 1)
        if not forgetting_factor:
            raise OptionError("forgetting_factor must be above 0: it is the weight of the newest value")
        super().__init__(
            options, alternative, drift_threshold, warning_threshold, input_bounds, estimation_period
        )

    @property
    def forgetting_factor(self) -> float:
        return float(self._options["forgetting_factor"])


METHODS: dict[str, type[DDM | HDDMA | HDDMW]] = {"ddm": DDM, "hddma": HDDMA, "hddmw": HDDMW}


def drift_detector(name: str = "hddma", **options: Any) -> DriftDetector:
    """A detector by the name of its method, in either case."""
    method = METHODS[one_of("name", name.lower() if isinstance(name, str) else name, METHODS)]
    return method(**options)


def _read_bounds(bounds: Any, input_type: str) -> list[float] | None:
    if bounds is None:
        return [0.0, 1.0] if input_type == "binary" else None
    try:
        low, high = bounds
    except (TypeError, ValueError):
        raise OptionError(f"input_bounds must be two numbers, not {bounds!r:.60}") from None
    low, high = (number_between("each of input_bounds", end, -LARGEST, LARGEST) for end in (low, high))
    if low >= high:
        raise OptionError(f"the first of input_bounds must be below the second, not {bounds!r}")
    if input_type == "binary" and (low, high) != (0, 1):
        raise OptionError(f'input_bounds other than (0, 1) need input_type="continuous", and are {bounds!r}')
    return [low, high]


def _bound_factor(level: float) -> float:
    # Our own logarithm, so that a saved detector alarms at the same value on every platform.
    return math.sqrt(abs(log(level)) / 2)
