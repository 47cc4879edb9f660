"""The configs that choose a drift detector, their passages of description, and the detector that they make."""

from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.configs import NUMBER
from incblocks.blocks.core.declarations import Config, Refusal, RefusedError
from incblocks.drift.detectors import DriftDetector, drift_detector
from incblocks.errors import OptionError
from incblocks.learners.options import MAX_EXACT_INTEGER

DETECTOR_BULLETS = """
<li><b>Detector</b> – the test for a change in the mean of the values:
<ul>
<li><b>hddma</b> (the default) – Hoeffding's bound on plain averages, which suits an abrupt drift.</li>
<li><b>hddmw</b> – the same bound on exponentially weighted averages, which suits a gradual one.</li>
<li><b>ddm</b> – how many standard deviations the mean has moved from its best.</li>
</ul></li>
<li><b>Alternative</b> – the change to watch for:
<ul>
<li><b>greater</b> (the default) – a rise.</li>
<li><b>less</b> – a fall.</li>
<li><b>unequal</b> – either, for hddma and hddmw.</li>
</ul></li>
<li><b>Detector Warmup Period</b> – how many values the statistics need before they are tested: a whole number, 0 or
more. The default is <code>30</code>.</li>
<li><b>Drift Threshold</b> – a significance level, or for ddm a count of standard deviations. The default is
<code>[]</code>, which stands for 0.001, or with ddm for 3.</li>
<li><b>Warning Threshold</b> – the same for a warning. The default is <code>[]</code>, which stands for
0.005, or with ddm for 2.</li>
<li><b>Forgetting Factor</b> – for hddmw, the weight of the newest value in each average. The default is
<code>0.05</code>.</li>
<li><b>Input Bounds</b> – for hddma and hddmw, the least and the greatest continuous value, as a row. The default is
<code>[]</code>, and they are then estimated.</li>
<li><b>Bounds Estimation Period</b> – how many continuous values give the bounds, before the warm-up begins, with more
taken while all are equal: a whole number, 2 or more. The default is <code>100</code>.</li>
<li><b>Convention</b> – <code>matlab</code> (the default), <code>moa</code> or <code>river</code>, the library whose
arithmetic to follow where they differ.</li>
"""

DETECTOR_REFUSALS = """
<li>Detector Warmup Period is not a whole number, 0 or more.</li>
<li>The detector's configs do not suit each other: one is set that the chosen Detector does not have, a warning would be
rarer than a drift, or Input Bounds is not a rising pair for continuous values.</li>
"""

BAD_DETECTOR = Refusal("detector", "the detector's configs do not suit each other")
BAD_DETECTOR_WARMUP = Refusal("detector-warmup", "Detector Warmup Period is not a whole number, 0 or more")

_EMPTY: dict[str, Any] = {"const": []}
_THRESHOLD = {"anyOf": [{**NUMBER, "minimum": 0}, _EMPTY]}
_THRESHOLD_IN_WORDS = "a number, 0 or more, or empty"

DETECTOR = Config("Detector", "hddma", choices=("hddma", "hddmw", "ddm"))
# By the name of the detector objects' option.
_OPTIONS = {
    "alternative": Config("Alternative", "greater", choices=("greater", "less", "unequal")),
    "warmup_period": Config(
        "Detector Warmup Period",
        30,
        schema={"type": "integer", "minimum": 0, "maximum": MAX_EXACT_INTEGER},
        accepts="a whole number, 0 or more",
        refusal=BAD_DETECTOR_WARMUP,
    ),
    "drift_threshold": Config("Drift Threshold", [], schema=_THRESHOLD, accepts=_THRESHOLD_IN_WORDS),
    "warning_threshold": Config("Warning Threshold", [], schema=_THRESHOLD, accepts=_THRESHOLD_IN_WORDS),
    "forgetting_factor": Config(
        "Forgetting Factor",
        0.05,
        schema={"type": "number", "exclusiveMinimum": 0, "maximum": 1},
        accepts="a number above 0, and at most 1",
    ),
    "input_bounds": Config(
        "Input Bounds",
        [],
        schema={"anyOf": [{"type": "array", "items": NUMBER, "minItems": 2, "maxItems": 2}, _EMPTY]},
        accepts="a row of two numbers, or empty",
    ),
    "estimation_period": Config(
        "Bounds Estimation Period",
        100,
        schema={"type": "integer", "minimum": 2, "maximum": MAX_EXACT_INTEGER},
        accepts="a whole number, 2 or more",
    ),
    "convention": Config("Convention", "matlab", choices=("matlab", "moa", "river")),
}
DETECTOR_CONFIGS = (DETECTOR, *_OPTIONS.values())


def new_detector(config: Mapping[str, Any], input_type: str) -> DriftDetector:
    """A block that calls this lists BAD_DETECTOR among its refusals."""
    method = config[DETECTOR.name]
    given = {
        option: config[each.name] for option, each in _OPTIONS.items() if config[each.name] != each.default
    }
    try:
        return drift_detector(method, input_type=input_type, **given)
    except OptionError as error:
        # The object's words, in the block's names.
        reason = str(error).partition("; it has")[0].replace('input_type="continuous"', "continuous values")
        for option, each in _OPTIONS.items():
            reason = reason.replace(option, each.name)
        raise RefusedError(BAD_DETECTOR, f"with Detector {method}: {reason}") from None
