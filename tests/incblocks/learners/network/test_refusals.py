import numpy as np
import pytest

import incblocks as ib

GIVEN = {
    "layer_weights": [np.ones((3, 2)), np.ones((2, 3))],
    "layer_biases": [[0] * 3, [0] * 2],
    "activations": "tanh",
}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *(
            ({"layer_sizes": sizes}, "layer_sizes must .*whole number")
            for sizes in (0, [], [3, 1.5], "10", [[2]], True)
        ),
        ({"activations": "tanh"}, "activations needs layer_sizes"),
        (
            {"layer_sizes": 2, "activations": "softmax"},
            "activations must be one of relu, tanh, sigmoid, none",
        ),
        (
            {"layer_sizes": [2, 2, 2], "activations": ["relu", "tanh"]},
            "activations .* each of the 3 hidden layers",
        ),
        ({"layer_sizes": 2, "activations": []}, "activations must be one name"),
        (GIVEN | {"layer_sizes": 3}, "layer_sizes, or layer_weights and layer_biases, but not both"),
        *((GIVEN | {name: None}, "must be given together") for name in GIVEN),
        (GIVEN | {"layer_weights": [np.ones((3, 2))]}, "layer_weights must list two matrices or more"),
        (GIVEN | {"layer_biases": [[0] * 3]}, "layer_biases must list a vector for each of the 2"),
        (
            GIVEN | {"layer_weights": [np.ones((3, 2))] * 2},
            r"layer_weights\[1\] must have a column for each of the 3",
        ),
        (GIVEN | {"layer_biases": [[0] * 3] * 2}, r"layer_biases\[1\] must have a value for each of the 2"),
        *(
            (
                GIVEN | {"layer_weights": [first, np.ones((2, 3))]},
                r"layer_weights\[0\] must be a matrix.* finite",
            )
            for first in (np.full((3, 2), np.nan), [1, 2, 3], [[1], [1, 2]], "text", np.ones((3, 0)))
        ),
        (GIVEN | {"layer_biases": [[0, 0, np.inf], [0, 0]]}, r"layer_biases\[0\] must be a vector of finite"),
        (GIVEN | {"num_predictors": 5}, "num_predictors 5, layer_weights 2"),
        (GIVEN | {"num_responses": 1}, "num_responses 1, layer_weights 2"),
        (GIVEN | {"mu": [0], "sigma": [1]}, "mu 1, layer_weights 2"),
        ({"num_responses": -1}, "num_responses must be a whole number from 0"),
        ({"standardize": 2}, "standardize must be True or False, or 1 or 0"),
        ({"standardize": True, "estimation_period": 0}, "standardize must be estimated.* 1 or more"),
        ({"standardize_responses": 1, "estimation_period": 0}, "standardize_responses must be estimated"),
        ({"estimation_period": -1}, "estimation_period must be a whole number from 0"),
        ({"response_mean": 0}, "both response_mean and response_standard_deviation"),
        ({"mu": [0], "sigma": [-1]}, "sigma must be 1 finite numbers, 0 or more"),
        ({"mu": [0, 0], "sigma": [[1], [1, 2]]}, "sigma must be"),
        ({"mu": [0], "sigma": [1], "standardize": False}, "standardize cannot be False"),
        ({"response_transform": "sqrt"}, "response_transform must be one of none, exp, log or a function"),
        ({"layer_weights_initializer": "zeros"}, "layer_weights_initializer must be one of glorot, he"),
        ({"layer_biases_initializer": "he"}, "layer_biases_initializer must be one of zeros, ones"),
        ({"training_options": "adam"}, "training_options must be .*minibatch-lbfgs or freerex"),
        ({"metrics": "epsiloninsensitive"}, "metrics must be one of mse"),
        ({"random_state": 0.5}, "random_state must be a whole number"),
        ({"LayerSizes": 3}, "did you mean 'layer_sizes'"),
    ],
)
def test_a_bad_option_is_named_with_what_it_accepts(options, message):
    with pytest.raises(ib.OptionError, match=message):
        ib.NeuralNetworkRegressor(**options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give class_names, or max_num_classes"),
        (GIVEN | {"max_num_classes": 3}, "max_num_classes 3, layer_weights 2"),
        (GIVEN | {"class_names": list("abc")}, "class_names 3, layer_weights 2"),
        ({"max_num_classes": 2, "standardize_responses": True}, "has no option"),
    ],
)
def test_a_classifier_needs_one_number_of_classes(options, message):
    with pytest.raises(ib.OptionError, match=message):
        ib.NeuralNetworkClassifier(**options)


@pytest.mark.parametrize(
    ("solver", "options", "message"),
    [
        ("sgd", {}, "solver must be one of minibatch-lbfgs, freerex"),
        ("freerex", {"batch_size": 5}, "the freerex solver has no option 'batch_size'"),
        ("minibatch-lbfgs", {"update_method": "l2-norm"}, "has no option 'update_method'"),
        ("freerex", {"update_method": "l1"}, "update_method must be one of coordinate-wise, l2-norm"),
        ("freerex", {"regularizer_factor": 0}, "regularizer_factor must be a number from"),
        ("freerex", {"l2_regularization": np.inf}, "l2_regularization must be a number from 0"),
        ("minibatch-lbfgs", {"memory_size": 49}, "memory_size must be a whole number from 50"),
        *(
            ("minibatch-lbfgs", {name: -1}, f"{name} must be a .*number from")
            for name in vars(ib.training_options("minibatch-lbfgs"))
        ),
    ],
)
def test_a_bad_training_option_is_named(solver, options, message):
    with pytest.raises(ib.OptionError, match=message):
        ib.training_options(solver, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"layer_sizes": [10**6, 10**6]},
        {"layer_sizes": [2**53]},
        {"layer_sizes": [1] * 1001},
        {"num_responses": 10**9},
        {"training_options": {"solver": "minibatch-lbfgs", "memory_size": 10**10}},
        {"training_options": {"solver": "minibatch-lbfgs", "history_size": 10**10}},
    ],
)
def test_a_network_that_is_too_large_is_refused_before_it_is_allocated(options):
    with pytest.raises(ib.LimitError):
        ib.NeuralNetworkRegressor(**options)
