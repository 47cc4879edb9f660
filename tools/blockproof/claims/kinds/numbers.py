"""Defaults and counts in prose, against the manifest."""

import re
from collections.abc import Iterator, Sequence

from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, decided, recogniser
from blockproof.claims.wording import NUMBER, is_negated, number, phrases
from blockproof.description.model import EXPORT
from blockproof.manifest import Config, Direction
from blockproof.values import display_value, spells

_DEFAULT = phrases(
    r"(?<!'s )\bdefault(?:s|ing|ed)?\b|out of the box|unless (?:you )?(?:set|chang|specif|overrid|"
    r"configur|told|say)\w*|"
    r"(?:if|when) (?:\w+ ){0,3}(?:left )?(?:unset|unspecified|omitted|not (?:set|given|specified))|"
    r"left (?:alone|unset|unchanged)|as (?:inserted|shipped)|(?:ships|comes) with|preset|factory|"
    r"(?:if|when) you (?:leave it (?:alone|be|as it is|blank)|set nothing)|pre-?(?:configured|filled|selected)|"
    r"a (?:new|fresh)(?:ly[ -]\w+)? (?:block|instance)|unless [\w ]{0,30}?(?:set|chosen|specified|given|selected|"
    r"changed|overridden)\b|(?:if|when) (?:no|nothing) [\w ]{0,30}?(?:specified|given|set|chosen|selected|supplied|"
    r"provided)|"
    r"(?:if|when) you (?:do not|don't) (?:set|specify|choose|change|give|pick|touch)|"
    r"(?:standard|stock|out-of-the-box) (?:value|setting|choice)|"
    r"(?:when|as) (?:it is |the block is )?(?:first )?(?:placed|added|inserted|dropped|created)|on insertion|"
    r"(?:is initially|initially set|initial (?:value|setting) of|starts (?:out |off )?(?:at|as)|"
    r"to (?:begin|start) with)(?P<early>)"
)
_LITERAL = Pattern(rf'\[[^\[\]]*\]|""|{NUMBER}|\bempty\b')
_IS_STATED = Pattern(r"(?: \w+)?(?: (?:is|are|of|equals|=|for|has)\b| ?[:,(=]|\.?$)")
_WORD = Pattern(
    r"(?:defaults to|default(?: \w+){0,2} is|is(?= [\w-]+ by default)) ([a-z][\w-]*)(?=\.?$| by default)"
)
_COUNT = Pattern(
    rf"(?P<count>{NUMBER}|\bno|\ba single|\ba pair of) (?P<sort>(?:(?:optional|required|mandatory|data|"
    r"signal|different|named|supported|export|code|possible|available|configurable|tunable|selectable|"
    r"built-in|bus|comparison|relational|loss|distinct|separate|top-level|target(?= language)|"
    r"[\w-]+(?= (?:method|option|mode|type|algorithm|scheme|design|function|test|choice|solver|detector|"
    r"learner)s\b)) )*)"
    r"(?P<noun>[a-z]+)(?P<ports> ports?| signals?)?\b"
)
_TALLY = Pattern(
    rf"(?:(?P<count>{NUMBER})-|^(?:its|the block's) (?:only|sole) )(?P<noun>input|output)\b|"
    r"\b(?P<label>input|output)(?:s|"
    rf" ports): (?P<value>{NUMBER})(?=[.,;]|$)"
)
_HAS = Pattern(
    r"^(?:only|just|exactly) $|\b(?:has|have|takes|accepts|exposes|provides|offers|needs|requires|produces|gives|"
    r"reads|drives|"
    r"expects|emits|returns|shows|with|its|there (?:is|are))\b(?: [\w,]+){0,6} $|^$|[:;] $|^(?:\w+ ){2,3}(?:and )?$|"
    r"^\w+ \w+, $"
)
_OF_A_BUS = Pattern(r"\b(?:bus|mdl)\b [a-z ]*$")
_OFFERS = Pattern("offer|support|choose|choice|select|availab|pick")
_CHOICES = (
    "choice",
    "option",
    "mode",
    "setting",
    "variant",
    "value",
    "alternative",
    "method",
    "algorithm",
    "type",
    "design",
    "scheme",
)


@recogniser(
    "leave nothing comes pre new fresh default box unless unset unspecified omitted left inserted ship "
    "preset factory given specified chosen selected supplied provided standard stock placed added dropped "
    "created insertion initial start begin you newly"
)
def defaults(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    cue = _DEFAULT.search(text)
    if (
        not cue
        or reading.is_about_another(cue.start())
        or text.startswith("(the default)", cue.start() - 5)
        or is_negated(text, cue.start())
    ):
        return
    named = [each for each in reading.configs(loosely=True) if each.start >= reading.body]
    named = [each for each in named if not each.loose] or named
    own = reading.own_config
    config = own or (min(named, key=lambda each: abs(each.start - cue.start())).config if named else None)
    # In "the default gain suits signals near 2", the number is not the default.
    follows = next((each for each in named if each.start == cue.end() + 1), None)
    if follows and cue[0] == "default" and not _IS_STATED.match(text, follows.end):
        return
    if cue["early"] is not None and not (
        named and not named[0].places and not own and not reading.places("out")
    ):
        return
    offered = list(reading.names.choices.named_in(text, reading.body))
    offered = [
        each for each in offered if not any(m.start <= each.span[0] < m.end and not m.loose for m in named)
    ]
    chosen = [each for each in offered if each.config == config]
    if not (chosen or (config and (own or not named[0].loose))):
        chosen = [each for each in reading.choices if each.span[0] >= reading.body]
    choices = [(each.config, (each.span, each.value)) for each in chosen]
    if choices:
        stated = choices
    elif config and not config.choices and config.default is not None:
        # Where the default is null, prose tells what stands in for it.
        stated = [
            (config, (found.span(), reading.text[slice(*found.span())]))
            for found in _LITERAL.finditer(text, reading.body)
        ]
        if isinstance(config.default, list) and len(config.default) > 1 and "[" not in text:
            # "The labels 1, 2 and 3"
            listed = list(re.finditer(r"-?\d+(?:\.\d+)?", text[reading.body :]))
            whole = f"[{' '.join(each[0] for each in listed)}]"
            stated = (
                [(config, (cue.span(), whole))]
                if len(listed) > 1
                else [each for each in stated if each[1][1] == "empty"]
            )
        if isinstance(config.default, str) and config.default:
            stated += [(config, (found.span(1), found[1])) for found in _WORD.finditer(text, reading.body)]
        if config.default in ("auto", []) and not own:
            # Its bullet may say what the default stands for.
            told = " ".join(
                each.text for each in reading.names.sentences if each.bullets[:1] == (config.name,)
            )
            stated = (
                stated if all(value not in re.findall(r"[\w.-]*\w", told) for _, (_, value) in stated) else []
            )
    elif config and (word := _WORD.search(text, reading.body)) and named and not named[0].loose:
        stated = [(config, (word.span(1), word[1]))] if config.choices else []
    else:
        return
    if stated:
        config, (span, value) = min(
            stated, key=lambda each: min(abs(each[1][0][0] - cue.end()), abs(cue.start() - each[1][0][1]) + 2)
        )
        is_right = _spells(value, config.default)
        span = (min(span[0], cue.start()), max(span[1], cue.end()))
        actual = f"the default is `{display_value(config.default)}`"
        yield decided(
            "number",
            span,
            f"`{config.name}` defaults to {value}",
            is_right,
            actual,
            ("default", config.name),
            is_right or value,
        )


def _spells(text: str, value: object) -> bool:
    if text.lower() == "empty":
        return value in ([], "")
    if isinstance(value, list) and len(value) == 1 and spells(text, value[0]):
        return True
    return spells(text, value) or bool(re.fullmatch(NUMBER, text.lower()) and number(text.lower()) == value)


@recogniser(
    "input output port parameter config field target language element entries choice option mode setting "
    "variant alternative two three four five six seven eight nine ten eleven twelve 2 3 4 5 6 7 8 9"
)
def counts(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    for tally in _TALLY.finditer(text, reading.body) if "put" in text else ():
        side: Direction = "in" if (tally["noun"] or tally["label"]) == "input" else "out"
        ports = [each for each in reading.block.ports if each.direction == side and not each.external]
        actual: Sequence[int] = [len(reading.block.ports_at_insert(side)), len(ports)]
        if not reading.is_about_another(tally.start()):
            holds = number(tally["count"] or tally["value"] or "1") in actual
            yield decided("number", tally.span(), tally[0], holds, f"there are {actual[0]} as inserted")
    for found in _COUNT.finditer(text, reading.body):
        count = {"no": 0.0, "a single": 1.0, "a pair of": 2.0}.get(found["count"])
        count = number(found["count"]) if count is None else count
        before = text[: found.start()]
        if re.search(
            r"(?:least|most|than|up to|first|last|of the|each|every|other|any|per|between|\bto|\bor) $",
            before,
        ) and not before.endswith("exports to "):
            continue
        if (
            (count < 2 and not (_HAS.search(before) and before))
            or reading.is_about_another(found.start())
            or is_negated(text, found.start())
        ):
            continue
        if actual := _counted(reading, found):
            yield decided(
                "number",
                found.span(),
                found[0],
                count in actual,
                f"there are {' or '.join(map(str, sorted(set(actual))))}",
            )


def _chooser(reading: Reading, noun: str, found: re.Match[str]) -> Config | None:
    """The config whose choices are counted in "seven metrics" or "three options"."""
    with_choices = [each for each in reading.block.configs if each.choices]
    words = [noun, *found["sort"].split()[-1:]]
    configs = [each for each in with_choices if any(word in each.name.lower().split() for word in words)]
    configs = configs or [
        each for each in with_choices if noun in _CHOICES and words[-1][:6] in each.name.lower() and words[1:]
    ]
    configs.sort(key=lambda each: each.name.lower() not in f"{found['sort']}{noun}")
    if not configs and found["noun"] != noun:
        configs = [each for each in with_choices if noun in reading.names.about(each).lower().split()[:3]]
    if not configs and noun in _CHOICES:
        named = (*(each.config for each in reading.configs(loosely=True)), reading.own_config)
        configs = [each for each in named if each and each.choices]
    return configs[0] if configs else None


def _counted(reading: Reading, found: re.Match[str]) -> Sequence[int]:
    """The counts that would be right."""
    block, noun, sort = reading.block, re.sub("(?<=ss)es$|(?<!s)s$", "", found["noun"]), found["sort"]
    if noun in ("input", "output", "port"):
        if (
            re.match(
                r" (?:\w+s\b(?<!has)(?<!is)|for each|of each|until|before|at|on|per|when|while)",
                reading.lower[found.end() :],
            )
            and not found["ports"]
        ):
            return ()
        if not _HAS.search(reading.lower[: found.start()]):
            return ()
        sides: dict[str, Direction | None] = {"input": "in", "output": "out", "port": None}
        ports = [each for each in block.ports if sides[noun] in (None, each.direction) and not each.external]
        optional, inserted = (
            sum(bool(each.enabled_when) for each in ports),
            len(block.ports_at_insert(sides[noun])),
        )
        set_up = len([each for each in block.ports_for(reading.setting, sides[noun]) if not each.external])
        return (
            [optional]
            if "optional" in sort
            else [inserted, set_up]
            if "required" in sort
            else [inserted, set_up, inserted + optional]
        )
    if noun in ("target", "language") and (
        "export" in reading.lower
        or "generat" in reading.lower
        or reading.sentence.section == EXPORT
        or noun == "language"
        or "targets" in found[0]
    ):
        return () if re.search(r"hardware|hdl", reading.lower[: found.end()]) else [len(block.exports)]
    if noun == "field" or (
        noun in ("signal", "element", "member", "entrie")
        and _OF_A_BUS.search(reading.lower, 0, found.start())
    ):
        return [len(bus.fields) for port in block.ports for bus in port.buses]
    if noun in ("element", "entrie", "value", "column", "number", "component") and not reading.own_config:
        signals = [*filter(None, [reading.own_place]), *reading.places(None, reading.body, found.start())]
        if signals:
            fixed = [shape for shape in signals[-1].shapes if all(isinstance(size, int) for size in shape)]
            return [int(shape[1]) * (1 if noun == "column" else int(shape[0])) for shape in fixed]
    if config := _chooser(reading, noun, found):
        is_an_output = reading.names.place(found["noun"], "out") and not _OFFERS.search(reading.lower)
        return () if is_an_output else [len(config.choices)]
    if noun in ("parameter", "config", "setting"):
        return [len(block.configs), len(block.configs) - bool(reading.names.sampling_time)]
    return ()
