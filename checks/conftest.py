"""The profile and the claims under check, and the closing table of verdicts."""

from concurrent.futures import CancelledError
from contextlib import suppress

import pytest

from zadan.claims.registry import EVERY_CLAIM
from zadan.cli.console import table_lines
from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED
from zadan.game.profile_file import load_overrides
from zadan.prover.claim_file import load_claims
from zadan.resources import default_jobs
from zadan.workers import open_executor

PROFILE = pytest.StashKey()
OWN_CLAIMS = pytest.StashKey()
LAST = ("test_graphs.py", "test_proofs.py")


def pytest_configure(config):
    option = config.getoption
    try:
        overrides = load_overrides(
            option("zadan_profile"), option("zadan_reading"), option("zadan_house")
        )
        config.stash[OWN_CLAIMS] = load_claims(*option("zadan_claims", ()))
    except InputError as error:
        pytest.exit(str(error), returncode=2)
    config.stash[PROFILE] = overrides.over(RECOMMENDED)


def pytest_generate_tests(metafunc):
    """`claim` is each claim in turn. `claims` is all the built-in ones, and then each of yours."""
    own = metafunc.config.stash[OWN_CLAIMS]
    if "claim" in metafunc.fixturenames:
        metafunc.parametrize("claim", EVERY_CLAIM + own, ids=lambda claim: claim.id)
    if "claims" in metafunc.fixturenames:
        groups = [EVERY_CLAIM, *((claim,) for claim in own)]
        metafunc.parametrize("claims", groups, ids=["built-in", *(claim.id for claim in own)])


def pytest_collection_modifyitems(items):
    """The checks that use one core go first, while `compiling` has another."""
    places = [at for at, item in enumerate(items) if "compiling" in item.fixturenames]
    ours = sorted((items[at] for at in places), key=lambda item: item.path.name in LAST)
    for at, item in zip(places, ours, strict=True):
        items[at] = item


@pytest.fixture(scope="session", autouse=True)
def compiling(request):
    """A worker fills the cache for the graph search. Call the result to wait for it.

    It decides nothing: whatever goes wrong there, the graph's checks meet for themselves.
    """
    files = {item.path.name for item in request.session.items}
    is_spread = hasattr(request.config, "workerinput")  # by pytest-xdist
    if is_spread or default_jobs() == 1 or not {"test_graphs.py", "test_properties.py"} <= files:
        yield lambda: None
        return
    from zadan.graphs import Limits, explore

    profile = request.config.stash[PROFILE]
    with suppress(CancelledError), open_executor(2) as executor:
        yield executor.submit(explore, 2, profile, limits=Limits(20_000), jobs=1).exception
        raise CancelledError  # so that a run which stops early does not wait for the worker


@pytest.fixture(scope="session")
def own_claims(pytestconfig):
    """What `--claims` hands in."""
    return pytestconfig.stash[OWN_CLAIMS]


@pytest.fixture(scope="session")
def profile(pytestconfig):
    """What `--profile`, `--reading` and `--house` ask for."""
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
        for outcome in ("passed", "failed", "skipped")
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
