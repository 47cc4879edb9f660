"""A library's names and reasons must not be able to drive a terminal, or to break XML."""

import re


def inert(line: str) -> str:
    """It stays one line."""
    return line if line.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in line)


def printable(text: str) -> str:
    """It keeps its line breaks and tabs."""
    return re.sub(r"[^\n\t]+", lambda found: inert(found[0]), text)
