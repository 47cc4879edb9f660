"""Names: finding those that people give, and quoting them back."""

from collections import Counter
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from blockproof.errors import BlockproofError


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names) or "none"


def alternatives(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, or all of a few."""
    known = list(known)
    if close := get_close_matches(name, known, n=1):
        return f" (did you mean `{close[0]}`?)"
    return f" (there are {quoted(known)})" if 1 < len(known) <= 12 else ""


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def named_types(names: Iterable[str], types: Collection[str], owner: str) -> set[str]:
    """The block types that the names give whole, or by their last part."""
    chosen = set()
    for name in names:
        matches = {each for each in types if f"/{each}".endswith("/" + name.replace(" ", "_"))}
        if not matches:
            known = [each if "/" in name else each.rpartition("/")[2] for each in types]
            raise BlockproofError(f"{owner} has no block `{name}`{alternatives(name, known)}")
        chosen |= matches
    return chosen
