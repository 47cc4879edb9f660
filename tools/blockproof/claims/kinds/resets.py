"""What a reset input clears, and what sets it off."""

from collections.abc import Iterator
from functools import partial

from blockproof.claims import pulses
from blockproof.claims.gloss import Words
from blockproof.claims.naming import named
from blockproof.claims.predicates import predicate
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.statements import Statement, statements
from blockproof.claims.trials import REFUSALS
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import shown

# Runs of values on the reset input, each with whether its last should reset.
_Levels = list[tuple[tuple[float, ...], bool]]
_ACTS = "CLEAR|AFFECT|trigger|fire|act|active|happen|occur|respond|react|work|count|do|enough|need|must|suffice|take"
_ITS_STEP = (
    "DATA|IN that|SEE|BE|GIVE|together|along|AS_WELL|on|at|in|of* NOW",
    "DATA|IN that|SEE|BE|GIVE|together|along|AS_WELL|on|at|in|of|with|WHILE|coincide|accompany* OCCASION",
    "NOW DATA|IN",
    "accompany|concurrent|simultaneous|coincident DATA",
    "SKIP incoming|any? DATA",
)


@recogniser("reset rst clear restart", "Ports", needs="run")
def reset(reading: Reading) -> Iterator[Claim]:
    port, words = reading.names.reset, named(reading)
    is_of_runs = words.all("RUN") and not words.find("mid|during RUN", "keep_run")
    if (
        not port
        or reading.sentence.section == REFUSALS
        or is_of_runs
        or words.find("!OUT CONFIG HAVE|do|AFFECT|BE")
    ):
        return
    is_own = reading.sentence.bullets[-1:] == (port.name,)
    said = [
        each for each in statements(reading) if each.on("reset") or (is_own and not each.on("start", "code"))
    ]
    acts = [_acts(reading, each) for each in said]
    stance = next((each for each in acts if each is not None), None)
    if said and (whole := _gated(port, said[0], stance) or _restart(port, words) or _timing(port, words)):
        yield whole
        return
    if said and (trigger := _trigger(words)):
        found, levels = trigger
        # A sentence on how the input is read denies the reset of some values as it grants it of others.
        is_of_manner = found.all("EDGE|FALLING_EDGE|KEEP|threshold|once|single|sign")
        if stance is False and not is_of_manner:
            levels = [(pulse, False) for pulse, resets in levels if resets]
        if stance is not None or is_of_manner or any(each.main.all(_ACTS) for each in said):
            told = f"`{port.name}` acts on: {reading.text[slice(*found.span)]}"
            yield Claim("state", found.span, told, partial(pulses.triggered, port, levels))
        if (is_of_manner and not found.all("RESET")) or not any(
            resets and pulse[-1] > 0 for pulse, resets in levels
        ):
            return
    for statement, clears in zip(said, acts, strict=True):
        is_even = any(
            each.all("EVEN") for each in (statement.words, *(each.words for each in statement.occasions))
        )
        if is_own or clears or is_even or statement.is_only("reset", "every", "risen"):
            yield from _outcome(reading, port, statement, clears)


def _gated(port: Place, statement: Statement, acts: bool | None) -> Claim | None:
    gate = statement.on("disabled")
    if not (gate and gate.flag) or acts is None:
        return None
    told = f"a reset {'acts' if acts else 'does nothing'} while `{gate.flag.name}` is {shown(gate.value)}"
    return Claim(
        "state", statement.span, told, partial(pulses.when_disabled, port, gate.flag, gate.value, acts)
    )


def _restart(port: Place, words: Words) -> Claim | None:
    """That a reset goes back to a config's value, or to new random draws."""
    if words.is_denied:
        return None
    if found := words.find(
        "draw|pick|generate|sample fresh|new|DIFFER", "redraw|reseed|resample", "new|fresh|DIFFER .. RANDOM"
    ):
        return Claim("state", found.span, "a reset makes new random draws", partial(pulses.draws_anew, port))
    if found := words.find(
        "GO|CLEAR|back ... to .. CONFIG",
        "recover|back|GO ... given|configure|specify|supply in|by|as|through? CONFIG",
        "restore|reload .. CONFIG",
    ):
        config = found.items[-1].meaning.config
        return Claim(
            "state",
            found.span,
            f"a reset goes back to `{config.name}`",
            partial(pulses.restores, port, config),
        )
    return None


def _acts(reading: Reading, statement: Statement) -> bool | None:
    """Whether it says that a reset clears something, or that it does not."""
    words = statement.main
    if words.find("^ NOT OUT") and len(words.all("NOT|OUT|and|or")) == len(words):
        return False
    if found := words.find(
        "GO_ON|keep_run", "KEEP MOVE|LEARN|count|run", "UNAFFECTED|ignore|nothing $", "do nothing"
    ):
        return words.before(found).is_denied
    said = predicate(reading, statement)
    if said and (said.does == "is cleared" or (said.does == "holds" and said.words.all("KEEP|STILL"))):
        return (said.does == "is cleared") != said.denied
    if found := words.find("AFFECT|trigger|fire|enough", "SAME .. fresh|new|UNTRAINED"):
        return not words.is_denied
    return None


def _outcome(reading: Reading, port: Place, statement: Statement, clears: bool | None) -> Iterator[Claim]:
    words, said = statement.words, predicate(reading, statement)
    pulse = statement.on("reset")
    is_meanwhile = pulse and (pulse.words.all("WHILE") or words.find("OCCASION STEP", "OCCASION BE high|ON"))
    if words.find(*_ITS_STEP) or (is_meanwhile and words.find("NOT .. LEARN|COMPUTE", "SKIP")):
        if fate := statement.main.find("SKIP", "COUNT|take"):
            is_taken = ("SKIP" in fate.tags) == statement.main.before(fate).is_denied
            told = f"a reset {'takes' if is_taken else 'drops'} its own step's data"
            yield Claim("state", words.span, told, partial(pulses.is_cleared, port, [], is_taken))
        return
    places = list(statement.subjects)
    if not places and words.all("WARMUP|WARM|COLD") and (warm := reading.names.flag("warm")):
        places = [each for each in [reading.names.place(warm.name, "out")] if each]
    if said and said.does in ("is", "is uniform") and places and isinstance(said.what, float):
        told = f"after a reset `{places[-1].name}` {said}"
        yield Claim("state", words.span, told, partial(pulses.leaves_at, port, places[-1], said))
        return
    # What it keeps may be something that no output shows, such as the configs.
    rest = statement.main.without(
        statement.main.all("KEEP|CLEAR|AFFECT|UNAFFECTED|GO_ON|NOT|BE|HAVE|do|on|BLOCK|at|all|DATA")
    )
    is_whole = words.all("MODEL|STORE|RESULT|LEARN|learned_weight|weights") or not rest
    # A block that reads a model does not own it.
    if (
        any(each.type == "bus" for each in reading.names.inputs)
        and words.all("model|learner|bus|fit")
        and not places
    ):
        return
    if clears is None or (words.all("CONFIG") and not places) or not (places or clears or is_whole):
        return
    if clears and words.all("both|all|everything|itself"):
        places = []
    what = ", ".join(f"`{each.name}`" for each in places) or "the state"
    test = (
        partial(pulses.is_cleared, port, places, True)
        if clears
        else partial(pulses.is_kept, port, places, setting=statement.setting)
    )
    yield Claim("state", words.span, f"a reset {'clears' if clears else 'keeps'} {what}", test)
    others = [each for each in reading.names.beside(places) if places and each.port == places[0].port]
    if clears and others and words.all("ONLY"):
        yield Claim("state", words.span, f"a reset clears only {what}", partial(pulses.is_kept, port, others))


def _timing(port: Place, words: Words) -> Claim | None:
    """That a reset acts a step late, or after its step's data has been taken."""
    late = words.find(
        f"{_ACTS}|apply .. one STEP late|later",
        f"{_ACTS}|apply|CLEAR .. ONLY? at|on|from|UNTIL next|following STEP",
        "RESET .. delay|defer|postpone .. STEP",
    )
    if late and (words.before(late) + late).is_denied == ("UNTIL" in late.tags):
        return Claim("state", late.span, "a reset acts a step late", partial(pulses.acts_late, port))
    last = words.find(
        "RESET .. apply|act|take|come|happen|occur|process|honour .. after ... LEARN|COUNT|STEP",
        "LEARN|COUNT .. first ... LATER .. RESET|CLEAR",
        "LEARN|COUNT .. first ... RESET|CLEAR .. LATER",
        "LEARN|COUNT .. and? ONLY? then .. RESET|CLEAR",
        "RESET ... after DATA BE|HAVE* LEARN|COUNT",
        "RESET .. at end of STEP",
        "DATA BE LEARN|COUNT before RESET|MODEL|BLOCK",
    )
    if last and not words.is_denied and not words.before(last).all("CLEAR"):
        return Claim(
            "state",
            last.span,
            "a reset drops its own step's data",
            partial(pulses.is_cleared, port, [], False),
        )
    return None


def _trigger(words: Words) -> tuple[Words, _Levels] | None:
    """What the sentence says sets a reset off."""
    held = words.find(
        "ONLY once",
        "single time",
        "KEEP ... high|ON|VALUE ... once",
        "KEEP .. high|ON .. NOT further|more|additional",
    )
    if found := words.find("EDGE|FALLING_EDGE") or held:
        falls = "FALLING_EDGE" in found.tags
        if words.before(found).find("NOT .. $") or words.before(found).find("RATHER .. $"):
            return found, [((1.0, 1.0, 1.0), True)] if not falls else [((1.0,), True)]
        return found, [((1.0,), not falls), ((1.0, 1.0, 1.0), False), ((1.0, 1.0, 0.0), falls)]
    if found := words.find("KEEP|high .. for VALUE NEXT? STEP"):
        return found, [((1.0,), found.all("VALUE").items[-1].meaning == 1)]
    if found := words.find("active low|high"):
        return found, [((1.0,), "high" in found.tags), ((0.0,), "low" in found.tags)]
    if found := words.find(
        "nonzero|non_zero", "other than VALUE", "anything but VALUE", "either sign", "BE NOT zero|0"
    ):
        return found, [((1.0,), True), ((-1.0,), True)]
    if found := words.find("threshold .. BE|of VALUE", "AT_LEAST VALUE", "VALUE AT_LEAST", "reach VALUE"):
        limit = found.all("VALUE").items[-1].meaning
        return found, [((limit,), True), ((limit - 1e-3,), False)]
    if found := words.find("VALUE AT_MOST", "AT_MOST VALUE"):
        return found, [((found.all("VALUE").items[0].meaning - each,), True) for each in (0, 1)]
    if found := words.find("exactly VALUE", "ONLY WHEN BLOCK|RESET BE VALUE", "ONLY DATA? of? VALUE on"):
        level = found.all("VALUE").items[-1].meaning
        return found, [((level,), True), ((level + 1,), False)]
    if found := words.find("between VALUE and VALUE"):
        return found, [((sum(each.meaning for each in found.all("VALUE")) / 2,), True)]
    if found := words.find("negative !NAME", "sign of RESET"):
        return found, [((-1.0,), True)]
    if found := words.find("ABOVE|BELOW VALUE !DATA|STEP|column", "positive"):
        side, limit = -1 if "BELOW" in found.tags else 1, found.items[-1].meaning or 0.0
        return found, [((limit + side * 1e-3,), True), ((limit,), False), ((limit - side,), False)]
    found = words.find("RESET DATA|BE|KEEP|GO|set|to|at|of* VALUE !STEP", "VALUE DATA? on|at|to|into RESET")
    found = Words() if found.all("VALUE").all("CLEAR") else found
    # In "resets Bias to 0" and "resets to 0", the value is not the input's.
    if (
        found
        and "'resets'" not in found.tags
        and not words.before(found).find("BE $", "OUT to|at? $", "GIVE|GO|KEEP to|at $")
    ):
        return found, [((found.all("VALUE").items[0].meaning,), True)]
    return None
