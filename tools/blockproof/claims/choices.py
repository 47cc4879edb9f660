"""Finding a config's choices in prose, however they are spelt: onevsall, "one-vs-all", "one versus all"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from blockproof.claims.sentences import Span
from blockproof.manifest import Config

_TOKEN = re.compile(r"[^\W_]+|[<>=~!]+")
_MOST_WORDS = 4
_SWITCHES = {"enabled": "on", "disabled": "off", "shown": "on", "hidden": "off"}


@dataclass(frozen=True)
class Choice:
    span: Span
    config: Config
    value: str


def _squashed(text: str) -> str:
    return "".join(_TOKEN.findall(text.lower())).replace("versus", "vs")


class Choices:
    def __init__(self, configs: Iterable[Config]) -> None:
        self._offered: dict[str, list[tuple[Config, str]]] = {}
        for config in configs:
            switches = ((word, value) for word, value in _SWITCHES.items() if value in config.choices)
            for spelling, value in (*((_squashed(each), each) for each in config.choices), *switches):
                self._offered.setdefault(spelling, []).append((config, value))
        self._beginnings = {each[:end] for each in self._offered for end in range(1, len(each) + 1)}

    def named_in(self, text: str, start: int = 0) -> Iterator[Choice]:
        """In folded text, the longest at each place. A word that several configs offer comes once for each."""
        tokens, reach = list(_TOKEN.finditer(text, start)), 0
        for index, first in enumerate(tokens):
            if first[0] not in self._beginnings or first.start() < reach:
                continue
            for last in reversed(tokens[index : index + _MOST_WORDS]):
                words = text[first.start() : last.end()]
                if _squashed(words) in self._offered and not re.search("[,;:]", words):
                    reach = last.end()
                    yield from (
                        Choice((first.start(), reach), *each) for each in self._offered[_squashed(words)]
                    )
                    break
