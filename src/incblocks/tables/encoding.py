"""How a table's columns become a model's predictors. A saved model remembers it."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from incblocks.errors import SavedModelError

NUMBER, ONE_HOT, INDEX = "number", "one-hot", "index"
NO_CATEGORY = -1


@dataclass(frozen=True)
class Column:
    name: str
    encoding: str = NUMBER
    categories: tuple[str, ...] = ()

    @property
    def predictor_names(self) -> list[str]:
        return (
            [f"{self.name}={value}" for value in self.categories] if self.encoding == ONE_HOT else [self.name]
        )

    @property
    def width(self) -> int:
        return len(self.categories) if self.encoding == ONE_HOT else 1

    def to_json(self) -> dict[str, Any]:
        categories = {} if self.encoding == NUMBER else {"categories": list(self.categories)}
        return {"name": self.name, "encoding": self.encoding, **categories}


def width_of(columns: list[Column]) -> int:
    return sum(column.width for column in columns)


def names_of(columns: list[Column]) -> list[str]:
    return [name for column in columns for name in column.predictor_names]


def saved_columns(table: dict[str, Any], num_predictors: int) -> list[Column]:
    """The columns in a saved model's `table`, which its schema has passed."""
    columns = [
        Column(entry["name"], entry["encoding"], tuple(entry.get("categories", ())))
        for entry in table["columns"]
    ]
    if width_of(columns) != num_predictors:
        raise SavedModelError(
            f"the model has {num_predictors} predictors, but its table gives {width_of(columns)}"
        )
    for name, count in Counter([table["target"], *(column.name for column in columns)]).most_common(1):
        if count > 1:
            raise SavedModelError(f"the model's table has the column {name!r} twice")
    return columns


def explanation(columns: list[Column]) -> list[str]:
    """A line for each predictor, for whoever must fill in a row by hand. Users' text is quoted as JSON."""
    meanings = []
    for column in columns:
        name, values = json.dumps(column.name), map(json.dumps, column.categories)
        if column.encoding == ONE_HOT:
            meanings += [f"1 if {name} is {value}, else 0" for value in values]
        elif column.encoding == INDEX:
            codes = "".join(f"{code} for {value}, " for code, value in enumerate(values))
            meanings.append(f"{name}: {codes}else {NO_CATEGORY}")
        else:
            meanings.append(name)
    return [f"{number}. {meaning}" for number, meaning in enumerate(meanings, start=1)]
