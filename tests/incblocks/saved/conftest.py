import numpy as np
import pytest

from tests.incblocks.learners.interpreting import interpret


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    """As Python, every index is checked and no layout has to be compiled."""
    interpret(monkeypatch)
    with np.errstate(all="ignore"):
        yield
