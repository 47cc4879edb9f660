"""Naive Bayes Fit: a normal naive Bayes model, learned a row at a time and shown on a bus.

The arithmetic is NaiveBayesClassifier's own kernels, so the block and the object agree to the last bit. For a
row of weight w in a class that has weight W so far, with r = w/(W + w) and d = x - mean:

    mean     <- mean + r d
    variance <- (1 - r) (variance + r d^2)

This is Welford's update, and gives the population variance. It goes row by row, so the model does not depend
on how the stream is cut into chunks.

A step checks its data, then applies reset, then fits, then writes the bus. DistrMean and DistrStd are the model's
own arrays, not copies. The variances and the counts stay in the block.

An export prints these kernels, with the model as its state and the configs baked in, and goes on learning.
"""

from incblocks.blocks.core.declarations import Link, Rig, Term
from incblocks.blocks.learning import learner_configs as options
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.bayes import NAIVE_BAYES
from incblocks.blocks.learning.fit import BAD_DATA, LAST_CONFIGS, FitBlock, fit_ports
from incblocks.blocks.learning.passages.common import (
    CLASS_NAMES_BULLET,
    CLASS_NAMES_REFUSAL,
    WORKSPACE_BRIDGE,
    X_BULLET,
)
from incblocks.blocks.learning.passages.fit import (
    CLASSIFIER_NOTES,
    LABEL_INPUTS,
    LAST_BULLETS,
    LAST_REFUSALS_AND_EXPORT,
    PRIOR_FIELD,
    SHAPE_REFUSALS,
)
from incblocks.blocks.learning.passages.options import PRIOR_BULLETS, PRIOR_REFUSAL
from incblocks.learners.bayes.classifier import NaiveBayesClassifier

DESCRIPTION_HTML = [
    """
<h3>Naive Bayes Fit</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Learns a naive Bayes classifier from a stream, one chunk of n observations a step. For each class it keeps the
mean and the deviation of each of the P predictors, which it takes to be normal and independent. The bus carries the
model as it is after the step's chunk has been fitted.</p>
<h4>Ports</h4>
<ul>
""",
    X_BULLET,
    *LABEL_INPUTS,
    """
<li><b>mdl</b> (output, <code>bus</code>) – the model, with the classes in the order of Class Names:
<ul>
<li><b>DistrMean</b> (<code>double</code>) – the means, [K,P]. A class's row is NaN until it has been fitted.</li>
<li><b>DistrStd</b> (<code>double</code>) – the population deviations, [K,P], likewise.</li>
""",
    PRIOR_FIELD,
    """
<li><b>CanPredict</b> (<code>bool</code>) – [1,1]. It is 1 once an observation has been fitted.</li>
<li><b>IsWarm</b> (<code>bool</code>) – [1,1]. It is 1 once Metrics Warmup Period observations have been fitted, and
at least one of every class.</li>
<li><b>MajorityClass</b> (<code>uint16</code>) – the position in Class Names, from 1, of the class with the most
weight so far, [1,1]. A tie goes to the earliest.</li>
</ul></li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    CLASS_NAMES_BULLET,
    PRIOR_BULLETS,
    *LAST_BULLETS,
    *SHAPE_REFUSALS,
    CLASS_NAMES_REFUSAL,
    PRIOR_REFUSAL,
    *LAST_REFUSALS_AND_EXPORT,
    WORKSPACE_BRIDGE,
    *CLASSIFIER_NOTES,
    """
<li>The bus carries only normal predictors, and no costs or score transform. Give a cost matrix to the blocks that read
it.</li>
</ul>
""",
]


class NaiveBayesFit(FitBlock):
    TYPE = rigs.FIT_TYPE
    LEARNER = NaiveBayesClassifier
    ADAPTERS = (NAIVE_BAYES,)
    PORTS = fit_ports(shared.X_INPUT, *ADAPTERS)
    OPTIONS = (options.PRIOR, options.PRIOR_VALUES, options.WARMUP)
    CONFIGS = (shared.CLASS_NAMES, *OPTIONS, *LAST_CONFIGS)
    SYMBOLS = shared.SYMBOLS
    TERMS = {
        "mean": Term("DistrMean", label="y", classes=shared.CLASS_NAMES.name, by="row"),
        "W": Term("w", label="y", sum_before=True),
    }
    STATUS_REFUSALS = BAD_DATA
    BRIDGE = shared.workspace_bridge(
        "statsIncremental/Classification/NaiveBayes/IncrementalClassificationNaiveBayes Fit"
    )
    RIGS = (
        Rig(
            "reset-after-drift",
            "Three classes change places at 3 s, and a reset at that moment lets the model follow",
            {
                "data": {"kind": "labelled", "predictors": 1, "separation": 4, "drift_at": 30},
                "pulse": {"kind": "pulse", "at": [30]},
            },
            (
                Link(
                    "Fit",
                    TYPE,
                    {**rigs.DATA, "reset": "pulse"},
                    {options.WARMUP.name: 10, shared.SHOW_RESET.name: "on"},
                ),
            ),
        ),
        Rig("iris", "Fisher's iris, a flower a step", rigs.IRIS, (rigs.QUICK_FIT,)),
    )
