import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def zadan():
    """Runs the command in a process of its own, as a user would. No run may show a traceback."""

    def run(*arguments, **options):
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 600} | options
        done = subprocess.run([sys.executable, "-m", "zadan", *map(str, arguments)], **options)
        assert "Traceback (most recent call last)" not in str(done.stderr), done.stderr
        return done

    return run
