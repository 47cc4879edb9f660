"""What the blocks that read a model bus share: finding which bus it is, and making a model on it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from incblocks.blocks.core.block import Block
from incblocks.blocks.core.declarations import Port
from incblocks.blocks.learning import shared
from incblocks.blocks.learning.buses.model_bus import WRONG_BUS, Adapter, Link, Reading
from incblocks.kernels.runtime.records import Floats


def model_input(*adapters: Adapter) -> Port:
    return Port("mdl", "in", "bus", buses=tuple(adapter.bus for adapter in adapters), refusal=WRONG_BUS)


class ReaderBlock(Block):
    CANVAS = (150, 90)
    READS_ORIGIN = True
    ADAPTERS: ClassVar[tuple[Adapter, ...]]

    def _adapter(self, bus: Mapping[str, Floats]) -> Adapter:
        return next(each for each in self.ADAPTERS if {field.name for field in each.bus.fields} == bus.keys())

    def _reader(self, bus: Mapping[str, Floats], rows: Floats, **choices: Any) -> tuple[Any, Link]:
        """A model and its link to the bus. `rows` is x, with an observation in each row."""
        config = self.config
        has_classes = "Prior" in bus
        reading = Reading(
            rows.shape[1],
            shared.class_names(config) if has_classes else rows[:0, 0],
            shared.cost_matrix(config) if has_classes and shared.COST.name in config else None,
            **choices,
        )
        return self._adapter(bus).reader(bus, reading)
