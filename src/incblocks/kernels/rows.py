"""What every learner asks of a chunk. x is n × P, y is n × Q, and w is n × 1, or has no rows if all are 1."""

from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.records import Floats
from incblocks.kernels.status import BAD_WEIGHT, INFINITE_LABEL, INFINITE_PREDICTOR, OK, Fault, refuse

# Anything larger counts as infinite, since its square would ruin the state.
LARGEST = 1.0e100
# A smaller weight counts as zero, so that the ratio of two weights is finite.
SMALLEST_WEIGHT = 1.0e-100


@inline_kernel
def is_complete(x: Floats, i: int) -> bool:
    """Whether row i has no missing or infinite value."""
    # With no early return and an integer flag, every compiler vectorises the loop.
    complete = 1
    for j in range(x.shape[1]):
        complete = complete if abs(x[i, j]) <= LARGEST else 0
    return complete == 1


@inline_kernel
def labelled_weight(y: Floats, w: Floats, i: int) -> float:
    """Row i's weight, or 0 if its weight or its label drops it."""
    weight = w[i, 0] if w.shape[0] > 0 else 1.0
    return weight if weight >= SMALLEST_WEIGHT and abs(y[i, 0]) <= LARGEST else 0.0


@inline_kernel
def weight_of(x: Floats, y: Floats, w: Floats, i: int) -> float:
    """Row i's weight, or 0 if the row is dropped."""
    return labelled_weight(y, w, i) if is_complete(x, i) else 0.0


@inline_kernel
def has_infinite(values: Floats, width: int) -> bool:
    found = 0
    for i in range(values.shape[0]):
        for j in range(width):
            found = 1 if abs(values[i, j]) > LARGEST else found
    return found == 1


@kernel
def check_finite(values: Floats, status: int, fault: Fault) -> int:
    # A single column is vectorised only if the compiler knows that it is one.
    if not (has_infinite(values, 1) if values.shape[1] == 1 else has_infinite(values, values.shape[1])):
        return OK
    for i in range(values.shape[0]):
        for j in range(values.shape[1]):
            if abs(values[i, j]) > LARGEST:
                return refuse(fault, status, i, j)
    return OK


@kernel
def check_weights(w: Floats, fault: Fault) -> int:
    for i in range(w.shape[0]):
        if w[i, 0] < 0.0 or w[i, 0] > LARGEST:
            return refuse(fault, BAD_WEIGHT, i, 0)
    return OK


@kernel
def check_numbers(x: Floats, y: Floats, w: Floats, fault: Fault) -> int:
    status = check_finite(x, INFINITE_PREDICTOR, fault)
    if status == OK:
        status = check_finite(y, INFINITE_LABEL, fault)
    if status == OK:
        status = check_weights(w, fault)
    return status
