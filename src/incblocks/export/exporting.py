"""The files of an export, for a model, a detector or a diagram, and any target."""

from pathlib import Path

from incblocks.blocks.core.signals import Matrix
from incblocks.diagram.document import FORMAT as DIAGRAM_FORMAT
from incblocks.diagram.document import Diagram
from incblocks.diagram.program import Program
from incblocks.diagram.simulation import naming, program_of
from incblocks.drift.base import DriftDetector
from incblocks.errors import ExportError, OptionError
from incblocks.export.detector_interface import detector_interface
from incblocks.export.diagram_interface import diagram_interface
from incblocks.export.front.names import identifier
from incblocks.export.model_interface import model_interface
from incblocks.export.rendering import render
from incblocks.export.targets import HARDWARE_TARGETS, SIMULINK, check_target
from incblocks.files import read_json
from incblocks.learners import saving
from incblocks.learners.model import Model
from incblocks.learners.options import whole_number
from incblocks.simulink.script import simulink_files


def files_of_saved(path: Path, to: str, name: str, weighted: bool, max_levels: int | None) -> dict[str, str]:
    """`path` holds a saved model or a diagram."""
    check_target(to)
    document = read_json(path, ExportError)
    kind = document.get("format") if isinstance(document, dict) else None
    if kind == saving.FORMAT:
        try:
            saved = saving.from_document(path, document)
        except saving.MissingFunctionError as error:
            raise ExportError(
                f"{path} uses the Python function {error.name!r}, which cannot be exported"
            ) from None
        if not isinstance(saved, DriftDetector):
            return model_files(saved, to, name, weighted, max_levels)
        if weighted or max_levels is not None:
            raise ExportError("--weights and --max-levels are for a model, and this is a drift detector")
        return detector_files(saved, to, name)
    if kind != DIAGRAM_FORMAT:
        raise ExportError(
            f'{path} is neither a diagram nor a saved model: its "format" is not {DIAGRAM_FORMAT} or {saving.FORMAT}'
        )
    if weighted:
        raise ExportError("--weights is for a model: in a diagram, set Show Weights Input on the blocks")
    if max_levels is not None:
        raise ExportError("--max-levels is for a model with categorical predictors, and this is a diagram")
    return diagram_files(Diagram(path, document), to, name)


def model_files(model: Model, to: str, name: str, weighted: bool, max_levels: int | None) -> dict[str, str]:
    _check_request(model, "model", to, name)
    if not isinstance(weighted, bool):
        raise OptionError("weights must be True or False: it says whether step and fit take a weight")
    if max_levels is not None:
        max_levels = whole_number("max_levels", max_levels, 1)
    return render(model_interface(model, _suffixed(name, "model"), weighted, max_levels), to)


def detector_files(detector: DriftDetector, to: str, name: str) -> dict[str, str]:
    _check_request(detector, "drift detector", to, name)
    return render(detector_interface(detector, _suffixed(name, "detector")), to)


def diagram_files(document: Diagram, to: str, name: str) -> dict[str, str]:
    if to == SIMULINK:
        return simulink_files(document, _suffixed(name, "diagram"))
    program = program_of(document)
    if to in HARDWARE_TARGETS:
        raise ExportError(f"{document.name}: {_hardware_obstacles(program, HARDWARE_TARGETS[to])}")
    with naming(document):
        return render(diagram_interface(program, _suffixed(name, "diagram")), to)


def _check_request(source: object, kind: str, to: str, name: str) -> None:
    check_target(to)
    if not isinstance(name, str):
        raise OptionError(f"name must be text, not {name!r:.60}")
    if to == SIMULINK:
        raise ExportError(f"only a diagram can be exported to Simulink, and this is a {kind}")
    if to in HARDWARE_TARGETS:
        raise ExportError(f"{type(source).__name__} has no {HARDWARE_TARGETS[to]} generator")


def _suffixed(name: str, kind: str) -> str:
    """The suffix keeps a name such as `math` or `string` from hiding a language's own module or class."""
    base = identifier(name)
    return base if base.rpartition("_")[2] == kind else f"{base}_{kind}"


def _hardware_obstacles(program: Program, language: str) -> str:
    buses = {end for end, carried in program.types.items() if not isinstance(carried, Matrix)}
    sending = {end.block for end in buses}
    reasons = {
        name: "carries a bus"
        if name in sending or buses.intersection(node.sources.values())
        else "has no generator"
        for name, node in program.network.nodes.items()
    }
    listed = sorted(reasons.items(), key=lambda item: item[1])
    return (
        f"nothing can be exported to {language}: "
        + "; ".join(
            f"{name} ({program.network.nodes[name].block.title()}) {reason}" for name, reason in listed[:20]
        )
        + (f"; and {len(listed) - 20:,} more blocks" if len(listed) > 20 else "")
    )
