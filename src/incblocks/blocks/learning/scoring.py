"""What the blocks that work out a loss share. They read every learner's bus."""

from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.block import Call
from incblocks.blocks.core.declarations import Config, Refusal, RefusedError
from incblocks.blocks.learning import shared
from incblocks.blocks.learning.buses.every import EVERY_ADAPTER
from incblocks.blocks.learning.buses.model_bus import WRONG_BUS, rebuilt
from incblocks.blocks.learning.reader import ReaderBlock, width_of_y
from incblocks.blocks.learning.sharing import Reader
from incblocks.kernels.classification_losses import EXPECTED_COST, LOSS_CODES, new_scored_chunk
from incblocks.kernels.elementary import is_nan
from incblocks.kernels.regressor import ERROR_CODES, new_predicted_chunk
from incblocks.kernels.runtime.marks import kernel
from incblocks.kernels.runtime.records import Floats, Record, option
from incblocks.kernels.status import BROKEN_BUS, OK, UNDEFINED_LOSS

LACKS_LOSS = Refusal("metric", "the chosen loss is not defined for the learner on the bus")
BAD_BUS = {UNDEFINED_LOSS: LACKS_LOSS, BROKEN_BUS: WRONG_BUS}
_CODES = LOSS_CODES | ERROR_CODES | {"mincost": EXPECTED_COST}


class EpsilonUse(Record):
    is_needed: bool = option()


@kernel
def check_epsilon(use: EpsilonUse, epsilon: Floats) -> int:
    """A least-squares learner has none."""
    return UNDEFINED_LOSS if use.is_needed and is_nan(epsilon[0, 0]) else OK


class ScoringBlock(ReaderBlock):
    ADAPTERS = EVERY_ADAPTER
    WARM_SIGNAL = "IsWarm"

    def _scorer(self, inputs: Mapping[str, Any], x: Floats, choice: Config) -> tuple[list[Call], Reader, Any]:
        """The calls that check the bus for the chosen loss; and a model on the bus, and its work space."""
        bus, loss = inputs["mdl"], self.config[choice.name]
        adapter = self._adapter(bus)
        if loss not in adapter.losses:
            offered = ", ".join(name for name in choice.choices if name in adapter.losses)
            reason = (
                f"{choice.name} is {loss}, but mdl is the bus of {adapter.title}, which has only {offered}"
            )
            raise RefusedError(LACKS_LOSS, reason)
        shared.check_num_responses(inputs["y"].shape[1], width_of_y(bus), adapter.title)
        reader = self._reader(bus, x)
        if "Prior" in bus:
            chunk = new_scored_chunk(len(x), len(bus["Prior"]), [_CODES[loss]])
        else:
            own = new_predicted_chunk(len(x), width_of_y(bus), [_CODES[loss]])
            chunk = rebuilt(own, responses=reader.responses)
        use = EpsilonUse(is_needed=loss == "epsiloninsensitive")
        checks = [Call(check_epsilon, (use, bus["Epsilon"]))] if "Epsilon" in bus else []
        return checks, reader, chunk
