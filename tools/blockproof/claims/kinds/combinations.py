"""Refusals of a choice, of choices and ports together, and of one config's value beside another's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from blockproof.adapter.messages import Completed
from blockproof.claims.bench import Bench, Probe, Unexercised, judged, untested
from blockproof.claims.kinds.buses import stems
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, decided, recogniser
from blockproof.claims.terms import warm_steps
from blockproof.claims.trials import REFUSALS, VERDICT, says_refused, tried
from blockproof.claims.variations import of_steps
from blockproof.claims.wording import ABOVE, BELOW, content_words, is_negated
from blockproof.manifest import Config, Configs, display_condition

# With nothing but these beside the names, the names are the whole condition.
_FRAME = Pattern(
    r"(?:set|select|choos|chose|pick|us(?:e|ing)|combin|together|both|option|choice|mode|value|input|port|caus|"
    r"result|trigger|rais|error|refus|reject|stop|abort|fail|run|simulation|accept|allow|permit|support|work|"
    r"compatib|incompatib|valid|invalid|turn|switch|connect|wire|ask|request|when|while|if|with|time|same|availab|"
    r"loss|metric|mutual|exclusive|fine|pair|mix|goes|take|handl|even|well|happ|cannot|together|block|only)"
)
_SUITS = Pattern(
    r"\b(?:supports?|works?|(?P<un>in)?compatible|be (?:used|requested|chosen|selected|combined|run|paired|mixed)|"
    r"available|"
    r"can (?:\w+ )?(?:combine|use|pair|mix)|(?<=not )(?:combine|mix|pair)|(?<=n't )(?:combine|mix|pair)|"
    r"mutually (?P<apart>exclusive)|runs? with|"
    r"goes with|takes|handles)\b"
)
_COMPARED = Pattern(
    rf" (?:is |must be |has to be |(?:must|may|can) ?not (?:be )?)?(?:(?P<above>{ABOVE})|{BELOW}) (?:the )?"
)
_HAS_VALUE = Pattern(r" is (?:set to |left )?([a-z][\w-]*)\.?")
_NEVER = Pattern(
    r"(?:it|th(?:e|is) block) (?:never (?:refuses|rejects|fails|raises)(?: (?:an?|any) (?:run|error|input)| anything)?|"
    r"has no (?:refusals|error conditions))\."
)
_EVERY_CHOICE = Pattern(
    r"\b(?:all(?: \w+)?|every|any|each|either|both|whatever)(?: of)?(?: the)?(?: (?:setting|choice|value|"
    r"option)s?(?: of)?)?(?= \w)"
)
_SOURCE = Pattern(
    r"(?:for|with|on|of) (?:an?|the) ((?:\w+ ){0,2}?(?:\w+(?=(?:'s)? (?:bus|model))|regressor|"
    r"classifier))(?:'s)?(?: bus| model)?"
)
_COLD = Pattern(
    r"\b(?:model|bus|learner|detector)\b[\w ]*? (?:(?:is|has) not (?:yet )?(?:been )?(?:warm|trained|fitted)|"
    r"is (?:still )?(?:cold|untrained|unfitted)|cannot (?:yet )?predict)|\b(?:untrained|unfitted|cold) model|"
    r"before (?:the model|it) (?:is|has been) (?:warm|trained|fitted)"
)


@recogniser([VERDICT, _SUITS, _NEVER, _COMPARED], REFUSALS, needs="run")
def combinations(reading: Reading) -> Iterator[Claim]:
    text, refused = reading.lower, says_refused(reading)
    if reading.body or reading.is_about_another(len(text) - 1):
        return
    whole = (0, len(text.rstrip(".")))
    if refused and (cold := _COLD.search(text)) and reading.block.warm_signal and not reading.setting:
        yield Claim("refusal", cold.span(), "a run is refused before it is warm", _refused_when_cold)
    if never := _NEVER.fullmatch(text):
        codes = [each.code for each in reading.block.refusals]
        yield decided(
            "refusal", never.span(), "it refuses nothing", not codes, f"it declares {len(codes)} refusals"
        )
    for each in reading.configs() if refused else ():
        found = _HAS_VALUE.fullmatch(text, each.end) if each.start < 5 else None
        if found and (config := each.config) and isinstance(config.default, str) and not config.choices:
            # Only a value that the text is sure to mean literally.
            known = config.default == "" if found[1] == "empty" else f"'{found[1]}'" in repr(config.schema)
            if known:
                setting = {config.name: "" if found[1] == "empty" else found[1]}
                yield Claim(
                    "refusal",
                    whole,
                    f"a run is refused when {found.string}",
                    partial(_under, setting, True, ""),
                )
    yield from _compared(reading, refused)
    if refused is None and not re.search(r"\bonly\b", text) and (suits := _SUITS.search(text)):
        refused = bool(suits["un"] or suits["apart"]) != is_negated(text, suits.start())
    elif reading.sentence.section == REFUSALS and re.search(r"\bnot\b|n't", text):
        return
    named = [each for each in reading.choices if reading.setting.get(each.config.name) == each.value]
    spans = [*(each.span for each in named), *((each.start, each.end) for each in reading.mentions)]
    every, source = _EVERY_CHOICE.search(text), _SOURCE.search(text)
    spans += [found.span() for found in (every, source) if found]
    rest = "".join(" " if any(a <= at < b for a, b in spans) else sign for at, sign in enumerate(text))
    if refused is None or not (named or every) or not all(map(_FRAME.match, content_words(rest))):
        return
    setting = dict(reading.setting)
    for place in reading.places("in"):
        setting |= place.port.enabled_when or {}
    open_ended = [
        each.config for each in reading.configs() if each.config and each.config.name not in setting
    ]
    settings = [] if open_ended else [setting]
    if every and len(open_ended) == 1 and not refused:
        settings = [setting | {open_ended[0].name: choice} for choice in open_ended[0].choices]
    for chosen in filter(None, settings):
        words = f"a run is {'refused' if refused else 'accepted'} when {display_condition(chosen)}"
        yield Claim("refusal", whole, words, partial(_under, chosen, refused, source[1] if source else ""))


def _under(setting: Configs, refused: bool, source: str, bench: Bench) -> Probe:
    """A rig's other configs may not suit the setting, so it is enough that one rig takes it.

    With a ``source``, only the rigs count in which a block of that name comes before.
    """
    fed = [
        each
        for each in bench.recordings
        if stems(source) <= stems(" ".join(link.block for link in each.rig.chain[:-1]))
    ]
    if not fed:
        return untested(f"no rig feeds it from {source}")
    jobs = [of_steps(job, range(1)) for job in replace(bench, recordings=fed).jobs(setting)]
    outcomes, what = (yield jobs), display_condition(setting)
    job = next(
        (job for job, each in zip(jobs, outcomes, strict=True) if isinstance(each, Completed)), jobs[0]
    )
    usual = [("the recorded run", bench.recorded[0])]
    return (yield from tried(bench, [(what, job)], usual) if refused else tried(bench, [], [(what, job)]))


def _compared(reading: Reading, refused: bool | None) -> Iterator[Claim]:
    numeric = [
        each for each in reading.configs() if each.config and type(each.config.default) in (int, float)
    ]
    found = _COMPARED.match(reading.lower, numeric[0].end) if len(numeric) == 2 else None
    if not (found and found.end() == numeric[1].start and numeric[0].config and numeric[1].config):
        return
    is_required = bool(re.search("must|has to", found[0])) and "not" not in found[0]
    if refused or is_required or "not" in found[0]:
        larger, smaller = [numeric[0].config, numeric[1].config][
            :: 1 if bool(found["above"]) != is_required else -1
        ]
        words = f"a run is refused when `{larger.name}` is above `{smaller.name}`"
        yield Claim("refusal", (numeric[0].start, numeric[1].end), words, partial(_above, larger, smaller))


def _above(larger: Config, smaller: Config, bench: Bench) -> Probe:
    job = of_steps(bench.jobs()[0], range(1))
    limit = bench.names.block.with_defaults(job.configs)[smaller.name]
    bad = bench.changed(job, {larger.name: limit + 1})
    return (yield from tried(bench, [(f"`{larger.name}` at {limit + 1}", bad)], [("the recorded run", job)]))


def _refused_when_cold(bench: Bench) -> Probe:
    jobs = bench.jobs()
    for job, outcome in zip(jobs, (yield jobs), strict=True):
        if isinstance(outcome, Completed) and not warm_steps(bench.names, job, outcome.outputs)[0]:
            return judged(False, "a recorded run, which starts cold", "it was accepted")
    raise Unexercised("no rig starts cold")
