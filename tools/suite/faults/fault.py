"""One change to one source file."""

from dataclasses import dataclass
from pathlib import Path

# Each is a file, relative to the package, and a line number.
Lines = frozenset[tuple[str, int]]


class MeasurementError(Exception):
    """The figure would mean nothing."""


@dataclass(frozen=True)
class Fault:
    """`text` replaces the bytes from `start` to `stop` of `file`, which is relative to the package.

    It can change nothing in a run that reaches none of `lines`. Without them, any run may show it.
    """

    name: str
    file: str
    start: int
    stop: int
    text: str
    lines: Lines = frozenset()
    # The kernel that it lies within, if it is known to.
    kernel: str = ""

    def planted_in(self, package: Path) -> bytes:
        source = (package / self.file).read_bytes()
        return source[: self.start] + self.text.encode() + source[self.stop :]
