"""What is read of behaviour, whatever the wording, and what the probes make of it."""

import pytest

from blockproof.claims.reading import RECOGNISERS, Reading
from blockproof.claims.sentences import split
from blockproof.claims.vocabulary import Vocabulary
from blockproof.description import SourceText, parse_description
from blockproof.manifest import Block, Config, Port

FIT = "fakeblocks/mean_fit.py"
BLOCK = Block(
    "Learning/Watch",
    ports=(
        Port("x", "in", "double", ("n", 1)),
        *(Port(name, "in", "double", (1, 1)) for name in ("enable", "reset")),
        Port("level", "out", "double", (1, 1)),
        Port("status", "out", "uint16", (1, 1)),
        Port("IsWarm", "out", "bool", (1, 1)),
    ),
    configs=(Config("Side", "upper", ("upper", "nether")), Config("Sampling Time (s)", -1)),
)
HTML = """<h3>Watch</h3><h4>Ports</h4><ul>
<li><b>level</b> – the intercept.</li>
<li><b>status</b> – 0 for stable and 2 for a drift, with a tie going to the earliest.</li></ul>
<h4>Parameters</h4><ul><li><b>Side</b> – what to watch for:<ul>
<li><b>upper</b> – a rise.</li><li><b>nether</b> – a fall.</li></ul></li></ul>
<h4>Notes</h4><p>{}</p>"""


def read(text, tmp_path):
    sentences = split(parse_description(SourceText.of_file(HTML.format(text), tmp_path / "watch.html")), None)
    reading = Reading(Vocabulary(BLOCK, sentences), sentences[-1])
    claims = (claim for each in RECOGNISERS for claim in each.read(reading))
    return {each.reading for each in claims if each.kind in ("state", "initial value", "left out", "effect")}


READINGS = {
    "`level` is -1 while `IsWarm` is 0": [
        "level reads −1 until it is warm.",
        "Until it is warm the intercept sits at minus one.",
        "Expect −1 on level throughout the warm-up.",
        "While IsWarm is false, a placeholder of −1 appears on level.",
    ],
    "`level` holds while `IsWarm` is 0": ["level does not move before the block has warmed up."],
    "`level` copies `x` at the start": ["To begin with, level mirrors x."],
    "`status` is 2 while `IsWarm` is 0": ["A block that is still warming up reports a drift."],
    "`status` is 2 once `status` is 2": ["status latches at 2."],
    "`level` holds while `enable` is 0": [
        "level is frozen while enable is low.",
        "With enable at 0, level stays put.",
    ],
    "`level`, `status`, `IsWarm` is cleared once `status` is 2": ["A drift wipes the statistics."],
    "a reset keeps `level`": ["The intercept survives a reset.", "Resetting does not touch level."],
    "a reset drops its own step's data": ["On a reset step, nothing is learned."],
    "the outputs move between sample hits": ["On steps that aren't sample hits, the output is NaN."],
    "an observation is left out when `x` is nan": [
        "A NaN in x is thrown away.",
        "NaN in x never reaches the model.",
    ],
    "0 stands in when `x` is nan": ["Where x is NaN, it is taken to be zero."],
    "`level` is NaN when `x` is nan": ["A row with a NaN makes level NaN."],
    "it remembers nothing of earlier steps": [
        "It has no recollection.",
        "What came before has no bearing on it.",
    ],
    "a run goes on from the one before": ["The stored value outlives the simulation."],
    "`Side` makes no difference to `level`": ["Whichever Side you pick, level is unaffected."],
    "nether means what upper does": ["With Side set to nether, it looks for an increase."],
    "a tie goes to the last": ["Ties are broken in favour of the latest."],
}


@pytest.mark.parametrize(
    ("text", "reading"), [(text, key) for key, texts in READINGS.items() for text in texts]
)
def test_one_claim_in_many_wordings(tmp_path, text, reading):
    assert read(text, tmp_path) == {reading}


@pytest.mark.parametrize(
    "text",
    [
        "To keep a model between runs, save it yourself.",
        "Nothing is forgotten unless the block is reset.",
        "Memory use does not grow with the number of past rows.",
        "It suits steady-state work.",
        "level can be 0 at first.",
        "With Side set to nether, it looks for a fall.",
        "In Simulink's block, level starts at 5.",
    ],
)
def test_what_claims_nothing(tmp_path, text):
    assert read(text, tmp_path) == set()


# The rule, a false sentence of a running mean that is warm at its fifth row, a part of the evidence, and a true one.
PROBED = [
    ("S2", "IsWarm turns on after 4 rows.", "at step 3, `IsWarm` is 0", "IsWarm turns on after 5 rows."),
    ("S2", "IsWarm turns on after 6 rows.", "at step 4, it is 1 already", "IsWarm is 1 after Warmup Period rows."),
    ("S2", "IsWarm is 0 until 3 rows have come.", "it is 0 still", "IsWarm is 0 until 5 rows have come."),
    ("S2", "IsWarm is 0 until IsWarm is 3.", "a flag is 0 or 1", "IsWarm is 0 during the warm-up."),
    ("S2", "Learning only begins once it is warm.", "at step 1, `mdl.Mean`", "Mean is updated while it is cold."),
    ("S1", "The model is frozen once it is warm.", "at step 5, `mdl.Mean`", "The model keeps learning."),
    ("S1", "It keeps the last two rows.", "steps later", "It reflects all earlier rows."),
    ("S1", "The bus shows the model before this step is fitted.", "showed 0 steps later", "It has direct feedthrough."),
    ("S1", "The model depends on the order of rows.", "ended alike", "The order of rows never alters the model."),
    ("S5", "Warmup Period changes Mean.", "`Mean` was the same", "Warmup Period affects only IsWarm."),
    ("S5", "A longer Warmup Period makes IsWarm turn sooner.", "3, 11, 23", "A longer Warmup Period delays IsWarm."),
]  # fmt: skip


@pytest.mark.parametrize("is_true", [False, True])
def test_the_probes_tell_true_from_false(fake, is_true):
    notes = "".join(f"<p>{row[3 if is_true else 1]}</p>\n" for row in PROBED)
    first = fake.edit(FIT, '"<h4>Notes</h4>', f'"""<h4>Notes</h4>{notes}""" "')
    library = fake.load()
    reported = {
        each.location.line - first: each for each in (*library.report.findings, *library.report.blind_spots)
    }
    if is_true:
        assert reported == {}
        verdicts = {each.sentence.text: each.verdict for each in library.audit["Learning/Means/Mean_Fit"]}
        assert [row[3] for row in PROBED if verdicts[row[3]] != "proved"] == []
    else:
        assert {line: (each.code, PROBED[line][2] in each.message) for line, each in reported.items()} == {
            line: (row[0], True) for line, row in enumerate(PROBED)
        }
