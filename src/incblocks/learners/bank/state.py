"""Allocates a bank of learners from their options, and checks one that has been loaded."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from incblocks.errors import SavedModelError
from incblocks.kernels.linear import bank as kernels
from incblocks.kernels.linear.bank import Bank, Estimation
from incblocks.kernels.linear.descent import Descent
from incblocks.kernels.linear.features import ROWS_FOR_SCALE, Predictors, RandomFeatures
from incblocks.kernels.linear.mixed import EitherFeatures, EitherSolver
from incblocks.kernels.linear.scale_invariant import ScaleInvariant
from incblocks.kernels.random import SECOND_MODULUS, Generator
from incblocks.kernels.runtime.records import Floats, Record, Role, refuse_if_too_large
from incblocks.kernels.scaling import ESTIMATED, GIVEN, UNSCALED, Scaling
from incblocks.learners.bank.members import Member
from incblocks.learners.seeds import legacy_random

Column = Callable[[Callable[[Member], Any]], list[Any]]


def new_bank(members: list[Member], width: int, random_state: int, bytes_taken: int) -> Bank:
    """Any kernel members must agree in their number of features."""
    expansion = next((member.num_features(width) for member in members if member.is_kernel), 0)
    num_features = max(member.num_features(width) for member in members)
    sizes = {
        "num_learners": len(members),
        "num_predictors": width,
        "num_features": num_features,
        "num_coefficients": num_features + 1,
        **_estimation_sizes(members),
        **_fastfood_sizes(members, width, expansion),
    }
    parts = {Bank, Scaling, Estimation}
    parts |= {Descent if member.descends else ScaleInvariant for member in members}
    parts |= {RandomFeatures for member in members if member.is_kernel}
    refuse_if_too_large(bytes_taken + sum(part.bytes_needed(sizes) for part in parts))

    def each(value: Callable[[Member], Any]) -> list[Any]:
        return list(map(value, members))

    bank = Bank(
        objectives=each(_objective),
        shuffles=each(lambda member: member.shuffle is not False),
        num_free=each(lambda member: num_features + (member.fit_bias is not False)),
        given_epsilons=each(lambda member: member.epsilon if isinstance(member.epsilon, float) else math.nan),
        scaling=_scaling(each, sizes),
        features=_features(members, sizes | {"num_features": expansion}),
        estimation=Estimation(periods=each(lambda member: member.estimation_period), **sizes),
        solver=_solver(each, sizes),
        generator=Generator(
            seed_words=legacy_random(random_state, 0).randint(1, SECOND_MODULUS, 6, np.int64)
        ),
        has_start=each(lambda member: member.beta is not None),
        has_level=each(lambda member: member.beta is not None or member.bias is not None),
        **sizes,
    )
    for row, member in zip(bank.coefficients, members, strict=True):
        if member.beta is not None:
            row[:width] = member.beta
        row[-1] = member.bias or 0.0
    if bank.coefficients.any():
        start_from(bank, bank.coefficients)
    return bank


def start_from(bank: Bank, planes: Floats) -> None:
    """Give each untrained learner its coefficients, and then its bias."""
    for owner, field in bank.walk():
        if field.name in ("coefficients", "offsets", "iterates"):
            getattr(owner, field.name)[...] = planes


def copy_learner(target: Bank, source: Bank, n: int) -> None:
    """Give a new bank of one all that a larger bank's learner n, with the same options, has learned."""
    sources = {field.name: owner for owner, field in source.walk()}
    for owner, field in target.walk():
        if field.role not in (Role.LEARNED, Role.DRAWN):
            continue
        own, values = getattr(owner, field.name), getattr(sources[field.name], field.name)
        if not field.shape:
            setattr(owner, field.name, values)
            continue
        if field.shape[0] in ("num_learners", "all_rows"):
            values = values[n * (len(values) // source.num_learners) :]
        # The source may be wider, for the sake of its other learners.
        own[...] = values[tuple(map(slice, own.shape))]
        if field.shape == ("num_learners", "num_coefficients"):
            own[0, -1] = values[0, -1]


def check_loaded(bank: Bank) -> None:
    """Refuse what would misdirect a kernel, or that no run could have left."""
    for owner, field in bank.walk():
        is_saved = field.role in (Role.LEARNED, Role.DRAWN)
        if is_saved and (np.abs(getattr(owner, field.name)) > 1e300).any():
            raise SavedModelError(f"{field.name} cannot hold a number above 1e300 in size")
    if (bank.estimation.num_estimated > bank.estimation.periods).any():
        raise SavedModelError("num_estimated is more than the estimation period")
    if (bank.generator.random_words >= 2**32).any():
        raise SavedModelError("random_words are not a state of the generator")
    features = bank.features.random if isinstance(bank.features, EitherFeatures) else bank.features
    if (
        isinstance(features, RandomFeatures)
        and (np.sort(features.permutations) != np.arange(features.num_entries)).any()
    ):
        raise SavedModelError("permutations are not permutations")


def _objective(member: Member) -> int:
    if member.learner == "svm":
        return kernels.HINGE if member.epsilon is None else kernels.EPSILON_INSENSITIVE
    return kernels.LOGISTIC if member.learner == "logistic" else kernels.LEAST_SQUARES


def _estimation_sizes(members: list[Member]) -> dict[str, int]:
    def rows_kept(member: Member) -> int:
        most = (
            math.inf
            if member.learn_rate == "auto"
            else ROWS_FOR_SCALE
            if member.kernel_scale == "auto"
            else 0
        )
        return int(min(member.estimation_period, most))

    rows_each = max(map(rows_kept, members))
    responses_each = max(member.estimation_period if member.epsilon == "auto" else 0 for member in members)
    return {"rows_each": rows_each, "all_rows": rows_each * len(members), "responses_each": responses_each}


def _fastfood_sizes(members: list[Member], width: int, num_features: int) -> dict[str, int]:
    padded = 1 << max(width - 1, 0).bit_length()
    blocks = -(-((num_features + 1) // 2) // padded)
    rows = max(min(m.estimation_period, ROWS_FOR_SCALE) if m.kernel_scale == "auto" else 0 for m in members)
    return {
        "num_blocks": blocks,
        "num_entries": blocks * padded,
        "num_pairs": max(rows * (rows - 1) // 2, min(rows, 1)),
    }


def _scaling(each: Column, sizes: dict[str, int]) -> Scaling:
    none = np.zeros(sizes["num_predictors"])
    return Scaling(
        sources=each(
            lambda member: GIVEN if member.mu is not None else ESTIMATED if member.standardize else UNSCALED
        ),
        given_mu=each(lambda member: none if member.mu is None else member.mu),
        given_sigma=each(lambda member: none if member.sigma is None else member.sigma),
        **sizes,
    )


def _solver(each: Column, sizes: dict[str, int]) -> Record:
    descends = each(lambda member: member.descends)
    if not any(descends):
        return ScaleInvariant(**sizes)
    descent = Descent(
        averages=each(lambda member: member.solver == "asgd"),
        decays=each(lambda member: member.learn_rate_schedule == "decaying"),
        batch_sizes=each(lambda member: member.batch_size or 1),
        penalties=each(lambda member: member.lambda_ or 0.0),
        given_rates=each(lambda member: member.learn_rate if isinstance(member.learn_rate, float) else 0.0),
        **sizes,
    )
    if all(descends):
        return descent
    return EitherSolver(descends=descends, descent=descent, scale_invariant=ScaleInvariant(**sizes), **sizes)


def _features(members: list[Member], sizes: dict[str, int]) -> Record:
    expands = [member.is_kernel for member in members]
    if not any(expands):
        return Predictors(**sizes)
    random = _random_features(members, sizes)
    return random if all(expands) else EitherFeatures(expands=expands, random=random, **sizes)


def _random_features(members: list[Member], sizes: dict[str, int]) -> Record:
    scales = [member.kernel_scale if isinstance(member.kernel_scale, float) else 0.0 for member in members]
    features = RandomFeatures(given_scales=scales, **sizes)
    blocks = features.num_blocks
    for n, member in enumerate(members if blocks else []):
        random, shape = legacy_random(member.random_state, n + 1), (features.num_entries // blocks, blocks)
        gaussians = random.standard_normal(shape)
        features.gaussians[n] = gaussians.ravel()
        features.signs[n] = np.where(random.random_sample(shape) < 0.5, -1.0, 1.0).ravel()
        features.permutations[n] = (
            random.random_sample(shape).argsort(axis=0) * blocks + np.arange(blocks)
        ).ravel()
        # Each row gets the length that a Gaussian vector's would have.
        lengths = np.sqrt(random.chisquare(shape[0], shape) / shape[0]) / np.linalg.norm(gaussians, axis=0)
        features.lengths[n] = lengths.ravel()
    return features
