"""Running `checks/` with pytest, from an install and in any folder.

pytest runs in this process with settings of its own, so the user's plugins and configuration play
no part. `CheckRun` is a plugin that hears how each check went. The exit status, the JSON and the
JUnit XML all come from what it heard.
"""

import os
import sys
from collections.abc import Generator
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import walk_tb
from typing import Any, NamedTuple

import pytest
from hypothesis.configuration import set_hypothesis_home_dir

from zadan.catalog import SPEC
from zadan.cli.console import Exit
from zadan.cli.endings import PLAIN, ending_of
from zadan.errors import Breakdown, InputError, RuleError, ZadanError
from zadan.game.profile import Profile
from zadan.game.profile_file import profile_text
from zadan.junit import Outcome, TestCase
from zadan.prover.claim_file import load_claims
from zadan.text.spelling import quote

# The wheel has them beside the spec, as a clone does.
CHECKS = SPEC.with_name(SPEC.name.replace("spec", "checks"))
_SETTINGS = """[pytest]
addopts = -ra --import-mode=importlib --disable-plugin-autoload --tb=short --no-header
    -p no:cacheprovider -p no:unraisableexception -p zadan.cli.check_plugin
"""
# A finding stands, whatever became of the other checks.
_BY_WEIGHT = (
    Exit.INTERRUPTED,
    Exit.FOUND,
    Exit.CRASHED,
    Exit.BAD_INPUT,
    Exit.NO_VERDICT,
    Exit.HOLDS,
)
_VERDICT_KEYS = ("claim", "method", "scope", "verdict")
_OUTCOMES = {Exit.FOUND: "failed", Exit.NO_VERDICT: "unknown"}
_JUNIT_OUTCOMES: dict[str, Outcome] = {
    "passed": "passed",
    "skipped": "skipped",
    "failed": "failure",
    "unknown": "error",
    "error": "error",
}


class CheckRequest(NamedTuple):
    profile: Profile
    engine: str | None
    claims: tuple[Path, ...]
    only: str | None


@dataclass(eq=False)
class CheckRun:
    """What the checks came to. As a pytest plugin, it hears of each."""

    status: Exit = Exit.HOLDS
    checks: list[dict[str, str]] = field(default_factory=list)
    verdicts: list[dict[str, str]] = field(default_factory=list)
    cases: list[TestCase] = field(default_factory=list)
    stopped_by: BaseException | None = None

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Name each file without the long way to the install."""
        vars(session.config.pluginmanager.get_plugin("terminalreporter"))["startpath"] = CHECKS

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        entry = {"name": report.nodeid, "outcome": report.outcome}
        if report.failed:
            status = _status_of(call.excinfo.value) if call.excinfo else Exit.FOUND
            if status == Exit.INTERRUPTED:
                raise KeyboardInterrupt
            if status != Exit.FOUND and call.excinfo and not os.environ.get("ZADAN_TRACEBACK"):
                _, report.longrepr = ending_of(call.excinfo.value)
            self.status = min(self.status, status, key=_BY_WEIGHT.index)
            entry |= {"outcome": _OUTCOMES.get(status, "error"), "message": report.longreprtext}
        rows = (row for name, row in report.user_properties if name == "verdict")
        verdicts = [dict(zip(_VERDICT_KEYS, row, strict=False)) for row in rows]
        if report.when == "call":
            self.verdicts += verdicts
        if report.when == "call" or not report.passed:
            self.checks.append(entry)
            self.cases.append(_test_case(report, entry["outcome"], verdicts))
        return report

    def pytest_exception_interact(self, call: pytest.CallInfo[None]) -> None:
        if call.when == "collect" and call.excinfo:
            self.stopped_by = call.excinfo.value

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.stopped_by = excinfo.value
        return True

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.stopped_by = self.stopped_by or excinfo.value


def _test_case(report: pytest.TestReport, outcome: str, verdicts: list[dict[str, str]]) -> TestCase:
    file, _, name = report.nodeid.partition("::")
    if isinstance(report.longrepr, tuple):  # the place and the reason of a skip
        message = text = report.longrepr[-1]
    else:
        text, crash = report.longreprtext, getattr(report.longrepr, "reprcrash", None)
        message = (crash.message if crash else text).partition("\n")[0]
    text = text or "\n".join(": ".join(verdict.values()) for verdict in verdicts)
    return TestCase(name, _JUNIT_OUTCOMES[outcome], message, text, report.duration, Path(file).stem)


def run_checks(request: CheckRequest, quiet: bool) -> CheckRun:
    profile, engine, claims, only = request
    for module in PLAIN:
        import_module(module)  # or else each check would fail for the lack of it
    load_claims(*map(str, claims))  # to refuse a bad file as the other verbs do
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    sys.dont_write_bytecode = True
    run = CheckRun()
    with TemporaryDirectory(prefix="zadan-check-") as name:
        scratch = Path(name)
        set_hypothesis_home_dir(scratch / "hypothesis")
        (scratch / "pytest.ini").write_text(_SETTINGS, "utf-8")
        (scratch / "profile.toml").write_text(profile_text(profile), "utf-8")
        options = {
            "--config-file": scratch / "pytest.ini",
            "--rootdir": CHECKS,
            "--confcutdir": CHECKS,
            "--basetemp": scratch / "tmp",
            "--zadan-profile": scratch / "profile.toml",
            "--zadan-engine": engine,
            "-k": only,
        }
        arguments = [f"{option}={value}" for option, value in options.items() if value]
        arguments += [f"--zadan-claims={file}" for file in claims]
        with redirect_stdout(sys.stderr if quiet else sys.stdout):
            code = pytest.main([str(CHECKS), *arguments], [run])
        _require_an_end(code, run, only)
    return run


def _require_an_end(code: int, run: CheckRun, only: str | None) -> None:
    if run.stopped_by:
        raise run.stopped_by
    if only and code in (pytest.ExitCode.NO_TESTS_COLLECTED, pytest.ExitCode.USAGE_ERROR):
        raise InputError(f"--only {quote(only)} picks no check. Try a word such as proofs")
    if code != (pytest.ExitCode.OK if run.status == Exit.HOLDS else pytest.ExitCode.TESTS_FAILED):
        raise Breakdown(f"the checks did not run to their end: pytest's status was {int(code)}")


def _status_of(error: BaseException) -> Exit:
    """A failed assertion is a finding, and so is whatever the rules themselves raise."""
    if isinstance(error, BaseExceptionGroup):
        return min(map(_status_of, error.exceptions), key=_BY_WEIGHT.index)
    if isinstance(error, AssertionError | pytest.fail.Exception | RuleError):
        return Exit.FOUND
    status, _ = ending_of(error)
    if status == Exit.PIPE_CLOSED:  # a check's own pipe: pytest holds its standard output
        return Exit.CRASHED
    if status == Exit.CRASHED and not isinstance(error, ZadanError) and _is_from_the_rules(error):
        return Exit.FOUND
    return status


def _is_from_the_rules(error: BaseException) -> bool:
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
    return any(module.startswith("zadan.rules.") for module in modules)
