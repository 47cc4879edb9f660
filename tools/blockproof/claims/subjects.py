"""What a sentence speaks of when it uses no name: the config that it describes, and the size that it counts."""

import re
from collections import Counter
from functools import lru_cache

from blockproof.claims.reading import Reading
from blockproof.claims.vocabulary import Vocabulary
from blockproof.claims.wording import content_words, folded, stem
from blockproof.manifest import Config

# Any config's bullet might have these.
_GENERAL = frozenset(
    map(
        stem,
        re.findall(
            r"\w+",
            "default value number observation row step sample input output model show how many more less whole for "
            "with which one set first before after from when where than its time unless you change",
        ),
    )
)
_SAME = {
    "featur": "predictor",
    "label": "class",
    "row": "observation",
    "sampl": "observation",
    "categori": "class",
}


@lru_cache(maxsize=2**10)
def _stems(text: str) -> set[str]:
    return {stem(word) for word in content_words(folded(text).replace("warm-up", "warmup").replace("_", " "))}


def name_stems(config: Config) -> set[str]:
    return _stems(config.name)


def described_configs(reading: Reading) -> list[Config]:
    """The likeliest first. A word counts double in a config's name, and less the more configs have it."""
    names, said = (
        reading.names,
        _stems(re.sub(r"\bwarm(?:s|ed|ing)?(?: up)?\b(?!-)", "warmup", reading.lower)) - _GENERAL,
    )
    shared = {
        each.name: said & (name_stems(each) | _stems(names.about(each))) for each in names.block.configs
    }
    uses = Counter(word for words in shared.values() for word in words)
    scores = {
        name: sum((1 + (word in name_stems(names.configs[name]))) / uses[word] for word in words)
        for name, words in shared.items()
    }
    best = max(scores.values(), default=0)
    likely = [name for name, score in scores.items() if score >= max(best / 2, 0.3)]
    return [names.configs[name] for name in sorted(likely, key=lambda name: -scores[name])]


def size_symbols(names: Vocabulary, noun: str) -> set[str]:
    """The symbols that count these, by what the description says: "the P predictors", "each class's prior, [K,1]"."""
    symbols = {
        size for place in names.places for shape in place.shapes for size in shape if isinstance(size, str)
    }
    counted: dict[str, set[str]] = {}
    for symbol, config in names.block.symbols.items():
        counted.setdefault(_noun(config.split()[0]), set()).add(symbol)
    for sentence in names.sentences:
        for symbol, word in re.findall(
            r"\b([A-Zn]) (?:(?!and|or|for|of|is|in)[a-z]+ )??([a-z]+s)\b", sentence.text
        ):
            counted.setdefault(_noun(word), set()).update({symbol} & symbols)
    bullets = [(place.shapes[0], folded(names.about(place))) for place in names.places if place.shapes]
    for shape, text in bullets:
        if 1 in shape and (found := re.search(r"\beach (?:\w+ed )?(\w+)", text)):
            counted.setdefault(_noun(found[1]), symbols.intersection(shape))
    for shape, text in bullets:
        # In "the predictors, [n,P]", P counts them if n counts something else.
        unknown = symbols.intersection(shape) - set().union(*counted.values())
        if len(unknown) == 1 and (found := re.search(r"– the (\w+s),", text)):
            counted.setdefault(_noun(found[1]), unknown)
    return counted.get(_noun(noun), set())


def _noun(word: str) -> str:
    return _SAME.get(root := stem(word.lower()).removesuffix("e"), root)
