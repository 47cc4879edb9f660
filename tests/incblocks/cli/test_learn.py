"""What `incblocks learn` makes of a table."""

import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import incblocks as ib
from incblocks.tables import table as tables
from tests.incblocks.cli.readings import one_hot, readings, save

STATE = "--target state --ignore level"


def learned(path):
    return json.loads(Path(path).read_text())["learned"]


@pytest.mark.parametrize("chunk_size", [1, 7])
def test_a_run_is_evaluate_with_the_documented_defaults(learn, chunk_size):
    frame = readings(3000, changes_at=1500)
    frame.loc[[700, 701], "u"] = np.nan, np.inf
    save(frame, "a.csv")
    result = learn(
        f"a.csv {STATE} --drift hddma --chunk-size {chunk_size} --model m.json --predictions p.csv"
    )

    defaults = {"estimation_period": 50, "metrics_warmup_period": 50, "random_state": 0, "standardize": True}
    base = ib.LinearClassifier(class_names=["cold", "hot"], learner="logistic", **defaults)
    model = ib.DriftAwareLearner(base, drift_detector="hddma", training_period=math.inf)
    trace = ib.evaluate(model, one_hot(frame.replace(np.inf, np.nan)), frame.state, chunk_size)
    assert result["drifts"] == trace.rows[trace.drift_status == ib.DriftStatus.DRIFT].tolist()
    assert [1500 < row < 1600 for row in result["drifts"]] == [True]
    assert (result["rows"], result["rows_skipped"]) == (2998, 2)
    assert result["metrics"]["ClassificationError"] == model.metrics["ClassificationError"]._asdict()
    assert ib.load("m.json").base_learner.beta.tolist() == model.base_learner.beta.tolist()

    frame["predicted"] = pd.Series(trace.predictions).where(np.isfinite(frame.u))
    assert pd.read_csv("p.csv").prediction.fillna("").tolist() == frame.predicted.fillna("").tolist()
    known = frame.state.where(np.isfinite(frame.u)).ffill().shift().to_numpy()
    frame["last"] = known[frame.index // chunk_size * chunk_size]
    scored = frame.dropna()[-result["rows_scored"] :]
    assert scored.index[0] == math.ceil(100 / chunk_size) * chunk_size
    guesses = {"model": scored.predicted, "constant": scored.state.mode()[0], "no_change": scored["last"]}
    assert result["loss"] == pytest.approx({name: (scored.state != g).mean() for name, g in guesses.items()})


def test_a_quantity_gets_a_regressor_and_the_mean_as_its_baseline(learn, command):
    frame = readings(3000)
    save(frame, "a.csv")
    result = learn("a.csv --target LEVEL --ignore state --plot run.svg")
    scored = frame.level[-result["rows_scored"] :]
    assert (result["class"], result["target"]) == ("NeuralNetworkRegressor", "level")
    assert (result["constant"], result["loss"]["constant"]) == pytest.approx(
        (scored.mean(), scored.var(ddof=0))
    )
    assert result["loss"]["model"] == pytest.approx(result["metrics"]["MeanSquaredError"]["cumulative"])
    assert result["loss"]["model"] < 0.02 * scored.var()
    assert "<svg" in Path("run.svg").read_text()


@pytest.mark.parametrize("learner", ["", "--learner ecoc", "--learner kernel", "--learner neural-network"])
def test_every_class_and_category_of_a_sorted_file_is_learned(learn, learner, monkeypatch):
    monkeypatch.setattr(tables, "SAMPLE_ROWS", 100)
    rows = [f"{k},{10 * k + i % 5},{'abc'[k]}" for k in range(3) for i in range(50)]
    Path("a.csv").write_text("\n".join(["y,u,site", *rows]))
    result = learn(f"a.csv --target y --model m.json {learner}")
    assert (result["class_names"], result["columns"][1]["categories"]) == ([0, 1, 2], ["a", "b", "c"])
    assert (result["rows"], learned("m.json")["class_rows"]) == (150, [50, 50, 50])
    assert learned("m.json")["num_trained"] == 150
    assert (result["learner"] == "naive-bayes") == (not learner) == (not result["notes"])


@pytest.mark.parametrize("option", ["", "--checkpoint-every 0", "--predictions p.csv"])
def test_a_late_category_gives_the_model_that_knowing_it_from_the_start_does(learn, option, monkeypatch):
    frame = readings(3000)
    frame.loc[2990, "site"] = "east"
    save(frame, "a.csv")
    whole = learn(f"a.csv {STATE} --model whole.json")
    monkeypatch.setattr(tables, "SAMPLE_ROWS", 200)
    assert learn(f"a.csv {STATE} --model late.json {option}") == whole
    assert Path("late.json").read_text() == Path("whole.json").read_text()


def test_a_file_whose_first_rows_show_everything_is_read_once(learn, monkeypatch):
    monkeypatch.setattr(tables, "SAMPLE_ROWS", 200)
    monkeypatch.setattr("incblocks.cli.learning.planning.recount", None)
    save(readings(3000), "a.csv")
    assert learn(f"a.csv {STATE}")["rows"] == 3000


def test_standard_input_is_judged_by_its_first_rows_or_by_set(learn):
    frame = readings(10_010)
    frame.loc[9999, "site"] = "east"
    frame.loc[10_000:10_001, "site"] = "moon"
    frame.loc[10_002, "state"] = "htot"
    text = frame.to_csv(index=False)
    result = learn(f"- {STATE} --learner naive-bayes", stdin=text)
    assert result["columns"][1]["categories"] == ["east", "north", "south", "west"]
    assert (result["rows"], result["rows_skipped"]) == (10_009, 1)
    assert result["notes"] == [
        "'site' is new to the model in 2 rows, encoded as no category: 'moon'.",
        "'state' is new to the model in 1 row, skipped: 'htot'.",
    ]
    given = "--set class_names=hot,cold,htot --set categories.site=north,south,east,west,moon"
    result = learn(f"- {STATE} --learner naive-bayes {given}", stdin=text)
    assert (result["class_names"], result["rows"], result["notes"]) == (["hot", "cold", "htot"], 10_010, [])


def test_every_format_gives_the_same_model(learn):
    frame = readings(500).assign(day=pd.date_range("2024-01-01", periods=500), on=lambda f: f.v > 0)
    save(frame, "a.csv")
    frame.to_csv("a.tsv.gz", sep="\t", index=False)
    frame.astype({"site": "category"}).to_parquet("a.parquet")
    text = frame.rename(columns=" {} ".format).to_csv(
        sep=";", decimal=",", index=False, lineterminator="\r\n"
    )
    Path("excel.csv").write_bytes(f"\ufeffPump 4;;\r\n\r\n{text};;;;;;\r\n".encode())
    names = ["a.csv", "a.tsv.gz", "a.parquet", "excel.csv"]
    results = [learn(f"{name} {STATE} --model {name}.json") for name in names]
    assert results == results[:1] * 4
    assert len({Path(f"{name}.json").read_text() for name in names}) == 1


def test_na_is_a_label_and_an_empty_cell_is_missing(learn):
    Path("a.csv").write_bytes(b'\xef\xbb\xbfy,u,v\r\nNA,1,2\r\n\r\n"b,c",,4\r\nNA,5,6')
    result = learn("a.csv --target y")
    assert (result["class_names"], result["rows"], result["rows_skipped"]) == (["NA", "b,c"], 2, 1)
    assert result["notes"] == ["'u' is missing or infinite in 1 row, skipped."]


def test_labels_that_look_alike_and_a_row_of_totals_are_named(learn):
    Path("a.csv").write_text(
        "day,u,y\n1/2/24,1,hot\n2/2/24,2,Hot.\n3/2/24,3,no go\n4/2/24,3,no\xa0go\nSum,9,\n", "utf-8"
    )
    result = learn("a.csv --target y --ignore day")
    assert (result["class_names"], result["rows_skipped"]) == (["Hot.", "hot", "no go"], 0)
    assert result["notes"] == [
        "In 'y', these look alike but are kept apart: 'Hot.', 'hot'.",
        "Line 6 is left out: it is a row of totals.",
    ]


def test_a_categorical_target_keeps_its_numbers_as_written(learn):
    Path("a.csv").write_text("u,y\n1,007\n2,7\n")
    assert learn("a.csv --target y --categorical y")["class_names"] == ["007", "7"]


def test_columns_that_cannot_be_used_are_named(learn):
    frame = readings(200)[["u", "state"]].assign(
        day="2024-01-31", serial=[f"s{i}" for i in range(200)], price="$5", blank="", gear=[1, 2] * 100
    )
    frame.to_csv("a.csv")
    result = learn("a.csv --target state --categorical gear")
    assert [(column["name"], column.get("categories")) for column in result["columns"]] == [
        ("u", None),
        ("gear", ["1", "2"]),
    ]
    assert [note.partition(" is not used")[0] for note in result["notes"]] == [
        "Column 1",
        *map(repr, ["day", "serial", "price", "blank"]),
    ]


def test_set_reaches_every_part_of_the_model_and_may_be_repeated_on_resuming(learn):
    save(readings(200), "a.csv")
    options = "--set solver=sgd --set lambda=0.5 --set coding=onevsall --set detector.warmup_period=9"
    line = f"a.csv --target site --learner ecoc --drift ddm {options} --set buffer-size=8 --model m.json"
    learn(line)
    model = ib.load("m.json")
    assert (model.buffer_size, model.drift_detector.warmup_period) == (8, 9)
    assert model.base_learner.coding_name == "onevsall"
    assert model.base_learner.binary_learners[0].solver_options["lambda_"] == 0.5
    assert learn(line)["resumed"]


REFUSALS = {
    "": "give --target",
    "--target stat": "a.csv: there is no column 'stat'; the columns are: u, site, v, state, level",
    "--target level --learner ecoc": "--learner ecoc needs classes, and 'level' is a quantity",
    "--target state --task regression": "the target 'state' holds text, where numbers are needed",
    "--target state --ignore u,v,site,level": "no column can be used",
    "--target state --set LearnRate=1": "no option 'LearnRate': did you mean 'learn_rate'",
    "--target state --set solver=fast": "solver must be one of",
    "--target state --set buffer_size=1": "--set buffer_size needs --drift",
    "--target state --drift ddm --set detector.name=1": "no option 'detector.name'",
    "--target state --model .": "is not a file",
    "--target state --set solver": "--set takes OPTION=VALUE",
    "--target state --set class_names=x,y": "no row can be learned from. 'state' is new to the model in 1,200 rows",
    "--target level --learner naive-bayes --task classification": "more classes than the limit of 1,000",
    "--target state --learner kernel --set num_expansion_dimensions=1e9": "the limit is 2 GiB",
    "--target state --chunk-size 1000000000": "limit of 2 GiB",
    "--target state --chunk-size 0": "--chunk-size must be a whole number",
    "--target state --columns v --learner naive-bayes --set distribution_names=mn": r"line 2 (column 'v')",
    "--target state --predictions ./a.csv": "--predictions would overwrite the data",
    "--target state --plot run.txt": "--plot takes a file whose name ends in",
    "--target state --plot nowhere/run.png": "nowhere: No such file",
}


@pytest.mark.parametrize("options", REFUSALS)
def test_a_refusal_is_one_line_and_saves_nothing(command, options):
    save(readings(1200), "a.csv")
    status, out, err = command(f"learn a.csv --model m.json {options}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert REFUSALS[options] in err
    assert not Path("m.json").exists()


def test_too_many_columns_are_refused_from_the_header(command):
    Path("a.csv").write_text("y" + ",x" * 1_000_001)
    assert "limit of 1,000,000 predictors" in command("learn a.csv --target y")[2]


def test_help_loads_nothing_heavy():
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
    script += "from incblocks.cli.main import main; main(['learn', '--help'])"
    words = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"--target", "argparse", "numpy", "pyarrow", "numba"}.intersection(words) == {
        "--target",
        "argparse",
    }
