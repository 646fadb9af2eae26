"""An engine follows the profile: the one that `--engine` names, or else `zadan serve`."""

import shlex
import warnings

import pytest

from zadan.cli.conform import failure_text, readings_text
from zadan.game.profile_file import describe
from zadan.oracle import conform
from zadan.oracle.transports import is_url
from zadan.prover.scope import ranges


@pytest.fixture
def conformance(pytestconfig, profile, long_jobs):
    """The engine's name, its result, and whether that came from the cache."""
    if command := pytestconfig.getoption("zadan_engine"):
        engine = command if is_url(command) else shlex.split(command)
        return "the engine", conform(engine, profile), False
    return "zadan serve", *long_jobs["conformance"]()


def test_the_engine_conforms(conformance, profile, verdict):
    name, result, is_cached = conformance
    reached = f"{result.situations - len(result.not_reached)} of {result.situations} situations"
    scope = f"{ranges(result.players_played)} players, {describe(profile)}, {reached}"
    outcome = "passed" if result.ok else "FAILED" if result.failures else "unknown"
    verdict(f"{name} conforms", "steered games", scope, outcome + " (from the cache)" * is_cached)
    for warning in result.warnings:
        warnings.warn(warning, stacklevel=1)
    reasons = [failure_text(failure) for failure in result.failures]
    if result.explained_by:
        reasons.append(f"Your engine is right if you meant {readings_text(result.explained_by)}.")
    if result.no_verdict:
        reasons.append("\n  ".join([f"No verdict: {result.no_verdict}.", *result.not_reached]))
    if reasons:
        pytest.fail("\n\n".join(reasons), pytrace=False)
