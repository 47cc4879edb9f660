"""A sentence that gives a choice, or a tie, another meaning than the text has given it.

No run can tell which is meant.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, takewhile

from blockproof.claims.bench import judged, settled
from blockproof.claims.gloss import Words, words_of
from blockproof.claims.naming import named
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.statements import statements
from blockproof.claims.vocabulary import Vocabulary
from blockproof.claims.wording import content_words, folded, lemma
from blockproof.description.model import PARAMETERS, PORTS

# Words with one of these concepts count as one word.
_IDEAS = ("MORE", "LESS", "FREQUENCY", "RANDOM", "STILL")
_EMPTY = ("for", "with", "which", "from", "one", "same", "other")
_SIDES = ("FIRST", "LAST", "RANDOM")


def _ideas(text: str, words: Words) -> frozenset[str]:
    """Its words, and each pair of neighbours as well, so that "hinge loss" weighs more than "hinge"."""
    found: list[str] = []
    for each in words:
        found += each.tags.intersection(_IDEAS) or map(lemma, content_words(text[each.start : each.end]))
    found = [each for each in found if each not in _EMPTY]
    return frozenset([*found, *map(" ".join, pairwise(found))])


@lru_cache(maxsize=64)
def _marks(names: Vocabulary, name: str) -> dict[str, tuple[frozenset[str], frozenset[str], str]]:
    """For each choice with a bullet: its words, those that no other choice's has, and its text."""
    config = names.configs[name]
    texts = {
        each.bullets[1]: folded(each.text).partition(" – ")[2] or folded(each.text).partition(": ")[2]
        for each in names.sentences
        if each.leads
        and each.section == PARAMETERS
        and each.bullets[:1] == (name,)
        and each.bullets[-1] in config.choices
    }
    ideas = {value: _ideas(text, words_of(text)) for value, text in texts.items()}
    common = _ideas(about := folded(name + names.about(config)), words_of(about))
    return {
        value: (
            own,
            own.difference(common, *(ideas[other] for other in ideas if other != value)),
            texts[value],
        )
        for value, own in ideas.items()
    }


@recogniser((), needs="run")
def choice_meanings(reading: Reading) -> Iterator[Claim]:
    """ "With less it watches for a rise", where a rise is what the bullet of greater says."""
    if reading.own_config or len(chosen := named(reading).all("CHOICE")) != 1:
        return
    choice = chosen.items[0].meaning
    marks = _marks(reading.names, choice.config.name)
    found = statements(reading)
    first = next((each for each in found if each.words.within(choice.span)), None)
    said_of_it = [each for each in found if each is first or (first and first.occasions and not each.is_own)]
    words = Words(word for each in said_of_it for word in each.main)
    if choice.value not in marks or words.is_denied or named(reading).all("than|unlike|RATHER|whereas"):
        return
    said = _ideas(reading.lower, words.without(words.all("CHOICE|CONFIG")))
    own, telling, text = marks[choice.value]
    like = [
        value
        for value, (_, theirs, _) in marks.items()
        if theirs and len((said & theirs) - own) >= min(2, len(theirs))
    ]
    if len(like) == 1 and not said & telling:
        wrong = judged(
            False, "its bullet under Parameters", f"that is {like[0]}, and {choice.value} is “{text}”"
        )
        yield Claim("effect", words.span, f"{choice.value} means what {like[0]} does", settled(wrong))


def _side_of_a_tie(words: Words) -> str | None:
    tie = words.find(
        "TIE", "CLASS|OUT|RESULT .. equal|level|SAME|SAME $", "WHEN ... score .. equal|SAME|equal_to"
    )
    sides = [each for each in _SIDES if each in words.tags] or ["LAST"] * bool(
        words.find("later|second|higher CLASS|one|index")
    )
    return sides[0] if tie and len(sides) == 1 and not words.is_denied else None


@recogniser("tie tied equal same heat", needs="run")
def ties(reading: Reading) -> Iterator[Claim]:
    """The first sentence to speak of ties is taken to be right."""
    if not (side := _side_of_a_tie(named(reading))):
        return
    earlier = takewhile(lambda each: each is not reading.sentence, reading.names.sentences)
    other = next((each for each in earlier if _side_of_a_tie(words_of(folded(each.text)))), None)
    if (
        other
        and _side_of_a_tie(words_of(folded(other.text))) != side
        and (other.part == reading.sentence.part or other.section == PORTS)
    ):
        wrong = judged(False, "an earlier sentence", f"it says “{other.text}”")
        yield Claim("effect", named(reading).span, f"a tie goes to the {side.lower()}", settled(wrong))
