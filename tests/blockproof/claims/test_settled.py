"""Claims that the manifest or the block's own text settles, in several word orders."""

from pathlib import Path

import pytest

from blockproof.checks import BlockFacts
from blockproof.claims.audit import audit_library
from blockproof.description import SourceText, describe
from blockproof.manifest import Block, Bridge, Config, Manifest, Port
from blockproof.settings import load_settings

BLOCK = Block(
    "Learning/Net",
    ports=(
        Port("x", "in", "double", ("n", "P")),
        Port("IsWarm", "out", "bool", (1, 1)),
        Port("score", "out", "double", ("n", "K")),
    ),
    configs=(
        Config("Layer Sizes", [10]),
        Config("Lambda", 1e-5),
        Config("Width", "auto"),
        Config("Shuffle", "on", ("off", "on")),
        Config("Loss", "hinge", ("hinge", "binodeviance", "mse")),
        Config("Class Names", [1, 2]),
    ),
    symbols={"K": "Class Names"},
    exports=("C",),
    bridge=Bridge(
        "partial", "simulink/Nets/Net", {"Lambda": "RidgeGain"}, caveat="The script makes no bus object."
    ),
)
HTML = """<h4>Ports</h4><ul><li><b>x</b> – the P predictors of n observations.</li></ul>
<h4>Parameters</h4><ul><li><b>Lambda</b> – the ridge penalty.</li><li><b>Width</b> – auto is 32 for each.</li></ul>
<h4>Code export</h4><p>The configs are baked in. An export to VHDL stops.</p>
<h4>Simulink bridge</h4><p>The data is not carried over.</p>
<h4>Notes</h4><p>{}</p>"""


@pytest.fixture
def verdict(tmp_path):
    def of(note, banner="A net."):
        description = describe(SourceText.of_file(HTML.format(note), Path("net.html")), BLOCK)
        manifest = Manifest("", "", tmp_path, (BLOCK,))
        facts = BlockFacts(
            manifest, BLOCK, description, SourceText.of_file(banner, Path("net.c")), None, None, ()
        )
        [results] = audit_library(load_settings(tmp_path), {BLOCK.type: facts}, None).values()
        return [each.verdict for each in results[-2:]]

    return of


@pytest.mark.parametrize(
    ("false", "true"),
    [
        (
            "Lambda is 10<sup>−4</sup> if you leave it alone.",
            "Lambda is 10<sup>−5</sup> if you leave it alone.",
        ),
        ("Out of the box the ridge penalty is 0.1.", "Out of the box the ridge penalty is 1e-5."),
        ("By default there are two layers of ten units.", "By default there is one layer of ten units."),
        ("By default it does not shuffle.", "By default it shuffles."),
        ("The stock loss is the binomial deviance.", "The stock loss is hinge."),
        ("The default Loss is the mean squared error.", "The default Loss is hinge."),
        ("With auto, the width is 8 for each.", "With auto, the width is 32 for each."),
        ("score has one column for each predictor.", "score has one column for each class."),
        ("The first output is score.", "The last output is score."),
        ("adam is a valid Loss.", "mse is a valid Loss."),
        ("Lambda goes across as <code>Gain2</code> in Simulink.", "Simulink's RidgeGain gets Lambda."),
        ("The bridge carries over Shuffle.", "The bridge drops Shuffle."),
        ("Simulink has no counterpart of this block.", "There is an equivalent block in Simulink."),
        ("Nothing is lost on the way to Simulink.", "Simulink support is only partial."),
        ("The data goes into the Simulink model.", "The wires go into the Simulink model."),
        ("Exported code takes the configs as arguments.", "Exported code has its configs hard-coded."),
        ("Asked for VHDL, the exporter skips the block.", "Asked for VHDL, the exporter fails."),
    ],
)
def test_a_false_note_is_refuted_and_a_true_one_is_not(verdict, false, true):
    assert (verdict(false)[0], verdict(true)[0] == "refuted") == ("refuted", False)


@pytest.mark.parametrize(
    ("note", "banner", "is_refuted"),
    [
        ("The reset is applied before the chunk is fitted.", "A step fits its chunk, and then resets.", True),
        ("The reset is applied before the chunk is fitted.", "A step fits its chunk after the reset.", False),
        ("It is stateless.", "It is stateful.", True),
        ("It scores a row after the model has learned.", "It never trains the model.", False),
        ("It has no memory.", "It has memory.", True),
        ("score is 0 until it is warm.", "score is 1 until it is warm.", True),
        ("score is 0 until it is warm.", "IsWarm is 1 until it is reset.", False),
        ("A row with a NaN in x is skipped.", "A row with a NaN in x is counted.", True),
    ],
)
def test_with_nothing_to_run_the_banner_is_held_to_the_description(verdict, note, banner, is_refuted):
    assert (verdict(note, banner)[1] == "refuted") == is_refuted
