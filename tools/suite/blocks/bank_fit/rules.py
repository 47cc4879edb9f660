"""The rules of the linear, kernel and ECOC Fit blocks."""

from suite.rules import Rule, mathworks

SECTION = "Linear, kernel and ECOC Fit"
RULES = [
    Rule(
        "train.phases",
        "The first `Estimation Period` observations only estimate what needs it, such as the standardisation, and "
        "`CanPredict` is 0 meanwhile. The next `Metrics Warmup Period` are trained on, and after them `IsWarm` is 1.",
        mathworks("incrementalRegressionLinear", "incrementalregressionlinear"),
    ),
    Rule(
        "train.status",
        "The bus is the model after the hit's chunk. `CanPredict` is 1 once an observation has been trained on, or "
        "`Beta` is given. `IsWarm` needs that, the end of the estimation period, and `Metrics Warmup Period` (1000 by "
        "default) observations trained on. `Prior` is as in Naive Bayes Fit. `MajorityClass` is the first class with "
        "the most observations, whatever they weigh. `Score Transform` is passed on; `auto`, the default, is `logit` "
        "for a binary logistic learner, and otherwise `none`. `Epsilon` is NaN for least squares.",
        "A block that reads the bus has no learner object of its own to ask.",
    ),
    Rule(
        "train.estimation",
        "`Estimation Period` is 1000 by default, and counts as 0 if nothing below needs it. A chunk that crosses "
        "its end is split. At its end these are fixed, in order.\n\nWith `Standardize` on, `Mu` and `Sigma` are the "
        "mean and the population deviation under the raw weights, unless they are given; until then they are 0. A "
        "deviation of at most 1e-12 of its mean is 0. `auto`, the default, is on for a linear learner with `sgd` or "
        "`asgd`, a period and no `Beta`.\n\nA `Kernel Scale` of `auto` is 0 until then, and becomes half the median "
        "nonzero distance between the first 200 standardised observations, or 1. A `Learn Rate` of `auto` becomes "
        "1/√(1 + the largest ‖z‖²), and is 0.7 with no period. An `Epsilon` of `auto` is 0.1 until then, and "
        "becomes the interquartile range of the responses over 13.49, unless that is 0. Sorted value i of n is at "
        "probability (i − 0.5)/n.",
        "MathWorks documents the period and the estimate of `Epsilon`. The rest is the usual practice, made "
        "independent of the chunks.",
    ),
    Rule(
        "train.slopes",
        "A classifier codes its first class as y = −1 and its second as +1. The slope g of the loss at the margin f "
        "depends on `Learner`. For `svm`, the default, it is −y if yf < 1, or in regression the sign of f − y if |f − "
        "y| > `Epsilon`, and otherwise 0. For `logistic` it is −y/(1 + exp(yf)), and for `leastsquares` f − y.\n\nIt "
        "is multiplied by t over the largest t trained on so far, or for `sgd` and `asgd` over their mean, in the "
        "order of arrival and with this t included. Here t is the weight; under a fixed prior, times the class's "
        "prior over its share of the weight so far.",
        "They are the standard losses. Equal weights change nothing, and the weight of a lone observation counts.",
    ),
    Rule(
        "train.scale-invariant",
        "The default `Solver`, `scale-invariant`, keeps G = S = 0, M and η = 1 for each of its d coefficients. M "
        "starts at 1 for a predictor with a `Sigma` above 0, at 1/√⌈m/2⌉ for each of m random features, or at 0. The "
        "bias is one with z = 1, unless `Fit Bias` is off. For each observation, M ← max(M, |z|), D = √(S + M²), and a "
        "= η clip(G/D, −1, 1)/(2D), or 0 if D is. With g taken at the starting point plus a, G ← G − gz, S ← S + "
        "(gz)² and η ← η − gza. The bus has the starting point, `Beta` and `Bias` or zeros, plus a from the final "
        "state.\n\nIn regression η starts at 0. Whenever an observation raises the largest distance of a response "
        "from the starting point's prediction, η first gains min(1, 8/d) of the rise. Least squares divides g by the "
        "largest |f − y| so far. A fitted bias with no starting point starts, as the first observation is trained "
        "on, at the estimation period's weighted mean response, or with no period at the first to arrive.",
        "This is ScInOL2 (Kempka, Kotłowski and Warmuth, 2019); MathWorks does not say which variant it uses. The "
        "additions make a regressor independent of the responses' units and level. M's start keeps the first "
        "predictions in range.",
    ),
    Rule(
        "train.descent",
        "`sgd` and `asgd` cut each chunk into batches of `Batch Size` (10), of which the last may be short. Batch t, "
        "counted across hits, takes β ← β − γ (the mean of gz + λβ), and bias ← bias − γ (the mean of g) unless `Fit "
        "Bias` is off. λ is `Lambda` (1e-5). With γ₀ the `Learn Rate`, γ is γ₀ on the `constant` schedule. On the "
        "default, `decaying`, it is γ₀/(1 + λγ₀t), with the divisor to the power 0.75 for `asgd`. The bus of `asgd` "
        "has the mean of all its steps' results.\n\nA step that would take a coefficient above 1e100 in size is "
        "refused as `diverged`.",
        "It is the plain step on the mean loss with a ridge penalty, and uniform averaging has no constant to tune.",
    ),
    Rule(
        "train.shuffle",
        "Unless `Shuffle` is off, each learner in turn shuffles the observations that it will train on: for i from "
        "1, counting from 0, it swaps observation i with ⌊U(i + 1)⌋. U comes from one MRG32k3a generator. Its six "
        "words are `randint(1, 4294944443, 6)` of stream 0, where stream k is NumPy's `RandomState([s mod 2³², "
        "⌊s/2³²⌋, k])` and s is `Random State`, 0 by default.",
        "MathWorks shuffles too, but its order cannot be reproduced. This generator is exact in doubles in every "
        "language.",
    ),
    Rule(
        "train.draws",
        "`Num Expansion Dimensions` is M, and by default 32 D, at most 32,768. `Kernel Scale` is 1 by default. Learner "
        "k, from 1, draws four D by B tables from stream k, in this order, and the bus has each row by row. "
        "`standard_normal` gives `Gaussians`. `random_sample` gives `Signs`, −1 below 0.5. Another `random_sample` "
        "gives `Permutation`, as the order that sorts each column. `chisquare(D)` gives c, and `Lengths` is √(c/D) "
        "over the length of that column of `Gaussians`.",
        "Any draw of these distributions would do. NumPy promises that this generator's draws never change.",
    ),
    Rule(
        "train.reset",
        "Where `reset` is above 0, the model starts again before it fits that hit's chunk, with both periods and the "
        "shuffling. A given `Beta` and `Bias` are forgotten. The other configs, the coding and the random features "
        "stay.",
        "After a drift, nothing learned from the old concept should remain.",
    ),
    Rule(
        "train.ecoc",
        "Each column of the coding has a learner, `linear` or `kernel` as `Binary Learners` says, with its own "
        "estimation period. It gets the observations whose class is not 0 in its column, with that sign as y. Their "
        "t is worked out once, for all learners. Each takes it as the raw weight too, and passes over an observation "
        "whose t is 0. `CanScore` is each learner's `CanPredict`, and the model's is 1 if "
        "any is. `IsWarm` needs them all, and every class unless `Beta` is given, and counts every observation. "
        "`Binary Loss` and `Decoding` are passed on; `auto` is `hinge` for `svm` and `quadratic` for `logistic`.",
        "A prior must not be applied twice, and the model is of use before every pair of classes has met.",
    ),
    Rule(
        "train.coding",
        "`Coding` is `onevsone` by default, or `allpairs`: for each pair of classes in order, +1 for the first and −1 "
        "for the second. `onevsall` has +1 on the diagonal and −1 elsewhere. Column j of `ordinal` has −1 for the "
        "first j classes, and then +1. `binarycomplete` and `ternarycomplete` have every column, without or with "
        "zeros, whose first sign is +1, in ascending order. `custom` takes `Coding Matrix`. A design drops each "
        "column that lacks a sign, or repeats or mirrors an earlier one.\n\n`denserandom` draws K by ⌈10 log₂ K⌉ "
        "entries evenly from (−1, 1), and `sparserandom` K by ⌈15 log₂ K⌉ from (−1, 0, 0, 1), by `random_sample` of "
        "stream 2³² − 1. Of 10,000 draws, the design is the first whose closest two classes are opposed in the most "
        "columns.",
        "The designs are MathWorks', which does not publish the order of most designs' columns.",
    ),
    Rule(
        "train.options",
        "A learner's config is refused as `learner-options` if its number is out of range, if it is changed and does "
        "not apply to the solver or learner, if it does not suit the width of `x`, or if it must be estimated with a "
        "period of 0.",
        "A config that was ignored would hide a mistake.",
    ),
]
