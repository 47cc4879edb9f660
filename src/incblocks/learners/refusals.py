"""The error that a kernel's refusal stands for, in the caller's terms."""

from incblocks.errors import IncblocksError, InputError, NotFittedError
from incblocks.kernels import status as codes
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.data.targets import Targets
from incblocks.learners.engine import Engine


def error_for(
    status: int, engine: Engine, targets: Targets, x: Floats, y: Floats, w: Floats
) -> IncblocksError:
    row, column = engine.state.fault.row, engine.state.fault.column
    reason = codes.EXPLANATIONS[status]
    if status == codes.NOT_FITTED:
        return NotFittedError(f"{reason}: call fit first")
    if status == codes.DIVERGED:
        return InputError(reason)
    if status == codes.BAD_WEIGHT:
        return InputError(f"{reason}: weights[{row}] is {w[row, 0]}")
    if status in (codes.INFINITE_LABEL, codes.UNKNOWN_LABEL):
        return InputError(targets.complaint(status, row, float(y[row, column])))
    name = f" (column {engine.names[column]!r})" if engine.names else ""
    return InputError(f"{reason}: X[{row}, {column}]{name} is {x[row, column]}")
