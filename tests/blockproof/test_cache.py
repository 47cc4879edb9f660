import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from bench.toolkit import write_library
from blockproof import examination, inputs, library, workers
from blockproof.checks.output import as_json
from blockproof.settings import load_settings
from tests.blockproof.pages.sites import use_manifest


@pytest.fixture
def loads(fake, blockproof, monkeypatch):
    """A clean library with no adapter, and a list that grows whenever it is really read."""
    fake.configure(settings='samples = "samples"')
    blockproof("sample")
    use_manifest(fake, fake.manifest_json(), 'samples = "samples"\ndiagrams = "diagrams"')
    calls, load = [], library.load_library
    monkeypatch.setattr(
        library, "load_library", lambda *given, **named: calls.append(1) or load(*given, **named)
    )
    return calls


def test_an_unchanged_library_is_not_read_again_unless_the_toolkit_changes(loads, blockproof, monkeypatch):
    assert (blockproof("check"), len(loads)) == (blockproof("check"), 1)
    assert (blockproof("check", "--format", "json")[1][0], len(loads)) == ("{", 2)
    assert (blockproof("check", "--no-cache")[0], len(loads)) == (0, 3)
    monkeypatch.setattr(inputs, "toolkit_digest", lambda: "another")
    assert (blockproof("check")[0], len(loads)) == (0, 4)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("fakeblocks/gain.py", "<code>2<", "<code>3<"),
        ("fakeblocks/shared.py", "<code>-1<", "<code>-2<"),
        ("manifest.json", '"default": 2', '"default": 3'),
        ("samples/Math__Gain.json", '"y"', '"z"'),
        ("samples/Math__Gain.json", None, None),
        ("diagrams/distance.json", "Math/Gain", "Math/Loss"),
        ("blockproof.toml", "samples =", 'ignored = [{code = "C6", reason = "r"}]\nsamples ='),
        ("diagrams/new/one.json", None, "{}"),
        ("fakeblocks/shared/__init__.py", None, ""),
        ("blockproof-ledger.json", None, "{}"),
        ("blockproof-baseline.json", None, "{}"),
    ],
)
def test_no_change_is_hidden_even_with_the_old_size_and_time(loads, fake, blockproof, file, old, new):
    assert blockproof("check")[0] == 0
    path = Path(file)
    if old:
        stat = path.stat()
        fake.edit(file, old, new)
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    elif new is None:
        path.unlink()
    else:
        path.parent.mkdir(exist_ok=True)
        path.write_text(new)
    assert blockproof("check")[0] != 0


def test_every_file_that_a_check_opens_is_in_the_key(loads, fake, tmp_path):
    script = (
        "import sys; from blockproof.cli.main import main\n"
        "sys.addaudithook(lambda event, args: event == 'open' and print(args[0], file=sys.stderr)); main(['check'])"
    )
    environment = os.environ | {"BLOCKPROOF_CACHE": str(tmp_path / "cache")}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    opened = {f"content {line}" for line in done.stderr.splitlines() if line.startswith(str(fake.folder))}
    [entry] = (tmp_path / "cache/results").iterdir()
    assert opened - pickle.loads(entry.read_bytes()[32:])[0].keys() == {
        f"content {fake.folder}/blockproof.toml"
    }


def test_a_damaged_or_unwritable_cache_only_costs_time(loads, blockproof, monkeypatch, tmp_path):
    monkeypatch.setenv("BLOCKPROOF_CACHE", str(tmp_path / "cache"))
    first = blockproof("check")
    [entry] = (tmp_path / "cache/results").iterdir()
    for content in (entry.read_bytes().replace(b"0 findings", b"9 findings"), b""):
        entry.write_bytes(content)
        assert blockproof("check") == first
    monkeypatch.setenv("BLOCKPROOF_CACHE", str(entry))
    assert blockproof("check") == first


def test_what_an_adapter_does_is_never_kept(fake, blockproof):
    assert blockproof("check")[0] == 0
    fake.edit("adapter.py", "else None", 'else "still"')
    assert blockproof("check")[0] == 1


def test_workers_give_what_one_process_gives(tmp_path, monkeypatch):
    write_library(tmp_path, 7)
    (tmp_path / "level_2.py").unlink()
    (tmp_path / "passages.py").write_text((tmp_path / "passages.py").read_text().replace("-1", "0"))

    def checked():
        with inputs.watching() as seen:
            return as_json(library.load_library(load_settings(tmp_path), cached=False).report), seen

    alone = checked()
    monkeypatch.setattr(examination, "BATCH", 2)
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    assert (checked(), alone[0].count('"C6"'), alone[0].count('"D1"')) == (alone, 6, 1)
    (tmp_path / "samples/Group_0__Level_5.json").write_text("{")
    with pytest.raises(library.BlockproofError, match=r"Level_5\.json:1: is not valid JSON"):
        checked()


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("fakeblocks/gain.py", "<code>2<", "<code>3<"),
        ("manifest.json", '"default": 2', '"default": 3'),
        # It breaks the rig of another block, Distance.
        ("manifest.json", '"name": "mdl", "direction": "out"', '"name": "model", "direction": "out"'),
    ],
)
def test_an_edit_is_examined_with_only_the_batches_that_it_reaches(loads, fake, monkeypatch, file, old, new):
    monkeypatch.setattr(examination, "BATCH", 1)
    monkeypatch.setattr(examination.zlib, "crc32", lambda name: int(b"Mean_Fit" in name))
    monkeypatch.setattr(workers, "_cores", lambda: 1)
    batches, examine = [], examination.examine
    monkeypatch.setattr(examination, "examine", lambda *given: batches.append(1) or examine(*given))
    assert (fake.load().report.clean, fake.load().report.clean, len(batches)) == (True, True, 2)
    fake.edit(file, old, new)
    edited = fake.load()
    assert (edited.report.clean, len(batches)) == (False, 3 + ("model" in new))
    assert edited.report == library.load_library(edited.settings, cached=False).report


@pytest.mark.parametrize("for_report", [False, True])
def test_a_blocks_details_come_back_from_its_batch(tmp_path, monkeypatch, for_report):
    write_library(tmp_path, 4)
    whole = library.load_library(load_settings(tmp_path))
    monkeypatch.setattr(examination, "BATCH", 2)
    batched = library.load_library(load_settings(tmp_path), for_report=for_report)
    assert batched.report == whole.report
    assert not any("audit" in vars(each) for each in batched.facts.values())
    assert batched.audit == whole.audit
