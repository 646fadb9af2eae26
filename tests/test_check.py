"""`zadan check` and `pytest checks/`, among a user's own plugins and settings."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from zadan.cli.check_run import CHECKS

RIVAL = """
def pytest_addoption(parser):
    parser.addoption("--profile", action="store_true")
    parser.addoption("--engine")

def pytest_configure(config):
    assert not config.getoption("profile") and not config.getoption("engine")
"""
STAND_INS = """
import pytest
from zadan.errors import InputError, NoVerdict
from zadan.rules.finish import target

def test_holds(pytestconfig, record_property):
    record_property("verdict", ("a claim", "a method", "a scope", "proved"))
    assert "shared-win" in open(pytestconfig.getoption("zadan_profile")).read()
def test_left_out(): pytest.skip("no engine")
def test_refuted(): assert False
def test_rule_raises(): target(None)
def test_unknown(): raise NoVerdict("too large")
def test_starved(): raise MemoryError
def test_unusable(): raise InputError("no engine")
def test_crashed(): raise KeyError
def test_stopped(): raise KeyboardInterrupt
"""


@pytest.fixture
def untidy(tmp_path):
    """The folder and the environment of a user who has a pytest set-up of their own."""
    (tmp_path / "rival-1.dist-info").mkdir()
    for name, text in {
        "rival-1.dist-info/METADATA": "Name: rival\nVersion: 1\n",
        "rival-1.dist-info/entry_points.txt": "[pytest11]\nrival = rival\n",
        "rival.py": RIVAL,
        "conftest.py": "raise SystemExit('the conftest.py of another project')",
        "pytest.ini": "[pytest]\naddopts = --no-such-option\n",
    }.items():
        (tmp_path / name).write_text(text)
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.getenv("PYTHONPATH")])])
    return os.environ | {"PYTHONPATH": path, "HYPOTHESIS_PROFILE": "dev"}


def test_the_verb_ignores_the_user_s_set_up_and_leaves_only_its_result(zadan, tmp_path, untidy):
    before = set(tmp_path.iterdir())
    untidy |= {"PYTEST_ADDOPTS": "--no-such-option", "PYTEST_PLUGINS": "no_such_plugin"}
    words = ("check", "--only", "test_clauses", "--junit", "out.xml", "--json")
    done = zadan(*words, cwd=tmp_path, env=untidy)
    checks = json.loads(done.stdout)["checks"]
    assert (done.returncode, {check["outcome"] for check in checks}) == (0, {"passed"})
    assert len(ElementTree.parse(tmp_path / "out.xml").findall(".//testcase")) == len(checks)
    assert set(tmp_path.iterdir()) - before == {tmp_path / "out.xml"}


def test_pytest_in_a_clone_shares_its_options_with_another_plugin(untidy):
    command = [sys.executable, "-m", "pytest", "checks/test_clauses.py", "--profile"]
    for profile, status in (("as-printed", 0), ("misspelt", 2)):
        done = subprocess.run([*command, profile], cwd=CHECKS.parent, env=untidy)
        assert done.returncode == status


def check_stand_ins(folder, *words):
    (folder / "test_stand_ins.py").write_text(STAND_INS)
    program = (
        "import pathlib, zadan.cli, zadan.cli.check_run as run;"
        "run.CHECKS = pathlib.Path.cwd(); run.PLAIN = (); zadan.cli.main()"
    )
    command = [sys.executable, "-c", program, "check", "--reading", "tie=shared-win", *words]
    return subprocess.run(command, cwd=folder)


@pytest.mark.parametrize(
    ("only", "status"),
    [
        ("holds", 0),
        ("refuted or crashed or unknown", 1),
        ("rule_raises", 1),
        ("unusable or unknown", 2),
        ("no_such_check", 2),
        ("holds or unknown or starved", 3),
        ("crashed or unusable", 70),
        ("refuted or stopped", 130),
    ],
)
def test_the_status_says_what_became_of_the_checks(tmp_path, only, status):
    assert check_stand_ins(tmp_path, "--only", only).returncode == status


def test_junit_tells_a_finding_from_a_check_that_came_to_nothing(tmp_path):
    only = "holds or refuted or unknown or left_out"
    check_stand_ins(tmp_path, "--only", only, "--junit", "out.xml")
    cases = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    assert {case.get("name"): [part.tag for part in case] for case in cases} == {
        "test_holds": ["system-out"],
        "test_refuted": ["failure"],
        "test_unknown": ["error"],
        "test_left_out": ["skipped"],
    }


def test_an_engine_that_cannot_start_is_refused_before_any_check(zadan):
    done = zadan("check", "--engine", f"{Path('no', 'such', 'engine')} --stdio")
    assert (done.returncode, done.stdout) == (2, "")
