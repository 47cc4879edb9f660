"""A sentence cut into statements, each with its occasions, its subjects and what it says of them, in any word order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from blockproof.claims.events import Occasion
from blockproof.claims.gloss import Word, Words
from blockproof.claims.naming import named, outputs_in
from blockproof.claims.occasions import marked
from blockproof.claims.reading import Reading
from blockproof.claims.sentences import Span
from blockproof.claims.vocabulary import Place

VERBS = "BE|HAVE|do|GIVE|GO|KEEP|GO_ON|CLEAR|MOVE|LEARN|COPY|AFFECT|SKIP|COUNT|STAND_IN|REMEMBER|USE|SPREAD|compare"
# With no other words than these before its verb, a statement is about what the last one was about.
_NO_SUBJECT = "THAT|OCCASION|NOT|ONLY|LATER|EVEN|and|,|also|still|always|already|that|which|MAY"


@dataclass(frozen=True)
class Statement:
    """``words`` have one word for each occasion. ``occasions`` may be those of a neighbour, and are then not its own.

    ``subjects`` are the outputs that it names or that its pronoun stands for.
    """

    words: Words
    occasions: tuple[Occasion, ...]
    is_own: bool
    subjects: tuple[Place, ...]
    setting: dict[str, Any] = field(default_factory=dict)

    def on(self, *whens: str) -> Occasion | None:
        return next((each for when in whens for each in self.occasions if each.when == when), None)

    def is_only(self, *whens: str) -> bool:
        """Whether it has no other occasion than these, or a setting."""
        return all(each.when in (*whens, "setting", "defaults", "no reset") for each in self.occasions)

    @property
    def main(self) -> Words:
        return self.words.without(self.words.all("OCCASION"))

    @property
    def span(self) -> Span:
        return self.words.span


@lru_cache(maxsize=4)
def statements(reading: Reading) -> list[Statement]:
    """Those that are made of this block."""
    words = named(reading)
    words = marked(reading, words.without(words.all("IDIOM")))
    # A dash is a minus after a number, and otherwise a pause.
    for dash in words.all("-"):
        if not words.before(one := Words([dash])).find("VALUE $"):
            words = words.merged(one, ["BREAK"])
    if listed := words.find(": VALUE ,|VALUE* $"):
        words = words.merged(Words(listed.items[:1]), ["BE"])
    while (run := words.find("VALUE ,? VALUE")) and run.items[0].meaning == run.items[-1].meaning:
        words = words.merged(run, ["VALUE"], run.items[0].meaning)
    if denial := words.find(f"not_even OCCASION|NAME can? {VERBS}|bring|put"):
        words = words.merged(Words(denial.items[:1]), ["NOT", "EVEN"])
    found: list[Statement] = []
    own = reading.own_place
    subjects: tuple[Place, ...] = (own,) if own and own.port.direction == "out" else ()
    carried: tuple[Occasion, ...] = ()
    setting = _setting(reading, words)
    for segment in _segments(words):
        pieces = list(_pieces(segment))
        for index, piece in enumerate(pieces):
            stated = _occasions(piece)
            ahead = next(filter(None, map(_occasions, pieces[index:])), ())
            is_later = "LATER" in piece.tags and not any(
                each.when in ("reset", "bad value") for each in carried
            )
            kept = tuple(
                each for each in carried if each.when in ("reset", "bad value") and _is_minor(stated)
            )
            carried = (*stated, *kept) or ((Occasion("other"),) if is_later else carried or ahead)
            if not subjects and "THAT" in piece.tags and stated:
                subjects = outputs_in(stated[0].words)
            subjects = outputs_in(piece) or (subjects if _lacks_subject(piece) else ())
            if not reading.is_about_another((piece.find(VERBS) or piece).span[1]):
                found.append(Statement(piece, carried, bool(stated), subjects, setting))
    return found


def clauses(reading: Reading, words: Words, *, at_commas: bool = True) -> Iterator[Words]:
    """For a claim that has no occasion: the parts of a sentence that are said of this block."""
    for segment in _segments(words.without(words.all("IDIOM"))):
        for each in _pieces(segment) if at_commas else [segment]:
            if not reading.is_about_another(each.span[1]):
                yield each


def _is_minor(occasions: tuple[Occasion, ...]) -> bool:
    return all(each.when in ("every", "risen", "setting", "defaults") for each in occasions)


def _occasions(words: Words) -> tuple[Occasion, ...]:
    return tuple(each.meaning for each in words.all("OCCASION"))


def _setting(reading: Reading, words: Words) -> dict[str, Any]:
    """In "Prior starts out uniform", the choice is what is claimed, and no condition."""
    claimed = {
        each.meaning.config.name
        for each in words.all("CHOICE")
        if not each.tags.isdisjoint(["UNIFORM", "VALUE"])
    }
    setting = {name: value for name, value in reading.setting.items() if name not in claimed}
    for each in _occasions(words):
        setting |= each.setting
    return setting


def _lacks_subject(piece: Words) -> bool:
    verb = piece.find(VERBS)
    before = piece.before(verb) if verb else piece
    return len(before.all(_NO_SUBJECT)) == len(before) and not piece.all("MODEL|RESULT")


def _segments(words: Words) -> Iterator[Words]:
    """What follows "rather than" is not said, and is dropped."""
    segment: list[Word] = []
    is_said = True
    for each, following in zip(words, [*words.items[1:], None], strict=False):
        if "BREAK" in each.tags and not _is_relative(each, following):
            yield from [Words(segment)] * bool(segment)
            segment, is_said = [], True
        elif "RATHER" in each.tags or (not is_said and not each.tags.isdisjoint([",", "OCCASION"])):
            is_said = "RATHER" not in each.tags
            segment += [each] * ("OCCASION" in each.tags)
        elif is_said:
            segment.append(each)
    yield from [Words(segment)] * bool(segment)


def _is_relative(word: Word, following: Word | None) -> bool:
    """ "Which Operator you pick" opens no new clause."""
    return "which" in word.tags and following is not None and "CONFIG" in following.tags


def _pieces(segment: Words) -> Iterator[Words]:
    """A comma or an "and" parts two statements, and not two nouns, when each side has its own verb or value."""
    runs: list[list[Word]] = [[]]
    for each in segment:
        if not each.tags.isdisjoint([",", "and"]) and runs[-1] and not Words(runs[-1]).find("^ ,|and $"):
            runs.append([])
        runs[-1].append(each)
    piece = Words(runs[0])
    for index, run in enumerate(map(Words, runs[1:]), start=1):
        # In "A is cleared, and B and C are kept", the verb comes a run later.
        opens = run.find("^ , and") and any(_has_verb(Words(each)) for each in runs[index:])
        if _has_verb(piece) and (
            _has_verb(run) or opens or run.find("^ ,|and* NOT OUT", "VALUE for|on OUT", "^ , and CLASS")
        ):
            yield piece
            piece = run.without(run.find("^ ,|and*"))
        else:
            piece += run
    yield piece


def _has_verb(words: Words) -> bool:
    if words.find("^ ,? WHATEVER") and not Words(words.items[1:]).all(","):
        return False
    if words.find("^ in|on|at|for|with|under|between|across|by|to") and not words.all(
        ",|OCCASION|BE|BLOCK|OUT"
    ):
        return False
    verbs = words.all(VERBS)
    nouns = verbs.all("RESULT|DATA|MODEL|NAME")
    starts = verbs.all("OCCASION")
    return len(verbs) > len(nouns + starts) or bool(words.find("RESULT|DATA|OCCASION .. VALUE") and verbs)
