"""For each block: generate jobs, run both implementations, and shrink the first disagreement."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from blockproof.adapter.messages import Completed, Job, Refused, Unsupported
from blockproof.conformance.case import Case, Expectation
from blockproof.conformance.comparison import first_difference
from blockproof.conformance.differential import findings
from blockproof.conformance.differential.scenarios import draw_scenarios
from blockproof.conformance.differential.shrinking import shrink
from blockproof.conformance.differential.streams import jobs_for
from blockproof.conformance.report import Report, Subject
from blockproof.conformance.runner import Launch, Runner
from blockproof.conformance.suite import Suite
from blockproof.conformance.verdicts import FAULTS, Answer, Result, Unanswered, Verdict, judge
from blockproof.errors import BlockproofError
from blockproof.files import display_path
from blockproof.manifest import Block, Manifest
from blockproof.names import named_types

DEFAULT_EXAMPLES = 100


@dataclass(frozen=True)
class _Trial:
    job: Job
    expected: Completed | Refused
    actual: Answer

    @property
    def disagreement(self) -> str | None:
        """Its kind, which shrinking preserves."""
        if isinstance(self.actual, Unanswered):
            return self.actual.verdict if self.actual.verdict in FAULTS else None
        if isinstance(self.actual, Unsupported):
            return None
        difference = first_difference(findings.expectation(self.expected), self.actual)
        return difference.kind if difference else None


@dataclass
class Search:
    """The ``oracle`` is taken as right. The report has one case for each block that both sides have."""

    subject: Launch
    oracle: Launch
    folder: Path
    examples: int
    seed: int
    progress: Callable[[str], None]
    saved: list[Path] = field(default_factory=list)
    _graded: Subject = field(default_factory=lambda: Subject("unknown", "unknown"))
    _oracle_name: str = "unknown"
    _results: dict[str, Result] = field(default_factory=dict)
    _problems: list[str] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)

    def run(self, names: Sequence[str]) -> None:
        findings.check_folder(self.folder)
        with Runner(self.subject) as subject, Runner(self.oracle) as oracle:
            ours, theirs = subject.describe(), oracle.describe()
            for manifest in (ours, theirs):
                if manifest.unavailable:
                    raise BlockproofError(f"{manifest.name} cannot be run: {manifest.unavailable}")
            self._graded, self._oracle_name = (
                Subject(ours.name, ours.version),
                f"{theirs.name} {theirs.version}",
            )
            # The fuller library has the rigs, and the blocks that make buses.
            guide, upstream = (ours, subject) if len(ours.blocks) > len(theirs.blocks) else (theirs, oracle)
            common = [name for name in guide.by_type if name in ours.by_type and name in theirs.by_type]
            if not common:
                raise BlockproofError("the two implementations have no block in common")
            chosen = named_types(names, common, "one of the two implementations")
            blocks = [guide.by_type[name] for name in common if not names or name in chosen]
            for block in blocks:
                self._results[block.type] = Result(self._case(block), Verdict.NOT_RUN, "it was interrupted")
            for block in blocks:
                self._results[block.type] = self._compare(guide, block, _Pair(subject, oracle), upstream)
            self._problems += subject.problems + oracle.problems

    def report(self) -> Report:
        results = list(self._results.values())
        cases = tuple(result.case for result in results)
        suite = Suite(
            f"runs generated against {self._oracle_name},", f"seed {self.seed}", (findings.RULE,), cases
        )
        return Report(self._graded, suite, results, self._problems, self._notes)

    def _compare(self, guide: Manifest, block: Block, pair: "_Pair", upstream: Runner) -> Result:
        self.progress(f"comparing {block.title}")
        variants = jobs_for(guide, draw_scenarios(guide, block, self.examples, self.seed), upstream)
        counts: Counter[str] = Counter()
        try:
            for trial in pair.trials_with_fallback(variants):
                if trial.disagreement:
                    return self._finding(block, pair, trial)
                counts[_agreement(trial.actual)] += 1
        finally:
            if pair.oracle_failure:
                self._problems.append(
                    f"{block.title}: the other implementation failed: {pair.oracle_failure}"
                )
        summary = ", ".join(f"{number} {kind}" for kind, number in counts.most_common())
        self._notes.append(f"{block.title}: {summary or 'no generated job could be run by both'}")
        verdict = Verdict.PASSED if counts["runs agreed"] else Verdict.UNSUPPORTED
        return Result(self._case(block), verdict, summary or "no generated job could be run by both")

    def _finding(self, block: Block, pair: "_Pair", found: _Trial) -> Result:
        smallest = found

        def first_that_shows(jobs: Sequence[Job]) -> Job | None:
            nonlocal smallest
            for trial in pair.trials(jobs):
                if trial.disagreement == found.disagreement:
                    smallest = trial
                    return trial.job
            return None

        # Every try at shrinking a hang would wait out the timeout.
        if found.disagreement != Verdict.TIMED_OUT:
            self.progress(f"shrinking a disagreement in a run of {found.job.steps} steps")
            shrink(found.job, block, first_that_shows)
        case = replace(self._case(block), job=smallest.job, expected=findings.expectation(smallest.expected))
        title = f"{block.title}: {self._graded.name} disagreed with {self._oracle_name}"
        document = findings.case_document(smallest.job, smallest.expected, title, case.source)
        self.saved.append(findings.save_case(self.folder, block.slug, document))
        steps = f"{smallest.job.steps} of {found.job.steps} steps"
        self._notes.append(f"{block.title}: the disagreement, in {steps}, is {display_path(self.saved[-1])}")
        return judge(case, smallest.actual)

    def _case(self, block: Block) -> Case:
        """It stands for all of a block's generated runs."""
        return Case(
            id=block.slug,
            title=f"Generated runs of {block.title}",
            rules=(findings.RULE.id,),
            level="reference",
            origin="reference",
            source=f"The output of {self._oracle_name}",
            job=Job(block.type, {}, 1, 1, {}),
            expected=Expectation(Completed({}, ())),
            hash=f"{self.seed}/{self.examples}",
        )


def _agreement(answer: Answer) -> str:
    if isinstance(answer, Unanswered):
        return answer.verdict.words
    return {Completed: "runs agreed", Refused: "refusals agreed", Unsupported: "unsupported"}[type(answer)]


@dataclass
class _Pair:
    subject: Runner
    oracle: Runner
    oracle_failure: str | None = None

    def trials(self, jobs: Sequence[Job]) -> Iterator[_Trial]:
        """Those jobs that the oracle answers. The subject is asked no more than the caller reads."""
        answered = []
        for job, answer in zip(jobs, self.oracle.answers(jobs), strict=True):
            if isinstance(answer, Unanswered):
                self.oracle_failure = self.oracle_failure or answer.message
            elif isinstance(answer, Refused) or (isinstance(answer, Completed) and answer.outputs):
                answered.append((job, answer))
        for index, actual in self.subject.each_answer([job for job, _ in answered]):
            yield _Trial(*answered[index], actual)

    def trials_with_fallback(self, variants: Sequence[tuple[Job, Job]]) -> Iterator[_Trial]:
        """Each bold job, then the mild one in place of each that did not complete."""
        completed = set()
        for trial in self.trials([bold for bold, _ in variants]):
            if isinstance(trial.actual, Completed):
                completed.add(id(trial.job))
            yield trial
        yield from self.trials([mild for bold, mild in variants if id(bold) not in completed])
