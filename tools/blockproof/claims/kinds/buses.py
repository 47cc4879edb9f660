"""Whose buses a block takes, against the buses that the manifest gives its ports and the library's."""

import re
from collections.abc import Iterator
from functools import partial

from blockproof.claims.bench import Bench, Judgement, judged, untested
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.trials import says_refused
from blockproof.claims.wording import content_words, is_denial, phrases
from blockproof.manifest import Port

_SOURCE = Pattern(
    r"\b(?:bus(?:es)?|models?|mdl|output)(?: \w+){0,3}? (?:of|from|by) (?P<after>(?:[\w-]+ ){0,5}?"
    r"(?:blocks?|fit|learners?|classifiers?|regressors?|models?|networks?))\b|"
    r"\b(?P<before>(?:any|an?|every|all|only|both)(?: kind of| type of| sort of)?(?: [\w-]+){0,4}?)(?:'s)? "
    r"(?:bus(?:es)?|models?|fit blocks?|learners?|classifiers?(?!'s)|regressors?(?!'s))\b"
)
_TAKES = phrases(
    r"(?:takes?|reads?|works?|handles?|scores?|suits?|fits|drives?|feeds?|fed|wired|connected|used|comes?|compatible|"
    r"will do|can be)\b"
)
_EVERY = Pattern(r"\b(?:any|every|all|whichever|whatever|both)\b")
# With nothing but these beside it, the source is the whole condition.
_FRAME = Pattern(
    r"mdl|bus|model|input|port|accept|refus|reject|error|stop|run|fail|only|just|must|with|from|well|equal|happ|fine|"
    r"whatever|kind|learner|support|carr|fit|produc|made|give|here|into|connect|wir|feed|caus|allow|expect|need|requir"
)
_OTHER = Pattern(r"\bnot (?:an?|the|from|one)\b|other|different|wrong")
_PREFIX = 6


@recogniser([_SOURCE], "When a run is refused", needs="run")
def sources(reading: Reading) -> Iterator[Claim]:
    text, refused = reading.lower, says_refused(reading)
    ports = [each.port for each in reading.names.inputs if each.type == "bus"]
    if len(ports) != 1 or reading.body or reading.configs():
        return
    if refused is None and (verb := _TAKES.search(text)) and not reading.is_conditional:
        refused = is_denial(text[: verb.start()])
    found = next((each for each in _SOURCE.finditer(text) if each["after"]), None) or _SOURCE.search(text)
    rest = content_words(f"{text[: found.start()]} {text[found.end() :]}") if found else []
    is_alone = all(_FRAME.match(word) or _TAKES.match(word) for word in rest) and not _OTHER.search(text)
    if found and refused is not None and is_alone:
        every, only = bool(_EVERY.search(found[0])), bool(re.search(r"\b(?:only|must)\b", text))
        words = (
            f"`{ports[0].name}` {'refuses' if refused and not only else 'takes'} {'only ' * only}{found[0]}"
        )
        test = partial(_takes, ports[0], stems(found[0]), every, only, not refused or only)
        yield Claim("refusal", found.span(), words, test)


def stems(text: str) -> set[str]:
    """Short enough to match "regressor" with "Regression"."""
    return {word[:_PREFIX] for word in re.findall(r"[a-z]+", text.lower())}


def _takes(port: Port, said: set[str], every: bool, only: bool, claimed: bool, bench: Bench) -> Judgement:
    own, gives = {bus.name for bus in port.buses}, {}
    for block in bench.manifest.blocks:
        if buses := {bus.name for each in block.ports if each.direction == "out" for bus in each.buses}:
            gives[block.title] = buses
    telling = said & set().union(*map(stems, gives))
    named = [title for title in gives if telling <= stems(title)] if telling or every else []
    if not named:
        return untested("it names none of the library's blocks")
    taken = [title for title in gives if not own or gives[title] & own]
    seen = f"it takes the bus of {', '.join(taken)}"
    if only:
        return judged(
            own <= set().union(*(gives[title] for title in named)) and bool(own), "the manifest", seen
        )
    return judged((all if every else any)(title in taken for title in named) == claimed, "the manifest", seen)
