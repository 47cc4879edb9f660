"""What an output does on some occasion: at the start, while a flag is down, after a drift, under a setting."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from blockproof.claims.events import Occasion
from blockproof.claims.expectations import Expectation, met
from blockproof.claims.gloss import Words
from blockproof.claims.naming import legend_of, named
from blockproof.claims.patterns import Pattern
from blockproof.claims.predicates import Predicate, predicate, subjects
from blockproof.claims.reading import Claim, Reading, behavioural, decided, recogniser
from blockproof.claims.statements import Statement, statements
from blockproof.claims.trials import REFUSALS
from blockproof.claims.verdicts import Kind
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import VALUE, number, shown
from blockproof.manifest import Config, display_condition

# Where a statement has several occasions, the first of these governs it.
_STAGED = (
    "unseen class",
    "disabled",
    "fallen",
    "code",
    "before start",
    "until count",
    "at count",
    "start",
    "risen",
)
_EARLY = ("unseen class", "before start", "until count", "at count", "start")
_AT_ZERO = Pattern(rf"(\w+) ?(?:_?\(0\)|\[0\]) ?(?:=|is) ?(?P<value>{VALUE})(?! ?[-+*/·])")


@behavioural("until initial & 0 1 - nan zero")
def behaviour(reading: Reading) -> Iterator[Claim]:
    for statement in statements(reading):
        if statement.is_only(*_STAGED, "every") and (said := predicate(reading, statement)):
            occasion = _latched(reading, statement, said) or _governing(statement)
            yield from expectations(reading, statement, occasion, said)
            if (level := occasion.words.find("FLAG BE VALUE")) and level.items[-1].meaning not in (0, 1):
                told = f"`{reading.text[slice(*level.span)]}` can happen"
                yield decided("initial value", level.span, told, False, "a flag is 0 or 1")


def _latched(reading: Reading, statement: Statement, said: Predicate) -> Occasion | None:
    """ "It latches at 2" speaks of what follows a 2."""
    words = statement.words
    lasts = words.find("latch|stick|sticky", "KEEP ... rest|forever|permanently")
    if (
        statement.subjects
        and statement.is_only()
        and (lasts or (words.all("KEEP") and statement.on("no reset")))
    ):
        codes = legend_of(reading.names, statement.subjects[0]).values()
        value = said.what if isinstance(said.what, float) else max(codes, default=0) * bool(lasts)
        return Occasion("code", statement.subjects[0], value=value) if value and value in codes else None
    return None


def _governing(statement: Statement) -> Occasion:
    starts = [each for each in statement.occasions if each.when == "start"]
    occasion = statement.on(*_STAGED) or Occasion("setting")
    # "It starts at 0 on a cold bus" names one occasion twice.
    return (
        max(starts, key=lambda each: (bool(each.count), bool(each.flag))) if occasion in starts else occasion
    )


def expectations(
    reading: Reading, statement: Statement, occasion: Occasion, said: Predicate
) -> Iterator[Claim]:
    if not (fitted := _fitted(reading, statement, occasion, said)):
        return
    places = tuple(each for each in subjects(reading, statement, said) if _can_be(reading, each, *fitted))
    occasion, said = fitted
    if said.does == "is the class" and not places:
        places = tuple(each for each in reading.names.results if _can_be(reading, each, *fitted))
    if not places or said.what in places:
        return
    is_flag = all(each.type == "bool" for each in places)
    if said.does == "is random":
        said = replace(said, does="is", what=0.0, denied=not said.denied)
    elif (
        occasion.when == "code"
        and occasion.flag in places
        and said.denied
        and said.what == 0
        and "never" in statement.words.tags
    ):
        said = replace(said, what=occasion.value, denied=False)
    elif is_flag and said.denied and said.what in (0, 1):
        said = replace(said, what=float(not said.what), denied=False)
    expected = Expectation(
        occasion,
        places,
        said,
        statement.setting,
        by_default=bool(statement.on("defaults")),
        whatever=_varied(named(reading)),
        on_a_bus=places[0].type == "any" and bool(statement.words.all("bus|field")),
        lasts=bool(statement.words.all("KEEP|always|never|forever"))
        and (occasion.when != "code" or occasion.flag in places),
        turns=is_flag and _names_the_turn(statement, occasion),
    )
    yield _claim(statement, expected)


def _can_be(reading: Reading, place: Place, occasion: Occasion, said: Predicate) -> bool:
    if said.does == "is the class":
        return place.type == "double" and all(shape[1] == 1 for shape in place.shapes)
    # Only a bus can be seen before the first step, at which a block that learns has had data.
    learns = any(each.type == "bus" for each in reading.names.results)
    is_before_data = (
        learns and not occasion.flag and occasion.words.find("BEFORE|UNTIL .. any|anything|first")
    )
    if occasion.when == "before start" or is_before_data:
        return place.port.type in ("bus", "any")
    return place.type != "bus" or occasion.when != "setting" or said.does == "holds"


def _varied(words: Words) -> Config | None:
    """The config in "whatever Initial Condition is" or "under every operator"."""
    found = words.find("WHATEVER|EVERY .. CONFIG").all("CONFIG")
    return found.items[0].meaning.config if found else None


def _names_the_turn(statement: Statement, occasion: Occasion) -> bool:
    if occasion.when == "until count":
        return isinstance(occasion.count, int) and "UNTIL" in occasion.words.tags
    if occasion.when == "risen":
        return bool(statement.words.all("become|turn|flip|switch|rise|go|come_on|ONLY"))
    return occasion.when == "at count" and not statement.words.all("KEEP|still|already")


def _fitted(
    reading: Reading, statement: Statement, occasion: Occasion, said: Predicate
) -> tuple[Occasion, Predicate] | None:
    """The two as they are to be tested, if together they make a claim."""
    when, flag = occasion.when, occasion.flag
    is_fed = flag is not None and flag.port.direction == "in"
    if when == "setting":
        return (occasion, said) if _is_always_so(reading, statement, said) else None
    if when == "fallen" and not is_fed:
        return None
    if said.does not in ("holds", "is cleared"):
        # "It turns on before the other" gives an order, and no value for the time before.
        if (
            occasion.words.all("BEFORE")
            and statement.main.all("become|turn|rise|come_on")
            and not said.denied
        ):
            return None
        is_claimed = when != "risen" or (said.does == "is" and statement.is_own)
        return (occasion, said) if is_claimed else None
    if when == "start" and said.words.all("REAL") and named(reading).all("WARM|WARMUP|COLD"):
        return replace(occasion, flag=flag or reading.names.flag("warm"), count=None), said
    # What is held or cleared "while the bus is cold" can be seen only once there is something to hold.
    if when == "start" and is_fed and not (occasion.words.all("UNTIL|BEFORE") or occasion.is_reversed):
        occasion = replace(occasion, when="fallen")
    if occasion.when in ("code", "fallen", "disabled"):
        upset = _after_an_upset(reading, statement, occasion, said)
        return (occasion, upset) if upset else None
    is_still = not said.denied and bool(
        occasion.is_reversed or statement.main.find("NOT|STILL|stop|cease|halt")
    )
    if when == "risen":
        is_claimed = "ONCE" in occasion.words.tags and is_still
    else:
        is_staged = when in ("start", "until count") and bool(flag or isinstance(occasion.count, Config))
        # What moves inside a block need not show.
        is_shown = not statement.main.all("MODEL") or any(
            each.type == "bus" for each in reading.names.results
        )
        is_claimed = is_staged and (is_still or (said.denied and is_shown))
    return (occasion, said) if is_claimed and said.does == "holds" and statement.is_own else None


def _is_always_so(reading: Reading, statement: Statement, said: Predicate) -> bool:
    """With no occasion, most verbs claim nothing: "the bus keeps the means"."""
    words = statement.main
    if statement.on("no reset") or reading.own_config or reading.sentence.section == REFUSALS:
        return False
    is_firm = words.find("always|never|forever|permanently|constantly|continually", "BE|KEEP STILL")
    if said.does in ("is", "is uniform"):
        is_chosen = statement.on("setting") and (statement.subjects or said.does == "is uniform")
        rest = words.after(said.words)
        is_bare = len(rest.all("EVERY|STEP|CLASS|NAME|WHATEVER|for|at|to|on|in|throughout|forever")) == len(
            rest
        )
        return bool(is_firm or is_chosen) and is_bare and statement.is_own and not reading.is_conditional
    # "Turning it on leaves y unchanged" compares two runs, and not two steps.
    is_of_steps = words.before(said.words).all("OUT|RESULT|MODEL|BLOCK") or words.all(
        "freeze|lock|fix|pin|AT_START"
    )
    if said.does != "holds" or not is_of_steps or said.words.all("GO_ON") or statement.on("every"):
        return False
    if (rate := reading.names.sampling_time) and rate.name in statement.setting:
        return False
    if statement.setting:
        return bool(is_firm or said.denied or words.find("STILL|NOT", "KEEP .. AT_START"))
    return bool(is_firm and statement.subjects)


def _after_an_upset(
    reading: Reading, statement: Statement, occasion: Occasion, said: Predicate
) -> Predicate | None:
    """That the state is kept means that it is not cleared: it may well move on."""
    words = statement.main
    # A block that gives out a model may restart one part of itself and not another.
    if any(each.type == "bus" for each in reading.names.results):
        return None
    if said.does == "is cleared":
        return said
    if said.denied:
        return None if occasion.when == "code" else said
    is_of_state = words.all("MODEL") or not (words.all("OUT|RESULT") or statement.subjects)
    if occasion.when == "disabled" and words.all("keep_accumulating|keep_counting"):
        return replace(said, denied=True)
    if words.all("GO_ON") or (is_of_state and occasion.when != "disabled"):
        return replace(said, does="is cleared", denied=True)
    return said


@recogniser([_AT_ZERO], needs="run")
def at_index_zero(reading: Reading) -> Iterator[Claim]:
    for found in _AT_ZERO.finditer(reading.lower):
        if places := reading.places("out", found.start(), found.end(1) + 1):
            said = Predicate("is", Words(), what=number(found["value"]))
            expected = Expectation(Occasion("start", count=1), tuple(places), said, {})
            yield Claim("initial value", found.span(), _told(expected), partial(met, expected))


@recogniser("first initial", needs="run")
def starting_config(reading: Reading) -> Iterator[Claim]:
    """ "Initial Condition – the output at the first hit"."""
    own = reading.own_config
    if (
        own
        and reading.body
        and (found := named(reading).find("^ output at|on|for first STEP", "^ first|initial output"))
    ):
        said = Predicate("copies", found, what=own)
        expected = Expectation(Occasion("start", count=1), tuple(reading.names.results), said, {})
        yield Claim("initial value", found.span, _told(expected), partial(met, expected))


def _claim(statement: Statement, expected: Expectation) -> Claim:
    occasion, said = expected.occasion, expected.said
    kinds: dict[str, Kind] = {"setting": "effect", "bad value": "left out"}
    is_early = occasion.when in _EARLY or (occasion.when == "risen" and said.does == "is")
    kind = kinds.get(occasion.when, "initial value" if is_early else "state")
    is_comparable = occasion.when == "start" and said.does == "is" and not (said.denied or expected.setting)
    topic = ("initial", expected.places[0].name) if is_comparable else None
    # An event that is no flag and no count has not been tested, and is not marked.
    is_tested = (
        occasion.when != "start" or occasion.flag or occasion.count or "UNTIL" not in occasion.words.tags
    )
    span = (statement.words if is_tested else statement.main or statement.words).span
    return Claim(kind, span, _told(expected), partial(met, expected), topic, str(said))


def _told(expected: Expectation) -> str:
    occasion = expected.occasion
    flag = f"`{occasion.flag.name}`" if isinstance(occasion.flag, Place) else ""
    count = f"`{occasion.count.name}`" if isinstance(occasion.count, Config) else occasion.count
    first = "at the start" if count in (None, 1) else f"for the first {count} steps"
    when = {
        "start": f"while {flag} is 0" if flag else first,
        "before start": "before the first step",
        "until count": f"until observation {count}",
        "at count": f"at observation {count}",
        "risen": f"once {flag} is 1",
        "fallen": f"when {flag} falls",
        "disabled": f"while {flag} is {shown(occasion.value)}",
        "code": f"once {flag} is {shown(occasion.value)}",
        "unseen class": "for a class that has not been seen",
        "bad value": f"when {' or '.join(map(str, occasion.bad))}",
        "setting": f"when {display_condition(expected.setting)}" if expected.setting else "at every step",
    }[occasion.when]
    return f"{', '.join(f'`{place.name}`' for place in expected.places)} {expected.said} {when}"
