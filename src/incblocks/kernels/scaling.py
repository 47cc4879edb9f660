"""Each learner's standardisation of its predictors."""

from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.marks import inline_kernel, kernel
from incblocks.kernels.runtime.primitives import sqrt
from incblocks.kernels.runtime.records import Floats, Ints, Record, learned, option

UNSCALED = 0
ESTIMATED = 1
GIVEN = 2


class Scaling(Record):
    num_learners: int = option()
    num_predictors: int = option()
    sources: Ints = option("num_learners")
    given_mu: Floats = option("num_learners", "num_predictors")
    given_sigma: Floats = option("num_learners", "num_predictors")
    mu: Floats = learned("num_learners", "num_predictors", signed=True)
    # The variances, until the estimation period ends.
    sigma: Floats = learned("num_learners", "num_predictors")


@kernel
def add_to_scaling(scaling: Scaling, n: int, x: Floats, i: int, new_share: float) -> None:
    for j in range(scaling.num_predictors):
        offset = x[i, j] - scaling.mu[n, j]
        scaling.mu[n, j] += new_share * offset
        scaling.sigma[n, j] = (1.0 - new_share) * (scaling.sigma[n, j] + new_share * offset * offset)


@kernel
def finish_scaling(scaling: Scaling, n: int) -> None:
    for j in range(scaling.num_predictors):
        sigma = sqrt(scaling.sigma[n, j])
        # Rounding leaves a constant predictor a tiny deviation, which would swamp the others once it varied.
        scaling.sigma[n, j] = sigma if sigma > 1.0e-12 * abs(scaling.mu[n, j]) else 0.0


@inline_kernel
def standard_score(value: float, mu: float, sigma: float) -> float:
    return min(max((value - mu) / (sigma if sigma > 0.0 else 1.0), -LARGEST), LARGEST)


@inline_kernel
def standard_size(scaling: Scaling, n: int, j: int) -> float:
    """1 for a predictor that is divided by its deviation, and otherwise 0."""
    if j >= scaling.num_predictors or scaling.sources[n] == UNSCALED:
        return 0.0
    sigma = scaling.given_sigma[n, j] if scaling.sources[n] == GIVEN else scaling.sigma[n, j]
    return 1.0 if sigma > 0.0 else 0.0


@inline_kernel
def standardise(scaling: Scaling, n: int, x: Floats, i: int, z: Floats) -> None:
    """Row i, as learner n sees it, into the start of z's row n."""
    if scaling.sources[n] == UNSCALED:
        for j in range(scaling.num_predictors):
            z[n, j] = x[i, j]
    elif scaling.sources[n] == GIVEN:
        for j in range(scaling.num_predictors):
            z[n, j] = standard_score(x[i, j], scaling.given_mu[n, j], scaling.given_sigma[n, j])
    else:
        for j in range(scaling.num_predictors):
            z[n, j] = standard_score(x[i, j], scaling.mu[n, j], scaling.sigma[n, j])
