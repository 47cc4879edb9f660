"""Runs kernels as plain Python, which checks their indices and spares each new layout its compilation."""

import functools
import importlib
import pkgutil
import sys

import numpy as np
import pytest

import incblocks
from incblocks.kernels.runtime import compiler, marks, primitives


def _dispatching(function):
    if function not in marks.IMPLEMENTATIONS:
        return function
    return lambda state, *rest: marks.implementation(function, state.layout)(state, *rest)


@functools.cache
def _import_everything():
    """A module that was first imported while kernels are patched would keep the patches."""
    for name in incblocks.__all__:
        getattr(incblocks, name)
    for package in map(
        importlib.import_module, ("incblocks.kernels", "incblocks.blocks", "incblocks.export")
    ):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)


def interpret(monkeypatch):
    _import_everything()
    monkeypatch.setattr(compiler, "_compile", lambda function, kinds: _dispatching(function))
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(("incblocks.kernels.", "incblocks.blocks.")):
            for name, value in list(vars(module).items()):
                if callable(value) and value in marks.IMPLEMENTATIONS:
                    monkeypatch.setattr(module, name, _dispatching(value))
                elif value is primitives.floor and module is not primitives:
                    # Compiled code passes NaN and the infinities through, where Python's own raises.
                    monkeypatch.setattr(module, name, np.floor)


@pytest.fixture(params=["interpreted", pytest.param("compiled", marks=pytest.mark.slow)], autouse=True)
def either_way(request, monkeypatch):
    """A test module that imports this runs as Python every time, and compiled among the slow tests."""
    if request.param == "interpreted":
        interpret(monkeypatch)
    with np.errstate(all="ignore"):
        yield
