"""What an export offers its callers, stated on a live state and in no particular language."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray

from incblocks.kernels.runtime.marks import Kernel
from incblocks.kernels.runtime.records import Floats, Record


class Scalar(NamedTuple):
    """A field that is one number, and so has no array to stand for it."""

    record: Record
    field: str


Place = NDArray[Any] | Scalar


class Slot(NamedTuple):
    """An input or an output. Its name is a free identifier, and its meaning is our own text, never a user's."""

    name: str
    place: Place
    meaning: str
    is_label: bool = False
    # Whether the driver prints it.
    is_printed: bool = True
    # A list stays one even at length 1, so that a caller's code suits any model.
    is_list: bool = False


class Entry(NamedTuple):
    """A public function. It returns its kernel's status."""

    name: str
    comment: str
    inputs: list[Slot]
    kernel: Kernel
    arguments: tuple[Record | Floats, ...]


@dataclass
class Interface:
    name: str
    # Paragraphs for the head of the source and the README.
    summary: list[str]
    # The first is `step`, which the driver calls.
    entries: list[Entry]
    outputs: list[Slot]
    # What to call the records and arrays that the kernels are given.
    names: list[tuple[str, Record | Floats]]
    # Whether a refusal ends the run, as in a diagram, or only costs its row, as in a model.
    stops_at_refusal: bool
    # The text that each label code stands for, when labels are text.
    label_names: list[str] = field(default_factory=list)
    numeric_labels: list[float] = field(default_factory=list)
    predictor_names: list[str] = field(default_factory=list)
    # How each predictor is made from a table's columns, for a model that learned from one.
    predictor_meanings: list[str] = field(default_factory=list)
