"""What an export refuses, and the files that it leaves alone."""

import json
import os

import numpy as np
import pytest

import incblocks as ib
from incblocks.cli.main import main
from incblocks.diagram.document import Diagram
from incblocks.export import folder as folders
from incblocks.export.exporting import diagram_files
from incblocks.export.front.building import MAX_NUMBERS
from tests.incblocks.diagram.sketch import COMPARE, FIT, SHIPPED, XY, Sketch
from tests.incblocks.export.running import batch, each_language, numbers_of
from tests.incblocks.learners.configurations import brier, squared

DIAGRAM = SHIPPED / "test_then_train.json"


def new_model(**options):
    return ib.NaiveBayesClassifier(**{"class_names": [1, 2], "num_predictors": 2, **options})


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def complaint(tmp_path, capsys):
    """Runs the command, which must fail with one line and write nothing."""

    def refused(source, *arguments):
        assert main(["export", str(source), "--out", str(tmp_path / "out"), *arguments]) == 2
        printed, error = capsys.readouterr()
        assert (printed, error.count("\n"), (tmp_path / "out").exists()) == ("", 1, False)
        return error

    return refused


def saved(thing, folder):
    path = folder / "saved.json"
    path.write_text(json.dumps(thing.document)) if isinstance(thing, Sketch) else thing.save(path)
    return path


@pytest.mark.parametrize("name", ["Makefile", "README.md", "src/lib.rs", "src", folders.RECORD])
def test_a_file_that_no_export_wrote_stops_everything(name, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(ib.ExportError, match=name):
        new_model().export("rust", tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_an_edited_file_or_a_link_stops_everything(tmp_path):
    new_model().export("c", tmp_path)
    (tmp_path / "model.h").rename(tmp_path / "elsewhere.h")
    (tmp_path / "model.h").symlink_to("elsewhere.h")
    (tmp_path / "driver.c").write_text("// edited")
    for name in ("model.h", "driver.c"):
        before = contents(tmp_path)
        with pytest.raises(ib.ExportError, match=f"{name} has been edited"):
            new_model(num_predictors=3).export("c", tmp_path)
        assert contents(tmp_path) == before
        (tmp_path / name).unlink()


def test_a_new_export_replaces_the_old_ones_own_files_and_no_others(tmp_path):
    new_model().export("c", tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "driver.c").write_text("// edited")
    written = new_model().export("python", tmp_path)
    others = {path.name for path in contents(tmp_path).keys() - set(written)}
    assert others == {"notes.txt", "driver.c", folders.RECORD}


def test_an_interrupted_export_can_be_run_again(tmp_path, monkeypatch):
    new_model().export("c", tmp_path)
    write = folders.write_atomically
    with monkeypatch.context() as patch:
        patch.setattr(
            folders, "write_atomically", lambda path, text: 1 / (path.name != "model.h") and write(path, text)
        )
        with pytest.raises(ZeroDivisionError):
            new_model(num_predictors=3).export("c", tmp_path)
    new_model(num_predictors=4).export("c", tmp_path)
    assert "x[4]" in (tmp_path / "model.h").read_text()


@pytest.mark.parametrize(
    ("options", "name"), [({"metrics": brier}, "brier"), ({"score_transform": squared}, "squared")]
)
def test_a_python_function_is_refused_by_name(options, name, tmp_path, complaint):
    with pytest.raises(ib.ExportError, match=f"Python function cannot be exported.*{name}"):
        new_model(**options).export("c", tmp_path / "out")
    assert f"function '{name}', which cannot be exported" in complaint(
        saved(new_model(**options), tmp_path), "--to", "c"
    )


@pytest.mark.parametrize(
    ("to", "language"),
    [
        ("vhdl", "VHDL"),
        ("verilog", "Verilog"),
        ("SystemVerilog", "SystemVerilog"),
        ("plc", "PLC Structured Text"),
    ],
)
def test_a_hardware_target_names_the_block_and_the_reason(to, language, tmp_path, complaint):
    error = complaint(DIAGRAM, "--to", to)
    assert f"to {language}: " in error
    assert "Metrics (Update Metrics) carries a bus" in error
    plain = Sketch().feed(u=[1]).add("Low", COMPARE, u="u.y")
    assert "Low (Compare To Constant) has no generator" in complaint(saved(plain, tmp_path), "--to", to)
    assert f"NaiveBayesClassifier has no {language} generator" in complaint(
        saved(new_model(), tmp_path), "--to", to
    )


@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        (new_model(), "--to fortran", "no target 'fortran': choose from python, matlab"),
        (new_model(), "--to simulink", "only a diagram"),
        (new_model(num_predictors=0), "--to c", "number of predictors is not known"),
        (new_model(class_names=["a", "b\0"]), "--to python", "'b\\x00' has a character"),
        (new_model(class_names=["a", "é" * 501]), "--to c", "1,002 bytes in the label"),
        (new_model(), "--to c --max-levels 9", "no categorical predictor"),
        (new_model(distribution_names="mvmn"), "--to c --max-levels 1", "needs 2"),
        (new_model(distribution_names="mvmn"), "--to c --max-levels 0", "max_levels must be"),
        (new_model(distribution_names="mvmn"), "--to c --max-levels 99999999999", "limit is 2 GiB"),
        (Sketch().feed(u=[1]), "--to c --weights", "--weights is for a model"),
        (Sketch().feed(u=[1]), "--to c --max-levels 9", "--max-levels is for a model"),
        (Sketch().add("Low", COMPARE), "--to c", "Low.u"),
        (Sketch().feed(**{f"u{i}": [1] for i in range(121)}), "--to c", "121 inputs"),
        (Sketch().feed(u=[1]).record(**{f"o{i}": "u.y" for i in range(1000)}), "--to c", "limit of 1,000"),
    ],
)
def test_the_command_says_why_it_cannot(source, arguments, message, tmp_path, complaint):
    assert message in complaint(saved(source, tmp_path), *arguments.split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file"),
        (b"", "not valid JSON"),
        (b"\xff\x00\xfe", "not valid JSON"),
        (b"[]", "neither a diagram nor a saved model"),
        (b'{"format": "incblocks-model"}', "cannot be opened"),
        (b'{"format": "incblocks-diagram", "version": 99}', "version 99"),
    ],
)
def test_a_bad_file_is_named(text, message, tmp_path, complaint):
    if text is not None:
        (tmp_path / "bad.json").write_bytes(text)
    error = complaint(tmp_path / "bad.json", "--to", "c")
    assert "bad.json" in error
    assert message in error


@pytest.mark.parametrize(
    "arguments", [{"name": 3}, {"weights": np.ones(2)}, {"max_levels": 2.5}, {"to": None}]
)
def test_a_bad_argument_is_named(arguments, tmp_path):
    (name,) = arguments
    with pytest.raises(ib.IncblocksError, match="target" if name == "to" else name):
        new_model().export(**{"to": "c", "out": tmp_path, **arguments})
    assert not contents(tmp_path)


def test_too_many_numbers_for_source_are_refused(tmp_path):
    X = np.random.default_rng(0).random((4, MAX_NUMBERS // 6 + 1))
    with pytest.raises(ib.LimitError, match="limit of 2,000,000"):
        new_model(num_predictors=0).fit(X, [1, 1, 2, 2]).export("c", tmp_path)


def learners(count, configs=None):
    sketch = Sketch().feed(x=[[1, 2]], y=[1])
    for number in range(count):
        sketch.add(f"Fit {number}", FIT, configs, **XY)
    return sketch.record(**{f"bus {number}": f"Fit {number}.mdl" for number in range(count)})


@pytest.mark.slow
def test_java_compiles_up_to_its_limit_and_is_refused_beyond_it(tmp_path):
    start = new_model(class_names=[1, 2, 3]).fit(np.arange(12).reshape(6, 2) ** 2, [1, 2, 3, 1, 2, 1])
    for configs, most in (({}, 74), ({"Initial Model": str(saved(start, tmp_path))}, 49)):
        files = diagram_files(Diagram(learners(most, configs).document), "java", "many")
        assert (
            batch({"many_diagram": files | {"rows.csv": "1,2,1\n"}}, "java")["many_diagram"].count("\n") == 1
        )
        with pytest.raises(ib.LimitError, match="in a Java export"):
            diagram_files(Diagram(learners(most + 10, configs).document), "java", "many")


@pytest.mark.slow
@each_language
def test_a_diagram_at_the_limits_runs(to):
    sketch = Sketch().feed(**{f"u{i}": [1] for i in range(120)})
    for i in range(440):
        sketch.add(f"c{i}", COMPARE, {"Sampling Time (s)": 2}, u=f"u{i % 120}.y").record(
            **{f"o{i}": f"c{i}.y"}
        )
    files = diagram_files(Diagram(sketch.document), to, "large") | {
        "rows.csv": ",".join(map(str, range(120)))
    }
    printed = batch({"large_diagram": files}, to)["large_diagram"]
    assert numbers_of(printed).tolist() == [[i % 120 <= 3 for i in range(440)]]


@pytest.mark.parametrize("is_diagram", [False, True])
def test_a_file_that_can_be_read_only_once_is_not_refused(is_diagram, tmp_path):
    reader, writer = os.pipe()
    with os.fdopen(reader), os.fdopen(writer, "wb") as pipe:
        pipe.write((DIAGRAM if is_diagram else saved(new_model(), tmp_path)).read_bytes())
        pipe.close()
        assert main(["export", f"/dev/fd/{reader}", "--to", "c", "--out", str(tmp_path / "out")]) == 0
