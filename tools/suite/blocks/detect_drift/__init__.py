"""Detect Drift."""

from suite.blocks.detect_drift.block import BLOCK
from suite.blocks.detect_drift.cases import cases
from suite.blocks.detect_drift.rules import RULES, SECTION

__all__ = ["BLOCK", "RULES", "SECTION", "cases"]
