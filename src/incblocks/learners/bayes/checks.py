"""Refuses a saved naive Bayes model whose arrays have the right shapes but could not have been learned."""

import numpy as np

from incblocks.errors import SavedModelError
from incblocks.kernels.bayes.levels import Categories
from incblocks.kernels.bayes.normal import Normals
from incblocks.kernels.classes import Classes
from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.records import Record

# A mean or a deviation of values up to LARGEST is no larger itself, but for rounding.
_BOUND = 2 * LARGEST


def check_restored(distribution: Record, classes: Classes) -> None:
    if isinstance(distribution, Categories):
        _check_levels(distribution, classes)
        distribution = distribution.normals
    if isinstance(distribution, Normals):
        _check_normals(distribution, classes)


def _check_normals(normals: Normals, classes: Classes) -> None:
    is_fitted = classes.class_rows > 0
    deviations = normals.density.deviations[is_fitted]
    for name, values in (("means", normals.density.means[is_fitted]), ("deviations", deviations)):
        if not (np.abs(values) <= _BOUND).all():
            raise SavedModelError(f"the {name} of a fitted class are missing or too large")
    if not np.allclose(deviations, np.sqrt(normals.variances[is_fitted]), rtol=1e-9, atol=0):
        raise SavedModelError("its deviations are not the square roots of its variances")


def _check_levels(table: Categories, classes: Classes) -> None:
    listed = slice(table.num_levels)
    columns, values, rows = table.level_columns[listed], table.level_values[listed], table.level_rows[listed]
    if not np.isin(columns, table.categorical_columns).all():
        raise SavedModelError("level_columns names a predictor that is not categorical")
    if not (np.abs(values) <= LARGEST).all() or len(np.unique(columns + 1j * values)) < len(values):
        raise SavedModelError("the level_values of a predictor must be finite and distinct")
    owners = np.searchsorted(table.categorical_columns, columns)
    levels_seen = np.bincount(owners[rows > 0], minlength=table.num_categorical)
    rows_seen = np.bincount(owners, rows, minlength=table.num_categorical)
    if (levels_seen != table.levels_seen).any() or (rows_seen != classes.class_rows.sum()).any():
        raise SavedModelError("its counts of levels and rows do not agree")
