"""The rules of the linear, kernel and ECOC buses, and buses of each kind for the blocks that read them."""

from random import Random
from typing import Any

import numpy as np

from blockproof.signals import Bus
from suite.blocks._names import FAMILY
from suite.buses import Fields, column, varying_bus
from suite.cases import NEAR_ZERO, Block, Oracle
from suite.kinds import Kind
from suite.oracles.draws import fastfood_shape
from suite.rules import Rule
from suite.streams import decimals, labelled, measured

SOURCE = "The rules' formulas, with exact sums and 40-digit functions"
ONE_AGAINST_ONE = [[1, 1, 0], [-1, 0, 1], [0, -1, -1]]
# Its rows have 3, 3 and 4 learners, so that the decodings differ.
UNEVEN_CODING = [[1, -1, 0, 1], [0, 1, 1, 1], [-1, -1, -1, -1]]
_COMPUTED_FIELDS = ("Beta", "Bias", "Mu", "Sigma", "Epsilon", "Prior", "KernelScale", "Gaussians", "Lengths")
_NETWORK_FIELDS = ("Parameters", "Trust", "Offset", "ResponseMean", "ResponseStd")
TOLERANCES = dict.fromkeys(
    ("score", "pbscore", "cost", "yfit", *(f"mdl.{name}" for name in _COMPUTED_FIELDS + _NETWORK_FIELDS)),
    NEAR_ZERO,
)

SECTION = "The linear, kernel and ECOC buses"
RULES = [
    Rule(
        "bank.bus",
        "A bus has a column for each of its L learners, and L is 1 outside ECOC. It starts with `Beta` (P by L, or M "
        "by L for M random features), `Bias` (1 by L), and `Mu` and `Sigma` (P by L). A regressor's goes on with "
        "`Epsilon`, `CanPredict` and `IsWarm`. A classifier's goes on with `Prior` (K by 1), `CanPredict`, `IsWarm`, "
        "`MajorityClass` and `ScoreTransform`, and for ECOC then `CodingMatrix` (K by L), `IsLogistic` and `CanScore` "
        "(1 by L), `BinaryLoss` and `Decoding`. A kernel learner's ends with `KernelScale` (1 by L), `Signs`, "
        "`Permutation`, `Gaussians` and `Lengths` (L by E).\n\nFlags are `bool`, `MajorityClass` and the three codes "
        "are `uint16`, and the rest are `double`. A code is a position among its choices, from 0, and one that is out "
        "of range is read as 0. A block that reads any other bus refuses it as `wrong-bus`.",
        "MathWorks names the coefficients, the bias, the scaling and the prior, but publishes no list of fields.",
    ),
    Rule(
        "bank.shared",
        "These blocks treat `Class Names`, the shapes of their inputs, weights, rows that are left out and infinite "
        "predictors as the naive Bayes blocks do, with the same codes. A linear or kernel classifier has exactly two "
        "classes, `[1, 2]` by default. The linear and ECOC blocks have `Observations In`. Fit and Per Observation Loss "
        "refuse a response that is above 1e100 in size as `infinite-response`, in mid-run.",
        "One learner can then take another's place in a diagram.",
    ),
    Rule(
        "bank.margin",
        "A learner's margin is f = z·`Beta` + `Bias`, where z = (x − `Mu`)/`Sigma`. A `Sigma` that is not above 0 "
        "divides as 1, and z is clipped to ±1e100. A `Mu` that is NaN, or above 1e100 in size, makes the margin NaN.",
        "MathWorks' blocks show a `Sigma` of 0 when they do not standardise.",
    ),
    Rule(
        "bank.features",
        "A kernel learner takes M random features in place of z. Pad z with zeros to D entries, a power of two. Let q "
        "= ⌈M/2⌉, and take B = ⌈q/D⌉ copies, interleaved: entry r of copy b is at rB + b, from 0, of E = BD. H is the "
        "±1 Walsh–Hadamard transform within each copy, and products are entry by entry.\n\nThen u = H(`Signs` z), and "
        "the angles are a = `Lengths` H(`Gaussians` u[`Permutation`])/`KernelScale`. `Permutation` counts from 1; it "
        "is rounded down, and anything outside 1 to E is read as 1. The features are the cosines of the first q "
        "angles, and then the sines of the first M − q, each divided by √q.",
        "This is Fastfood (Le, Sarlós and Smola, 2013). MathWorks does not publish its expansion.",
    ),
    Rule(
        "bank.transforms",
        "A classifier's scores s are transformed after its label is chosen. The codes are `none`; `logit`, 1/(1 + "
        "exp(−s)); `doublelogit`, the same of 2s; `invlogit`, log(s/(1 − s)); `sign`; `symmetric`, 2s − 1; "
        "`symmetriclogit`, 2/(1 + exp(−s)) − 1; `ismax`, 1 for the largest and otherwise 0; and `symmetricismax`, the "
        "same with −1 for 0.",
        "The names are MathWorks'. A transform for display should not alter a decision.",
    ),
]


def block_of(kind: Kind, role: str, oracle: Oracle) -> Block:
    def with_classes(configs: Any, inputs: Any) -> Any:
        return oracle(kind.with_classes(configs), inputs)

    return Block(f"{FAMILY}/{kind.family}_{kind.task}_{role}", with_classes, SOURCE, TOLERANCES)


def stream_for(kind: Kind, seed: int, steps: int, rows: int = 1, predictors: int = 2) -> dict[str, Any]:
    if kind.is_regression:
        return measured(seed, steps, rows, predictors)
    return labelled(seed, steps, rows, predictors, kind.with_classes({})["Class Names"])


def moving_bus(
    kind: Kind, seed: int, steps: int, predictors: int = 2, features: int = 0, **given: Any
) -> Bus:
    """Every number changes at every step."""
    draws = Random(seed)
    features = features or (5 if kind.family == "Kernel" else 0)
    coding = given.get("CodingMatrix", ONE_AGAINST_ONE) if kind.is_ecoc else [[-1], [1]]
    return varying_bus(lambda: _random_fields(kind, draws, predictors, features, coding), steps, given)


def _random_fields(kind: Kind, draws: Random, width: int, features: int, coding: Any) -> Fields:
    classes, count = np.shape(coding)
    fields: Fields = {
        "Beta": decimals(draws, (features or width, count), -1.5, 1.5),
        "Bias": decimals(draws, (1, count)) + 3 * kind.is_regression,
        "Mu": decimals(draws, (width, count)),
        "Sigma": decimals(draws, (width, count), 0.5, 2),
    }
    status = {"CanPredict": 1, "IsWarm": 1}
    if kind.is_regression:
        fields |= {"Epsilon": decimals(draws, (1, 1), 0.3, 1.5), **status}
    else:
        prior = np.roll([0.3, 0.7] if classes == 2 else [0.2, 0.5, 0.3], int(6 * draws.random()))
        fields |= {"Prior": column(prior), **status, "MajorityClass": 1, "ScoreTransform": 0}
    if kind.is_ecoc:
        flags = {"IsLogistic": [0] * count, "CanScore": [1] * count}
        fields |= {"CodingMatrix": coding, **flags, "BinaryLoss": 0, "Decoding": 0}
    if features:
        shape = (count, int(np.prod(fastfood_shape(width, features))))
        fields |= {
            "KernelScale": decimals(draws, (1, count), 1, 3),
            "Signs": np.where(decimals(draws, shape) < 0, -1, 1),
            "Permutation": decimals(draws, shape).argsort(axis=1, kind="stable") + 1,
            "Gaussians": decimals(draws, shape),
            "Lengths": decimals(draws, shape, 0.3, 1),
        }
    return fields
