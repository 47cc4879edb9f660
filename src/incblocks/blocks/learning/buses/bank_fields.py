"""The kernels between a bank of linear or kernel learners and a bus. On the bus, learner n has column n."""

from typing import Any

from incblocks.blocks.learning.buses.model_bus import Link, position_in, read_learner, write_learner
from incblocks.kernels.linear.bank import (
    EPSILON_INSENSITIVE,
    HINGE,
    LOGISTIC,
    Bank,
    epsilon_of,
    has_coefficients,
    is_estimating,
)
from incblocks.kernels.linear.classifiers import BINARY_HAMMING, BINARY_LOSS_CODES, BINARY_QUADRATIC, VOTING
from incblocks.kernels.linear.features import RandomFeatures
from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.marks import generic, implements, inline_kernel
from incblocks.kernels.runtime.primitives import NAN
from incblocks.kernels.runtime.records import Floats, Record, option, part, signal
from incblocks.kernels.scaling import ESTIMATED, GIVEN, UNSCALED
from incblocks.kernels.status import OK, UNDEFINED_LOSS
from incblocks.learners.ecoc.decoding import DECODINGS

NUM_BINARY_LOSSES = len(BINARY_LOSS_CODES)
LOSS_BASED = DECODINGS.index("lossbased")
VOTES = DECODINGS.index("votes")
NUM_DECODINGS = len(DECODINGS)
# In place of a reader's own binary loss or decoding.
FROM_BUS = -1


class BankFields(Record):
    beta: Floats = signal()
    bias: Floats = signal()
    mu: Floats = signal()
    sigma: Floats = signal()
    # These three have no rows where the bus lacks them.
    epsilon: Floats = signal()
    kernel_scale: Floats = signal()
    permutation: Floats = signal()


class CodeFields(Record):
    bank: BankFields = part()
    is_logistic: Floats = signal()
    can_score: Floats = signal()
    binary_loss: Floats = signal()
    decoding: Floats = signal()
    own_binary_loss: int = option()
    own_decoding: int = option()


@generic
def write_features(features: Any, fields: BankFields, n: int) -> None:
    return


@generic
def read_features(features: Any, fields: BankFields, n: int) -> None:
    return


@implements(write_features, RandomFeatures, inline=True)
def write_scale(features: RandomFeatures, fields: BankFields, n: int) -> None:
    given = features.given_scales[n]
    fields.kernel_scale[0, n] = given if given > 0.0 else features.kernel_scales[n]


@implements(read_features, RandomFeatures, inline=True)
def read_scale_and_permutation(features: RandomFeatures, fields: BankFields, n: int) -> None:
    """The other draws are the bus's own arrays. These are indices, so each is brought within bounds."""
    features.has_expansion[n] = 0
    features.kernel_scales[n] = fields.kernel_scale[0, n] if fields.kernel_scale[0, n] > 0.0 else 0.0
    for place in range(features.num_entries):
        features.permutations[n, place] = position_in(fields.permutation[n, place], 1, features.num_entries)


@inline_kernel
def write_scaling(fields: BankFields, bank: Bank, n: int) -> None:
    scaling = bank.scaling
    if scaling.sources[n] == GIVEN:
        for j in range(scaling.num_predictors):
            fields.mu[j, n] = scaling.given_mu[n, j]
            fields.sigma[j, n] = scaling.given_sigma[n, j]
    elif scaling.sources[n] == ESTIMATED:
        is_known = not is_estimating(bank, n)
        for j in range(scaling.num_predictors):
            fields.mu[j, n] = scaling.mu[n, j] if is_known else 0.0
            fields.sigma[j, n] = scaling.sigma[n, j] if is_known else 0.0


@inline_kernel
def read_scaling(fields: BankFields, bank: Any, n: int) -> None:
    scaling = bank.scaling
    is_scaled = 0
    for j in range(scaling.num_predictors):
        is_scaled = is_scaled if fields.mu[j, n] == 0.0 and fields.sigma[j, n] == 0.0 else 1
    scaling.sources[n] = ESTIMATED if is_scaled == 1 else UNSCALED
    for j in range(is_scaled * scaling.num_predictors):
        is_number = abs(fields.mu[j, n]) <= LARGEST
        scaling.mu[n, j] = fields.mu[j, n] if is_number else 0.0
        scaling.sigma[n, j] = fields.sigma[j, n]
        # Languages differ on the least and greatest of NaN, so it enters by the bias and not by the scaling.
        if not is_number:
            bank.coefficients[n, bank.num_features] = NAN


@inline_kernel
def write_member(fields: BankFields, bank: Bank, n: int) -> None:
    for j in range(bank.num_features):
        fields.beta[j, n] = bank.coefficients[n, j]
    fields.bias[0, n] = bank.coefficients[n, bank.num_features]
    write_scaling(fields, bank, n)
    write_features(bank.features, fields, n)


@inline_kernel
def read_member(fields: BankFields, bank: Bank, n: int) -> None:
    for j in range(bank.num_features):
        bank.coefficients[n, j] = fields.beta[j, n]
    bank.coefficients[n, bank.num_features] = fields.bias[0, n]
    read_scaling(fields, bank, n)
    read_features(bank.features, fields, n)


@implements(write_learner, BankFields, inline=True)
def write_one(fields: BankFields, model: Any) -> None:
    bank = model.learner.bank
    write_member(fields, bank, 0)
    if fields.epsilon.shape[0] > 0:
        fields.epsilon[0, 0] = epsilon_of(bank, 0) if bank.objectives[0] == EPSILON_INSENSITIVE else NAN


@implements(read_learner, BankFields, inline=True)
def read_one(fields: BankFields, model: Any, link: Link) -> int:
    bank = model.learner.bank
    read_member(fields, bank, 0)
    if fields.epsilon.shape[0] > 0:
        bank.epsilons[0] = min(fields.epsilon[0, 0], LARGEST) if fields.epsilon[0, 0] > 0.0 else 0.0
    return OK


@implements(write_learner, CodeFields)
def write_codes(fields: CodeFields, model: Any) -> None:
    bank = model.learner.bank
    for n in range(bank.num_learners):
        write_member(fields.bank, bank, n)
        fields.can_score[0, n] = 1.0 if has_coefficients(bank, n) else 0.0


@inline_kernel
def choice_of(own: int, on_bus: Floats, count: int) -> int:
    return position_in(on_bus[0, 0], 0, count) if own == FROM_BUS else own


@inline_kernel
def is_defined(binary_loss: int, is_logistic: bool) -> bool:
    return binary_loss == BINARY_HAMMING or is_logistic == (binary_loss == BINARY_QUADRATIC)


@implements(read_learner, CodeFields)
def read_codes(fields: CodeFields, model: Any, link: Link) -> int:
    """The bus's own binary loss and decoding are taken on trust, and the reader's are checked against it."""
    codes = model.learner
    has_own_loss = fields.own_binary_loss != FROM_BUS
    for n in range(codes.num_learners):
        read_member(fields.bank, codes.bank, n)
        codes.bank.objectives[n] = LOGISTIC if fields.is_logistic[0, n] > 0.0 else HINGE
        codes.bank.has_start[n] = 1 if fields.can_score[0, n] > 0.0 else 0
        if has_own_loss and not is_defined(fields.own_binary_loss, fields.is_logistic[0, n] > 0.0):
            return UNDEFINED_LOSS
    decoding = choice_of(fields.own_decoding, fields.decoding, NUM_DECODINGS)
    is_vote = decoding == VOTES and not has_own_loss
    loss = choice_of(fields.own_binary_loss, fields.binary_loss, NUM_BINARY_LOSSES)
    codes.binary_loss = VOTING if is_vote else loss
    for k in range(codes.num_classes):
        count = 0
        for n in range(codes.num_learners):
            count += 1 if decoding == LOSS_BASED or abs(codes.coding[k, n]) > 0.0 else 0
        codes.divisors[k] = float(max(count, 1))
        if fields.own_decoding == VOTES and codes.divisors[k] != codes.divisors[0]:
            return UNDEFINED_LOSS
    return OK
