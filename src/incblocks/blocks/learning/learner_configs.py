"""The configs that stand for learners' options. Each is its option's name in title case."""

from typing import Any

from incblocks.blocks.core.configs import NUMBER, OFF_ON
from incblocks.blocks.core.declarations import Config, Refusal
from incblocks.blocks.learning.shared import NON_NEGATIVE_ROW
from incblocks.kernels.linear.classifiers import BINARY_LOSS_CODES
from incblocks.kernels.score_transforms import TRANSFORM_CODES
from incblocks.learners.bank.members import SOLVERS
from incblocks.learners.ecoc.coding import DESIGNS
from incblocks.learners.ecoc.decoding import DECODINGS
from incblocks.learners.options import MAX_EXACT_INTEGER

BAD_OPTIONS = Refusal(
    "learner-options", "a config of the learner has a bad value, or does not suit the others or x"
)
BAD_PRIOR = Refusal("prior", "Prior Values does not suit Prior")
BAD_WARMUP = Refusal("warmup-period", "Metrics Warmup Period is not a whole number, 0 or more")
BAD_INITIAL_MODEL = Refusal("initial-model", "the Initial Model cannot be opened, or does not suit the block")

AUTO = "auto"
ROW_OR_EMPTY = {"type": "array", "items": NUMBER}


def count_config(
    name: str, default: Any, least: int, refusal: Refusal = BAD_OPTIONS, word: str = ""
) -> Config:
    """A whole number, or else `word`."""
    schema = {"type": "integer", "minimum": least, "maximum": MAX_EXACT_INTEGER}
    return _config(name, default, schema, f"a whole number, {least} or more", refusal, word)


def number_config(name: str, default: Any, least: float | None, word: str = "") -> Config:
    """A number, or else `word`."""
    if least is None:
        return _config(name, default, NUMBER, "a number", BAD_OPTIONS, word)
    return _config(
        name, default, {**NUMBER, "minimum": least}, f"a number, {least} or more", BAD_OPTIONS, word
    )


def _config(name: str, default: Any, schema: Any, accepts: str, refusal: Refusal, word: str) -> Config:
    if word:
        schema, accepts = {"anyOf": [schema, {"const": word}]}, f"{accepts}, or {word}"
    return Config(name, default, schema=schema, accepts=accepts, refusal=refusal)


def row_config(name: str, schema: Any = ROW_OR_EMPTY, accepts: str = "a row of numbers") -> Config:
    return Config(name, [], schema=schema, accepts=accepts, refusal=BAD_OPTIONS)


PRIOR = Config("Prior", "empirical", choices=("empirical", "uniform", "custom"))
PRIOR_VALUES = Config(
    "Prior Values", [], schema=NON_NEGATIVE_ROW, accepts="a row of numbers, 0 or more", refusal=BAD_PRIOR
)
SCORE_TRANSFORM = Config(
    "Score Transform", AUTO, choices=(AUTO, *(name for name in TRANSFORM_CODES if name != "identity"))
)
WARMUP = count_config("Metrics Warmup Period", 1000, 0, BAD_WARMUP)
INITIAL_MODEL = Config(
    "Initial Model", "", schema={"type": "string"}, accepts="a file name", refusal=BAD_INITIAL_MODEL
)

CLASSIFICATION_LEARNER = Config("Learner", "svm", choices=("svm", "logistic"))
REGRESSION_LEARNER = Config("Learner", "svm", choices=("svm", "leastsquares"))
EPSILON = number_config("Epsilon", AUTO, 0, AUTO)
SOLVER = Config("Solver", SOLVERS[0], choices=SOLVERS)
BATCH_SIZE = count_config("Batch Size", 10, 1)
RANDOM_STATE = count_config("Random State", 0, 0)

SOLVER_CONFIGS = (
    SOLVER,
    Config("Shuffle", "on", choices=OFF_ON),
    BATCH_SIZE,
    number_config("Lambda", 1e-5, 0),
    number_config("Learn Rate", AUTO, 1e-100, AUTO),
    Config("Learn Rate Schedule", "decaying", choices=("decaying", "constant")),
)
SCALING_CONFIGS = (
    Config("Standardize", AUTO, choices=(AUTO, *OFF_ON)),
    row_config("Mu"),
    row_config("Sigma", NON_NEGATIVE_ROW, "a row of numbers, 0 or more"),
    count_config("Estimation Period", 1000, 0),
    RANDOM_STATE,
)
LINEAR_CONFIGS = (
    row_config("Beta"),
    number_config("Bias", AUTO, None, AUTO),
    Config("Fit Bias", "on", choices=OFF_ON),
)
KERNEL_CONFIGS = (
    count_config("Num Expansion Dimensions", AUTO, 1, word=AUTO),
    number_config("Kernel Scale", 1, 1e-100, AUTO),
)
CLASS_CONFIGS = (PRIOR, PRIOR_VALUES, SCORE_TRANSFORM)

BINARY_LEARNERS = Config("Binary Learners", "linear", choices=("linear", "kernel"))
CODING = Config("Coding", DESIGNS[0], choices=(*DESIGNS, "custom"))
CODING_MATRIX = row_config("Coding Matrix", {"type": "array", "items": ROW_OR_EMPTY}, "a list of rows")
BINARY_LOSS = Config("Binary Loss", AUTO, choices=(AUTO, *BINARY_LOSS_CODES))
ECOC_CONFIGS = (
    BINARY_LEARNERS,
    CODING,
    CODING_MATRIX,
    BINARY_LOSS,
    Config("Decoding", DECODINGS[0], choices=DECODINGS),
)
