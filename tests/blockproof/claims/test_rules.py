"""The rules on sentences, on a library that is not ours."""

import json

import pytest

from blockproof.checks import RULES

GAIN, FIT, FAR = "fakeblocks/gain.py", "fakeblocks/mean_fit.py", "fakeblocks/distance.py"
FIT_NOTE, GAIN_NOTE = "Stateful: it starts afresh with each run.", "<p>Stateless.</p>"


def reported(fake):
    report = fake.load().report
    return [*report.findings, *report.blind_spots]


def without_adapter(fake):
    (fake.folder / "manifest.json").write_text(json.dumps(fake.manifest_json()), encoding="utf-8")
    (fake.folder / "blockproof.toml").write_text('manifest = "manifest.json"', encoding="utf-8")


def test_stateless_on_a_block_with_state(fake):
    line = fake.edit(FIT, FIT_NOTE, "Stateless.")
    [found] = reported(fake)
    assert (found.code, str(found.location)) == ("S1", f"{FIT}:{line}")
    assert "played backwards: at step 0, `mdl." in found.message


def test_an_initial_value_that_the_recursion_does_not_implement(fake):
    fake.edit(FIT, "the means so far.", "the means so far. It starts from 1.")
    [found] = reported(fake)
    assert found.code == "S2"
    # The recursion takes its first row whole.
    [recording] = fake.load().facts["Learning/Means/Mean_Fit"].recordings
    assert found.message.endswith(f"at step 0, `Mean` is {recording.inputs['x'].values[0, 0, 0]:g}")


@pytest.mark.parametrize("runs", [True, False])
def test_a_caveat_that_the_banner_contradicts(fake, runs):
    described = fake.edit(GAIN, GAIN_NOTE, "<p>Stateless. The export is not synthesizable.</p>")
    bannered = fake.edit(GAIN, "It keeps no state", "The design is fully synthesizable. It keeps no state")
    if not runs:
        without_adapter(fake)
    [found] = fake.load().report.findings
    assert (found.code, found.location.line, found.other.line) == ("S8", bannered, described)
    assert "“The design is fully synthesizable.”" in found.message
    assert "“The export is not synthesizable.”" in found.message


# The code, a false sentence for Gain's notes, a part of its evidence, and a true one like it.
SENTENCES = [
    ("S1", "Its state persists across runs.", "the runs were the same", "Nothing persists across runs."),
    ("S2", "The first output is 9.", "at step 0, `y` is 0", "IsWarm is not a port here."),
    ("S3", "It has three outputs.", "there are 1", "It has one output."),
    ("S3", "By default, Sign is flip.", "the default is `keep`", "By default, Sign is keep."),
    ("S4", "A negative Gain is refused.", "`Gain` at -1: it was accepted", "A negative Gain is allowed."),
    ("S5", "Sign has no effect.", "`Sign` at flip, beside keep", "Chunks has no effect."),
    ("S6", "Thus y = k·u<sup>2</sup>.", "where the text gives", "With flip, y = −k u."),
    ("S7", "It can be exported to Rust.", "it exports to Python, C", "It cannot be exported to Rust."),
    ("S8", "It is stateful.", "the banner says “It keeps no state", "It has no memory."),
    ("S3", "y is a boolean.", "its type is double", "y is a double."),
    ("S3", "It has a reset input.", "it has none", "It has no reset input."),
    ("S3", "Sign can be keep, flip or square.", "it offers keep, flip", "Sign can be keep or flip."),
    ("S3", "bias has one entry per observation.", "it is [1,1]", "bias is a scalar."),
    ("S4", "Choosing flip causes an error.", "it was accepted", "Choosing flip is allowed."),
    ("S4", "u must be positive.", "`u` at 0 in step", "u may be negative."),
    ("S5", "A negative u is treated as 0.", "beside 0 there", "A negative u is treated as −1."),
    ("S5", "The bias input is ignored.", "`bias` at 0 in every other step", "The bias input is optional."),
    ("S6", "y is half of u.", "where the text gives", "y is twice the input."),
    ("S6", "It adds Gain to its input.", "where the text gives", "It multiplies its input by Gain."),
    ("S6", "y is always 1 or 2.", "`y` gives 0", "y is never above 1000."),
    ("B3", "Thus y = q·u.", "which signal `q` stands for", "Thus y = q·u, with q = k."),
]


@pytest.mark.parametrize(("code", "false", "evidence", "true"), SENTENCES, ids=[row[1] for row in SENTENCES])
def test_a_false_sentence_is_reported_on_its_line_and_a_true_one_is_not(fake, code, false, evidence, true):
    line = fake.edit(GAIN, GAIN_NOTE, f"<p>{false}</p>")
    [found] = reported(fake)
    assert (found.code, found.location.line) == (code, line)
    assert evidence in found.message
    fake.edit(GAIN, false, true)
    assert reported(fake) == []


def test_every_rule_has_a_specimen():
    codes = {rule.code for rule in RULES if rule.code[0] == "S"}
    assert {row[0] for row in SENTENCES} | {"S9"} == codes | {"B3"}


def test_a_declared_refusal_must_be_listed(fake):
    fake.edit(GAIN, "<p>A <b>Gain</b> of zero.</p>", "<p>Never.</p>")
    [found] = reported(fake)
    assert (found.code, "`zero-gain`" in found.message) == ("S9", True)


def test_a_refusal_must_come_with_a_declared_code(fake):
    fake.edit(GAIN, '"refused", "code": "zero-gain"', '"refused", "code": "other"')
    [found] = reported(fake)
    assert (found.code, "`other`, a code that the block does not declare" in found.message) == ("S4", True)


def test_the_valid_value_beside_a_refusal_must_be_accepted(fake):
    fake.edit(GAIN, "A <b>Gain</b> of zero.", "Gain is below 1.")
    fake.edit(GAIN, '["Gain"] == 0', '["Gain"] <= 1')
    [found] = reported(fake)
    assert "`Gain` at 1: it was refused as `zero-gain`" in found.message


def test_code_that_changes_under_a_true_formula(fake):
    fake.edit(GAIN, "factor * u + b", "factor * u * 1.000001 + b")
    assert [(each.code, each.location.line) for each in reported(fake)] == [("S6", 1)]


def test_with_no_adapter_the_manifest_still_decides_what_it_can(fake):
    fake.edit(GAIN, GAIN_NOTE, "<p>It has three outputs. Thus y = 7u.</p>")
    without_adapter(fake)
    library = fake.load()
    assert [each.code for each in library.report.findings] == ["S3"]
    verdicts = {each.sentence.text: each.verdict for each in library.audit["Math/Gain"]}
    assert verdicts["Thus y = 7u."] == "unchecked"


def test_an_adapter_that_dies_on_a_probe_costs_that_claim_alone(fake):
    # The fake block cannot multiply the text "NaN".
    fake.edit(GAIN, GAIN_NOTE, "<p>A NaN in u is accepted.</p>")
    fake.edit(FIT, FIT_NOTE, "Stateless.")
    assert [each.code for each in reported(fake)] == ["S1", "B3"]


def test_a_term_that_names_no_signal_is_a_blind_spot(fake):
    fake.edit(GAIN, GAIN_NOTE, "<p>Thus y = q·u.</p>")
    fake.edit(GAIN, '"exports"', '"terms": {"q": {"signal": "nowhere"}}, "exports"')
    [found] = reported(fake)
    assert (found.code, "`nowhere`" in found.message) == ("B3", True)


@pytest.mark.parametrize(
    ("described", "bannered", "contradicts"),
    [
        ("Ties go to the first element.", "A tie goes to the last element.", True),
        ("The table holds 64 entries.", "The table holds 128 entries.", True),
        ("The product is rounded toward zero.", "The product is never rounded.", True),
        ("The product is rounded.", "The product is not rounded toward zero.", False),
        ("Large products are logged.", "When it is quiet, large products are not logged.", False),
        ("Ties go to the first element.", "Ties go to the earliest element.", False),
    ],
)
def test_opposite_things_in_the_same_words(fake, described, bannered, contradicts):
    fake.edit(GAIN, GAIN_NOTE, f"<p>Stateless. {described}</p>")
    fake.edit(GAIN, "It keeps no state", f"{bannered} It keeps no state")
    assert [each.code for each in reported(fake)] == ["S8"] * contradicts


@pytest.mark.parametrize(("listed", "codes"), [("The <b>Gain</b> would silence it.", []), ("Never.", ["S9"])])
def test_with_no_adapter_a_refusal_may_be_listed_in_other_words(fake, listed, codes):
    fake.edit(GAIN, "A <b>Gain</b> of zero.", listed)
    fake.edit(GAIN, 'Gain is zero"}],', 'Gain is exactly equal to zero"}],')
    without_adapter(fake)
    assert [each.code for each in fake.load().report.findings] == codes
