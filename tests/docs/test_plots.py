"""The Makefile's rule for the manual's plots, on a project of one example."""

import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLE = """
import os
print("drawn")
open("one.png", "w").close()
assert not os.path.exists("../../broken")
"""


def test_a_plot_is_drawn_again_only_after_a_change_or_a_failure(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "Makefile", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MAKEFLAGS", raising=False)
    packages = Path(".venv/lib/python3/site-packages")
    for folder in ("src/__pycache__", "docs/examples/drift", ".venv/bin", packages / "numpy-2.0.dist-info"):
        Path(folder).mkdir(parents=True)
    Path(".venv/bin/python").symlink_to(sys.executable)
    Path("docs/examples/drift/one.py").write_text(EXAMPLE)

    def drawn():
        command = ["make", "--silent", "--old-file", ".venv/.project", "build/plots/one.png"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode == 0) == Path("build/plots/one.png").exists() != Path("broken").exists()
        return "drawn" in done.stdout

    assert (drawn(), drawn()) == (True, False)
    for change, counts in [
        (lambda: Path("src/a.py").write_text("1"), True),
        (lambda: Path("src/a.py").write_text("2"), True),
        (lambda: Path("src/a.py").touch(), False),
        (lambda: Path("src/a.py").unlink(), True),
        (lambda: Path("src/__pycache__/a.pyc").touch(), False),
        (lambda: Path("docs/page.md").touch(), False),
        (lambda: (packages / "numpy-2.0.dist-info").rename(packages / "numpy-2.1.dist-info"), True),
        (lambda: Path("build/plots/one.png").unlink(), True),
    ]:
        change()
        assert (drawn(), drawn()) == (counts, False)
    for name in ("broken", "src/b.py"):
        Path(name).touch()
    assert (drawn(), drawn()) == (True, True)
