"""Passages of description for the blocks that fit a neural network."""

NETWORK_FIELDS = """
<li><b>Parameters</b> (<code>double</code>) – for each layer in turn, its weights row by row and then its biases,
[W,1].</li>
<li><b>LayerSizes</b> (<code>double</code>) – the units of each of the H hidden layers, [1,H].</li>
<li><b>Activations</b> (<code>uint16</code>) – their activations, as 0 for none, 1 for relu, 2 for tanh and 3 for
sigmoid, [1,H].</li>
<li><b>Mu</b> (<code>double</code>) – the centres that are taken from the predictors, whether given, estimated or found
by L-BFGS, [P,1].</li>
<li><b>Sigma</b> (<code>double</code>) – the scales that they are then divided by, [P,1].</li>
<li><b>Trust</b> (<code>double</code>) – the factor on the last layer's outputs, which L-BFGS lowers while the network
does not help on new observations, [1,1].</li>
"""

NETWORK_BULLETS = """
<li><b>Layer Sizes</b> – a network's hidden layers, as a row with the number of units in each. The default is
<code>[10]</code>.</li>
<li><b>Activations</b> – one of relu, tanh, sigmoid and none for all the hidden layers, or a list with one for each. The
default is <code>relu</code>.</li>
<li><b>Layer Weights</b> – weights to start from, in place of Layer Sizes, as a list with a matrix of outputs by inputs
for every layer. The default is <code>[]</code>.</li>
<li><b>Layer Biases</b> – the biases that go with them, as a list with a row for every layer. The default is
<code>[]</code>.</li>
<li><b>Layer Weights Initializer</b> – <code>glorot</code> (the default) or <code>he</code>: how the weights are drawn
that training starts from, unless some are given, and that every reset goes back to.</li>
<li><b>Layer Biases Initializer</b> – <code>zeros</code> (the default) or <code>ones</code>, likewise.</li>
<li><b>Network Solver</b> – how the weights move:
<ul>
<li><b>minibatch-lbfgs</b> (the default) – after each batch, some line-searched steps on all the observations in its
memory, which is usually the more accurate once it has been tuned.</li>
<li><b>freerex</b> – one step for each observation, with no learning rate, which is the cheaper.</li>
</ul></li>
<li><b>L2 Regularization</b> – the strength of the penalty on the squared weights, to which L-BFGS adds while new
observations fare worse than old ones. The default is <code>1e-5</code>.</li>
<li><b>Tuning Period</b> – for L-BFGS, how many observations go into its memory before training starts. The default is
<code>1000</code>. With such a period, and no given weights, the solver itself scales the predictors and responses that
are not standardized.</li>
<li><b>Network Batch Size</b> – for L-BFGS, how many new observations bring on an update. The default is
<code>50</code>.</li>
<li><b>Memory Size</b> – for L-BFGS, how many of the latest observations an update trains on. The default is
<code>auto</code>, which is the larger of a thousand and the batch.</li>
<li><b>History Size</b> – for L-BFGS, how many pairs of a step and its change of gradient give the curvature. The
default is <code>10</code>.</li>
<li><b>Iterations Per Batch</b> – for L-BFGS, the cap on the steps of one update. The default is <code>10</code>.</li>
<li><b>Initial Inverse Hessian Factor</b> – for L-BFGS, the scale of a step while there is no such pair. The default is
<code>1</code>.</li>
<li><b>Gradient Tolerance</b> – for L-BFGS, the relative size of gradient at which an update ends early. The default is
<code>1e-6</code>.</li>
<li><b>Update Method</b> – <code>coordinate-wise</code> (the default) or <code>l2-norm</code>: whether FreeRex adapts to
each parameter apart, or to all at once.</li>
<li><b>Regularizer Factor</b> – FreeRex's caution, which shortens its steps as it grows. The default is
<code>2.23606797749979</code>, the square root of five.</li>
"""

NETWORK_STANDARDIZE_BULLET = """
<li><b>Standardize</b> – <code>auto</code> (the default), <code>off</code> or <code>on</code>: whether each predictor is
centred and divided by its deviation before the solver gets it, which auto does just where Mu is given.</li>
"""

RESPONSE_BULLETS = """
<li><b>Standardize Responses</b> – <code>auto</code> (the default), <code>off</code> or <code>on</code>: whether a
network's solver gets standardized responses, which auto does just where Response Mean is given.</li>
<li><b>Response Mean</b> – given means, one for each response. The default is <code>[]</code>.</li>
<li><b>Response Standard Deviation</b> – the deviations that go with them. The default is <code>[]</code>.</li>
<li><b>Response Transform</b> – <code>none</code> (the default), <code>exp</code> or <code>log</code>, which readers
apply to a network's predictions, and training never sees.</li>
"""

NETWORK_REFUSALS = """
<li>Tuning Period is not a whole number, 0 or more.</li>
<li>History Size is not a whole number, 1 or more.</li>
"""
