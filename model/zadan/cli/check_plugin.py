"""The pytest plugin behind both `pytest checks/` and `zadan check`."""

import pytest
from hypothesis import HealthCheck, Phase, settings

_OPTIONS = ("--profile", "--reading", "--house", "--engine", "--claims")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("zadan", "checks of the game").addoption
    add("--zadan-profile", metavar="NAME_OR_FILE", help="or --profile: the profile to check")
    add(
        "--zadan-reading",
        metavar="QUESTION=READING",
        action="append",
        default=[],
        help="or --reading: change a reading",
    )
    add(
        "--zadan-house",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="or --house: set a house rule",
    )
    add("--zadan-engine", metavar="COMMAND", help="or --engine: test this engine too")
    add(
        "--zadan-claims",
        metavar="FILE.py",
        action="append",
        default=[],
        help="or --claims: check your own claims too",
    )
    add("--zadan-no-shrinking", action="store_true", help="say only whether a property fails")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(args: list[str]) -> None:
    """Another plugin may have an option of the same short name, and pytest allows only one."""
    args[:] = [f"--zadan-{arg[2:]}" if arg.partition("=")[0] in _OPTIONS else arg for arg in args]


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """The same games in every run, whatever Hypothesis profile the user's other projects have."""
    settings.register_profile(
        "zadan",
        settings.get_profile("default"),
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate] if config.getoption("zadan_no_shrinking") else list(Phase),
    )
    settings.load_profile("zadan")
