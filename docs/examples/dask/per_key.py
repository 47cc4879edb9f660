import copy

import numpy as np
import pandas as pd
from dask.distributed import Client

import incblocks as ib


def learn(model, rows):
    # Dask may run a task again, so a task must leave its arguments as they were.
    return copy.copy(model).update_metrics_and_fit(rows[["heat", "load"]], rows["power"])


def learn_by_key(client, template, batches, key):
    """One model for each key. A model stays on its worker, and takes its key's rows in order."""
    models = {}
    for batch in batches:
        for name, rows in batch.groupby(key):
            models[name] = client.submit(learn, models.get(name, template), rows, pure=False)
    return client.gather(models)


def readings(num_batches=8, size=500):
    random = np.random.default_rng(0)
    for _ in range(num_batches):
        machine, (heat, load) = random.integers(1, 5, size), random.normal(size=(2, size))
        yield pd.DataFrame({"machine": machine, "heat": heat, "load": load, "power": heat + machine * load})


TEMPLATE = ib.LinearRegressor(learner="leastsquares", metrics_warmup_period=200, random_state=0)

if __name__ == "__main__":
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        for machine, model in learn_by_key(client, TEMPLATE, readings(), "machine").items():
            print(machine, model.beta.round(1))
