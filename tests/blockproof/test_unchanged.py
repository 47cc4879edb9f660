"""With `depends_on`, a step is skipped when, and only when, nothing that it depends on has changed."""

import json
import os
import shutil
import signal
import sys
import threading
import time
from pathlib import Path

import pytest

from blockproof import inputs
from blockproof.adapter import client
from blockproof.pages import standalone
from tests.blockproof.conformance import suites
from tests.blockproof.fakes import adapter_command

DEPENDS_ON = """
depends_on.files = ["fakeblocks", "tables/*.txt"]
depends_on.commands = ["cat compiler-version"]
depends_on.variables = ["FAKE_FLAGS"]
"""
MANUAL = """# Manual

```{literalinclude} ../example.txt
```

```{include} ../passage.md
```

```{toctree}
blocks/index
blocks/rules
blocks/conformance
blocks/behaviour
```
"""
STEPS = {
    "sample": ["sample", "--check"],
    "conform": ["conform", "--jobs", "2", "--allow-unavailable"],
    "check": ["check"],
    "docs": ["docs", "--out", "site"],
}


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


def append(name, text="\n"):
    """With the old date, so that only the content tells."""
    stat = Path(name).stat()
    write(name, Path(name).read_text() + text)
    os.utime(name, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def implementation(name, *fault, more=""):
    adapter = json.dumps(suites.miniature(*fault))
    write(f"{name}.txt", "")
    write(f"{name}.toml", "")
    return (
        f'[[implementations]]\nname = "{name}"\nadapter = {adapter}\nknown_failures = "{name}.toml"\n'
        f'depends_on.files = ["{name}.txt"]\n{more}\n'
    )


@pytest.fixture
def redone(fake, blockproof, monkeypatch):
    """Runs steps, and gives those that started the library's adapter, each implementation graded, and "pages"."""
    for name in ("tables/a.txt", "tables/b.txt", "compiler-version", "example.txt", "passage.md"):
        write(name, "1\n")
    write("manual/index.md", MANUAL)
    suites.write_suite(Path("cases"))
    fake.configure(settings='samples = "samples"')
    blockproof("sample")
    folders = 'samples = "samples"\nmanual = "manual"\ncases = "cases"'
    fake.configure(settings=folders + DEPENDS_ON + implementation("one") + implementation("two"))
    events, process, build = [], client.LineProcess, standalone.build_site
    monkeypatch.setattr(client, "LineProcess", lambda *given: events.append("adapter") or process(*given))
    monkeypatch.setattr(standalone, "build_site", lambda *given: events.append("pages") or build(*given))

    def run(*steps, status=0, options=()):
        done = []
        for step in steps or STEPS:
            events.clear()
            code, out, error = blockproof(*STEPS[step], *options)
            assert code == status, out + error
            if step == "conform":
                graded = [name for name in ("one", "two") if f"== {name}\n" in out]
                assert bool(graded) == bool(events)
                done += graded
            else:
                done += [step] * ("adapter" in events) + ["pages"] * ("pages" in events)
        return " ".join(done)

    return run


def test_the_site_is_redone_only_as_far_as_a_change_reaches(redone):
    assert (redone(), redone()) == ("sample one two check pages", "")
    for change, expected in [
        (lambda: append("manual/index.md", "\nWords."), "pages"),
        (lambda: append("example.txt", "zebra"), "pages"),
        (lambda: append("passage.md", "\nokapi"), "pages"),
        (lambda: Path("site/search.html").unlink(), "pages"),
        (lambda: append("fakeblocks/gain.py"), "sample check pages"),
        (lambda: suites.write("cases/gain/7.json", suites.case(7)), "one two check pages"),
        (lambda: write("notes.txt", ""), ""),
        (lambda: write("fakeblocks/__pycache__/gain.pyc", ""), ""),
    ]:
        change()
        assert (redone(), redone()) == (expected, "")
    assert all(word in Path("site/index.html").read_text() for word in ("Words", "zebra", "okapi"))
    Path("example.txt").unlink()
    assert (redone("docs", status=1), redone("docs", status=1)) == ("pages", "pages")


def test_each_kind_of_dependency_counts(redone, monkeypatch):
    redone("sample")
    for change in [
        lambda: append("adapter.py"),
        lambda: append("tables/a.txt"),
        lambda: Path("tables/a.txt").rename("tables/c.txt"),
        lambda: Path("tables/b.txt").unlink(),
        lambda: write("fakeblocks/new/.hidden", ""),
        lambda: Path("fakeblocks/linked").symlink_to(Path("manual").resolve()),
        lambda: append("manual/index.md"),
        lambda: append("compiler-version"),
        lambda: append("samples/Math__Gain.json"),
        lambda: monkeypatch.setenv("FAKE_FLAGS", "-O3"),
        lambda: monkeypatch.setattr(inputs, "toolkit_digest", lambda: "another"),
    ]:
        change()
        assert (redone("sample"), redone("sample")) == ("sample", "")
    assert redone("sample", options=["--no-cache"]) == "sample"
    assert [redone("sample", options=["--adapter", adapter_command()]) for _ in range(2)] == ["sample"] * 2
    shutil.copy("samples/Math__Gain.json", "samples/Orphan.json")
    assert (redone("sample", status=1), redone("sample", status=1)) == ("sample", "sample")


def test_each_implementation_is_graded_for_its_own_changes(redone, fake):
    redone("conform")
    for change, expected in [
        (lambda: append("one.txt"), "one"),
        (lambda: append("two.toml"), "two"),
        (lambda: fake.edit("blockproof.toml", 'name = "two"', 'name = "two"\ntimeout = 30'), "two"),
        (lambda: Path("build/conformance/one/badge.svg").unlink(), "one"),
        (lambda: append("cases/gain/1.json"), "one two"),
        (lambda: Path("cases/gain/2.json").unlink(), "one two"),
        (lambda: redone("conform", options=["--ids", "gain/1", "--implementation", "one"]), "one"),
        (lambda: append("fakeblocks/gain.py"), ""),
    ]:
        change()
        assert (redone("conform"), redone("conform")) == (expected, "")
    assert redone("conform", options=["--no-cache"]) == "one two"


@pytest.mark.parametrize(("fault", "status"), [("wrong", 1), ("dead", 2), ("unavailable", 0)])
def test_only_a_pass_is_kept(redone, fake, blockproof, fault, status):
    fake.configure(settings='cases = "cases"\n' + implementation("one") + implementation("two", fault))
    assert (redone("conform", status=status), redone("conform", status=status)) == ("one two", "two")
    assert blockproof("conform")[0] == (status or 2)


def test_an_absent_implementation_keeps_its_report_as_it_was(redone, fake):
    fake.configure(settings='cases = "cases"\n' + implementation("two", "unavailable"))
    redone("conform")
    report = Path("build/conformance/two/report.json")
    fake.edit(report, suites.report(report.parent)["created"], "2020-01-01T00:00:00Z")
    before = report.read_bytes()
    assert (redone("conform"), report.read_bytes()) == ("two", before)


@pytest.mark.parametrize(
    ("file", "cause"), [("compiler-version", "`cat compiler-version` failed"), ("tables", "`tables/*.txt`")]
)
def test_nothing_is_kept_while_a_dependency_is_missing(redone, blockproof, file, cause):
    Path(file).rename("elsewhere")
    assert (redone("sample"), redone("sample")) == ("sample", "sample")
    assert cause in blockproof("sample", "--check")[2]


def test_a_pass_is_not_kept_if_a_source_changed_under_it(redone, fake):
    fake.edit("adapter.py", "for line in", 'Path("tables/a.txt").write_text("2")\nfor line in')
    redone("sample")
    write("tables/a.txt", "1\n")
    assert redone("sample") == "sample"


def test_probes_that_lost_their_adapter_are_tried_again(redone, fake, blockproof):
    crash = 'if request["id"] == 2 and Path("flaky").exists():\n        Path("flaky").unlink()\n        sys.exit()\n'
    fake.edit("adapter.py", 'if FAULT == "hang"', f'{crash}    if FAULT == "hang"')
    write("flaky", "")
    assert [redone("check") for _ in range(3)] == ["check", "check", ""]
    assert not Path("flaky").exists()


def test_implementations_run_side_by_side_and_an_interrupt_ends_them_all(redone, fake, blockproof):
    wait = "import os, time\nwhile not os.path.exists('pids.log'): time.sleep(0.01)\nos.kill(os.getppid(), 2)\ninput()"
    write("interrupter.py", wait + "\ntime.sleep(600)")
    second = f"[[implementations]]\nname = 'two'\nadapter = '{sys.executable} interrupter.py'"
    fake.configure(settings='cases = "cases"\n' + implementation("one", "hang") + second)
    assert blockproof("conform", "--jobs", "2")[0] == 130
    assert [suites.report(f"build/conformance/{name}")["partial"] for name in ("one", "two")] == [True, True]
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pids.log").read_text().split()[0]), 0)


def test_an_interrupt_that_comes_to_a_worker_thread_ends_the_run(redone, fake, blockproof):
    """The system may hand a signal to any thread, and then it does not wake the main one."""

    def interrupt_once_it_hangs():
        while not Path("pids.log").exists():
            time.sleep(0.01)
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)

    threading.Thread(target=interrupt_once_it_hangs, daemon=True).start()
    fake.configure(settings='cases = "cases"\n' + implementation("one", "hang"))
    assert blockproof("conform", "--timeout", "5")[0] == 130
    assert suites.report("build/conformance/one")["summary"]["timed_out"] == 0
