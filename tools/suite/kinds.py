"""The kinds of learner, besides naive Bayes, that have a Fit and a Predict block."""

from dataclasses import dataclass

from suite.signals import Configs

CLASSES = (1, 2, 3)


@dataclass(frozen=True)
class Kind:
    """`family` is Linear, Kernel, ECOC or Neural_Network, and `task` is Classification or Regression."""

    family: str
    task: str

    @property
    def name(self) -> str:
        return f"{self.family}-{self.task}".lower().replace("_", "-")

    @property
    def is_regression(self) -> bool:
        return self.task == "Regression"

    @property
    def is_ecoc(self) -> bool:
        return self.family == "ECOC"

    def is_kernel(self, configs: Configs) -> bool:
        return self.family == "Kernel" or configs.get("Binary Learners") == "kernel"

    def with_classes(self, configs: Configs) -> Configs:
        return {"Class Names": [1, 2] if self.family in ("Linear", "Kernel") else list(CLASSES), **configs}


BANKS = [
    Kind("Linear", "Classification"),
    Kind("Kernel", "Classification"),
    Kind("ECOC", "Classification"),
    Kind("Linear", "Regression"),
    Kind("Kernel", "Regression"),
]
NETWORKS = [Kind("Neural_Network", "Classification"), Kind("Neural_Network", "Regression")]
LINEAR, KERNEL, ECOC, LINEAR_REGRESSOR, KERNEL_REGRESSOR = BANKS
NETWORK_CLASSIFIER, NETWORK_REGRESSOR = NETWORKS
