"""Pieces of English that every recogniser needs. Patterns read text that `folded` has prepared."""

import math
import re
from functools import lru_cache

from blockproof.claims.patterns import Pattern

_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    " seventeen eighteen nineteen twenty"
)
_VALUES = {word: float(value) for value, word in enumerate(_WORDS.split())} | {
    "thirty": 30.0,
    "forty": 40.0,
    "fifty": 50.0,
    "sixty": 60.0,
    "seventy": 70.0,
    "eighty": 80.0,
    "ninety": 90.0,
    "dozen": 12.0,
    "hundred": 100.0,
    "thousand": 1000.0,
    "million": 1e6,
}
_NAMED = {"zeros": 0.0, "zeroes": 0.0, "zeroed": 0.0, "false": 0.0, "low": 0.0, "true": 1.0, "high": 1.0}
_NAMED |= {
    "ones": 1.0,
    "unity": 1.0,
    "nan": math.nan,
    "nans": math.nan,
    "inf": math.inf,
    "infinity": math.inf,
}
_POWER = r"(?:\d+(?:\.\d+)? ?[×x·] ?)?(?:10|2)\^(?:\([-+]?\d{1,2}\)|-?\d{1,2})"
_DIGITS = rf"{_POWER}|" + r"[-+]?(?:\d++(?:,\d{3})*+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?"
_SPELT = (
    rf"half a dozen|(?:(?:minus|negative) )?(?:(?:(?:a|{'|'.join(_WORDS.split())}) )?(?:hundred|thousand|million)|"
    rf"{'|'.join(_VALUES)})"
)
_BEFORE, _AFTER = r"(?<![\w.^(-])", r"(?![\w^]|\.\d)"
# "The ones before it" are not a value.
_POINTERS = ("the", "this", "that", "previous", "preceding", "earlier", "later", "other", "last", "next")
_PRONOUN = rf"(?=ones?\b)(?:{'|'.join(f'(?<={word} )' for word in _POINTERS)})"

NUMBER = rf"{_BEFORE}(?:{_DIGITS}|{_SPELT}){_AFTER}"
VALUE = rf"{_BEFORE}(?!{_PRONOUN})(?:{_DIGITS}|{_SPELT}|[-+]?(?:{'|'.join(_NAMED)})){_AFTER}"
STEP = (
    r"(?:sample hit|sample period|time ?step|step|sample|hit|tick|call|observation|row|update|cycle|invocation|"
    r"evaluation|chunk|iteration|execution)"
)
ABOVE = r"above|over|(?:greater|more|larger|bigger|higher|longer) than|exceed(?:s|ing)?|beyond|in excess of|>(?!=)"
BELOW = r"below|under|(?:less|fewer|smaller|lower|shorter) than|<(?![=-])"
EMITTED = r"emitted|reported|returned|produced|shown|published|written|sent|delivered|presented"

_NEGATION = re.compile(
    r"\b(?:not|never|no|none|nothing|neither|nor|cannot|without|rather than|instead of)\b|n't|"
    r"\bnon-(?=[\w-]*$)"  # "Non-" denies its own word alone: a non-negative integer is an integer.
)
_CLAUSE_START = re.compile(
    r"[,;:(–—]|\s-\s|\b(?:and|but|so|because|since|which|while|when|whenever|if|until)\b"
)
_EMPTY = frozenset(
    re.findall(
        r"\w+",
        "an the this that these it its block is are was be been being has have had do does doesn don isn aren can may "
        "will must of in on at to by as and or there any all also always every each too fully entirely completely "
        "note caveat you we they their them done use uses used draws performs performed makes made occurs "
        "happens",
    )
)
_ENDING = re.compile(r"(?<=\w{3})(?:ions?|ing|ed|es|e|(?<!s)s|ly)$|(?<=^go)es$")
_INFLECTION = re.compile(r"(?:(?<=\w{3})(?:ing|(?<!e)ed|es|e|(?<![su])s))$")
# The forms that no rule gives, and the words that a rule would take for others.
_LEMMAS = {
    form: forms.split("/")[0]
    for forms in re.findall(
        r"\S+",
        "be/is/are/was/were/been/being have/has/had/having do/does/did/doing go/goes/went/going use/uses/used/using "
        "keep/kept hold/held leav/left giv/gave/given tak/took/taken see/sees/saw/seen/seeing get/got/gotten "
        "throw/threw/thrown forget/forgot/forgotten freez/froze/frozen begin/began/begun run/ran com/came "
        "becom/became fal/fell/fallen ris/rose/risen mak/made send/sent writ/wrote/written show/shown los/lost "
        "learn/learnt feed/fed build/built rebuild/rebuilt stick/stuck sit/sat stand/stood driv/drove/driven "
        "know/knew/known choos/chose/chosen draw/drew/drawn find/found meet/met say/said grow/grew/grown hang/hung "
        "tie/ties/tied can/ca will/wo note/notes one/ones zero/zeros loss/losses bias/biases "
        "off role/roles file/files warmed trained fitted zeroed zeroes raised lowered released seeded primed "
        "repeated following opening remaining meaning statistics stats dynamics bearing training learning including "
        "pending provided sums totals",
    )
    for form in forms.split("/")
}


def phrases(pattern: str) -> Pattern:
    """For alternatives that each begin a word. Trying them only there is several times faster."""
    return Pattern(rf"(?<!\w)(?=\w)(?:{pattern})")


def folded(text: str) -> str:
    """In lower case, with plain minus signs and apostrophes. Offsets stay as they were."""
    lower = text.lower()
    if text.isascii():
        return lower
    return (lower if len(lower) == len(text) else text).replace("−", "-").replace("‑", "-").replace("’", "'")


@lru_cache(maxsize=2**10)
def number(text: str) -> float:
    """What a match of `NUMBER` or `VALUE` stands for."""
    if "^" in text:
        *factor, base, exponent = re.findall(r"-?[\d.]+", text)
        return (
            float(f"{''.join(factor) or 1}e{exponent}")
            if base == "10"
            else float(*factor or [1]) * 2.0 ** int(exponent)
        )
    words = re.sub(r"^-(?=[a-z])", "minus ", text.removeprefix("+")).split()
    known = _VALUES | _NAMED | {"minus": -1.0, "negative": -1.0, "a": 1.0, "half": 0.5}
    return math.prod(known[word] if word in known else float(word.replace(",", "")) for word in words)


def clause_start(text: str, position: int) -> int:
    return max((found.end() for found in _CLAUSE_START.finditer(text, 0, position)), default=0)


def is_negated(text: str, position: int) -> bool:
    """Whether the clause denies what is said at ``position``."""
    found = _NEGATION.findall(text, clause_start(text, position), position)
    return bool(found) if "nor" in found else len(found) % 2 == 1


def denials(text: str) -> int:
    return len(_NEGATION.findall(text))


def is_denial(text: str) -> bool:
    return denials(text) % 2 == 1


def content_words(text: str) -> list[str]:
    return [
        word for word in re.findall(r"\w+", _NEGATION.sub(" ", text)) if word not in _EMPTY and len(word) > 1
    ]


def stem(word: str) -> str:
    """Enough to match "allocates" with "allocation"."""
    return _ENDING.sub("", word)


@lru_cache(maxsize=2**14)
def lemma(word: str) -> str:
    """The same for each inflection of a word, though not itself always a word."""
    if word in _LEMMAS:
        return str(_LEMMAS[word])
    return re.sub(r"(?<=\w\w)i$", "y", re.sub(r"([b-df-hj-np-tv-z])\1$", r"\1", _INFLECTION.sub("", word)))


def shown(value: float) -> str:
    return "NaN" if math.isnan(value) else f"{value:.10g}"
