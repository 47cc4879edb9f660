"""The Predict blocks of the linear, kernel and ECOC learners."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from suite.blocks._banks import UNEVEN_CODING, block_of, moving_bus, stream_for
from suite.blocks._names import CAN_PREDICT_ON, ODD_NAMES
from suite.blocks._refusals import predict_refusals
from suite.buses import BINARY_LOSSES, DECODINGS, TRANSFORMS
from suite.cases import SAMPLING_TIME, Block, Case
from suite.kinds import BANKS, Kind
from suite.oracles.scoring import predict
from suite.rules import Rule, mathworks
from suite.signals import NAN, edited, signal, transposed

SECTION = "Linear, kernel and ECOC Predict"
RULES = [
    Rule(
        "answer.not-yet",
        "While a linear or kernel model cannot predict, `CanPredict` is 0, each label is the majority class, and "
        "`score` and `yfit` are 0.",
        mathworks("IncrementalClassificationLinear Predict", "incrementalclassificationlinearpredict"),
    ),
    Rule(
        "answer.outputs",
        "For each of n observations, a regressor's `yfit` is the margin f. A binary classifier has the scores (−f, f). "
        "A classifier's `label` is the first class with the largest score. `Show Score Output` and `Show CanPredict "
        "Output` add `score`, n by K, and the bus's `CanPredict`. The block keeps nothing between hits.\n\nAn "
        "observation with a NaN predictor or margin has NaN outputs, and the first class with the largest prior. An "
        "ECOC model that cannot predict answers as a linear one does.",
        "MathWorks codes the classes so in its batch models. A missing value should not be hidden.",
    ),
    Rule(
        "answer.decoding",
        "`Show PBScore Output` adds `pbscore`, n by L: each learner's margin, taken as 0 unless it `CanScore`, or if "
        "it `IsLogistic` the `logit` p of that. Let a be a class's sign in the coding times the margin, or times 2p − "
        "1. The binary losses are `hinge`, max(0, 1 − a)/2; `linear`, (1 − a)/2; `exponential`, exp(−a)/2; "
        "`hamming`, (1 − sign a)/2; `binodeviance`, log(1 + exp(−2a))/log 4; `logit`, log(1 + exp(−a))/log 4; and "
        "`quadratic`, (1 − a)²/2.\n\nA class's score is minus the sum of its losses, over the learners where its sign "
        "is not 0. `lossweighted` divides by their number, and `lossbased` by L. With `votes`, the score counts "
        "those learners that favour the class, a margin of 0 favouring +1 and one that cannot score giving a half. "
        "It adds c/(3(|c| + 1)), where c is the sum of the signs times the margins.",
        "The names and the two averages are MathWorks', and the formulas are the usual ones. Votes are scikit-learn's.",
    ),
    Rule(
        "answer.own-decoding",
        "ECOC Predict's `Binary Loss` and `Decoding` replace the bus's, unless they are `auto`, as by default. Its "
        "own `quadratic` needs logistic learners, `hamming` takes any, and the other losses need SVMs; otherwise it "
        "is refused as `binary-loss`, in mid-run. So are its own `votes` unless every class has as many learners, "
        "and before the run, `votes` with a loss. Its own loss replaces the bus's `votes` with `lossweighted`.",
        "A loss outside the range of scores that it is made for means nothing.",
    ),
]


def cases() -> Iterator[Case]:
    for kind in BANKS:
        block = block_of(kind, "Predict", predict)
        yield from _shared_cases(kind, block)
        yield from _decodings(kind, block) if kind.is_ecoc else ()
        inputs = _inputs(kind, 47, 3)
        yield from predict_refusals(block, inputs, moving_bus(kind, 1, 3, predictors=3), "bank.bus")


def _inputs(
    kind: Kind, seed: int, steps: int, rows: int = 2, predictors: int = 2, **fields: Any
) -> dict[str, Any]:
    bus = moving_bus(kind, seed, steps, predictors, **fields)
    return {"mdl": bus, "x": stream_for(kind, seed, steps, rows, predictors)["x"]}


def _scores_on(kind: Kind) -> dict[str, Any]:
    switches = [] if kind.is_regression else ["Score", "PBScore"] if kind.is_ecoc else ["Score"]
    return {f"Show {name} Output": "on" for name in switches}


def _rules(kind: Kind) -> str:
    own = {"Linear": "", "Kernel": "bank.features", "ECOC": "answer.decoding"}[kind.family]
    return f"bank.bus bank.margin answer.outputs {own}"


def _shared_cases(kind: Kind, block: Block) -> Iterator[Case]:
    rules, shown, has_kernel = _rules(kind), _scores_on(kind), kind.family == "Kernel"
    yield block.runs("defaults", "The model changes at every step", rules, _inputs(kind, 41, 4, 3))
    majority: dict[str, Any] = {} if kind.is_regression else {"MajorityClass": (1, 2)}
    yield block.runs(
        "not-yet",
        "The model cannot predict",
        "answer.outputs" if kind.is_ecoc else "answer.not-yet",
        _inputs(kind, 42, 2, CanPredict=0, IsWarm=0, **majority),
        shown | CAN_PREDICT_ON,
    )
    count = 3 if kind.is_ecoc else 1
    biases = tuple([bias] * count for bias in (0.5, NAN, -0.25, 1))
    inputs = _inputs(kind, 43, 4, Bias=biases, CanPredict=(1, 1, 1, 0), IsWarm=0)
    yield block.runs(
        "missing-values",
        "A NaN predictor, a NaN bias, and then a model that cannot predict",
        rules,
        inputs | {"x": edited(inputs["x"], {(0, 1, 1): NAN, (2, 0, 0): NAN})},
        shown | CAN_PREDICT_ON,
    )
    unscaled = np.outer([0, 2, 0.5, 0, 1, 3, 0.25, 1.5, 4], [1] * count)
    inputs = _inputs(
        kind, 44, 3, predictors=9, features=37 * has_kernel, Sigma=unscaled * (1 + 3 * has_kernel)
    )
    names = {} if kind.is_regression else {"Class Names": ODD_NAMES[: 2 + kind.is_ecoc]}
    yield block.runs(
        "wide",
        "Nine predictors, of which two are not divided, at every other step",
        f"{rules} bank.shared common.hold",
        inputs if has_kernel else inputs | {"x": transposed(inputs["x"])},
        shown | names | {SAMPLING_TIME: 0.2} | ({} if has_kernel else {"Observations In": "columns"}),
    )
    if not kind.is_regression:
        codes = tuple(range(len(TRANSFORMS) + 1))
        yield block.runs(
            "transforms",
            "Each score transform, and a code that is out of range",
            f"{rules} bank.transforms",
            _inputs(kind, 45, len(codes), ScoreTransform=codes),
            shown,
        )
    if kind.name == "linear-classification":
        tie = _inputs(kind, 46, 1, Beta=[[2], [-1]], Bias=0, Mu=[[0], [0]], Sigma=[[0], [0]])
        yield block.runs(
            "tie", "A margin of 0 gives the first class", rules, tie | {"x": signal([[1, 2]])}, shown
        )
    if kind.name == "linear-regression":
        tiny = _inputs(kind, 46, 1, Mu=[[0], [0]], Sigma=[[1e-200], [1]])
        x = signal([[[1, 2], [-1, 2], [0, 1e100], [NAN, -1e100]]])
        yield block.runs("extremes", "A Sigma of 1e-200, and predictors of 1e100", rules, tiny | {"x": x})
    if kind.name == "kernel-regression":
        yield block.runs("many-features", "130 features", rules, _inputs(kind, 46, 1, features=130))
        places = ([4, 1.5, 2.99, 3], [0, 5, NAN, 2])
        yield block.runs(
            "odd-places", "A Permutation that is not one", rules, _inputs(kind, 46, 2, Permutation=places)
        )


def _decodings(kind: Kind, block: Block) -> Iterator[Case]:
    rules, shown = _rules(kind), _scores_on(kind)
    pairs = [(loss, decoding) for loss in range(len(BINARY_LOSSES)) for decoding in (0, 1)] + [(0, 2), (9, 5)]
    losses, decodings = zip(*pairs, strict=True)
    flags = tuple([loss == 6 or (loss == 3 and n % 2) for n in range(4)] for loss in losses)
    yield block.runs(
        "decodings",
        "Each binary loss and decoding that a bus can ask for",
        rules,
        _inputs(
            kind,
            48,
            len(pairs),
            CodingMatrix=UNEVEN_CODING,
            BinaryLoss=losses,
            Decoding=decodings,
            IsLogistic=flags,
        ),
        shown,
    )
    yield block.runs(
        "neutral-scores",
        "Kernel learners, one of which cannot score yet",
        f"{rules} bank.features",
        _inputs(
            kind,
            49,
            3,
            features=3,
            CanScore=[1, 0, 1],
            BinaryLoss=(0, 6, 0),
            IsLogistic=([0] * 3, [1] * 3, [0] * 3),
            Decoding=(0, 0, 2),
        ),
        shown,
    )
    level: dict[str, Any] = {
        "Beta": np.zeros((2, 3)),
        "Bias": [0, 1.5, 0.25],
        "BinaryLoss": 3,
        "Decoding": (0, 2),
    }
    yield block.runs(
        "no-margin", "A margin of 0, by hamming and by votes", rules, _inputs(kind, 49, 2, **level), shown
    )
    own = f"{rules} answer.own-decoding"
    for index, loss in enumerate(BINARY_LOSSES):
        inputs = _inputs(
            kind,
            50,
            1,
            CodingMatrix=UNEVEN_CODING,
            BinaryLoss=3,
            Decoding=2,
            IsLogistic=[loss == "quadratic"] * 4,
        )
        configs = shown | {"Binary Loss": loss} | ({"Decoding": DECODINGS[index % 2]} if index else {})
        yield block.runs(f"own-{loss}", f"The block's own loss, {loss}", own, inputs, configs)
    yield block.runs(
        "own-votes",
        "The block's own decoding, by votes",
        own,
        _inputs(kind, 50, 2),
        shown | {"Decoding": "votes"},
    )
    uneven = _inputs(kind, 51, 2, CodingMatrix=UNEVEN_CODING, CanPredict=(0, 1))
    votes = {"Decoding": "votes"}
    yield block.refuses(
        "uneven-votes", "One class has more voters", own, "binary-loss", uneven, votes, step=1
    )
    yield block.refuses(
        "votes-with-a-loss",
        "Votes have no loss",
        own,
        "binary-loss",
        _inputs(kind, 51, 1),
        votes | {"Binary Loss": "hinge"},
    )
    for loss, usual in (("hinge", 0), ("quadratic", 1)):
        inputs = _inputs(kind, 51, 2, IsLogistic=([usual] * 3, [usual, usual, 1 - usual]), BinaryLoss=3)
        yield block.refuses(
            f"{loss}-of-a-mix",
            f"{loss} for a mix of learners",
            own,
            "binary-loss",
            inputs,
            {"Binary Loss": loss},
            step=1,
        )
