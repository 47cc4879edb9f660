"""The Fit blocks of the two networks."""

from suite.blocks.network_fit.cases import cases
from suite.blocks.network_fit.rules import RULES, SECTION

__all__ = ["RULES", "SECTION", "cases"]
