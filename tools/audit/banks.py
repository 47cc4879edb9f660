"""The phrase banks: statements, each with the blocks of which it is false and those of which it is true."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from blockproof.errors import BlockproofError

TUNING, HELD_OUT = (Path(__file__).with_name(f"{name}.toml") for name in ("tuning", "held-out"))
KINDS = (
    "state",
    "initial value",
    "number",
    "refusal",
    "left out or effect",
    "formula",
    "export or bridge",
    "banner",
)
Where = Literal["notes", "refusals", "banner"]

_LEARNING = {
    "fit": "Naive_Bayes_Fit",
    "predict": "Naive_Bayes_Predict",
    "lcfit": "Linear_Classification_Fit",
    "lcpredict": "Linear_Classification_Predict",
    "lrfit": "Linear_Regression_Fit",
    "lrpredict": "Linear_Regression_Predict",
    "kcfit": "Kernel_Classification_Fit",
    "kcpredict": "Kernel_Classification_Predict",
    "krfit": "Kernel_Regression_Fit",
    "krpredict": "Kernel_Regression_Predict",
    "ecocfit": "ECOC_Classification_Fit",
    "ecocpredict": "ECOC_Classification_Predict",
    "ncfit": "Neural_Network_Classification_Fit",
    "ncpredict": "Neural_Network_Classification_Predict",
    "nrfit": "Neural_Network_Regression_Fit",
    "nrpredict": "Neural_Network_Regression_Predict",
    "aware": "Drift_Aware_Fit",
    "drift": "Detect_Drift",
    "loss": "Per_Observation_Loss",
    "metrics": "Update_Metrics",
}
BLOCKS = {
    "delay": "Discrete/Unit_Delay",
    "compare": "Logic/Compare_To_Constant",
    **{name: f"Machine_Learning/Incremental_Learning/{block}" for name, block in _LEARNING.items()},
    "creator": "Signal_Routing/Bus_Creator",
    "selector": "Signal_Routing/Bus_Selector",
    "outport": "Sinks/Outport",
    "constant": "Sources/Constant",
    "inport": "Sources/Inport",
}
FITS = [name for name in BLOCKS if name.endswith("fit")]
PREDICTS = [name for name in BLOCKS if name.endswith("predict")]
STATEFUL = ["delay", *FITS, "aware", "drift", "metrics"]
_GROUPS = {
    "all": [*BLOCKS],
    "stateful": STATEFUL,
    "stateless": [name for name in BLOCKS if name not in STATEFUL],
    "moving": [name for name in BLOCKS if name != "constant"],
    "fits": FITS,
    "predicts": PREDICTS,
    "bayes": ["fit", "predict", "loss", "metrics"],
}


@dataclass(frozen=True)
class Statement:
    """With a ``premise``, that goes in the description, and the statement in the banner."""

    kind: str
    block: str
    text: str
    where: Where
    is_true: bool
    premise: str | None = None


def read_bank(file: Path) -> list[Statement]:
    """A sentence is planted once in the Notes and once in the banner. A bare condition goes in the list of refusals."""
    try:
        bank = tomllib.loads(file.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise BlockproofError(f"{file}: {error}") from None
    statements = (each for kind, rows in bank.items() for row in rows for each in _statements(kind, *row))
    return list(dict.fromkeys(statements))


def _statements(kind: str, text: str, false_of: str, true_of: str = "") -> Iterator[Statement]:
    premise, _, text = text.rpartition(" // ")
    places: tuple[Where, ...] = (
        ("banner",) if premise else ("refusals",) if text[:2] == "- " else ("notes", "banner")
    )
    for names, is_true in ((false_of, False), (true_of, True)):
        for name in (name for each in names.split() for name in _GROUPS.get(each, [each])):
            if name not in BLOCKS:
                raise BlockproofError(f"“{text}” names `{name}`, which is neither a block nor a group")
            for where in places:
                yield Statement(kind, BLOCKS[name], text.removeprefix("- "), where, is_true, premise or None)
