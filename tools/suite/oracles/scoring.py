"""What the Predict blocks make of a model's bus."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from blockproof.signals import Array
from suite.buses import (
    ACTIVATIONS,
    BINARY_LOSSES,
    DECODINGS,
    RESPONSE_TRANSFORMS,
    TRANSFORMS,
    Fields,
    choice_of,
    fields_at,
)
from suite.oracles.arithmetic import cos, dot, exp, log, logistic, product, sin, softplus, standardized, total
from suite.oracles.bayes import most_probable
from suite.oracles.decisions import Verdict, expected_costs, first_best, unscored, untrained
from suite.oracles.draws import fastfood_shape
from suite.oracles.network import Shape, softmax
from suite.oracles.rows import class_names, is_ordinary, predictors
from suite.signals import NAN, Configs, Signals, signal

_DRAWS = ("Signs", "Permutation", "Gaussians", "Lengths")
_BINARY_LOSSES: dict[str, Callable[[float], float]] = {
    "hinge": lambda a: max(0, 1 - a) / 2,
    "linear": lambda a: (1 - a) / 2,
    "exponential": lambda a: exp(-a) / 2,
    "hamming": lambda a: (1 - float(np.sign(a))) / 2,
    "binodeviance": lambda a: softplus(-2 * a) / (2 * log(2)),
    "logit": lambda a: softplus(-a) / (2 * log(2)),
    "quadratic": lambda a: (1 - a) * (1 - a) / 2,
}
_TRANSFORMS: dict[str, Callable[[float, bool], float]] = {
    "none": lambda s, _: s,
    "logit": lambda s, _: logistic(s),
    "doublelogit": lambda s, _: logistic(2 * s),
    "invlogit": lambda s, _: log(s / (1 - s)),
    "sign": lambda s, _: float(np.sign(s)),
    "symmetric": lambda s, _: 2 * s - 1,
    "symmetriclogit": lambda s, _: 2 * logistic(s) - 1,
    "ismax": lambda _, is_top: float(is_top),
    "symmetricismax": lambda _, is_top: 2.0 * is_top - 1,
}


def expanded(z: Array, draws: Fields, scale: float, size: int) -> Array:
    padded, blocks = fastfood_shape(len(z), size)
    # The Hadamard matrix within each block, for blocks that are interleaved.
    signs = [[(-1.0) ** (r & s).bit_count() for s in range(padded)] for r in range(padded)]
    hadamard = np.kron(signs, np.eye(blocks))
    places = [math.floor(place) - 1 if 1 <= place <= len(hadamard) else 0 for place in draws["Permutation"]]
    mixed = product(hadamard, draws["Signs"] * np.repeat(np.pad(z, (0, padded - len(z))), blocks))
    angles = draws["Lengths"] * product(hadamard, draws["Gaussians"] * mixed[places]) / scale
    half = math.ceil(size / 2)
    return np.asarray(
        np.array([*map(cos, angles[:half]), *map(sin, angles[: size - half])]) / math.sqrt(half)
    )


def margin(fields: Fields, x: Sequence[float], n: int = 0) -> float:
    if not is_ordinary(fields["Mu"][:, n]):
        return NAN
    z, beta = standardized(np.array(x), fields["Mu"][:, n], fields["Sigma"][:, n]), fields["Beta"][:, n]
    if "Signs" in fields:
        z = expanded(z, {name: fields[name][n] for name in _DRAWS}, fields["KernelScale"][0, n], len(beta))
    return float(dot(z, beta) + fields["Bias"][0, n])


def _network_outputs(fields: Fields, x: Sequence[float]) -> Array:
    sizes, offsets = fields["LayerSizes"][0].astype(int).tolist(), fields["Offset"][:, 0]
    names = [choice_of(fields, "Activations", ACTIVATIONS, layer) for layer in range(len(sizes))]
    z = standardized(np.array(x), fields["Mu"][:, 0], fields["Sigma"][:, 0])
    outputs = Shape([len(x), *sizes, len(offsets)], names).forward(fields["Parameters"][:, 0], z)[-1]
    return np.asarray(fields["Trust"].item() * outputs + offsets)


def responses(fields: Fields, x: Sequence[float]) -> list[float]:
    if not (fields["CanPredict"].item() and is_ordinary(x)):
        return [NAN if fields["CanPredict"].item() else 0.0] * len(fields.get("Offset", [0]))
    if "Beta" in fields:
        return [margin(fields, x)]
    deviation, mean = fields["ResponseStd"][:, 0], fields["ResponseMean"][:, 0]
    transform = {"none": float, "exp": exp, "log": log}[
        choice_of(fields, "ResponseTransform", RESPONSE_TRANSFORMS)
    ]
    return list(map(transform, _network_outputs(fields, x) * np.where(deviation > 0, deviation, 1) + mean))


def _votes(signs: Array, margins: list[float], can_score: Array) -> float:
    voters = zip(signs, margins, can_score, strict=True)
    confidence = dot(signs, margins)
    votes = sum((f >= 0) == (sign > 0) if can else 0.5 for sign, f, can in voters if sign)
    return float(votes + confidence / (3 * (abs(confidence) + 1)))


def _decoded(configs: Configs, fields: Fields, x: Sequence[float]) -> tuple[list[float], list[float]]:
    loss = _BINARY_LOSSES[configs.get("Binary Loss", choice_of(fields, "BinaryLoss", BINARY_LOSSES))]
    decoding = configs.get("Decoding", choice_of(fields, "Decoding", DECODINGS))
    margins = [margin(fields, x, n) if can else 0.0 for n, can in enumerate(fields["CanScore"][0])]
    is_logistic = fields["IsLogistic"][0] > 0
    shown = np.where(is_logistic, list(map(logistic, margins)), margins)
    if np.isnan(margins).any():
        return [NAN], list(shown)
    if decoding == "votes" and "Binary Loss" not in configs:
        return [_votes(row, margins, fields["CanScore"][0]) for row in fields["CodingMatrix"]], list(shown)
    signed = np.where(is_logistic, 2 * shown - 1, shown)
    losses = [[loss(c * s) for c, s in zip(row, signed, strict=True) if c] for row in fields["CodingMatrix"]]
    return [-total(own) / len(signed if decoding == "lossbased" else own) for own in losses], list(shown)


def _scored(configs: Configs, fields: Fields, x: Sequence[float]) -> tuple[list[float], list[float]]:
    if "CodingMatrix" in fields:
        return _decoded(configs, fields, x)
    if "Beta" in fields:
        return [-margin(fields, x), margin(fields, x)], []
    scores = softmax(_network_outputs(fields, x)).tolist()
    return scores, list(map(float, expected_costs(configs, list(map(Decimal, scores)))))


def classified(configs: Configs, fields: Fields, x: Sequence[float]) -> Verdict:
    if "DistrMean" in fields:
        return most_probable(configs, fields, x)
    num_extras = sum(fields[name].size for name in ("CanScore", "Offset") if name in fields)
    if not fields["CanPredict"].item():
        return untrained(fields, num_extras)
    scores, extras = _scored(configs, fields, x) if is_ordinary(x) else ([NAN], [NAN] * num_extras)
    if np.isnan(scores).any():
        return unscored(fields, extras)
    top, transform = first_best(list(map(Decimal, scores))), choice_of(fields, "ScoreTransform", TRANSFORMS)
    choice = top if "Beta" in fields else first_best([-Decimal(cost) for cost in extras])
    return Verdict(
        choice, top, [_TRANSFORMS[transform](s, k == top) for k, s in enumerate(scores)], extras, scores
    )


def predict(configs: Configs, inputs: Signals) -> Signals:
    bus, names = inputs["mdl"], class_names(configs)
    steps = [(fields_at(bus, step), x) for step, x in enumerate(predictors(configs, inputs).tolist())]
    outputs: dict[str, Any]
    if "Prior" in bus.fields:
        verdicts = [[classified(configs, fields, row) for row in x] for fields, x in steps]
        outputs = {"label": signal([[[names[each.choice]] for each in rows] for rows in verdicts])}
        if configs.get("Show Score Output") == "on":
            outputs["score"] = signal([[each.scores for each in rows] for rows in verdicts])
        for port, switch in (("pbscore", "Show PBScore Output"), ("cost", "Show Cost Output")):
            if configs.get(switch) == "on":
                outputs[port] = signal([[each.extras for each in rows] for rows in verdicts])
    else:
        outputs = {"yfit": signal([[responses(fields, row) for row in x] for fields, x in steps])}
    return outputs | (
        {"CanPredict": bus.fields["CanPredict"]} if configs.get("Show CanPredict Output") == "on" else {}
    )
