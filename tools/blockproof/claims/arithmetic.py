"""Arithmetic in words, put into symbols: "half the square of the difference between y and 1".

Words have no brackets, so a phrase may have several readings, and all are given.
"""

import re
from collections.abc import Iterator
from functools import cache

from blockproof.claims.wording import ABOVE, BELOW

_MOST_STATES = 400
RELATIONS = {
    ">=": r"at least|greater than or equal to|(?:no|not) (?:less than|below)|at or above|reaches or exceeds",
    "<=": r"at most|less than or equal to|(?:no|not) (?:more than|greater than|above)|at or below|does not exceed",
    "!=": r"differs from|different from|not equal(?: to)?|unequal to",
    "==": r"equals|equal to|matches",
    ">": ABOVE,
    "<": BELOW,
}
# Each @ is an operand, or a phrase that has become one.
_RULES = [
    (r"(?:(?:negative|negation|opposite) of|minus|negative|negated|-) @|@ negated", "-{0}"),
    (r"(?:twice|double) @|@ doubled", "2*{0}"),
    (r"(?:one[ -])?half(?: of)? @|@ halved", "{0}/2"),
    (
        r"(?:(?:absolute value|magnitude|modulus|size) of|absolute|unsigned) @|@ in (?:absolute value|size)",
        "abs({0})",
    ),
    (r"(?:square )?root of @", "sqrt({0})"),
    (r"(?:square of|squared|square) @|@ (?:all )?squared", "{0}^2"),
    (r"cube of @|@ cubed", "{0}^3"),
    (r"sign of @", "sign({0})"),
    (r"(?:reciprocal|inverse) of @", "1/{0}"),
    (r"(?:complement|logical negation) of @", "1-{0}"),
    (r"(?:natural )?(?:log|logarithm|ln)(?: of)? @", "log({0})"),
    (r"(?:base-(?:2|two) log(?:arithm)?|log2|binary logarithm) of @", "log2({0})"),
    (r"(?:base-(?:10|ten) log(?:arithm)?|log10) of @", "log10({0})"),
    (r"(?:exp(?:onential)? of|e (?:raised )?to(?: power(?: of)?)?) @", "exp({0})"),
    (r"(?:logistic(?: function)?|sigmoid) of @", "1/(1+exp(-{0}))"),
    (r"positive part of @", "max(0,{0})"),
    (r"@ rounded to (?:nearest )?(?:integer|whole number)", "floor({0}+0.5)"),
    (r"(?:sum|total) of @ and @|@ (?:plus|\+|added to|increased by) @|adds @ to @", "{0}+{1}"),
    (r"@ (?:minus|less|-|reduced by) @|(?:amount by which|how far) @ (?:exceeds|is above) @", "{0}-{1}"),
    (r"@ subtracted from @|subtracts @ from @", "{1}-{0}"),
    (r"(?:difference|error|gap|residual) (?:between|of) @ and @", "{0}-{1}"),
    (r"(?:difference|gap) between @ and @", "{1}-{0}"),
    (r"(?:distance|gap) (?:between|from) @ (?:and|to) @", "abs({0}-{1})"),
    (r"(?:dot |inner )?product of @ (?:and|with) @|(?:multiplies|scales) @ by @", "{0}*{1}"),
    (r"@ (?:times|multiplied by|scaled by|dotted with|[*·×]) @", "{0}*{1}"),
    (r"@ (?:divided by|over|/) @|(?:ratio|quotient) of @ (?:to|and) @|divides @ by @", "{0}/{1}"),
    (r"@ (?:raised to|to power)(?: power)?(?: of)? @", "{0}^{1}"),
    (r"(?:average|mean|midpoint) of @ and @|halfway between @ and @", "({0}+{1})/2"),
    (
        r"(?:larger|greater|bigger|maximum|max) of @ and @|@ or @ whichever is (?:larger|greater)",
        "max({0},{1})",
    ),
    (
        r"@ (?:floored at|(?:clipped|clamped|cut off) (?:from )?below at|but never (?:below|less than)) @",
        "max({0},{1})",
    ),
    (r"(?:smaller|lesser|minimum|min) of @ and @|@ or @ whichever is (?:smaller|less)", "min({0},{1})"),
    (r"@ (?:capped at|but never (?:above|more than)) @", "min({0},{1})"),
    (r"(?:largest|highest|greatest|maximum|top|best) @", "max({0})"),
    (r"(?:smallest|lowest|least|minimum) @", "min({0})"),
    (r"(?:same as|equal to|identical to|(?:exact )?copy of|value of) @", "{0}"),
    (r"@ (?:unchanged|itself|as it is|with(?: no|out) delay)", "{0}"),
    (r"negates @|@ (?:and )?negate (?:it|that)", "-{0}"),
    (r"doubles @|@ (?:and )?doubles? (?:it|that)", "2*{0}"),
    (r"halves @|@ (?:and )?halves? (?:it|that)", "{0}/2"),
    (r"squares @|@ (?:and )?squares? (?:it|that|result)", "{0}^2"),
    (r"@ (?:and )?take (?:natural )?log(?:arithm)?", "log({0})"),
    (r"@ (?:and )?add @", "{0}+{1}"),
    (r"@ (?:and )?subtract @", "{0}-{1}"),
    (r"@ is (?:strictly )?positive", "{0}>0"),
    (r"@ is (?:strictly )?negative", "{0}<0"),
    (r"@ is non-?negative", "{0}>=0"),
    *(
        (rf"@ (?:is |does )?(?:strictly )?(?:{words}) @", f"{{0}}{sign}{{1}}")
        for sign, words in RELATIONS.items()
    ),
    # Only a condition that is said to decide both ways gives a formula.
    (r"@ (?:(?:only|precisely|exactly) (?:where|when|if)|if and only if|iff) @", "({0}=={1})"),
    (
        r"@ (?:where|when|whenever|if) @ (?:and|or) (?:@ (?:otherwise|elsewhere|if not)|(?:otherwise|else) @)",
        "{2}+({0}-{2})*{1}",
    ),
]
_OPERAND = r"\{([^{}]*)\}"
_FILLER = re.compile(
    r"\b(?:of|for|at) (?:the (?:most recent|latest|current|same)|that|this) (?:observation|step|row)\b|"
    r"\b(?:the|an?|its|their|just|simply|exactly(?! wh| if)|plain|true|actual|observed|then|element-?wise|"
    r"element by element)\b|,"
)


@cache
def _rules() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(rf"(?<!\S)(?:{words.replace('@', _OPERAND)})(?!\S)"), to) for words, to in _RULES]


def readings(phrase: str) -> list[str]:
    """The phrase is in lower case, with each operand's symbol in braces. It has none unless every word is used."""
    pending = [" ".join(_FILLER.sub(" ", phrase).replace("{", " {").replace("}", "} ").split())]
    seen = set(pending)
    while pending and len(seen) < _MOST_STATES:
        fresh = set(_shortened(pending.pop())) - seen
        seen |= fresh
        pending += sorted(fresh)
    return sorted(found[1] for each in seen if (found := re.fullmatch(_OPERAND, each)))


def _shortened(phrase: str) -> Iterator[str]:
    for pattern, formula in _rules():
        start = 0
        while found := pattern.search(phrase, start):
            operands = (f"({each})" for each in found.groups() if each)
            yield f"{phrase[: found.start()]}{{{formula.format(*operands)}}}{phrase[found.end() :]}"
            start = found.start() + 1
