"""The names and settings of configs that the cases of several blocks use."""

FAMILY = "Machine_Learning/Incremental_Learning"
MARGIN_LOSSES = ("binodeviance", "exponential", "hinge", "logit", "quadratic")
UNEQUAL_COSTS = [[0, 1, 4], [2, 0.25, 1], [7, 3, 0]]
# Out of order and not positions, so that a label cannot pass for an index.
ODD_NAMES = [10, -3, 0.5]
WEIGHTS_ON = {"Show Weights Input": "on"}
RESET_ON = {"Show Reset Input": "on"}
ESTIMATION, WARMUP, SIZE = "Estimation Period", "Metrics Warmup Period", "Num Expansion Dimensions"
CAN_PREDICT_ON = {"Show CanPredict Output": "on"}
DETECTOR_WARMUP = "Detector Warmup Period"
