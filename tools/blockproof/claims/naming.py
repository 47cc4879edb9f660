"""A sentence's words, with the block's own names marked among them."""

import re
from functools import lru_cache

from blockproof.claims.gloss import Words, words_of
from blockproof.claims.reading import Reading
from blockproof.claims.vocabulary import Mention, Place, Vocabulary
from blockproof.claims.wording import NUMBER, folded, lemma, number
from blockproof.manifest import Config

# A name that is also an everyday word keeps these of its senses, and is no longer a verb.
_NOUNS = frozenset(["RESET", "CLEAR", "WARMUP", "MODEL", "CLASS", "DATA", "STEP"])
_HEAD = re.compile(
    r"[^–—-]*[–—-] (?:the|an?|each \w+'s) (?:[\w']+ )??(\w+)(?=[,.:]| (?:of|for|that|in|so)\b)"
)
_TOO_GENERAL = frozenset(["DATA", "STEP", "RESULT", "MODEL", "CLASS", "VALUE", "BLOCK", "position", "number"])
_LEGEND = re.compile(
    rf"(?P<value>{NUMBER}) (?:for|means|indicates|signals|denotes|marks|stands for|on|during|=|when there is|when|if) "
    r"(?:an? )?(?:(?:confirmed|detected) )?(?P<word>[a-z]+)|"
    r"(?P<before>[a-z]+)(?: is| gives| as)(?: \w+ed (?:as|by|with))?(?: (?:a |"
    rf"the )?\w+)??(?: of)? (?=(?P<after>{NUMBER}))"
)


def legend(text: str) -> dict[str, tuple[float, tuple[int, int]]]:
    return {
        found["word"] or found["before"]: (number(found["value"] or found["after"]), found.span())
        for found in _LEGEND.finditer(text)
    }


def legend_of(names: Vocabulary, place: Place) -> dict[str, float]:
    """What a signal's own bullet says that its values mean: "0 for stable, 1 for a warning"."""
    found = legend(names.about(place).lower())
    return {word: value for word, (value, _) in found.items()} if len(found) > 1 else {}


@lru_cache(maxsize=4)
def _other_names(names: Vocabulary) -> list[tuple[str, str, object]]:
    """Patterns for a name in plain words, for the noun that opens an output's bullet, and for its codes."""
    found: list[tuple[str, str, object]] = []
    for place in (each for each in names.places if each.port.direction == "out"):
        parts = re.findall(r"[A-Z]?[a-z]+", place.name)
        head = _HEAD.match(folded(names.about(place)))
        if len(parts) > 1 and place.type != "bool":
            found.append((" ".join(parts).lower(), "OUT", Mention(0, 0, (place,), None)))
        if head and place.type not in ("bool", "bus") and _TOO_GENERAL.isdisjoint(words_of(head[1]).tags):
            found.append((head[1], "OUT", Mention(0, 0, (place,), None)))
        if place.field is None and "int" in place.type:
            found += [(word, "CODE", (place, value)) for word, value in legend_of(names, place).items()]
    for config in names.block.configs:
        meaning = Mention(0, 0, (), config)
        if config.name.endswith(("ize", "ise")):
            found.append((f"'{config.name[:-1].lower()}ing'", "CONFIG", meaning))
        if names.about(config).startswith(" – the seed"):
            found.append(("random? seed", "CONFIG", meaning))
    return found


@lru_cache(maxsize=4)
def named(reading: Reading) -> Words:
    """Without the label of a bullet that the sentence opens."""
    words = words_of(reading.lower).within((reading.body, len(reading.lower)))
    for mention in reading.mentions:
        words = _with_name(reading, words, mention)
    for choice in reading.choices:
        if (part := words.within(choice.span)) and not part.all("NAME|VALUE|CHOICE"):
            words = words.merged(part, part.tags | {"CHOICE"}, choice)
    # An everyday word is a choice too when it stands alone: "with greater, …".
    for choice in reading.names.choices.named_in(reading.lower) if words.find("^ with|under .. ,") else ():
        if (part := words.within(choice.span)).items == words.items[1:2] and words.after(part).find("^ ,"):
            words = words.merged(part, ["CHOICE"], choice) if not part.all("NAME|CHOICE") else words
    for pattern, tag, meaning in _other_names(reading.names):
        while (part := _free(words).find(pattern)) and not _is_a_verb(reading, part):
            words = words.merged(part, [tag, "NAME", lemma(pattern.split()[-1])], meaning)
    return words


def _free(words: Words) -> Words:
    return words.without(words.all("NAME|BEFORE"))


def _is_a_verb(reading: Reading, part: Words) -> bool:
    """ "This means", but "the means"."""
    return "'means'" in part.tags and not reading.lower.endswith(
        ("the ", "class ", "its ", "all "), 0, part.span[0]
    )


def _with_name(reading: Reading, words: Words, mention: Mention) -> Words:
    part = words.within((mention.start, mention.end))
    is_capital = reading.text[mention.start].isupper() and mention.start > 0
    is_inside = part.span[0] < mention.start or mention.end < part.span[1]
    if not part or (len(part) == 1 and is_inside and part.tags.isdisjoint(["RESET", "WARMUP"])):
        return words
    if not is_capital and len(part) == 1:
        is_adjective = "PAST" in part.tags and words.after(part).find("^ DATA|STEP|RESULT|RUN|STORE")
        if is_adjective or "MODEL" in part.tags:
            return words
    config = None if mention.loose else mention.config
    places = mention.places
    # Cost is the config and cost the port.
    if config and places and config.name != places[0].name:
        is_config = reading.text.startswith(config.name, mention.start)
        config, places = (config, ()) if is_config else (None, places)
    tags = {each.port.direction.upper() for each in places} | {
        "FLAG" for each in places if each.type == "bool"
    }
    if not (tags := tags | ({"CONFIG"} if config else set())):
        return words
    senses = {tag for tag in part.tags if len(part) == 1 and (tag in _NOUNS or not tag.isupper())}
    return words.merged(part, {*tags, *senses, "NAME"}, Mention(mention.start, mention.end, places, config))


def configs_in(words: Words) -> list[Config]:
    return [each.meaning.config for each in words.all("CONFIG")]


def outputs_in(words: Words) -> tuple[Place, ...]:
    """A field, if one is named, and not its whole port as well."""
    places: dict[Place, None] = dict.fromkeys(each.meaning.place("out") for each in words.all("OUT"))
    parts = [each for each in places if each.name != each.port.name]
    return tuple(
        each for each in places if each in parts or not any(each.port == other.port for other in parts)
    )
