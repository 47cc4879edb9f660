"""Short runs that between them use every config of a linear, kernel or ECOC learner, for any block that fits one."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

from suite.blocks._banks import UNEVEN_CODING, stream_for
from suite.blocks._names import ESTIMATION, RESET_ON, SIZE, WARMUP, WEIGHTS_ON
from suite.blocks._variants import Variant, rules_that_apply, weighted_stream
from suite.buses import TRANSFORMS
from suite.cases import SAMPLING_TIME
from suite.kinds import Kind
from suite.signals import INFINITY, NAN, Configs, edited, signal, transposed

KERNELS = {"Binary Learners": "kernel"}


def rules_of(kind: Kind, variant: Variant) -> str:
    get = variant.configs.get
    is_shuffled = get("Shuffle") != "off" and variant.inputs["y"].shape[0] > 1
    applies = {
        "bank.bus bank.shared train.status train.estimation train.slopes": True,
        "train.descent" if "Solver" in variant.configs else "train.scale-invariant": True,
        "train.shuffle": is_shuffled,
        "bank.features train.draws": kind.is_kernel(variant.configs),
        "train.ecoc train.coding": kind.is_ecoc,
        "train.reset common.bus-initial": "reset" in variant.inputs,
        "common.hold": SAMPLING_TIME in variant.configs,
    }
    return rules_that_apply(applies)


# For each variant, what an ECOC model adds to it.
_CODES: dict[str, Configs] = {
    "missing-values": {"Coding": "allpairs", "Binary Loss": "hinge"},
    "other-loss": {"Coding": "onevsall", "Binary Loss": "quadratic", "Decoding": "lossbased"},
    "sgd": {"Coding": "ordinal", "Binary Loss": "linear", **KERNELS},
    "asgd": {"Coding": "binarycomplete", "Binary Loss": "hamming"},
    "given-scaling": {"Coding": "ternarycomplete", "Binary Loss": "exponential"},
    "standardised": {"Binary Loss": "binodeviance", **KERNELS},
    "reset": {"Coding": "denserandom", "Binary Loss": "logit"},
    "wide": {"Coding": "sparserandom", "Decoding": "votes"},
    "fixed": {"Coding": "custom", "Coding Matrix": UNEVEN_CODING},
}


def variants(kind: Kind) -> Iterator[Variant]:
    for variant, transform in zip(_variants(kind), cycle(TRANSFORMS)):
        configs = {WARMUP: 4, **variant.configs, **(_CODES.get(variant.name, {}) if kind.is_ecoc else {})}
        if kind.is_kernel(configs):
            configs = (
                {SIZE: 4} | configs | ({"Kernel Scale": "auto"} if variant.name == "standardised" else {})
            )
        yield variant._replace(
            configs=configs | ({} if kind.is_regression else {"Score Transform": transform})
        )


def _variants(kind: Kind) -> Iterator[Variant]:
    other_loss = {"Learner": "leastsquares" if kind.is_regression else "logistic"}
    has_kernel = kind.family == "Kernel"

    inputs = weighted_stream(kind, 21, 7, 2)
    gaps: dict[str, Any] = {
        "x": {(1, 0, 1): NAN},
        "y": {(2, 1): NAN} | ({} if kind.is_regression else {(3, 0): 9, (3, 1): INFINITY}),
        "w": {(4, 0): 0, (5, 1): NAN},
    }
    yield Variant(
        "missing-values",
        "Weighted observations in order, some of which are left out",
        {port: edited(inputs[port], changes) for port, changes in gaps.items()},
        {"Shuffle": "off", ESTIMATION: 3} | WEIGHTS_ON,
    )
    yield Variant(
        "other-loss",
        f"The {other_loss['Learner']} loss, on shuffled chunks",
        weighted_stream(kind, 22, 4, 4),
        other_loss | WEIGHTS_ON | {"Random State": 2**32 + 7},
    )
    yield Variant(
        "sgd",
        "SGD estimates its scaling and rate, and cuts chunks of three into batches of two",
        weighted_stream(kind, 23, 6, 3),
        {"Solver": "sgd", "Batch Size": 2, ESTIMATION: 5} | WEIGHTS_ON,
    )
    yield Variant(
        "asgd",
        "Averaged SGD, with a strong penalty",
        stream_for(kind, 24, 6, 2),
        other_loss | {"Solver": "asgd", "Learn Rate": 0.3, "Lambda": 0.2, "Standardize": "off"},
    )
    yield Variant(
        "given-scaling",
        "A given scaling with a Sigma of 0, and a constant rate with no period to estimate it",
        stream_for(kind, 25, 3, 12),
        {"Solver": "sgd", "Learn Rate Schedule": "constant", "Mu": [0.5, -1], "Sigma": [2, 0], ESTIMATION: 0},
    )
    inputs = weighted_stream(kind, 26, 8, 2, 3)
    yield Variant(
        "standardised",
        "A predictor is constant while the scaling is estimated",
        inputs | {"x": edited(inputs["x"], {(step, row, 1): 0.1 for step in range(6) for row in (0, 1)})},
        {"Standardize": "on", ESTIMATION: 5} | WEIGHTS_ON,
    )
    yield Variant(
        "reset",
        "A reset forgets everything, even given coefficients",
        stream_for(kind, 27, 7, 3) | {"reset": signal([0, -1, NAN, 0.5, 0, 0, 0])},
        RESET_ON | {ESTIMATION: 4} | ({} if has_kernel else {"Beta": [0.5, -0.25], "Bias": 0.75}),
    )
    inputs = stream_for(kind, 28, 7, 2, 9)
    yield Variant(
        "wide",
        "Nine predictors, at every other step",
        inputs if has_kernel else inputs | {"x": transposed(inputs["x"])},
        {SAMPLING_TIME: 0.2, ESTIMATION: 0}
        | (
            {SIZE: 37, "Kernel Scale": 7.5}
            if has_kernel
            else {"Observations In": "columns", "Fit Bias": "off"}
        ),
    )
    prior = {"Prior": "custom", "Prior Values": [5, 1, 2][: 2 + kind.is_ecoc]}
    yield Variant(
        "fixed",
        f"A given {'Epsilon' if kind.is_regression else 'prior'}, and one weighted observation a step",
        weighted_stream(kind, 29, 10, 1),
        WEIGHTS_ON | ({"Epsilon": 0.6} if kind.is_regression else prior),
    )
    if not kind.is_regression:
        names = [10, -3, 0.5][: 2 + kind.is_ecoc]
        inputs = stream_for(kind, 30, 5, 2)
        yield Variant(
            "uniform",
            "A uniform prior, other labels, and averaged SGD from a given point",
            inputs | {"y": signal([[[names[int(k) - 1]] for (k,) in step] for step in inputs["y"].values])},
            {"Prior": "uniform", "Class Names": names, "Solver": "asgd", ESTIMATION: 3}
            | ({} if has_kernel else {"Beta": [0.25, 0.5], "Bias": -0.5, "Fit Bias": "off"}),
        )
