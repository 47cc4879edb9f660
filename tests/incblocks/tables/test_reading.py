"""Files as people save them, whatever the size of the blocks that they are read in."""

import csv
import gzip
import io
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from pyarrow import parquet

import incblocks as ib
from incblocks.tables import lines
from incblocks.tables.cells import Numbers, distinct_texts
from incblocks.tables.delimited import DelimitedTable
from incblocks.tables.opening import open_table
from incblocks.tables.survey import Kind, kind_of
from incblocks.tables.table import in_whole_chunks, joined


@pytest.fixture(params=[7, 2**20], ids=["small blocks", "one block"])
def opened(request, tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK_BYTES", request.param)
    monkeypatch.setattr(lines, "_BYTES_A_COLUMN", 0)

    def open_content(content):
        path = tmp_path / "data"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_table(path, ["y"])

    return open_content


def contents(table, mark=None):
    """The column y as text, then u and v as numbers, then each row's line."""
    y, *numeric = positions = [table.position(name) for name in "yuv"]
    numbers, labels, values, places = Numbers(table, mark), [], [], []
    for batch in table.batches(positions):
        texts, indices = distinct_texts(table, batch, y)
        labels += [texts[i] for i in indices]
        values += np.column_stack(numbers.read(batch, numeric)).tolist()
        places += batch.places.tolist()
    return labels, values, places


def test_an_ordinary_file_from_windows(opened):
    labels, values, places = contents(opened('\ufeffy,u,v\r\nNA,1,2\r\n\r\n"b,c",,4\r\nNA,5,6'))
    assert (labels, places) == (["NA", "b,c", "NA"], [2, 4, 5])
    assert_array_equal(values, [[1, 2], [np.nan, 4], [5, 6]])


CLEAN = "y,u,v\né,-0.5,1250\nb,3,1234.5\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        gzip.compress(CLEAN.encode()),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " | ").replace("é", "e\u0301"),
        CLEAN.replace("\n", ",\n").replace("v,", "v"),
        CLEAN.replace("v", "v,"),
        CLEAN + "Total,2.5,2484.5\n",
        'y\nExported "today, 9:00\n,,\n\n Y , U , V \n\né,-0.5,1250\n , , \n  \n"","",""\nb,3,1234.5\n\n\n',
        'y,"long\nnote",u,v\n "é","a\n\nb",−0.5,"1,250"\nb,5" disk, "3","1,234.5"\n',
        "sep=;\ny;u;v\né;-0,5;1.250\nb;3;1 234,5\n",
    ],
    ids=lambda content: ascii(content[:24]),
)
def test_every_way_of_saving_gives_the_same(opened, content):
    assert contents(opened(content))[:2] == (["é", "b"], [[-0.5, 1250], [3, 1234.5]])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,1\n", "line 6 has 2 cells, but the header has 3"),
        ("a,1,2,\n", "line 6 has 4 cells, but the header has 3"),
        ('"a\n",1,x\n', "line 6, column 'v': 'x' is not a number"),
        ("a,1,0x10\n", "line 6, column 'v': '0x10' is not a number"),
        ('a,1,"2,5"\n', "line 6, column 'v': .* both commas and points, as in '1.5' on line 3 and '2,5'"),
        ('"a,1,2\nb,1,2\n', "line 6 opens a quote that is never closed"),
        ('a,1,"2\n', "line 6 opens a quote that is never closed"),
        ("\udce9,1,2\n", "line 6 is not UTF-8"),
    ],
)
def test_a_fault_is_reported_with_its_line(opened, rows, cause):
    content = f'Title\ny,u,v\n"two\nlines",1.5,2\n\n{rows}'.encode(errors="surrogateescape")
    with pytest.raises(ib.InputError, match=cause):
        contents(opened(content))


def test_a_mark_that_could_mean_either_needs_to_be_given(opened):
    content = "y\tu\tv\na\t1,250\t2\n"
    with pytest.raises(ib.InputError, match="could mark decimals or thousands"):
        contents(opened(content))
    assert [contents(opened(content), mark)[1] for mark in ",."] == [[[1.25, 2]], [[1250, 2]]]


def test_total_is_an_ordinary_label_if_other_rows_have_it(opened):
    assert contents(opened("y,u,v\ntotal,1,2\ntotal,3,4"))[0] == ["total", "total"]


def test_damaged_files_are_named_as_such(opened):
    with pytest.raises(ib.InputError, match="damaged gzip"):
        contents(opened(gzip.compress(CLEAN.encode())[:-9]))
    with pytest.raises(ib.InputError, match="cannot be read as Parquet"):
        opened(b"PAR1\x15\x04 and no more")


def test_parquet_of_any_types_gives_what_text_does(tmp_path):
    columns = {
        "v": pa.array([Decimal("1250"), Decimal("1234.5")]),
        "other": [[1], []],
        " Y": pa.array(["é", "b"], pa.large_string()).dictionary_encode(),
        "u": pa.array([-0.5, 3], pa.float32()),
    }
    parquet.write_table(pa.table(columns), tmp_path / "data", row_group_size=1)
    assert contents(open_table(tmp_path / "data", [])) == (["é", "b"], [[-0.5, 1250], [3, 1234.5]], [1, 2])


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.lists(
        st.lists(st.text('ab,"\n', max_size=4).map("x{}x".format), min_size=2, max_size=2),
        min_size=1,
        max_size=8,
    ),
    st.integers(1, 40),
    st.integers(1, 4),
)
def test_a_stream_in_any_pieces_has_the_rows_that_were_written(rows, piece_size, chunk_size):
    text, starts = io.StringIO(), []
    for row in [["y", "u"], *rows]:
        starts.append(text.getvalue().count("\n") + 1)
        csv.writer(text).writerow(row)
    source = lines.Lines("pipe", io.BufferedReader(io.BytesIO(text.getvalue().encode())))
    source._block_bytes, source.suit_width = piece_size, lambda _: None
    table = DelimitedTable(source, ["y"])
    assert len(table.sample()) == len(rows)
    batches = list(in_whole_chunks(table.batches([0, 1]), chunk_size, lambda: 3))
    assert all(len(batch) % chunk_size == 0 for batch in batches[:-1])
    whole = joined(batches)
    assert [cells.to_pylist() for cells in whole.columns.values()] == [
        list(column) for column in zip(*rows, strict=True)
    ]
    assert whole.places.tolist() == starts[1:]


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        (Kind.NUMBERS, ["1", "2,5", "oops", "NA"]),
        (Kind.BOOLEANS, ["TRUE", "false", None]),
        (Kind.TEXT, ["1", "a", "b"]),
        (Kind.AMOUNTS, ["$1.50", "12 %"]),
        (Kind.NOTHING, [None, "n/a"]),
        *[
            (Kind.DATES, [text])
            for text in (
                "2024-01-31T09:00:00Z",
                "31.01.2024",
                "1/31/24 9:00 PM",
                "09:00",
                "Jan 31, 2024",
                "31-Jan-24",
            )
        ],
    ],
)
def test_what_a_column_holds(kind, cells):
    assert kind_of(pa.array(cells, pa.string())) is kind
