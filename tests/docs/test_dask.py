import copy
import runpy
from pathlib import Path

import pytest
from numpy.testing import assert_allclose, assert_equal

from tests.incblocks.learners.configurations import state_of

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "dask" / "per_key.py"


@pytest.mark.slow
def test_models_learned_on_a_cluster_equal_those_learned_in_a_loop():
    from dask.distributed import Client, LocalCluster

    recipe = runpy.run_path(str(EXAMPLE))
    expected = {}
    for batch in recipe["readings"]():
        for key, rows in batch.groupby("machine"):
            model = expected.setdefault(key, copy.copy(recipe["TEMPLATE"]))
            model.update_metrics_and_fit(rows[["heat", "load"]], rows["power"])
    private = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **private) as cluster, Client(cluster) as client:
        models = recipe["learn_by_key"](client, recipe["TEMPLATE"], recipe["readings"](), "machine")
    assert sorted(models) == [1, 2, 3, 4]
    for key, model in models.items():
        assert_equal(state_of(model), state_of(expected[key]))
        assert_allclose(model.beta, [1, key], atol=0.2)
