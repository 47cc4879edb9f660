"""The bullets for the configs that stand for learners' options."""

PRIOR_BULLETS = """
<li><b>Prior</b> – how likely each class is before x is seen:
<ul>
<li><b>empirical</b> (the default) – its share of the weight fitted so far.</li>
<li><b>uniform</b> – the same for all.</li>
<li><b>custom</b> – in proportion to Prior Values.</li>
</ul></li>
<li><b>Prior Values</b> – for a custom prior, a row of K numbers, 0 or more and not all 0. The default is
<code>[]</code>.</li>
"""

CLASS_BULLETS = [
    PRIOR_BULLETS,
    """
<li><b>Score Transform</b> – <code>auto</code> (the default), <code>none</code>, <code>logit</code>,
<code>doublelogit</code>, <code>invlogit</code>, <code>sign</code>, <code>symmetric</code>, <code>symmetriclogit</code>,
<code>ismax</code> or <code>symmetricismax</code>, which readers apply to the scores once the label is chosen. With
auto, a logistic classifier gives posteriors unless it is an output code, and all other scores stay as they are.</li>
""",
]

CLASSIFICATION_LEARNER_BULLET = """
<li><b>Learner</b> – the loss that training lowers:
<ul>
<li><b>svm</b> (the default) – the hinge loss of a support vector machine.</li>
<li><b>logistic</b> – the log loss of logistic regression.</li>
</ul></li>
"""

EPSILON_BULLET = """
<li><b>Epsilon</b> – for svm regression, the largest error that costs nothing. The default is <code>auto</code>, which
is the interquartile range of the estimation period's responses over 13.49, or 0.1 while that is unknown or zero.</li>
"""

REGRESSION_LEARNER_BULLETS = [
    """
<li><b>Learner</b> – the loss that training lowers:
<ul>
<li><b>svm</b> (the default) – the size of the error beyond Epsilon.</li>
<li><b>leastsquares</b> – the square of the error.</li>
</ul></li>
""",
    EPSILON_BULLET,
]

SOLVER_BULLETS = """
<li><b>Solver</b> – how the coefficients move:
<ul>
<li><b>scale-invariant</b> (the default) – ScInOL2, which has no learning rate, and with which a linear learner does not
care about the predictors' units.</li>
<li><b>sgd</b> – stochastic gradient descent on mini-batches, with a ridge penalty.</li>
<li><b>asgd</b> – likewise, but the bus shows the average of all its iterates.</li>
</ul></li>
<li><b>Shuffle</b> – <code>on</code> (the default) or <code>off</code>: whether the scale-invariant solver takes a
chunk's observations in a random order, as the other two always do.</li>
<li><b>Batch Size</b> – for sgd and asgd, the observations of a chunk in one mini-batch: a whole number, 1 or more. The
default is <code>10</code>.</li>
<li><b>Lambda</b> – for sgd and asgd, the strength of the ridge penalty, 0 or more. The default is
<code>1e-5</code>.</li>
<li><b>Learn Rate</b> – for sgd and asgd, the first step size. The default is <code>auto</code>, which is estimated from
the longest observation of the estimation period, or is 0.7 where there is no such period.</li>
<li><b>Learn Rate Schedule</b> – <code>decaying</code> (the default) or <code>constant</code>, for sgd and asgd.</li>
"""

GIVEN_SCALING_BULLETS = """
<li><b>Mu</b> – given means, one for each predictor. The default is <code>[]</code>.</li>
<li><b>Sigma</b> – the deviations that go with them. The default is <code>[]</code>.</li>
<li><b>Estimation Period</b> – how many observations go to the estimates before training starts, where there are any to
make: a whole number, 0 or more. The default is <code>1000</code>.</li>
<li><b>Random State</b> – the seed of every random draw: a whole number, 0 or more. The default is <code>0</code>.</li>
"""

SCALING_BULLETS = [
    """
<li><b>Standardize</b> – whether each predictor is centred and divided by its deviation:
<ul>
<li><b>auto</b> (the default) – where Mu is given, and for a linear learner under sgd or asgd that has an estimation
period and no Beta.</li>
<li><b>off</b> – the solver gets the predictors as they are.</li>
<li><b>on</b> – by Mu and Sigma, or else by the means and deviations of the estimation period.</li>
</ul></li>
""",
    GIVEN_SCALING_BULLETS,
]

LINEAR_BULLETS = """
<li><b>Beta</b> – a linear learner's starting coefficients, one for each predictor, with which it predicts at once, and
which a reset forgets. The default is <code>[]</code>.</li>
<li><b>Bias</b> – its starting intercept, which a reset forgets too. The default is <code>auto</code>, which is 0, or
the level of the first responses for a scale-invariant regressor that fits its intercept and has no Beta.</li>
<li><b>Fit Bias</b> – <code>on</code> (the default) or <code>off</code>, which freezes the intercept.</li>
"""

KERNEL_BULLETS = """
<li><b>Num Expansion Dimensions</b> – a kernel learner's number of random features. The default is <code>auto</code>,
which is 32 for each predictor, rounded up to a power of two, and 32,768 at the most.</li>
<li><b>Kernel Scale</b> – the width of the Gaussian kernel: a number, 1e-100 or more. The default is <code>1</code>, and
<code>auto</code> stands for half the median nonzero distance between the first observations of the estimation period,
after any standardizing.</li>
"""

ECOC_BULLETS = """
<li><b>Binary Learners</b> – <code>linear</code> (the default) or <code>kernel</code>: the kind of all the learners of
an output code, which share the other configs.</li>
<li><b>Coding</b> – which classes each binary learner tells apart:
<ul>
<li><b>onevsone</b> (the default) – a learner for each pair.</li>
<li><b>allpairs</b> – likewise.</li>
<li><b>onevsall</b> – a learner for each class, against the rest.</li>
<li><b>ordinal</b> – a learner for each cut in the order of the classes.</li>
<li><b>binarycomplete</b> – every split of the classes in two.</li>
<li><b>ternarycomplete</b> – every such split of every subset.</li>
<li><b>denserandom</b> – random splits of all the classes.</li>
<li><b>sparserandom</b> – random splits of about half of them.</li>
<li><b>custom</b> – Coding Matrix.</li>
</ul></li>
<li><b>Coding Matrix</b> – a row for each class and a column for each learner, with −1 and 1 on the two sides and 0 for
a class that it passes over. The default is <code>[]</code>.</li>
<li><b>Binary Loss</b> – <code>auto</code> (the default), <code>hinge</code>, <code>linear</code>,
<code>exponential</code>, <code>hamming</code>, <code>binodeviance</code>, <code>logit</code> or <code>quadratic</code>:
what a class is charged for a learner's score, where auto is the first of those for svm and the last for logistic.</li>
<li><b>Decoding</b> – how the learners' scores become a class's:
<ul>
<li><b>lossweighted</b> (the default) – the mean charge over the class's own learners, negated.</li>
<li><b>lossbased</b> – their total charge over the number of all learners, negated.</li>
<li><b>votes</b> – the number of its learners that side with it, with a tie settled by their scores.</li>
</ul></li>
"""

WARMUP_BULLET = """
<li><b>Metrics Warmup Period</b> – how many observations to fit before the model is warm: a whole number, 0 or
more. The default is <code>1000</code>.</li>
"""

PRIOR_REFUSAL = """
<li>Prior Values does not suit Prior: a custom prior needs K numbers, 0 or more and not all 0, and any
other needs none.</li>
"""

OPTION_REFUSALS = """
<li>Random State is not a whole number, 0 or more.</li>
<li>A config of the learner is changed where it does not apply, or does not suit the others or the number of
predictors.</li>
"""

DIVERGED_REFUSAL = """
<li>In mid-run, the sgd or asgd solver diverges.</li>
"""
