"""The names by which a block's text can speak of its signals and configs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from blockproof.claims.choices import Choices
from blockproof.claims.sentences import Sentence
from blockproof.claims.wording import folded
from blockproof.description.model import PARAMETERS, PORTS
from blockproof.manifest import Block, Config, Direction, Port, Shape

# What people call an input, by the word that its own bullet would use.
_NOUNS = {
    "predictor": ("predictor", "feature"),
    "feature": ("predictor", "feature"),
    "label": ("label", "class label", "labelled", "labeled", "response"),
    "response": ("response", "target value"),
    "weight": ("weight",),
}
# And an output, by the word that opens its bullet.
_RESULTS = {
    "intercept": ("intercept",),
    "coefficient": ("coefficient",),
    "predicted response": ("predicted response", "predicted value", "prediction"),
}
_RESULT = re.compile(rf"[^–—-]*[–—-] (?:the|an?) ({'|'.join(_RESULTS)})")
_NOUN = re.compile("|".join(_NOUNS))
_SAMPLING = re.compile(r"sampl(?:e|ing)[ _]?(?:time|period|interval)", re.IGNORECASE)
_RESET = re.compile(r"reset|rst|restart|clear", re.IGNORECASE)
_ENABLE = re.compile(r"enabled?|en|gate", re.IGNORECASE)
_ONLY_FOR = re.compile(r"(?:^\W*|, |only )(?:for|with|under) (?:an? |the )?$")
_TOKEN = re.compile(r"\w+")
_VAGUE = frozenset(
    ["show", "input", "output", "value", "values", "time", "names", "model", "signal", "signals"]
)


@dataclass(frozen=True)
class Place:
    """A port, a field of its bus, or one of its named elements."""

    port: Port
    field: str | None = None
    element: int | None = None

    def __hash__(self) -> int:
        return hash((self.port.name, self.field, self.element))

    @property
    def name(self) -> str:
        return self.field or (self.port.name if self.element is None else self.port.elements[self.element])

    @property
    def path(self) -> str:
        return f"{self.port.name}.{self.field}" if self.field else self.port.name

    @property
    def type(self) -> str:
        fields = (each.type for bus in self.port.buses for each in bus.fields if each.name == self.field)
        return next(fields, self.port.type)

    @property
    def shapes(self) -> list[Shape]:
        if self.field:
            return [each.shape for bus in self.port.buses for each in bus.fields if each.name == self.field]
        if self.element is not None:
            return [(1, 1)]
        return (
            [self.port.shape, *(other.shape for other in self.port.other_shapes)] if self.port.shape else []
        )


@dataclass(frozen=True)
class Mention:
    """A name in a sentence, with all that it can mean. It is ``loose`` when it is only part of a config's name."""

    start: int
    end: int
    places: tuple[Place, ...]
    config: Config | None
    loose: bool = False

    def place(self, direction: Direction | None = None) -> Place | None:
        return next((each for each in self.places if direction in (None, each.port.direction)), None)


class Vocabulary:
    def __init__(self, block: Block, sentences: Sequence[Sentence]) -> None:
        self.block = block
        self.sentences = sentences
        self.configs = {config.name: config for config in block.configs}

    @cached_property
    def places(self) -> list[Place]:
        """Outputs first, so that a name which both sides have means the output."""
        ports = sorted(self.block.ports, key=lambda port: port.direction == "in")
        return [place for port in ports for place in _places_of(port)]

    @cached_property
    def inputs(self) -> list[Place]:
        return [Place(port) for port in self.block.ports if port.direction == "in"]

    @cached_property
    def results(self) -> list[Place]:
        """What "the output" means: the outputs as inserted, without the flags if there are others."""
        outputs = [Place(port) for port in self.block.ports_for(None, "out")]
        return [each for each in outputs if each.type != "bool"] or outputs

    @cached_property
    def sampling_time(self) -> Config | None:
        return next((config for config in self.block.configs if _SAMPLING.match(config.name)), None)

    @cached_property
    def reset(self) -> Place | None:
        return next((each for each in self.inputs if _RESET.fullmatch(each.name)), None)

    @cached_property
    def enable(self) -> Place | None:
        return next((each for each in self.inputs if _ENABLE.fullmatch(each.name)), None)

    def beside(self, places: Sequence[Place]) -> list[Place]:
        """The outputs that neither are these, nor hold them, nor are held by them."""
        ports = {each.port.name for each in places}
        whole = {each.port.name for each in places if each.name == each.port.name}
        return [
            each
            for each in self.places
            if each.port.direction == "out" and each not in places
            if each.port.name not in (ports if each.name == each.port.name else whole)
        ]

    def flag(self, word: str) -> Place | None:
        """The true-or-false signal with this word in its name: one that comes in, if there is a choice."""
        flags = [each for each in self.places if word in each.name.lower() and each.type == "bool"]
        return min(flags, key=lambda each: each.port.direction, default=None)

    def place(self, name: str, direction: Direction | None = None) -> Place | None:
        named = (
            each
            for each in self.places
            if name in (each.name, each.path) and (each.element is None or name == each.name)
        )
        return next((each for each in named if direction in (None, each.port.direction)), None)

    @cached_property
    def _leads(self) -> dict[tuple[str, str], Sentence]:
        leads = [each for each in self.sentences if each.leads]
        fields = {(each.section, each.bullets[-1]): each for each in leads if each.section == PORTS}
        return fields | {(each.section, each.bullets[0]): each for each in leads if len(each.bullets) == 1}

    @cached_property
    def choices(self) -> Choices:
        return Choices(self.block.configs)

    def about(self, named: Config | Place) -> str:
        """The sentence that opens its bullet, without the label."""
        lead = self._leads.get((PARAMETERS if isinstance(named, Config) else PORTS, named.name))
        return lead.text[len(named.name) :] if lead else ""

    def setting_for(self, config: Config) -> dict[str, str]:
        """The choices under which its bullet says that it applies: "for sgd and asgd, the first step size"."""
        text = folded(self.about(config))
        named = [each for each in self.choices.named_in(text) if each.config != config]
        return {
            each.config.name: each.value
            for each in named
            if _ONLY_FOR.search(text, 0, each.span[0])
            and not any(other.value == each.config.default for other in named)
        }

    def _nouns(self) -> Iterator[tuple[str, Place]]:
        for place in self.inputs:
            lead = self._leads.get((PORTS, place.name))
            if place.type == "bus":
                yield "bus", place
            elif lead and (found := _NOUN.search(lead.text)):
                yield from ((noun, place) for noun in _NOUNS[found[0]])
        for sentence in self.sentences:
            if sentence.leads and sentence.section == PORTS and (found := _RESULT.match(sentence.text)):
                result = self.place(sentence.bullets[-1], "out")
                yield from ((noun, result) for noun in _RESULTS[found[1]] if result)

    def _short_names(self) -> Iterator[tuple[str, Config]]:
        """ "window size" and "warm-up" for configs with longer names, where only one config could be meant."""
        parts = [(part, config) for config in self.block.configs for part in _parts(config.name)]
        uses = Counter(part for part, _ in parts)
        return ((part, config) for part, config in parts if uses[part] == 1 and part not in _VAGUE)

    @cached_property
    def _index(self) -> dict[str, list[tuple[str, Mention]]]:
        """By first word, the longest first."""
        places: dict[str, list[Place]] = {}
        for name, place in (*((each.name, each) for each in self.places), *self._nouns()):
            places.setdefault(_key(name), []).append(place)
        configs = {_key(re.sub(r" \(\w+\)$", "", name)): config for name, config in self.configs.items()}
        configs |= {_key(name): config for name, config in self.configs.items()}
        for key, config in list(configs.items()):
            # "The activation" for Activations, and "standardization" for Standardize.
            if key.isalpha() and len(key) > 6 and key.removesuffix("s") not in places:
                configs.setdefault(re.sub("(?<=i[sz])e$", "ation", key.removesuffix("s")), config)
        if self.sampling_time:
            configs |= dict.fromkeys(("sample time", "sampling period", "sample period"), self.sampling_time)
        short = {
            part: config
            for part, config in self._short_names()
            if part in places or re.sub("s?(?: input| output)?$", "", part) not in places
        }
        index: dict[str, list[tuple[str, Mention]]] = {}
        for key in sorted({*places, *configs, *short}, key=len, reverse=True):
            if first := _TOKEN.match(key):
                loose = key not in configs and " " not in key
                meaning = Mention(0, 0, tuple(places.get(key, ())), configs.get(key) or short.get(key), loose)
                index.setdefault(first[0], []).append((key, meaning))
        return index

    def mentions(self, text: str, lower: str) -> list[Mention]:
        """A name of one or two letters must have its own case. A longer one may also be a plural."""
        found: list[Mention] = []
        index, end = self._index, 0
        for token in _TOKEN.finditer(lower):
            start, word = token.start(), token[0]
            entries = index.get(word) or (len(word) < 3 and index.get(text[start : token.end()]))
            if word[-1] == "s" and len(word) > 3 and word[:-1] in index:
                entries = [*(entries or ()), *index[word[:-1]]]
            if not entries or start < end or lower.startswith("prior to ", start):
                continue
            for key, meaning in entries:
                stop = start + len(key)
                if (text if len(key) < 3 else lower).startswith(key, start):
                    stop += len(key) > 2 and lower[stop : stop + 1] == "s"
                    if not lower[stop : stop + 1].isalnum():
                        found.append(
                            Mention(start, end := stop, meaning.places, meaning.config, meaning.loose)
                        )
                        break
        return found


def _key(name: str) -> str:
    return name if len(name) < 3 else folded(name)


def _places_of(port: Port) -> Iterable[Place]:
    fields = dict.fromkeys(each.name for bus in port.buses for each in bus.fields)
    return (
        Place(port),
        *(Place(port, field=name) for name in fields),
        *(Place(port, element=index) for index in range(len(port.elements))),
    )


def _parts(name: str) -> set[str]:
    words = _TOKEN.findall(folded(name).replace("_", " "))
    parts = {*(word for word in words if len(word) > 3), *map(" ".join, pairwise(words))}
    parts |= {"classes"} if "class" in parts else set()
    parts |= {"window length"} if "window size" in parts else set()
    return parts | {part.replace("warmup", "warm-up") for part in parts}
