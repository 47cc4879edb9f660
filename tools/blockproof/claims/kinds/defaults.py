"""Defaults in prose, against the manifest."""

import re
from collections.abc import Iterator, Sequence

from blockproof.claims.bench import judged, settled
from blockproof.claims.criteria import elements
from blockproof.claims.domains import ITEMS
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, decided, recogniser
from blockproof.claims.sentences import Span
from blockproof.claims.subjects import described_configs, name_stems
from blockproof.claims.wording import NUMBER, is_negated, number, phrases, shown, stem
from blockproof.manifest import Config
from blockproof.values import display_value, spells

_SETS = (
    r"(?:set|chang|specif|overrid|configur|told|tell|say|cho(?:o)?s|pick|giv|select|suppl|provid|touch|edit|alter|"
    r"ask|enter)\w*"
)
DEFAULT = phrases(
    r"(?<!'s )\bdefault(?:s|ing|ed)?\b|out[ -]of[ -]the[ -]box|off the shelf|preset|factory|"
    rf"(?:unless|until you) [\w ]{{0,30}}?\b{_SETS}|"
    r"(?:if|when) (?:\w+ ){0,3}(?:unset|unspecified|omitted)|"
    rf"(?:if|when|^with) (?:[\w ]{{0,20}}? )?(?:no|nothing|not|never|"
    rf"don't) [\w ]{{0,30}}?\b(?:{_SETS}(?<!ives)(?<!ets))\b(?! to)|"
    r"if you set nothing|(?:left|leave (?:\w+ ){1,4}?) ?(?:alone|unset|unchanged|untouched|blank|be\b|as it (?:is|"
    r"comes)|to itself)|"
    r"as (?:inserted|shipped|delivered|supplied|it comes)|(?:ships?|comes?) (?:with|set)|ships as|"
    r"pre-?(?:configured|filled|"
    r"selected)|"
    r"its own devices|an? (?:brand-new|new|fresh|untouched|unconfigured|just)(?:(?:ly)?[ -]\w+)? (?:block|"
    r"instance|copy)|"
    r"standard (?:value|setting|choice)|(?<=the )(?:stock|shipped)|"
    r"(?:when|as) (?:it is |the block is |you )?(?:first |newly |freshly )?(?:place|add|insert|drop|"
    r"create)(?:p?e?d)?\b|on insertion|"
    r"(?:initially|initial (?:value|setting) of|starts (?:out |off |life )?(?:at|as|set)|"
    r"to (?:begin|start) with)(?P<early>)"
)
_AUTOMATIC = Pattern(r"^(?:(?:with|under|at|on|left at|set to) (?:\w+ ){0,5}auto|(?:the |an )?automatic)\b")
_LITERAL = Pattern(rf'\[[^\[\]]*\]|""|{NUMBER}(?: ?%| per ?cent)?|\b(?:empty|auto|inf|infinity|nan)\b')
_IS_STATED = Pattern(
    r"(?: \w+){0,2}?(?: (?:is|are|of|equals|=|for|has|holds|lists|spans|covers)\b| ?[:,(=]|\.?$)"
)
_WORD = Pattern(
    r"(?:defaults to|default(?: \w+){0,3} is|is(?= [\w-]+ (?:by default|unless|out of the box))) ([a-z][\w-]*)"
    r"(?=\.?$| by default| unless| out of)"
)
_COUNT = Pattern(rf"\b(?P<count>{NUMBER}|a single)(?P<nouns>(?: (?!of|and|or|with)[a-z]+){{1,2}})")
_LONG = Pattern(r"\d \w+s (?:long|wide|deep)")
_Stated = tuple[Span, str]


@recogniser([DEFAULT])
def defaults(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    cue = DEFAULT.search(text)
    if (
        not cue
        or text.startswith("(the default)", cue.start() - 5)
        or reading.is_about_another(cue.start())
        or is_negated(text, cue.start())
    ):
        return
    read = [
        (config, stated) for config in _subjects(reading, cue) if (stated := _stated(reading, config, cue))
    ]
    if not read:
        return
    # Where the words could mean several configs, it is enough that they are right of one.
    config, (span, value, is_right) = next((each for each in read if each[1][2]), read[0])
    yield decided(
        "number",
        (min(span[0], cue.start()), max(span[1], cue.end())),
        f"`{config.name}` defaults to {value}",
        is_right,
        f"the default is `{display_value(config.default)}`",
        ("default", config.name),
        is_right or value,
    )


@recogniser([_AUTOMATIC])
def automatic(reading: Reading) -> Iterator[Claim]:
    """No run shows the rule behind "auto", but a sentence that gives it must keep to the numbers of the bullet."""
    found, figures = _AUTOMATIC.search(reading.lower), _figures(reading.lower)
    if not (found and figures) or reading.body:
        return
    meant = [*(each.config for each in reading.configs()), *described_configs(reading)]
    config = next((each for each in meant if each and each.default == "auto" and not each.choices), None)
    told = _figures(_bullet(reading, config)) if config else set()
    if config and told and told.isdisjoint(figures):
        wrong = judged(
            False,
            "its bullet under Parameters",
            f"the numbers there are {', '.join(map(shown, sorted(told)))}",
        )
        words = f"auto for `{config.name}` goes by {', '.join(map(shown, sorted(figures)))}"
        yield Claim("number", (0, len(reading.text)), words, settled(wrong))


def _figures(text: str) -> set[float]:
    return {number(each) for each in re.findall(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?:e-?\d+)?", text)}


def _bullet(reading: Reading, config: Config) -> str:
    return " ".join(each.text for each in reading.names.sentences if each.bullets[:1] == (config.name,))


def _subjects(reading: Reading, cue: re.Match[str]) -> list[Config]:
    if own := reading.own_config:
        return [own] * (cue["early"] is None)
    named = [each for each in reading.configs(loosely=True) if each.start >= reading.body]
    named = [each for each in named if not each.loose] or named
    # In "the default gain suits signals near 2", the number is not the default.
    follows = next((each for each in named if each.start == cue.end() + 1), None)
    if follows and cue[0] == "default" and not _IS_STATED.match(reading.lower, follows.end):
        return []
    # A signal starts at a bare value, where a config is so many observations long.
    is_of_a_config = named and (_LONG.search(reading.lower) or not (named[0].places or reading.places("out")))
    if cue["early"] is not None and not is_of_a_config:
        return []
    nearest = [
        each.config for each in sorted(named, key=lambda each: abs(each.start - cue.start())) if each.config
    ][:1]
    if nearest and not named[0].loose and _stated(reading, nearest[0], cue):
        return nearest
    if listed := [
        each for each in reading.block.configs if not each.choices and _in_its_schema(reading, each)
    ]:
        return listed
    if chosen := [each.config for each in reading.choices if each.span[0] >= reading.body]:
        return [each for each in nearest if each in chosen] or chosen[:1]
    if not (_LITERAL.search(reading.lower) or "default" in cue[0]):
        return nearest
    # A sentence on a signal gives that signal's value, or when it comes.
    is_of_a_signal = any(each.place("out") and not each.config for each in reading.mentions)
    return nearest + (
        [] if is_of_a_signal or reading.body or cue["early"] is not None else described_configs(reading)
    )


def _stated(reading: Reading, config: Config, cue: re.Match[str]) -> tuple[Span, str, bool] | None:
    """What is said of this config's default, and whether it is right."""
    if isinstance(config.default, list) and (listed := _of_a_list(reading, config)):
        return listed
    stated = _choices(reading, config) if config.choices else _literals(reading, config)
    if not stated:
        return None
    span, value = min(
        stated, key=lambda each: min(abs(each[0][0] - cue.end()), abs(cue.start() - each[0][1]) + 2)
    )
    return span, value, _spells(value, config.default)


def _choices(reading: Reading, config: Config) -> list[_Stated]:
    text, named = reading.lower, reading.configs()
    stated = [
        (each.span, each.value)
        for each in reading.names.choices.named_in(text, reading.body)
        if each.config == config
        and not any(m.start <= each.span[0] < m.end for m in named)
        and (
            config == reading.own_config
            or each in reading.choices
            or any(m.config == config for m in named)
            or _ends_clause(text, each.span[1])
        )
    ]
    if stated:
        return stated
    if any(each.config == config for each in named) and (word := _WORD.search(text, reading.body)):
        return [(word.span(1), word[1])]
    # "By default it does not shuffle."
    verb = next((each for each in re.finditer(r"\w+", text) if {stem(each[0])} == name_stems(config)), None)
    if (
        verb
        and set(config.choices) == {"on", "off"}
        and config.name not in reading.text
        and not reading.own_config
    ):
        return [(verb.span(), "off" if is_negated(text, verb.start()) else "on")]
    return []


def _in_its_schema(reading: Reading, config: Config) -> list[_Stated]:
    """A config that takes a name or a list of names has no choices, but its schema lists them."""
    enums = re.findall(r"'enum': \[(.*?)\]", repr(config.schema)) if isinstance(config.default, str) else []
    names = set(re.findall(r"'(\w+)'", "".join(enums))) - {"auto", "none"}
    return (
        [(each.span(), each[0]) for each in re.finditer(r"\w+", reading.lower) if each[0] in names]
        if names
        else []
    )


def _ends_clause(text: str, at: int) -> bool:
    return bool(re.match(r"[.,;]|$| (?:by|unless|out of|until)\b", text[at:]))


def _literals(reading: Reading, config: Config) -> list[_Stated]:
    text, default = reading.lower, config.default
    # Where the default is null, prose tells what stands in for it.
    if default is None:
        return []
    stated = [
        (found.span(), reading.text[slice(*found.span())]) for found in _LITERAL.finditer(text, reading.body)
    ]
    if isinstance(default, list) and len(default) > 1 and "[" not in text:
        stated = [each for each in stated if each[1] == "empty"]
    if isinstance(default, str) and default:
        stated += _in_its_schema(reading, config)
        stated += [(found.span(1), found[1]) for found in _WORD.finditer(text, reading.body)]
    if default in ("auto", []) and not reading.own_config:
        # Its bullet may say what the default stands for.
        told = _bullet(reading, config)
        if any(
            value in re.findall(r"[\w.-]*\w", told) and not _spells(value, default) for _, value in stated
        ):
            return []
    return stated


def _of_a_list(reading: Reading, config: Config) -> tuple[Span, str, bool] | None:
    """ "Two layers of ten units" counts its elements and gives one. "The labels 1, 2 and 3" gives them all."""
    text, values = reading.lower, elements(config.default)
    if "[" in text or not values:
        return None
    parts: list[tuple[Span, bool]] = []
    for found in _COUNT.finditer(text, reading.body):
        count = 1 if found["count"] == "a single" else number(found["count"])
        nouns = found["nouns"].split()
        if any(
            stem(each) in name_stems(config) or re.match(ITEMS, each + "s" * (count == 1)) for each in nouns
        ):
            parts.append((found.span(), count == len(values)))
        elif parts:
            parts.append((found.span(), count in values))
    counted = max((span[1] for span, _ in parts), default=reading.body)
    listed: Sequence[re.Match[str]] = list(re.compile(r"-?\d+(?:\.\d+)?").finditer(text, counted))
    if len(listed) > 1:
        whole = f"[{' '.join(each[0] for each in listed)}]"
        parts.append(((listed[0].start(), listed[-1].end()), spells(whole, config.default)))
    if not parts:
        return None
    span = (parts[0][0][0], parts[-1][0][1])
    return span, reading.text[slice(*span)], all(holds for _, holds in parts)


def _spells(text: str, value: object) -> bool:
    if text.lower() == "empty":
        return value in ([], "")
    if isinstance(value, list) and len(value) == 1:
        return spells(text, value) or _spells(text, value[0])
    found = re.fullmatch(rf"({NUMBER})( ?%| per ?cent)?", text.lower().replace("−", "-"))
    return spells(text, value) or bool(
        found and value in (number(found[1]), number(found[1]) / (100 if found[2] else 1))
    )
