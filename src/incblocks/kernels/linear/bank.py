"""A bank's state, and its scores. In every kernel here, n is the learner."""

from typing import Any

from incblocks.kernels.elementary import exp, is_nan
from incblocks.kernels.linear.features import fill_features
from incblocks.kernels.model import Queue
from incblocks.kernels.random import Generator
from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Ints, Record, derived, learned, option, part, scratch
from incblocks.kernels.scaling import Scaling

HINGE = 0
LOGISTIC = 1
EPSILON_INSENSITIVE = 2
LEAST_SQUARES = 3
EPSILON_AT_FIRST = 0.1


class Estimation(Record):
    num_learners: int = option()
    num_predictors: int = option()
    # The rows and responses kept for each learner, which are 0 unless an estimate needs them.
    rows_each: int = option()
    all_rows: int = option()
    responses_each: int = option()
    periods: Ints = option("num_learners")
    num_estimated: Ints = learned("num_learners")
    estimated_weights: Floats = learned("num_learners")
    mean_responses: Floats = learned("num_learners", signed=True)
    estimation_rows: Floats = learned("all_rows", "num_predictors", signed=True)
    estimation_responses: Floats = learned("num_learners", "responses_each", signed=True)
    ordered: Floats = scratch("responses_each")


class Bank(Record):
    num_learners: int = option()
    num_features: int = option()
    # The features, and then the bias, as one more whose value is always 1.
    num_coefficients: int = option()
    objectives: Ints = option("num_learners")
    shuffles: Ints = option("num_learners")
    # The coefficients that move: all, or all but the bias.
    num_free: Ints = option("num_learners")
    # NaN where it is estimated.
    given_epsilons: Floats = option("num_learners")
    scaling: Scaling = part()
    features: Any = part()
    estimation: Estimation = part()
    solver: Any = part()
    generator: Generator = part()
    coefficients: Floats = learned("num_learners", "num_coefficients", signed=True)
    # Whether coefficients were given to start from, and whether a bias was.
    has_start: Ints = learned("num_learners")
    has_level: Ints = learned("num_learners")
    rows_trained: Ints = learned("num_learners")
    largest_importances: Floats = learned("num_learners")
    total_importances: Floats = learned("num_learners")
    epsilons: Floats = learned("num_learners", start=NAN)
    z: Floats = derived("num_learners", "num_features")
    # Of the row in z, kept so that test-then-train scores a row once.
    scores: Floats = derived("num_learners")
    has_score: Ints = derived("num_learners")


@inline_kernel
def is_estimating(bank: Bank, n: int) -> bool:
    return bool(bank.estimation.num_estimated[n] < bank.estimation.periods[n])


@inline_kernel
def has_coefficients(bank: Bank, n: int) -> bool:
    return bool(bank.rows_trained[n] > 0 or bank.has_start[n] > 0)


@inline_kernel
def is_regression(bank: Bank, n: int) -> bool:
    return bool(bank.objectives[n] >= EPSILON_INSENSITIVE)


@inline_kernel
def epsilon_of(bank: Bank, n: int) -> float:
    estimate = EPSILON_AT_FIRST if is_nan(bank.epsilons[n]) else bank.epsilons[n]
    return float(estimate if is_nan(bank.given_epsilons[n]) else bank.given_epsilons[n])


@inline_kernel
def combine(coefficients: Floats, z: Floats, n: int) -> float:
    """The bias and the dot product, summed in eight fixed lanes."""
    lane0 = 0.0
    lane1 = 0.0
    lane2 = 0.0
    lane3 = 0.0
    lane4 = 0.0
    lane5 = 0.0
    lane6 = 0.0
    lane7 = 0.0
    groups = z.shape[1] // 8
    for group in range(groups):
        j = 8 * group
        lane0 += coefficients[n, j] * z[n, j]
        lane1 += coefficients[n, j + 1] * z[n, j + 1]
        lane2 += coefficients[n, j + 2] * z[n, j + 2]
        lane3 += coefficients[n, j + 3] * z[n, j + 3]
        lane4 += coefficients[n, j + 4] * z[n, j + 4]
        lane5 += coefficients[n, j + 5] * z[n, j + 5]
        lane6 += coefficients[n, j + 6] * z[n, j + 6]
        lane7 += coefficients[n, j + 7] * z[n, j + 7]
    rest = coefficients[n, z.shape[1]]
    for j in range(8 * groups, z.shape[1]):
        rest += coefficients[n, j] * z[n, j]
    return float((((lane0 + lane4) + (lane2 + lane6)) + ((lane1 + lane5) + (lane3 + lane7))) + rest)


@inline_kernel
def raw_score(bank: Bank, n: int, x: Floats, i: int) -> float:
    fill_features(bank.features, bank.scaling, n, x, i, bank.z)
    bank.scores[n] = combine(bank.coefficients, bank.z, n)
    bank.has_score[n] = 1
    return float(bank.scores[n])


@inline_kernel
def load_row(bank: Bank, n: int, queue: Queue, entry: int, x: Floats) -> bool:
    """Put an entry's features in z, and say whether `scores` already has its score."""
    is_scored = queue.is_tested and bank.has_score[n] == 1
    bank.has_score[n] = 0
    if not is_scored:
        fill_features(bank.features, bank.scaling, n, x, queue.rows[entry], bank.z)
    return bool(is_scored)


@inline_kernel
def slope(bank: Bank, n: int, score: float, target: float) -> float:
    """The derivative of the training loss by the score. At a kink it is 0."""
    if bank.objectives[n] == HINGE:
        return -target if target * score < 1.0 else 0.0
    if bank.objectives[n] == LOGISTIC:
        return -target / (1.0 + exp(target * score))
    residual = score - target
    if bank.objectives[n] == LEAST_SQUARES:
        return residual
    return (1.0 if residual > 0.0 else -1.0) if abs(residual) > epsilon_of(bank, n) else 0.0


@kernel
def expand_rows(bank: Bank, x: Floats, expanded: Floats) -> None:
    for i in range(x.shape[0]):
        fill_features(bank.features, bank.scaling, 0, x, i, bank.z)
        for j in range(bank.num_features):
            expanded[i, j] = bank.z[0, j]
