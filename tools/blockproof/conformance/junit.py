"""A report as JUnit XML. It is red exactly when the run is not clean, and only a pass shows as one."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from blockproof.adapter.messages import PROTOCOL
from blockproof.conformance.case import LEVELS
from blockproof.conformance.report import Report
from blockproof.conformance.terminal import explanation
from blockproof.conformance.verdicts import Result, Verdict
from blockproof.escaping import printable


def as_junit(report: Report) -> str:
    root = Element("testsuites", name="blockproof conform")
    for level in LEVELS:
        if results := [result for result in report.results if result.case.level == level]:
            _add_suite(root, report, level).extend(map(_test_case, results))
    if report.objections:
        whole = SubElement(
            _add_suite(root, report, "run"), "testcase", classname="run", name="the run as a whole"
        )
        _add_outcome(whole, "error", "not clean", "\n".join(report.objections))
    for element in (root, *root):
        tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
        element.attrib |= {name: str(len(element.findall(f".//{tag}"))) for name, tag in tags.items()}
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + printable(tostring(root, encoding="unicode")) + "\n"


def _add_suite(root: Element, report: Report, name: str) -> Element:
    suite = SubElement(root, "testsuite", name=name, timestamp=report.created.removesuffix("Z"))
    properties = SubElement(suite, "properties")
    facts = {
        "implementation": report.subject.name,
        "implementation.version": report.subject.version,
        "suite": report.suite.name,
        "suite.version": report.suite.version,
        "suite.hash": report.suite.hash,
        "protocol": str(PROTOCOL),
    }
    for key, value in facts.items():
        SubElement(properties, "property", name=key, value=value)
    return suite


def _test_case(result: Result) -> Element:
    element = Element("testcase", classname=result.case.job.block.replace("/", "."), name=result.case.id)
    if result.unexpected:
        tag = "failure" if result.verdict in (Verdict.FAILED, Verdict.PASSED) else "error"
        _add_outcome(element, tag, result.verdict.words, explanation(result))
    elif result.known_failure:
        _add_outcome(element, "skipped", "known failure", f"{result.known_failure}\n{result.message}")
    elif result.verdict is not Verdict.PASSED:
        _add_outcome(element, "skipped", result.verdict.words, explanation(result))
    return element


def _add_outcome(test: Element, tag: str, kind: str, text: str) -> None:
    first_line = text.partition("\n")[0]
    SubElement(test, tag, message=f"{kind}: {first_line}").text = text
