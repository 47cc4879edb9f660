"""Naive Bayes Predict."""

from suite.blocks.naive_bayes_predict.cases import BLOCK, cases
from suite.blocks.naive_bayes_predict.rules import RULES, SECTION

__all__ = ["BLOCK", "RULES", "SECTION", "cases"]
