"""How an output code turns its binary learners' scores into a score for each class."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from incblocks.errors import InputError, OptionError
from incblocks.kernels.linear.classifiers import BINARY_HAMMING, BINARY_LOSS_CODES, VOTING
from incblocks.kernels.rows import LARGEST
from incblocks.kernels.runtime.records import Floats
from incblocks.learners import callables, options

BinaryLoss = str | Callable[..., Any]
DECODINGS = ("lossweighted", "lossbased", "votes")


class Decoder(NamedTuple):
    # Votes have none.
    binary_loss: BinaryLoss | None
    decoding: str

    def kernel_options(self, coding: Floats) -> dict[str, Any]:
        """A function's losses are worked out in Python, so its code is never read."""
        classes, learners = coding.shape
        loss = self.binary_loss
        return {
            "binary_loss": VOTING
            if loss is None
            else BINARY_HAMMING
            if callable(loss)
            else BINARY_LOSS_CODES[loss],
            "divisors": np.abs(coding).sum(axis=1)
            if self.decoding == "lossweighted"
            else np.full(classes, learners),
        }

    def overridden(self, binary_loss: Any, decoding: Any) -> tuple[Any, Any]:
        """One call's options. Votes and binary losses exclude each other, so either displaces the other."""
        if decoding is None:
            decoding = "lossweighted" if self.decoding == "votes" else self.decoding
        is_vote = options.one_of("decoding", decoding, DECODINGS) == "votes"
        return self.binary_loss if binary_loss is None and not is_vote else binary_loss, decoding


def involved_classes(has_sign: NDArray[np.bool_]) -> dict[str, Any]:
    """The kernel's list for each learner. One with fewer classes than another is filled up with the rest."""
    most = int(has_sign.sum(axis=0).max())
    return {"num_involved": most, "involved": np.argsort(~has_sign.T, kind="stable")[:, :most]}


def read_decoder(binary_loss: Any, decoding: Any, learners: set[str], coding: Floats) -> Decoder:
    """`learners` holds svm, logistic or both."""
    if options.one_of("decoding", decoding, DECODINGS) == "votes":
        if binary_loss is not None:
            raise OptionError("binary_loss does not apply to the votes decoding")
        if np.ptp(np.abs(coding).sum(axis=1)):
            raise OptionError("the votes decoding needs a coding that gives every class as many learners")
        return Decoder(None, decoding)
    if callable(binary_loss):
        options.check_arguments("binary_loss", binary_loss, ("M", "s"))
        return Decoder(binary_loss, decoding)
    usual = "hamming" if len(learners) > 1 else "hinge" if learners == {"svm"} else "quadratic"
    name = options.one_of(
        "binary_loss", usual if binary_loss is None else binary_loss, BINARY_LOSS_CODES, " or a function"
    )
    needs = "logistic" if name == "quadratic" else "svm"
    if name != "hamming" and learners != {needs}:
        raise OptionError(f"the {name} binary_loss is defined only for the scores of {needs} learners")
    return Decoder(name, decoding)


def negated_losses(function: Callable[..., Any], coding: Floats, binary_scores: Floats) -> Floats:
    """A row with no scores gets NaN, and the function never sees it."""
    matrix = coding.view()
    matrix.flags.writeable = False
    scores = np.full((len(binary_scores), len(coding)), np.nan)
    for i in np.flatnonzero(~np.isnan(binary_scores).any(axis=1)):
        losses = callables.checked("binary_loss", function(matrix, binary_scores[i]), (len(coding),))
        if not (np.abs(losses) <= LARGEST).all():
            raise InputError(f"binary_loss returned NaN, or a value above 1e100 in size, for X[{i}]")
        scores[i] = -losses
    return scores
