"""Whether a block remembers earlier steps, or earlier runs."""

import re
from collections.abc import Iterator
from functools import partial

from blockproof.claims.bench import (
    Bench,
    Probe,
    Unexercised,
    agreement,
    changes,
    completed,
    difference,
    series,
)
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.variations import of_steps
from blockproof.claims.wording import STEP, is_negated, phrases

_PAST = r"(?:past|previous|earlier|prior|preceding|older|old|former|historical|last)"
_NOW = r"(?:current|present|same|latest|instantaneous|this)"
_KEEPS = (
    r"(?:ha(?:s|ve)|keeps?|holds?|maintains?|carr(?:y|ies)|retains?|stores?|needs?|uses?|accumulates?|"
    r"there is|contains?|owns?|requires?|tracks?|possess(?:es)?)"
)
_SO_FAR = r"(?:before|earlier|so far|previously|up to now|until now|to date|in the past)"
_SHAPED_BY = (
    r"(?:depend(?:s|ent)? on|(?:affected|influenced|shaped|determined|driven|informed) by|reflects?|"
    r"(?:based|builds?|draws?) on|a function of|takes? (?:account of|into account)|summari[sz]es?)"
)
_THING = rf"(?:input|value|data|output|prediction|result|score|label|batch|decision|loss|estimate|{STEP})"
_RECENT = rf"(?:{_PAST}|recent|successive|consecutive|several)(?: few| several| \w+(?= \w+s\b))?"
_STORE = (
    r"(?:state|memory|history|storage|dynamics|(?<=internal )(?:buffers?|counters?|variables?|registers?))"
)
_ACROSS_STEPS = rf"(?:between|across|from (?:one )?|to the next) ?(?:\w+ )?{STEP}"
_STATELESS = phrases(
    r"\b(?:state-?less|state-free|memory-?less|(?:purely |is )(?:combinational|combinatorial|algebraic|static)|"
    r"pure(?:ly)? (?:function(?:al)?|feed-?through|mapping)|history-(?:free|independent)|"
    r"(?:from scratch|rebuilt|re-?fit(?:s|ted)?|re-?train(?:s|ed)|starts (?:over|afresh|anew)|"
    r"(?:cleared|forgotten|discarded|reset))"
    rf"(?: \w+){{0,2}} (?:at|on|for|after|with|before) (?:every|"
    rf"each) (?:new )?{STEP}(?! (?:where|at which|that|when|in which))|"
    rf"(?:each|every) (?:new )?{STEP} (?:\w+ ){{1,3}}(?:from scratch|afresh|"
    r"(?:replaces|overwrites) the (?:whole )?model)|"
    rf"(?:from|on|by|using) (?:the |its )?(?:{_NOW}|most recent|newest) {_THING}s? (?:alone|only)|"
    rf"only the (?:{_NOW}|most recent|newest) \w+ (?:is used|counts?|influences?|contributes?|shapes?)|"
    r"nothing (?:is|gets) (?:\w+ or )?(?:stored|remembered|retained|saved|accumulated)(?=[.,;]|$| by| in)|"
    r"(?:same|identical) inputs? (?:\w+ )?always (?:\w+ ){1,2}(?:the same|identical) (?:output|result|prediction)s?|"
    rf"nothing to remember|{_PAST} {_THING}s are (?:forgotten|discarded|not (?:kept|stored|retained))(?=\.|$| as soon)|"
    r"same inputs?,? (?:\w+ ){0,3}same outputs?|"
    rf"(?:from|on|of|by|uses) (?:the |its )?(?:that|{_NOW}) {STEP}'s \w+ (?:alone|only)|"
    r"order (?:of|in which) [\w ]*?(?:makes no difference|is irrelevant|does(?: not|n't) matter)|"
    r"(?:direct|instantaneous|static) (?:function|mapping|map) of (?:the|its) (?:current )?inputs?(?=\.|$)|"
    rf"(?:unaffected by|regardless of|irrespective of|oblivious to|forgets) (?:\w+ ){{0,2}}{_PAST} (?:input|{STEP})s?"
    r"(?=\.|$)|"
    r"(?:free of|lacks|devoid of) (?:any )?(?:internal )?(?:state|memory)|"
    r"(?:depends?|function|determined|computed|follows?) (?:only|solely|purely|entirely|just) (?:on|of|by|"
    rf"from) [^.;]*?{_NOW}\b[\w' ]*|"
    r"(?:depends? on|function of|determined by|computed from|uses|looks at) (?:only |"
    rf"nothing but )[^.;]*?{_NOW}\b[\w' ]*|"
    rf"(?:depends? on|function of|determined by|computed from) (?:the|its) {_NOW} [\w ]*?(?:alone|only)|"
    rf"only the {_NOW} \w+ (?:matters?|affects?|determines?)|"
    rf"independent(?:ly)? of (?:\w+ ){{0,2}}(?:{_PAST}|history)|"
    rf"(?:each|every) (?:{STEP}|input) (?:is |stands )?(?:\w+ )?(?:independent|on its own|in isolation))"
)
_DRAWS_ON = (
    r"(?:looks? (?:back )?at|uses?|buffers?|stores?|saves?|caches?|retains?|recalls?|rel(?:y|ies) on|"
    r"holds? on ?to|keeps? track of|consults?|tracks?|records? of|knowledge of|memory of)"
)
_STATEFUL = phrases(
    rf"\b{_DRAWS_ON} (?:(?:the|its|any|all|a copy of) )*{_RECENT} {_THING}|"
    r"\b(?:smooth|averag|filter|blend|accumulat|integrat|aggregat|debounc)\w* (?:\w+ ){0,3}(?:over|across|with|of) "
    rf"(?:time\b|(?:the |its |all )?{_RECENT} {_THING})|"
    rf"\b(?:window|buffer|history|queue|log) of (?:the |its )?{_RECENT} {_THING}|"
    r"\b(?:an|its) internal (?:counter|buffer|accumulator|register|state)\b|"
    r"^(?:the|its) state (?:is (?:the|an?|its)|consists of)\b|"
    r"\b(?:modif(?:y|ies)|updates?|changes?|mutates?) (?:(?:any|its|the|own|internal) )+(?P<changed>state)\b|"
    r"\b(?:adapts|keeps learning|continues to learn|learns incrementally)\b|"
    r"^internal \w+ (?:is|are) (?:updated|kept|maintained)|\bhysteresis\b|\b(?:history|path)-dependent|"
    r"\b(?:keeps|maintains|holds|updates) an? running \w+|"
    r"\b(?:accumulates?|builds? up|integrates?|learns?) (?:\w+ ){0,3}(?:over time|across steps|as it (?:runs|goes))|"
    r"\bwithout (?:\w+ ){0,2}(?P<lack>state|memory|history)(?=[.,;]|$)|"
    r"^(?:some |internal )*state is (?:held|kept|stored|maintained) (?:in(?:side)?|within|by) (?:the|this) block|"
    rf"\b(?:one|an?|each) {STEP} (?:\w+ ){{0,2}}(?P<on>affects?|influences?) (?:the next|later ones|another)(?=\.|$)|"
    r"\border (?:of|in which) [\w ]*?\bmatters\b|\blooks? back\b|"
    r"\b(?:stateful(?! (?!block|and|since|because|so|in|by|as|with|like|too|but|unlike|element|component|"
    rf"one)\w)|{_KEEPS} (?:(?:an?|any|no|some|its|own|internal|persistent|running|hidden|"
    r"discrete|small|little|tiny|private|local|(?:amount|bit|piece|form|kind|sort|notion|concept|"
    rf"sense)s? of) )*(?P<it>{_STORE})\b(?! (?:of \d|limit|use))|"
    rf"no (?:\w+ )?(?P<none>{_STORE})\b(?! (?:is )?(?:alloc|limit))|"
    rf"(?:remembers?|keeps?|retains?|stores?) (?P<what>nothing)|remembers? (?:\w+ ){{0,2}}(?:{_PAST}|what|anything)|"
    rf"{_SHAPED_BY} (?:\w+ ){{0,2}}(?:{_RECENT} {_THING}|history|the past\b|"
    rf"(?:what|everything|anything|(?:all|every) (?:the )?(?:input|data|{STEP})s?) (?:\w+ ){{1,4}}{_SO_FAR})|"
    rf"(?:{_PAST} {_THING}s?|history) (?:\w+ ){{0,3}}(?P<verb>affects?|influences?|effect|"
    r"bearing|matters?|impact|(?<=no )(?:part|role|say|trace)|plays? an? (?:part|role)|remembered)|"
    r"(?:carr(?:y|ie[sd])|kept|keeps?|retain(?:s|ed)?|remember(?:s|ed)?|persists?|stored|preserved|"
    rf"survives?) (?:\w+ ){{0,3}}(?P<over>{_ACROSS_STEPS}))"
)
_RUN = r"(?:run|simulation)"
_BOUNDARY = phrases(
    rf"\b(?:(?:each|every|new|next|later|following|second|subsequent|another|{_PAST}) (?:new )?{_RUN}s?|"
    rf"(?:start|beginning|end) of (?:a|the) {_RUN}|(?:between|across) (?:\w+ )?{_RUN}s|"
    rf"{_RUN} (?:starts|begins|ends|stops|restarts|is restarted)|(?:one )?{_RUN} (?:to|into) |one {_RUN}|"
    rf"(?:restarting|re-?running) (?:the|a) \w+|(?:two|repeated|identical|successive) {_RUN}s|{_RUN}s are|"
    r"(?:run(?:ning|s)?|simulat(?:e|ing)) (?:(?:the|a|it|same|model|simulation|block) )*(?:twice|again|"
    r"a second time)|"
    rf"running [\w ]*?(?:twice|again)|re-?runs?\b|re-?start(?:s|ed)? the {_RUN}|{_RUN}-to-{_RUN}|"
    rf"{_RUN} (?:is (?:started|stopped|repeated|re-?run)|finishes|terminates)|{_RUN} (?:start|restart)\b|"
    rf"(?:both|all|different|separate|consecutive) {_RUN}s|stop(?:ping)? and (?:re)?start\w*|"
    rf"(?:new|next|later) session|{_RUN} has (?:stopped|ended|finished))"
)
_ACROSS_RUNS = re.compile(
    r"\b(?:(?P<fresh>afresh|anew|fresh|scratch|clean|blank|(?:starts?|begins?) (?:over|empty)|resets?|clear(?:s|ed)|"
    r"re-?initiali[sz]e[sd]?|discard(?:s|ed)|wipe[sd]|forg[eo]t\w*|lost|erase[sd]|thrown away|flushed|independent|"
    r"(?:same|identical) (?:output|result|initial|model|prediction)s?|untrained|unfitted|reproduc\w+|repeatab\w+)|"
    r"differ(?:s|ent (?:output|result|model|prediction|(?:random )?seed)s?)?|changes|var(?:y|ies)|accumulates?|"
    r"persist\w*|carr(?:y|ie[sd])|kept|keeps?|retain\w*|surviv\w+|preserv\w+|remember\w*|leaks?|resumes?|continues?|"
    r"picks? up|inherits?|still there|remains?|stays?|reuse[sd]|saved|restored from|left off|"
    r"(?:starts?|begins?) (?:from|with|in) the (?:final|last|previous|state (?:in which|that|where|"
    r"left))|lingers?|outlives?)\b"
)
_OF_OTHER_STEPS = re.compile(
    r"\b(?:between (?:\w+ ){0,2}hits|until the next|not due|drift|reset (?:input|port|is)|(?:a|on) reset)\b"
)
_OF_RUNS = re.compile(
    rf"[\w ]*\b(?:between|across|from (?:one |the \w+ |an? \w+ )?|of (?:\w+ ){{0,2}}) ?{_RUN}"
)


@recogniser(
    "order same alone look use buffer save cache recall rel consult track record knowledge accumulat "
    "build integrat learn state memory history combinat algebraic static pure depend function determin "
    "computed only independ isolat own shaped driven informed based draw account summari impact part role say"
    " scratch rebuilt refit fit retrain train afresh anew over cleared forgotten discarded reset replaces "
    "overwrites smooth averag filter blend aggregat debounc window queue log internal storage dynamics adapt "
    "hysteresis running path hold identical trace map regardless irrespective oblivious forget unaffect"
    " remember keep kept retain store affect influenc reflect effect bearing matter carr persist preserv surviv",
    needs="run or banner",
)
def memory(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    for pattern, remembers in ((_STATELESS, False), (_STATEFUL, True)):
        for found in pattern.finditer(text):
            if reading.is_about_another(found.start()) or _OF_RUNS.match(text, found.end()):
                continue
            # Holding an output between hits is not memory, and a reset or a drift is not every step.
            if _OF_OTHER_STEPS.search(text) and not re.search("state|memory", found[0]):
                continue
            if text.endswith(("must be ", "should be "), 0, found.start()):
                continue
            # "Any state is kept between steps" does not say that there is some.
            if re.search(r"(?<!n't keep )\bany state (?:is )?$", text[: found.start()]) and not is_negated(
                text, found.start()
            ):
                continue
            at = found.end("what") if found.lastgroup == "what" else found.start(found.lastgroup or 0)
            stance = remembers != is_negated(text, at)
            words = "it remembers earlier steps" if stance else "it remembers nothing of earlier steps"
            yield Claim("state", found.span(), words, partial(_remembers, stance), "memory", stance)


def _remembers(claimed: bool, bench: Bench) -> Probe:
    probe, found, moves = "the recorded steps, played backwards", None, False
    for job in bench.jobs():
        backwards = range(job.steps)[::-1]
        first, second = map(series, (yield from completed(job, of_steps(job, backwards))))
        moves = moves or bool(changes(first))
        if found := difference(first, second, range(job.steps), backwards):
            break
    if moves != bool(job.inputs):
        raise Unexercised(
            "with no input, state cannot be told from time" if moves else "no rig moves an output"
        )
    return agreement(not claimed, probe, found, "every step gave what it gave before")


@recogniser("run simulat rerun restart session", needs="run or banner")
def fresh_start(reading: Reading) -> Iterator[Claim]:
    text = reading.lower
    boundary = _BOUNDARY.search(text)
    verbs = list(_ACROSS_RUNS.finditer(text)) if boundary else []
    if not boundary or not verbs or reading.is_about_another(boundary.start()):
        return
    verb = min(verbs, key=lambda each: abs(each.start() - boundary.start()))
    if re.search("[;:]", text[min(verb.end(), boundary.end()) : max(verb.start(), boundary.start())]):
        return
    # Runs may differ for a reason that the sentence gives.
    if re.match("differ|chang|var", verb[0]) and re.search(
        r"\bif\b|\bwhen\b|unless|^(?:an? )?different (?!.*seed is)", text
    ):
        return
    stance = bool(verb["fresh"]) != is_negated(text, verb.start())
    span = (min(verb.start(), boundary.start()), max(verb.end(), boundary.end()))
    words = "each run starts afresh" if stance else "a run goes on from the one before"
    yield Claim("state", span, words, partial(_starts_afresh, stance), "fresh start", stance)


def _starts_afresh(claimed: bool, bench: Bench) -> Probe:
    job = bench.jobs()[0]
    first, second, third = map(series, (yield from completed(job, job, job)))
    found = difference(first, second, range(job.steps)) or difference(first, third, range(job.steps))
    if not found:
        # Other probes have run in this process, so a leak may have settled. Leave it something else to keep.
        *_, last = yield from completed(of_steps(job, range(job.steps // 2, -1, -1)), job)
        found = difference(first, series(last), range(job.steps))
    return agreement(claimed, "the same job again, in one adapter process", found, "the runs were the same")
