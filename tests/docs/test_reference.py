"""Holds the reference pages to the code, in both directions.

A heading that is just a `name` opens that name's section. The first header cell of each table in it says what
the table lists. A line that starts with "It also has" adds the tables of the pages that it links to.
"""

import ast
import dataclasses
import enum
import inspect
import json
import re
from collections import defaultdict
from pathlib import Path

import pytest

import incblocks as ib
from incblocks.kernels.score_transforms import TRANSFORM_CODES
from incblocks.learners.learner import Learner
from incblocks.learners.metric_options import ROW_NAMES

REFERENCE = Path(__file__).parents[2] / "docs" / "reference"
PAGES = {page.stem: page.read_text(encoding="utf-8") for page in REFERENCE.glob("*.md")}


def sections_of(text):
    """Name to table heading to rows of cells."""
    parts = re.split(r"^#+ `(\w+)`$", text, flags=re.MULTILINE)
    return {name: tables_of(body) for name, body in zip(parts[1::2], parts[2::2], strict=True)}


def tables_of(text):
    tables = defaultdict(list)
    for line in re.findall(r"^It also has .*", text, flags=re.MULTILINE):
        text += "".join(f"\n{PAGES[page]}" for page in re.findall(r"\((\w+)\.md\)", line))
    for table in re.findall(r"(?:^\|.*\n)+", text, flags=re.MULTILINE):
        header, _, *rows = (
            [cell.strip(" `") for cell in line.split("|")[1:-1]] for line in table.splitlines()
        )
        tables[header[0]] += rows
    return tables


SECTIONS = {name: tables for text in PAGES.values() for name, tables in sections_of(text).items()}

PUBLIC = {name: getattr(module, name) for module in (ib, ib.streams) for name in module.__all__}
del PUBLIC["streams"]


def documented(tables):
    arguments = [
        (name, default if default == "required" else repr(ast.literal_eval(default)))
        for name, default, _ in tables["Option"] + tables["Argument"]
    ]
    # A page's own rows come first, and override those that it shares.
    by_name = {row[0].partition("(")[0]: row[0] for row in reversed(tables["Method"])}
    methods = sorted(
        ast.unparse(ast.parse(f"def {call}: ...")).split(":")[0][4:] for call in by_name.values()
    )
    return {
        "arguments": sorted(arguments) if "Loss" in tables else arguments,
        "properties": sorted(row[0] for row in tables["Property"] + tables["Member"]),
        "methods": methods,
    }


def coded(thing):
    arguments, properties, methods = [], [], []
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return {"arguments": [], "properties": [], "methods": []}
    if isinstance(thing, enum.EnumType):
        return {"arguments": [], "properties": sorted(thing.__members__), "methods": []}
    if dataclasses.is_dataclass(thing):
        # A result, which users read and never construct.
        properties = [field.name for field in dataclasses.fields(thing) if not field.name.startswith("_")]
    elif not inspect.isabstract(thing):
        for parameter in inspect.signature(thing).parameters.values():
            if parameter.kind is parameter.VAR_KEYWORD:
                continue
            is_required = parameter.default is parameter.empty
            arguments.append((parameter.name, "required" if is_required else repr(parameter.default)))
    for name, member in inspect.getmembers(thing):
        if not name.startswith("_") and name not in properties and not is_on_family_page(thing, name):
            if callable(member):
                methods.append(name + bare_signature(member))
            else:
                properties.append(name)
    if inspect.isclass(thing) and issubclass(thing, Learner):
        # These are all given by keyword, and come from several pages.
        arguments.sort()
    return {"arguments": arguments, "properties": sorted(properties), "methods": sorted(methods)}


def is_on_family_page(thing, name):
    """Detectors and streams list what they share once, and a detector's options are all properties."""
    for family in (ib.DriftDetector, ib.streams.Stream):
        if inspect.isclass(thing) and issubclass(thing, family):
            if thing is family:
                return name in inspect.signature(ib.DDM).parameters
            return hasattr(family, name) or name in inspect.signature(thing).parameters
    return False


def bare_signature(method):
    parameters = inspect.signature(method).parameters.values()
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters if p.name != "self"]))


def test_the_public_names_are_those_with_a_section():
    assert sorted(SECTIONS) == sorted(PUBLIC)


def test_every_page_is_in_the_index_and_has_an_example():
    pages = PAGES.keys() - {"index"}
    assert set(PAGES["index"].split(":hidden:")[1].split()) - {"```"} == pages
    assert [page for page in pages if "```pycon" not in PAGES[page]] == []


@pytest.mark.parametrize("name", PUBLIC)
def test_options_defaults_properties_and_methods_are_those_of_the_code(name):
    assert documented(SECTIONS[name]) == coded(PUBLIC[name])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("| `metrics_window_size` | `200` |", "| `metrics_window_size` | `100` |"),
        ("| `prior` | `", "| `priors` | `"),
        ("| `is_warm` |", "| `warm` |"),
        ("| `reset()` |", "| `reset()` | |\n| `restart()` |"),
        ("`predict(X, cost=None, ", "`predict(X, "),
        ("loss_fun=None", 'loss_fun="mincost"'),
    ],
)
def test_a_page_that_drifts_is_noticed(old, new, monkeypatch):
    for page in ("learners", "naive-bayes-classifier"):
        monkeypatch.setitem(PAGES, page, PAGES[page].replace(old, new))
    sections = sections_of(PAGES["naive-bayes-classifier"])
    assert documented(sections["NaiveBayesClassifier"]) != coded(ib.NaiveBayesClassifier)


def test_the_losses_and_transforms_listed_are_those_accepted():
    tables = SECTIONS["NaiveBayesClassifier"]
    assert {ast.literal_eval(loss): row for loss, row, _ in tables["Loss"]} == ROW_NAMES
    assert {ast.literal_eval(name) for name, _ in tables["Transform"]} == TRANSFORM_CODES.keys()


def test_the_keys_of_a_saved_model_are_those_listed(tmp_path):
    tables, learned = SECTIONS["load"], set()
    models = [
        ib.NaiveBayesClassifier(max_num_classes=2, num_predictors=1, distribution_names=distribution)
        for distribution in ("normal", "mn", "mvmn")
    ]
    models += [
        ib.ECOCClassifier(max_num_classes=3, update_binary_learner_metrics=True),
        ib.KernelRegressor(solver="sgd"),
        ib.HDDMA(),
    ]
    models += [ib.NeuralNetworkRegressor(), ib.NeuralNetworkRegressor(training_options="freerex")]
    for model in [*models, ib.DriftAwareLearner(ib.LinearClassifier())]:
        model.save(tmp_path / "model.json")
        document = json.loads((tmp_path / "model.json").read_text())
        assert [row[0] for row in tables["Key"]] == list(document)
        learned |= document["learned"].keys()
    assert {name for row in tables["Learned"] for name in re.findall(r"\w+", row[0])} == learned
