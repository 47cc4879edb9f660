"""Passages of description that several learner blocks share."""

ANY_MODEL_BULLET = """
<li><b>mdl</b> (input, <code>bus</code>) – the model, from any Fit block, directly or through delays and bus blocks. A
classifier's must have this block's Class Names, and a regressor's needs none.</li>
"""

X_BULLET = """
<li><b>x</b> (input, <code>double</code>) – the predictors, an observation in each row, [n,P].</li>
"""

TURNABLE_X_BULLET = """
<li><b>x</b> (input, <code>double</code>) – the predictors, an observation in each row, [n,P]. With
<b>Observations In</b> set to columns it is [P,n].</li>
"""

TWO_CLASS_NAMES_BULLET = """
<li><b>Class Names</b> – the K labels, as a row or a column of exactly two distinct finite numbers. The
default is <code>[1 2]</code>.</li>
"""

CLASS_NAMES_BULLET = """
<li><b>Class Names</b> – the K labels, as a row or a column of distinct finite numbers, at least two. Every block on
one bus must list them in the same order. The default is <code>[1 2 3]</code>.</li>
"""

COST_BULLET = """
<li><b>Cost</b> – a K by K matrix of numbers, 0 or more: the cost of giving the column's class to an observation of the
row's. When it is empty, every error costs 1. The default is <code>[]</code>.</li>
"""

OBSERVATIONS_IN_BULLET = """
<li><b>Observations In</b> – <code>rows</code> (the default) or <code>columns</code>. It says how the observations
lie in x, and in no other signal.</li>
"""

MULTIPLE_RESPONSES_BULLET = """
<li><b>Multiple Responses</b> – <code>off</code> (the default) or <code>on</code>, which gives y a column for each of a
regression network's Q responses.</li>
"""

OPTIONAL_INPUT_BULLETS = """
<li><b>Show Weights Input</b> – <code>off</code> (the default) or <code>on</code>. Without the port w, every
observation weighs 1.</li>
<li><b>Show Reset Input</b> – <code>off</code> (the default) or <code>on</code>. It adds the port reset.</li>
"""

ERROR_CHOICE = """
<li><b>classiferror</b> (the default) – 0 when y is the class with the largest score, and otherwise 1. A tie goes to
the earliest class.</li>
"""

CROSS_ENTROPY_CHOICE = """
<li><b>crossentropy</b> – for a network, the negated logarithm of the true class's score, which is its posterior unless
the bus has a score transform.</li>
"""

EPSILON_CHOICE = """
<li><b>epsiloninsensitive</b> – max(0, |y − yfit| − Epsilon).</li>
"""

MARGIN_CHOICES = """
<li><b>binodeviance</b> – log(1 + e<sup>−2s</sup>).</li>
<li><b>exponential</b> – e<sup>−s</sup>.</li>
<li><b>hinge</b> – max(0, 1 − s).</li>
<li><b>logit</b> – log(1 + e<sup>−s</sup>).</li>
<li><b>quadratic</b> – (1 − s)<sup>2</sup>.</li>
"""

CLASS_NAMES_REFUSAL = """
<li>Class Names is not a row or a column of 2 to 1,000 distinct finite numbers, none above 1e100 in size.</li>
"""

TWO_CLASS_NAMES_REFUSAL = """
<li>Class Names is not a row or a column of exactly two distinct finite numbers, none above 1e100 in size.</li>
"""

SCORING_REFUSALS = """
<li>mdl is not a model bus for the P predictors of x and, where it has classes, for K of them. The message lists the
fields required and the fields carried.</li>
<li>The chosen loss is not defined for the learner on the bus, which for least squares shows only at the first
step.</li>
"""

LOSSES_NOTE = """
<li>A classifier has the losses on scores, and an output code only its rate of errors. A regressor has its squared
error, which is the mean over several responses, and an SVM regressor its error beyond epsilon too.</li>
"""

COST_REFUSAL = """
<li>Cost is neither empty nor a K by K matrix of numbers from 0 to 1e100.</li>
"""

OPTIONAL_INPUT_REFUSALS = """
<li>w does not have one weight for each observation, in a column.</li>
<li>reset is not a scalar.</li>
<li>In mid-run, a weight is negative, infinite or above 1e100.</li>
"""

INFINITE_X_REFUSAL = """
<li>In mid-run, a predictor is infinite, or above 1e100 in size.</li>
"""

HUGE_RESPONSE_REFUSAL = """
<li>In mid-run, a regressor's response is larger in size than 1e100, as an infinite one would be.</li>
"""

BROKEN_NETWORK_REFUSAL = """
<li>In mid-run, the layers on a network's bus do not take up exactly its parameters.</li>
"""

INFINITE_Y_REFUSAL = """
<li>In mid-run, y is infinite, or above 1e100 in size.</li>
"""

NO_COUNTERPART_BRIDGE = """
<h4>Simulink bridge</h4>
<p>None. We know of no such block in Simulink, so the script builds a placeholder that gives zeros, and the report
lists it.</p>
"""

WORKSPACE_BRIDGE = """
<h4>Simulink bridge</h4>
<p>None. Simulink's counterpart takes its model as <code>InitialLearner</code>, the name of an object in the MATLAB
workspace, where this block has configs. The script builds a placeholder in its place: a subsystem with the block's
name, ports and wires, which gives zeros and has the configs in its description. The report lists it.</p>
"""
