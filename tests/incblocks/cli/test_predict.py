import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import incblocks as ib
from tests.incblocks.cli.readings import one_hot, readings, save


def test_each_row_gets_a_line_with_the_models_own_answer(learn, command):
    frame = readings(300)
    save(frame, "a.csv")
    learn("a.csv --target state --ignore level --model m.json")
    before = Path("m.json").read_text()
    frame.loc[1, "u"], frame.loc[2, "site"] = np.nan, "moon"
    status, out, err = command(
        "predict - --model m.json --scores", stdin=frame[["v", "site", "u"]].to_csv(index=False)
    )
    model, table = ib.load("m.json"), pd.read_csv(io.StringIO(out)).drop(1)
    assert out.splitlines()[:3:2] == ["row,prediction,score_cold,score_hot", "2,,,"]
    assert table.prediction.tolist() == model.predict(one_hot(frame.drop(1))).tolist()
    assert table.values[:, 2:].tolist() == model.predict_scores(one_hot(frame.drop(1))).tolist()
    assert (status, Path("m.json").read_text()) == (0, before)
    assert err.splitlines() == [
        "incblocks: 'u' is missing or infinite in 1 row, left with no prediction.",
        "incblocks: 'site' is new to the model in 1 row, encoded as no category: 'moon'.",
    ]


@pytest.mark.parametrize(
    ("labels", "cells"),
    [
        (["=1+1", 'a,"b"\nc'], ["'=1+1", 'a,"b"\nc']),
        ([10, -3], ["10", "-3"]),
        ([0.5, 1e-7], ["0.5", "1e-07"]),
        ([True, False], ["true", "false"]),
    ],
)
def test_labels_come_back_as_they_were_and_never_as_formulas(learn, command, labels, cells):
    save(pd.DataFrame({"x": [0, 1, 8, 9], "y": np.repeat(labels, 2)}), "a.csv")
    learn("a.csv --target y --model m.json")
    out = command("predict a.csv --model m.json")[1]
    assert [row[1] for row in csv.reader(io.StringIO(out))] == ["prediction", *np.repeat(cells, 2)]


def test_a_model_with_no_names_takes_the_columns_in_order(command):
    ib.LinearRegressor(beta=[1, 10], bias=0.1, epsilon=0).save("m.json")
    Path("a.csv").write_text("a,b,c\n1,2,3\n")
    assert command("predict a.csv --model m.json --columns c,a")[1] == "row,prediction\n1,13.1\n"
    assert "3 columns to predict from, and m.json has 2" in command("predict a.csv --model m.json")[2]
    assert "must be a header" in command("predict - --model m.json", stdin="1,2\n3,4\n")[2]


def test_a_model_saved_while_it_estimates_answers_as_the_object_does(command):
    model = ib.DriftAwareLearner(ib.LinearRegressor(standardize=True)).fit([[1.0], [2.0]], [3.0, 5.0])
    assert not model.can_predict
    assert model.predict([[7.0]]) == 4
    model.save("m.json")
    Path("a.csv").write_text("a\n7\n")
    assert command("predict a.csv --model m.json")[1] == "row,prediction\n1,4\n"


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (ib.DDM, "is a drift detector"),
        (ib.LinearRegressor, "cannot predict yet"),
        (
            lambda: ib.NaiveBayesClassifier(class_names=[0, 1]).fit(pd.DataFrame({"z": [1.0]}), [1]),
            "no column 'z'",
        ),
    ],
)
def test_a_model_that_cannot_serve_is_refused(command, model, cause):
    model().save("m.json")
    status, out, err = command("predict - --model m.json", stdin="a\n1\n")
    assert (status, out, cause in err) == (2, "", True)
