"""The rules of the networks' Fit blocks."""

from suite.rules import Rule, mathworks

SECTION = "Neural Network Fit"
RULES = [
    Rule(
        "network.phases",
        "A network that standardises first spends `Estimation Period` observations on that. With the default "
        "solver, the next `Tuning Period` tune it. The next `Metrics Warmup Period` are trained on, and then "
        "`IsWarm` is 1.",
        mathworks("incrementalRegressionNeuralNetwork", "incrementalregressionneuralnetwork"),
    ),
    Rule(
        "network.status",
        "Observations are taken one at a time, in order, with the weights t of the linear learners. One whose t is "
        "0 is passed over, though its class counts as having come. `CanPredict` is "
        "1 with given weights, or once an observation has got past estimation. `IsWarm` needs that too, and for a "
        "classifier such an observation of every class. Each period is 1000 by default.\n\n`Standardize` and "
        "`Standardize Responses` estimate a mean and a deviation as the linear learners do, unless these are given, "
        "and `auto` estimates nothing. The bus shows the scaling in use, with 0 and 1 for none. With drawn weights "
        "it shows none, and `Parameters` of 0, until the first observation. A reset starts everything again, with "
        "drawn weights even if they were given. Bad configs are refused as `learner-options`.",
        "The result then does not depend on how the stream is cut into chunks.",
    ),
    Rule(
        "network.draws",
        "Unless `Layer Weights` and `Layer Biases` give the start θ⁰, each layer in turn draws its O by I weights "
        "from stream 0. `glorot`, the default, is (2 `random_sample` − 1)√(6/(I + O)), and `he` is "
        "`standard_normal` √(2/I). The biases are `zeros`, by default, or `ones`. `Layer Sizes` is `[10]` by "
        "default, and `Activations` `relu`.",
        "The distributions are MathWorks', whose draws cannot be reproduced.",
    ),
    Rule(
        "network.objective",
        "An observation's loss is half the mean squared error of the Q outputs, on the scaled responses, or for a "
        "classifier −log of its class's softmax. E is the mean loss of some observations, weighted by t. The "
        "objective adds (λ/2)‖W‖², where W is the weights without the biases, and λ is `L2 Regularization` (1e-5). "
        "The slope of `relu` at 0 is 0.",
        "They are the standard definitions.",
    ),
    Rule(
        "network.freerex",
        "With `Network Solver` at `freerex`, g is t times the gradient of one observation's objective. If ‖g‖ is "
        "above 1e100 it is skipped. If R, the largest ‖g‖ so far, is above 0, g is shortened to at most 2R.\n\nThen "
        "for each parameter, or with `Update Method` at `l2-norm` for all as one vector, from zeros: G ← G + g, L ← "
        "max(L, ‖g‖), V ← max(V + 2‖g‖², L‖G‖), Z ← Z + ‖g‖, C ← C + (‖g‖/Z)(θ − θ⁰ − C), and θ ← θ⁰ + C − ε "
        "(G/‖G‖)(exp(min(‖G‖/(k√V), 20)) − 1). A term that would divide by 0 is 0. k is `Regularizer Factor` (√5). "
        "ε is 1/√(I + 1) in a layer of I inputs, or 1 for `l2-norm`, and with given weights 0.03 times that.",
        "This is FreeRex with momentum (Cutkosky and Boahen, 2017), as an offset from θ⁰. MathWorks does not "
        "publish its steps. Without the limits, one outlier would halt learning.",
    ),
    Rule(
        "network.lbfgs",
        "The default solver, `minibatch-lbfgs`, remembers the latest `Memory Size` observations (1000, or the batch "
        "if that is larger). After each `Network Batch Size` (50) past tuning, it takes up to `Iterations Per "
        "Batch` (10) L-BFGS steps on the objective f of its memory. It stops once no entry of the gradient g "
        "exceeds `Gradient Tolerance` (1e-6) times the largest of 1, the first f and the first g's entries, all in "
        "size.\n\nThe direction d comes from the latest `History Size` (10) pairs (s, r), kept between updates, "
        "scaled by the newest s·r/r·r. With no pair it is −g `Initial Inverse Hessian Factor`/max(1, ‖g‖). The step "
        "t starts at min(1, max(1, ‖θ‖)/‖d‖), and is halved until f falls by −1e-4 t g·d. If g·d is not negative, "
        "or 20 trials fail, the pairs are dropped and the update ends. The step s and the change r of the gradient "
        "are kept if s·r > 1e-8 ‖s‖‖r‖.",
        "MathWorks does not publish its steps, and steps on one small batch alone learn far less.",
    ),
    Rule(
        "network.safeguards",
        "If the memory holds n old observations besides the batch, an update begins so. Let c be their weighted "
        "mean response, or for Q classes with shares m, log((nm + 1)/(n + Q)). In regression, a loss ℓ above h = 9 "
        "E of the memory will count as 2√(hℓ) − h.\n\nExcept at the first update, take over the batch d = output − "
        "c and e = y − c, with a classifier's output and c through the softmax, and v = 1/(Σd² + Σe² + 1e-300). "
        "From zeros, A ← 0.9A + vΣde and S ← 0.9S + vΣd². `Trust` is A/S, clipped to [0, 1], or 1 if S is 0.\n\nThe "
        "flat network is θ⁰, with last weights of 0 and last biases c. Unless E of the old observations is below "
        "0.999 of its own, θ becomes it and the pairs are dropped. Otherwise, for this update, λ gains κ max(0, E "
        "of the batch − E of the old)/(‖W‖² + ‖W⁰‖²), where κ is 4 for a classifier, and for a regressor 2, or 0.75 "
        "with given weights. With drawn weights, a predictor's first weights gain that times 1.03/(r + 0.03), where "
        "r is their length over the mean of the predictors' lengths.\n\nThe update ends with `Offset` ← (1 − "
        "`Trust`) c. If more than four of the batch are of classes that no old observation has, λ, A, S and `Trust` "
        "stay as they were, and there is no test for a drift.",
        "Without these, a network does worse than the mean on noise, follows outliers and overfits its memory.",
    ),
    Rule(
        "network.recency",
        "Once `Trust` is set, and before h is, an update tests for a drift. An observation's miss is its output "
        "less y, at the θ that `Trust` was judged on. Its pull is its weight times this matrix: (its miss − its "
        "batch's mean miss) xᵀ − the memory's mean of miss xᵀ. Means are weighted. Over the latest four whole "
        "batches at most, let a be the inner product of a pull with the sum of those before it. If T = Σa/√Σa² over "
        "the newest batch is above 2, then A, S and the old observations' weights are multiplied by exp(−1.5 (T − "
        "2)).\n\nFor a regressor, take B values of the batch, each times its share of the batch's weight, with the "
        "sum m and the sum of squares q. Their level is m − 4(q − m²/B)/m if m² > 4q, and otherwise 0. The gap that "
        "raises λ first loses half the mean, over the responses, of the squared level of the misses. After the "
        "steps, `Offset` gains the level of y less the output.",
        "Fitted evenly to its memory, a network would take as many observations to follow a drift.",
    ),
    Rule(
        "network.tuning",
        "With a tuning period and drawn weights, the first update scales each predictor and response that has no "
        "scaling yet, by its weighted mean and deviation over the memory. A constant one divides by 1, and a "
        "constant predictor's first weights become 0, in θ⁰ too. Any other column, at any update, takes the "
        "memory's mean and deviation, and the pairs are dropped, if that deviation is over 100 times its scale, or "
        "is not 0 and is under a hundredth.\n\nBut if it is too wide, and at most two observations are either over "
        "100 scales from the centre or already set aside, they are set aside instead: the value becomes the centre, "
        "and the weight negligible.",
        "It takes the place of MathWorks' tuned learning rate, and one outlier during tuning must not spoil it for "
        "good.",
    ),
]
