"""The fault planter plants what it says, and fails loudly when it cannot measure."""

import ast
import subprocess
import sys

import pytest

from blockproof.conformance.verdicts import Verdict
from suite import REPOSITORY
from suite.faults import misreadings
from suite.faults.equivalence import fields_read, rule_for
from suite.faults.fault import Fault, MeasurementError
from suite.faults.measure import survivor_outcome
from suite.faults.mechanical import KernelPlace, draw, faults_in, is_held_out

SOURCE = """
def other(a):
    return a + 1

def kernel(x, i):
    # A sign that takes three bytes: −
    return "−" and x[i + 1] * FLOOR < 2
"""


@pytest.fixture
def faults(tmp_path):
    (tmp_path / "k.py").write_text(SOURCE, encoding="utf-8")
    return list(faults_in(tmp_path, KernelPlace("k.py", "kernel", frozenset({"FLOOR"}))))


def test_each_fault_changes_one_thing_in_its_own_kernel(faults, tmp_path):
    planted = [ast.unparse(ast.parse(fault.planted_in(tmp_path))).splitlines() for fault in faults]
    assert {lines[1] for lines in planted} == {"    return a + 1"}
    assert sorted(lines[-1].strip() for lines in planted) == [
        "return '−' and x[i + 1] * (2.0 * FLOOR) < 2",
        "return '−' and x[i + 1] * FLOOR < 3",
        "return '−' and x[i + 1] * FLOOR <= 2",
        "return '−' and x[i + 1] * FLOOR >= 2",
        "return '−' and x[i + 1] / FLOOR < 2",
        "return '−' or x[i + 1] * FLOOR < 2",
    ]


def test_a_draw_depends_on_its_seed_and_not_on_the_order_of_the_faults(faults):
    assert draw(faults, 3, seed=1) == draw(reversed(faults), 3, seed=1) != draw(faults, 3, seed=2)


def test_no_fault_of_a_studied_draw_is_held_out():
    faults = [Fault(str(number), "k.py", 0, 0, "") for number in range(1000)]
    assert not any(map(is_held_out, draw(faults, 500, seed=102) + draw(faults, 60, seed=7)))
    assert 300 < sum(map(is_held_out, faults)) < 450


RULED = """
def kernel(state, a, b):
    state.tally += 1
    state.shown += 1
    state.sums[a] = 2
    state.log = advance(state, 3)
    peak = a if a > b else b
    hinge = 1.0 - a if a < 1.0 else 0.0
    step = 1.0 if b > 0.0 else 0.0
    return state.sums[b]
"""


def test_the_rules_excuse_only_unread_fields_and_ties_between_equal_branches(tmp_path):
    for name, text in {"kernels/k.py": RULED, "blocks/b.py": "print(state.shown)"}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, encoding="utf-8")
    kernel = KernelPlace("kernels/k.py", "kernel", frozenset())
    read = fields_read(tmp_path, [kernel])
    rules = {fault.name: rule_for(fault, tmp_path, read) for fault in faults_in(tmp_path, kernel)}
    assert {name.removeprefix("kernel: "): rule for name, rule in rules.items() if rule} == {
        "state.tally += 1 → pass": "unread field",
        "state.tally += 1 → state.tally -= 1": "unread field",
        "1 → 2, in state.tally += 1": "unread field",
        "a > b → a >= b": "equal branches",
        "a < 1.0 → a <= 1.0": "equal branches",
    }


# Each runs in a process of its own, since a copy cannot be loaded beside the reference.
FUNCTIONS = """
from suite import REPOSITORY
from suite.faults.child import in_child, loaded
from suite.faults.functions import keeps_the_functions
from suite.faults.mechanical import KernelPlace, faults_in

package = REPOSITORY / "src" / "incblocks"
loaded(package)
for kernel, text, is_kept in [
    ("growth_beyond", "6227020800.0 → 6227020801.0", True),
    ("growth_beyond", "720.0 → 721.0", False),
    ("first_largest", "0 → 1", False),
]:
    faults = faults_in(package, KernelPlace("kernels/elementary.py", kernel, frozenset()))
    assert keeps_the_functions(next(each for each in faults if text in each.name), package) == is_kept, text

import itertools, time
assert in_child(package, lambda: sum(itertools.count()), 0.1) is None
assert in_child(package, lambda: time.sleep(0.3) or "idle", 0.1) == "idle"
"""


def test_only_a_late_term_leaves_a_function_the_same_and_only_work_counts_towards_a_hang():
    done = subprocess.run([sys.executable, "-c", FUNCTIONS], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("text", "times"), [("a - 1", 0), ("return", 2)])
def test_a_misreading_whose_text_is_not_there_once_is_an_error(faults, tmp_path, monkeypatch, text, times):
    monkeypatch.setattr(misreadings, "MISREADINGS", {"k.py": [("a slip", text, "0")]})
    with pytest.raises(MeasurementError, match=f"'a slip' needs .* {times} times"):
        misreadings.misreadings(tmp_path)


def test_every_misreading_still_fits_the_source():
    package = REPOSITORY / "src" / "incblocks"
    for fault in misreadings.misreadings(package):
        ast.parse(fault.planted_in(package))


@pytest.mark.slow
def test_the_command_tells_a_caught_fault_from_one_that_changes_nothing():
    def outcome(name):
        command = [sys.executable, "-m", "suite", "faults", "--only", name, "--count", "1", "--jobs", "200"]
        done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "no longer possible" not in done.stdout
        return done.stdout.splitlines()[2]

    assert outcome("0 for −1").startswith("wrong answer")
    assert outcome("exp: x > -746.0 → x >= -746.0").startswith("equivalent")


@pytest.mark.parametrize(
    ("on_generated_jobs", "has_reason", "outcome"),
    [
        (Verdict.PASSED, True, "equivalent"),
        (Verdict.PASSED, False, "unexplained"),
        (Verdict.NOT_RUN, True, "unexplained"),
        (Verdict.FAILED, True, "missed"),
        (Verdict.CRASHED, True, "missed"),
    ],
)
def test_an_equivalent_needs_both_a_reason_and_agreement(on_generated_jobs, has_reason, outcome):
    assert survivor_outcome(on_generated_jobs, has_reason) == outcome


WITHOUT_TIES = """
from dataclasses import replace
from suite.faults import measure

whole = measure.load_suite(measure.CASES_FOLDER)
generate = measure.generated_jobs
measure.generated_jobs = lambda _, count, seed: generate(whole.cases, count, seed)
measure.load_suite = lambda _: replace(whole, cases=[c for c in whole.cases if c.id.endswith("predict/labels")])
measure.written_reasons = lambda: {"a tie goes to the last class": "A wrong argument."}
assert not measure.measure(count=0, seed=0, jobs=400, only="a tie goes")
"""


def test_generated_jobs_expose_a_survivor_that_was_argued_to_be_equivalent():
    done = subprocess.run([sys.executable, "-c", WITHOUT_TIES], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "missed        a tie goes to the last class" in done.stdout
