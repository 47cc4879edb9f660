"""Every kind of model bus."""

from incblocks.blocks.learning.buses import banks
from incblocks.blocks.learning.buses.bayes import NAIVE_BAYES
from incblocks.blocks.learning.buses.networks import NETWORK_CLASSIFICATION, NETWORK_REGRESSION

EVERY_ADAPTER = (
    NAIVE_BAYES,
    banks.LINEAR_CLASSIFICATION,
    banks.KERNEL_CLASSIFICATION,
    banks.LINEAR_ECOC,
    banks.KERNEL_ECOC,
    banks.LINEAR_REGRESSION,
    banks.KERNEL_REGRESSION,
    NETWORK_CLASSIFICATION,
    NETWORK_REGRESSION,
)
