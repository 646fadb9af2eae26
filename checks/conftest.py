"""The profile and the claims under check, the long jobs, and the closing table of verdicts."""

from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial

import pytest

from zadan.claims.registry import EVERY_CLAIM
from zadan.cli.check_jobs import conform_own_engine, prove_everything, search_graph
from zadan.cli.console import table_lines
from zadan.errors import InputError
from zadan.game.profile import RECOMMENDED
from zadan.game.profile_file import load_overrides
from zadan.prover.claim_file import load_claims
from zadan.resources import default_jobs
from zadan.workers import open_executor

PROFILE = pytest.StashKey()
OWN_CLAIMS = pytest.StashKey()
LONG_JOBS = ("proof", "searched", "conformance")  # fixtures


def pytest_configure(config):
    option = config.getoption
    try:
        overrides = load_overrides(
            option("zadan_profile"), option("zadan_reading"), option("zadan_house")
        )
        config.stash[OWN_CLAIMS] = load_claims(
            *option("zadan_claims", ()),
            warn=lambda each: config.issue_config_time_warning(
                UserWarning(f"{each.file}:{each.line}: {each.message}"), stacklevel=2
            ),
        )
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
    """The checks that wait for a long job go last."""
    places = [at for at, item in enumerate(items) if "long_jobs" in item.fixturenames]
    ours = [items[at] for at in places]
    ours.sort(key=lambda item: not set(LONG_JOBS).isdisjoint(item.fixturenames))
    for at, item in zip(places, ours, strict=True):
        items[at] = item


@pytest.fixture(scope="session", autouse=True)
def long_jobs(request):
    """By fixture, a function that gives its result. Workers begin those that are wanted at once."""
    profile = request.config.stash[PROFILE]
    claim_files = request.config.getoption("zadan_claims", ())
    jobs = {
        "proof": partial(prove_everything, profile, claim_files),
        "searched": partial(search_graph, profile),
    }
    if not request.config.getoption("zadan_engine"):
        jobs["conformance"] = partial(conform_own_engine, profile)
    wanted = {name for item in request.session.items for name in item.fixturenames} & {*jobs}
    is_spread = hasattr(request.config, "workerinput")  # by pytest-xdist
    if is_spread or default_jobs() == 1 or not wanted:
        yield jobs
        return
    with suppress(CancelledError), open_executor(len(jobs)) as executor:
        yield {name: executor.submit(jobs[name]).result for name in wanted}
        raise CancelledError  # so that a run which stops early does not wait for the workers


@pytest.fixture(scope="session")
def proof(long_jobs):
    return long_jobs["proof"]()


@pytest.fixture(scope="session")
def searched(long_jobs):
    return long_jobs["searched"]()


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
