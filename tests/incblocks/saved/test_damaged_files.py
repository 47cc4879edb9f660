"""An edited file is refused with a reason, or else opens as a model whose kernels stay inside their arrays."""

import contextlib
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import incblocks as ib
from incblocks.kernels.runtime.records import Role
from incblocks.learners.saving import from_document
from tests.fuzzing import EXAMPLES, FUZZING, edited, edited_text, places_in, with_value
from tests.incblocks.saved.fixtures import CHUNK, feed, saved_files, sequel_of, stream

FILES = saved_files()


class Unwrapping(np.ndarray):
    """Python counts a negative index from the end, where compiled code would read before the start."""

    def _checked(self, index):
        if any(
            isinstance(i, int | np.integer) and i < 0
            for i in (index if isinstance(index, tuple) else [index])
        ):
            raise IndexError(f"{index} is negative")
        return index

    def __getitem__(self, index):
        return super().__getitem__(self._checked(index))

    def __setitem__(self, index, value):
        super().__setitem__(self._checked(index), value)


def state_of(model):
    return model._state if isinstance(model, ib.DriftDetector) else model._live_engine().state


def open_and_run(path, document):
    """Whether the document opened."""
    try:
        model = from_document(path, document)
    except ib.SavedModelError as error:
        assert path.name in str(error)  # noqa: PT017
        return False
    for owner, field in state_of(model).walk():
        if field.shape:
            setattr(owner, field.name, getattr(owner, field.name).view(Unwrapping))
    if (
        getattr(
            getattr(getattr(model, "_learner", None), "training_options", None), "iterations_per_batch", 0
        )
        > 1000
    ):
        # A sound option, which only takes long.
        return True
    kind, row, _ = sequel_of(path)
    for start in range(row, row + 7 * CHUNK, CHUNK):
        # Its options may no longer suit the stream.
        with contextlib.suppress(ib.IncblocksError):
            if not isinstance(model, ib.DriftDetector):
                model.predict(stream(kind, 0, 1)[0])
            feed(model, kind, start)
    return True


@pytest.mark.parametrize("count", EXAMPLES)
def test_any_edit(count):
    @settings(FUZZING, max_examples=count)
    @given(st.sampled_from(FILES), st.data())
    def check(path, data):
        outcomes.add(open_and_run(path, data.draw(edited(json.loads(path.read_text())))))

    outcomes = set()
    check()
    assert outcomes == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_counter_and_position_at_each_extreme(path):
    document = json.loads(path.read_text())
    fields = [
        field for _, field in state_of(ib.load(path)).walk() if field.role in (Role.LEARNED, Role.DRAWN)
    ]
    whole = {field.name for field in fields if field.element is not float}
    places = {}
    for place, value in places_in(document):
        if "learned" in place[:-1] and isinstance(value, int):
            name = place[: place.index("learned") + 2]
            if name[-1].split(".")[-1] in whole:
                places[name] = place, value
    assert places
    for place, value in places.values():
        for changed in {-1, 0, value + 1, 2**53} - {value}:
            open_and_run(path, with_value(document, place, changed))


@FUZZING
@given(st.sampled_from(FILES), st.data())
def test_any_cut_or_changed_text(tmp_path, path, data):
    text, damaged = path.read_text().rstrip(), tmp_path / path.name
    damaged.write_text(text[: data.draw(st.integers(0, len(text) - 1))])
    with pytest.raises(ib.SavedModelError, match="not valid JSON"):
        ib.load(damaged)
    damaged.write_text(
        data.draw(edited_text(text, ["NaN", "-", "e999", "9" * 5000, "[", '"', "\\ud800", "null"]))
    )
    with contextlib.suppress(ib.SavedModelError):
        ib.load(damaged)


def test_models_nested_without_end_are_refused():
    (path,) = [path for path in FILES if path.match("format_1/aware-bayes.model.json")]
    outer = document = json.loads(path.read_text())
    for _ in range(400):
        document = outer | {"options": outer["options"] | {"base_learner": document}}
    with pytest.raises(ib.SavedModelError, match="nested too deeply"):
        from_document(path, document)


def test_a_position_that_is_let_through_is_noticed(monkeypatch):
    (path,) = [path for path in FILES if path.match("format_1/kernel-regressor-sgd.model.json")]
    document = with_value(json.loads(path.read_text()), ("learned", "permutations", 0, 0), -1)
    assert not open_and_run(path, document)
    monkeypatch.setattr(ib.KernelRegressor, "_resume", ib.learners.learner.Learner._resume)
    with pytest.raises(IndexError):
        open_and_run(path, document)
