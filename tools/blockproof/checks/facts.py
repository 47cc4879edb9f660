"""All that the rules may know of one block."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from blockproof.checks.catalogue import Catalogue, Fault
from blockproof.checks.pairing import Pairing, pair
from blockproof.claims.sentences import Sentence
from blockproof.claims.verdicts import ClaimResult, SentenceResult, Verdict
from blockproof.description import Description, SourceText, Unreadable
from blockproof.description.model import PARAMETERS, PORTS, ParameterBullet, PortBullet
from blockproof.files import Location
from blockproof.findings import Rule
from blockproof.manifest import Block, BusField, Config, Manifest, Port
from blockproof.rig.sample import Recording, Sample


@dataclass(frozen=True)
class BlockFacts:
    """A list whose section is missing or unreadable pairs nothing, so one fault has no echoes."""

    manifest: Manifest
    block: Block
    description: Description | Unreadable
    banner: SourceText | Unreadable
    sample: Sample | None
    sample_file: Path | None
    audit: tuple[SentenceResult, ...]

    @property
    def parsed(self) -> Description | None:
        description = self.description
        return description if isinstance(description, Description) and not description.malformed else None

    @property
    def texts(self) -> list[SourceText]:
        """The description and the banner, as far as they could be read."""
        description = self.description.source if isinstance(self.description, Description) else None
        return [text for text in (description, self.banner) if isinstance(text, SourceText)]

    @cached_property
    def files(self) -> set[Path]:
        """Every file that a finding about the block may point into, but for its sample."""
        block = self.block
        places = [each.location for each in block.ports] + [each.location for each in block.configs]
        places += [each.location for each in block.refusals] + [each.location for each in block.rigs]
        places += [block.location, block.bridge.location]
        places += [each.location for each in (self.description, self.banner) if isinstance(each, Unreadable)]
        files = {id(file): file for text in self.texts for _, file, _ in text.starts}.values()
        return {*block.source_files(self.manifest.root), *files, *(place.file for place in places if place)}

    @cached_property
    def faults(self) -> list[tuple[Rule, Fault]]:
        return [(rule, fault) for rule in BLOCK_RULES.checks for fault in self.faults_under(rule)]

    def faults_under(self, rule: Rule) -> list[Fault]:
        """A rule on sentences must not be asked for before the audit is in."""
        if rule.code not in self._found:
            self._found[rule.code] = list(BLOCK_RULES.checks[rule](self))
        return self._found[rule.code]

    @cached_property
    def _found(self) -> dict[str, list[Fault]]:
        return {}

    def audited(self, audit: tuple[SentenceResult, ...]) -> "BlockFacts":
        """It keeps what has been worked out for the audit."""
        facts = replace(self, audit=audit)
        vars(facts).update(vars(self), audit=audit)
        return facts

    @cached_property
    def verdicts(self) -> Counter[tuple[str, Verdict]]:
        """How many sentences of each part have each verdict."""
        return Counter((each.sentence.part, each.verdict) for each in self.audit)

    @cached_property
    def unproved_claims(self) -> list[tuple[Sentence, ClaimResult]]:
        return [
            (each.sentence, claim)
            for each in self.audit
            for claim in each.claims
            if claim.outcome != "proved"
        ]

    def section(self, name: str) -> Location | None:
        return self.parsed.sections.get(name) if self.parsed else None

    @cached_property
    def ports(self) -> Pairing[PortBullet, Port]:
        if not (self.parsed and self.section(PORTS)):
            return Pairing()
        return pair(self.parsed.ports, [port for port in self.block.ports if not port.external])

    @cached_property
    def configs(self) -> Pairing[ParameterBullet, Config]:
        # A docstring may leave the section out, but only when there is nothing to list.
        if not (self.parsed and (self.section(PARAMETERS) or self.block.has_docstring)):
            return Pairing()
        return pair(self.parsed.parameters, self.block.configs)

    @cached_property
    def buses(self) -> list[tuple[PortBullet, Port, tuple[BusField, ...], Pairing[PortBullet, BusField]]]:
        """Each bus port that lists its fields, paired with the declared bus that is most like the list."""
        found = []
        for bullet, port in self.ports.pairs:
            if port.type == "bus" and bullet.fields:
                listed = {each.name for each in bullet.fields}
                options = [bus.fields for bus in port.buses] or [()]
                fields = min(options, key=lambda option: len(listed ^ {each.name for each in option}))
                found.append((bullet, port, fields, pair(bullet.fields, fields)))
        return found

    @property
    def recordings(self) -> tuple[Recording, ...]:
        return self.sample.recordings if self.sample else ()

    def names(self, *names: str) -> frozenset[tuple[str, str]]:
        return frozenset((self.block.type, name) for name in names)


BLOCK_RULES = Catalogue[BlockFacts]()
rule = BLOCK_RULES.rule
