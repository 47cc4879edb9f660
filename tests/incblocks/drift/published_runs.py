"""The three runs whose results MathWorks publishes."""

import numpy as np

import incblocks as ib
from suite.matlab_random import error_bits, shifted_normals

CONTINUOUS = {"input_type": "continuous", "warmup_period": 50, "estimation_period": 50}
FIRST_DRIFTS = {"ddm": 1078, "hddma": 517, "hddmw": 1023}


def published_run(name):
    """A new detector, and its stream."""
    if name == "ddm":
        return ib.DDM(), error_bits()
    lengths = (500, 500) if name == "hddma" else (1000, 2000)
    return ib.drift_detector(name, **CONTINUOUS), shifted_normals(*lengths)


def places(statuses, status):
    """Counted from 1, as MATLAB does."""
    return (np.flatnonzero(np.asarray(statuses) == status) + 1).tolist()
