"""Config values against a block's schema, for defaults, rigs and diagrams alike."""

from collections.abc import Iterator
from typing import Any

from blockproof.block_schema import config_schema
from blockproof.manifest import Block, Config, Configs
from blockproof.names import alternatives
from blockproof.schemas import small_violation


def value_problem(config: Config, value: Any) -> str | None:
    if not config.schema and not config.choices:
        return None
    found = small_violation(value, config_schema(config))
    if found is None:
        return None
    return str(found) if found.path else found.cause


def config_problems(block: Block, configs: Configs) -> Iterator[tuple[str, str]]:
    """The name of each config that is unknown or has a bad value, with the cause."""
    declared = {config.name: config for config in block.configs}
    for name, value in configs.items():
        if name not in declared:
            yield name, f"{block.title} has no config `{name}`{alternatives(name, declared)}"
        elif cause := value_problem(declared[name], value):
            yield name, f"`{name}` breaks its schema: {cause}"
