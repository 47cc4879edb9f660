"""What Inports are fed from: arrays and CSV files."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import incblocks as ib
from tests.incblocks.diagram.sketch import Sketch


def passed_through(inputs, configs=None, steps=None):
    sketch = Sketch().add("x", "Inport", configs or {"Shape": [1, 2]}).record(out="x.y")
    return ib.simulate(sketch.document, inputs, steps)


def from_csv(tmp_path, content, configs=None):
    path = tmp_path / "data.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return passed_through(path, configs)


@pytest.mark.parametrize(
    "text",
    [
        "x1,x2\n-0.5,2\n3,1e3\n",
        "\ufeffx2,x1\r\n2,-0.5\r\n1000,3",
        "x1,x2\r-0.5,2\r3,1000\r",
        "x1;x2\n-0,5;2\n3;1000\n",
        "x1\tx2\n−0.5\t2\n3\t1000\n",
        "Run of x1\n\n X1 , X2 ,\n -0.5 , 2 ,\n3,1000,\n,,\n\n",
        'note,x1,x2\n"two\nlines, quoted","-0.5","2"\n5" disk,3,1000\n',
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    result = from_csv(tmp_path, text)
    assert result.outputs["out"][:, 0].tolist() == [[-0.5, 2], [3, 1000]]
    assert result.notices == []


def test_missing_values_are_nan_and_booleans_are_numbers(tmp_path):
    result = from_csv(tmp_path, "x1,x2\n,NA\nTRUE,false\n#N/A,-inf\n")
    assert_array_equal(result.outputs["out"][:, 0], [[np.nan, np.nan], [1, 0], [np.nan, -np.inf]])


def test_empty_lines_among_the_data_are_reported(tmp_path):
    result = from_csv(tmp_path, "x1,x2\n1,2\n,\n\n3,4\n\n")
    assert len(result.time) == 2
    assert result.notices[0].endswith("2 passed over, from line 3")


def test_named_columns_fill_the_matrix_row_by_row(tmp_path):
    result = from_csv(tmp_path, "a,b,A\n1,2,3\n", {"Shape": [2, 2], "Columns": ["b", "A", "a", "b"]})
    assert result.outputs["out"].tolist() == [[[2, 3], [1, 2]]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no column 'x1'"),
        ("x1,z\n1,2\n", "no column 'x2'; the columns are: x1, z"),
        ("x1,x2,x2\n1,2,3\n", "more than one column is named 'x2'"),
        ("x1,x2\n", "no data"),
        ("title\nx1,x2\n1,2\n3\n", "line 4 has 1 cells, but the header has 2"),
        ("x1,x2\n1,2,3\n", "line 2 has 3 cells"),
        ("x1,x2\n1,1_000\n", "line 2, column 'x2': '1_000' is not a number"),
        ('x1,x2\n1,"1,234"\n', "'1,234' on line 2, ',' could mark decimals or thousands"),
        ("x1;x2\n1,5;2.5\n", "both commas and points"),
        ('x1,x2,note\n1,2,"open\n3,4,\n5,6,\n', "line 2 opens a quote that is never closed"),
        pytest.param('x1,x2,note\n1,2,"open\n' + "3,4,\n" * 40_000, "line 2 opens a quote", id="long quote"),
        ("x1,x2\n1,2\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(tmp_path, content, cause):
    with pytest.raises(ib.InputError, match=rf"data\.csv.*{cause}"):
        from_csv(tmp_path, content)


@pytest.mark.parametrize("shape", [(3, 2, 2), (6, 2)])
def test_an_array_is_by_step_or_stacked_in_any_memory_layout(shape):
    array = np.asfortranarray(np.arange(12, dtype=">i4").reshape(shape))
    array.flags.writeable = False
    result = passed_through({"x": array}, {"Shape": [2, 2]}, steps=2)
    assert_array_equal(result.outputs["out"], np.arange(8).reshape(2, 2, 2))


@pytest.mark.parametrize(
    ("inputs", "steps", "cause"),
    [
        (None, None, "needs input for its Inports: x"),
        (np.ones((3, 2)), None, "map each of these Inports"),
        ({"z": [[1, 2]]}, None, "map each of these Inports"),
        ({"x": [[1, 2, 3]]}, None, r"x takes \[1,2\] at each step"),
        ({"x": [[1, "a"]]}, None, "not a number"),
        ({"x": [[1, 2]]}, 2, "2 steps were asked for, but the input has 1"),
        ({"x": [[1, 2]]}, 0, "steps must be a whole number"),
    ],
)
def test_bad_arrays_are_refused(inputs, steps, cause):
    with pytest.raises(ib.IncblocksError, match=cause):
        passed_through(inputs, steps=steps)


def test_inputs_of_different_lengths_are_refused():
    with pytest.raises(ib.InputError, match="x has 2, y has 1"):
        Sketch().feed(x=[1, 2], y=[1]).run()


def test_an_input_that_nothing_takes_is_refused():
    with pytest.raises(ib.InputError, match="has no Inport"):
        ib.simulate(Sketch().add("C", "Constant").document, np.ones(3))
