"""A learner of each kind, for the peers' own checks."""

import math

import pytest

import incblocks as ib


def aware(base):
    return ib.DriftAwareLearner(base, training_period=math.inf)


SEED = {"random_state": 0}
KERNEL = {"kernel_scale": "auto", "standardize": True, "estimation_period": 20, **SEED}
LBFGS = ib.training_options("minibatch-lbfgs", tuning_period=20, memory_size=100, iterations_per_batch=2)
CLASSIFIERS = {
    "bayes": ib.NaiveBayesClassifier(max_num_classes=7),
    "svm": ib.LinearClassifier(**SEED),
    "logistic sgd": ib.LinearClassifier(learner="logistic", solver="sgd", estimation_period=20, **SEED),
    "kernel classifier": ib.KernelClassifier(**KERNEL),
    "ecoc": ib.ECOCClassifier(max_num_classes=7, **SEED),
    "network classifier": ib.NeuralNetworkClassifier(max_num_classes=7, training_options=LBFGS, **SEED),
    "aware bayes": aware(ib.NaiveBayesClassifier(max_num_classes=7)),
}
REGRESSORS = {
    "linear regressor": ib.LinearRegressor(**SEED),
    "kernel regressor": ib.KernelRegressor(learner="leastsquares", **KERNEL),
    "network": ib.NeuralNetworkRegressor(training_options=LBFGS, **SEED),
    "freerex network": ib.NeuralNetworkRegressor(
        training_options="freerex", standardize=True, estimation_period=20, **SEED
    ),
    "aware network": aware(ib.NeuralNetworkRegressor(training_options="freerex", **SEED)),
    "aware regressor": aware(ib.LinearRegressor(learner="leastsquares", **SEED)),
}
LEARNERS = CLASSIFIERS | REGRESSORS
IN_EVERY_RUN = ("bayes", "linear regressor")
NAMES = [name if name in IN_EVERY_RUN else pytest.param(name, marks=pytest.mark.slow) for name in LEARNERS]
