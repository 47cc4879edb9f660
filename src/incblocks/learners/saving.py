"""Saved models: JSON with a format version. Copying and pickling take the same road."""

import functools
import importlib
import inspect
import json
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from incblocks import json_numbers
from incblocks.errors import IncblocksError, SavedModelError
from incblocks.files import check_format, read_json, schema_fault, write_atomically
from incblocks.learners.options import refuse_unknown

FORMAT = "incblocks-model"
VERSION = 1
_INFINITY = "Infinity"
_SCALARS = (str, int, float, np.generic, type(None))

Function = Callable[..., Any]
Functions = Function | Iterable[Function] | Mapping[str, Function]
_LEARNERS: dict[str, type["Saveable"]] = {}


class MissingFunctionError(SavedModelError):
    def __init__(self, name: str) -> None:
        super().__init__(f"it uses the Python function {name!r}: pass functions={{{name!r}: ...}}")
        self.name = name


class Snapshot(NamedTuple):
    options: dict[str, Any]
    predictor_names: list[str] | None
    class_names: list[Any]
    learned: dict[str, NDArray[Any]]


def _checking_names(learner: str, constructor: Function) -> Function:
    """A constructor that refuses a misspelt option with the right one, and notes which were given."""
    accepted = list(inspect.signature(constructor).parameters)[1:]

    @functools.wraps(constructor)
    def construct(self: Any, /, *arguments: Any, **options: Any) -> None:
        refuse_unknown(learner, options, accepted)
        constructor(self, *arguments, **options)
        given = dict(zip(accepted, arguments, strict=False)) | options
        self._given = {name: value if isinstance(value, _SCALARS) else ... for name, value in given.items()}

    return construct


class Saveable(ABC):
    _learner_name: str
    # The options that were given, before their defaults were settled. Any but a scalar is noted as `...`.
    _given: dict[str, Any]
    # How `incblocks learn` turns a table's columns into predictors, as the schema describes it.
    _table: dict[str, Any] | None = None

    def __init_subclass__(cls, learner: bool = False) -> None:
        if learner:
            cls._learner_name = cls.__name__
            _LEARNERS[cls.__name__] = cls
            cls.__init__ = _checking_names(cls.__name__, cls.__init__)  # type: ignore[method-assign]

    @abstractmethod
    def _snapshot(self) -> Snapshot: ...

    @abstractmethod
    def _resume(self, snapshot: Snapshot) -> None:
        """Take on a snapshot's state. The model has just been made from its options."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to a JSON file, whole or not at all."""
        write_atomically(Path(path), json.dumps(_document(self), allow_nan=False).encode() + b"\n")

    def __reduce__(self) -> tuple[Any, ...]:
        # The public attributes are a user's own: a learner has only properties.
        attached = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        # Functions, nested models and arrays are left to pickle, which has its own ways with them.
        contents = {"format": FORMAT, "version": VERSION, **self._snapshot()._asdict()}
        return _unpickled, (type(self), contents), attached | {"_table": self._table, "_given": self._given}


def load(path: str | PathLike[str], functions: Functions | None = None) -> Any:
    """Open a saved model. `functions` gives back, by name, any Python functions that it was made with."""
    return from_document(Path(path), read_json(Path(path), SavedModelError), functions)


def from_document(path: Path, document: Any, functions: Functions | None = None) -> Any:
    """The model in a file that has been read already."""
    check_format(path, document, FORMAT, VERSION, SavedModelError)
    try:
        return _opened(document, _by_name(functions))
    except IncblocksError as error:
        message = f"{path} cannot be opened: {error}"
        if isinstance(error, MissingFunctionError):
            error.args = (message,)
            raise
        raise SavedModelError(message) from None
    except RecursionError:
        raise SavedModelError(f"{path} cannot be opened: it is nested too deeply") from None


@functools.cache
def argument_names(learner: str) -> tuple[str, ...]:
    return tuple(inspect.signature(_LEARNERS[learner]).parameters)


def _document(model: Saveable) -> dict[str, Any]:
    snapshot = model._snapshot()
    return {
        "format": FORMAT,
        "version": VERSION,
        "learner": model._learner_name,
        "options": describe_options(snapshot.options),
        "predictor_names": snapshot.predictor_names,
        "class_names": snapshot.class_names,
        "learned": {name: json_numbers.to_json(values) for name, values in snapshot.learned.items()},
        **({"table": model._table} if model._table else {}),
    }


def _opened(document: Any, functions: Mapping[str, Function]) -> Saveable:
    if fault := schema_fault(document, "model.schema.json"):
        raise SavedModelError(fault)
    # Its module may not be loaded yet. The schema allows only the names of our own classes.
    learner = getattr(importlib.import_module("incblocks"), document["learner"])
    for name in sorted(document["options"].keys() ^ set(argument_names(document["learner"]))):
        raise SavedModelError(
            f"the option {name} is {'unknown' if name in document['options'] else 'missing'}"
        )
    options = _with_functions(document["options"], functions)
    learned = {name: _read_array(name, values) for name, values in document["learned"].items()}
    snapshot = Snapshot(options, document["predictor_names"], document["class_names"], learned)
    model = _resumed(learner, snapshot)
    model._table = document.get("table")
    return model


def _unpickled(learner: type[Saveable], contents: dict[str, Any]) -> Saveable:
    """Pickles name this function, so it must stay where it is."""
    check_format("the pickle", contents, FORMAT, VERSION, SavedModelError)
    return _resumed(learner, Snapshot(**{key: contents[key] for key in Snapshot._fields if key in contents}))


def rebuilt(learner: type[Saveable], options: Mapping[str, Any]) -> Saveable:
    model = learner.__new__(learner)
    # A user's subclass may take other arguments than the learner that the options are for.
    _LEARNERS[learner._learner_name].__init__(model, **options)
    return model


def _resumed(learner: type[Saveable], snapshot: Snapshot) -> Saveable:
    model = rebuilt(learner, snapshot.options)
    model._resume(snapshot)
    return model


def _read_array(name: str, values: Any) -> NDArray[Any]:
    try:
        return json_numbers.from_json(values)
    except ValueError as error:
        raise SavedModelError(f"in {name}, {error}") from None


def describe_options(options: dict[str, Any]) -> dict[str, Any]:
    """Options as JSON. A function is recorded by name: a metric's is the name of its row."""
    described = {}
    metrics = options.get("metrics", ())
    by_row = {name: f for entry in metrics if isinstance(entry, dict) for name, f in entry.items()}
    for option, value in options.items():
        if option == "metrics":
            value = [entry if isinstance(entry, str) else {"function": next(iter(entry))} for entry in value]
        elif isinstance(value, Saveable):
            value = _document(value)
        elif option == "learners" and isinstance(value, list):
            value = list(map(_document, value))
        elif isinstance(value, float) and value == math.inf:
            value = _INFINITY
        elif callable(value):
            name = getattr(value, "__name__", "")
            is_usable = name.isidentifier() and by_row.get(name, value) is value
            value = {"function": name if is_usable else option}
        described[option] = value.tolist() if isinstance(value, np.ndarray) else value
    return described


def _by_name(functions: Functions | None) -> Mapping[str, Function]:
    if isinstance(functions, Mapping):
        return functions
    listed = [functions] if callable(functions) else functions or ()
    return {getattr(function, "__name__", ""): function for function in listed}


def _with_functions(described: dict[str, Any], functions: Mapping[str, Function]) -> dict[str, Any]:
    def find(entry: dict[str, str]) -> Function:
        name = entry["function"]
        if name not in functions:
            raise MissingFunctionError(name)
        return functions[name]

    def opened(value: Any) -> Any:
        if isinstance(value, dict) and "solver" not in value:
            return find(value) if "function" in value else _opened(value, functions)
        return math.inf if value == _INFINITY else value

    options = {option: opened(value) for option, value in described.items()}
    if isinstance(described.get("learners"), list):
        options["learners"] = list(map(opened, described["learners"]))
    if "metrics" in described:
        options["metrics"] = [
            entry if isinstance(entry, str) else {entry["function"]: find(entry)}
            for entry in described["metrics"]
        ]
    return options
