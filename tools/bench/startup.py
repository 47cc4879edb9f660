"""The seconds from the start of a new process to its first prediction, with the kernel cache warm and empty."""

import os
import subprocess
import sys
import tempfile
import time

_RIVER = """
from river import linear_model
model = linear_model.LogisticRegression()
model.learn_one({"a": 1.0}, True)
model.predict_one({"a": 1.0})
"""
_OURS = """
import incblocks as ib
model = {}
model.fit([[0.0], [1.0]], [0, 1]).predict([[1.0]])
"""
_LEARNERS = {
    "Naive Bayes": "ib.NaiveBayesClassifier(class_names=[0, 1])",
    "Linear": "ib.LinearClassifier(class_names=[0, 1])",
    "Kernel ECOC": "ib.ECOCClassifier(class_names=[0, 1, 2], learners='kernel')",
    "Network": "ib.NeuralNetworkClassifier(class_names=[0, 1])",
}


def _seconds(program: str, cache: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], env=os.environ | {"INCBLOCKS_CACHE": cache}, check=True)
    return time.perf_counter() - start


def main() -> None:
    aware = {f"{name}, drift-aware": f"ib.DriftAwareLearner({model})" for name, model in _LEARNERS.items()}
    print("| | Empty cache, s | Warm cache, s | Warm, over River's |\n|---|--:|--:|--:|")
    for name, model in (_LEARNERS | aware).items():
        with tempfile.TemporaryDirectory() as cache:
            cold = _seconds(_OURS.format(model), cache)
            rounds = [
                [_seconds(program, cache) for program in (_OURS.format(model), _RIVER)] for _ in range(3)
            ]
        warm, rivers = map(min, zip(*rounds, strict=True))
        print(f"| {name} | {cold:.1f} | {warm:.2f} | {warm / rivers:.2f} |", flush=True)


if __name__ == "__main__":
    main()
