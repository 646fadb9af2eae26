"""The profile under check, and the closing table of verdicts."""

import pytest

from zadan.cli.console import table_lines
from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED
from zadan.game.profile_file import load_overrides

PROFILE = pytest.StashKey()


def pytest_configure(config):
    try:
        overrides = load_overrides(config.getoption("profile"), config.getoption("reading"))
    except InputError as error:
        pytest.exit(str(error), returncode=2)
    config.stash[PROFILE] = overrides.over(RECOMMENDED)


@pytest.fixture(scope="session")
def profile(pytestconfig):
    """What `--profile` and `--reading` ask for."""
    return pytestconfig.stash[PROFILE]


@pytest.fixture
def verdict(request):
    """`verdict(claim, method, scope, result)` adds a row to the table. Call it before asserting."""
    return lambda *row: request.node.user_properties.append(("verdict", row))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    result = yield
    rows = [
        row
        for outcome in ("passed", "failed")
        for report in terminalreporter.getreports(outcome)
        for name, row in report.user_properties
        if name == "verdict" and report.when == "call"
    ]
    if rows:
        rows.sort(key=lambda row: (row[1], row[0]))
        terminalreporter.section("verdicts")
        for line in table_lines(("claim", "method", "scope", "verdict"), rows):
            terminalreporter.line(line)
    return result
