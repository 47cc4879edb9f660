"""Labels as users give them (numbers, text or booleans) and as kernels see them (doubles)."""

import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import InputError, OptionError
from incblocks.kernels.classes import Classes
from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.records import Floats, Ints
from incblocks.kernels.status import EXPLANATIONS, INFINITE_LABEL
from incblocks.learners.data.frames import kind_of
from incblocks.learners.data.inputs import as_array, as_column, is_missing
from incblocks.learners.options import MAX_CLASSES, MAX_EXACT_INTEGER, within_limit

Label = str | int | float | bool
_SCALAR_TYPES = (str, int, float, np.generic)


def read_class_names(values: Any) -> list[Label]:
    if isinstance(values, str | set | frozenset) or not hasattr(values, "__len__"):
        raise OptionError(f"class_names must be a list of labels, in the order wanted, not {values!r:.80}")
    within_limit(len(values), MAX_CLASSES, "classes")
    try:
        names = [_plain_label(value) for value in as_array(list(values), "class_names").ravel()]
    except InputError as error:
        raise OptionError(f"in class_names, {error}") from None
    known = [name for name in names if isinstance(name, str) or (name is not None and abs(name) <= LARGEST)]
    if len(set(known)) < len(names):
        raise OptionError(f"class_names must be distinct, with none missing or infinite: {names!r:.200}")
    if len({isinstance(name, str) for name in names}) > 1:
        raise OptionError(f"class_names must be all text or all numbers: {names!r:.200}")
    return known


def _plain_label(value: Any) -> Label | None:
    """A label as a built-in type, or None if it is missing."""
    if isinstance(value, str):
        return str.__str__(value) or None
    if is_missing(value):
        return None
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Integral):
        if abs(int(value)) > MAX_EXACT_INTEGER:
            raise InputError(f"the label {value} is above 2^53, where numbers lose digits: give it as text")
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    raise InputError(f"a label must be a number, text or a boolean, not {value!r:.60}")


class Labels:
    """The classes that a model knows. A number is its own code; text is numbered as it arrives."""

    width = 1

    def __init__(self, capacity: int, names: list[Label]) -> None:
        self.capacity = capacity
        self.names: list[Label] = []
        self.codes: dict[Any, float] = {}
        self._columns: dict[Any, Floats] = {}
        # The labels in the latest chunk that are not classes yet, by code.
        self._offered: dict[float, Label] = {}
        self._extend(
            {float(k) if isinstance(name, str) else float(name): name for k, name in enumerate(names)}
        )

    def _extend(self, names_by_code: dict[float, Label]) -> None:
        for code, name in names_by_code.items():
            self.names.append(name)
            self.codes[name] = code
            self._columns[name] = np.array([[code]])
        self.is_open = len(self.names) < self.capacity
        self.is_text = bool(self.names) and isinstance(self.names[0], str)
        self.array: NDArray[Any] = np.array(self.names, dtype=object if self.is_text else None)
        self._are_positions = self.array.dtype == np.int64 and self.names == list(range(len(self.names)))

    def at(self, positions: Ints) -> NDArray[Any]:
        """The label at each position. It may be the same array."""
        return positions if self._are_positions else self.array.take(positions)

    def write_to(self, classes: Classes) -> None:
        classes.count = len(self.names)
        classes.labels[: len(self.names)] = list(self.codes.values())

    def adopt_from(self, state: Any) -> None:
        """Take on the labels that the kernel has just admitted."""
        classes = state.classes
        if classes.count > len(self.names):
            admitted = classes.labels[len(self.names) : classes.count].tolist()
            self._extend({code: self._offered[code] for code in admitted})

    def complaint(self, status: int, row: int, value: float) -> str:
        if status == INFINITE_LABEL:
            return f"{EXPLANATIONS[status]}: y[{row}] is {value}"
        place = f"y[{row}] is {self._offered.get(value, int(value) if value.is_integer() else value)!r:.60}"
        if self.is_open:
            return f"there are more labels than max_num_classes, {self.capacity}: {place}"
        return f"{EXPLANATIONS[status]}: {place}, and the classes are {self.names!r:.200}"

    def decode(self, predictions: Floats) -> NDArray[Any]:
        """Numbers stay doubles, with NaN for none. Text and booleans become objects, with None."""
        if self.array.dtype.kind in "if":
            return predictions
        table: NDArray[Any] = np.full(int(max(self.codes.values())) + 2, None)
        table[np.array(list(self.codes.values()), int)] = self.names
        return table.take(np.nan_to_num(predictions, nan=-1).astype(int))

    def encode(self, y: Any) -> Floats:
        """The codes of y, as n × 1. A missing label is NaN."""
        if type(y) is not np.ndarray:
            if isinstance(y, _SCALAR_TYPES) and y in self._columns:
                return self._columns[y]
            if not self.is_open and (codes := self._of_categories(y)) is not None:
                return codes
            y = as_array(y, "y")
        column = as_column(y, "y")
        if column.dtype.kind in "biuf" and not (self.is_open or self.is_text):
            self._offered = {}
            return column.astype(np.float64, order="C")
        values = (column if column.dtype.kind == "U" else as_array(column, "y")).ravel().tolist()
        try:
            return _looked_up(values, self.codes)
        except (KeyError, TypeError):
            return _looked_up(values, self._offer(values))

    def _of_categories(self, y: Any) -> Floats | None:
        """The codes of a pandas categorical column, if each of its categories is a class."""
        if kind_of(y) != "pandas.Series" or not hasattr(y.dtype, "categories"):
            return None
        table = [self.codes.get(category) for category in y.dtype.categories.tolist()]
        # A missing label's position is -1.
        return None if None in table else np.array([*table, np.nan]).take(y.array.codes)[:, None]

    def _offer(self, values: list[Any]) -> dict[Any, float]:
        """A code for every value, with provisional ones for the labels that are not classes."""
        try:
            distinct = dict.fromkeys(values)
        except TypeError:
            raise InputError("y must hold one label for each row, not lists of them") from None
        codes = dict(self.codes)
        first_free_code = max(codes.values(), default=-1.0) + 1
        example = next(iter(codes), None)
        self._offered = {}
        for value in distinct:
            label = _plain_label(value)
            if label is None:
                codes[value] = np.nan
            elif value not in codes:
                example = label if example is None else example
                if isinstance(label, str) != isinstance(example, str):
                    raise InputError(
                        f"labels must be all text or all numbers, but there are {example!r} and {label!r}"
                    )
                codes[value] = (
                    first_free_code + len(self._offered) if isinstance(label, str) else float(label)
                )
                self._offered[codes[value]] = label
        return codes


def _looked_up(values: list[Any], codes: dict[Any, float]) -> Floats:
    return np.fromiter(map(codes.__getitem__, values), np.float64, len(values))[:, None]
