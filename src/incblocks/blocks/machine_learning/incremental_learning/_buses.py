"""Every kind of model bus."""

from incblocks.blocks.machine_learning.incremental_learning import _bank_buses as banks
from incblocks.blocks.machine_learning.incremental_learning._bayes_bus import NAIVE_BAYES
from incblocks.blocks.machine_learning.incremental_learning._network_buses import (
    NETWORK_CLASSIFICATION,
    NETWORK_REGRESSION,
)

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
