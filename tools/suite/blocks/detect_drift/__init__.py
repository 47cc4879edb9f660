"""Detect Drift."""

from suite.blocks.detect_drift.cases import BLOCK, cases
from suite.blocks.detect_drift.rules import RULES, SECTION

__all__ = ["BLOCK", "RULES", "SECTION", "cases"]
