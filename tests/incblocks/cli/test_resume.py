"""A model's file: resumed, shared, interrupted and killed."""

import json
import os
import pty
import random
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest

import incblocks as ib
from incblocks.cli.learning.model_file import held
from incblocks.cli.learning.session import Session
from tests.incblocks.cli.readings import one_hot, readings, save

STATE = "--target state --ignore level"
LEARN = [Path(sys.executable).with_name("incblocks"), "learn"]


def saved(name):
    return json.loads(Path(name).read_text())


@pytest.mark.parametrize(
    "options",
    [
        f"{STATE} --drift hddma",
        f"{STATE} --learner naive-bayes --chunk-size 10",
        "--target level --ignore state",
    ],
)
def test_two_files_in_turn_equal_them_joined(learn, options):
    frame = readings(3000, changes_at=1300)
    save(frame, "both.csv")
    save(frame[:1310], "first.csv")
    save(frame[1310:].iloc[:, ::-1].rename(columns=str.upper), "second.csv")
    learn(f"both.csv {options} --model joined.json")
    learn(f"first.csv {options} --model turns.json")
    assert learn("second.csv --model turns.json")["resumed"]
    assert saved("turns.json") == saved("joined.json")


@pytest.mark.parametrize(
    "option",
    [
        "--target level",
        "--learner kernel",
        "--drift ddm",
        "--task regression",
        "--columns u,v",
        "--ignore site",
        "--categorical u",
        "--set learner=svm",
        "--set class_names=hot,warm",
        "--set categories.site=north",
    ],
)
def test_an_option_that_contradicts_the_model_is_refused(learn, command, option):
    save(readings(200), "a.csv")
    learn(f"a.csv {STATE} --model m.json")
    before = saved("m.json")
    status, _, err = command(f"learn a.csv --model m.json {option}")
    assert (status, saved("m.json")) == (2, before)
    assert "contradicts m.json" in err


def test_a_model_from_python_goes_on_learning(learn):
    frame = readings(200)
    save(frame, "a.csv")
    ib.NaiveBayesClassifier(class_names=["hot", "cold"]).fit(frame[["v", "u"]], frame.state).save("m.json")
    result = learn("a.csv --target state --model m.json")
    assert [column["name"] for column in result["columns"]] == ["v", "u"]
    assert ib.load("m.json").num_training_observations == 400


def test_an_export_says_how_to_encode_the_columns(learn, command):
    frame = readings(300)
    save(frame, "a.csv")
    learn(f"a.csv {STATE} --model m.json")
    assert command("export m.json --to python --out out")[0] == 0
    meanings = ['"u"', *(f'1 if "site" is "{site}", else 0' for site in ("north", "south", "west")), '"v"']
    assert (
        "".join(f"    {n}. {text}\n" for n, text in enumerate(meanings, 1))
        in Path("out/README.md").read_text()
    )
    assert (ib.load("m.json").predict(one_hot(frame)) == frame.state).mean() > 0.9


def with_a_bad_cell(frame, row):
    frame = frame.astype({"v": object})
    frame.loc[row, "v"] = "1O"
    return frame


@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_bad_cell_far_into_a_file_leaves_the_model_as_it_was(learn, command, is_resumed):
    frame = readings(40_000)
    save(frame[:200], "a.csv")
    save(with_a_bad_cell(frame, 39_000), "bad.csv")
    if is_resumed:
        learn(f"a.csv {STATE} --model m.json")
    before = is_resumed and saved("m.json")
    status, _, err = command(f"learn bad.csv {STATE} --model m.json --checkpoint-every 0")
    assert (status, Path("m.json").exists() and saved("m.json")) == (2, before)
    assert "bad.csv: line 39002, column 'v': '1O' is not a number" in err


def test_what_a_stream_taught_before_a_bad_cell_is_kept(command):
    text = with_a_bad_cell(readings(40_000), 39_000).to_csv(index=False)
    status, _, err = command(f"learn - {STATE} --learner naive-bayes --model m.json", stdin=text)
    count = ib.load("m.json").num_training_observations
    assert (status, count > 0) == (2, True)
    assert f"m.json has learned its first {count:,} rows" in err


def test_the_draft_of_a_killed_save_is_cleared_away_and_other_files_drafts_are_not(learn, monkeypatch):
    save(readings(200), "a.csv")
    with monkeypatch.context() as patch:
        for step in ("replace", "unlink"):
            patch.setattr(Path, step, lambda *_: None)
        ib.DDM().save("m.json")
        ib.HDDMA().save("other.json")
    learn(f"a.csv {STATE} --model m.json")
    assert [saved(draft)["learner"] for draft in Path().glob(".*.tmp")] == ["HDDMA"]


def test_a_second_run_on_one_model_is_refused(learn, command):
    save(readings(200), "a.csv")
    Path("link.json").symlink_to("m.json")
    with held(Path("m.json")):
        status, _, err = command(f"learn a.csv {STATE} --model link.json")
    assert (status, "another run is learning into link.json" in err) == (2, True)
    assert learn(f"a.csv {STATE} --model link.json")["rows"] == 200


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_saves_and_the_same_command_goes_on_from_there(learn, command, monkeypatch, number):
    frame = readings(3000, changes_at=1500)
    save(frame, "a.csv")
    save(frame[::-1], "other.csv")
    line = f"a.csv {STATE} --drift hddma"
    learn(f"{line} --model whole.json")
    with monkeypatch.context() as patch:
        learn_batch = Session.learn
        patch.setattr(Session, "learn", lambda *given: (signal.raise_signal(number), learn_batch(*given))[1])
        status, out, _ = command(f"learn {line} --model m.json --json")
    done = json.loads(out)["rows"]
    assert (status, 0 < done < 3000) == (130, True)
    Path("copy.json").write_text(Path("m.json").read_text())
    assert learn(f"{line} --model m.json")["rows"] == 3000 - done
    assert saved("m.json") == saved("whole.json")
    assert learn("other.csv --model copy.json")["rows"] == 3000


def test_ctrl_c_ends_the_wait_on_a_live_stream_and_a_terminal_has_a_bar(learn):
    frame = readings(400)
    save(frame, "a.csv")
    learn(f"a.csv {STATE} --learner naive-bayes --model m.json")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    line = [*LEARN, "-", "--model", "m.json", "--predictions", "/dev/stdout"]
    with subprocess.Popen(
        line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal, text=True
    ) as process:
        print(frame[:3].to_csv(index=False), file=process.stdin, flush=True)
        assert [process.stdout.readline()[:2] for _ in range(4)] == ["ro", "1,", "2,", "3,"]
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 130
    assert b"Learning" in os.read(screen, 4096)
    assert ib.load("m.json").num_training_observations == 403
    os.close(screen)
    os.close(terminal)


@pytest.mark.slow
def test_a_run_killed_at_any_moment_resumes_to_the_same_model(learn):
    """KILLS in the environment sets how many moments are tried."""
    save(readings(100_000, changes_at=50_000), "a.csv")
    line = f"a.csv {STATE} --learner kernel --drift hddma --model m.json"
    learn(line)
    whole, moments, num_cut_short = saved("m.json"), random.Random(0), 0
    for _ in range(int(os.environ.get("KILLS", 12))):
        Path("m.json").unlink()
        with subprocess.Popen(
            [*LEARN, *line.split(), "--checkpoint-every", "0"], stdout=subprocess.DEVNULL
        ) as process:
            while not Path("m.json").exists():
                assert process.poll() in (None, 0)
                time.sleep(0.002)
            time.sleep(moments.uniform(0, 0.3))
            process.kill()
        if "unfinished" in ib.load("m.json")._table:
            num_cut_short += 1
            learn(line)
        assert saved("m.json") == whole
    print(f"{num_cut_short} runs were cut short")
    assert num_cut_short
