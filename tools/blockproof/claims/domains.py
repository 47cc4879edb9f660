"""Reading the values that a config may take from words such as "a whole number, 1 or more"."""

import math
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

from blockproof.claims.criteria import (
    Condition,
    both,
    bound,
    elements,
    just,
    laid,
    of_length,
    on_last,
    ordered,
    repeats,
    shifted,
    sized,
    whole_steps,
    with_last,
)
from blockproof.claims.patterns import Pattern
from blockproof.claims.sentences import Span
from blockproof.claims.wording import ABOVE, BELOW, NUMBER, is_negated, number

ITEMS = r"(?:numbers|names|labels|classes|entries|elements|values|items|signals|fields)\b"
_COUNTED = Pattern(
    rf"(?: or (?:more|fewer))? (?:(?:distinct|finite|unique|different|class|signal|whole|real) )*{ITEMS}"
)
_RANGE = Pattern(
    rf"(?:between (?P<a>{NUMBER}) and|(?:from )?(?P<b>{NUMBER}) (?:to|through|up to)) (?P<high>{NUMBER})|"
    r"(?:in|within|outside|to)(?: the (?:\w+ )?(?:range|interval))? (?P<open>[\[(])(?P<c>[-\d.e]+), "
    r"?(?P<d>[-\d.e]+)(?P<close>[\])])"
)
_BOUNDS = [
    (
        ">=",
        rf"(?:at least|(?:no|not) (?:{BELOW})|(?:a )?minimum(?: \w+){{0,4}}? ?(?:of|is)|minimum|>=|≥|"
        rf"greater than or equal to|(?:smallest|lowest|least) (?:\w+ ){{1,5}}is|"
        r"lower (?:limit|bound) (?:\w+ ){0,5}?(?:of|is)|bounded below by|"
        r"bottoms? out at|floor (?:of|is)|(?:go|goes) down to|"
        rf"as (?:low|small|few|little) as) ?({NUMBER})",
    ),
    (
        ">=",
        rf"({NUMBER})(?: \w+)?? (?:(?:or|and) (?:more|greater|above|larger|higher|up|over)|(?:and )?(?:up|"
        rf"on)wards?|up(?=\.|$))\b",
    ),
    (
        "<=",
        rf"(?:at most|(?:no|not|none|never|cannot) (?:be )?(?:{ABOVE})|up to|"
        rf"(?:a )?maximum(?: \w+){{0,4}}? ?(?:of|is)|maximum|<=|≤|less than or equal to|limited to|"
        r"upper (?:limit|bound) (?:\w+ ){0,5}?(?:of|is)|bounded above by|"
        r"(?:tops?|max(?:es)?) out at|(?:ceiling|cap|limit) (?:of|is)|(?:as far as|stops at)|"
        rf"capped at|as (?:high|large|many|big) as|(?:largest|highest|greatest) (?:\w+ ){{1,5}}is) ?({NUMBER})",
    ),
    ("<=", rf"({NUMBER}) or (?:less|fewer|below|smaller|lower)\b"),
    (">", rf"(?:{ABOVE}) ?({NUMBER})"),
    ("<", rf"(?:{BELOW}) ?({NUMBER})"),
    (
        "==",
        rf"(?:exactly|(?:takes|needs|requires|expects|(?:row|list|vector) of)(?= \w+ {ITEMS})) ({NUMBER})",
    ),
]
_BOUND_PATTERNS = [(relation, Pattern(rf"(?<!\w){pattern}")) for relation, pattern in _BOUNDS]


def _bounds(text: str, start: int, *, is_list: bool, is_whole: bool) -> Iterator[Condition]:
    taken: list[Span] = []

    def made(found: re.Match[str], relation: str, limit: str) -> Condition:
        # In "distinct numbers, at least two" the count is spelt out, as a bound on the values seldom is.
        counts = is_list and bool(
            _COUNTED.match(text, found.end())
            or re.search(ITEMS, found[0])
            or (limit.isalpha() and limit != "zero")
        )
        in_size = bool(re.compile(r" in (?:size|magnitude|absolute)").match(text, found.end()))
        taken.append(found.span())
        return bound(found.span(), relation, number(limit), counts=counts, in_size=in_size, is_whole=is_whole)

    for found in _RANGE.finditer(text, start):
        low = made(found, ">" if found["open"] == "(" else ">=", found["a"] or found["b"] or found["c"])
        high = made(found, "<" if found["close"] == ")" else "<=", found["high"] or found["d"])
        yield both(low, high)
    for relation, pattern in _BOUND_PATTERNS:
        for found in pattern.finditer(text, start):
            if not any(first < found.end() and found.start() < last for first, last in taken):
                yield made(found, relation, found[1])


_WORDED: list[tuple[str, Callable[[Span], Condition]]] = [
    (
        r"(?:between (?:two )?(?:\w+ ){0,3}|(?:fraction\w*|non-?integer) (?:\w+ ){1,3})steps?|off the (?:step )?grid|"
        r"(?:one|two) and a half steps|\d\.5 steps",
        partial(whole_steps, wanted=False),
    ),
    (
        r"(?:whole number|integer|whole|exact)? ?(?:number|multiple) of (?:the )?(?:solver |base )?steps?(?: size)?",
        whole_steps,
    ),
    (
        r"(?:fraction\w*|non-?integer\w*|non-?whole|decimals?)",
        lambda at: shifted(at, lambda x: x % 1 != 0, 0.5),
    ),
    (
        r"(?:whole numbers?|integers?|integral(?! (?!value|number|and|or)\w)|whole)",
        lambda at: shifted(at, lambda x: x % 1 == 0, 0.5, 1),
    ),
    (
        r"any number of \w+|(?:as many|however many) \w+(?: as you \w+)?",
        lambda at: Condition(
            at, lambda *_: True, lambda s: [of_length(s.usual, n) for n in (3, 4) if s.usual]
        ),
    ),
    (r"(?<=any )(?:real )?(?:number|value)", lambda at: on_last(at, lambda _: True, [-2.5, 0, 2.5])),
    (r"even(?= number| integer|\.|,|$)", lambda at: shifted(at, lambda x: x % 2 == 0, 1, 2)),
    (r"odd", lambda at: shifted(at, lambda x: x % 2 == 1, 1, 2)),
    (r"power of (?:two|2)", lambda at: on_last(at, lambda x: x > 0 and math.log2(x) % 1 == 0, [4, 6])),
    (
        r"(?:non-?negative|zero or positive|positive or zero)",
        lambda at: on_last(at, lambda x: x >= 0, [-1, 0], has_edge=True),
    ),
    (
        r"(?:zero or negative|negative or zero|non-?positive)",
        lambda at: on_last(at, lambda x: x <= 0, [-1, 0]),
    ),
    (r"non-?zero|not (?:0|zero)(?=\.?$)", lambda at: on_last(at, lambda x: x != 0, [0, 1])),
    (r"positive", lambda at: on_last(at, lambda x: x > 0, [-1, 0, 1])),
    (r"negative", lambda at: on_last(at, lambda x: x < 0, [-1])),
    (r"(?:non-?finite|infinite|infinity|inf)", lambda at: on_last(at, math.isinf, ["Infinity"])),
    (r"finite", lambda at: on_last(at, math.isfinite, ["Infinity", "NaN"])),
    (r"nan", lambda at: on_last(at, math.isnan, ["NaN"])),
    (r"(?:duplicat\w+|repeat\w*|twice|more than once)", lambda at: repeats(at, wanted=True)),
    (r"(?:distinct|unique|different from each other|all different)", lambda at: repeats(at, wanted=False)),
    (r"(?:unsorted|out of order|any order)", lambda at: ordered(at, wanted=False)),
    (r"(?:sorted|ascending|increasing)", lambda at: ordered(at, wanted=True)),
    (
        r"all (?:0|zeros?)",
        lambda at: Condition(at, lambda v, _: not any(elements(v)), lambda s: [[0] * len(elements(s.usual))]),
    ),
    (
        r"(?:another|a different|the wrong) shape",
        lambda at: Condition(at, lambda v, s: v != s.usual, lambda s: [[[0] * 5] * 7]),
    ),
    (
        r"cannot be (?:opened|read|found)|does not exist",
        lambda at: Condition(at, lambda v, s: v != s.usual, lambda s: ["no-such-file"]),
    ),
    (
        r"(?:a single|just one|only one) (?:class|name|entry|element|label|value|signal)",
        lambda at: Condition(at, lambda v, _: len(elements(v)) == 1, lambda s: [elements(s.usual)[:1]]),
    ),
    (r"non-?empty", lambda at: Condition(at, lambda v, _: v not in ([], ""), lambda s: [type(s.usual)()])),
    (r"empty", lambda at: Condition(at, lambda v, _: v in ([], ""), lambda s: [type(s.usual)()])),
    (
        r"(?:full stop|dot)s?(?! product)|(?:(?<=contain a )|(?<=contains a ))period",
        lambda at: Condition(
            at, lambda v, _: "." in "".join(map(str, elements(v))), lambda s: [with_last(s.usual, "a.b")]
        ),
    ),
]
_WORDED_PATTERN = Pattern("|".join(rf"(?<![\w-])({pattern})\b" for pattern, _ in _WORDED))
_OF_A_LIST = Pattern(
    "any number of|as many|however|dup|rep|twice|"
    "more than|dis|uni|diff|all|unsorted|out of|any order|sorted|asc|incr|empty"
)
_SIZED = Pattern(r"\b([a-z]|\d)(?:[ -]by[ -]| ?× ?)([a-z]|\d)\b|\b(?!a\b)([a-z]) numbers")
_MULTIPLE = Pattern(r"(?:multiple of|divisible by) ([1-9]\d*)\b(?!\.\d)")
_LAYOUTS: dict[str, Any] = {
    "matrix": [[1, 2], [3, 4]],
    "vector": [1, 2],
    "row": [1, 2],
    "text": "a",
    "string": "a",
}
_LAYOUT = Pattern(
    rf"(?:(?<=\bis )|(?<=\bbe )|(?<=\bto )|(?<=\btakes )|(?<=\baccepts ))(?:an? )?({'|'.join(_LAYOUTS)})\b(?! of)"
)
_AS_A_COLUMN = Pattern(
    r"(?:(?<= is )|(?<= as )|(?<= be ))an? (row|column)(?: vector)?(?=\.?$| (?:is|rather|instead)\b)"
)
_HOLDS = Pattern(rf"(?:contains?|includes?) (?:an? |the (?:value|label) )?({NUMBER})(?=\.?$)")
_EQUALS = Pattern(
    r"(?:\bof|\bis|\bbe|\bto|\bat|\bincluding|\bequals|\bsize|\blength|=|\baccepts?|\ballows?|^an?|"
    rf"^) ?(?P<value>{NUMBER})(?! (?:or|to|and|by|for)\b| {ITEMS})"
)


def _divides(factor: int, value: float) -> bool:
    return value % factor == 0


@lru_cache(maxsize=4096)
def read_conditions(
    text: str, start: int, *, is_list: bool, is_whole: bool, exact: bool
) -> tuple[Condition, ...]:
    """In the order written. With ``exact``, "is 0" is a condition too."""
    is_whole = is_whole or bool(re.search(r"whole|integer", text))
    found = list(_bounds(text, start, is_list=is_list, is_whole=is_whole))

    def add(condition: Condition) -> None:
        if not any(each.span[0] < condition.span[1] and condition.span[0] < each.span[1] for each in found):
            found.append(condition)

    for match in _SIZED.finditer(text, start) if is_list else ():
        add(sized(match.span(), match[1] or match[3], match[2]))
    for match in _MULTIPLE.finditer(text, start):
        add(on_last(match.span(), partial(_divides, int(match[1])), [int(match[1]), int(match[1]) + 1]))
    for match in _HOLDS.finditer(text, start) if exact and is_list else ():
        add(on_last(match.span(1), number(match[1]).__eq__, [number(match[1])]))
    for match in _LAYOUT.finditer(text, start) if exact and not is_list else ():
        add(just(match.span(), _LAYOUTS[match[1]]))
    for match in _AS_A_COLUMN.finditer(text, start) if exact and is_list else ():
        add(laid(match.span(), is_column=match[1] == "column"))
    for match in _WORDED_PATTERN.finditer(text, start):
        if is_list or not _OF_A_LIST.match(match[0]):
            add(_WORDED[(match.lastindex or 1) - 1][1](match.span()))
    for match in _EQUALS.finditer(text, start) if exact and not is_list else ():
        value = number(match["value"])
        add(on_last(match.span("value"), value.__eq__, [value]))
    return tuple(sorted(found, key=lambda each: each.span))


def is_denied(text: str, condition: Condition, start: int) -> bool:
    """Whether a "not" after ``start`` stands against this condition alone."""
    return is_negated(text[start:].replace(" nor ", "  or "), condition.span[0] - start) != text[
        : condition.span[0]
    ].endswith(("outside ", "outside the range "))
