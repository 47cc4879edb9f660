"""Statements on code export, against the manifest and the conformance reports."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise

from blockproof.claims.bench import Bench, Judgement, judged, untested
from blockproof.claims.patterns import Pattern
from blockproof.claims.reading import Claim, Reading, recogniser
from blockproof.claims.wording import is_negated
from blockproof.conformance.verdicts import FAULTS
from blockproof.description.model import BRIDGE, EXPORT

_HARDWARE = ("VHDL", "Verilog", "SystemVerilog")
_LANGUAGES = (
    *_HARDWARE,
    "HDL",
    "HDLs",
    "Hardware description languages",
    "hardware description languages",
    "FPGA",
    "FPGAs",
    "PLC",
    "PLCs",
    "PLC Structured Text",
    "Structured Text",
    "Python",
    "MATLAB",
    "Java",
    "JavaScript",
    "TypeScript",
    "Rust",
    "C",
    "C++",
    "C#",
    "Go",
    "Julia",
    "Fortran",
    "Ada",
    "CUDA",
    "Swift",
    "Kotlin",
    "Lua",
    *(
        "ONNX",
        "PMML",
        "Scala",
        "Zig",
        "OpenCL",
        "LLVM",
        "TensorFlow",
        "Modelica",
        "FMU",
        "Ruby",
        "Haskell",
        "SystemC",
    ),
    "WebAssembly",
)
_EXPORTING = Pattern(
    r"export|generat|deploy|(?:can|may) be (?:produced|synthesi[sz]ed)|hardware description|\btargets?\b|\bemit|"
    r"back-?end|\bcodegen|synthesis|simulation[- ]only|"
    r"^(?:it|th(?:e|is) block) (?:\w+ ){0,3}(?:compile[sd]?|translate[sd]?|deploy(?:s|ed)?) (?:in)?to\b|"
    r"(?:vhdl|verilog|structured text|rust|java|python|fortran|julia|cuda|onnx|c\+\+|\bc) (?:code|source|version|"
    r"port|users|output)\b|"
    r"(?:have it|get it|available|comes|ships|written out|offered|ported|turn(?:s|ed)?|convert(?:s|ed)?|"
    r"produced) (?:as|in|to|into|for) "
    r"(?:plc |system)?(?:vhdl|verilog|structured text|rust|java|python|fortran|julia|cuda|onnx|c\b)|"
    r"\b(?:onto|on|to) (?:an? )?(?:fpga|plc)|"
    r"^[\w+#]+(?: output| code)? is (?:not |un)?supported\.?$"
)
_CLAUSE = re.compile(
    r"[;:](?! [A-Z])|,? \b(?:(?<!target )(?<!language )(?<!thing )(?<!all )but|while|whereas|although|though|"
    r"because|since|so)\b|"
    r", (?=not\b|and (?:not|an?|the|there)\b)|\b(?=except|other than|apart from)"
)
_FAILS = Pattern(
    r"\b(?:stops?|fails?|refuse[sd]|reject(?:s|ed)|unsupported|unavailable|impossible|missing|lacks?|"
    r"except|other than|apart from|(?<=thing )but|(?<=all )but|(?<=target )but|(?<=language )but|skips|omits|"
    r"aborts?|error|excluded|ruled out|"
    r"(?:left out of|omitted from|absent from) the (?:export |list of )?targets)\b"
)
_MAY_FAIL = Pattern(
    r"\b(?:end(?:s|ed)?|halt(?:s|ed)?|terminate[sd]?|stopped|failed|aborted|cancel(?:s|led)?|exits?|quits?|"
    r"gives? up|raises?|throws?|declines?|complains?|message|diagnostic|exception|failure|refusal)\b"
)
_DENIES = Pattern(r"\b(?:not|no|never|cannot|neither|none|without)\b|n't")
_VERIFIED = Pattern(r"\b(?:verif\w+|pass(?:es)?|tested|conform\w*)\b")
_NO_EXPORT = Pattern(
    r"\b(?:(?:cannot|can't) be exported|(?:is not|isn't) exportable|"
    r"(?:does not|doesn't) (?:support (?:code )?(?:export|generation)|export)|"
    r"(?:^|block is )simulation[- ]only|(?:has|supports) no (?:export|code generation) targets?|"
    r"runs only (?:in|inside|within) (?:the )?simulat\w+[\w ]*|"
    r"no (?:\w+ )?code (?:export|(?:is |can be )?(?:generat\w+|produced|exported))|(?:code )?(?:export|"
    r"generation) is (?:not (?:supported|available|possible|implemented)|unsupported|unavailable))\b(?: at all|"
    r" (?:for|from) (?:this block|it))?(?=\.|$|"
    r" to any|,? (?:because|since|as|so) |[;:])"
)


@lru_cache(maxsize=64)
def _languages(own: tuple[str, ...]) -> re.Pattern[str]:
    names = sorted({*_LANGUAGES, *own}, key=len, reverse=True)
    return re.compile(rf"(?<![\w+#])(?:{'|'.join(map(re.escape, names))})(?![\w+#]|['’]s| workspace)")


@recogniser([_EXPORTING], EXPORT)
def targets(reading: Reading) -> Iterator[Claim]:
    text, section, exports = reading.lower, reading.sentence.section, reading.block.exports
    if section == BRIDGE or not (section == EXPORT or _EXPORTING.search(text)):
        return
    named = list(_languages(exports).finditer(reading.text))
    if not named and (found := _NO_EXPORT.search(text)) and not re.search("hardware|simulink", text):
        judgement = judged(not exports, "the manifest", f"it exports to {', '.join(exports) or 'nothing'}")
        yield Claim("export", found.span(), "it has no export", lambda _: judgement)
    cuts = [0, *(each.end() for each in _CLAUSE.finditer(reading.text)), len(text)]
    for start, end in pairwise(cuts):
        inside = [
            each
            for each in named
            if start <= each.start() < end
            and not re.search(
                r"\b(?:as (?:in|with|for)|same as|like|unlike|than) (?:in )?$", text[: each.start()]
            )
        ]
        clause = text[start:end]
        if _is_unclear(clause):
            continue
        can = bool(_FAILS.search(clause)) == bool(_DENIES.search(clause))
        if (
            start
            and not _EXPORTING.search(clause)
            and section != EXPORT
            and can
            and not re.search("support|availab", clause)
        ):
            continue
        # "The C export does not allocate" denies something other than the export.
        if (
            not can
            and not _FAILS.search(clause)
            and not re.search(
                r"(?:not|n't|never|cannot) (?:yet |be |currently )*(?:export|generat|support|availab|"
                r"offer|provid|possib|deploy|(?:compil|translat)\w+ (?:in)?to|implement|"
                r"emit|among|on the list|listed|included|an? |one of|to |for |(?-i:vhdl|verilog|hdl)\b)|"
                r"^ ?(?:and )?not\b|\bno (?:[\w+#]+ ){0,3}(?:export|generat|target|support|back|code)|"
                r"neither",
                clause,
            )
        ):
            continue
        for each in inside:
            test = partial(_exports, each[0], can, bool(_VERIFIED.search(clause)))
            yield Claim(
                "export",
                each.span(),
                f"it {'exports' if can else 'does not export'} to {each[0]}",
                test,
                ("export", each[0]),
                can,
            )
        if inside and can and re.search(r"\b(?:only|solely|exclusively|limited to|just)\b", clause):
            others = [name for name in exports if name not in [each[0] for each in named]]
            yield Claim("export", inside[0].span(), "it has no other target", partial(_no_others, others))
    if (
        not named
        and section == EXPORT
        and re.search(r"verif\w+", text)
        and (found := re.search(r"(?:all|every|each|the) (?:\w+ )?targets?", text))
        and not is_negated(text, found.start())
    ):
        for name in exports:
            yield Claim(
                "export",
                found.span(),
                f"its export to {name} is verified",
                partial(_exports, name, True, True),
            )


def _is_unclear(clause: str) -> bool:
    """An export that "ends with a message" may have worked, and "stops and writes no file" is no double negative."""
    if fails := _FAILS.search(clause):
        return bool(_DENIES.search(clause)) and not is_negated(clause, fails.start())
    return bool(_MAY_FAIL.search(clause))


def _no_others(others: list[str], _: Bench) -> Judgement:
    return judged(not others, "the manifest", f"its other targets are {', '.join(others) or 'none'}")


def _exports(target: str, claimed: bool, is_verified: bool, bench: Bench) -> Judgement:
    exports = bench.names.block.exports
    is_hardware = target.lower().startswith(("hdl", "hardware", "fpga"))
    meant = _HARDWARE if is_hardware else ("Structured Text",) if target in ("PLC", "PLCs") else (target,)
    has = any(name.lower() == each.lower() or name.endswith(f" {each}") for name in exports for each in meant)
    if not (has and claimed):
        return judged(has == claimed, "the manifest", f"it exports to {', '.join(exports) or 'nothing'}")
    verdicts = bench.verification.get(target.lower(), {})
    if faults := [case for case, verdict in verdicts.items() if verdict in FAULTS]:
        return judged(
            False,
            f"the conformance report of {target}",
            f"the case `{faults[0]}` has the verdict {verdicts[faults[0]]}",
        )
    if passed := sum(verdict == "passed" for verdict in verdicts.values()):
        return judged(
            True,
            f"the manifest, and the conformance report of {target}",
            f"{passed} of the block's cases passed, and none failed",
        )
    if is_verified:
        return untested(f"no conformance report of {target} has run this block")
    return judged(
        True, "the manifest alone, as no conformance report has run this block", f"{target} is a target"
    )
