"""Results as JUnit XML, for a CI server to show.

The format has no standard, so this keeps to the strictest reader that is in wide use: the schema
`junit-10.xsd` of Jenkins's xUnit plugin. It allows no `skipped` on the root, and no properties on a
case. GitLab drops a case that has the name of an earlier one, so a repeated name gets a number.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from zadan.text.spelling import printable

Outcome = Literal["passed", "failure", "error", "skipped"]


class TestCase(NamedTuple):
    name: str
    outcome: Outcome
    message: str = ""  # why it did not pass, in short
    text: str = ""  # the details; or of a case that passed, its output
    seconds: float = 0.0
    group: str = ""  # the heading that it is shown under, if not the suite's


def to_xml(suite_name: str, cases: Sequence[TestCase]) -> str:
    outcomes = Counter(case.outcome for case in cases)
    totals = {
        "name": suite_name,
        "tests": str(len(cases)),
        "failures": str(outcomes["failure"]),
        "errors": str(outcomes["error"]),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, skipped=str(outcomes["skipped"]))
    for case, name in zip(cases, _unique_names(cases), strict=True):
        group = printable(case.group) or suite_name.replace(" ", ".")
        element = ElementTree.SubElement(
            suite, "testcase", classname=group, name=name, time=f"{case.seconds:.3f}"
        )
        if case.outcome != "passed":
            detail = ElementTree.SubElement(element, case.outcome, message=printable(case.message))
            detail.text = printable(case.text)
        elif case.text:
            ElementTree.SubElement(element, "system-out").text = printable(case.text)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=True) + "\n"


def _unique_names(cases: Sequence[TestCase]) -> Iterator[str]:
    taken: set[str] = set()
    for case in cases:
        name, numbers = printable(case.name), count(2)
        while name in taken:
            name = f"{printable(case.name)} ({next(numbers)})"
        taken.add(name)
        yield name
