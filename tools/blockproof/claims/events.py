"""The occasions on which something may be said to happen, and which of them a subordinate clause names."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from blockproof.claims.conditions import BadValue
from blockproof.claims.gloss import Words
from blockproof.claims.naming import configs_in
from blockproof.claims.reading import Reading
from blockproof.claims.vocabulary import Place
from blockproof.manifest import Config

When = Literal[
    "start",  # The first `count` steps, or those before `flag` rises, or else as early as can be seen.
    "before start",
    "until count",  # Before the step that brings the `count`th observation.
    "at count",
    "risen",  # From when `flag` is 1.
    "fallen",  # When `flag` goes back to 0.
    "every",  # Once in `count` steps.
    "between hits",
    "reset",
    "no reset",
    "disabled",  # While `flag` is at `value`.
    "code",  # When `flag` reports `value`.
    "unseen class",
    "bad value",
    "setting",
    "defaults",
    "other",
]
ITEMS = "DATA|STEP|label|loss"
DISABLED = (
    "enable IN|DATA|port|signal|BE|KEEP|GO|at|to|of|set* VALUE|OFF|negative|NOT",
    "'disabled'|'disabling'",
    "NOT 'enabled'",
    "drop|lower|deassert|pull|clear|release enable",
)


@dataclass(frozen=True)
class Occasion:
    when: When
    flag: Place | None = None
    count: int | Config | None = None
    value: float = 0
    bad: tuple[BadValue, ...] = ()
    setting: dict[str, Any] = field(default_factory=dict)
    # What is said is what happens only afterwards.
    is_reversed: bool = False
    words: Words = field(default_factory=Words, repr=False)


def occasion_of(reading: Reading, opener: Words, event: Words) -> Occasion:
    """``opener`` is a word such as "until", and ``event`` the rest of its clause."""
    is_early, is_unless = bool(opener.all("UNTIL|BEFORE")), bool(opener.all("unless"))
    is_denied = (event.before(comma) if (comma := event.find(",")) else event).is_denied != is_unless
    if inner := [each.meaning for each in event.all("OCCASION")]:
        bad = tuple(value for each in inner for value in each.bad)
        return Occasion("other") if is_unless else replace(inner[0], bad=bad)
    if not (is_early or is_unless) and (gate := disabled(reading, event.find(*DISABLED))):
        return gate
    if "RESET" in event.tags and reading.names.reset:
        is_absent = is_early or is_denied or event.find("absent|inactive|unwired|unconnected")
        return Occasion("no reset" if is_absent else "reset")
    if not event.find(f"CONFIG {ITEMS}") and (flagged := flag_in(reading, event, opener)):
        is_ended = bool(event.find("stop|cease to|BE* WARM|TRAINED", "lose WARM|TRAINED|warmth"))
        return _of_a_flag(opener, event, flagged[0], is_up=flagged[1] != (is_denied or is_ended))
    if not (is_early or is_denied):
        if code := event.find("CODE"):
            return reported(code)
        if (chosen := event.find("^ THAT|CONFIG? BE? CHOICE $")) and "WHEN" in opener.tags:
            choice = chosen.items[-1].meaning
            return Occasion("setting", setting={choice.config.name: choice.value})
    return _of_a_count(opener, event) or _of_the_start(opener, event)


def disabled(reading: Reading, words: Words) -> Occasion | None:
    enable = reading.names.enable
    if not (enable and words) or words.items[-1].meaning == 1:
        return None
    return Occasion("disabled", enable, value=-1 if words.all("negative") else 0)


def reported(words: Words) -> Occasion:
    """A code of 0 is taken to mean that nothing has happened."""
    place, value = words.all("CODE").items[0].meaning
    return Occasion("code", place, value=value) if value else Occasion("other")


def flag_in(reading: Reading, event: Words, opener: Words) -> tuple[Place | None, bool] | None:
    """The flag that an event speaks of, and whether the event is that it is up."""
    if named := event.find("FLAG"):
        state = event.after(named).find("VALUE|OFF|ON|fall|drop")
        is_down = state and (state.items[0].meaning == 0 or state.all("OFF|fall|drop"))
        return min(named.items[0].meaning.places, key=lambda each: each.port.direction), not is_down
    if event.all("WARM|COLD|WARMUP") and (warm := reading.names.flag("warm")):
        if not event.all("WARM|COLD"):
            return warm, bool(event.all("OVER") or opener.all("UNTIL|BEFORE|ONCE"))
        return warm, "COLD" not in event.tags or bool(event.find("leave|stop|exit .. COLD"))
    able = reading.names.flag("predict")
    # A block that learns may have taken in data before it can predict, but its reader cannot tell.
    is_learned = event.find(
        "TRAINED|UNTRAINED|LEARN", "MODEL .. SEE .. DATA|anything|nothing", "HAVE .. MODEL"
    )
    if able and (
        "predict" in reading.lower[slice(*event.span)] or (is_learned and able.port.direction == "in")
    ):
        return able, "UNTRAINED" not in event.tags
    return (None, False) if "UNTRAINED" in event.tags else None


def _of_a_flag(opener: Words, event: Words, flag: Place | None, *, is_up: bool) -> Occasion:
    if opener.all("UNTIL|BEFORE"):
        return Occasion("start", flag) if is_up else Occasion("other")
    if is_up:
        return Occasion("risen", flag) if flag else Occasion("other")
    has_fallen = "ONCE" in opener.tags or event.all("GO|become|no_longer|AGAIN|lose|stop|cool")
    return Occasion("fallen" if has_fallen else "start", flag)


def count_in(words: Words) -> int | Config | None:
    """With no number, "an observation" is one and "every other" is two."""
    if configs := configs_in(words):
        return configs[0] if type(configs[0].default) is int else None
    if values := [each.meaning for each in words.all("VALUE|ORDINAL")]:
        return int(values[0]) if values[0].is_integer() and values[0] > 0 else None
    return 2 if words.all("other|second") else 1


def _of_a_count(opener: Words, event: Words) -> Occasion | None:
    every = event.find(f"^ EVERY VALUE|CONFIG|other|second? new|single|more? {ITEMS}", f"^ new {ITEMS} SEE $")
    if every and opener.all("ONCE|WHEN"):
        return Occasion("every", count=count_in(every))
    period = count_in(event.find("^ CONFIG BE|HAVE* OVER? $"))
    if isinstance(period, Config) and "period" in period.name.lower() and opener.all("WHILE|UNTIL"):
        return Occasion("until count", count=period)
    counted = event.find(
        f"VALUE|CONFIG|first|single training|REAL|TRAINED|new|more? {ITEMS}", "^ 'observation'|'row'"
    )
    count = count_in(counted) if counted and not event.all("AT_LEAST|EVERY|CLASS|ABOVE|BELOW|NOT") else None
    if count and "ONCE" in opener.tags:
        return Occasion("at count", count=count)
    if count and "WHILE" in opener.tags and event.find("^ first"):
        return Occasion("start", count=count)
    return (
        Occasion("until count", count=count)
        if count not in (None, 1) and opener.all("UNTIL|BEFORE")
        else None
    )


def _of_the_start(opener: Words, event: Words) -> Occasion:
    """An event that cannot be brought about may still show that the first step is meant."""
    if "BEFORE" in opener.tags and event.find("^ first|any STEP $", "^ RUN|BLOCK START|RUN"):
        return Occasion("before start")
    if "ONCE" in opener.tags or event.find("NEXT|LATER|AGAIN", "IN ... ABOVE|BELOW|cross"):
        return Occasion("other")
    if "BEFORE" in opener.tags:
        sign = event.all("first|anything|DATA|STEP|MODEL|LEARN|SEE|OVER|full|fill|enough|RUN")
    else:
        sign = opener.all("UNTIL") or event.find(
            "yet|still|estimation|estimate|AT_START",
            "NOT .. DATA|MODEL|SEE|LEARN|score|full|fill|enough",
            "MODEL HAVE NOT",
            "first window|OUT",
            "RUN START $",
        )
    return Occasion("start" if sign else "other")
