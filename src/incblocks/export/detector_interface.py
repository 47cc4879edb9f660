"""A drift detector's interface: step and reset, one value a call."""

import copy

import numpy as np

from incblocks.drift.base import DriftDetector, detector_state
from incblocks.export.interface import Entry, Interface, Scalar, Slot
from incblocks.kernels.detectors.deployed import DeployedDetector, reset_detector, step_detector
from incblocks.learners.internals import name_of


def detector_interface(detector: DriftDetector, name: str) -> Interface:
    deployed = DeployedDetector(
        detector=detector_state(copy.copy(detector)),
        value=np.zeros((1, 1)),
        drift_status=detector.drift_status,
    )
    meaning = (
        "0 or 1, where 1 is an error." if detector.input_type == "binary" else "A number, such as a loss."
    )
    return Interface(
        name=name,
        summary=[
            f"The drift detector {name_of(detector)}.",
            f"Exported by incblocks after {detector.num_training_observations:,} values. It goes on from there.",
        ],
        entries=[
            Entry(
                "step",
                "Take a value, and set the drift status. After a drift, call reset.",
                [Slot("value", deployed.value, meaning)],
                step_detector,
                (deployed,),
            ),
            Entry("reset", "Forget every value, before the export too.", [], reset_detector, (deployed,)),
        ],
        outputs=[
            Slot(
                "drift_status",
                Scalar(deployed, "drift_status"),
                "0 for stable, 1 for a warning, 2 for a drift.",
            )
        ],
        names=[("", deployed)],
        stops_at_refusal=False,
    )
