"""What labels and responses have in common."""

from typing import Any, Protocol

from numpy.typing import NDArray

from incblocks.kernels.runtime.records import Floats


class Targets(Protocol):
    """Labels or responses, between the user's terms and the kernels'."""

    # Whether learning may still add to the list of them.
    is_open: bool

    @property
    def width(self) -> int:
        """The columns that they take in a kernel."""

    def encode(self, y: Any) -> Floats: ...

    def decode(self, predictions: Floats) -> NDArray[Any]: ...

    def adopt_from(self, state: Any) -> None: ...

    def complaint(self, status: int, row: int, value: float) -> str: ...
