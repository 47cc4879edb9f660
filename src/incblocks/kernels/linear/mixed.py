"""A bank whose learners differ in their kind of solver or of features. It holds both, and picks by learner."""

from incblocks.kernels.linear.bank import Bank
from incblocks.kernels.linear.descent import Descent, descend, estimate_rate
from incblocks.kernels.linear.features import (
    RandomFeatures,
    estimate_scale,
    expand,
    fill_features,
    finish_features,
    known_size,
)
from incblocks.kernels.linear.scale_invariant import ScaleInvariant, bet_on_rows, largest_importance
from incblocks.kernels.linear.training import finish_solver, solve, usual_importance
from incblocks.kernels.model import Queue
from incblocks.kernels.runtime.marks import implements
from incblocks.kernels.runtime.records import Floats, Ints, Record, option, part
from incblocks.kernels.scaling import Scaling, standard_size, standardise


class EitherSolver(Record):
    num_learners: int = option()
    descends: Ints = option("num_learners")
    descent: Descent = part()
    scale_invariant: ScaleInvariant = part()


class EitherFeatures(Record):
    """The bank is as wide as the wider kind. The other's spare features stay 0, and so do their coefficients."""

    num_learners: int = option()
    expands: Ints = option("num_learners")
    random: RandomFeatures = part()


@implements(solve, EitherSolver)
def solve_either(
    solver: EitherSolver, bank: Bank, n: int, queue: Queue, count: int, coding: Floats, x: Floats
) -> int:
    if solver.descends[n] > 0:
        return descend(solver.descent, bank, n, queue, count, coding, x)
    return bet_on_rows(solver.scale_invariant, bank, n, queue, count, coding, x)


@implements(usual_importance, EitherSolver)
def either_importance(solver: EitherSolver, bank: Bank, n: int) -> float:
    if solver.descends[n] > 0:
        return usual_importance(solver.descent, bank, n)
    return largest_importance(solver.scale_invariant, bank, n)


@implements(finish_solver, EitherSolver)
def finish_either_solver(
    solver: EitherSolver, bank: Bank, n: int, rows: Floats, first: int, count: int
) -> None:
    if solver.descends[n] > 0:
        estimate_rate(solver.descent, bank, n, rows, first, count)


@implements(fill_features, EitherFeatures)
def fill_either(features: EitherFeatures, scaling: Scaling, n: int, x: Floats, i: int, z: Floats) -> None:
    if features.expands[n] > 0:
        expand(features.random, scaling, n, x, i, z)
    else:
        standardise(scaling, n, x, i, z)


@implements(known_size, EitherFeatures)
def either_size(features: EitherFeatures, scaling: Scaling, n: int, j: int) -> float:
    if features.expands[n] > 0:
        return known_size(features.random, scaling, n, j)
    return standard_size(scaling, n, j)


@implements(finish_features, EitherFeatures)
def finish_either_features(
    features: EitherFeatures, scaling: Scaling, n: int, rows: Floats, first: int, count: int
) -> None:
    if features.expands[n] > 0:
        estimate_scale(features.random, scaling, n, rows, first, count)
