"""The library grows its table of categorical levels as they arrive. An export cannot, so it is given room."""

from typing import Any, TypeVar

from incblocks.errors import ExportError
from incblocks.kernels.bayes.levels import Categories
from incblocks.kernels.runtime.records import Record, Role, refuse_if_too_large

R = TypeVar("R", bound=Record)
# Enough for the days of a month.
LEVELS_PER_PREDICTOR = 32


def with_room_for_levels(state: R, max_levels: int | None) -> tuple[R, int]:
    """The state of a fresh copy, with room for that many levels over all predictors; and the room it got."""
    table = next((owner for owner, _ in state.walk() if isinstance(owner, Categories)), None)
    if table is None:
        if max_levels is not None:
            raise ExportError("max_levels is given, but the model has no categorical predictor")
        return state, 0
    least = max(table.num_levels, table.num_categorical)
    room = max_levels or max(2 * table.num_levels, LEVELS_PER_PREDICTOR * table.num_categorical)
    if room < least:
        raise ExportError(f"max_levels is {room:,}, but the model needs {least:,} over all its predictors")
    return _resized(state, {"level_capacity": room, "num_slots": 2 * room + 1}), room


def _resized(record: R, sizes: dict[str, int]) -> R:
    values: dict[str, Any] = record.field_values()
    values |= {f.name: _resized(values[f.name], sizes) for f in record.fields if f.role is Role.PART}
    if not isinstance(record, Categories):
        return type(record)(**values)
    refuse_if_too_large(record.bytes_needed(values | sizes))
    changed = [field for field in record.fields if sizes.keys() & set(field.shape)]
    old = {field.name: values.pop(field.name) for field in changed}
    # The hash table starts empty, and fills itself from the list.
    larger = type(record)(**values | sizes | {"num_indexed": 0})
    for field in changed:
        if field.used:
            getattr(larger, field.name)[: record.num_levels] = old[field.name][: record.num_levels]
    return larger
