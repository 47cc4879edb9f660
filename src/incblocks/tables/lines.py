"""A text file or a stream, perhaps gzipped, as blocks of whole lines."""

import codecs
import contextlib
import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path

from incblocks.errors import InputError, LimitError

_GZIP_MAGIC = b"\x1f\x8b"
_BLOCK_BYTES = 2 * 2**20
# Each column of a block has a fixed cost, so a wide table's blocks are larger.
_BYTES_A_COLUMN = 1024
_NEARLY_ALL = 0.999
_MAX_LINE_BYTES = 64 * 2**20

# Lines that each end in "\n", and the share of the file that has been read with them: 1 if no more follow.
Block = tuple[bytes, float]


class Lines:
    def __init__(self, name: str, source: Path | io.BufferedReader) -> None:
        self.name, self._source = name, source
        self.is_stream = not isinstance(source, Path)
        self._block_bytes = _BLOCK_BYTES
        self._stream = self._read()
        self._previewed: list[Block] = []

    def suit_width(self, num_columns: int) -> None:
        self._block_bytes = min(max(self._block_bytes, num_columns * _BYTES_A_COLUMN), _MAX_LINE_BYTES // 2)

    def blocks(self, is_preview: bool) -> Iterator[Block]:
        """From the start. A stream keeps what a preview has read, to give it again."""
        if not self.is_stream:
            yield from self._read()
            return
        yield from self._previewed
        for block in self._stream:
            if is_preview:
                self._previewed.append(block)
            yield block

    def _read(self) -> Iterator[Block]:
        pending, is_first, follows_return = bytearray(), True, False
        for data, progress in self._pieces():
            if is_first:
                data, is_first = data.removeprefix(codecs.BOM_UTF8), False
            data, follows_return = data.removeprefix(b"\n" * follows_return), data.endswith(b"\r")
            if b"\r" in data:
                data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if end := data.rfind(b"\n") + 1:
                yield (
                    b"".join((pending, memoryview(data)[:end])),
                    progress if end == len(data) else min(progress, _NEARLY_ALL),
                )
                pending.clear()
            pending += data[end:]
            if len(pending) > _MAX_LINE_BYTES:
                raise LimitError(f"{self.name}: a line is longer than the limit of 64 MiB")
        if pending:
            yield bytes(pending) + b"\n", float(not self.is_stream)

    def _pieces(self) -> Iterator[Block]:
        source = self._source
        size = source.stat().st_size if isinstance(source, Path) else 0
        with source.open("rb") if isinstance(source, Path) else contextlib.nullcontext(source) as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MAGIC) else raw
            # A live stream's rows are passed on as they come.
            read = file.read1 if file is raw else file.read
            try:
                while data := read(self._block_bytes):
                    yield data, raw.tell() / size if size else 0.0
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise InputError(f"{self.name}: it is a damaged gzip file: {error}") from None
