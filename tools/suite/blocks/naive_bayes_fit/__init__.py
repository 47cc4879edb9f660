"""Naive Bayes Fit."""

from suite.blocks.naive_bayes_fit.block import BLOCK
from suite.blocks.naive_bayes_fit.cases import cases
from suite.blocks.naive_bayes_fit.rules import RULES, SECTION

__all__ = ["BLOCK", "RULES", "SECTION", "cases"]
