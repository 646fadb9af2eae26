"""JUnit XML, as Jenkins and GitLab need it."""

import re
from xml.etree import ElementTree

from zadan import junit

# What Jenkins's junit-10.xsd says of each element that we write: the attributes that it must have,
# the others that it may have, and the children that it may have.
DETAIL = ("", "type message", "")
ALLOWED = {
    "testsuites": ("", "name time tests failures errors", "testsuite"),
    "testsuite": ("name tests failures errors", "time skipped", "testcase"),
    "testcase": ("name", "time classname group", "failure error skipped system-out"),
    "failure": DETAIL,
    "error": DETAIL,
    "skipped": DETAIL,
    "system-out": ("", "", ""),
}
CASES = [
    junit.TestCase("swap", "passed", text="proved", seconds=1234.5678),
    junit.TestCase("swap", "failure", "<b>\0\x1b", "]]> \ud800 \uffff 蛋", group="rules"),
    junit.TestCase("swap (2)", "error", "no verdict"),
    junit.TestCase("tie", "skipped", "not reached"),
]


def written(cases):
    return ElementTree.fromstring(junit.to_xml("zadan conform", cases).encode())


def test_it_keeps_to_the_schema():
    for element in (*written(CASES).iter(), *written([]).iter()):
        needed, optional, children = (set(names.split()) for names in ALLOWED[element.tag])
        assert needed <= element.attrib.keys() <= needed | optional
        assert {child.tag for child in element} <= children
        assert re.fullmatch(r"\d+\.\d{3}", element.get("time", "0.000"))


def test_no_two_cases_share_a_name():
    names = [case.get("name") for case in written(CASES).iter("testcase")]
    assert names == ["swap", "swap (2)", "swap (2) (2)", "tie"]


def test_the_totals_count_the_cases():
    suite = written(CASES).find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == [*"4111"]
