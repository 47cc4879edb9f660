import itertools
import json

import pytest
from markdown_it import MarkdownIt

import incblocks as ib
from incblocks.diagram.document import Diagram
from incblocks.errors import IncblocksError
from incblocks.simulink.script import simulink_files
from tests.incblocks.diagram.sketch import (
    COMPARE,
    CREATOR,
    DELAY,
    FIT,
    PREDICT,
    SELECTOR,
    SHIPPED,
    XY,
    Sketch,
)
from tests.incblocks.simulink.recording import Recorded, octave, value, write

SLOW = {"Sampling Time (s)": 0.3}


def learning(configs=None):
    return Sketch().add("x", "Inport", {"Shape": [1, 2]}).add("y", "Inport").add("Fit", FIT, configs, **XY)


def constant():
    return Sketch().add("c", "Constant").record(out="c.y")


def assert_readable(model, backward_lines=0):
    for one, other in itertools.combinations(model.all_blocks, 2):
        a, b = one["parameters"]["Position"], other["parameters"]["Position"]
        assert one["parent"] != other["parent"] or a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
    boxes = {block["index"]: block["parameters"]["Position"] for block in model.all_blocks}
    assert (
        sum(boxes[line["from"]][2] >= boxes[line["to"]][0] for line in model.lines.values()) == backward_lines
    )


@pytest.mark.parametrize("file", sorted(SHIPPED.glob("*.json")), ids=lambda file: file.stem)
def test_a_shipped_diagram_is_rebuilt_with_every_block_and_wire(file, tmp_path):
    model, document = Recorded(tmp_path, file), json.loads(file.read_text(encoding="utf-8"))
    own = {name: block for name, block in model.blocks.items() if not name.endswith(" u double")}
    assert list(own) == [block["name"] for block in document["blocks"]]

    def end(block, number, kind):
        if block["name"] not in own:
            # A Data Type Conversion that the script has put on the wire.
            return end(*model.source(block, 1), kind)
        ports = model.inside(block, kind)
        return f"{block['name']}." + (ports[number - 1]["name"] if ports else {"In1": "u", "Out1": "y"}[kind])

    wires = [
        (end(*model.source(block, number), "Out1"), end(block, number, "In1"))
        for block in own.values()
        for number in range(1, block["inputs"] + 1)
    ]
    assert sorted(wires) == sorted((wire["from"], wire["to"]) for wire in document["wires"])
    assert len(model.lines) == sum(block["inputs"] for block in model.all_blocks)
    assert (model.settings["Solver"], model.settings["FixedStep"]) == ("FixedStepDiscrete", "0.1")
    assert float(model.settings["StopTime"]) == pytest.approx(ib.simulate(file).time[-1])
    assert model.model["is_open"]
    assert_readable(model, backward_lines=2 if file.stem == "reset_on_drift" else 0)


def test_values_arrive_to_the_last_bit(tmp_path):
    matrix = [[0.1 + 0.2, -1e100, 5e-324], [1 / 3, -2, 123456789012345680]]
    operators = ["==", "~=", "<", "<=", ">=", ">"]
    sketch = Sketch(steps=4, step_size=0.1).add("in", "Inport", {"Shape": [2, 3]})
    sketch.add("c", "Constant", {"Constant Value": matrix}).add(
        "row", "Constant", {"Constant Value": [1, -2]}
    )
    sketch.add("d", DELAY, {"Initial Condition": matrix}, u="in.y")
    for operator in operators:
        sketch.add(operator, COMPARE, {"Operator": operator, "Constant Value": -1 / 7}, u="c.y")
    model = Recorded(tmp_path, sketch.document)
    assert value(model.blocks["c"], "Value") == value(model.blocks["d"], "InitialCondition") == matrix
    assert value(model.blocks["row"], "Value") == [[1, -2]]
    assert model.blocks["row"]["parameters"]["VectorParams1D"] == "off"
    assert value(model.blocks["in"], "PortDimensions") == [[2, 3]]
    assert [model.blocks[operator]["parameters"]["relop"] for operator in operators] == operators
    assert value(model.blocks["<"], "const") == [[-1 / 7]]
    assert model.settings["StopTime"] == "0.3"
    assert [model.section(title) for title in ("Placeholders", "Differences", "Added blocks")] == [
        "None."
    ] * 3


def test_each_block_keeps_its_own_rate_behind_a_slow_one(tmp_path):
    sketch = Sketch().add("in", "Inport", SLOW).add("inherits", DELAY, u="in.y")
    sketch.add("zero", DELAY, {"Sampling Time (s)": 0}, u="in.y")
    sketch.add("slow", COMPARE, SLOW, u="zero.y").add("fast", COMPARE, {"Sampling Time (s)": 0.1}, u="zero.y")
    model = Recorded(tmp_path, sketch.document)
    times = {name: block["parameters"].get("SampleTime") for name, block in model.blocks.items()}
    assert times == {
        "in": "0.3",
        "inherits": "0.1",
        "zero": "0.1",
        "slow": None,
        "fast": None,
        "slow u hold": "0.3",
    }
    assert model.upstream("slow") == (["Zero-Order Hold"], ("zero", 1))
    assert "`slow u hold` samples the input every 0.3 s" in model.section("Added blocks")


def test_a_boolean_is_converted_where_the_diagram_treats_it_as_a_double(tmp_path):
    sketch = Sketch().add("loop", DELAY, u="first.y").add("first", COMPARE, u="loop.y")
    sketch.add("second", COMPARE, {"Constant Value": 0.5}, u="first.y").add("late", DELAY, u="second.y")
    model = Recorded(tmp_path, sketch.document)
    converted = [name for name in ("loop", "first", "second", "late") if model.upstream(name)[0]]
    assert converted == ["loop", "second"]
    assert model.upstream("second") == (["Data Type Conversion"], ("first", 1))
    assert_readable(model, backward_lines=1)


def test_selectors_find_fields_when_one_source_has_several_names(tmp_path):
    sketch = Sketch().add("p", "Constant").add("q", "Constant")
    sketch.add("inner", CREATOR, a="p.y", b="q.y")
    sketch.add("outer", CREATOR, {"Signal Names": ["b,c", "in"]}, **{"b,c": "p.y", "in": "inner.bus"})
    sketch.add("pick", SELECTOR, {"Output Signals": ["in.b", "b,c", "in"]}, bus="outer.bus")
    sketch.add("again", CREATOR, SLOW, a="pick.in.b", b="pick.b,c")
    model = Recorded(tmp_path, sketch.record(bus="again.bus", nested="pick.in").document)

    def origins(name):
        return {field: block["name"] for field, block in model.origin(model.blocks[name]).items()}

    assert (origins("bus"), origins("nested")) == ({"a": "q", "b": "p"}, {"a": "p", "b": "q"})
    assert model.upstream("again", 2) == (["Signal Conversion", "Zero-Order Hold"], ("pick", 2))
    assert "`b,c` is named `b_x2C_c`" in model.section("Differences")
    assert_readable(model)


def test_a_placeholder_has_its_ports_configs_and_bus_and_is_reported(tmp_path):
    sketch = learning({"Metrics Warmup Period": 7})
    sketch.add("Predict", PREDICT, {"Show Cost Output": "on"}, mdl="Fit.mdl", x="x.y")
    sketch.add("pick", SELECTOR, {"Output Signals": ["DistrStd", "IsWarm"]}, bus="Fit.mdl")
    model = Recorded(
        tmp_path, sketch.record(std="pick.DistrStd", warm="pick.IsWarm", cost="Predict.cost").document
    )
    assert [port["name"] for port in model.inside(model.blocks["Predict"], "Out1")] == ["label", "cost"]
    assert model.upstream("cost") == ([], ("Predict", 2))
    assert value(model.origin(model.blocks["std"]), "Value") == [[0, 0]] * 3
    assert model.origin(model.blocks["warm"])["parameters"]["OutDataTypeStr"] == "boolean"
    description = model.blocks["Fit"]["parameters"]["Description"]
    assert "Metrics Warmup Period: 7" in description.splitlines()
    assert "InitialLearner" in description
    for words in (
        "- `Fit`",
        "- `Predict`",
        "InitialLearner",
        "Metrics Warmup Period: `7`",
        "NaiveBayes Fit`",
    ):
        assert words in model.section("Placeholders")


def test_what_a_built_in_lacks_is_reported_only_where_it_is_used(tmp_path):
    sketch = learning().add("named", "Inport", {"Columns": ["speed"]}).add("plain", DELAY, u="y.y")
    sketch.add("late", DELAY, u="Fit.mdl").add("one", CREATOR, {"Signal Names": ["a"]}, a="y.y")
    sketch.add("slow", "Outport", SLOW, u="y.y")
    differences = Recorded(tmp_path, sketch.record(bus="late.y", matrix="x.y").document).section(
        "Differences"
    )
    assert [line[3:-1] for line in differences.splitlines() if line[0] == "-"] == [
        "named",
        "late",
        "one",
        "slow",
        "bus",
    ]
    assert 'Columns is `["speed"]`' in differences


KEPT = [
    "it's",
    '"a"',
    "a/b",
    "a//b",
    "größe 速度",
    "100% %s",
    "'); error('escaped'); ('",
    "a\\n",
    "a b",
    "`<b>|*x*`",
]
CHANGED = ["a\nb", "a\rerror('escaped')", "/a/b/", "/", "b\n# Title", "a\u2028b", "\0", "\ud800", "%{\n"]


def test_names_stay_text(tmp_path):
    names = CHANGED + KEPT
    # A wire cannot name a port with a line feed in it.
    fields = [name.replace("\n", "\v") for name in names]
    sources = {field: f"{name}.y" for field, name in zip(fields, names, strict=True)}
    sketch = learning().add("bus", CREATOR, {"Signal Names": fields}, **sources)
    sketch.add("pick", SELECTOR, {"Output Signals": fields}, bus="bus.bus")
    sketch.add("named", "Inport", {"Shape": [1, len(names)], "Columns": names})
    sketch.add("'/fit\n", FIT, **XY).document["title"] = "\n".join(KEPT)
    for number, name in enumerate(names):
        sketch.add(name, "Constant", {"Constant Value": number}).record(
            **{f"out{number}": f"pick.{fields[number]}"}
        )
    model = Recorded(tmp_path, sketch.document)
    found = [model.origin(model.blocks[f"out{number}"]) for number in range(len(names))]
    assert [value(block, "Value") for block in found] == [[[number]] for number in range(len(names))]
    assert [block["name"] for block in found[len(CHANGED) :]] == KEPT
    assert model.settings["Description"] == "\n".join(KEPT)
    assert model.section("Differences").count("It is named") == len(CHANGED) + 1
    tokens = MarkdownIt().parse(model.report)
    assert sum(token.type == "heading_open" for token in tokens) == 5
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert set(KEPT) <= {child.content for child in inline if child.type == "code_inline"}


def test_a_model_of_the_same_name_is_left_alone(tmp_path):
    again = "new_system('demo'); try, build_demo; catch failure, MODEL.refusal = failure.identifier; end;"
    model = Recorded(tmp_path, constant().document, again).model
    assert (model["blocks"], model["refusal"]) == ([], "incblocks:simulink:nameTaken")
    (tmp_path / "demo.slx").touch()
    assert "demo is shadowed" in octave(tmp_path, "build_demo").stderr
    assert Recorded(tmp_path, constant().document, "build_demo('other');").model["name"] == "other"


def test_a_long_name_is_cut_to_what_matlab_allows(tmp_path):
    script, _ = write(tmp_path, constant().document, "n" * 80)
    assert len(script.removesuffix(".m")) == 63
    assert octave(tmp_path, script.removesuffix(".m")).returncode == 0


@pytest.mark.parametrize(
    "sketch",
    [
        Sketch().add("out", "Outport"),
        Sketch().add("loop", COMPARE, u="loop.y"),
        Sketch().add("c", "Constant", {"Sampling Time (s)": 0.25}),
        Sketch().add("c", "Constant", {"Constant Value": "1; error('escaped')"}),
        Sketch(steps=10**12).add("c", "Constant"),
        Sketch(input=str(SHIPPED / "stream.csv")).add("absent", "Inport"),
        learning({"Initial Model": "absent.json"}),
        learning().add("Predict", PREDICT, {"Class Names": [1, 2]}, mdl="Fit.mdl", x="x.y"),
    ],
)
def test_a_diagram_is_refused_as_simulate_refuses_it(sketch):
    with pytest.raises(IncblocksError) as simulating:
        sketch.run()
    with pytest.raises(type(simulating.value)) as exporting:
        simulink_files(Diagram(sketch.document), "demo")
    assert str(exporting.value) == str(simulating.value)


def test_a_long_chain_needs_no_recursion():
    sketch = Sketch()
    for number in range(1500):
        sketch.add(f"d{number}", DELAY, u=f"d{number + 1}.y")
    script = simulink_files(Diagram(sketch.add("d1500", "Constant").document), "demo")["build_demo.m"]
    assert script.count("add_line(") == 1500
