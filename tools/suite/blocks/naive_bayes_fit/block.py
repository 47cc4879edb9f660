"""Naive Bayes Fit's block, and what its runs and its refusals share."""

from suite.blocks._names import FAMILY
from suite.cases import NEAR_ZERO, RELATIVE, Block
from suite.oracles.bayes import fit

BLOCK = Block(
    f"{FAMILY}/Naive_Bayes_Fit",
    fit,
    "Weighted means and population deviations of all the rows so far, in exact fractions",
    {"mdl.DistrMean": NEAR_ZERO, "mdl.DistrStd": NEAR_ZERO, "mdl.Prior": RELATIVE},
)
