"""A sentence as a recogniser meets it, and the claims that a recogniser makes of it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any, Literal

from blockproof.claims.bench import Bench, Judgement, Probe, judged, settled
from blockproof.claims.choices import Choice
from blockproof.claims.patterns import Pattern, cue_bits
from blockproof.claims.sentences import Sentence, Span
from blockproof.claims.terms import meaning
from blockproof.claims.verdicts import Kind
from blockproof.claims.vocabulary import Mention, Place, Vocabulary
from blockproof.claims.wording import NUMBER, folded, number
from blockproof.description.model import BRIDGE, PARAMETERS, PORTS
from blockproof.manifest import Config, Direction, Term

_ELSEWHERE = Pattern(
    r"\b(?:(?:simulink|matlab)'s|in (?:simulink|matlab)|objects?|external|would|were it|if it were|used to|"
    r"unlike(?![^,;]*, (?:it|this|the block)\b)|"
    r"(?:upstream|downstream|other|another|that) blocks?|blocks? (?:upstream|downstream))\b"
)
_NAMED_BLOCK = Pattern(
    r"\b(?!The\b|This\b|An?\b|Each\b|Every\b)([A-Z]\w+) block(?:'s \w+)? (?:is|has|keeps|holds|takes|starts)\b"
)
_SET_TO = re.compile(r" ?(?:is |are |=|set |to |switched |turned |at |of )* ?[\"'“]?([\w<>=~-]+)")
_ITSELF = Pattern(r"(?:when|if|while|with) (?:it is |it's |this is |set to |switched |turned )*(\w+)")
_LEAD_IN = re.compile(r"\s*(?:\([^()]*\))?\s*[-–—:]?\s*")
_SWITCHES = {"enabled": "on", "disabled": "off"}
_EVERYDAY = frozenset(
    re.findall(
        r"\w+",
        "none auto rows columns keep true false mean zero hold off less greater linear kernel constant binary "
        "continuous zeros ones sign exp log matlab sum max min abs all any one add votes",
    )
)
_CHOOSING = re.compile(r"(?:^(?:with|under|for)|choos\w+|select\w*|pick\w*)(?: the)? $")
_GIVEN = Pattern(
    rf" (?:is |at |of |= |set to |left )+(?:(?P<number>{NUMBER})(?=[,;]| and)|empty|unset|alone|its default)"
)
_LEFT = re.compile(r"\b(?:empty|no|(?:without|absent|lacking)(?: an?y?)?|default) $")
_OWNED = re.compile(r"\b(?:of|from) (?:\w+ ){1,4}$")
_JUST_AFTER = re.compile(r" ?(?:is |are |=|set |to |switched |turned |at |of )* ?[\"'“]?")
_CONDITION = Pattern(
    r"\b(?:when(?:ever)?|if|unless|until|till|before|while|during|once|after|except|otherwise|"
    r"without(?! (?:any )?(?:delay|change|modif|round))|where|"
    r"initially|at first|^absent|^lacking|^assuming|^given|^provided|as long as|by default|^with|^for(?! (?:each|"
    r"every|all))|^under|^in (?:a|an)|"
    r"(?<=[a-z] )for (?:an?|binary|two))\b"
)
_USUAL = Pattern(
    r"without|absent|lacking|by default|(?:(?<=exactly )|(?<=only )|(?<=precisely )|(?<= [01] )(?=.* (?:otherwise|"
    r"elsewhere)))(?:wh|if)|"
    r"otherwise|where \w+ (?:is|are|being) the|for (?:an?|each|every) (?:\w+ )?(?:observation|row)|"
    r"(?:when|if|while|once|after|as long as|with|for|under)\w* (?:"
    r"(?:no|unit|equal|(?:the |its )?default\w*)\b|[\w ]*? (?:is|are) (?:off|none|not (?:used|set|chosen|applied))\b|"
    r"(?:(?!not|cannot)[\w-]+ ){0,4}(?:can predict|able to predict|(?:warm|trained|fitted|ready|warmed up)\b))"
)


@dataclass(frozen=True)
class Claim:
    """``test`` gives a judgement at once, or a probe that needs the running block.

    Two claims with one ``topic`` and different stances contradict each other.
    """

    kind: Kind
    span: Span
    reading: str
    test: Callable[[Bench], Judgement | Probe]
    topic: Hashable = None
    stance: Hashable = None


def decided(
    kind: Kind,
    span: Span,
    words: str,
    holds: bool,
    actual: str,
    topic: Hashable = None,
    stance: Hashable = None,
) -> Claim:
    """A claim that the manifest settles."""
    return Claim(kind, span, words, settled(judged(holds, "the manifest", actual)), topic, stance)


class Reading:
    """``lower`` is the folded text. ``earlier`` is the sentence before, if it is in the same bullet or section."""

    def __init__(self, names: Vocabulary, sentence: Sentence, earlier: Sentence | None = None) -> None:
        self.names = names
        self.block = names.block
        self.sentence = sentence
        self.text = sentence.text
        self.lower = folded(sentence.text)
        self._earlier = earlier

    @cached_property
    def earlier(self) -> "Reading | None":
        before, now = self._earlier, self.sentence
        is_near = before and (before.part, before.section, before.bullets) == (
            now.part,
            now.section,
            now.bullets,
        )
        return Reading(self.names, before) if before and is_near and not now.leads else None

    @cached_property
    def mentions(self) -> list[Mention]:
        return self.names.mentions(self.text, self.lower)

    def places(
        self, direction: Direction | None = None, start: int = 0, end: int | None = None
    ) -> list[Place]:
        found = (
            each.place(direction)
            for each in self.mentions
            if each.start >= start and (end is None or each.end <= end)
        )
        return [place for place in found if place]

    def configs(self, *, loosely: bool = False) -> list[Mention]:
        return [each for each in self.mentions if each.config and (loosely or not each.loose)]

    @property
    def own_config(self) -> Config | None:
        """The config whose bullet this is in."""
        sentence = self.sentence
        return (
            self.names.configs.get(sentence.bullets[0])
            if sentence.section == PARAMETERS and sentence.bullets
            else None
        )

    @property
    def own_place(self) -> Place | None:
        """The signal whose bullet this is in."""
        bullets = self.sentence.bullets
        return self.names.place(bullets[-1]) if bullets and self.sentence.section != PARAMETERS else None

    @cached_property
    def body(self) -> int:
        """Where the sentence proper begins, after the label of a port or a config."""
        if not (self.sentence.leads and self.sentence.section in (PORTS, PARAMETERS)):
            return 0
        label = self.sentence.bullets[-1]
        lead_in = _LEAD_IN.match(self.text, len(label))
        return lead_in.end() if lead_in else 0

    @cached_property
    def choices(self) -> list[Choice]:
        """An everyday word counts only after its config's name, and one that several offer only with it."""
        found = [
            each
            for each in self.names.choices.named_in(self.lower)
            if not any(m.start <= each.span[0] < m.end and not m.loose for m in self.configs())
        ]
        offers = Counter(each.span for each in found)

        def is_meant(choice: Choice) -> bool:
            ends = [each.end for each in self.configs(loosely=True) if each.config == choice.config]
            if choice.value.lower() in _EVERYDAY or not choice.value[:3].isalpha() or len(choice.value) < 3:
                if not choice.value[0].isalpha() and _CHOOSING.search(self.lower, 0, choice.span[0]):
                    return True
                if self.lower[choice.span[0] - 1 : choice.span[0]].isalpha():
                    return False
                return any(_JUST_AFTER.fullmatch(self.lower, end, choice.span[0]) for end in ends) or (
                    any(end - choice.span[1] - 1 == len(choice.config.name) for end in ends)
                )
            return offers[choice.span] == 1 or bool(ends)

        return list(filter(is_meant, found))

    @property
    def chosen_result(self) -> str | None:
        """What the choices that it speaks of are formulas for."""
        return next(filter(None, (self.result_of(self.names.configs[name]) for name in self.setting)), None)

    def result_of(self, config: Config) -> str | None:
        """The term or output that a config's bullet names, or else the only output."""
        names = self.names
        for word in re.findall(r"\w+", names.about(config)):
            found = meaning(names, word)
            if isinstance(found, Term) or (isinstance(found, Place) and found.port.direction == "out"):
                return str(word)
        return names.results[0].name if len(names.results) == 1 else None

    @cached_property
    def is_conditional(self) -> bool:
        """Whether it speaks of some steps or settings only, other than those of ``setting``."""
        conditions = _CONDITION.findall(self.lower)
        return len(conditions) > (
            bool(self.setting) and conditions[:1] not in (["until"], ["before"], ["unless"])
        )

    @property
    def proviso(self) -> str:
        return self.lower if self.is_conditional or re.search(r"^un\w+ed,|default", self.lower) else ""

    def is_plain(self, position: int) -> bool:
        """Whether what is said at ``position`` is said of this block, at all times."""
        return not (self.is_conditional or self.is_about_another(position))

    def is_usual(self, position: int) -> bool:
        """As `is_plain`, but for conditions that an ordinary run meets: "once it is warm", "with no transform"."""
        text = self.lower
        unusual = [each for each in _CONDITION.finditer(text) if not _USUAL.match(text, each.start())]
        is_setting = len(unusual) == 1 and self.setting and unusual[0][0] not in ("until", "before", "unless")
        return not (self.is_about_another(position) or (unusual and not is_setting))

    @cached_property
    def setting(self) -> dict[str, Any]:
        """The choices under which it speaks: its bullet's, and those that it names."""
        values: dict[str, set[str]] = {}
        for choice in self.choices:
            values.setdefault(choice.config.name, set()).add(choice.value)
        chosen: dict[str, Any] = {name: min(named) for name, named in values.items() if len(named) == 1}
        said = [(each.config, _SET_TO.match(self.lower, each.end)) for each in self.configs()]
        for each, found in (*said, (self.own_config, _ITSELF.search(self.lower))):
            if each and found:
                word = _SWITCHES.get(found[1], found[1])
                chosen.update((each.name, choice) for choice in each.choices if choice.lower() == word)
        if (own := self.own_config) and self.sentence.bullets[-1] in own.choices:
            chosen[own.name] = self.sentence.bullets[-1]
        return chosen

    @cached_property
    def supposed(self) -> dict[str, Any]:
        """``setting``, with what a condition says of other configs: "with an empty Cost", "if Gain is 2"."""
        values = {}
        for each in self.configs() if self.is_conditional else ():
            if (
                (config := each.config)
                and not config.choices
                and _CONDITION.search(self.lower, 0, each.start)
            ):
                given = _GIVEN.match(self.lower, each.end)
                if given and given["number"]:
                    values[config.name] = (
                        int(value) if (value := number(given["number"])).is_integer() else value
                    )
                elif given or _LEFT.search(self.lower, 0, each.start):
                    values[config.name] = config.default
        return values | self.setting

    def is_about_another(self, position: int) -> bool:
        """Whether what is said at ``position`` may be said of something other than this block."""
        start = self.lower.rfind(";", 0, position) + 1
        named = " block" in self.text and _NAMED_BLOCK.search(self.text, start, position + 8)
        return bool(
            self.sentence.section == BRIDGE
            or _ELSEWHERE.search(self.lower, start, position)
            or (
                named and named[1] not in self.block.title and not _OWNED.search(self.lower, 0, named.start())
            )
        )


# What can settle its claims: the manifest; only a run; or a run, or else a contradiction with the banner.
Needs = Literal["manifest", "run", "run or banner"]


@dataclass(frozen=True, eq=False)
class Recogniser:
    """It is shown only the sentences that meet one of its ``cues``, or stand in one of its ``sections``."""

    read: Callable[[Reading], Iterable[Claim]]
    cues: tuple[str | Pattern, ...]
    sections: tuple[str, ...]
    needs: Needs

    @cached_property
    def bits(self) -> int:
        each = [cue_bits(cue) if isinstance(cue, str) else cue.bits for cue in self.cues]
        return reduce(or_, each) if each else -1


RECOGNISERS: list[Recogniser] = []


def behavioural(
    plain_cues: str | Sequence[str],
) -> Callable[[Callable[[Reading], Iterable[Claim]]], Recogniser]:
    """It reads every sentence of a block that can run. Otherwise, for speed, only those in the plainest words."""

    def register(read: Callable[[Reading], Iterable[Claim]]) -> Recogniser:
        recogniser(plain_cues, needs="run or banner")(read)
        return recogniser((), needs="run")(read)

    return register


def recogniser(
    cues: str | Sequence[str | Pattern], *sections: str, needs: Needs = "manifest"
) -> Callable[[Callable[[Reading], Iterable[Claim]]], Recogniser]:
    """A cue is a pattern that may match, or words as `cue_bits` takes them. With none, every sentence is read."""

    def register(read: Callable[[Reading], Iterable[Claim]]) -> Recogniser:
        RECOGNISERS.append(
            Recogniser(read, (cues,) if isinstance(cues, str) else tuple(cues), sections, needs)
        )
        return RECOGNISERS[-1]

    return register
