"""The JavaScript server passes in each of its modes. It shares no code with the model."""

import subprocess
from pathlib import Path

import pytest

from zadan.oracle import conform

pytestmark = pytest.mark.needs("node")

SERVER = ["node", Path(__file__).parents[2] / "examples/javascript/engine.mjs"]
EVERY_FEATURE = ("deals", "tables", "openings", "any-seat")


@pytest.mark.parametrize(
    ("features", "requests"),
    [
        ((), 16_000),
        (("deals",), 8_000),
        (("tables",), 3_000),
        (("openings",), 12_000),
        (("any-seat",), 3_000),
        (EVERY_FEATURE, 8_000),
    ],
    ids=str,
)
def test_on_standard_input(features, requests):
    result = conform([*SERVER, *(f"--{each}" for each in features)], requests=requests)
    assert (result.failures, result.warnings, result.features) == ((), (), features)
    assert (result.not_exercised, result.unchecked, result.unreported_fields) == ((), (), ())


@pytest.mark.parametrize("features", [(), EVERY_FEATURE], ids=str)
def test_behind_http(zadan, features):
    command = [*SERVER, "--port", "0", *(f"--{each}" for each in features)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            done = zadan("conform", "--requests", 1_500, "--url", server.stdout.readline().strip())
        finally:
            server.kill()
    assert done.returncode == 0
    assert ("No bias of the shuffle" in done.stdout) == bool(features)
