"""Update Metrics."""

from suite.blocks.update_metrics.block import BLOCK
from suite.blocks.update_metrics.cases import cases
from suite.blocks.update_metrics.rules import RULES, SECTION

__all__ = ["BLOCK", "RULES", "SECTION", "cases"]
