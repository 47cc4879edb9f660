"""HTML flattened to a line of text that regular expressions can read, and that still knows its source."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import TypeVar

from blockproof.description.model import Stated
from blockproof.description.nesting import Element, Tag, text_of
from blockproof.description.source import SourceText
from blockproof.files import Location

T = TypeVar("T")

# Private-use characters stand around code and bold text.
CODE = "\ue000[^\ue000\ue001]*\ue001"
BOLD = "\ue002[^\ue002\ue003]*\ue003"
MARKED = f"(?:{BOLD}|{CODE})"
LISTS = ("ul", "ol")
_MARKS = {"code": "\ue000\ue001", "tt": "\ue000\ue001", "b": "\ue002\ue003", "strong": "\ue002\ue003"}
_ENDINGS = {"li": ", ", "p": " ", "br": " "}
_MARK = re.compile("[\ue000-\ue003]")
# A lone space needs no mending.
_SPACE = re.compile(r"\s{2,}|[^\S ]")
_SENTENCE_END = re.compile(rf"{MARKED}|\b(?:e\.g|i\.e)\.|(\.(?:\s+(?![a-z\s])|\s*$))")
_WORD = re.compile(r"\w+|[^\s\ue000-\ue003]")


def plain(text: str) -> str:
    return " ".join(_MARK.sub("", text).split())


def first_sentence(text: str) -> str:
    return next((text[: found.start()] for found in _SENTENCE_END.finditer(text) if found[1]), text)


class Markup:
    """Turns a parsed tag back into a place in the source."""

    def __init__(self, source: SourceText) -> None:
        self.source = source

    def location(self, tag: Tag) -> Location:
        return self.source.location(tag.offset)


class Prose:
    """The text of some elements. With ``set_lists_aside``, lists go to ``items`` and not into the text."""

    def __init__(
        self, markup: Markup, start: Tag, elements: Iterable[Element], *, set_lists_aside: bool = False
    ) -> None:
        self._markup = markup
        self._set_lists_aside = set_lists_aside
        self._parts: list[str] = []
        self._length = 0
        self._anchors = [(0, start)]
        self.items: list[Tag] = []
        for element in elements:
            self._add(element)
        self.text = "".join(self._parts)

    def _write(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)

    def _add(self, element: Element) -> None:
        if isinstance(element, str):
            self._write(_SPACE.sub(" ", element))
        else:
            self._anchors.append((self._length, element))
            if self._set_lists_aside and element.name in LISTS:
                self.items += [item for item in element.contents if isinstance(item, Tag)]
                self._write(" ")
            elif marks := _MARKS.get(element.name):
                self._write(marks[0] + _SPACE.sub(" ", text_of(element)) + marks[1])
            else:
                for child in element.contents:
                    self._add(child)
                self._write(_ENDINGS.get(element.name, ""))

    def stated(self, value: T, index: int) -> Stated[T]:
        """The value, placed where the text at ``index`` was written."""
        word = _WORD.search(self.text, index)
        index = word.start() if word else index
        start, tag = self._anchors[bisect_right(self._anchors, index, key=lambda anchor: anchor[0]) - 1]
        html, offset = self._markup.source.text, tag.offset
        if word and index - start < 2000:
            # Text has no position of its own, so look for the word after the last tag that has one.
            limit, found = offset + 10 * (index - start) + 500, html.find(">", offset)
            for _ in range(self.text.count(word[0], start, index) + 1):
                if (found := html.find(word[0], found + 1, limit)) < 0:
                    break
            else:
                offset = found
        return Stated(value, self._markup.source.location(offset))
