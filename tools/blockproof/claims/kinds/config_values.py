"""What values a config takes: its range in its bullet, and the refusals that name it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from blockproof.adapter.messages import Completed, Refused
from blockproof.claims.bench import Bench, Probe, Running, Unexercised, untested
from blockproof.claims.criteria import Condition, Setup, elements
from blockproof.claims.domains import is_denied, read_conditions
from blockproof.claims.kinds.defaults import DEFAULT
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.subjects import described_configs
from blockproof.claims.trials import PUT_RIGHT, REFUSALS, VERDICT, Trial, says_refused, tried
from blockproof.claims.variations import of_steps
from blockproof.claims.vocabulary import Mention
from blockproof.claims.wording import folded
from blockproof.description.model import PARAMETERS
from blockproof.manifest import Config, Configs
from blockproof.values import display_value

_MUST = Pattern(
    r"\b(?:must|ha(?:s|ve) to|needs?|requires?|required|should|cannot|can't|may not|only|limited|"
    r"capped|restricted|ranges?|(?<!with the )(?:minimum|maximum|smallest|largest|lowest|highest)|expects|insists|"
    r"demands|shall|"
    r"bounded|"
    r"confined|constrained|lies|supports|handles|"
    r"(?:upper|lower) (?:limit|bound)|"
    r"^(?:use|choose|pick|enter|give|supply|specify)(?= an? (?:\w+ )?(?:whole|integer)(?!.* (?:to [a-z]|if|when))))\b"
)
_MAY = Pattern(
    r"\b(?:may|can|need not|needn't|do(?:es)?(?: not|n't) (?:have|need) to)(?: also| even)? (?:be|have|"
    r"contain|hold|repeat|take|include|list|appear|go|come|name|equal|exceed)\b|\b(?:is|are) (?:enough|sufficient)|"
    r"\bany (?:real )?(?:number|value)|(?:as many|however many) \w+ as you"
)
_UNLESS = Pattern(
    r"\b(?:(?:is|are|does|do)(?: not|n't)(?! suit| exist| (?:allow|accept|permit|support|tolerat|valid|legal))|"
    r"neither|other than|anything but|unless|except|outside(?= ))\b"
)
_IS_A = Pattern(r" (?:is|are|takes|accepts) (?:an?|any|at|between|from|always)\b")
# What follows these in a bullet is what a value does, not which values there are.
_EFFECT = Pattern(r"\b(?:means?|inherits?|when|if|gives?|disables?|turns?|makes?|runs|selects?|default)\b")
_LIMITS = Pattern(
    r"at (?:most|least)|(?<!rounded )up to|out at|\bfrom\b|between(?! (?:two )?(?:\w+ ){0,3}steps)|no (?:more|"
    r"fewer|less) than"
)
_HOLDS = Pattern(
    r" (?:holds|lists|takes|has|contains|runs|goes|spans|names|is|tops|maxes|bottoms)(?: any\w*)?"
    r" (?:at (?:most|least)|up to|out at|from|no (?:more|fewer|less)|exactly|\w+ (?:numbers|entries|elements|values))\b"
)
_Signed = tuple[Condition, bool]


def _subject(reading: Reading, is_refusal: bool) -> Config | None:
    """The config whose value the sentence is about."""

    def is_input(mention: Mention) -> bool:
        place = mention.place("in")
        return bool(place and not place.field)

    named = [
        each
        for each in reading.configs(loosely=True)
        if each.start >= reading.body
        and each.config
        and not each.config.choices
        and not (each.loose and is_input(each))
    ]
    own = reading.own_config
    if (
        not own
        and len([each for each in named if not each.loose and each.config != named[0].config]) == 1
        and re.search("exceed| than ", reading.lower[named[0].end : named[1].start])
    ):
        return None
    if own and not (named and named[0].start < 5 and not named[0].loose):
        return None if own.choices else own
    if is_refusal and not reading.mentions:
        described = described_configs(reading)
        return described[0] if len(described) == 1 and isinstance(described[0].default, list) else None
    if not named or (named[0].loose and named[0].places and not is_refusal):
        return None
    return (
        None
        if any(is_input(each) for each in reading.mentions if each.end <= named[0].start)
        else named[0].config
    )


def _form(reading: Reading, config: Config, refused: bool | None) -> tuple[str, int] | None:
    """Whether its conditions say what is "required", "refused" or "allowed", and where a "not" begins to count."""
    text, start = reading.lower, reading.body
    unless, may, must = (each.search(text, start) for each in (_UNLESS, _MAY, _MUST))
    after = next(
        (each.end for each in reading.configs() if each.config == config and each.start >= start), start
    )
    first = next(iter(read_conditions(text, after, is_list=False, is_whole=False, exact=False)), None)
    # In "it is negative, or it is not…", the "not" belongs to the second condition alone.
    if unless and first and "," in text[first.span[1] : unless.start()]:
        unless = None
    if refused and (unless or not must or must[0] in ("cannot", "can't", "only")):
        return ("required", unless.end()) if unless else ("refused", start)
    if may and not (must and must.start() > may.start()):
        if not re.search("not|n't", may[0]) and _LIMITS.search(text, may.end(), may.end() + 30):
            return "required", start
        is_near = not first or first.span[0] <= may.end() + 20
        return (
            ("allowed", start if re.search("any|enough|suffic", may[0]) else may.end()) if is_near else None
        )
    if refused is False and not must:
        return "required" if _LIMITS.search(text) else "allowed", start
    is_held = _HOLDS.match(text, after) and not (reading.is_conditional or DEFAULT.search(text))
    is_own = config == reading.own_config and not _EFFECT.search(text, start)
    return (
        ("required", start)
        if must or is_own or _IS_A.match(text, after) or is_held or text.startswith("valid")
        else None
    )


@recogniser(
    [VERDICT, _MUST, _MAY, _IS_A, _HOLDS, "valid"],
    PARAMETERS,
    REFUSALS,
    needs="run",
)
def config_values(reading: Reading) -> Iterator[Claim]:
    text, refused = reading.lower, says_refused(reading)
    config, start = _subject(reading, refused is not None), reading.body
    read = config and not reading.is_about_another(len(text) - 1) and _form(reading, config, refused)
    if not config or not read:
        return
    form, scope = read
    if form == "required" and not refused and reading.block.has_docstring:
        # In a docstring, "must be positive" binds the caller, and promises no refusal.
        return
    if (
        reading.is_conditional
        and not reading.own_config
        and any(each.type in ("any", "bus") for each in reading.names.inputs)
        and re.search(r"\bbus\b", text)
    ):
        # It holds only for some signals, and a rig may have others.
        return
    is_list = isinstance(config.default, list) or "matrix of" in text
    is_whole = "integer" in repr(config.schema)
    found = read_conditions(
        text,
        start,
        is_list=is_list,
        is_whole=is_whole,
        exact=form != "required" or bool(re.search("(?:not|never|n't) be", text)),
    )
    if rounded := re.search(PUT_RIGHT, text):
        found = tuple(each for each in found if each.span[1] <= rounded.start())
    may = _MAY.search(text, start)
    if type(config.default) not in (int, float, list) and (config.default != "auto" or "default" in text):
        found = tuple(each for each in found if re.match("cannot|does not", text[each.span[0] :]))
    signed = _signed(text, found, form, scope, bool(may and re.search("not|n't", may[0])))
    if signed:
        span = (min(each.span[0] for each, _ in signed), max(each.span[1] for each, _ in signed))
        may_be_empty = (
            form == "required" and bool(re.search(r"(?:neither|either|not) empty|empty,? or", text))
        ) or config.default == []
        words = f"`{config.name}`: {form} is “{reading.text[slice(*span)]}”"
        yield Claim(
            "refusal" if refused else "number",
            span,
            words,
            partial(_accepts, config, form, signed, may_be_empty, reading.setting),
        )


def _signed(text: str, found: Sequence[Condition], form: str, scope: int, need_not: bool) -> list[_Signed]:
    """Each condition, with whether it is asked to hold or to fail."""
    signed = []
    for each in found:
        words = text[slice(*each.span)]
        if form == "required" and (
            words == "empty" and not re.search(r"(?:must|can|may) ?not be $", text[: each.span[0]])
        ):
            continue
        if each.span[0] < scope and form == "required" and not words.startswith("outside"):
            # In "a positive period is not a whole number of steps", "positive" only says which are meant.
            continue
        if form == "refused" and text.endswith(" not ", 0, each.span[0] + text.startswith(" ", each.span[0])):
            continue
        denied = is_denied(text, each, scope) if form != "refused" and each.span[0] >= scope else False
        signed.append((each, denied == need_not if form == "allowed" else not denied))
    return signed


def _accepts(
    config: Config, form: str, signed: Sequence[_Signed], may_be_empty: bool, setting: Configs, bench: Bench
) -> Probe:
    block, setting = bench.names.block, (yield from bench.where_it_applies(config, setting))
    job = of_steps(recorded := bench.jobs(setting)[0], range(min(recorded.steps, 2)))
    sizes = {
        symbol: size
        for symbol, size in block.fixed_symbols(job.configs).items()
        if block.symbols[symbol] != config.name
    }
    setup = Setup(block.with_defaults(job.configs)[config.name], job.step_size, sizes)

    if setup.usual == "auto":
        setup = Setup(8, job.step_size, sizes)

    def meets(value: Any) -> list[bool]:
        return [each.holds(value, setup) == wanted for each, wanted in signed]

    if not elements(setup.usual):
        # An empty default shows no form, so take one from the config's own bullet, or else from these words.
        told = read_conditions(
            folded(bench.names.about(config)), 0, is_list=True, is_whole=False, exact=False
        )
        fuller = [value for each in told if each.gives_form for value in each.nearby(setup)[:1]] or [
            value for each, _ in signed for value in each.nearby(setup) if value and all(meets(value))
        ]
        setup = replace(setup, usual=max(fuller, key=lambda value: len(elements(value)), default=setup.usual))
    # "A positive integer" is one kind of value, and "zero or negative" two.
    is_one_phrase = all(after.span[0] - before.span[1] < 3 for (before, _), (after, _) in pairwise(signed))
    bad: dict[str, Any] = {}
    good: dict[str, Any] = {}
    for each, _ in signed:
        for value in each.nearby(setup):
            if may_be_empty and form == "required" and value == []:
                continue
            is_valid = (
                not any(meets(value))
                if form == "refused"
                else (all if form == "required" or is_one_phrase else any)(meets(value))
            )
            if is_valid and (form != "refused" or each.has_edge):
                good[repr(value)] = value
            elif not is_valid and (form != "allowed"):
                bad[repr(value)] = value
    if not (good if form == "allowed" else bad or good):
        raise Unexercised("no value to try follows from the text")
    if form != "allowed":
        usual = block.with_defaults(job.configs)[config.name] if config.default == "auto" else setup.usual
        good = {repr(usual): usual} | good if repr(usual) not in bad else good

    def trial(value: Any) -> Trial:
        spelt = display_value(value) if len(elements(value)) < 10 else f"{len(elements(value))} elements"
        return f"`{config.name}` at {spelt}", bench.changed(job, {config.name: value})

    refusable = yield from _free_of_data(bench, [*map(trial, bad.values())])
    judgement = yield from tried(bench, refusable, [*map(trial, good.values())])
    if (
        judgement.outcome == "refuted"
        and "refused" in judgement.evidence.seen
        and type(setup.usual) in (int, float)
    ):
        # Under another choice the block may refuse every value but the default, which says nothing of the range.
        others = [trial(value)[1] for value in (setup.usual + 1, setup.usual * 2 or 2, setup.usual / 2 or 3)]
        if not any(isinstance(each, Completed) for each in (yield others)):
            return untested(f"`{config.name}` does not apply under the configs of any rig")
    return judgement


def _free_of_data(bench: Bench, trials: list[Trial]) -> Running[list[Trial]]:
    """A refusal in mid-run may be of a step's data. If some other step passes, the value itself is accepted."""
    recorded = bench.recorded[0]
    for index, outcome in enumerate((yield [job for _, job in trials])):
        if isinstance(outcome, Refused) and outcome.step is not None:
            what, job = trials[index]
            singles = [
                bench.changed(of_steps(recorded, [step]), job.configs)
                for step in range(min(recorded.steps, 8))
            ]
            passed = [
                each
                for each, result in zip(singles, (yield singles), strict=True)
                if isinstance(result, Completed)
            ]
            trials[index] = (what, passed[0] if passed else job)
    return trials
