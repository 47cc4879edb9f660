"""The list rules' verdicts, given to the sentences that state the facts which they compare."""

import re
from collections.abc import Iterator, Sequence

from blockproof.checks.facts import BLOCK_RULES, BlockFacts
from blockproof.claims.sentences import Sentence, Span
from blockproof.claims.verdicts import ClaimResult, Evidence
from blockproof.description.model import (
    BRIDGE,
    EXPORT,
    PARAMETERS,
    PORTS,
    Bullet,
    ParameterBullet,
    PortBullet,
    Stated,
)
from blockproof.files import Location

_CODES = {
    "port": ("P1", "P3", "P5", "P7", "P10", "P11"),
    "shape": ("P8",),
    "config": ("C1", "C3"),
    "choice": ("C4",),
    "default": ("C6",),
    "targets": ("X1",),
    "support": ("X3",),
}
_FACT_OF = {code: fact for fact, codes in _CODES.items() for code in codes}
_SHAPE = re.compile(r"\[\w+ ?[,×x] ?\w+\]")
_ATTRIBUTES = re.compile(r"\s*\([^()]*\)")


class ListFacts:
    def __init__(self, facts: BlockFacts) -> None:
        self._parsed = facts.parsed
        self._faults = [
            (_FACT_OF[rule.code], fault)
            for rule in BLOCK_RULES.checks
            if rule.code in _FACT_OF
            for fault in facts.faults_under(rule)
        ]
        ports = [*(bullet for bullet, _ in facts.ports.pairs), *facts.ports.extra]
        self._ports: dict[tuple[str, ...], PortBullet] = {(each.name,): each for each in ports}
        self._ports |= {(bus.name, each.name): each for bus, *_ in facts.buses for each in bus.fields}
        self._shaped = {bullet.name for bullet, port in facts.ports.pairs if port.shape}
        configs = [*(bullet for bullet, _ in facts.configs.pairs), *facts.configs.extra]
        self._configs = {each.name: each for each in configs}
        self._with_choices = {bullet.name for bullet, config in facts.configs.pairs if config.choices}
        self._opened: set[str] = set()

    def of(self, sentence: Sentence) -> list[ClaimResult]:
        """Sentences must come in order."""
        section, bullets = sentence.section, sentence.bullets
        if section == PORTS and bullets in self._ports:
            return list(self._of_port(sentence, self._ports[bullets]))
        if section == PARAMETERS and bullets and bullets[0] in self._configs:
            return list(self._of_config(sentence, self._configs[bullets[0]]))
        if section in (EXPORT, BRIDGE) and section not in self._opened and self._parsed:
            self._opened.add(section)
            stated = self._parsed.exports if section == EXPORT else self._parsed.bridge
            if stated:
                fact, end = (
                    ("targets", len(sentence.text))
                    if section == EXPORT
                    else ("support", len(sentence.text.split()[0]))
                )
                return [self._result(fact, (0, end), "", [stated.location])]
        return []

    def _of_port(self, sentence: Sentence, bullet: PortBullet) -> Iterator[ClaimResult]:
        if sentence.leads:
            attributes = _ATTRIBUTES.match(sentence.text, len(bullet.name))
            yield self._named("port", (0, attributes.end() if attributes else len(bullet.name)), bullet)
        if (
            "[" in sentence.text
            and bullet.shapes
            and (bullet.name in self._shaped or len(sentence.bullets) > 1)
        ):
            for found in _SHAPE.finditer(sentence.text):
                yield self._result(
                    "shape", found.span(), bullet.name, [each.location for each in bullet.shapes]
                )

    def _of_config(self, sentence: Sentence, bullet: ParameterBullet) -> Iterator[ClaimResult]:
        if sentence.leads and len(sentence.bullets) == 1:
            yield self._named("config", (0, len(bullet.name)), bullet)
        if sentence.leads and bullet.name in self._with_choices:
            own = [each for each in bullet.choices if sentence.bullets[1:] in ((), (each.value,))]
            yield from self._stated(
                "choice", sentence, bullet, own, len(bullet.name) * (len(sentence.bullets) == 1)
            )
        if "efault" in sentence.text:
            yield from self._stated("default", sentence, bullet, bullet.defaults, 0)

    def _stated(
        self, fact: str, sentence: Sentence, bullet: Bullet, values: Sequence[Stated[str]], start: int
    ) -> Iterator[ClaimResult]:
        for each in values:
            if (at := sentence.text.find(each.value, start)) >= 0:
                span = (at, at + len(each.value))
                if fact == "default":
                    word = sentence.text.lower().find("default")
                    span = (min(at, word), max(span[1], word + len("default")))
                yield self._result(fact, span, bullet.name, [each.location])

    def _named(self, fact: str, span: Span, bullet: Bullet) -> ClaimResult:
        return self._result(fact, span, bullet.name, [bullet.location])

    def _result(self, fact: str, span: Span, name: str, places: Sequence[Location]) -> ClaimResult:
        words = (
            f"the {fact} `{name}`"
            if fact in ("port", "config")
            else f"a {fact} of `{name}`"
            if name
            else f"the {fact}"
        )
        for each, fault in self._faults:
            if each == fact and fault.location in places and name in fault.message:
                return ClaimResult(
                    "list", span, words, "refuted", Evidence("the manifest", fault.message), fault.other
                )
        return ClaimResult("list", span, words, "proved", _AGREES)


_AGREES = Evidence("the manifest", "it agrees")
