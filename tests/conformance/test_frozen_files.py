"""The committed suite is what its definitions give, and keeps its promises to those who use it."""

import json
from decimal import Decimal

import numpy as np
import pytest

from suite import CASES_FOLDER, writing
from suite.buses import fields_at
from suite.oracles.bayes import posteriors
from suite.oracles.decisions import first_best
from suite.streams import iris, iris_model


@pytest.fixture(scope="module")
def defined():
    """The oracles take seconds to work every case out."""
    return writing.suite_files()


def test_the_files_are_what_the_definitions_give(defined):
    committed = {
        path.relative_to(CASES_FOLDER).as_posix(): path.read_text(encoding="utf-8")
        for path in CASES_FOLDER.rglob("*.json")
    }
    stale = sorted(
        name for name in committed.keys() | defined.keys() if committed.get(name) != defined.get(name)
    )
    assert not stale, "run `python -m suite write`, and read the diff"


def test_writing_restores_an_edited_file_and_leaves_a_strangers_alone(defined, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "suite_files", lambda: defined)
    writing.write(tmp_path)
    (tmp_path / "constant/row.json").write_text("{}")
    (tmp_path / "mine.json").write_text("[]")
    assert writing.write(tmp_path) == (["constant/row.json"], ["mine.json"])
    assert (tmp_path / "mine.json").read_text() == "[]"


def test_every_rule_has_a_case_and_every_case_a_rule(frozen):
    assert all(case.rules for case in frozen.cases)
    assert {rule for case in frozen.cases for rule in case.rules} == {rule.id for rule in frozen.rules}


def test_required_cases_rest_on_documented_rules_and_never_on_our_output(frozen):
    documented = {rule.id for rule in frozen.rules if rule.source and not rule.reason}
    required = [case for case in frozen.cases if case.level == "required"]
    assert required
    assert [case.id for case in required if case.origin == "reference" or set(case.rules) - documented] == []


def test_files_are_small():
    assert [path.name for path in CASES_FOLDER.rglob("*.json") if path.stat().st_size > 100_000] == []


def test_labels_are_exact(frozen):
    with_labels = [case for case in frozen.cases if "label" in case.expected.outcome.outputs]
    assert with_labels
    for case in with_labels:
        document = json.loads((CASES_FOLDER / f"{case.id}.json").read_text(encoding="utf-8"))
        assert document["tolerances"]["label"] == {"exact": True}


def test_the_oracle_gives_the_published_edge_and_the_hinge_loss_follows_from_it():
    flowers, species = iris()
    fields = fields_at(iris_model(1), 0)
    scores = np.array([posteriors(fields, flower) for flower in flowers.tolist()], dtype=float)
    is_true = species[:, None] == [1, 2, 3]
    edge = np.mean(scores[is_true] - np.where(is_true, 0, scores).max(axis=1))
    assert edge == pytest.approx(0.8944, abs=5e-5)
    assert np.mean(1 - scores[is_true]) == pytest.approx((1 - edge) / 2, abs=1e-9)


def test_the_oracle_takes_a_true_tie_but_not_one_that_rounding_could_decide():
    assert first_best([Decimal(1), Decimal(2), Decimal(2)]) == 1
    with pytest.raises(ValueError, match="too close"):
        first_best([Decimal(1), Decimal("1.000000001")])
