import json

import pytest
from numpy.testing import assert_allclose

import incblocks as ib
from incblocks.learners import saving
from incblocks.learners.bank import members
from incblocks.learners.network import solvers
from tests.incblocks.saved.fixtures import continuation, missing, path_of, saved_files, sequel_of


@pytest.mark.parametrize("path", saved_files(), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_saved_model_opens_and_goes_on_as_it_did(path):
    kind, row, expected = sequel_of(path)
    # Room for sums in another order, and none for a value that was lost.
    assert_allclose(continuation(ib.load(path), kind, row), expected, rtol=1e-6, atol=1e-9)


def test_every_learner_solver_and_detector_has_a_fixture():
    assert not missing(), "run python -m tests.incblocks.saved.fixtures"
    documents = [json.loads(path.read_text()) for path in saved_files() if path.parent == path_of("").parent]
    found = {
        (each["learner"], each["options"].get("training_options", each["options"]).get("solver"))
        for each in documents
    }
    choices = {"solver": members.SOLVERS, "training_options": solvers._SOLVERS}
    wanted = set()
    for learner in saving._LEARNERS:
        its_solvers = [name for option in saving.argument_names(learner) for name in choices.get(option, ())]
        wanted |= {(learner, solver) for solver in its_solvers or [None]}
    assert wanted - found == set()
