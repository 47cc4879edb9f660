"""HTML as a tree, if its tags pair up. The usual tree builders repair such faults without a word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser

from blockproof.description.model import Stated
from blockproof.description.source import SourceText, Unreadable, line_offsets

MAX_DEPTH = 100
_VOID = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"]
)
_CANNOT_HOLD_ITSELF = frozenset(["li", "p", "dt", "dd", "tr", "td", "th"])
# Stops at the next "<", so that a flood of them is read in linear time.
_UNFINISHED = re.compile(r"""<!--|</?[A-Za-z](?:[^<>"']|"[^"]*+"|'[^']*+')*+(>)?""")


@dataclass(eq=False, slots=True)
class Tag:
    """``offset`` is where it opens in the HTML. Comments, scripts and styles leave no text in ``contents``."""

    name: str
    offset: int
    contents: list["Element"]

    def descendants(self) -> Iterator["Tag"]:
        for child in self.contents:
            if isinstance(child, Tag):
                yield child
                yield from child.descendants()


Element = Tag | str


def text_of(element: Element) -> str:
    return element if isinstance(element, str) else "".join(map(text_of, element.contents))


class _Fault(Exception):
    pass


class _Nesting(HTMLParser):
    def __init__(self, source: SourceText) -> None:
        super().__init__()
        self._source = source
        self._lines = line_offsets(source.text)
        self.root = self._current = Tag("", 0, [])
        self.open: list[Tag] = []

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._current.contents.append(opened := Tag(tag, self._offset(), []))
        if tag in _VOID:
            return
        if tag in _CANNOT_HOLD_ITSELF and self._current.name == tag:
            raise _Fault(f"`<{tag}>` is not closed before the next one", self._current.offset)
        self.open.append(opened)
        self._current = opened
        if len(self.open) > MAX_DEPTH:
            where = self._source.location(self._offset())
            raise Unreadable("over a limit", f"is nested over {MAX_DEPTH} deep", where)

    def handle_endtag(self, tag: str) -> None:
        if tag in _VOID:
            return
        if (name := self._current.name) != tag:
            if any(each.name == tag for each in self.open):
                raise _Fault(f"`<{name}>` is not closed before `</{tag}>`", self._current.offset)
            inside = f" (the open tag is `<{name}>`)" if self.open else ""
            raise _Fault(f"`</{tag}>` closes nothing{inside}", self._offset())
        self.open.pop()
        self._current = self.open[-1] if self.open else self.root

    def handle_data(self, data: str) -> None:
        if self._current.name not in ("script", "style"):
            self._current.contents.append(data)


def _refuse_unfinished_tags(text: str) -> None:
    offset = 0
    while found := _UNFINISHED.search(text, offset):
        offset = found.end()
        if found[0] == "<!--":
            offset = text.find("-->", offset)
            if offset < 0:
                raise _Fault("a comment is never closed", found.start())
        elif not found[1]:
            start = found[0].split()[0][:20]
            raise _Fault(f"`{start}` has no closing `>` (write a less-than sign as `&lt;`)", found.start())


def tree_or_fault(source: SourceText) -> Tag | Stated[str]:
    """Only the first fault: those after it are usually its echoes."""
    parser = _Nesting(source)
    try:
        _refuse_unfinished_tags(source.text)
        parser.feed(source.text)
        parser.close()
        if parser.open:
            raise _Fault(f"`<{parser.open[-1].name}>` is never closed", parser.open[-1].offset)
    except _Fault as fault:
        return Stated(fault.args[0], source.location(fault.args[1]))
    except AssertionError:
        # How html.parser rejects an unknown <![ section.
        return Stated("a `<![` section cannot be read", source.location(source.text.find("<![")))
    return parser.root
