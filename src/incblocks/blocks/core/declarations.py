"""The data that a block is declared with. Each declaration remembers its line, for the checker to point at."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from incblocks.errors import IncblocksError

Shape = tuple[int | str, int | str]
Condition = Mapping[str, Any]


def _caller() -> tuple[str, int]:
    # Two frames up: past this function, and the dataclass's generated __init__.
    frame = sys._getframe(2)  # noqa: SLF001
    return frame.f_code.co_filename, frame.f_lineno


@dataclass(frozen=True)
class Declaration:
    location: tuple[str, int] = field(default_factory=_caller, kw_only=True, compare=False, repr=False)


@dataclass(frozen=True)
class Refusal(Declaration):
    code: str
    when: str


class RefusedError(IncblocksError):
    """A block will not run. `port` is the input at fault, so that a diagram can name the wire's other end."""

    def __init__(self, refusal: Refusal, reason: str, port: str | None = None) -> None:
        super().__init__(reason)
        self.refusal = refusal
        self.port = port


BAD_CONFIG = Refusal(
    "bad-config", "a config is not one of the block's, or has a value that it does not accept"
)
BAD_INPUT = Refusal("bad-input", "an input is not wired, or carries the wrong kind of signal")
SAMPLING_TIME = Refusal("sampling-time", "Sampling Time (s) is not a whole number of steps")
TOO_LARGE = Refusal("too-large", "the run would pass a stated limit")


@dataclass(frozen=True)
class Config(Declaration):
    name: str
    default: Any
    choices: tuple[str, ...] = ()
    schema: Mapping[str, Any] = field(default_factory=dict)
    # What the schema asks for, in words.
    accepts: str = ""
    refusal: Refusal = BAD_CONFIG


@dataclass(frozen=True)
class Field:
    name: str
    element: str
    shape: Shape


@dataclass(frozen=True)
class Bus:
    name: str
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Port(Declaration):
    name: str
    direction: Literal["in", "out"]
    type: Literal["double", "bool", "uint16", "bus", "any"]
    shape: Shape | None = None
    # The last one whose condition holds replaces `shape`.
    other_shapes: tuple[tuple[Condition, Shape], ...] = ()
    # A name for each element, row by row.
    elements: tuple[str, ...] = ()
    buses: tuple[Bus, ...] = ()
    enabled_when: Condition = field(default_factory=dict)
    # A config that lists names: the port stands for one port of each name.
    for_each: str | None = None
    external: bool = False
    constant: bool = False
    refusal: Refusal = BAD_INPUT


@dataclass(frozen=True)
class Term:
    """Which signal a symbol in a formula stands for, as the manifest's schema describes."""

    signal: str
    block: str | None = None
    configs: Mapping[str, Any] = field(default_factory=dict)
    label: str | None = None
    classes: str | None = None
    by: Literal["column", "row"] | None = None
    sum_before: bool = False
    counted_while: str | None = None


@dataclass(frozen=True)
class Link:
    """One block in a rig's chain. An input is `stimulus`, `stimulus.x` or `earlier link.port`."""

    name: str
    block: str
    inputs: Mapping[str, str] = field(default_factory=dict)
    configs: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Rig(Declaration):
    name: str
    title: str
    stimuli: Mapping[str, Mapping[str, Any]]
    chain: tuple[Link, ...]
