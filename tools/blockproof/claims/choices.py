"""Finding a config's choices in prose, however they are spelt: onevsall, "one-vs-all", "one versus all", or in full."""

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


def _abbreviates(choice: str, words: list[str]) -> bool:
    """Whether it is made of the words' beginnings, each of three letters or more, as "binodeviance" is."""
    if not words or not choice:
        return not words and not choice
    sizes = range(3, min(len(choice), len(words[0])) + 1)
    return any(
        words[0].startswith(choice[:size]) and _abbreviates(choice[size:], words[1:]) for size in sizes
    )


class Choices:
    def __init__(self, configs: Iterable[Config]) -> None:
        self._offered: dict[str, list[tuple[Config, str]]] = {}
        for config in configs:
            switches = ((word, value) for word, value in _SWITCHES.items() if value in config.choices)
            for spelling, value in (*((_squashed(each), each) for each in config.choices), *switches):
                self._offered.setdefault(spelling, []).append((config, value))
        self._by_opening: dict[str, list[str]] = {}
        for spelling in self._offered:
            self._by_opening.setdefault(spelling[:3], []).append(spelling)
        self._initials = {
            each[0] for each in self._offered if len(each) == 3 and not re.search("[aeiou].", each)
        }
        self._beginnings = {each[:end] for each in self._offered for end in range(1, len(each) + 1)}

    def named_in(self, text: str, start: int = 0) -> Iterator[Choice]:
        """In folded text, the longest at each place. A word that several configs offer comes once for each."""
        tokens, reach = list(_TOKEN.finditer(text, start)), 0
        words = [each[0] for each in tokens]
        for index, word in enumerate(words):
            initials = (
                word[0] + "".join(each[0] for each in words[index + 1 : index + 3])
                if word[0] in self._initials
                else ""
            )
            is_possible = (
                word in self._beginnings or word[:3] in self._by_opening or initials in self._offered
            )
            if not is_possible or (first := tokens[index].start()) < reach:
                continue
            for count in range(min(_MOST_WORDS, len(words) - index), 0, -1):
                end = tokens[index + count - 1].end()
                spelling = self._spelt(words[index : index + count])
                if spelling and not re.search("[,;:]", text[first:end]):
                    reach = end
                    yield from (Choice((first, end), *each) for each in self._offered[spelling])
                    break

    def _spelt(self, words: list[str]) -> str | None:
        if (whole := "".join(words).replace("versus", "vs")) in self._offered:
            return whole
        initials = "".join(each[0] for each in words)
        if (
            len(words) == 3
            and min(map(len, words)) > 3
            and initials in self._offered
            and initials[0] in self._initials
        ):
            return initials
        options = self._by_opening.get(words[0][:3], ()) if len(words) > 1 else ()
        return next((each for each in options if _abbreviates(each, words)), None)
