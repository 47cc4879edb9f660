"""The Fit blocks of the linear, kernel and ECOC learners."""

from suite.blocks.bank_fit.cases import cases
from suite.blocks.bank_fit.rules import RULES, SECTION

__all__ = ["RULES", "SECTION", "cases"]
