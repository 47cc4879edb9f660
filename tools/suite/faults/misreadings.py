"""Faults that a careful person could make from the rules. Each replaces text that must occur exactly once."""

import re
from pathlib import Path

from suite.faults.fault import Fault, MeasurementError

_LEARNING = "blocks/machine_learning/incremental_learning"
_FLOOR = "sqrt(VARIANCE_FLOOR) * sqrt(density.floors[j])"
_SLIDE = """
        for i in range(1, metrics.window_size):
            metrics.waiting_weights[i - 1] = metrics.waiting_weights[i]
            metrics.waiting_losses[i - 1, 0] = metrics.waiting_losses[i, 0]
        slot = metrics.window_size - 1
    metrics.num_waiting = slot"""

# For each file: the misreading, the text, and what replaces it.
MISREADINGS = {
    "kernels/metrics.py": [
        ("an unweighted window", "= losses.shares[i] * losses.weight", "= 1.0"),
        (
            "a window that ignores a chunk's weight",
            "= losses.shares[i] * losses.weight",
            "= losses.shares[i]",
        ),
        ("a sliding window", "slot = 0 metrics.num_waiting = slot", _SLIDE),
        ("a window one loss late", "has_wrapped or slot == metrics.window_size", "has_wrapped"),
        (
            "r = 1/(n + 1)",
            "weight / earlier_weight",
            "weight / (earlier_weight + weight)",
        ),
        (
            "Cumulative counts steps, not weight",
            "metrics.scored_weight += losses.weight",
            "metrics.scored_weight += 1.0",
        ),
    ],
    "kernels/classification_losses.py": [
        (
            "rows of a class each weigh its whole prior",
            "(chunk.weights[row] / chunk.chunk_class_weights[truth])",
            "chunk.weights[row]",
        ),
        (
            "a class with no prior still counts",
            "share = classes.prior[truth] *",
            "share = max(classes.prior[truth], 1e-30) *",
        ),
        (
            "mincost is the cost incurred",
            "float(decision.expected_costs[decision.choice])",
            "float(decision.choice != truth)",
        ),
        ("classiferror follows the costs", "decision.top == truth", "decision.choice == truth"),
        (
            "the margin is the largest score",
            "margin_loss(code, decision.scores[truth])",
            "margin_loss(code, decision.scores[decision.top])",
        ),
        ("logit is the log loss", "softplus(-margin)", "-__import__('numpy').log(margin)"),
    ],
    "kernels/bayes/normal.py": [
        (
            "deviations that divide by n − 1",
            "sqrt(normals.variances[k, j])",
            "sqrt(normals.variances[k, j] * total / max(total - 1.0, 1.0))",
        ),
        ("variances in place of deviations", "sqrt(normals.variances[k, j])", "normals.variances[k, j]"),
        (
            "moments that ignore weights",
            "total = classes.class_weights[k] + weight",
            "weight = 1.0; total = classes.class_weights[k] + weight",
        ),
        ("a floor that depends on units", _FLOOR, "sqrt(VARIANCE_FLOOR)"),
        ("a floor that underflows", _FLOOR, "sqrt(VARIANCE_FLOOR * density.floors[j])"),
        (
            "a floor on the deviation, not the variance",
            _FLOOR,
            "VARIANCE_FLOOR * sqrt(density.floors[j])",
        ),
        ("densities without their heights", "deviation * SQRT_2_PI if has_spread else 1.0", "1.0"),
        ("a product of deviations that overflows", "product > 1.0e200", "False"),
        (
            "predictors in single precision",
            "distance = (x[i, j] -",
            "distance = (float(x[i, j].astype('float32')) -",
        ),
    ],
    "kernels/bayes/posterior.py": [
        ("densities that underflow", "exp(scores[k] - peak)", "exp(scores[k])"),
        ("scores without the prior", "classes.prior[k] * density_factor", "density_factor"),
    ],
    "kernels/classes.py": [
        (
            "an empirical prior that ignores weights",
            "classes.class_weights[k] if classes.is_prior_empirical",
            "classes.class_rows[k] if classes.is_prior_empirical",
        ),
        ("warm before every class is seen", "fitted == classes.capacity", "fitted > 0"),
    ],
    "kernels/classifier.py": [
        (
            "a warm-up one row too long",
            "model.num_trained >= model.warmup_period",
            "model.num_trained > model.warmup_period",
        ),
        ("a transposed cost matrix", "decision.cost[truth, k]", "decision.cost[k, truth]"),
    ],
    "kernels/elementary.py": [
        ("a tie goes to the last class", "values[k] > largest", "values[k] >= largest")
    ],
    "blocks/core/signals.py": [("any reset but 0 acts", "switch[0, 0] > 0.0", "switch[0, 0] != 0.0")],
    "blocks/discrete/unit_delay.py": [
        (
            "a delay that takes its input first",
            "Plan(copies(held, y), after=take)",
            "Plan(take + copies(held, y))",
        )
    ],
    "diagram/stepping.py": [
        ("the first hit is at the end of the first period", "tick % period == 0", "(tick + 1) % period == 0")
    ],
    "blocks/learning/shared.py": [("0 for −1", "NO_VALUE = -1.0", "NO_VALUE = 0.0")],
    "blocks/learning/buses/model_bus.py": [("MajorityClass from 0", "model) + 1)", "model))")],
    "blocks/learning/buses/bayes.py": [
        ("the majority is the largest prior", "(model.classes.class_weights,", "(model.classes.prior,"),
    ],
    "blocks/learning/fit.py": [
        (
            "a reset drops its step's data",
            "= train(model, fitting.chunk, x, y, w, 0,",
            "= train(model, fitting.chunk, x, y, w, x.shape[0] if is_on(reset_input) else 0,",
        ),
    ],
    "blocks/learning/predict.py": [("positions for labels", "model.classes.labels[", "range(1, 1001)[")],
    f"{_LEARNING}/update_metrics.py": [
        ("metrics outlast a model's reset", "is_on(reset) or not is_on(link.is_warm)", "is_on(reset)"),
    ],
    f"{_LEARNING}/detect_drift.py": [
        ("no reset while disabled", "if is_on(reset):", "if is_enabled and is_on(reset):")
    ],
    "drift/detectors.py": [
        ("DDM divides by n", 'is_unbiased=convention == "matlab"', "is_unbiased=False"),
        ("an optimum from the warm-up", 'options["warmup_period"] - (convention == "moa")', "1"),
        ("a two-sided bound for one side", "0.5 if is_halved else 1.0", "0.5"),
    ],
    "kernels/detectors/detector.py": [
        ("the last value decides a chunk", "DRIFT if verdict == DRIFT else status", "status"),
    ],
    "kernels/drift_aware.py": [
        ("warnings are counted by the chunk", "state.warning_count += count", "state.warning_count += 1"),
        ("calm is counted by the chunk", "state.stable_count += count", "state.stable_count += 1"),
        (
            "a watched base goes on training",
            "(state.always_trains or verdict == DRIFT or not was_watching)",
            "True",
        ),
        ("the drift's chunk is not fitted", "or verdict == DRIFT or", "or"),
        (
            "a temporary learner that is not reset",
            "reset(model.temporary) model.watch.has",
            "model.watch.has",
        ),
        ("a soft reset whose verdict is ignored", "verdict = soft_reset(", "soft_reset("),
    ],
    "kernels/linear/descent.py": [
        (
            "a penalised bias",
            "bias = solver.iterates[n, bank.num_features]",
            "bias = solver.iterates[n, bank.num_features] * (1.0 - rate * solver.penalties[n])",
        ),
        ("batches counted from 0", "solver.num_batches[n] + 1", "solver.num_batches[n]"),
        ("a short batch divided by the full size", "/ float(stop - start)", "/ float(solver.batch_sizes[n])"),
        ("ASGD's slope at the average", "combine(solver.iterates,", "combine(bank.coefficients,"),
        ("ASGD decays as SGD does", "sqrt(decay * sqrt(decay))", "decay"),
    ],
    "kernels/linear/scale_invariant.py": [
        ("wealth that is not spread", "min(1.0, 8.0 / float(bank.num_free[n]))", "1.0"),
        (
            "weights over their mean, not their largest",
            "bank.largest_importances[n]",
            "bank.total_importances[n] / bank.rows_trained[n]",
        ),
    ],
    "kernels/linear/features.py": [("sines for cosines", "[place] + 0.25)", "[place])")],
    "blocks/learning/buses/bank_fields.py": [
        (
            "the decodings exchanged",
            "decoding == LOSS_BASED",
            "decoding != LOSS_BASED",
        )
    ],
    "kernels/network/freerex.py": [
        ("full steps from given weights", "GIVEN_WEIGHTS_STEP if objective.is_start_given else 1.0", "1.0"),
    ],
    "kernels/network/penalties.py": [
        (
            "a network's biases are penalised",
            "objective.is_weight[k] * (objective.penalty + extra)",
            "objective.penalty + extra",
        ),
    ],
}


def misreadings(package: Path) -> list[Fault]:
    faults = []
    for file, entries in MISREADINGS.items():
        source = (package / file).read_bytes()
        for name, text, replacement in entries:
            pattern = r"\s+".join(map(re.escape, text.split()))
            found = list(re.finditer(pattern.encode(), source))
            if len(found) != 1:
                raise MeasurementError(
                    f"the misreading {name!r} needs `{text}` once in {file}, and it is there {len(found)} times"
                )
            faults.append(Fault(name, file, *found[0].span(), replacement))
    return faults
