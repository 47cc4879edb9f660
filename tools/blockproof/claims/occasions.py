"""Finding the words that say when: "until the bus is warm", "after a reset", "between hits"."""

import math
from collections.abc import Iterator
from dataclasses import replace

from blockproof.claims.conditions import BadValue, bad_values, may_have_bad_values
from blockproof.claims.events import (
    DISABLED,
    ITEMS,
    Occasion,
    count_in,
    disabled,
    flag_in,
    occasion_of,
    reported,
)
from blockproof.claims.gloss import Words
from blockproof.claims.naming import configs_in
from blockproof.claims.reading import Reading

_OPENERS = "UNTIL|BEFORE|WHILE|WHEN|ONCE"
_SET = "BE|set|to|at|of|leave|turn|switch|hold|equal_to"
_SWITCH = "on|off|enabled|disabled|turn_on|turn_off|switch_on|switch_off"

_Found = Iterator[tuple[Words, Occasion]]


def marked(reading: Reading, words: Words) -> Words:
    """With one word, tagged OCCASION, in place of each phrase or clause that says when."""
    for reader, needed in _READERS:
        for part, occasion in reader(reading, words) if not needed or words.all(needed) else ():
            if part and part.span[0] in {each.start for each in words}:
                # "It starts at 0" has no other verb.
                is_a_verb = occasion.when == "start" and not part.all(_OPENERS)
                found = replace(occasion, words=part)
                words = words.merged(words.within(part.span), ["OCCASION", *["GIVE"] * is_a_verb], found)
    return words


def _each(words: Words, *patterns: str) -> Iterator[Words]:
    while part := words.find(*patterns):
        yield part
        words = words.merged(part, [])


def _unseen(reading: Reading, words: Words) -> _Found:
    for part in _each(
        words,
        "CLASS that|which|BLOCK|MODEL|HAVE|for* NOT yet|BE|DATA|HAVE* SEE|LEARN|TRAINED yet|PAST|any|DATA|of*",
        "CLASS that|with|HAVE* NOT any? DATA yet|PAST*",
        "UNSEEN CLASS",
        "NOT yet? SEE CLASS",
        "CLASS yet to BE? SEE|LEARN",
        "CLASS still|BE|that* UNSEEN",
    ):
        yield part, Occasion("unseen class")


def _bad(reading: Reading, words: Words) -> _Found:
    if reading.own_config or not may_have_bad_values(reading.lower):
        return
    controls = (reading.names.reset, reading.names.enable)
    found = [each for each in bad_values(reading) if each.place not in controls and each.place.type != "bool"]
    groups: list[list[BadValue]] = []
    for each in sorted(found, key=lambda each: each.span):
        if groups and each.span[0] < groups[-1][-1].span[1]:
            groups[-1].append(each)
        else:
            groups.append([each])
    for group in groups:
        part = words.within((group[0].span[0], max(each.span[1] for each in group)))
        # The list that a label is not in.
        listed = words.after(part).find("^ of|in? CONFIG|CLASS") if not group[-1].values else Words()
        if "OCCASION" not in part.tags and not _is_a_result(words, part, is_first=group is groups[0]):
            yield part + listed, Occasion("bad value", bad=tuple(group))


def _is_a_result(words: Words, part: Words, *, is_first: bool) -> bool:
    """Whether a NaN that is tied to no input is what comes out."""
    before = words.before(part)
    is_given = before.find(
        "OUT|RESULT BE|HAVE|GIVE|KEEP|GO at|to|as|with|EVERY|BE|GIVE|undefined|ONLY|always* $",
        "BLOCK|MODEL GIVE $",
        "expect $",
        "make|turn|set|leave OUT $",
    )
    is_second = not is_first and before.find("BE|GIVE|as $")
    return len(part) == 1 and bool(is_given or is_second or words.after(part).find("^ on|for? OUT"))


def _needed(reading: Reading, words: Words) -> _Found:
    """ "It must be warm before it predicts" says what it does not do until then."""
    part = words.find(
        "must|need|require|HAVE|wait to|for|until|MODEL|bus|BE* WARM|WARMUP|FLAG MODEL|bus|OVER? before|to"
    )
    if part and not words.is_denied and (flagged := flag_in(reading, part, Words())):
        yield part, Occasion("start", flagged[0], is_reversed=True)


def _skipped(reading: Reading, words: Words) -> _Found:
    """ "Skipped rows" are taken to be those with a NaN."""
    inputs = [each for each in reading.names.inputs if each.type == "double" and not each.port.enabled_when]
    part = words.find(
        "^ EVEN? 'skipped'|'dropped'|'discarded'|'ignored'|'excluded'|'rejected'|left_out DATA",
        "^ EVEN? DATA that? BE SKIP",
    )
    if part and inputs and words.after(part).find("^ .. COUNT") and "OCCASION" not in words.tags:
        yield part, Occasion("bad value", bad=(BadValue(part.span, inputs[0], "nan", (math.nan,)),))


def _settings(reading: Reading, words: Words) -> _Found:
    for part in _each(
        words, "with|under|at|leave|use|in* DEFAULTS CONFIG|config|setting|parameter|value|configuration?"
    ):
        yield part, Occasion("defaults")
    for part in _each(
        words,
        f"with|WHEN|WHILE|set|give|use|leave CONFIG {_SET}* VALUE !ABOVE|BELOW|AT_LEAST|AT_MOST|{ITEMS}",
        "!OUT CONFIG set? of|to|set_to VALUE !AT_LEAST|AT_MOST",
    ):
        config, value = configs_in(part)[0], part.items[-1].meaning
        if not config.choices and isinstance(value, float):
            given = "inf" if value == float("inf") else int(value) if value.is_integer() else value
            yield part, Occasion("setting", setting={config.name: given})
    for part in _each(
        words,
        f"with|WHEN|WHILE|set|turn|switch|use|leave|under CONFIG {_SET}* CHOICE|{_SWITCH}",
        "with|under|for|WHEN|use|choose|select|in? CHOICE CONFIG|mode|option|MODEL",
        "with|under|for|use|choose|select CHOICE",
        "^ set|switch|change CONFIG to CHOICE",
        f"^ {_SWITCH} CONFIG",
        f"^ CONFIG set? to? CHOICE|{_SWITCH}",
    ):
        configs = configs_in(part)
        switch = "off" if "OFF" in part.tags else "on"
        setting = {
            each.name: switch for each in configs if switch in each.choices and "CHOICE" not in part.tags
        }
        setting |= {each.meaning.config.name: each.meaning.value for each in part.all("CHOICE")}
        yield part, Occasion("setting" if setting else "other", setting=setting)


def _between(reading: Reading, words: Words) -> _Found:
    for part in _each(
        words,
        "in? gap|time|STEP* in? between two|one|NEXT|PAST* HIT and? NEXT?",
        "UNTIL|to NEXT HIT come|SEE?",
        "on|at|for|WHILE|in? STEP|time that|BE|where|WHEN|with|HAVE|there|BLOCK|do|on|at* NOT BE|on|at* HIT",
        "on|at|for|WHILE|in? STEP|time other than HIT",
        "on|at|for|WHILE|in? off|non|idle|skip|inactive|intermediate|intervening|between|unsampled STEP",
        "on|at|for|WHILE|in? STEP in between",
        "outside|except|away|apart of|from|on|at* HIT",
        "WHEN|WHILE|on .. BLOCK do|BE* NOT BE|to* run|execute|fire|due|schedule|'sampled' to? run|execute?",
        "on|at|for|WHILE|in? STEP that separate two? HIT",
        "WHEN|WHILE BLOCK BE idle|asleep|dormant|sleep",
        "WHEN|WHILE .. slower than solver|diagram|MODEL",
    ):
        if reading.names.sampling_time:
            yield part, Occasion("between hits")


def _clauses(reading: Reading, words: Words) -> _Found:
    rest = words
    while opener := rest.find(f"EVEN? {_OPENERS}"):
        after = rest.after(opener)
        event = after.before(stop) if (stop := after.find(f",|BREAK|-|EVEN|{_OPENERS}")) else after
        is_fronted = not words.before(opener) or words.before(opener).find(",|BREAK $")
        if is_fronted and (joined := after.after(event).find("^ , or|and ... ,")):
            event += Words(joined.items[:-1])
        elif is_fronted and not after.after(event).find("^ , !EVEN", "^ BREAK"):
            event = _without_main_clause(event)
        elif cut := event.find("and|or LATER", "and OUT|RESULT|BLOCK|VALUE .. BE|GIVE|KEEP|OCCASION|for"):
            event = event.before(cut) if not is_fronted else event
        rest = rest.after(opener + event)
        occasion = occasion_of(reading, opener, event)
        if example := words.before(opener).find(", as $"):
            opener, occasion = opener + example, Occasion("defaults")
        # "The step before" and "only once" open no clause, nor does "at any moment".
        is_word = (
            not event
            or event.find("^ THAT BE|left_off $")
            or (opener.all("STEP|following|where|'once'") and not event.find(".. BE|HAVE|SEE|GO|GIVE"))
        )
        # "Only once it is warm" speaks of the time before.
        only = words.before(opener).find("ONLY START|happen|occur|BE|LEARN|COMPUTE|TRAINED|ON|GO|VALUE* $")
        if only and occasion.when == "risen":
            occasion = replace(occasion, when="start", is_reversed=True)
        if not (is_word and occasion.when == "other"):
            yield opener + event, occasion


def _without_main_clause(event: Words) -> Words:
    """ "Until it is warm the loss is 0" has no comma to end the event."""
    main = Words(event.items[1:]).find(
        "EVERY? OUT|RESULT|BLOCK|MODEL|bus OUT|RESULT? NOT|always|still|ONLY? BE|GIVE|KEEP|CLEAR|GO|GO_ON|do .. !WARM"
    )
    while main and (
        later := event.after(Words(main.items[:2])).find("EVERY? OUT|RESULT|BLOCK BE|GIVE|KEEP|CLEAR|GO")
    ):
        main = later
    return event.before(main) if main else event


def _events(reading: Reading, words: Words) -> _Found:
    """Those that are named by a noun, and not by a clause."""
    new = "single|new|incoming|arrive|fresh|more|warm"
    for part in _each(words, f"once|with|on? every|each|per VALUE|CONFIG|other|second? {new}* DATA|STEP"):
        if not words.after(part).find("^ of CONFIG"):
            yield part, Occasion("every", count=count_in(part))
    for part in _each(words, "on|at|by|with|through|across|to|despite|of|survive? RESET"):
        before = words.before(part)
        is_a_verb = before.find("BE|BLOCK|MODEL|'not'|never|n't|do|also $") or (
            before and "'resets'" in part.tags
        )
        if before.find("without|between|barring|absence of|any|two* $"):
            yield part, Occasion("no reset")
        elif reading.names.reset and (len(part) > 1 or not is_a_verb):
            yield part.without(part.all("survive")), Occasion("reset")
    if gate := disabled(reading, part := words.find(*DISABLED)):
        yield part, gate
    for part in _each(
        words,
        "on|at|upon EVERY? CODE",
        "^ detect|detection|of|report|signal|confirm|EVERY* CODE detection|alarm? !BE",
    ):
        yield part, reported(part)
    for part in _each(words, "for CODE"):
        yield part, Occasion("other")
    # A setting that could not be read.
    if (part := words.find("^ with|given|use .. CONFIG .. ,")) and "OCCASION" not in part.tags:
        yield Words(part.items[:-1]), Occasion("other")
    if counted := words.find(
        f"at|on|with ORDINAL {ITEMS}",
        f"^ single|VALUE TRAINED? {ITEMS} BE? enough|suffice",
        f"take|need VALUE {ITEMS} for|to",
    ):
        yield counted, Occasion("at count", count=count_in(counted))
    for part in _each(words, "TRAINED|WARM MODEL|bus"):
        flag, _ = flag_in(reading, part, Words()) or (None, False)
        yield part, Occasion("risen", flag) if flag else Occasion("other")


def _starts(reading: Reading, words: Words) -> _Found:
    for part in _each(
        words,
        "COLD MODEL|BLOCK|bus|start|spell|period|stretch",
        "in|on|for|over|through|across whole|entire|EVERY|length|duration|of|metrics|MODEL* WARMUP",
        "UNTRAINED",
        "that|which BE|HAVE|SEE* NOT .. WARM|TRAINED|DATA|anything",
        "that|which BE still? WARMUP|COLD",
        "with|lack|absent NOT .. LEARN|SEE yet|EARLIER?",
    ):
        flag, _ = flag_in(reading, part, Words()) or (None, False)
        yield part, Occasion("start", flag)
    for part in _each(
        words, f"at|on|for|in|from|with first VALUE? {ITEMS}", "first VALUE? RESULT|DATA|STEP|OUT !CLASS"
    ):
        if not (words.before(part).find("COPY of? $") and part.all("input")):
            yield part, Occasion("start", count=count_in(part))
    if "OCCASION" not in words.tags:
        yield (
            words.find("WARM immediately|instantly").all("immediately|instantly"),
            Occasion("start", count=1),
        )
        yield words.find("^ placeholder|sentinel"), Occasion("start")
    for part in _each(words, "at first", "with NOT ... yet", "in absence of .. MODEL|DATA", "AT_START"):
        # "Back to its initial value" names a value, and no time.
        if not (words.before(part).find("to|at|from $") and "CLEAR" in part.tags):
            yield part, Occasion("start")
    for part in _each(words, "START EVERY? RUN?"):
        if words.after(part).find("^ at|from|as|with|in|VALUE|UNIFORM|RANDOM|EVERY|WARM|COPY"):
            yield part, Occasion("start")


# In the order in which they take their words, each with tags of which the sentence must have one.
_READERS = (
    (_unseen, "CLASS"),
    (_bad, ""),
    (_skipped, "SKIP|'rejected'"),
    (_needed, "must|need|require|HAVE|wait"),
    (_settings, "CONFIG|CHOICE|DEFAULTS"),
    (_between, "STEP|time|NOT|idle|asleep|dormant|sleep|slower|between"),
    (_clauses, _OPENERS),
    (_events, ""),
    (_starts, ""),
)
