"""Drift-Aware Fit."""

from suite.blocks.drift_aware_fit.cases import cases
from suite.blocks.drift_aware_fit.rules import RULES, SECTION

__all__ = ["RULES", "SECTION", "cases"]
