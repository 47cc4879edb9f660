"""The naive Bayes classifier."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import OptionError
from incblocks.kernels.bayes.categorical import level_probability
from incblocks.kernels.bayes.levels import Categories
from incblocks.kernels.bayes.multinomial import Multinomial, token_probabilities
from incblocks.kernels.bayes.normal import NormalDensity, Normals
from incblocks.kernels.bayes.posterior import NaiveBayes, log_probabilities
from incblocks.kernels.runtime.compiler import call, compiled
from incblocks.kernels.runtime.records import Floats, Ints, Record, refuse_if_too_large
from incblocks.learners import options
from incblocks.learners.bayes.checks import check_restored
from incblocks.learners.classifier_options import ClassifierOptions
from incblocks.learners.costs import POSTERIOR_LOSSES, PosteriorClassifier
from incblocks.learners.saving import Snapshot

_LEVELS_PER_PREDICTOR_AT_FIRST = 8


class NaiveBayesClassifier(PosteriorClassifier, learner=True):
    """A naive Bayes classifier that learns from a stream, with normal, multinomial or categorical predictors.

    Give `class_names`, or `max_num_classes` to discover the labels as they arrive.
    """

    def __init__(
        self,
        *,
        class_names: Any = None,
        max_num_classes: int | None = None,
        distribution_names: str | Sequence[str] = "normal",
        prior: Any = "empirical",
        cost: Any = None,
        score_transform: str | Callable[..., Any] = "none",
        num_predictors: int = 0,
        metrics: Any = None,
        metrics_warmup_period: int = 1000,
        metrics_window_size: int = 200,
    ) -> None:
        width = options.whole_number("num_predictors", num_predictors, 0)
        self._distributions = _read_distributions(distribution_names, width)
        settings = ClassifierOptions.read(POSTERIOR_LOSSES, locals())
        super().__init__(
            settings, width if isinstance(self._distributions, str) else len(self._distributions)
        )

    def logp(self, X: Any, observations_in: str = "rows") -> Floats:
        """The log of each row's probability density, whatever its class."""

        def log_densities(x: Floats) -> Floats:
            result = np.empty(len(x))
            if status := self._engine.call(log_probabilities, x, result):
                raise self._error(self._engine, status, x)
            return result

        return self._answer(log_densities, X, observations_in)

    @property
    def distribution_names(self) -> str | list[str]:
        return self._distributions if isinstance(self._distributions, str) else list(self._distributions)

    @property
    def categorical_predictors(self) -> list[int]:
        return self._categorical_columns(self.num_predictors)

    @property
    def categorical_levels(self) -> dict[int, Floats]:
        with self._lock:
            distribution = self._engine.state.learner.distribution
            return {j: distribution.level_values[levels] for j, levels in self._sorted_levels().items()}

    @property
    def distribution_parameters(self) -> NDArray[Any]:
        with self._lock:
            distribution = self._engine.state.learner.distribution
            if not self.can_predict:
                return np.empty((0, 0))
            if isinstance(distribution, Normals):
                return self._normal_parameters(distribution)
            if isinstance(distribution, Multinomial):
                return self._multinomial_parameters(distribution)
            return self._mixed_parameters(distribution)

    def _room_of(self, state: Any) -> Mapping[str, NDArray[Any]]:
        # A new table has room for twice the levels that it is to start with.
        return {"level_values": np.empty(getattr(state.learner.distribution, "level_capacity", 0) // 2)}

    def _categorical_columns(self, width: int) -> list[int]:
        if isinstance(self._distributions, str):
            return list(range(width)) if self._distributions == "mvmn" else []
        return [j for j, name in enumerate(self._distributions) if name == "mvmn"]

    def _new_learner(self, width: int, learned: Mapping[str, NDArray[Any]], bytes_taken: int) -> Record:
        sizes = {"num_classes": self.max_num_classes, "num_predictors": width}
        if self._distributions == "mn":
            refuse_if_too_large(bytes_taken + Multinomial.bytes_needed(sizes))
            return NaiveBayes(distribution=Multinomial(**sizes))
        categorical = self._categorical_columns(width)
        sizes["num_predictors"] -= len(categorical)
        num_levels = np.size(learned.get("level_values", ()))
        capacity = max(2 * num_levels, _LEVELS_PER_PREDICTOR_AT_FIRST * len(categorical))
        table = {
            "num_classes": self.max_num_classes,
            "num_categorical": len(categorical),
            "num_normal": width - len(categorical),
            "level_capacity": capacity,
            "num_slots": 2 * capacity + 1,
        }
        bytes_taken += Normals.bytes_needed(sizes) + NormalDensity.bytes_needed(sizes)
        refuse_if_too_large(bytes_taken + (Categories.bytes_needed(table) if categorical else 0))
        normals = Normals(density=NormalDensity(**sizes), **sizes)
        if not categorical:
            return NaiveBayes(distribution=normals)
        columns = {
            "categorical_columns": categorical,
            "normal_columns": np.delete(np.arange(width), categorical),
        }
        return NaiveBayes(distribution=Categories(normals=normals, **columns, **table))

    def _fitted_classes(self) -> list[int]:
        return [int(k) for k in np.flatnonzero(self._engine.state.classes.class_rows)]

    def _sorted_levels(self) -> dict[int, Ints]:
        """For each categorical column, where its fitted levels are in the list, by rising value."""
        table = self._engine.state.learner.distribution
        if not isinstance(table, Categories):
            return {}
        levels = np.flatnonzero(table.level_rows[: table.num_levels])
        levels = levels[np.lexsort((table.level_values[levels], table.level_columns[levels]))]
        groups = np.split(levels, np.searchsorted(table.level_columns[levels], table.categorical_columns[1:]))
        return dict(zip(table.categorical_columns.tolist(), groups, strict=True))

    def _normal_parameters(self, normals: Normals) -> Floats:
        return np.stack([normals.density.means, normals.density.deviations], axis=-1)[
            : len(self._targets.names)
        ]

    def _multinomial_parameters(self, multinomial: Multinomial) -> Floats:
        parameters = np.full((len(self._targets.names), self.num_predictors), np.nan)
        for k in self._fitted_classes():
            call(token_probabilities, multinomial, self._engine.state.classes, k, parameters[k])
        return parameters

    def _mixed_parameters(self, table: Categories) -> NDArray[Any]:
        classes = self._engine.state.classes
        cells = np.empty((classes.count, self.num_predictors), dtype=object)
        for k, row in enumerate(self._normal_parameters(table.normals)):
            for j, cell in zip(table.normal_columns, row, strict=True):
                cells[k, j] = cell
        probability = compiled(level_probability, table, classes, 0, 0, 0)
        for c, (j, levels) in enumerate(self._sorted_levels().items()):
            for k in range(classes.count):
                # A class with no rows has no weight either, and 0/0 gives it NaN.
                cells[k, j] = np.array(
                    [probability(table, classes, c, level, k) for level in levels.tolist()]
                )
        return cells

    def _own_options(self) -> dict[str, Any]:
        return {"distribution_names": self.distribution_names}

    def _resume(self, snapshot: Snapshot) -> None:
        super()._resume(snapshot)
        check_restored(self._engine.state.learner.distribution, self._engine.state.classes)


def _read_distributions(names: Any, width: int) -> str | list[str]:
    if isinstance(names, str) or not hasattr(names, "__len__"):
        return options.one_of("distribution_names", names, ("normal", "mvmn", "mn"), " or a list")
    if len(names) == 0:
        raise OptionError("distribution_names is empty: it needs a name for each predictor")
    if width and len(names) != width:
        raise OptionError(f"distribution_names has {len(names)} names, but num_predictors is {width}")
    return [options.one_of("each of distribution_names", name, ("normal", "mvmn")) for name in names]
