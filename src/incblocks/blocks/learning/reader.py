"""What the blocks that read a model bus share: finding which bus it is, and making a model on it."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from incblocks.blocks.core.block import ABSENT, Block, Call, Plan
from incblocks.blocks.core.declarations import Port
from incblocks.blocks.core.signals import BusSignal
from incblocks.blocks.learning import shared
from incblocks.blocks.learning.buses.model_bus import WRONG_BUS, Adapter, Reading
from incblocks.blocks.learning.sharing import Reader, forget_answer
from incblocks.kernels.runtime.records import Floats


def model_input(*adapters: Adapter) -> Port:
    return Port("mdl", "in", "bus", buses=tuple(adapter.bus for adapter in adapters), refusal=WRONG_BUS)


class ReaderBlock(Block):
    CANVAS = (150, 90)
    READS_ORIGIN = True
    ADAPTERS: ClassVar[tuple[Adapter, ...]]

    def _adapter(self, bus: Mapping[str, Floats]) -> Adapter:
        return next(each for each in self.ADAPTERS if {field.name for field in each.bus.fields} == bus.keys())

    def _reader(self, bus: BusSignal, rows: Floats, **choices: Any) -> Reader:
        """A model on the bus. `rows` is x, with an observation in each row."""
        config = self.config
        has_classes = "Prior" in bus
        reading = Reading(
            rows.shape[1],
            shared.class_names(config) if has_classes else rows[:0, 0],
            shared.cost_matrix(config) if has_classes and shared.COST.name in config else None,
            **choices,
        )
        key = (id(rows), *(each.tobytes() if isinstance(each, np.ndarray) else each for each in reading))
        reader: Reader | None = bus.readings.get(key)
        if reader is None:
            model, link = self._adapter(bus).reader(bus, reading)
            responses = ABSENT if has_classes else np.zeros((len(rows), width_of_y(bus)))
            reader = bus.readings[key] = Reader(model=model, link=link, responses=responses, is_shared=False)
        else:
            reader.is_shared = len(rows) == 1
        return reader


def width_of_y(bus: Mapping[str, Floats]) -> int:
    return len(bus.get("ResponseMean", [0]))


def reading_plan(reader: Reader, calls: list[Call]) -> Plan:
    return Plan(calls, after=[Call(forget_answer, (reader,))])
