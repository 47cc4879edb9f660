"""Many classes from binary learners, by error-correcting output codes."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from incblocks.kernels.classification_losses import ScoredChunk
from incblocks.kernels.linear.classifiers import GivenScores, OutputCodes, learner_scores
from incblocks.kernels.linear.learner_metrics import NoLearnerMetrics
from incblocks.kernels.runtime.records import Floats, Ints, Record
from incblocks.learners import options
from incblocks.learners.bank.classifier import BinaryClassifier
from incblocks.learners.bank.state import check_loaded, new_bank
from incblocks.learners.classifier import IncrementalClassifier
from incblocks.learners.classifier_options import ClassifierOptions
from incblocks.learners.ecoc import binary_learners
from incblocks.learners.ecoc.coding import read_coding
from incblocks.learners.ecoc.decoding import BinaryLoss, involved_classes, negated_losses, read_decoder
from incblocks.learners.engine import Engine
from incblocks.learners.learner import Learned
from incblocks.learners.metric_options import Family, Loss
from incblocks.learners.saving import Snapshot
from incblocks.learners.seeds import read_random_state

_FAMILY = Family("classiferror", "classiferror", "classiferror", ("classiferror",), ("C", "S"), "labels")


class ECOCClassifier(IncrementalClassifier, learner=True):
    """A classifier of many classes, made of linear or kernel learners, that learns from a stream."""

    def __init__(
        self,
        *,
        class_names: Any = None,
        max_num_classes: int | None = None,
        coding: Any = "onevsone",
        learners: Any = "linear",
        binary_loss: BinaryLoss | None = None,
        decoding: str = "lossweighted",
        update_binary_learner_metrics: bool = False,
        prior: Any = "empirical",
        score_transform: str | Callable[..., Any] = "none",
        num_predictors: int = 0,
        metrics: Any = None,
        metrics_warmup_period: int = 1000,
        metrics_window_size: int = 200,
        random_state: int | None = None,
    ) -> None:
        settings = ClassifierOptions.read(_FAMILY, locals())
        seed = read_random_state(
            binary_learners.first_random_state(learners) if random_state is None else random_state
        )
        self._coding = read_coding(coding, settings.max_num_classes, seed)
        count = self._coding.shape[1]
        self._templates = binary_learners.read_templates(learners, count)
        self._members = binary_learners.members_of(self._templates, count, seed)
        self._objectives = {member.learner for member in self._members}
        self._decoder = read_decoder(binary_loss, decoding, self._objectives, self._coding)
        self._options: dict[str, Any] = {
            "coding": coding if isinstance(coding, str) else self._coding,
            "learners": learners if isinstance(learners, str) else self._templates,
            "update_binary_learner_metrics": options.boolean(
                "update_binary_learner_metrics", update_binary_learner_metrics
            ),
            "random_state": seed,
        }
        super().__init__(settings, binary_learners.shared_width(self._templates, num_predictors))
        self._has_callables |= callable(binary_loss)

    def predict(
        self,
        X: Any,
        observations_in: str = "rows",
        *,
        binary_loss: BinaryLoss | None = None,
        decoding: str | None = None,
    ) -> NDArray[Any]:
        """The label of largest score for each row."""
        if binary_loss is None and decoding is None:
            return super().predict(X, observations_in)
        with self._lock:
            model = self._decoding_by(binary_loss, decoding)
            return model._answer(model._labels, X, observations_in)

    def predict_scores(
        self,
        X: Any,
        observations_in: str = "rows",
        *,
        binary_loss: BinaryLoss | None = None,
        decoding: str | None = None,
    ) -> Floats:
        """Each row's score for each class, in the order of `class_names`."""
        if binary_loss is None and decoding is None:
            return super().predict_scores(X, observations_in)
        with self._lock:
            model = self._decoding_by(binary_loss, decoding)
            return model._answer(model._scores, X, observations_in)

    def predict_binary_scores(self, X: Any, observations_in: str = "rows") -> Floats:
        """Each binary learner's score for its positive class: for a logistic one, a posterior."""
        return self._answer(self._binary_scores, X, observations_in)

    def loss(
        self,
        X: Any,
        y: Any,
        weights: Any = None,
        loss_fun: Loss | None = None,
        observations_in: str = "rows",
        *,
        binary_loss: BinaryLoss | None = None,
        decoding: str | None = None,
    ) -> float:
        """The weighted mean loss on this chunk. Nothing is stored."""
        with self._lock:
            model = self._decoding_by(binary_loss, decoding)
            return IncrementalClassifier.loss(model, X, y, weights, loss_fun, observations_in)

    @property
    def binary_learners(self) -> list[BinaryClassifier]:
        with self._lock:
            engine, templates = self._engine, self._templates
            return [
                binary_learners.learner_of(engine, templates[n % len(templates)], n, self.random_state)
                for n in range(len(self._members))
            ]

    @property
    def coding_matrix(self) -> Floats:
        return self._coding.copy()

    @property
    def coding_name(self) -> str:
        coding = self._options["coding"]
        return coding if isinstance(coding, str) else "custom"

    @property
    def binary_loss(self) -> BinaryLoss | None:
        return self._decoder.binary_loss

    @property
    def decoding(self) -> str:
        return self._decoder.decoding

    @property
    def update_binary_learner_metrics(self) -> bool:
        return bool(self._options["update_binary_learner_metrics"])

    @property
    def random_state(self) -> int:
        return int(self._options["random_state"])

    def _new_learner(self, width: int, learned: Learned, bytes_taken: int) -> Record:
        classes, learners = self._coding.shape
        metrics = (
            binary_learners.new_learner_metrics(self._templates, learners)
            if self.update_binary_learner_metrics
            else NoLearnerMetrics(num_learners=learners)
        )
        involved = involved_classes(self._coding != 0)
        bytes_taken += self._coding.nbytes + involved["involved"].nbytes + metrics.nbytes
        return OutputCodes(
            num_classes=classes,
            num_learners=learners,
            coding=self._coding,
            bank=new_bank(self._members, width, self.random_state, bytes_taken),
            learner_metrics=metrics,
            **involved,
            **self._decoder.kernel_options(self._coding),
        )

    def _binary_scores(self, x: Floats) -> Floats:
        scores = np.empty((len(x), len(self._members)))
        if status := self._engine.call(learner_scores, x, scores):
            raise self._error(self._engine, status, x)
        return scores

    def _seen_through(self, learner: Record) -> Self:
        """A view for one call, which shares all of this model's state but the record that gives scores."""
        view, engine = object.__new__(type(self)), self._engine
        vars(view).update(vars(self))
        view._engine = Engine(
            _replaced(engine.state, learner=learner), engine.width, engine.names, engine.new_chunk
        )
        return view

    def _decoding_by(self, binary_loss: Any, decoding: Any) -> Self:
        if binary_loss is None and decoding is None:
            return self
        asked = self._decoder.overridden(binary_loss, decoding)
        decoder = read_decoder(*asked, self._objectives, self._coding)
        view = self._seen_through(
            _replaced(self._engine.state.learner, **decoder.kernel_options(self._coding))
        )
        view._decoder = decoder
        view._has_callables |= callable(decoder.binary_loss)
        return view

    def _decoded_in_python(self, x: Floats) -> tuple[Self, Floats]:
        """Under a function's losses: a view whose predictors are the classes' scores, and those scores."""
        if not (callable(self.binary_loss) and self.can_predict):
            return self, x
        view = self._seen_through(GivenScores(num_classes=self.max_num_classes))
        view._decoder = self._decoder._replace(binary_loss=None)
        return view, negated_losses(self.binary_loss, self._coding, self._binary_scores(x))

    def _predict(self, x: Floats, *arguments: Any, **outputs: Any) -> Ints:
        return IncrementalClassifier._predict(*self._decoded_in_python(x), *arguments, **outputs)

    def _score(self, losses: Mapping[str, Loss], x: Floats, y: Floats, w: Floats) -> ScoredChunk:
        model, x = self._decoded_in_python(x)
        return IncrementalClassifier._score(model, losses, x, y, w)

    def _own_options(self) -> dict[str, Any]:
        return self._options | self._decoder._asdict()

    def _resume(self, snapshot: Snapshot) -> None:
        super()._resume(snapshot)
        check_loaded(self._engine.state.learner.bank)
        binary_learners.check_loaded_metrics(self._engine.state.learner.learner_metrics)


def _replaced(record: Record, **changes: Any) -> Record:
    """A record that shares this one's arrays and parts."""
    return type(record)(**record.field_values() | changes)
