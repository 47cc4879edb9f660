"""Multi-layer perceptrons, as starting points for our networks."""

from typing import Any

import numpy as np

from incblocks.learners.conversion.source import Source, kind_of, read_source, scaling_of
from incblocks.learners.network.classifier import NeuralNetworkClassifier
from incblocks.learners.network.regressor import NeuralNetworkRegressor

KINDS = ("MLPRegressor", "MLPClassifier", "TransformedTargetRegressor")
_ACTIVATIONS = {"relu": "relu", "tanh": "tanh", "logistic": "sigmoid", "identity": "none"}
Options = dict[str, Any]


def network(source: Source, options: Options) -> NeuralNetworkRegressor | NeuralNetworkClassifier:
    for name in source.solving:
        raise source.refusal(f"a network takes no {name}: give training_options")
    if source.kind == "MLPClassifier":
        return _classifier(source, options)
    if "prior" in options:
        raise source.refusal("a regressor takes no prior")
    if source.kind == "TransformedTargetRegressor":
        wrapper, source = source, read_source(source.estimator.regressor_, source)
        scaler = wrapper.estimator.transformer_
        if source.kind != "MLPRegressor" or kind_of(scaler) != "StandardScaler":
            raise wrapper.refusal("it must hold an MLPRegressor, and a StandardScaler as its transformer")
        mean, deviation = scaling_of(scaler)
        options = options | {"response_mean": mean, "response_standard_deviation": deviation}
    if source.estimator.out_activation_ != "identity":
        raise source.refusal(f"its output is {source.estimator.out_activation_}, and a regressor's is linear")
    return NeuralNetworkRegressor(**_layers(source), **options)


def _classifier(source: Source, options: Options) -> NeuralNetworkClassifier:
    estimator, layers = source.estimator, _layers(source)
    if estimator.out_activation_ == "logistic":
        if estimator.n_outputs_ > 1:
            raise source.refusal("it gives a row several labels")
        # The softmax of (-z/2, z/2) is the logistic of z.
        for arrays in (layers["layer_weights"], layers["layer_biases"]):
            arrays[-1] = np.concatenate([-arrays[-1] / 2, arrays[-1] / 2])
    return NeuralNetworkClassifier(class_names=estimator.classes_, **layers, **options)


def _layers(source: Source) -> Options:
    estimator = source.estimator
    if len(estimator.coefs_) < 2:
        raise source.refusal("it has no hidden layer")
    return {
        "layer_weights": [weights.T for weights in estimator.coefs_],
        "layer_biases": list(estimator.intercepts_),
        "activations": _ACTIVATIONS[estimator.activation],
        "mu": source.mu,
        "sigma": source.sigma,
    }
