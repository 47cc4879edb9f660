"""A private copy of the fake library, for a test to edit and to run blockproof on."""

import json
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from blockproof.library import load_library
from blockproof.settings import load_settings

SOURCE = Path(__file__).parent / "fake_library"
GAIN, FIT, DISTANCE = "Math/Gain", "Learning/Means/Mean_Fit", "Learning/Means/Distance"


def adapter_command(fault=None):
    """Faults: die, die-in-run, hang, bad-json, wrong-id, wrong-version, error, lost-result, short,
    no-blocks, refuse, unsupported and still."""
    return shlex.join([sys.executable, "adapter.py", *([fault] if fault else [])])


@dataclass
class FakeLibrary:
    folder: Path

    @classmethod
    def copy_to(cls, folder, fault=None, settings=""):
        shutil.copytree(SOURCE, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
        fake = cls(folder.resolve())
        fake.configure(fault, settings)
        return fake

    def configure(self, fault=None, settings=""):
        """Write blockproof.toml, ending with the TOML in ``settings``."""
        text = f'adapter = {json.dumps(adapter_command(fault))}\ndiagrams = "diagrams"\n{settings}\n'
        (self.folder / "blockproof.toml").write_text(text, encoding="utf-8")

    def edit(self, file, old, new):
        """Replace the first ``old``, and return the line on which it began."""
        text = (self.folder / file).read_text(encoding="utf-8")
        line = text[: text.index(old)].count("\n") + 1
        (self.folder / file).write_text(text.replace(old, new, 1), encoding="utf-8")
        return line

    def line_of(self, file, text):
        return self.edit(file, text, text)

    def manifest_json(self):
        request = json.dumps({"protocol": 1, "id": 1, "command": "describe"})
        reply = subprocess.check_output(
            shlex.split(adapter_command()), input=request, cwd=self.folder, text=True
        )
        return json.loads(reply)["manifest"]

    def load(self):
        return load_library(load_settings(self.folder), cached=True)
