"""The rules of Naive Bayes Predict."""

from suite.rules import Rule, mathworks

PAGE = mathworks("IncrementalClassificationNaiveBayes Predict", "incrementalclassificationnaivebayespredict")
SECTION = "Naive Bayes Predict"
RULES = [
    Rule(
        "predict.label",
        "For each of the n rows of `x`, the output `label`, n by 1, is the class of least expected cost "
        "under the model on `mdl`. When every error costs 1, that is the class with the largest score. The "
        "model need not be warm.",
        PAGE,
    ),
    Rule(
        "predict.optional-outputs",
        "`Show Score Output` adds `score`, the posteriors, and `Show Cost Output` adds `cost`, the expected "
        "cost of giving each row each class. Both are n by K, in the order of `Class Names`. `Show "
        "CanPredict Output` adds `CanPredict`, a `bool` that says whether the model has been trained. All "
        "three are `off` by default.",
        PAGE,
    ),
    Rule(
        "predict.ties",
        "When classes tie for the least expected cost, the label is the earliest in `Class Names`.",
        "Update Metrics breaks its ties that way.",
    ),
    Rule(
        "predict.untrained",
        "While the bus's `CanPredict` is 0, every label is the class at position `MajorityClass`, from 1, "
        "or the first class if there is no such position. Every score and cost is 0.",
        "It is what MathWorks documents for its linear classifier, and the bus has the field.",
    ),
    Rule(
        "predict.no-scores",
        "Otherwise, a row with no scores gets NaN scores and costs, and the earliest class with the largest "
        "prior.",
        "The outputs must keep their n rows, and the prior is all that is known.",
    ),
]
