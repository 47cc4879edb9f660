import json
from pathlib import Path

import pytest

from blockproof.cli import conform_runs
from blockproof.conformance.suite import load_suite
from tests.blockproof.conformance.suites import SUITE, case, matrix, miniature, not_passed, report, write
from tests.blockproof.test_manual import examples, page


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"version": 2}, "at $.version"),
        ({"origin": "reference"}, "at $.origin"),
        ({"rules": []}, "at $.rules"),
        ({"rules": ["gain.produce"]}, "has no rule `gain.produce` (did you mean `gain.product`?)"),
        ({"tolerances": {"y": {"relative": 1e-8}}}, "'reason' is a required property"),
        ({"tolerances": {"y": {"absolute": 1e-11}}}, "'reason' is a required property"),
        ({"tolerances": {"z": {"exact": True}}}, "a tolerance for `z`, which it does not expect"),
        ({"expected": {"status": "ok", "outputs": {}}}, "at $.expected.outputs"),
        ({"expected": {"status": "ok", "outputs": {"y": matrix([[1, 2]])}}}, "it has 1 steps, not 2"),
        ({"expected": {"status": "refused", "code": "x", "step": 1}}, "'outputs' is a required property"),
        ({"expected": {"status": "refused", "code": "x", "step": 2, "outputs": {}}}, "after the job's last"),
    ],
)
def test_a_bad_case_stops_the_run(conform, cases, changes, words):
    write(cases / "gain/1.json", case(1, **changes))
    status, _, err = conform()
    assert status == 2
    assert err.startswith("blockproof: error: cases/gain/1.json: ")
    assert words in err


def test_bad_suites(conform, cases):
    write(cases / "a b.json", case(1))
    assert "a case's path is its id" in conform()[2]
    write(cases / "suite.json", SUITE | {"rules": SUITE["rules"] * 2})
    assert "two rules have the id `gain.product`" in conform()[2]
    assert "it has no suite.json" in conform("", "--cases", "nowhere")[2]
    write("empty/suite.json", SUITE)
    assert "the suite has no cases" in conform("", "--cases", "empty")[2]


def test_the_hash_follows_content_and_ids_but_not_layout(cases):
    hashes = [load_suite(cases).hash]
    (cases / "gain/1.json").write_text(
        json.dumps(case(1), indent=4, sort_keys=True), "utf-8-sig", newline="\r\n"
    )
    (cases / "._junk.json").write_bytes(b"\0")
    assert load_suite(cases).hash == hashes[0]
    write(cases / "gain/1.json", case(9))
    hashes.append(load_suite(cases).hash)
    (cases / "gain/1.json").rename(cases / "gain/9.json")
    assert len({*hashes, load_suite(cases).hash}) == 3


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        (["--blocks", "Sum"], ["sum/5"]),
        (["--level", "reference"], ["gain/0"]),
        (["--ids", "*/[05]", "gain/1", "--level", "required"], ["gain/1", "sum/5"]),
    ],
)
def test_selection(conform, options, ids):
    assert f"Selected: {len(ids)} of 5 cases" in conform("", *options)[1]
    assert [each["id"] for each in report()["cases"]] == ids


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--blocks", "Gian"], "did you mean `Gain`?"),
        (["--ids", "gain/1", "nothing*"], "the suite has no case `nothing*`"),
        (["--blocks", "Sum", "--level", "reference"], "no case meets all"),
        (["--seed", "1"], "only with --against"),
        (["--results", "folder"], "--adapter has no meaning with --results"),
    ],
)
def test_options_that_cannot_be_met(conform, options, words):
    status, _, err = conform("", *options)
    assert status == 2
    assert words in err


def test_the_suite_is_the_setting_s_or_else_the_shipped_one(cases, blockproof, monkeypatch):
    write("other/suite.json", SUITE)
    write("other/only.json", case(1))
    monkeypatch.setattr(conform_runs, "shipped_suite_folder", lambda: cases)
    for setting, count in (("", 5), ('cases = "other"', 1)):
        Path("blockproof.toml").write_text(setting)
        blockproof("conform", "--adapter", miniature(), "--out", "out")
        assert report()["summary"]["passed"] == count


def known(cases, more="", name="known.toml"):
    Path(name).write_text(f'[[failure]]\ncases = {json.dumps(cases)}\nreason = "Single precision"\n{more}')
    return "--known-failures", name


def test_a_known_failure_is_still_a_failure_but_the_run_is_clean(conform):
    assert conform("wrong Math/Gain", *known(["gain/[12]"]))[0] == 1
    status, out, _ = conform("wrong Math/Gain", *known(["gain/[12]"]), *known(["gain/3"], name="more.toml"))
    assert (status, report()["summary"]["failed"]) == (0, 3)
    assert "Known failures among them: 3" in out


def test_an_unexpected_pass_fails_the_run(conform):
    status, out, _ = conform("", *known(["gain/2"]))
    assert (status, not_passed(), report()["clean"]) == (1, {}, False)
    assert "PASSED gain/2 (required)\n  it is listed as a known failure" in out


def test_a_pattern_must_match_a_case_though_not_a_selected_one(conform):
    assert conform("", "--blocks", "Sum", *known(["gain/2"]))[0] == 0
    status, out, _ = conform("", *known(["gian/2"]))
    assert status == 1
    assert "known.toml lists `gian/2`, which matches no case" in out


def test_a_crash_is_excused_only_by_name(conform):
    assert conform("crash 2", *known(["gain/2"]))[0] == 1
    assert conform("crash 2", *known(["gain/2"], 'verdict = "crashed"'))[0] == 0


def test_a_known_failure_needs_a_reason(conform):
    Path("known.toml").write_text('[[failure]]\ncases = ["gain/2"]')
    assert (
        "known.toml: at $.failure[0]: 'reason' is a required"
        in conform("", "--known-failures", "known.toml")[2]
    )


def test_the_examples_in_the_manual(conform):
    suite, triples = map(json.loads, examples("writing-cases", "json"))
    write("manual/suite.json", suite)
    write("manual/gain/triples.json", triples)
    write("manual/gain/zero.json", case(0))
    assert f"`{json.dumps(case(0)['expected'])}`" in page("writing-cases")
    assert conform("", "--cases", "manual")[0] == 0
    Path("known.toml").write_text(examples("writing-cases", "toml")[0])
    assert conform("wrong", "--cases", "manual", "--known-failures", "known.toml")[0] == 0
