"""The audit of incblocks' own text, and the floors that the checker must keep to."""

import pytest

from audit.banks import BLOCKS, KINDS, TUNING, read_bank
from audit.faults import sampled_faults
from audit.measure import fault_trials, statement_trials
from audit.mutations import drawn
from audit.planting import original, texts_of
from blockproof.errors import BlockproofError


def missed(trials):
    return [each.name for each in trials if not each.is_caught]


def test_seven_sentences_in_ten_are_proved():
    described = [
        each
        for results in original().audit.values()
        for each in results
        if each.sentence.part == "description"
    ]
    assert sum(each.verdict == "proved" for each in described) >= 0.7 * len(described)


def test_no_claim_is_false_or_unexercised():
    claims = [claim for results in original().audit.values() for each in results for claim in each.claims]
    assert [claim for claim in claims if claim.outcome in ("refuted", "unexercised")] == []


def test_every_block_gets_statements_faults_and_mutants():
    blocks, statements = set(original().audit), read_bank(TUNING)
    assert set(BLOCKS.values()) == blocks == {fault.type for fault in sampled_faults()}
    assert {each.kind for each in statements} == set(KINDS)
    for where in ("notes", "banner"):
        assert {each.block for each in statements if each.where == where and not each.is_true} == blocks
    [mutants] = drawn(1)
    assert {each.block for each in mutants} == blocks
    for each in mutants:
        assert texts_of(each.block).description[each.start :].startswith(each.old)
        assert each.texts.description[each.start :].startswith(each.new)


@pytest.mark.parametrize(
    ("text", "message"),
    [('state = [["It sings.", "kettle"]]', "`kettle`, which is neither"), ("state = [", "bank.toml")],
)
def test_a_bad_bank_is_refused(tmp_path, text, message):
    (bank := tmp_path / "bank.toml").write_text(text, encoding="utf-8")
    with pytest.raises(BlockproofError, match=message):
        read_bank(bank)


@pytest.mark.slow
def test_the_tuning_bank_is_caught_and_its_true_statements_are_left_alone():
    false, true = statement_trials(TUNING)
    assert [(each.name, each.found[0].message) for each in true if each.found] == []
    # Just under what it scores, so that a pattern which is lost shows.
    assert len(missed(false)) <= 0.02 * len(false), missed(false)


@pytest.mark.slow
def test_changed_code_is_caught():
    assert missed(fault_trials()) == []


# Each needs a probe that takes a model's bus or a learner: the text, where it is false, and where it is true.
PROBED = """formula = [
    ["DistrStd divides by n − 1.", "fit"],
    ["DistrMean holds each class's mean.", "", "fit"],
    ["Predictors are standardized as (x + Mu)/Sigma.", "lrpredict"],
    ["Predictors are standardized as (x − Mu)/Sigma.", "", "lrpredict"],
    ["With onevsall, L = K + 1.", "ecocfit"],
    ["With onevsone there are K(K − 1)/2 binary learners.", "", "ecocfit"],
    ["crossentropy is log(s).", "loss"],
    ["The exported model is frozen.", "fit"],
    ["An export goes on learning.", "", "fit"],
    ["The bus of any Fit block is accepted.", "lrpredict", "loss"],
]"""


@pytest.mark.slow
def test_probes_of_models(tmp_path):
    (bank := tmp_path / "bank.toml").write_text(PROBED, encoding="utf-8")
    false, true = statement_trials(bank)
    assert (missed(false), [each.name for each in true if each.found]) == ([], [])
