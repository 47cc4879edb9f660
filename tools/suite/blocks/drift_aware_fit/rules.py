"""The rules of Drift-Aware Fit."""

from suite.rules import Rule

SECTION = "Drift-Aware Fit"
RULES = [
    Rule(
        "aware.ports",
        "`Base Learner` chooses a learner, `naive-bayes` by default, which has the configs and the bus of its own Fit "
        "block. The detector has the configs of Detect Drift, with binary input for a classifier and continuous for a "
        "regressor. The outputs are the base's bus, the drift `status`, `IsTraining`, and the base's count towards its "
        "warm-up, `NumTrainingObservations`. Where `reset` is above 0, everything starts again first.",
        "We know of no such block in Simulink. This one follows MathWorks' `incrementalDriftAwareLearner`.",
    ),
    Rule(
        "aware.training",
        "Until the base is warm and its count reaches `Training Period` (10,000), it fits each whole chunk, and the "
        "status is stable. So a period below the warm-up is in effect raised to it. After that the base is only "
        "watched, and `IsTraining` is 0. With a period of `inf`, it is watched once it is warm, but goes on fitting "
        "every chunk, and `IsTraining` stays 1. If it can predict, it is then also watched once its count is 200 "
        "past the warm-up period, warm or not.",
        "Read literally, MathWorks' page would never watch a model that always trains. A class that is rare or gone "
        "must not keep a model from being watched.",
    ),
    Rule(
        "aware.watching",
        "A watched base scores the chunk before anything is fitted. Its losses, `classiferror` or `squarederror` and "
        "unweighted, join a buffer of the latest `Buffer Size` (7,000), and go to the detector as one chunk. A chunk "
        "with no loss changes nothing, and the status holds. A loss above 1e100 counts as 1e100.",
        "MathWorks describes one observation at a time. A loss of a fitted observation would flatter the model.",
    ),
    Rule(
        "aware.warning",
        "On a warning, a temporary learner fits the chunk. It starts as the base would after a reset, and a stable "
        "chunk discards it. A warning becomes a drift once more than `Warning Count Limit` (1,400) losses have come "
        "with warnings, since the last stable chunk or drift.",
        "The counts are of observations, as the options' descriptions are, and a false alarm must not harm the base.",
    ),
    Rule(
        "aware.soft-reset",
        "Once more than `Stable Count Limit` (40,000) losses have come with a stable status, since the last warning, "
        "drift or soft reset, the detector is cleared and takes the buffer as one chunk. Its verdict is that hit's "
        "status, and is acted on.",
        "Unless the count started again, every later chunk would replay the buffer.",
    ),
    Rule(
        "aware.drift",
        "On a drift, the temporary learner becomes the base, or if there is none the base is reset. The detector and "
        "both counts are cleared, the buffer keeps only this chunk's losses, and the new base fits the chunk. It then "
        "trains until its own count reaches the period.",
        "No observation of the new concept is lost, and the model can predict straight after a drift.",
    ),
    Rule(
        "aware.options",
        "`Training Period` is a whole number or `inf`, and `Buffer Size` and the two limits are whole numbers. One "
        "that is negative or a fraction is refused as `drift-options`.",
        "They count observations.",
    ),
]
