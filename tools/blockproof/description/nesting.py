"""HTML as a tree, if its tags pair up. The usual tree builders repair such faults without a word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

from blockproof.description.model import Stated
from blockproof.description.source import SourceText, Unreadable

MAX_DEPTH = 100
_VOID = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"]
)
_CANNOT_HOLD_ITSELF = frozenset(["li", "p", "dt", "dd", "tr", "td", "th"])
_HOLDS_NO_MARKUP = {name: re.compile(rf"(?=</{name}[\s/>])", re.IGNORECASE) for name in ("script", "style")}
_KNOWN_SECTION = re.compile(r"<!\[(?:cdata|if|else|endif)\b", re.IGNORECASE)
# A tag stops at the next "<", so that a flood of them is read in linear time.
_MARKUP = re.compile(
    r"""<(?:(?P<comment>!--)|[!?][^<>]*+>|"""
    r"""(?P<slash>/?)(?P<name>[A-Za-z][^\s/<>"']*+)(?:[^<>"']|"[^"]*+"|'[^']*+')*+(?P<end>>)?)"""
)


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


class _Nesting:
    def __init__(self, source: SourceText) -> None:
        self._source = source
        self.open = [Tag("", 0, [])]

    def read(self) -> None:
        text, offset = self._source.text, 0
        while found := _MARKUP.search(text, offset):
            start, (comment, slash, name, end) = found.start(), found.groups()
            if offset < start:
                self.open[-1].contents.append(unescape(text[offset:start]))
            offset = found.end()
            if end and slash:
                self._close(name.lower(), start)
            elif end:
                self._begin(name := name.lower(), start)
                if text[offset - 2] == "/":
                    self._close(name, start)
                elif name in _HOLDS_NO_MARKUP:
                    closing = _HOLDS_NO_MARKUP[name].search(text, offset)
                    offset = closing.start() if closing else len(text)
            elif name:
                opening = found[0].split()[0][:20]
                raise _Fault(f"`{opening}` has no closing `>` (write a less-than sign as `&lt;`)", start)
            elif comment:
                if (offset := text.find("-->", offset)) < 0:
                    raise _Fault("a comment is never closed", start)
                offset += len("-->")
            elif text.startswith("<![", start) and not _KNOWN_SECTION.match(text, start):
                raise _Fault("a `<![` section cannot be read", start)
        if len(self.open) > 1:
            raise _Fault(f"`<{self.open[-1].name}>` is never closed", self.open[-1].offset)
        if offset < len(text):
            self.open[-1].contents.append(unescape(text[offset:]))

    def _begin(self, name: str, offset: int) -> None:
        current = self.open[-1]
        current.contents.append(opened := Tag(name, offset, []))
        if name in _VOID:
            return
        if current.name == name and name in _CANNOT_HOLD_ITSELF:
            raise _Fault(f"`<{name}>` is not closed before the next one", current.offset)
        if len(self.open) > MAX_DEPTH:
            raise Unreadable(
                "over a limit", f"is nested over {MAX_DEPTH} deep", self._source.location(offset)
            )
        self.open.append(opened)

    def _close(self, name: str, offset: int) -> None:
        current = self.open[-1]
        if current.name == name:
            self.open.pop()
        elif name not in _VOID:
            if any(each.name == name for each in self.open):
                raise _Fault(f"`<{current.name}>` is not closed before `</{name}>`", current.offset)
            inside = f" (the open tag is `<{current.name}>`)" if current.name else ""
            raise _Fault(f"`</{name}>` closes nothing{inside}", offset)


def tree_or_fault(source: SourceText) -> Tag | Stated[str]:
    """Only the first fault: those after it are usually its echoes."""
    nesting = _Nesting(source)
    try:
        nesting.read()
    except _Fault as fault:
        return Stated(fault.args[0], source.location(fault.args[1]))
    return nesting.open[0]
