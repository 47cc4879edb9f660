"""Runs a task in a child process, on a copy of the reference whose kernels are plain Python."""

import multiprocessing
import signal
import sys
from collections.abc import Callable
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from suite.faults.fault import MeasurementError

if TYPE_CHECKING:
    from suite.faults.plain_python import PlainPython

Result = TypeVar("Result")


def in_child(package: Path, task: Callable[[], Result], cpu_seconds: float) -> Result | None:
    """None if it runs out of time. By the clock, a busy machine would make a fault look caught."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_run, args=(package, task, cpu_seconds, sender))
    child.start()
    sender.close()
    try:
        result: Result = receiver.recv()
        return result
    except EOFError:
        child.join()
        if child.exitcode == -signal.SIGPROF:
            return None
        raise MeasurementError("the copy of the reference could not be run") from None
    finally:
        child.kill()
        child.join()
        receiver.close()


def _run(package: Path, task: Callable[[], Any], cpu_seconds: float, sender: Connection) -> None:
    loaded(package)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    sender.send(task())


@cache
def loaded(package: Path) -> "PlainPython":
    """A process can load no other copy afterwards."""
    sys.path.insert(0, str(package.parent))
    from suite.faults import plain_python

    if package != plain_python.PACKAGE:
        raise MeasurementError(f"{plain_python.PACKAGE} was loaded in place of the copy")
    return plain_python.PlainPython()
