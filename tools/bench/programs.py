"""Contestants that are other programs: MOA, and our own exports. Each times itself, once it is warm.

A program is given a file of little-endian doubles, with each row's target last. Each line of its input asks for
one pass, which it answers with the nanoseconds taken and the sum of its losses.
"""

import atexit
import contextlib
import functools
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

from bench.streams import LEVELS, Stream
from bench.timing import Contestant, Pass, Run

LANGUAGES = {"c": "C", "cpp": "C++", "rust": "Rust", "java": "Java"}
_PASSES = Path(__file__).with_name("passes")
_MOST_PASSES = 5
_SECONDS_A_PROCESS = 0.4
_NATIVE = ["-O3", "-march=native", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]


def moa(learner: str, num_features: int = 0) -> Contestant:
    """MOA's jar comes from the capymoa wheel. It has no random features, so a plain Java loop makes them."""

    def contestant(stream: Stream) -> contextlib.AbstractContextManager[Run]:
        sizes = [stream.width, stream.num_classes, LEVELS * stream.is_categorical, num_features]
        part = stream.first(len(stream) // 10) if num_features else stream
        return program(part, lambda _: [*java_with_moa("MoaPass"), learner, *sizes])

    return contestant


@functools.cache
def java_with_moa(name: str) -> list[Any]:
    jar = str(distribution("capymoa").locate_file("capymoa/jar/moa.jar"))
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    subprocess.run(["javac", "-cp", jar, "-d", folder, _PASSES / f"{name}.java"], check=True)
    return ["java", "-cp", f"{jar}{os.pathsep}{folder}", name]


def exported(new_model: Callable[[Stream], Any], to: str) -> Contestant:
    """The model's export, built for this processor."""
    return lambda stream: _exported(new_model(stream), to, stream)


def _exported(model: Any, to: str, stream: Stream) -> contextlib.AbstractContextManager[Run]:
    width = stream.width
    sizes = [f"-DWIDTH={width}", f"-DCLASSES={stream.num_classes}"]
    rustc = ["rustc", "--edition=2021", "-Copt-level=3", "-Ctarget-cpu=native"]
    builds: dict[str, list[list[Any]]] = {
        "c": [["cc", *_NATIVE, *sizes, "-I.", _PASSES / "pass.c", "model.c", "-o", "pass", "-lm"]],
        "cpp": [
            [
                "g++",
                "-std=c++17",
                *_NATIVE,
                *sizes,
                "-I.",
                "-xc++",
                _PASSES / "pass.c",
                "-o",
                "pass",
            ]
        ],
        "rust": [
            [*rustc, "--crate-type=lib", "--crate-name=model", "src/lib.rs"],
            [*rustc, "--extern=model=libmodel.rlib", _PASSES / "pass.rs"],
        ],
        "java": [["javac", "-d", ".", "Model.java", _PASSES / "ExportPass.java"]],
    }

    def build(folder: Path) -> list[Any]:
        model.export(to, folder)
        for command in builds[to]:
            subprocess.run(command, cwd=folder, check=True)
        return ["java", "ExportPass", width] if to == "java" else [folder / "pass", width]

    return program(stream, build)


@contextlib.contextmanager
def program(stream: Stream, build: Callable[[Path], list[Any]]) -> Iterator[Run]:
    with tempfile.TemporaryDirectory() as folder:
        np.column_stack([stream.X, stream.y]).astype("<f8").tofile(Path(folder, "stream.bin"))
        command = list(map(str, build(Path(folder))))
        yield lambda: _fastest_pass(command, folder, stream)


def _fastest_pass(command: list[str], folder: str, stream: Stream) -> Pass:
    """In a new process, since one start of the JVM can compile a loop to half the speed of another."""
    passes: list[Pass] = []
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as process:
        assert process.stdout
        # The first pass only warms up.
        while len(passes) < _MOST_PASSES and sum(one.seconds for one in passes[1:]) < _SECONDS_A_PROCESS:
            print(file=process.stdin, flush=True)
            nanoseconds, total_loss = map(float, process.stdout.readline().split())
            passes.append(Pass(len(stream), nanoseconds / 1e9, total_loss / len(stream), stream.trivial_loss))
    return min(passes, key=lambda one: one.seconds)
