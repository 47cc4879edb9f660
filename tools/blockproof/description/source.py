"""Text that remembers where each of its characters was written."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal

from blockproof.files import Location

MAX_BYTES = 1_000_000
_OFFSET = itemgetter(0)


class Unreadable(Exception):
    """Why there is no text to check. The cause reads on from "the description" or "the banner"."""

    def __init__(
        self,
        kind: Literal["absent", "computed", "over a limit"],
        cause: str,
        location: Location | None = None,
    ) -> None:
        super().__init__(cause)
        self.kind = kind
        self.cause = cause
        self.location = location

    def __reduce__(self) -> tuple[Any, ...]:
        return Unreadable, (self.kind, self.cause, self.location)


def computed(why: str, location: Location) -> Unreadable:
    return Unreadable("computed", f"cannot be read without running code: {why}", location)


def refuse_if_large(size: int, location: Location) -> None:
    if size > MAX_BYTES:
        raise Unreadable("over a limit", f"is over {MAX_BYTES / 1e6:g} MB", location)


@dataclass(frozen=True)
class SourceText:
    """``starts`` has the offset in ``text``, the file and the line, for each line of source."""

    text: str
    starts: tuple[tuple[int, Path, int], ...]

    @classmethod
    def of_file(cls, text: str, file: Path) -> "SourceText":
        return cls(text, tuple((at, file, line) for line, at in enumerate(line_offsets(text), start=1)))

    @classmethod
    def joined(cls, pieces: Iterable["SourceText"], location: Location) -> "SourceText":
        texts, starts, length = [], [(0, location.file, location.line)], 0
        for piece in pieces:
            if piece.text:
                starts += [
                    (length + at, file, line) for at, file, line in piece.starts if at < len(piece.text)
                ]
                texts.append(piece.text)
                length += len(piece.text)
                refuse_if_large(length, location)
        return cls("".join(texts), tuple(starts))

    def location(self, offset: int = 0) -> Location:
        _, file, line = self.starts[bisect_right(self.starts, offset, key=_OFFSET) - 1]
        return Location(file, line)


def line_offsets(text: str) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer("\n", text))]
