"""The rules of Detect Drift. Drift-Aware Fit's detector follows them too."""

from suite.rules import Rule, mathworks

PAGE = mathworks("Detect Drift", "detectdriftblock")
DDM_PAGE = mathworks("incrementalConceptDriftDetector", "incrementalconceptdriftdetector")
HDDMA_PAGE = mathworks("a drift detector's reset", "incremental.drift.driftdetectionmethod.reset")
HDDMW_PAGE = mathworks("a drift detector's detectdrift", "incremental.drift.driftdetectionmethod.detectdrift")

SECTION = "Detect Drift"
RULES = [
    Rule(
        "detect.ports",
        "At each hit the block takes the n values of `x`, a column. `status` is 0 for stable, 1 for a warning and 2 "
        "for a drift, and is 0 until `IsWarm` is 1. `reset` clears the detector, and nothing else does.",
        PAGE,
    ),
    Rule(
        "detect.published-ddm",
        "After `rng(1234)`, MATLAB draws 1,000 errors at a rate of 0.1 and 2,000 at 0.6. With its default drift "
        "threshold and warm-up, and a reset after each drift, `ddm` finds one drift, at value 1078.",
        DDM_PAGE,
    ),
    Rule(
        "detect.published-hddma",
        "After `rng(1234)`, MATLAB draws 500 normal values of mean 2 and deviation 0.75, and then values of mean 4 and "
        "deviation 1. With estimation and warm-up periods of 50, `hddma` first finds a drift 467 values after the "
        "estimation period, at value 517.",
        HDDMA_PAGE,
    ),
    Rule(
        "detect.published-hddmw",
        "With 1,000 and 2,000 such values, the same periods, and a reset after each drift, `hddmw` finds one drift, at "
        "value 1023.",
        HDDMW_PAGE,
    ),
    Rule(
        "detect.configs",
        "`Detector` is `hddma` (the default), `hddmw` or `ddm`. `Alternative` is `greater` (the default), `less` or "
        "`unequal`, and `Input Type` is `binary` (the default) or `continuous`. `Detector Warmup Period` is a whole "
        "number, 0 or more, and 30 by default; anything else is refused as `detector-warmup`. `Drift Threshold` and "
        "`Warning Threshold` are numbers, 0 or more, or by default empty, for the detector's own.\n\nThese are refused "
        "as `detector`: `unequal` with `ddm`; a config that is changed and is another detector's; a warning threshold "
        "that is stricter than the drift threshold; a significance level above 1; `Input Bounds` that do not rise, or "
        "that for binary input are not [0, 1]; and weights for `hddmw`.",
        "The names are MathWorks'. We found no list of the numeric defaults, and these give its published results.",
    ),
    Rule(
        "detect.warm-up",
        "Each value joins the statistics. It is tested once they hold `Detector Warmup Period` values, itself "
        "included, and from then `IsWarm` is 1. Before that no optimum or cut is kept.",
        "An optimum from the first few values would give a false drift on MathWorks' example.",
    ),
    Rule(
        "detect.ddm",
        "`ddm` keeps the weighted mean m of its n values, and s = √(v/(n − 1)), where v is their weighted population "
        "variance; s is 0 for one value. For `less`, m is negated. A tested value first makes (m, s) the optimum (m*, "
        "s*), if there is none or m + s ≤ m* + s*. It then gives a drift if m + s > m* + 3 s*, or else a warning if m "
        "+ s > m* + 2 s*. The two thresholds replace 3 and 2.",
        "This is the method of Gama and others (2004). Only with n − 1 does it give MathWorks' published result.",
    ),
    Rule(
        "detect.hddm",
        "A summary of some values is their weighted mean μ, and the sum b of their squared normalised weights. For "
        "`hddmw`, the first value gives μ = x and b = 1, and each later one μ ← λx + (1 − λ)μ and b ← λ² + (1 − λ)² b, "
        "where λ is `Forgetting Factor`, 0.05 by default. The bound is ε(b, α) = R √(b ln(1/α)/2), with R the range of "
        "the input. The levels α are the thresholds, 0.001 and 0.005 by default.\n\nZ summarises all the values, C "
        "those up to the cut, and P those after it. For `less`, each μ is negated. A tested value moves the cut to "
        "itself, and is stable, if there is no cut or μ + ε of Z is at most that of C, at the drift level. Otherwise "
        "it joins P, and gives a drift if μ of P passes that of C by more than ε of the sum of their b, or else a "
        "warning if it does so at the warning level.\n\nA level of 0 is never passed, and with a drift level of 0 the "
        "cut takes the warning level.",
        "This is the method of Frías-Blanco and others (2015), and it gives MathWorks' published results.",
    ),
    Rule(
        "detect.unequal",
        "`unequal` keeps a cut for each direction, tests each at half the levels, and gives the worse status.",
        "MathWorks describes a single cut, but we saw only part of its rule. This is the published method.",
    ),
    Rule(
        "detect.bounds",
        "For binary input R is 1. For continuous input it is the width of `Input Bounds`. If that is empty, as by "
        "default, the first `Bounds Estimation Period` values (100 by default, and at least 2) only give R, as their "
        "largest less their least, and more are taken while that is 0. Later values are not clipped. A reset "
        "starts the estimate again.",
        "With a range of 0, any rise at all would be a drift.",
    ),
    Rule(
        "detect.convention",
        "`Convention` is `matlab` by default. With `moa` or `river`, `ddm` divides by n, `hddma` halves its levels in "
        "the test and `hddmw` does not, whatever the `Alternative`. With `moa`, `ddm` keeps its optimum and can warn "
        "from one value before it is warm. With `river`, the first value of an `hddmw` summary gives "
        "b = λ² + (1 − λ)².",
        "Those two libraries can then check an implementation at every value.",
    ),
    Rule(
        "detect.chunks",
        "A hit's values are taken in order. Its status is a drift if any of them gave one, and otherwise that of the "
        "last. A drift does not latch: the next hit goes on from the same statistics.",
        "The statistics then do not depend on how the stream is cut, and no alarm is lost inside a chunk.",
    ),
    Rule(
        "detect.inputs",
        "Where `reset` is above 0, the detector is cleared before that hit's values are taken. `Show Weights Input` "
        "adds the input `w`, shaped as `x`. A value that is NaN, or whose weight is NaN or 0, is left out, and a hit "
        "with none left keeps its status.\n\nWrong shapes are refused as `x-shape`, `w-shape`, `reset-shape` and "
        "`enable-shape`. In mid-run, a value above 1e100 in size, or for binary input neither 0 nor 1, is refused as "
        "`bad-value`, and a weight that is negative or above 1e100 as `bad-weight`.",
        "They are the learners' rules for missing and bad values.",
    ),
    Rule(
        "detect.enable",
        "`Show Enable Input` adds the scalar input `enable`. Where it is not above 0, `x` and `w` are neither checked "
        "nor taken, and the outputs hold unless `reset` acts.",
        "Per Observation Loss gives −1 until its model is warm, which would spoil the statistics.",
    ),
]
