"""That a config or an input makes a difference or none, or that two choices are the same."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from blockproof.claims.contrasts import changes_it, gives_the_same, ignores
from blockproof.claims.events import Occasion
from blockproof.claims.gloss import Word, Words
from blockproof.claims.naming import named, outputs_in
from blockproof.claims.reading import Claim, Reading, decided, recogniser
from blockproof.claims.statements import VERBS, Statement, clauses, statements
from blockproof.claims.trials import REFUSALS
from blockproof.claims.vocabulary import Mention, Place
from blockproof.manifest import Config, display_shape

_NO_EFFECT = (
    "UNAFFECTED",
    "SAME|unchanged|process|consume|use|read ... WHATEVER",
    "WHATEVER ... SAME|unchanged",
    "BE ... ignore|disregard|overlook",
    "ignore|disregard",
    "leave|KEEP .. unchanged|untouched|intact|SAME|alone|as_it_be|as_they_be",
    "leav_…_alon|leav_…_intact|leav_…_untouch",
    "BE ONLY label|name|hint|annotation",
    "AFFECT ONLY? speed|performance|display|appearance",
    "SAME .. for|under|with EVERY value|choice|of* CONFIG",
    "do nothing",
    "play_no_role",
    "DIFFER|EVERY|changing .. CONFIG ... SAME",
)
# With no other words than these beside its names, a statement is about the outputs at large.
_FRAME = (
    f"{VERBS}|NAME|CHOICE|OCCASION|NOT|UNAFFECTED|WHATEVER|SAME|EVERY|ONLY|THAT|BLOCK|RESULT|MODEL|DATA|STEP|MORE|LESS|DIFFER|ON|OFF|"
    "CLASS|VALUE|AS_WELL|EVEN|bus|behaviour|behavior|coefficient|weight|choice|setting|config|option|parameter|what|which|of|on|to|"
    "in|by|for|and|or|,|way|valid|seed|either|also|still|always|how|whether|compatibility|otherwise|port|play|part|at|"
    "speed|performance|display|appearance|WHEN|kind|type|sort|real|ever|slightest|bit"
)


@recogniser((), needs="run")
def effects(reading: Reading) -> Iterator[Claim]:
    words = named(reading)
    if reading.sentence.section == REFUSALS:
        return
    same = words.find(
        "SAME $",
        "SAME .. as|to|thing|effect|RESULT|MODEL|OUT|behaviour|behavior|way|CONFIG|for",
        "NOT difference between",
    )
    if (
        same
        and not words.before(same).is_denied
        and not reading.is_about_another(same.span[1])
        and (alike := _alike(reading, words))
    ):
        chooser, values = alike
        told = f"{' and '.join(values)} give the same"
        yield Claim(
            "effect", same.span, told, partial(gives_the_same, chooser, values, outputs_in(words), {})
        )
        return
    cause: Config | Place | None = reading.own_config if words.find("^ it|this") else None
    acts = None
    for statement in statements(reading):
        actions = (word for each in statement.occasions if _is_an_action(each) for word in each.words)
        whole = statement.main + Words(actions if statement.is_own else ())
        is_carried = whole.find(f"^ THAT|NOT|ONLY|{VERBS}")
        cause = _cause(reading, statement, whole) or (cause if is_carried else None)
        # "It changes the cost, and never the label."
        is_elliptic = acts and whole.find("^ NOT OUT|RESULT") and not whole.all("AFFECT")
        acts = False if is_elliptic else _acts(statement.main)
        is_a_trend = whole.find("MORE|LESS ... MORE|LESS|SOONER|SLOWER")
        # In "they never change", nothing is being changed.
        has_no_object = statement.words.find("change|move|shift $")
        if cause and acts is not None and not (is_a_trend or has_no_object) and _is_general(statement):
            yield from _effect(reading, statement, whole, cause, acts)


def _is_an_action(occasion: Occasion) -> bool:
    """ "Turning Fit Bias off" can have an effect, but "with Fit Bias off" only says when."""
    return occasion.when == "setting" and not occasion.words.find("^ with|WHEN|WHILE|under|for|in")


def _acts(words: Words) -> bool | None:
    if found := words.find(*_NO_EFFECT):
        return words.before(found).is_denied and "WHATEVER" not in found.tags
    if words.find("NOT .. USE !for|by|to|as|in"):
        return False
    return not words.is_denied if words.find("AFFECT", "play .. part|role") else None


def _cause(reading: Reading, statement: Statement, words: Words) -> Config | Place | None:
    """A config that only gives the setting is no cause, if there is another."""
    for part in (statement.main, words):
        # A name that an output has too is more likely the effect.
        for word in sorted(
            part.all("CONFIG|IN"), key=lambda each: ("OUT" in each.tags, "CONFIG" not in each.tags)
        ):
            if config := word.meaning.config:
                return config if isinstance(config, Config) else None
            inputs = [
                each.meaning.place("in") for each in part.all("IN") if each.tags.isdisjoint(["OUT", "RESET"])
            ]
            if len(matrices := {each for each in inputs if each.type != "bus"}) == 1:
                return next(each for each in reading.names.places if each in matrices)
    # A part of a config's name will do as the subject: "the seed", "the rate".
    subject = words.before(Words(words.find("^ .. BE|HAVE|do|AFFECT|NOT").items[-1:]))
    loose = (each for each in reading.configs(loosely=True) if each.loose and not each.places)
    named = [each.config for each in loose if subject and each.end == subject.span[1]]
    return named[0] if named and not subject.all("CLASS") else None


def _is_general(statement: Statement) -> bool:
    """Whether it is said of every step, and of every value of the cause."""
    words = statement.main
    idle = ("WHILE LEARN $", "^ WHEN FLAG ON|GO", "^ TRAINED MODEL")
    whens = {each.when for each in statement.occasions if not each.words.find(*idle)}
    is_hedged = words.all("MAY|default|except|otherwise|other") or (
        words.all("VALUE") and not words.all("WHATEVER")
    )
    return whens <= {"setting", "every"} and not is_hedged


def _effect(
    reading: Reading, statement: Statement, words: Words, cause: Config | Place, acts: bool
) -> Iterator[Claim]:
    named_cause = Words([each for each in words.all("NAME") if _names(each, cause)][:1])
    timed = Words(word for each in statement.occasions for word in each.words if each.when != "setting")
    places = outputs_in(words.without(named_cause)) or outputs_in(timed)
    if not places and words.all("prediction|predict") and reading.names.results[0].type != "bus":
        places = (reading.names.results[0],)
    elif not places and isinstance(cause, Config) and words.after(named_cause).all("LEARN"):
        # What is learned is not when a flag turns.
        places = tuple(each for each in reading.names.beside([]) if each.field and each.type != "bool")
    setting = {name: value for name, value in statement.setting.items() if name != cause.name}
    what = ", ".join(f"`{each.name}`" for each in places) or "the outputs"
    # Any words may go with a config, as in "another valid Lambda", but an input's may pick out some of its values.
    verb = (
        words.after(named_cause).find("AFFECT|UNAFFECTED|USE|SKIP") if isinstance(cause, Config) else Words()
    )
    rest = words.without(words.after(named_cause).before(verb)) if verb else words
    # An output may have an adjective: "the posterior scores".
    rest = rest.without(Words(one for one, other in pairwise(rest) if "OUT" in other.tags))
    is_plain = len(rest.all(_FRAME)) == len(rest)
    others = reading.names.beside(places) if places else []
    is_only = words.find("ONLY .. AFFECT|OUT", "OUT ONLY") and not words.find("^ ONLY")
    if isinstance(cause, Place):
        if is_plain and not acts:
            told = f"`{cause.name}` makes no difference to {what}"
            yield Claim("effect", words.span, told, partial(ignores, cause, places, setting))
        elif is_plain and is_only and others:
            yield Claim(
                "effect",
                words.span,
                f"`{cause.name}` changes only {what}",
                partial(ignores, cause, others, setting),
            )
    elif not acts and (is_plain or places) and not words.all("port|type|order|present|there"):
        in_shape = bool(words.all("size|length|shape|width|dimension|number"))
        told = f"`{cause.name}` makes no difference to {'the shape of ' * in_shape}{what}"
        test = partial(gives_the_same, cause, cause.choices, places, setting, in_shape=in_shape)
        yield Claim("effect", words.span, told, test)
    elif acts and is_plain and not reading.own_config:
        for place in places:
            told = f"`{cause.name}` changes `{place.name}`"
            yield Claim("effect", words.span, told, partial(changes_it, cause, place, setting))
        if others and is_only:
            test = partial(gives_the_same, cause, cause.choices, others, setting)
            yield Claim("effect", words.span, f"`{cause.name}` changes only {what}", test)


def _names(word: Word, cause: Config | Place) -> bool:
    return isinstance(word.meaning, Mention) and cause in (word.meaning.config, *word.meaning.places)


@recogniser("transpos flip sideways reorient", needs="run")
def transposes(reading: Reading) -> Iterator[Claim]:
    for words in clauses(reading, named(reading), at_commas=False):
        configs = [each.meaning.config for each in words.all("CONFIG") if each.meaning.config.choices]
        verb = words.find("TRANSPOSE")
        if not (configs and verb) or words.is_denied:
            continue
        for word in words.all("IN|OUT"):
            place = word.meaning.place()
            if place.shapes and not place.field:
                turns = any(configs[0].name in each.when for each in place.port.other_shapes)
                actual = (
                    f"it stays {display_shape(place.shapes[0])}"
                    if not turns
                    else "its shape follows that config"
                )
                yield decided(
                    "effect", verb.span, f"`{configs[0].name}` transposes `{place.name}`", turns, actual
                )


def _alike(reading: Reading, words: Words) -> tuple[Config, list[str]] | None:
    """The choices of one config that it names, or all of them, as in "all three solvers"."""
    listed = list(reading.names.choices.named_in(reading.lower))
    for config in reading.block.configs:
        values = list(dict.fromkeys(each.value for each in listed if each.config == config))
        if len(values) > 1 and config.default not in ("on", "off") and not reading.body:
            return config, values
    for each in reading.configs(loosely=True):
        if (
            each.config
            and each.config.choices
            and words.within((0, each.start)).find("all|both|every|two|three .. $")
        ):
            return each.config, list(each.config.choices)
    return None
