"""Statements on the Simulink bridge, against the manifest."""

import re
from collections.abc import Iterator

from blockproof.claims.bench import judged
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.wording import is_negated
from blockproof.description.model import BRIDGE

_SUPPORT = [
    ("partial", r"\bpartial(?:ly)?\b(?! because)|\bpartly\b|only in part"),
    (
        "full",
        r"\b(?:full|complete)(?:l?y)? (?:simulink |bridge )*(?:support|bridge|map|translat)\w*|"
        r"(?:support|bridge|simulink export)(?: is|:) (?:full|complete)|"
        r"(?:all|every) (?:\w+ )?(?:parameter|config|setting)s? (?:\w+ ){1,3}(?:to|into|in) simulink|"
        r"(?:supported|bridged|"
        r"(?:handles|supports|translates|reproduces) (?:it|this block)) (?:in full|fully|completely|exactly)",
    ),
    (
        "none",
        r"\bno (?:simulink )?bridge\b|\bno simulink (?:support|mapping)|"
        r"(?:^it has|block has|^there is|^has) no (?:simulink (?:counterpart|equivalent|analog(?:ue)?)(?=\.|$)|"
        r"(?:\w+ )?(?:counterpart|equivalent|analog(?:ue)?)(?: block)? in simulink)|(?:support|bridge)(?: is|:) none|"
        r"(?:not|cannot be|can't be|isn't) (?:bridged|(?:translated|exported|mapped|"
        r"converted) to simulink)|bridge (?:skips|ignores|drops|omits) (?:it|this block)|"
        r"bridge (?:does not|doesn't|cannot) (?:support|handle|translate|cover|map|convert|know) (?:it|this block)|"
        r"simulink (?:export|bridge|bridging) is (?:not (?:supported|available)|unsupported|unavailable)",
    ),
]
_SUPPORT_PATTERN = Pattern("|".join(f"(?P<{name}>{pattern})" for name, pattern in _SUPPORT))
_BECOMES = Pattern(
    r"\b(?:becomes?|maps? (?:directly |straight )?(?:on)?to|"
    r"(?:mapped|translated|converted|bridged|exported) (?:to|into|as)|translates (?:to|into)|"
    r"turns (?:it )?into|corresponds to|"
    r"(?:counterpart|equivalent) is|(?:maps|translates|converts|exports|writes|builds) (?:it|this block|"
    r"the block) (?:(?:on|in)?to|as)|"
    r"(?:represented|replaced|modell?ed) (?:by|as|with)|appears as|"
    r"replaces it with|turns into|(?<=script )uses|(?<=bridge )uses|"
    r"(?:implemented|realised|realized) (?:as|by|with)|emits) (?:an? |the )?(?:Simulink(?:['’]s)? )?(?:own |"
    r"built-in )?(?P<name>(?!Simulink)[A-Z][\w-]*(?: [A-Z][\w-]*)*)"
)
_AS = Pattern(
    r" (?:parameter |config |value )?(?:as|into|to|becomes|(?:maps|is mapped|goes|corresponds|translates) (?:on|"
    r"in)?to|is (?:written|passed|stored|carried over|exported|copied) (?:to Simulink )?(?:as|to|into|in)|sets|→|"
    r"->) (?:the |its |Simulink['’]s )*(?:block['’]s |Simulink )?(?:parameter )?(?P<name>\w+)"
)
_PLACEHOLDER = Pattern(
    r"(?:builds|gets|leaves|inserts|becomes|emits|creates|generates|replaced (?:by|with)|(?:exported|appears) as) "
    r"(?:only |just )?an? (?:empty )?(?:placeholder|stub)|"
    r"a (?:placeholder|stub) (?:takes|stands|is (?:built|inserted|generated|used))"
)
_LOST = Pattern(
    r" (?:is (?:not (?:carried over|exported|transferred|mapped|passed)|dropped|lost|ignored)|"
    r"has no (?:\w+ )?(?:counterpart|equivalent))"
)
_CARRIED = Pattern(
    r"(?:can be |is )(?:exported|converted|translated|bridged|transferred|carried over) (?:in)?to simulink(?=\.?$)|"
    r"(?:maps?|mapped|converts?|converted|translate[sd]?|becomes|bridged|exported|replaced)\b[\w ]{0,24}? "
    r"(?:native|built-in|equivalent|corresponding|matching|library) (?:simulink )?(?:library )?(?:block|counterpart|"
    r"equivalent)|"
    r"bridge (?:supports|handles|covers) (?:it|this block)|supported by the (?:simulink )?bridge"
)
_NO_SAMPLE_TIME = Pattern(r"simulink's (?:block|counterpart) has (?P<no>no|a) sample[ -]time")


@recogniser("simulink bridge", BRIDGE)
def bridge(reading: Reading) -> Iterator[Claim]:
    text, entry = reading.lower, reading.block.bridge

    def claim(
        span: tuple[int, int], words: str, holds: bool, seen: str, topic: object = None, stance: object = None
    ) -> Claim:
        return Claim(
            "bridge", span, words, lambda _: judged(holds, "the manifest's bridge entry", seen), topic, stance
        )

    found = _SUPPORT_PATTERN.search(text)
    if found and len(text.split()) > 1:
        denied = found.lastgroup != "none" and is_negated(text, found.start())
        words = f"bridge support is {'not ' * denied}{found.lastgroup}"
        yield claim(
            found.span(),
            words,
            (found.lastgroup == entry.support) != denied,
            f"support is {entry.support}",
            None if denied else "bridge",
            found.lastgroup,
        )
    configs = [each for each in reading.configs() if each.config]
    found = _BECOMES.search(reading.text)
    if (
        found
        and not any(each.end <= found.start() for each in configs)
        and not is_negated(text, found.start())
        and re.match(
            r"(?:(?:in|under|when \w+ to|on export to) simulink,? )?(?:it|its|this|"
            r"th(?:e|is) (?:\w+ )?(?:block|bridge|script|counterpart|"
            r"equivalent)|maps|becomes)\b|" + re.escape(reading.block.title.lower()),
            text,
        )
    ):
        name = (entry.path or "").rpartition("/")[2]
        is_right = entry.support != "none" and _squashed(found["name"]) in (
            _squashed(name),
            _LIBRARY_NAMES.get(name),
        )
        seen = f"it becomes {entry.path}" if entry.support != "none" else "it has no bridge"
        yield claim(found.span(), f"it becomes {found['name']}", is_right, seen)
    for each in configs:
        found = _AS.match(reading.text, each.end)
        if (
            found
            and each.config
            and (f"<code>{found['name']}<" in reading.sentence.source or not found["name"].islower())
        ):
            actual = entry.parameters.get(each.config.name) or (
                entry.sample_time_parameter if each.config == reading.names.sampling_time else None
            )
            yield claim(
                (each.start, found.end()),
                f"`{each.config.name}` becomes `{found['name']}`",
                found["name"] == actual,
                f"it becomes {actual or 'nothing'}",
                ("bridge", each.config.name),
                found["name"],
            )
        if each.config and (found := _LOST.match(text, each.end)):
            is_rate = each.config == reading.names.sampling_time
            actual = entry.sample_time_parameter if is_rate else entry.parameters.get(each.config.name)
            words = f"`{each.config.name}` is not carried over"
            yield claim((each.start, found.end()), words, not actual, f"it becomes {actual or 'nothing'}")
    if found := _NO_SAMPLE_TIME.search(text):
        has = entry.sample_time_parameter
        yield claim(
            found.span(),
            found[0],
            bool(has) != (found["no"] == "no"),
            f"its sample time parameter is {has or 'absent'}",
        )
    if (found := _CARRIED.search(text)) and not _PLACEHOLDER.search(text):
        is_bridged = not is_negated(text, found.start())
        words = f"it has {'a' if is_bridged else 'no'} bridge"
        yield claim(
            found.span(), words, (entry.support != "none") == is_bridged, f"support is {entry.support}"
        )
    if (found := _PLACEHOLDER.search(text)) and not is_negated(text, found.start()):
        yield claim(found.span(), "it has no bridge", entry.support == "none", f"support is {entry.support}")


# Simulink's library shows these two blocks under other names than its manual gives them.
_LIBRARY_NAMES = {"In1": "inport", "Out1": "outport"}


def _squashed(name: str) -> str:
    return re.sub(r"\W", "", name.lower())
