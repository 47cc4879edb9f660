"""A learner that notices when its stream has changed, and starts again."""

import copy
import math
from typing import Any, Self

from numpy.typing import NDArray

from incblocks.drift.detectors import HDDMA, METHODS, DriftDetector, DriftStatus, HoeffdingDetector
from incblocks.drift.detectors import drift_detector as detector_named
from incblocks.errors import InputError, OptionError, SavedModelError
from incblocks.kernels.drift_aware import DriftAware, Watch, is_training, is_watching
from incblocks.kernels.runtime.learned_values import learned_values, restore
from incblocks.kernels.runtime.records import Floats, refuse_if_too_large
from incblocks.learners import display, options
from incblocks.learners.engine import Engine
from incblocks.learners.learner import Learned, Learner
from incblocks.learners.metric_options import Loss, MetricValue
from incblocks.learners.model import Model, Step
from incblocks.learners.one_row import OneRow
from incblocks.learners.regressor import IncrementalRegressor
from incblocks.learners.saving import Snapshot, argument_names


class DriftAwareLearner(Model, learner=True):
    """A learner that watches its own losses with a drift detector, and replaces itself when they drift."""

    def __init__(
        self,
        base_learner: Learner,
        *,
        drift_detector: DriftDetector | str | None = None,
        training_period: float = 10000,
        buffer_size: int = 7000,
        warning_count_limit: int = 1400,
        stable_count_limit: int = 40000,
    ) -> None:
        if not isinstance(base_learner, Learner):
            raise OptionError(
                f"base_learner must be an incblocks classifier or regressor, not {type(base_learner).__name__}"
            )
        refuse_if_too_large(2 * base_learner._engine.state.nbytes)
        self._base = base = copy.copy(base_learner)
        base._has_twin = True
        if isinstance(base, IncrementalRegressor):
            # Each drift starts an estimation period in mid-service, through which 0 would be a wild answer.
            base._stands_in_with_mean = base._engine.state.stands_in_with_mean = True
        self._lock, self._has_callables = base._lock, base._has_callables
        self._one_row = OneRow()
        self._detector = _read_detector(drift_detector, isinstance(base, IncrementalRegressor))
        always_trains = isinstance(training_period, float) and training_period == math.inf
        period = (
            0
            if always_trains
            else options.whole_number("training_period, unless it is math.inf,", training_period, 0)
        )
        sizes = {"buffer_size": options.whole_number("buffer_size", buffer_size, 1)}
        refuse_if_too_large(Watch.bytes_needed(sizes))
        self._watch = Watch(
            warning_limit=options.whole_number("warning_count_limit", warning_count_limit, 0),
            stable_limit=options.whole_number("stable_count_limit", stable_count_limit, 0),
            training_period=max(period, base.metrics_warmup_period),
            always_trains=always_trains,
            **sizes,
        )
        self._engine = self._wrapping(base._engine, None)

    def update_metrics(self, X: Any, y: Any, weights: Any = None, observations_in: str = "rows") -> Self:
        """Score a chunk into the metrics. The detector does not see it."""
        self._base.update_metrics(X, y, weights, observations_in=observations_in)
        return self

    def predict(self, X: Any, observations_in: str = "rows") -> NDArray[Any]:
        """The base learner's label or response for each row."""
        predictions: NDArray[Any] = self._of_base("predict")(X, observations_in=observations_in)
        return predictions

    def predict_scores(self, X: Any, observations_in: str = "rows") -> Floats:
        """The base classifier's scores."""
        scores: Floats = self._of_base("predict_scores")(X, observations_in=observations_in)
        return scores

    def predict_costs(self, X: Any, cost: Any = None, observations_in: str = "rows") -> Floats:
        """The expected costs of a naive Bayes or network base."""
        costs: Floats = self._of_base("predict_costs")(X, cost, observations_in)
        return costs

    def loss(
        self, X: Any, y: Any, weights: Any = None, loss_fun: Loss | None = None, observations_in: str = "rows"
    ) -> float:
        """The base learner's weighted mean loss on this chunk."""
        return self._base.loss(X, y, weights, loss_fun, observations_in=observations_in)

    def per_observation_loss(
        self, X: Any, y: Any, loss_fun: Loss | None = None, observations_in: str = "rows"
    ) -> Floats:
        """The base learner's loss on each row."""
        return self._base.per_observation_loss(X, y, loss_fun, observations_in=observations_in)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.drift_status.name.lower()}, around {self._base!r}>"

    def _repr_html_(self) -> str:
        with self._lock:
            base = self._base
            facts = {"Drift status": self.drift_status.name.lower(), "Detector": repr(self._detector)}
            own = {name: getattr(self, name) for name in argument_names(self._learner_name)[2:]}
            title = f"{type(self).__name__} around {type(base).__name__}"
            return display.card(title, facts | base._facts(), base.metrics, own | base._arguments())

    @property
    def base_learner(self) -> Any:
        return copy.copy(self._base)

    @property
    def drift_detector(self) -> DriftDetector:
        with self._lock:
            return copy.copy(self._detector)

    @property
    def drift_status(self) -> DriftStatus:
        return DriftStatus(self._watch.drift_status)

    @property
    def previous_drift_status(self) -> DriftStatus:
        return DriftStatus(self._watch.previous_drift_status)

    @property
    def drift_detected(self) -> bool:
        return self.drift_status is DriftStatus.DRIFT

    @property
    def warning_detected(self) -> bool:
        return self.drift_status is DriftStatus.WARNING

    @property
    def is_training(self) -> bool:
        with self._lock:
            return bool(self._live_engine().call(is_training))

    @property
    def training_period(self) -> float:
        return math.inf if self._watch.always_trains else self._watch.training_period

    @property
    def buffer_size(self) -> int:
        return self._watch.buffer_size

    @property
    def warning_count_limit(self) -> int:
        return self._watch.warning_limit

    @property
    def stable_count_limit(self) -> int:
        return self._watch.stable_limit

    @property
    def metrics(self) -> dict[str, MetricValue]:
        return self._base.metrics

    @property
    def metrics_warmup_period(self) -> int:
        return self._base.metrics_warmup_period

    @property
    def metrics_window_size(self) -> int:
        return self._base.metrics_window_size

    @property
    def can_predict(self) -> bool:
        return self._base.can_predict

    @property
    def is_warm(self) -> bool:
        return self._base.is_warm

    @property
    def num_predictors(self) -> int:
        return self._base.num_predictors

    @property
    def num_training_observations(self) -> int:
        return self._base.num_training_observations

    @property
    def _learner(self) -> Learner:
        return self._base

    def _of_base(self, method: str) -> Any:
        try:
            return getattr(self._base, method)
        except AttributeError:
            raise InputError(
                f"the base learner is a {type(self._base).__name__}, which has no {method}"
            ) from None

    def _wrapping(self, base: Engine, temporary: Any) -> Engine:
        """An engine around a base learner's, with as much room in its temporary learner."""
        refuse_if_too_large(2 * base.state.nbytes + self._watch.nbytes)
        spare = self._base._new_state(base.width, self._base._room_of(base.state))
        if temporary is not None:
            restore(spare, temporary)
        self._base._restored(spare)
        state = DriftAware(
            base=base.state, temporary=spare, detector=self._detector._state, watch=self._watch
        )
        return Engine(state, base.width, None, base.new_chunk)

    def _engine_for(self, base: Engine) -> Engine:
        if self._engine.base is not base.state:
            self._engine = self._wrapping(base, self._temporary_values())
        return self._engine

    def _temporary_values(self) -> dict[str, NDArray[Any]] | None:
        return learned_values(self._engine.state.temporary) if self._watch.has_temporary else None

    def _live_engine(self) -> Engine:
        return self._engine_for(self._base._engine)

    def _learn(self, step: Step, X: Any, y: Any, weights: Any) -> None:
        self._base._learn(
            lambda base, x, targets, w: step(self._engine_for(base), x, targets, w), X, y, weights
        )

    def _fit_in_python(self, engine: Engine, x: Floats, y: Floats, w: Floats) -> Any:
        # The detector must see the responses as a Python transform leaves them.
        return self._score_then_train(engine, x, y, w, {})

    def _cold_chunk(self, engine: Engine, x: Floats, y: Floats, w: Floats) -> Any:
        return self._base._score({}, x, y, w) if engine.call(is_watching) else engine.chunk(len(x))

    def _become(self, other: Self) -> None:
        self._base._become(other._base)
        self._detector, self._watch, self._engine = other._detector, other._watch, other._engine

    def _snapshot(self) -> Snapshot:
        with self._lock:
            arguments = {name: getattr(self, name) for name in argument_names(self._learner_name)}
            temporary = {
                f"temporary.{name}": values for name, values in (self._temporary_values() or {}).items()
            }
            learned = {
                name: values.copy() for name, values in (learned_values(self._watch) | temporary).items()
            }
            return Snapshot(arguments, None, [], learned)

    def _resume(self, snapshot: Snapshot) -> None:
        own = {name: values for name, values in snapshot.learned.items() if not name.startswith("temporary.")}
        temporary = {
            name.partition(".")[2]: values for name, values in snapshot.learned.items() if name not in own
        }
        restore(self._watch, own)
        watch = self._watch
        if (
            max(watch.drift_status, watch.previous_drift_status) > DriftStatus.DRIFT
            or watch.oldest_loss >= (watch.buffer_size if watch.num_losses == watch.buffer_size else 1)
            or watch.has_temporary != bool(temporary)
        ):
            raise SavedModelError("its statuses, loss buffer and temporary learner do not agree")
        if temporary:
            # It gets the checks that any saved learner does.
            base = self._base._snapshot()
            copy.copy(self._base)._resume(base._replace(learned=temporary))
            if not _levels(temporary) <= _levels(base.learned):
                raise SavedModelError(
                    "its temporary learner has categorical levels that its base has no room for"
                )
            self._engine = self._wrapping(self._base._engine, temporary)


def _levels(learned: Learned) -> set[tuple[float, float]]:
    return set(zip(learned.get("level_columns", ()), learned.get("level_values", ()), strict=False))


def _read_detector(detector: Any, is_regression: bool) -> DriftDetector:
    input_type = "continuous" if is_regression else "binary"
    if detector is None:
        return HDDMA(input_type=input_type)
    if isinstance(detector, str):
        name = options.one_of("drift_detector", detector.lower(), METHODS, " or a detector")
        return detector_named(name, input_type=input_type)
    if not isinstance(detector, DriftDetector):
        raise OptionError(f"drift_detector must be a detector or its name, not {type(detector).__name__}")
    if is_regression and isinstance(detector, HoeffdingDetector) and detector.input_type == "binary":
        raise OptionError('a regressor\'s losses are not 0 or 1: give its detector input_type="continuous"')
    return copy.copy(detector)
