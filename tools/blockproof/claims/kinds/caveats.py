"""Properties that no probe can test. They are read so that a description and a banner cannot differ on them."""

import re
from collections.abc import Iterator

from blockproof.claims.bench import judged, settled, untested
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.wording import is_negated, phrases
from blockproof.description.model import BRIDGE, EXPORT

_PROPERTIES = {
    "synthesizable": r"synthesi[sz](?:able|es|ed)",
    "thread-safe": r"thread[- ]?safe|safe (?:to \w+ )?(?:from|across|in) \w+ threads|"
    r"be (?:called|used|shared) (?:\w+ly )?(?:from|across|between|by) (?:\w+ )?threads",
    "reentrant": r"re-?entrant",
    "deterministic": r"deterministic",
    "bit-exact": r"bit[- ](?:exact|accurate|identical|true)",
    "differentiable": r"differentiable",
    "allocating": r"allocat(?:es?|ions?)(?: no\b)?|allocated(?= (?:\w+ ){0,2}(?:each|every|dynamically|heap|"
    r"run ?time|during|while))|"
    r"dynamic(?:ally allocated)? memory|uses? (?:no |the )heap",
    "in double precision": r"double[- ]precision|64-bit float\w*",
    "tunable": r"tunable|(?:chang|adjust|tun|retun|set|alter|modifi|edit|overridd|pass|suppli)\w* (?:\w+ ){0,4}"
    r"(?:at run-? ?time|as (?:\w+ )?arguments|on the fly|after (?:the )?export|"
    r"without (?:re-?(?:export|generat|compil)|exporting)\w*)|"
    r"(?:config|parameter|setting)s (?:\w+ ){0,2}(?:arguments|run-? ?time (?:parameters|inputs|arguments))",
    "real-time safe": r"real-?time[- ](?:safe|capable)|(?:safe|suitable) for (?:hard )?real-?time",
    "constant in time": r"constant[- ]time",
    "constant in memory": r"(?:constant|fixed|bounded)[- ](?:amount of )?(?:memory|space)|"
    r"(?:memory(?: use| usage| footprint)?|footprint|state size) (?:is|stays|remains) (?:not )?(?:constant|fixed|"
    r"bounded)",
    "numerically stable": r"numerically (?:stable|robust)",
    "reproducible": r"reproducible|repeatable",
    "vectorised": r"vectori[sz]ed",
    "lock-free": r"lock-free",
    "portable": r"portable|platform-independent",
}
# Other words for the lack of a property.
_OPPOSITES = {
    "constant in time": r"(?:cost|time) (?:\w+ ){0,3}(?:grows|increases) (?:\w+ )?with (?:\w+ "
    "){0,4}(?:stream|run|history)",
    "constant in memory": r"(?:(?<=memory )|(?<=use )|(?<=usage )|(?<=footprint )|(?<=state )|(?<=not )|(?<=never ))"
    r"(?:grows?|increases?)(?: \w+ly)? (?:without|over time|during|as the|"
    r"with (?:the |every |each )?(?:\w+ of )?(?:the )?"
    r"(?:stream|run|observation|sample|step|data)s?)",
    "in double precision": r"single[- ]precision|32-bit float\w*",
    "deterministic": r"(?:results?|outputs?) (?:vary|varies|differs?) randomly",
    "numerically stable": r"numerically (?:unstable|fragile)",
    "allocating": r"allocation-free",
    "tunable": r"baked|hard-?(?:coded|wired)|compile-time constants?|compiled in|"
    r"(?:fixed|frozen) (?:at|when|on) (?:\w+ ){0,3}(?:export|generat)\w*",
    "thread-safe": r"thread-unsafe|only (?:\w+ ){0,3}from (?:one|a single) thread|from (?:one|a single) thread only|"
    r"single-threaded",
    "portable": r"platform-(?:dependent|specific)",
}
# What a section says of one matter, of which each named group is a rival answer.
_MATTERS = {
    ("what a placeholder gives", BRIDGE): Pattern(
        r"(?:placeholder|stand-in|stub|dummy)\b[^.;]*?\b(?:(?P<zeros>zeros?|zeroes|0)|(?P<NaN>nans?)|(?P<ones>ones)|"
        r"(?P<input>pass\w* (?:\w+ ){0,3}through|(?:forward|cop[iy]|echo)\w* (?:its|the) inputs?)|"
        r"(?P<errors>(?:raises|throws) an error))\b"
    ),
    ("what an export does without a target", EXPORT): Pattern(
        r"(?:hdl|verilog|structured text|unsupported target)\b[^.;]*?\b(?:(?P<stops>stops|fails|aborts|halts)|"
        r"(?P<skips>skips|omits|ignores|leaves (?:\w+ ){0,2}out|(?:is|gets) (?:\w+ly )?(?:skipped|left out|dropped))|"
        r"(?P<substitutes>stub|placeholder|black box|falls back))\b"
    ),
}
_ORDER = Pattern(r"\bO\(((?:[^()]|\([^()]*\))+)\)")
_WORDINGS = [*_PROPERTIES.items(), *_OPPOSITES.items()]
_PROPERTY = phrases(rf"\b(?P<un>un|non)?(?:{'|'.join(f'({each})' for _, each in _WORDINGS)})\b")


@recogniser([_PROPERTY])
def caveats(reading: Reading) -> Iterator[Claim]:
    for found in _PROPERTY.finditer(reading.lower):
        if not reading.is_about_another(found.start()):
            index = (found.lastindex or 2) - 2
            name, is_opposite = _WORDINGS[index][0], index >= len(_PROPERTIES)
            at = found.start() if is_opposite else found.end()
            stance = (bool(found["un"]) != is_opposite) == is_negated(reading.lower, at)
            # Said of a config or under a choice, it is another claim than when said of the block.
            topic = (
                name,
                *reading.setting.values(),
                *(each.config.name for each in reading.configs() if each.config),
            )
            if name == "tunable":
                if not re.search("config|parameter|setting|tunable", reading.lower) and not reading.configs():
                    continue
                # "The configs are baked in" covers each of them, unless it makes an exception.
                is_general = stance or not (
                    topic[1:] or re.search(r"except|\bbut\b|other|most|some", reading.lower)
                )
                if re.search("export|generated", f"{reading.sentence.section} {reading.lower}"):
                    topic = ("tunable in an export",) if is_general else (*topic, "alone")
            yield Claim(
                "export",
                found.span(),
                f"it is {'' if stance else 'not '}{name}",
                lambda _: untested("no probe can test it"),
                topic,
                stance,
            )


@recogniser([_ORDER], needs="run or banner")
def complexity(reading: Reading) -> Iterator[Claim]:
    found, of = _ORDER.findall(reading.text), re.findall("time|memory|space", reading.lower)
    if len(found) == len(of) == 1 and reading.is_plain(0):
        order = re.sub(r"[\s·*×()]", "", found[0].replace("²", "^2"))
        topic = ("order", of[0] == "time", *re.findall(r"step|row|observation|total", reading.lower))
        words, at = f"its {of[0]} is O({found[0]})", reading.text.index("O(")
        test = settled(untested("no probe can test it"))
        yield Claim("export", (at, at + len(found[0]) + 3), words, test, topic, "".join(sorted(order)))


@recogniser(list(_MATTERS.values()))
def matters(reading: Reading) -> Iterator[Claim]:
    for (matter, section), pattern in _MATTERS.items():
        found = pattern.search(reading.lower) if reading.sentence.section != section else None
        if found and not is_negated(reading.lower, found.end()):
            told = (
                pattern.search(each.text.lower())
                for each in reading.names.sentences
                if each.section == section
            )
            answers = {each.lastgroup or "" for each in told if each}
            if answers and found.lastgroup not in answers:
                wrong = judged(False, f"the section {section}", f"there it is: {min(answers)}")
                yield Claim("export", found.span(), f"{matter} is: {found.lastgroup}", settled(wrong))
