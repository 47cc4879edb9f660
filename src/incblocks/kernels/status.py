"""What a kernel returns in place of raising."""

from incblocks.kernels.runtime.marks import inline_kernel
from incblocks.kernels.runtime.records import Record, scratch

OK = 0
INFINITE_PREDICTOR = 1
INFINITE_LABEL = 2
BAD_WEIGHT = 3
UNKNOWN_LABEL = 4
NOT_A_COUNT = 5
NO_ROOM_FOR_LEVEL = 6
NOT_FITTED = 7
DIVERGED = 8
BAD_VALUE = 9
UNDEFINED_LOSS = 10
BROKEN_BUS = 11

NAMES = {code: name for name, code in list(globals().items()) if type(code) is int}
EXPLANATIONS = {
    OK: "all is well",
    INFINITE_PREDICTOR: "a predictor is infinite, or above 1e100 in size",
    INFINITE_LABEL: "a label is infinite, or above 1e100 in size",
    BAD_WEIGHT: "a weight is negative, infinite or above 1e100",
    UNKNOWN_LABEL: "a label is not one of the classes",
    NOT_A_COUNT: "a multinomial predictor is not a whole number, 0 or more",
    NO_ROOM_FOR_LEVEL: "there is no room for another categorical level",
    DIVERGED: "the solver has diverged: lower learn_rate, or standardize the predictors",
    NOT_FITTED: "the model has not learned from any row yet",
    BAD_VALUE: "a value is infinite, above 1e100 in size, or not 0 or 1 for a binary detector",
    UNDEFINED_LOSS: "the chosen loss is not defined for the learner on the bus",
    BROKEN_BUS: "the layer sizes on the bus do not agree with its number of parameters",
}


class Fault(Record):
    """Where in its chunk the last refusal was."""

    row: int = scratch()
    column: int = scratch()


@inline_kernel
def refuse(fault: Fault, status: int, row: int, column: int) -> int:
    fault.row = row
    fault.column = column
    return status
