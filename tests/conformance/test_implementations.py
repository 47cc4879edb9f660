"""Each implementation in the settings gives the verdicts that its known failures say."""

import json
import re
import subprocess

import pytest

from blockproof.conformance.grading import Grading, grade_adapter
from blockproof.conformance.known_failures import read_known_failures, unmatched
from blockproof.conformance.runner import Launch
from blockproof.conformance.verdicts import Verdict
from blockproof.settings import load_settings
from suite import REPOSITORY

ADAPTERS = REPOSITORY / "conformance" / "adapters"
STARTER_BLOCK = "Logic/Compare_To_Constant"


@pytest.fixture
def results(frozen, monkeypatch):
    def grade(name):
        monkeypatch.chdir(REPOSITORY)
        (chosen,) = (each for each in load_settings().implementations if each.name == name)
        known = read_known_failures([chosen.known_failures] if chosen.known_failures else [])
        assert unmatched(known, frozen) == []
        grading = Grading(frozen, frozen.cases, known)
        grade_adapter(grading, Launch(chosen.adapter, REPOSITORY, timeout=300))
        return grading.report().results

    return grade


def test_the_reference_passes_every_case(results):
    assert {
        each.case.id: each.message for each in results("incblocks") if each.verdict is not Verdict.PASSED
    } == {}


@pytest.mark.parametrize(("name", "fewest_passes"), [("scikit-learn", 59), ("River", 35)])
def test_a_peer_fails_exactly_its_known_failures(results, name, fewest_passes):
    found = results(name)
    assert {each.case.id: each.message for each in found if each.unexpected} == {}
    assert [each.case.id for each in found if each.verdict is Verdict.NOT_RUN] == []
    assert sum(each.verdict is Verdict.PASSED for each in found) >= fewest_passes


def test_the_starter_passes_all_of_its_block_in_under_100_lines(results):
    for each in results("Node starter"):
        assert each.verdict is (
            Verdict.PASSED if each.case.job.block == STARTER_BLOCK else Verdict.UNSUPPORTED
        )
    assert len((ADAPTERS / "starter.mjs").read_text(encoding="utf-8").splitlines()) < 100


def test_the_guides_commands_give_what_it_shows(tmp_path):
    """A line of a `console` block that starts with $ is run. Each other line must be in what it prints."""
    (tmp_path / "starter.mjs").write_bytes((ADAPTERS / "starter.mjs").read_bytes())
    guide = (REPOSITORY / "docs/conformance/adapter-guide.md").read_text(encoding="utf-8")
    sessions = "".join(re.findall(r"```console\n(.*?)```", guide, re.DOTALL))
    steps = [step.splitlines() for step in re.split(r"^\$ ", sessions, flags=re.MULTILINE)[1:]]
    assert steps
    for command, *shown in steps:
        done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == (1 if "broken" in command and "blockproof" in command else 0), done.stderr
        for line in shown:
            assert line in done.stdout + done.stderr
    assert json.loads((tmp_path / "report/report.json").read_text(encoding="utf-8"))["summary"]["failed"] == 0


def test_generated_runs_find_a_comparison_that_is_wrong_only_at_its_boundary(tmp_path):
    starter = (ADAPTERS / "starter.mjs").read_text(encoding="utf-8")
    (tmp_path / "broken.mjs").write_text(starter.replace("u <= c", "u < c"), encoding="utf-8")
    sides = ["--adapter", "node broken.mjs", "--against", "incblocks adapter", "--timeout", "300"]
    command = ["blockproof", "conform", *sides, "--out", "found"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1, done.stdout + done.stderr
    (case,) = (tmp_path / "found/cases").glob("Logic*.json")
    job = json.loads(case.read_text(encoding="utf-8"))["job"]
    assert job["inputs"]["u"]["values"] == [[job["configs"].get("Constant", 3)]]
