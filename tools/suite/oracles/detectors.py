"""The drift detectors from their definitions, with sums in fractions and bounds in decimals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from suite.oracles.arithmetic import exceeds
from suite.oracles.rows import is_reset
from suite.signals import Configs, Signals, signal

STABLE, WARNING, DRIFT = 0, 1, 2


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


def _thresholds(configs: Configs, usual: tuple[float, float]) -> list[Decimal]:
    given = (configs.get(name, []) for name in ("Drift Threshold", "Warning Threshold"))
    return [Decimal(default if each == [] else each) for each, default in zip(given, usual, strict=True)]


@dataclass(frozen=True)
class _Average:
    """Weighted sums of 1, x and x², and the sum of the squared weights."""

    weight: Fraction = Fraction(0)
    first: Fraction = Fraction(0)
    second: Fraction = Fraction(0)
    squared_weights: Fraction = Fraction(0)

    def with_value(self, x: float, weight: float) -> "_Average":
        v, w = Fraction(x), Fraction(weight)
        return _Average(
            self.weight + w, self.first + w * v, self.second + w * v * v, self.squared_weights + w * w
        )

    @property
    def mean(self) -> Decimal:
        return _decimal(self.first / self.weight)

    @property
    def variance(self) -> Decimal:
        return _decimal(self.second / self.weight - (self.first / self.weight) ** 2)

    @property
    def squares(self) -> Decimal:
        return _decimal(self.squared_weights / self.weight**2)


@dataclass(frozen=True)
class _Ewma:
    factor: Decimal
    # While it is empty, what its first value will give.
    squares: Decimal
    mean: Decimal = Decimal("NaN")

    def with_value(self, x: float, _: float) -> "_Ewma":
        if self.mean.is_nan():
            return _Ewma(self.factor, self.squares, Decimal(x))
        rest = 1 - self.factor
        mean = self.mean if x == self.mean else self.factor * Decimal(x) + rest * self.mean
        return _Ewma(self.factor, self.factor**2 + rest**2 * self.squares, mean)


_Summary = _Average | _Ewma


class Detector:
    def __init__(self, configs: Configs) -> None:
        self.configs, self.count, self.status = configs, 0, STABLE
        self.warmup = configs.get("Detector Warmup Period", 30)
        self.convention = configs.get("Convention", "matlab")
        self.signs = {"greater": [1], "less": [-1], "unequal": [1, -1]}[configs.get("Alternative", "greater")]

    @property
    def is_warm(self) -> bool:
        return bool(self.count >= self.warmup)

    def take(self, values: Sequence[float], weights: Sequence[float] | None = None) -> int:
        pairs = zip(values, weights or [1.0] * len(values), strict=True)
        if statuses := [self._test(x, w) for x, w in pairs if not math.isnan(x) and w > 0]:
            self.status = DRIFT if DRIFT in statuses else statuses[-1]
        return self.status

    def _test(self, x: float, weight: float) -> int:
        raise NotImplementedError


class _Ddm(Detector):
    def __init__(self, configs: Configs) -> None:
        super().__init__(configs)
        self.sums = _Average()
        self.best: tuple[Decimal, Decimal] | None = None

    def _test(self, x: float, weight: float) -> int:
        self.count, self.sums = self.count + 1, self.sums.with_value(x, weight)
        if self.count < self.warmup - (self.convention == "moa"):
            return STABLE
        mean = self.signs[0] * self.sums.mean
        deviation = (self.sums.variance / max(self.count - (self.convention == "matlab"), 1)).sqrt()
        if self.best is None or not exceeds(mean + deviation, sum(self.best, Decimal(0))):
            self.best = mean, deviation
        is_drift, is_warning = (
            exceeds(mean + deviation, self.best[0] + threshold * self.best[1])
            for threshold in _thresholds(self.configs, (3, 2))
        )
        return DRIFT if is_drift and self.is_warm else WARNING if is_warning else STABLE


class _Hddm(Detector):
    def __init__(self, configs: Configs) -> None:
        super().__init__(configs)
        factor = Decimal(configs.get("Forgetting Factor", 0.05))
        first = factor**2 + (1 - factor) ** 2 if self.convention == "river" else Decimal(1)
        is_ewma = configs.get("Detector") == "hddmw"
        self.empty: _Summary = _Ewma(factor, first) if is_ewma else _Average()
        self.whole = self.empty
        # For each direction, the summaries up to its cut and after it.
        self.sides: dict[int, tuple[_Summary, _Summary]] = {}
        self.early: list[float] = []
        self.bounds = configs.get("Input Bounds") if configs.get("Input Type") == "continuous" else [0, 1]
        levels = _thresholds(configs, (0.001, 0.005))
        is_halved = len(self.signs) == 2 if self.convention == "matlab" else not is_ewma
        self.cut_log, self.drift_log, self.warning_log = (
            -level.ln() for level in (levels[0] or levels[1], *(each / (1 + is_halved) for each in levels))
        )

    @property
    def is_warm(self) -> bool:
        return bool(self.bounds) and super().is_warm

    def _bound(self, squares: Decimal, log: Decimal) -> Decimal:
        assert self.bounds
        return (Decimal(self.bounds[1]) - Decimal(self.bounds[0])) * (squares * log / 2).sqrt()

    def _test(self, x: float, weight: float) -> int:
        if not self.bounds:
            self.early.append(x)
            if (
                len(self.early) >= self.configs.get("Bounds Estimation Period", 100)
                and len(set(self.early)) > 1
            ):
                self.bounds = [min(self.early), max(self.early)]
            return STABLE
        self.count, self.whole = self.count + 1, self.whole.with_value(x, weight)
        return max(self._side(sign, x, weight) for sign in self.signs) if self.is_warm else STABLE

    def _side(self, sign: int, x: float, weight: float) -> int:
        def level(summary: _Summary) -> Decimal:
            return sign * summary.mean + self._bound(summary.squares, self.cut_log)

        if sign not in self.sides or not exceeds(level(self.whole), level(self.sides[sign][0])):
            self.sides[sign] = self.whole, self.empty
            return STABLE
        before, after = self.sides[sign] = self.sides[sign][0], self.sides[sign][1].with_value(x, weight)
        shift, squares = sign * (after.mean - before.mean), before.squares + after.squares
        if exceeds(shift, self._bound(squares, self.drift_log)):
            return DRIFT
        return WARNING if exceeds(shift, self._bound(squares, self.warning_log)) else STABLE


def new_detector(configs: Configs) -> Detector:
    return _Ddm(configs) if configs.get("Detector") == "ddm" else _Hddm(configs)


def detect_drift(configs: Configs, inputs: Signals) -> Signals:
    detector, warm, statuses = new_detector(configs), [], []
    for step, x in enumerate(inputs["x"].values):
        if is_reset(inputs, step):
            detector = new_detector(configs)
        if "enable" not in inputs or inputs["enable"].values[step].item() > 0:
            detector.take(
                x.ravel().tolist(), inputs["w"].values[step].ravel().tolist() if "w" in inputs else None
            )
        warm.append(detector.is_warm)
        statuses.append(detector.status)
    return {"IsWarm": signal(warm, "bool"), "status": signal(statuses, "uint16")}
