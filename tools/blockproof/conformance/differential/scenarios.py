"""Variations on a block's rigs. A rig says what feeds each port; Hypothesis draws the rest."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from blockproof.conformance.differential.configs import config_values
from blockproof.manifest import Block, Configs, Link, Manifest, Rig
from blockproof.rig.standard import rigs_for
from blockproof.rig.wiring import wiring_problems

MAX_SIZE = 4
_STEPS = (60, 40, 80, 30, 8)
# Most of Hypothesis's examples are near copies of the one before, so more are drawn than kept.
_DRAWN_PER_KEPT = 4
_RATES = (0, 0, 0, 0.03, 0.15)


@dataclass(frozen=True)
class Scenario:
    """``rig`` keeps close to the block's own, and ``bold`` has for each link configs that may be refused."""

    rig: Rig
    bold: Mapping[str, Configs]
    sizes: Mapping[str, int]
    seed: int
    missing_rate: float
    foreign_rate: float


def draw_scenarios(manifest: Manifest, block: Block, count: int, seed: int) -> list[Scenario]:
    """Drawn all at once, so that their jobs can be sent in batches."""
    rigs = [rig for rig in rigs_for(manifest, block) if not any(wiring_problems(manifest, block, rig))]
    drawn: list[Scenario] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count * _DRAWN_PER_KEPT,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(_scenarios(manifest, rigs))
    def collect(scenario: Scenario) -> None:
        drawn.append(replace(scenario, seed=scenario.seed + len(drawn)))  # Its seeds repeat too.

    if rigs:
        # Otherwise Hypothesis leaves a cache in the working folder.
        with tempfile.TemporaryDirectory() as home:
            set_hypothesis_home_dir(home)
            try:
                collect()
            finally:
                set_hypothesis_home_dir(None)
    return drawn[::_DRAWN_PER_KEPT]


@st.composite
def _scenarios(draw: st.DrawFn, manifest: Manifest, rigs: list[Rig]) -> Scenario:
    # Hypothesis favours plain values and repeats itself, so the bulk numbers come from a seed.
    seed = draw(st.integers(0, 2**32))
    rig = draw(st.sampled_from(rigs))
    shared: dict[str, Any] = {}
    chain, bold, symbols = [], {}, set()
    for link in rig.chain:
        block = manifest.by_type[link.block]
        chain.append(_mild(draw, block, link, shared))
        bold[link.name] = _bold(draw, block, chain[-1].configs)
        for port in block.ports:
            shapes = [port.shape or (), *(other.shape for other in port.other_shapes)]
            symbols |= {size for shape in shapes for size in shape if isinstance(size, str)}
    return Scenario(
        rig=replace(rig, chain=tuple(chain), steps=draw(st.sampled_from(_STEPS))),
        bold=bold,
        sizes={symbol: draw(st.integers(1, MAX_SIZE)) for symbol in sorted(symbols)},
        seed=seed,
        missing_rate=draw(st.sampled_from(_RATES)),
        foreign_rate=draw(st.sampled_from(_RATES)),
    )


def _mild(draw: st.DrawFn, block: Block, link: Link, shared: dict[str, Any]) -> Link:
    """Shorten periods and windows. A config that fixes a symbol, as class names do, is the same along the chain."""
    configs = dict(link.configs)
    counts = {config.name for config in block.configs if (config.schema or {}).get("type") == "integer"}
    # Where a rig sets some, the others may belong to a mode that it does not use, and would only be refused.
    counts = counts & configs.keys() or counts
    for config in block.configs:
        if config.name in block.symbols.values():
            if config.name not in shared:
                shared[config.name] = draw(config_values(config))
            configs[config.name] = shared[config.name]
        elif config.name in counts:
            configs[config.name] = draw(config_values(config))
    return replace(link, configs=configs)


def _bold(draw: st.DrawFn, block: Block, mild: Configs) -> Configs:
    configs = dict(mild)
    length = next(iter(block.fixed_symbols(mild).values()), None)
    names_ports = {port.for_each for port in block.ports}
    for config in block.configs:
        settled = config.name in block.symbols.values() or config.name in names_ports
        if not settled and draw(
            st.sampled_from([False, True, True] if config.choices else [False, False, True])
        ):
            configs[config.name] = draw(config_values(config, length))
    return configs
