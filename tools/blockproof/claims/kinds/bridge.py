"""Statements on the Simulink bridge, against the manifest.

A clause is read by the ideas in it, in any order: what it speaks of, what happens to that, and whether it is denied.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, decided, recogniser
from blockproof.claims.sentences import Span
from blockproof.claims.vocabulary import Mention
from blockproof.claims.wording import is_denial, is_negated, phrases
from blockproof.description.model import BRIDGE

_CLAUSE_END = re.compile(
    r"[;–—]|: (?!full|none|partial|complete)|,? \b(?:but|so|because|since|whereas|while|although|though|which|where|"
    r"and(?= (?:it|the|its|inserts|builds|leaves|puts|reports|so|is|no|not)\b))\b|, (?:and|with|as)\b|,(?= not\b)"
)
_FAILS = phrases(
    r"(?:skip|ignor|drop|omit|refus|reject|discard|los[et]|lack|fail|unsupported|unavailable|impossible|missing|"
    r"unable|left (?:out|behind)|leaves (?:\w+ ){0,3}(?:out|behind)|stays? behind|thrown away|disappear)\w*"
)
_CARRIES = (
    r"carr(?:y|ie[sd])|pass|transfer|export|map|translat|convert|bridged|cop(?:y|ie[sd])|preserv|surviv|"
    r"writ|reach|go(?:es)?\b|travel|kept|keeps|forward|hand(?:s|ed)\b|mak\w+ it|c[oa]mes? (?:across|along|through)|"
    r"ends? up|br(?:ing|ought)"
)
_CARRIED = phrases(rf"(?:{_CARRIES})\w*")
_SUPPORTS = phrases(
    r"(?:support|offer|handl|cover|translat|convert|bridged|bridging|map(?:s|ped|ping)?\b|export|reproduc|know|"
    r"(?<=no )(?:simulink )?bridge|(?<=a )(?:simulink )?bridge|carr\w+ (?:over|across)|transfer)\w*"
)
_PARTLY = phrases(
    r"(?:partial(?:ly)?|partly|in part|incomplete|limited support|with (?:some )?(?:caveats|limitations))\b"
)
_FULLY = phrases(
    r"(?:nothing (?:is|gets) lost|loses nothing|one[- ]to[- ]one|intact|unchanged|unscathed|full|fully|complete|"
    r"completely|exactly|"
    r"entirely|lossless(?:ly)?|faithfully|"
    r"with(?:out| no)(?: any)? (?:caveats?|limitations?|restrictions?|loss))\b"
)
_EVERY_CONFIG = Pattern(
    r"\b(?:all|every|each|none|no)(?: of)?(?: the| its)?(?: block's)? (?:parameter|config|setting)s?\b"
)
_COUNTERPART = (
    r"(?:counterpart|equivalent|analog(?:ue)?|twin|version of (?:it|this)|match(?:ing)?|corresponding|comparable|"
    r"similar|such)"
)
_EXISTS = Pattern(
    rf"\b(?:has|have|is|are|offers?|provides?|ships?|includes?|lacks|know of|comes with|exists?)(?: with)? (?:an?|"
    rf"no|any|its own) "
    rf"(?:[\w-]+ ){{0,3}}?(?:{_COUNTERPART}\b|block (?:that|which|like|for (?:it|this)|of this))|"
    rf"^(?:an?|no) (?:[\w-]+ ){{0,2}}{_COUNTERPART}\b[\w ]* exists|"
    r"anything (?:like|similar|comparable)|"
    r"\b(?:nothing|no \w+ block|no block)\b[\w' ]*\b(?:corresponds|matches|resembles|like (?:it|this))"
)
_NATIVE = Pattern(
    r"\b(?:native|built-in|stock|standard|equivalent|corresponding|matching|library|real|own|working|functioning|"
    r"functional|actual|proper|genuine)(?: \w+){0,2} (?:block|counterpart|equivalent)"
)
_PLACEHOLDER = phrases(r"(?:place-?holder|stub|dummy|stand-in|empty (?:subsystem|shell))")
_BECOMES = phrases(
    r"(?:becom|map|translat|convert|bridged|export|turn|correspond|counterpart|equivalent|writ|buil|represent|replac|"
    r"model(?:l?ed|s)|appear|use[sd]|implement|reali[sz]|emit|stands? in|insert|substitut|generat|shows? up|"
    r"ends? up|comes? out|"
    r"get|giv|find|yield|render|plac|put|creat|produc|swap)\w*"
)
_BLOCK_NAME = re.compile(
    r"(?:\b(?:an?|the|to|into|onto|as|by|with|becomes|is) |Simulink['’]s )(?:Simulink(?:['’]s)? )?(?:(?:own|"
    r"built-in|native|standard|plain) )*"
    r"(?P<name>(?!Simulink|MATLAB workspace|CSV)[A-Z][\w-]*(?: [A-Z][\w-]*)*)(?! (?:parameter|object|setting|"
    r"config|[A-Z])|[\w-])"
)
_IDENTIFIER = re.compile(
    r"\b(?:[A-Za-z]\w*[A-Z\d_]\w*|[A-Z]\w*|[a-z]+(?= parameter)|(?<=as )[a-z]+(?=\.?$))\b"
)
_NOT_NAMES = frozenset(
    [
        "the",
        "a",
        "its",
        "own",
        "that",
        "this",
        "same",
        "block",
        "simulink",
        "matlab",
        "csv",
        "is",
        "well",
        "no",
    ]
)
_LINK = Pattern(
    r"\b(?:as|to|into|onto|in|on|becomes?|sets?|is|feeds|fills|called|named|under|from|receives|gets|takes|"
    r"holds)\b|→|->"
)
_CONTEXT = Pattern(r"\b(?:simulink|bridg)")
# With no word of Simulink, it is the look of the name that shows what is meant.
_GOES_ACROSS = Pattern(
    r"(?:(?:goes|carried|comes|passed|sent) (?:across|over|on)|maps|mapped|written|becomes)(?: as| to|"
    r" onto)? (?:[A-Z][a-z]+){2,}\.?$"
)
_PATH = Pattern(r"\b[a-z]\w+/[A-Z][\w ]*/[\w/]+")
_SAMPLE_TIME = Pattern(r"simulink(?:'s)? (?:block|counterpart) has (?P<no>no|a) sample[ -]time")
# Simulink's library shows these two blocks under other names than its manual gives them.
_LIBRARY_NAMES = {"In1": "inport", "Out1": "outport"}


@recogniser(["simulink bridge", _GOES_ACROSS], BRIDGE)
def bridge(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    is_of_it = (
        reading.sentence.section == BRIDGE or _CONTEXT.search(text) or _GOES_ACROSS.search(reading.text)
    )
    if not is_of_it or len(text.split()) == 1:
        return
    cuts = [0, *(at for found in _CLAUSE_END.finditer(text) for at in found.span()), len(text.rstrip("."))]
    for span in list(pairwise(cuts))[::2]:
        configs = [
            each
            for each in reading.configs()
            if span[0] <= each.start < span[1] and _is_a_name(reading, each)
        ]
        # In "Operator is passed as Operator", the second is Simulink's name.
        configs = [each for at, each in enumerate(configs) if not at or each.config != configs[at - 1].config]
        for mention, following in zip(configs, [*configs[1:], None], strict=False):
            start = span[0] if len(configs) == 1 else mention.start
            yield from _of_a_config(reading, mention, (start, following.start if following else span[1]))
        head = (span[0], configs[0].start if configs else span[1])
        if not configs or re.search(r"\bwith $", text[slice(*head)]):
            yield from next(filter(None, (list(read(reading, head)) for read in _OF_THE_BLOCK)), ())
    for named in _PATH.finditer(reading.text):
        path = reading.block.bridge.path or "not named"
        if not is_negated(text, named.start()):
            holds = reading.text.startswith(path, named.start())
            yield decided("bridge", named.span(), f"its counterpart is {named[0]}", holds, f"it is {path}")
    if found := _SAMPLE_TIME.search(text):
        has = reading.block.bridge.sample_time_parameter
        seen = f"its sample time parameter is {has or 'absent'}"
        yield decided("bridge", found.span(), found[0], bool(has) != (found["no"] == "no"), seen)


def _is_a_name(reading: Reading, mention: Mention) -> bool:
    """ "The same learner" does not name the config Learner, but "the learner setting" does."""
    return (
        not reading.text[mention.start : mention.end].isalpha()
        or reading.text[mention.start].isupper()
        or reading.lower.startswith((" param", " config", " setting"), mention.end)
    )


def _is_denied(words: str) -> bool:
    return is_denial(words) != bool(_FAILS.search(words))


def _of_a_config(reading: Reading, mention: Mention, span: Span) -> Iterator[Claim]:
    config, entry, words = mention.config, reading.block.bridge, reading.lower[slice(*span)]
    if not config or re.match(r"\s*(?:when|if|unless|with(?! .* as ))\b|.*\breport", words):
        return
    is_rate = config == reading.names.sampling_time
    actual = entry.parameters.get(config.name) or (entry.sample_time_parameter if is_rate else None)
    seen = f"it becomes {actual or 'nothing'}"
    names = [
        name
        for found in re.compile(r"\w+").finditer(reading.text, *span)
        if (name := found[0]).lower() not in _NOT_NAMES
        and not mention.start <= found.start() < mention.end
        and not reading.lower.startswith((" block", "'s"), found.end())
        and (
            f"<code>{name}<" in reading.sentence.source
            or (found.start() and _IDENTIFIER.match(found.string, found.start()))
        )
    ]
    if names and _LINK.search(words) and not _is_denied(words):
        name, said = actual if actual in names else names[-1], f"`{config.name}` becomes"
        yield decided("bridge", span, f"{said} `{name}`", name == actual, seen, ("bridge", config.name), name)
    elif not names and (_CARRIED.search(words) or _FAILS.search(words) or _EXISTS.search(words)):
        is_carried = not _is_denied(words)
        said = f"`{config.name}` is {'' if is_carried else 'not '}carried over"
        # A bridge may honour a sampling time by other means than a parameter.
        if actual or not (is_rate and is_carried and entry.support != "none"):
            yield decided("bridge", span, said, bool(actual) == is_carried, seen)


def _support(reading: Reading, span: Span, words: str, holds: bool, level: str | None = None) -> Claim:
    seen = f"support is {reading.block.bridge.support}"
    return decided("bridge", span, words, holds, seen, level and "bridge", level)


def _level(reading: Reading, span: Span) -> Iterator[Claim]:
    words = reading.lower[slice(*span)]
    found = _PARTLY.search(words) or _FULLY.search(words)
    if found and _is_about_the_block(
        re.sub(f"{_PARTLY.pattern}|{_FULLY.pattern}|only|and all|very", " ", words)
    ):
        level, denied = (
            "partial" if _PARTLY.search(words) else "full",
            _is_denied(words.replace(found[0], "")),
        )
        # "It is skipped entirely" is no degree of support.
        if not (denied and _FAILS.search(words)):
            holds = (level == reading.block.bridge.support) != denied
            said = f"bridge support is {'not ' * denied}{level}"
            yield _support(reading, span, said, holds, None if denied else level)


def _every_config(reading: Reading, span: Span) -> Iterator[Claim]:
    words, entry, rate = reading.lower[slice(*span)], reading.block.bridge, reading.names.sampling_time
    if (found := _EVERY_CONFIG.search(words)) and _CARRIED.search(words):
        lost = [
            each.name for each in reading.block.configs if each.name not in entry.parameters and each != rate
        ]
        seen = f"it carries over {', '.join(entry.parameters) or 'none'}"
        if found[0].startswith("no") and not _FAILS.search(words):
            yield decided("bridge", span, "no config is carried over", not entry.parameters, seen)
        elif not _is_denied(words):
            yield decided("bridge", span, "every config is carried over", not lost, seen)


def _placeholder(reading: Reading, span: Span) -> Iterator[Claim]:
    words = reading.lower[slice(*span)]
    if (found := _PLACEHOLDER.search(words)) and not words.endswith(
        ("the ", "the simulink "), 0, found.start()
    ):
        is_bridged = is_denial(words[: found.start()])
        holds = (reading.block.bridge.support != "none") == is_bridged
        yield _support(reading, span, f"it has {'a' if is_bridged else 'no'} bridge", holds)


def _named_block(reading: Reading, span: Span) -> Iterator[Claim]:
    words, entry = reading.lower[slice(*span)], reading.block.bridge
    found = _BLOCK_NAME.search(f" {reading.text}", span[0], span[1] + 1)
    is_of_it = re.search(
        r"\b(?:its?|this|block|bridge|script|counterpart|equivalent|you)\b|^maps|^becomes", words
    )
    if not (found and _BECOMES.search(words) and (is_of_it or words.startswith(reading.block.title.lower()))):
        return
    # "That block converts its input to a Double", "it puts a Hold before each input".
    if _is_denied(words) or re.search(
        r"^ ?that block|\b(?:before|after|behind|in front|each|takes|just as|like)\b", words
    ):
        return
    name = (entry.path or "").rpartition("/")[2]
    is_named = _squashed(found["name"]) in (_squashed(name), _LIBRARY_NAMES.get(name))
    is_bridged = entry.support != "none" or re.search(_COUNTERPART, words)
    seen = f"it becomes {entry.path}" if entry.support != "none" else "it has no bridge"
    yield decided("bridge", span, f"it becomes {found['name']}", is_named and bool(is_bridged), seen)


def _counterpart(reading: Reading, span: Span) -> Iterator[Claim]:
    words, path = reading.lower[slice(*span)], reading.block.bridge.path
    if _EXISTS.search(words) and not re.search("bridge|script|generated|single", words):
        has = not _is_denied(words)
        said, seen = (
            f"Simulink has {'a' if has else 'no'} counterpart",
            f"its counterpart is {path or 'not named'}",
        )
        yield decided("bridge", span, said, bool(path) == has, seen)


def _any_support(reading: Reading, span: Span) -> Iterator[Claim]:
    words = re.sub(_FULLY.pattern, "", reading.lower[slice(*span)])
    is_native = _NATIVE.search(words) and _BECOMES.search(words)
    if is_native or (
        _is_about_the_block(words)
        and (
            _SUPPORTS.search(words)
            or _FAILS.search(words)
            or _CARRIED.search(words)
            or words.endswith("none")
        )
    ):
        is_bridged = not _is_denied(words)
        holds = (reading.block.bridge.support != "none") == is_bridged
        said = f"it has {'a' if is_bridged else 'no'} bridge"
        yield _support(reading, span, said, holds, None if is_bridged else "none")


_FRAME = re.compile(
    r"\b(?:the|this|a|an|it|block|one|simulink|bridge|script|model|is|are|be|can|cannot|has|have|there|does|not|no|n't|"
    r"by|to|into|in|for|of|at|all|yet|currently|how|available|possible|over|across|none|never|entirely|altogether|"
    r"doesn't|isn't|can't|will|you|ca|wo|nothing|offer|trip|journey|move|users|on|way|translation|also|level|"
    r"status|sorry|here|left|as)\b|\W"
)


def _is_about_the_block(words: str) -> bool:
    """Whether it names nothing else that could be what is supported."""
    for pattern in (_SUPPORTS, _FAILS, _CARRIED):
        words = re.sub(pattern.pattern, " ", words)
    return not _FRAME.sub("", words.replace("n't", " not"))


def _squashed(name: str) -> str:
    return re.sub(r"\W", "", name.lower())


# The first that finds a claim has read the clause.
_OF_THE_BLOCK: list[Callable[[Reading, Span], Iterator[Claim]]] = [
    _placeholder,
    _every_config,
    _named_block,
    _level,
    _counterpart,
    _any_support,
]
