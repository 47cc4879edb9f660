"""What a statement says that a signal does: has a value, copies another, holds, moves, or starts again."""

from dataclasses import dataclass, replace
from typing import Literal

from blockproof.claims.gloss import Words
from blockproof.claims.naming import outputs_in
from blockproof.claims.reading import Reading
from blockproof.claims.statements import VERBS, Statement
from blockproof.claims.vocabulary import Mention, Place
from blockproof.claims.wording import shown
from blockproof.manifest import Config

Does = Literal["is", "is uniform", "is random", "copies", "is the class", "holds", "is cleared"]

_GIVES = "BE|GIVE|GO|KEEP|HAVE|at|to|of|as|with|from|in"
_LINKS = (
    "EVERY|ONLY|BLOCK|OUT|RESULT|CLASS|OCCASION|NOT|always|field|element|exactly|still|constant|value|"
    "sentinel|placeholder|fixed|already|undefined|flat|plain|vector|matrix|full|back|out|up|dummy|default|"
    "neutral|identically|logical|boolean"
)
_ARITHMETIC = (
    "ABOVE|BELOW|AT_LEAST|AT_MOST|between|by|times|sum|sums|add|total|totals|average|divide|multiply|"
    "normalise|normalize|relative|close|near|toward|towards|count_up_to|position|index"
)
_AFTER_A_VALUE = (
    "OCCASION|EVERY|EVEN|LATER|WHATEVER|AGAIN|BE|,|and|for|on|in|at|as|by|to|with|from|value|everywhere|across|too|instead|"
    "vector|matrix|placeholder|sentinel|already|right|straight|there|here|out|state|apiece|"
    "AS_WELL|under|VALUE|forever|permanently|ONLY"
)


@dataclass(frozen=True)
class Predicate:
    """``what`` is a number, the signal or config that is copied, or which class: FIRST, LAST, MOST or LEAST."""

    does: Does
    words: Words
    denied: bool = False
    what: float | Place | Config | str | None = None

    def __str__(self) -> str:
        what = self.what
        if isinstance(what, str):
            said = f"is the {what.lower()} class"
        elif what is None:
            said = self.does
        else:
            said = f"{self.does} {shown(what) if isinstance(what, float) else f'`{what.name}`'}"
        denial = {"holds": "moves"}.get(said) or said.replace("is", "is not", 1).replace("copies", "is not")
        return denial if self.denied else said


def predicate(reading: Reading, statement: Statement) -> Predicate | None:
    words = statement.words
    if words.all("MAY|+|-|*|/|·|^") and not words.find("can NOT", "can ONLY", "can_predict"):
        return None
    said = _valued(statement) or _copied(reading, statement) or _picked(words)
    said = said or (None if words.find("COPY .. NAME") else _changed(statement.main))
    is_reversed = any(each.is_reversed for each in statement.occasions)
    return replace(said, denied=not said.denied) if said and is_reversed else said


def _valued(statement: Statement) -> Predicate | None:
    words = statement.words
    is_flag = bool(statement.subjects) and all(each.type == "bool" for each in statement.subjects)
    is_flag = is_flag and not words.all("VALUE|'sets'|'clears'")
    if able := words.find(
        "MODEL|BLOCK can_predict|able_to_predict ONLY|OCCASION", "MODEL|BLOCK BE able_to_predict"
    ):
        return Predicate("is", able, words.denies(able), 1.0)
    for each in words.all(
        "VALUE|UNIFORM|RANDOM|CODE" + "|ON|OFF" * is_flag + "|WARM|COLD" * (not statement.subjects)
    ):
        one = Words([each])
        before, after = words.before(one), words.after(one)
        is_led = before.find(f"{_GIVES} {_LINKS}* $") or (is_flag and "_" in "".join(each.tags))
        is_ended = (
            not after
            or after.find(f"^ {_AFTER_A_VALUE}")
            or (after.find("^ OUT|RESULT") and one.all("zero|0|nan|-1|inf"))
        )
        is_subject = after.find("^ BE .. GIVE", "^ for|on OUT", "^ come_out|appear") and not before.all("OUT")
        if "UNIFORM" in each.tags and not after.find("^ RANDOM|distribute"):
            return Predicate("is uniform", one, words.denies(one))
        if "RANDOM" in each.tags:
            if not before.all("BE|GIVE|GO|KEEP|HAVE"):
                continue
            return Predicate("is random", one, words.denies(one))
        if (
            (is_led and is_ended)
            or before.find("make|turn MODEL|BLOCK $")
            or is_subject
            or (is_ended and before.find("^ OCCASION|,* $") and after)
        ):
            if (
                after.find("^ to|and|or VALUE $")
                or words.since_comma(one).all(_ARITHMETIC)
                or before.find("compare .. with|to")
            ):
                return None
            return Predicate("is", one, words.denies(one), _value(one))
    return None


def _value(one: Words) -> float:
    [word] = one
    if isinstance(word.meaning, tuple):
        return float(word.meaning[1])
    return word.meaning if isinstance(word.meaning, float) else float(not one.all("OFF|COLD|zeros"))


def _copied(reading: Reading, statement: Statement) -> Predicate | None:
    words, names = statement.words, reading.names
    inputs = [each for each in names.inputs if not each.port.enabled_when]
    source = "IN|CONFIG|input"
    lead = "first|NOW|own|exactly|ONLY|BLOCK|OCCASION|value|of|from|to|as|by|whatever|BE|on|at"
    more = "of|BE|HAVE|GIVE|plus|minus|times|from|that|DATA"
    found = words.find(
        f"COPY {lead}* {source}|OUT",
        f"BE|GIVE|KEEP {lead}* !OUT {source} DATA|itself|unchanged|as_it_was? !{more}",
        "IN|input .. COPY",
    )
    if (
        len(inputs) == 1
        and not found
        and (passed := words.find("pass_through|pass_…_through|straight_through|go_through"))
    ):
        return Predicate("copies", passed, words.denies(passed), inputs[0])
    if not found or words.all("PAST|late|delay|NEXT"):
        return None
    word = found.all(f"{source}|OUT").items[-1 if "COPY" in found.items[0].tags else 0]
    if not isinstance(word.meaning, Mention):
        what: Place | Config | None = inputs[0] if len(inputs) == 1 else None
    else:
        config = word.meaning.config
        what = word.meaning.place() or (config if config and type(config.default) in (int, float) else None)
    if what is None or (isinstance(what, Place) and what.type not in ("double", "any")):
        return None
    return Predicate("copies", Words([word]), words.denies(found), what)


def _picked(words: Words) -> Predicate | None:
    found = words.find(
        "FIRST|LAST listed|entry|element|one|of|in|label|name* CLASS",
        "CLASS that|BE|listed|come* FIRST|LAST",
        "CLASS with|whose|of|that|HAVE* MOST|LEAST prior",
        "CLASS whose prior BE MOST|LEAST",
    )
    which = next((each for each in ("FIRST", "LAST", "MOST", "LEAST") if each in found.tags), None)
    return Predicate("is the class", found, words.denies(found), which) if which else None


def _changed(words: Words) -> Predicate | None:
    """Whatever is said to move does not hold. "Keeps changing" moves, and "stops changing" holds."""
    if found := words.find("fresh|new|another|AGAIN WARMUP", "WARMUP ... AGAIN|repeat", "'resets'"):
        return Predicate("is cleared", found, words.denies(found))
    if found := words.find(
        "KEEP|GO_ON|still to|on? MOVE|LEARN|count",
        "FREQUENCY",
        "rare|rarer|common|commoner|frequent CLASS",
        "REAL OUT|RESULT|value|number",
        "BE REAL $",
        "BE still|EVEN? COMPUTE|fitted|count|use $",
        "BLOCK|MODEL can? COMPUTE|can_predict $",
        "LEARN|COMPUTE ONLY? START|happen|occur",
    ):
        return Predicate("holds", found, not words.denies(found))
    if found := words.find("NOT .. COMPUTE|prediction", "NOT RESULT BE|GIVE"):
        return Predicate("holds", found)
    if found := words.find("stop|cease|quit|halt MOVE|LEARN|count", "MOVE|LEARN BE? stop|cease|halt|OVER"):
        return Predicate("holds", found, words.denies(found))
    if found := words.find("GIVE|BE PAST RESULT|value|OUT", "GIVE|BE whatever|what .. PAST|EARLIER"):
        return Predicate("holds", found, words.denies(found))
    verbs = words.all("KEEP|STILL|GO_ON|CLEAR|MOVE|LEARN")
    verbs = verbs.without(verbs.all("NAME|MODEL")) or verbs.all("RESET")
    # "Keeps nothing", and "leaves it cleared".
    if not (found := verbs.find("CLEAR !KEEP", "KEEP|STILL|GO_ON|CLEAR|MOVE|LEARN")):
        return None
    denied = words.denies(found) != bool(words.after(found).find("^ nothing|none|no"))
    if "CLEAR" in found.tags:
        return Predicate("is cleared", found, denied)
    return Predicate("holds", found, denied == bool(found.all("KEEP|STILL|GO_ON")))


def subjects(reading: Reading, statement: Statement, said: Predicate) -> tuple[Place, ...]:
    """The outputs of which it is said. "The output" and "it" mean the block's results, and "the model" its bus."""
    names, words = reading.names, statement.words.without(said.words)
    near = words.after(said.words).find("^ for|on|in EVERY? OUT") if said.does == "is" else Words()
    places = outputs_in(near) or outputs_in(words.before(said.words)) or outputs_in(words)
    if places := places or (() if said.does == "copies" and "OUT" in said.words.tags else statement.subjects):
        return places
    if code := said.words.all("CODE"):
        return (code.items[0].meaning[0],)
    if said.does == "is" and said.words.all("WARM|COLD|TRAINED"):
        flag = names.flag("predict" if "TRAINED" in said.words.tags else "warm")
        return (shown_flag,) if flag and (shown_flag := names.place(flag.name, "out")) else ()
    for occasion in statement.occasions:
        if occasion.when == "setting" and (places := outputs_in(occasion.words)):
            return places
    if own := reading.own_place:
        return (own,) if own.port.direction == "out" and "MODEL" not in words.tags else ()
    if reading.own_config and "RESULT" not in words.tags:
        return ()
    buses = tuple(each for each in names.results if each.type in ("bus", "any"))
    if words.all("field") or (
        buses and buses[0].type == "bus" and not isinstance(said.what, float) and words.all("MODEL|bus|BLOCK")
    ):
        return buses
    verb = words.find(VERBS)
    head = (words.before(verb) if verb else words).without(
        words.all("OCCASION|,|NOT|EVERY|ONLY|LATER|and|also|still|always|already")
    )
    is_general = len(
        head.all(
            "BLOCK|THAT|DATA|memory|buffer|register|compare|comparison|placeholder|sentinel|of|with|that|in|any"
        )
    ) == len(head)
    if said.does in ("holds", "is cleared") and (words.all("MODEL|COMPUTE|prediction") or is_general):
        return tuple(Place(port) for port in names.block.ports_for(None, "out"))
    is_given = "GIVE" in words.without(words.all("OCCASION")).tags
    if (
        words.all("RESULT")
        or is_general
        or (is_given and head.all("MODEL"))
        or any("RESULT" in each.words.tags for each in statement.occasions)
    ):
        return tuple(each for each in names.results if each.type != "bus")
    return ()
