"""Naive Bayes Predict."""

from suite.blocks.naive_bayes_predict.block import BLOCK
from suite.blocks.naive_bayes_predict.cases import cases
from suite.blocks.naive_bayes_predict.rules import RULES, SECTION

__all__ = ["BLOCK", "RULES", "SECTION", "cases"]
