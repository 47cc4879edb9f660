"""Endless synthetic streams, to try learners and detectors on. A stream does not depend on how it is chunked."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import OptionError
from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.options import MAX_PREDICTORS, number_between, whole_number, within_limit

__all__ = ["Activity", "Mixture", "Regression", "RobotArm", "Sine", "Stream"]

Rows = tuple[Floats, NDArray[Any]]


class Stream(ABC):
    """Rows without end. It keeps its place between calls."""

    def __init__(self, num_predictors: int, random_state: int | None) -> None:
        self._num_predictors = num_predictors
        self._has_own_seed = random_state is not None
        if random_state is not None:
            random_state = whole_number("random_state", random_state, 0)
        self._seed(np.random.SeedSequence(random_state))

    @property
    def num_predictors(self) -> int:
        return self._num_predictors

    def take(self, num_rows: int) -> Rows:
        """The next rows, as X and y."""
        return self._draw(whole_number("num_rows", num_rows, 0))

    def take_frame(self, num_rows: int) -> Any:
        """The next rows, as a pandas frame with the columns x0, x1, ... and y, or y0, y1 for two responses."""
        import pandas as pd

        X, y = self.take(num_rows)
        targets = {"y": y} if y.ndim == 1 else {f"y{q}": column for q, column in enumerate(y.T)}
        return pd.DataFrame(X, columns=[f"x{j}" for j in range(self.num_predictors)]).assign(**targets)

    def _seed(self, seed: np.random.SeedSequence) -> None:
        # A generator serves draws of one kind only, so that chunking cannot change their order.
        self._uniform, self._normal = map(np.random.default_rng, seed.spawn(2))

    @abstractmethod
    def _draw(self, num_rows: int) -> Rows: ...


class Sine(Stream):
    """Uniform points, labelled 1 or 0 by their side of a sine curve."""

    def __init__(
        self,
        classification_function: int = 1,
        irrelevant_features: bool = False,
        random_state: int | None = None,
    ) -> None:
        if classification_function not in (1, 2, 3, 4):
            raise OptionError(
                f"classification_function must be 1, 2, 3 or 4, not {classification_function!r}"
            )
        if irrelevant_features not in (False, True):
            raise OptionError(f"irrelevant_features must be True or False, not {irrelevant_features!r}")
        self._function = classification_function
        super().__init__(4 if irrelevant_features else 2, random_state)

    def _draw(self, num_rows: int) -> Rows:
        X = self._uniform.random((num_rows, self.num_predictors))
        curve = np.sin(X[:, 1]) if self._function % 2 else 0.5 + 0.3 * np.sin(3 * np.pi * X[:, 1])
        return X, ((X[:, 0] < curve) == (self._function <= 2)).astype(np.int64)


class Regression(Stream):
    """Standard normal predictors, and a noisy linear response to a few of them."""

    def __init__(
        self,
        num_features: int,
        nonzero_features: Sequence[int],
        feature_coefficients: Sequence[float],
        noise_std: float = 1.0,
        random_state: int | None = None,
    ) -> None:
        width = within_limit(whole_number("num_features", num_features, 1), MAX_PREDICTORS, "features")
        try:
            terms = list(zip(nonzero_features, feature_coefficients, strict=True))
        except (TypeError, ValueError):
            raise OptionError(
                "nonzero_features and feature_coefficients must be lists of one length"
            ) from None
        self._terms = [
            (
                whole_number("each of nonzero_features", column, 0),
                number_between("each of feature_coefficients", coefficient, -LARGEST, LARGEST),
            )
            for column, coefficient in terms
        ]
        for column, _ in self._terms:
            if column >= width:
                raise OptionError(f"nonzero_features holds {column}, but the columns are 0 to {width - 1}")
        self._noise_std = number_between("noise_std", noise_std, 0, LARGEST)
        super().__init__(width, random_state)

    def _draw(self, num_rows: int) -> Rows:
        draws = self._normal.standard_normal((num_rows, self.num_predictors + 1))
        y = self._noise_std * draws[:, -1]
        # Not a matrix product, whose rounding depends on the number of rows.
        for column, coefficient in self._terms:
            y += coefficient * draws[:, column]
        return np.ascontiguousarray(draws[:, :-1]), y


class RobotArm(Stream):
    """The angles, speeds and torques at a two-link arm's joints, and the angular accelerations that follow."""

    # How far each predictor goes from 0, in radians, radians a second, and newton metres.
    _RANGES = np.array([np.pi / 2, np.pi / 2, 1.5, 1.5, 1.5, 1.5])

    def __init__(
        self, num_responses: int = 1, noise_std: float = 0.2, random_state: int | None = None
    ) -> None:
        self._num_responses = whole_number("num_responses", num_responses, 1)
        if self._num_responses > 2:
            raise OptionError(f"num_responses must be 1 or 2, not {num_responses!r}")
        self._noise_std = number_between("noise_std", noise_std, 0, LARGEST)
        super().__init__(len(self._RANGES), random_state)

    def _draw(self, num_rows: int) -> Rows:
        X = (2 * self._uniform.random((num_rows, self.num_predictors)) - 1) * self._RANGES
        _, elbow, shoulder_speed, elbow_speed, shoulder_torque, elbow_torque = X.T
        # Links of 1 m, each with 1 kg at its end, in a level plane. Their motion adds to the torques.
        cosine, sine = np.cos(elbow), np.sin(elbow)
        on_shoulder = shoulder_torque + sine * elbow_speed * (2 * shoulder_speed + elbow_speed)
        on_elbow = elbow_torque - sine * shoulder_speed**2
        # The inverse of the inertia matrix [[3 + 2 cos, 1 + cos], [1 + cos, 1]].
        accelerations = np.column_stack(
            [on_shoulder - (1 + cosine) * on_elbow, (3 + 2 * cosine) * on_elbow - (1 + cosine) * on_shoulder]
        ) / (2 - cosine[:, None] ** 2)
        y = accelerations + self._noise_std * self._normal.standard_normal((num_rows, 2))
        return X, y[:, 0].copy() if self._num_responses == 1 else y


class Mixture(Stream):
    """A drift from one stream to another: the chance that a row comes from the second rises along a sigmoid."""

    def __init__(
        self, first: Stream, second: Stream, position: float, width: float, random_state: int | None = None
    ) -> None:
        if not (isinstance(first, Stream) and isinstance(second, Stream)):
            raise OptionError(f"first and second must be streams, not {first!r:.60} and {second!r:.60}")
        if first.num_predictors != second.num_predictors:
            raise OptionError(
                f"the first stream has {first.num_predictors} predictors, and the second {second.num_predictors}"
            )
        self._streams = copy.deepcopy(first), copy.deepcopy(second)
        if len({stream._draw(0)[1].shape for stream in self._streams}) > 1:
            raise OptionError("first and second must have the same number of responses")
        self._position = number_between("position", position, 0, LARGEST)
        self._width = number_between("width", width, 0, LARGEST)
        self._num_taken = 0
        super().__init__(first.num_predictors, random_state)

    def _seed(self, seed: np.random.SeedSequence) -> None:
        super()._seed(seed)
        for stream, child in zip(self._streams, seed.spawn(2), strict=True):
            if not stream._has_own_seed:
                stream._seed(child)

    def _draw(self, num_rows: int) -> Rows:
        distance = self._num_taken + np.arange(1, num_rows + 1) - self._position
        # The sigmoid, written with tanh so that it cannot overflow.
        chance = (1 + np.tanh(2 * distance / self._width)) / 2 if self._width else distance > 0
        is_second = self._uniform.random(num_rows) < chance
        self._num_taken += num_rows
        first, second = self._streams
        X_first, y_first = first._draw(int((~is_second).sum()))
        X_second, y_second = second._draw(int(is_second.sum()))
        X = np.empty((num_rows, self.num_predictors))
        y = np.empty((num_rows, *y_first.shape[1:]), np.result_type(y_first, y_second))
        X[~is_second], y[~is_second] = X_first, y_first
        X[is_second], y[is_second] = X_second, y_second
        return X, y


# A row for each activity: sitting, standing, walking, running and dancing.
_ACTIVITY_SHARES = np.array([0.24, 0.26, 0.22, 0.16, 0.12])
# The mean and the spread of four hidden traits: vigour, tilt, cadence and irregularity.
_TRAIT_MEANS = np.array(
    [
        [0.0, 1.0, 0.0, 0.0],
        [0.2, 0.0, 0.0, 0.1],
        [2.2, 0.1, 1.6, 0.3],
        [3.6, 0.3, 2.7, 0.5],
        [3.1, 0.2, 2.0, 1.9],
    ]
)
_TRAIT_SPREADS = np.array(
    [
        [0.2, 0.3, 0.2, 0.2],
        [0.3, 0.2, 0.3, 0.2],
        [0.6, 0.2, 0.4, 0.3],
        [0.5, 0.3, 0.4, 0.4],
        [0.7, 0.4, 0.6, 0.5],
    ]
)
_SENSOR_NOISE = np.array([0.5, 0.55, 0.8, 1.0, 1.1])
_SENSORS = np.arange(60)
# A sensor follows one trait, and the others faintly. The sensors' units span two powers of ten.
_LOADINGS = np.eye(4)[:, _SENSORS % 4] + 0.3 * np.cos(np.outer([1, 2, 3, 5], _SENSORS + 1))
_UNITS = 10.0 ** (_SENSORS % 5 / 2 - 1)


class Activity(Stream):
    """Sixty correlated readings, as if from a worn motion sensor, labelled with one of five activities."""

    def __init__(self, random_state: int | None = None) -> None:
        super().__init__(len(_SENSORS), random_state)

    def _draw(self, num_rows: int) -> Rows:
        activity = np.searchsorted(_ACTIVITY_SHARES[:-1].cumsum(), self._uniform.random(num_rows))
        num_traits = len(_LOADINGS)
        draws = self._normal.standard_normal((num_rows, num_traits + self.num_predictors))
        traits = _TRAIT_MEANS[activity] + _TRAIT_SPREADS[activity] * draws[:, :num_traits]
        X = _SENSOR_NOISE[activity, None] * draws[:, num_traits:]
        for trait, loadings in zip(traits.T, _LOADINGS, strict=True):
            X += np.outer(trait, loadings)
        return X * _UNITS, activity + 1
