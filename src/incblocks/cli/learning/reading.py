"""A command's view of its table: the columns that it names, and the rows, with a progress bar."""

import argparse
import contextlib
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

from incblocks.errors import InputError
from incblocks.tables.ahead import ahead
from incblocks.tables.cells import Numbers
from incblocks.tables.rows import Encoder, Oddities, Rows
from incblocks.tables.table import Batch, Table, in_whole_chunks

T = TypeVar("T", Batch, Rows)


def numbers_of(table: Table, args: argparse.Namespace, cell_advice: str = "") -> Numbers:
    return Numbers(table, args.decimal, "give --decimal, or ", cell_advice)


def named(table: Table, arguments: list[str]) -> list[int]:
    """The columns in an option's lists of names. A name with a comma in it is given alone."""
    names = [name for given in arguments for name in ([given] if table.has(given) else given.split(","))]
    return list(dict.fromkeys(map(table.position, names)))


def chosen(table: Table, args: argparse.Namespace, target: int | None) -> list[int]:
    """The predictors' columns, after --columns and --ignore."""
    left_out = {target, *named(table, args.ignore)}
    return [p for p in named(table, args.columns) or range(len(table.column_names)) if p not in left_out]


def encoded(
    encoder: Encoder, batches: Iterator[Batch], chunk_size: int = 1, most: Callable[[], int] | None = None
) -> Generator[Rows, None, None]:
    """A file is parsed in one thread and encoded in another, while the caller works."""

    def most_rows() -> int:
        return min(encoder.most_rows, most()) if most else encoder.most_rows

    if encoder.table.is_stream:
        # A thread that waits on a pipe could not be stopped.
        yield from map(encoder.encode, in_whole_chunks(batches, chunk_size, most_rows))
        return
    with contextlib.closing(ahead(batches)) as parsed:
        yield from ahead(map(encoder.encode, in_whole_chunks(parsed, chunk_size, most_rows)))


def with_progress(
    items: Iterable[T], table: Table, verb: str, is_wanted: bool = True
) -> Generator[T, None, None]:
    """The bar is shown only if standard error is a terminal."""
    shape = (
        "{desc} [{elapsed}]" if table.is_stream else "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    )
    with tqdm(
        desc=verb, total=1.0, bar_format=shape, leave=False, miniters=0, disable=None if is_wanted else True
    ) as bar:
        count = 0
        for item in items:
            yield item
            count += len(item)
            bar.set_description_str(f"{verb}: {count:,} rows", refresh=False)
            bar.update(min(item.progress, 1.0) - bar.n)


def counted(count: int, thing: str, things: str = "") -> str:
    return f"{count:,} {thing if count == 1 else things or thing + 's'}"


def listed(values: Iterable[object], most: int = 10) -> str:
    shown = [f"{value!r:.60}" for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def oddity_notes(oddities: Oddities, encoder: Encoder, fate: str) -> Iterator[str]:
    """`fate` is what became of a row that could not be used."""
    yield from encoder.table.notes
    for name in encoder.names:
        outcome = "encoded as no category" if name in encoder.categorical_names else fate
        if count := oddities.missing[name]:
            yield f"{name!r} is missing or infinite in {counted(count, 'row')}, {outcome}."
        if count := oddities.unknown[name]:
            examples = listed(oddities.examples[name])
            yield f"{name!r} is new to the model in {counted(count, 'row')}, {outcome}: {examples}."


@contextlib.contextmanager
def placing(table: Table, rows: Rows) -> Iterator[None]:
    """A model names a fault by its place in the array that it was given, and the user needs the line."""
    try:
        yield
    except InputError as error:
        reason = re.sub(
            r"X\[(\d+), \d+\]", lambda m: f"{table.place_name} {rows.places[int(m[1])]}", str(error)
        )
        raise table.error(reason) from None
