import os
import shutil
import subprocess
import sys

import pytest

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def zadan():
    """Runs the command in a process of its own, as a user would. No run may crash."""

    def run(*arguments, **options):
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 600} | options
        options["env"] = {"ZADAN_TRACEBACK": "1", **options.get("env", os.environ)}
        done = subprocess.run([sys.executable, "-m", "zadan", *map(str, arguments)], **options)
        assert "Traceback (most recent call last)" not in str(done.stderr), done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def browser():
    """Not for the session: while Playwright's event loop runs, no other test can start one."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
