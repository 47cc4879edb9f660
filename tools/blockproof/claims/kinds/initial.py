"""What an output reads at the start, and until when."""

import re
from collections.abc import Iterator
from functools import partial

from blockproof.claims.kinds.outputs import legend_of
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.sentences import Span
from blockproof.claims.starts import Start, Value, starts
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import (
    ABOVE,
    BELOW,
    EMITTED,
    NUMBER,
    STEP,
    VALUE,
    is_negated,
    number,
    phrases,
    shown,
)
from blockproof.manifest import Config

_EARLY = phrases(
    r"\b(?:(?P<until>until|till|before|prior to|as long as|so long as|while|during|pending|"
    r"throughout|in the absence of(?= an? (?:trained|fitted))|ahead of(?= (?:the|its) first)|"
    r"(?:when(?:ever)?|if|with)(?= [^,;.]{0,40}?(?:\byet\b|(?:not|n't) (?:been )?(?:warm|trained|fitted|ready)|"
    r"(?:seen|had) no (?:data|observation)|cannot predict|(?:warm|predict) is (?:still )?(?:false|0|low)|"
    r"is (?:still )?cold)))\b(?P<event>[^,;.]*)|"
    rf"(?:for|on|at|in|from) (?:the|its) (?:very )?first (?:(?P<count>{NUMBER}) )?(?:{STEP}|sample hit)s?\b(?: hit)?|"
    r"initial(?:ly|i[sz]e[sd])?\b|at first\b|(?:at|from|in) (?:the )?(?:very )?(?:start|outset|beginning)(?:-?up)?\b|"
    r"(?:on|upon|at|after) (?:start-?up|power-?(?:up|on)|initiali[sz]ation)|at (?:time|step|t ?=) ?(?:0|zero)\b|"
    r"to (?:begin|start) with|(?:starts?|begins?|starting|counts up)(?: out| off|"
    rf" life)?(?= (?:at|from|as|with|value|uniform|in the)\b| {VALUE})|"
    r"(?:powers?|comes?|wakes?) up(?= (?:at|as|with)\b)|"
    r"(?:very )?first (?:output|value|result|reading|thing out)|seeded|primed|preloaded|"
    r"(?:the |its )first (?:sample|step)(?= out)|that has (?:seen no data|not been (?:trained|fitted))|"
    rf"first (?P<outputs>{NUMBER}) (?:outputs|results|values)|"
    r"(?P<state>cold|fresh(?= model)|untrained|unfitted|unwarmed)\b)"
)
_EARLY_EVENT = re.compile(
    r"ready|first|warm|\byet\b|not\b|\bno\b|n't|cold|start|initial|predict|trained|fitted|still|estimat"
)
_GIVES = (
    r"(?:reads?|is|are|be|outputs?|gives?|holds?|held|stays?|remains?|reports?|returns?|emits?|shows?|equals?|sits?|"
    r"carr(?:y|ies)|predicts?|produces?|yields?|contains?|see|get|expect|delivers?|presents?|publishes|sends?|"
    r"writes?|(?:starts?|begins?)(?: out| off)?|displays?|drives?|at|to|from|as|with|of|=|[–—:])"
)
_FILLER = (
    r"(?:(?:a|an|the|all|just|simply|always|exactly|still|only|initially|constant|value|sentinel|placeholder|"
    r"fixed|of|its|already|undefined|equal|filled|set|reported|held|as|to|with) \(?)*"
)
_NO_NOUN = (
    r"(?=[^\w ]| \W|$| (?:until|till|before|while|during|at|on|in|for(?! each)|and|when|as|to|by|if|"
    r"initially|prior|so|then|even|already|because|regardless|whatever|unless|whenever|through|over|across|upon|"
    r"but|instead|rather|throughout|pending|everywhere|is|from|right|straight)\b)"
)
_GIVEN = re.compile(rf"(?<!\w){_GIVES} {_FILLER}(?P<value>{VALUE}){_NO_NOUN}")
_ANY_VALUE = re.compile(VALUE)
_BARE = re.compile(
    rf"(?P<value>{VALUE})(?= (?:until|before|initially|at first|(?:is|are) (?:output|{EMITTED}))|"
    r"(?:(?<=and \S)|(?<=and \S\S)|(?<=and nan)) (?:for|on) )"
)
_GIVES_CONFIG = re.compile(rf"(?<!\w){_GIVES} {_FILLER}$")
_AT_ZERO = re.compile(rf"(\w+) ?(?:_?\(0\)|\[0\]) ?= ?(?P<value>{VALUE})(?! ?[-+*/·])")
_AT_ONCE = phrases(
    r"\b(?:is|counts as|considered) (warm) (?:right )?(?:from the (?:very )?(?:start|first \w+|outset|beginning)|"
    r"immediately|at once|straight away)"
)
_EVEN = re.compile(rf"(?<!\w){_GIVES} {_FILLER}(?:uniform(?!ly| random| dist)|1/k){_NO_NOUN}")

_ON = re.compile(r" (?:for|on) (?:the )?")
_FLAG_WORDS = {"set": 1.0, "on": 1.0, "asserted": 1.0, "raised": 1.0, "off": 0.0, "clear": 0.0}
_FIRST_OUTPUT = re.compile(
    rf"the (?:output (?:at|on|for) the first {STEP}(?: hit)?|(?:first|initial) output)\b"
)
_EVERY_OUTPUT = re.compile(
    rf"\b(?:outputs?|predicts|each|both|every|all|it|block|line|values?|figures?|results?|{EMITTED})\b"
)
_CLAUSE = re.compile(
    r";|, (?:and|but|while|whereas) (?=(?:\S+ ){1,3}(?:reads?|is|starts?|stays?)\b[^,;]*\b(?:until|before|at)\b)"
)


@recogniser(
    "until till before prior long while during pending throughout primed preloaded cold untrained "
    "unfitted unwarmed fresh false low ready seen canpredict absence counts trained fitted predict first initial "
    "start outset begin time seeded 0 yet warm power come wake",
    needs="run or banner",
)
def initial_values(reading: Reading) -> Iterator[Claim]:
    text, own = reading.lower, reading.own_config
    if not (_EARLY.search(text) or _AT_ONCE.search(text) or "0)" in text or "0]" in text):
        return
    if own and reading.sentence.leads and (found := _FIRST_OUTPUT.match(text, reading.body)):
        yield _claim(found.span(), Start(tuple(reading.names.results), own, {}, steps=1))
        return
    found = _AT_ONCE.search(text)
    flag = _flag(reading, found[1]) if found and not is_negated(text, found.start(1)) else None
    if found and flag and flag.port.direction == "out" and reading.is_plain(found.start()):
        yield _claim(found.span(), Start((flag,), 1, reading.setting, steps=1))
    for found in _AT_ZERO.finditer(text) if "=" in text else ():
        if places := reading.places("out", found.start(), found.end(1) + 1):
            yield _claim(found.span(), Start(tuple(places), number(found["value"]), {}, steps=1))
    cuts = [0, *(found.end() for found in _CLAUSE.finditer(text))]
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        yield from _clause(reading, start, end)


def _clause(reading: Reading, start: int, end: int) -> Iterator[Claim]:
    text = reading.lower
    cues = [
        cue
        for cue in _EARLY.finditer(text, start, end)
        if cue["until"] in (None, "until", "till", "before", "prior to") or _EARLY_EVENT.search(cue["event"])
        if not any(
            each.start <= cue.start() < each.end
            for each in reading.configs()
            if each.end - each.start >= len(cue[0].split()[0]) + 1 and cue["until"] != "prior to"
        )
    ]
    if (
        not cues
        or reading.is_about_another(cues[0].start())
        or ("default" in text[start:end] and "warm" not in cues[0][0])
        or "next" in cues[0][0]
    ):
        return
    cue = cues[0]
    # "Until it is warm the loss is 0" has no comma to end the event.
    given = [*_GIVEN.finditer(text, start, end), *_BARE.finditer(text, start, end)]
    outside = [each for each in given if not cue.start() < each.start("value") < cue.end()]
    given = outside or (given[-1:] if not text[start : cue.start()].strip() else [])
    said: list[tuple[Value, Span]] = [(number(each["value"]), each.span()) for each in given]
    if even := _EVEN.search(text, start, end):
        said = [("uniform", even.span())]
    said = sorted(said, key=lambda each: each[1]) or list(_worded(reading, start, end, cue))[:1]
    for index, (value, (at, stop)) in enumerate(said):
        # In "A is 0 and B is 1", the second value needs a subject of its own.
        after = said[index - 1][1][1] if index else start
        if index == 0 or (" and " in text[after : at + 1] and _named_near(reading, after, at, stop)):
            yield from _at_the_start(reading, cue, (after, end), value, (at, stop))


def _named_near(reading: Reading, after: int, at: int, stop: int) -> list[Place]:
    """The output in "0 on y", or else those named just before the value."""
    following = _ON.match(reading.lower, stop)
    named = [each.place("out") for each in reading.mentions if following and each.start == following.end()]
    return [place for place in named if place] or reading.places("out", after, at + 1)


def _at_the_start(
    reading: Reading, cue: re.Match[str], clause: Span, value: Value, where: Span
) -> Iterator[Claim]:
    text, (start, end), (at, stop) = reading.lower, clause, where
    event = (cue.start(), min(cue.end(), at) if cue.start() < at else cue.end()) if cue["until"] else (0, 0)
    flag = _flag(reading, "cold" if cue["state"] in ("cold", "unwarmed") else text[slice(*event)])
    # "Until u is above High" may be over at the very first step.
    if (
        not flag
        and reading.places("in", *event)
        and re.search(rf"{ABOVE}|{BELOW}|cross", text[slice(*event)])
    ):
        return
    places = tuple(_named_near(reading, at + 1, at, stop)) or _subjects(reading, start, end, at, event, flag)
    # Only a bus can be seen before the first step.
    if re.match(r"(?:before|prior to) (?:the|its) first (?:time ?)?step", cue[0]) and not flag:
        places = tuple(each for each in places if each.port.type in ("bus", "any"))
    if places:
        steps = (
            int(number(cue["count"]))
            if cue["count"]
            else int(number(cue["outputs"]))
            if cue["outputs"]
            else int(cue[0].startswith(("first", "very", "on the", "at the first")))
        )
        if counted := re.search(rf"({NUMBER}) {STEP}s", cue["event"] or ""):
            steps = int(number(counted[1])) - 1
        span = (min(at, cue.start()), max(stop, cue.end() if flag or not cue["until"] else cue.end("until")))
        if cue.start() < at and cue["until"] and not flag:
            span = (at, stop)
        yield _claim(
            span,
            Start(places, value, reading.setting, flag, steps, is_negated(text, at + 1) and at < cue.start()),
        )


def _worded(reading: Reading, start: int, end: int, cue: re.Match[str]) -> Iterator[tuple[Value, Span]]:
    """A value that is not a number: a flag that is "set", a word from a signal's own bullet, or a config."""
    text = reading.lower
    for place in reading.places("out", start, end):
        for word, value in (_FLAG_WORDS if place.type == "bool" else legend_of(reading, place)).items():
            found = re.compile(rf"(?<!\w)(?:{_GIVES}|in) {_FILLER}{word}(?: state)?\b{_NO_NOUN}").search(
                text, start, end
            )
            if found and not cue.start() <= found.start() < cue.end():
                yield value, found.span()
    for each in reading.configs() if not cue["until"] else ():
        is_given = _GIVES_CONFIG.search(text, max(start, reading.body), each.start)
        if is_given and each.config and type(each.config.default) in (int, float):
            yield each.config, (each.start, each.end)


def _flag(reading: Reading, event: str) -> Place | None:
    """The true-or-false signal that an event such as "the model can predict" speaks of."""
    squashed = re.sub(r"\W", "", re.sub("(?:cannot|able to)(?: yet)?", "can", event).replace("cold", "warm"))
    for place in reading.names.places:
        if (
            place.type == "bool"
            and len(name := place.name.lower().removeprefix("is")) > 3
            and name in squashed
        ):
            return place
    return None


def _subjects(
    reading: Reading, start: int, end: int, at: int, event: tuple[int, int], flag: Place | None
) -> tuple[Place, ...]:
    def named(first: int, last: int) -> list[Place]:
        found = (
            each
            for each in reading.mentions
            if first <= each.start < last and not event[0] <= each.start < event[1]
        )
        return [place for each in found if (place := each.place("out"))]

    text = reading.lower
    near = max(start, *(text.rfind(mark, start, at) for mark in (", and ", ": ")), reading.body)
    if re.search(r"\bfields?\b", text[near:at]) and not named(near, at):
        return tuple(each for each in reading.names.results if each.type == "bus")
    places = named(near, at + 1) or ([] if reading.own_place else named(start, end))
    if any(place.name != place.port.name for place in places):
        places = [place for place in places if place.name != place.port.name]
    if places:
        return tuple(places)
    if reading.own_config and not re.search(r"\boutput", text[start:end]):
        return ()
    if own := reading.own_place:
        return (own,) if own.port.direction == "out" else ()
    if re.search(
        r"\b(?:state|count\w*|buffer|field|position|index|sum|weight|bus|input)s?\b",
        text[near:at].replace(text[slice(*event)], ""),
    ):
        return ()
    is_general = _EVERY_OUTPUT.search(text, start, end) or text[start:].startswith(
        ("reads", "outputs", "starts")
    )
    return tuple(each for each in reading.names.results if each.type != "bus") if is_general else ()


def _claim(span: tuple[int, int], start: Start) -> Claim:
    names = ", ".join(f"`{place.name}`" for place in start.places)
    given = start.value
    value = given.name if isinstance(given, Config) else given if isinstance(given, str) else shown(given)
    when = f"while `{start.flag.name}` is 0" if start.flag else "at the start"
    is_comparable = not (start.denied or start.setting or isinstance(start.value, Config))
    topic = ("initial", start.places[0].name) if is_comparable else None
    return Claim(
        "initial value",
        span,
        f"{names} {'is not' if start.denied else 'is'} {value} {when}",
        partial(starts, start),
        topic,
        value,
    )
