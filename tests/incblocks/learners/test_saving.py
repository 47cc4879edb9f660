import copy
import functools
import json
import os
import stat

import numpy as np
import pytest
from numpy.testing import assert_equal

import incblocks as ib
from tests.incblocks.learners.configurations import CONFIGURATIONS, brier, feed, squared, state_of, wave


@pytest.fixture
def path(tmp_path):
    new, stream, *_ = CONFIGURATIONS["bayes, mixed"]
    X, y = stream()
    feed(new(), X[:190], y[:190]).save(tmp_path / "model.json")
    return tmp_path / "model.json"


def edit(path, place, change):
    document = json.loads(path.read_text())
    *parents, key = place.split(".")
    owner = functools.reduce(dict.__getitem__, parents, document)
    owner[key] = change(owner[key]) if callable(change) else change
    path.write_text(json.dumps(document))


@pytest.mark.parametrize(
    ("place", "change", "message"),
    [
        ("format", "other", "not an incblocks model"),
        ("version", 2, "format version 2.*upgrade"),
        ("learner", "Forest", r"\$\.learner"),
        ("learned", {}, "is missing"),
        ("learned.extra", 1, "extra is not part"),
        ("learned.means", lambda rows: rows[:2], r"means has shape \(2, 1\), but should have \(3, 1\)"),
        ("learned.means", [[1], [2], []], "differ in length"),
        ("learned.means", [[1], [2], ["3"]], "not a number"),
        ("learned.means", [[1], [2], ["NaN"]], "means of a fitted class"),
        ("learned.means", [[1], [2], [1e300]], "means of a fitted class"),
        ("learned.variances", [[1], [1], [-1]], "cannot hold -1"),
        ("learned.variances", [[1], [1], [1]], "square roots"),
        ("learned.num_waiting", 16, "room for 15"),
        ("learned.num_trained", 300, "do not agree"),
        ("learned.num_levels", 10**9, "room for"),
        ("learned.level_columns", lambda columns: [0, *columns[1:]], "not categorical"),
        ("learned.level_values", lambda values: ["Infinity", *values[1:]], "finite and distinct"),
        ("learned.level_values", lambda values: [values[1], *values[1:]], "finite and distinct"),
        ("learned.levels_seen", [2], "do not agree"),
        ("class_names", ["low"], "do not agree"),
        ("class_names", list("abcd"), "do not agree"),
        ("predictor_names", ["u"], "2 predictors, but 1"),
        ("options.num_predictors", 3, "num_predictors is 3"),
        ("options.metrics_window_size", 10**12, "limit"),
    ],
)
def test_a_damaged_file_is_refused_with_its_name_and_the_cause(path, place, change, message):
    edit(path, place, change)
    with pytest.raises(ib.SavedModelError, match=rf"model\.json.*{message}"):
        ib.load(path)


def test_every_learned_array_is_checked_for_length(path):
    original = path.read_text()
    arrays = [name for name, value in json.loads(original)["learned"].items() if isinstance(value, list)]
    assert len(arrays) > 10
    for name in arrays:
        path.write_text(original)
        edit(path, f"learned.{name}", lambda values: values[:-1])
        with pytest.raises(ib.SavedModelError, match=f"{name} has shape"):
            ib.load(path)


@pytest.mark.parametrize("content", [b"", b'{"format": "incb', b"\x80\x04pickle", b"[" * 100_000, b"[]"])
def test_a_file_that_is_no_model_is_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(ib.SavedModelError, match=r"model\.json is not"):
        ib.load(path)


def test_a_file_survives_an_editor_on_windows(path):
    expected = state_of(ib.load(path))
    path.write_text(json.dumps(json.loads(path.read_text()), indent=2), "utf-8-sig", newline="\r\n")
    assert_equal(state_of(ib.load(path)), expected)


def test_an_infinite_metric_is_saved_as_strict_json(path):
    model = ib.NaiveBayesClassifier(
        class_names=[0, 1], metrics="hinge", score_transform="invlogit", metrics_warmup_period=0
    )
    model.fit([0, 1, 100, 101], [0, 0, 1, 1]).update_metrics(0, 1).save(path)
    json.loads(path.read_text(), parse_constant=pytest.fail)
    assert ib.load(path).metrics["HingeLoss"].cumulative == np.inf


def test_functions_are_given_back_by_name(path):
    ib.NaiveBayesClassifier(max_num_classes=2, metrics={"Mine": brier}, score_transform=lambda S: S).save(
        path
    )
    with pytest.raises(ib.SavedModelError, match=r"functions=\{'Mine': \.\.\.\}"):
        ib.load(path, {"score_transform": squared})
    with pytest.raises(ib.SavedModelError, match="pass functions="):
        ib.load(path, [functools.partial(brier)])
    assert ib.load(path, {"Mine": brier, "score_transform": squared}).score_transform is squared
    ib.NaiveBayesClassifier(max_num_classes=2, metrics=brier).save(path)
    assert "brier" in ib.load(path, brier).metrics


def test_a_transform_and_a_metric_of_one_name_stay_apart(path):
    ib.NaiveBayesClassifier(max_num_classes=2, metrics={"squared": brier}, score_transform=squared).save(path)
    assert ib.load(path, {"squared": brier, "score_transform": squared}).score_transform is squared


def test_a_failed_save_leaves_the_old_file_and_no_draft(path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*model\.json"):
        ib.NaiveBayesClassifier(max_num_classes=2).save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("target", ["missing/copy.json", "model.json/copy.json"])
def test_a_path_that_cannot_be_written_is_named(path, target):
    with pytest.raises(OSError, match=r"copy\.json"):
        ib.load(path).save(path.parent / target)


def test_saving_keeps_a_link_and_the_permissions(path):
    link = path.with_name("link.json")
    link.symlink_to(path)
    path.chmod(0o600)
    ib.NaiveBayesClassifier(max_num_classes=2).save(link)
    assert (link.is_symlink(), stat.S_IMODE(path.stat().st_mode)) == (True, 0o600)
    assert not ib.load(path).can_predict


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        ib.NaiveBayesClassifier(max_num_classes=2).save(pipe)
        assert pipe.is_fifo()
        assert json.load(reader)["format"] == "incblocks-model"


def test_a_copy_keeps_a_subclass_and_its_attributes():
    class Tagged(ib.NaiveBayesClassifier):
        def __init__(self, tag):
            super().__init__(max_num_classes=2)
            self.tag = tag

    twin = copy.deepcopy(Tagged("mine").fit(*wave()))
    assert (type(twin), twin.tag, twin.num_training_observations) == (Tagged, "mine", 200)
