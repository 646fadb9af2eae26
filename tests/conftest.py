import os
import subprocess
import sys

import pytest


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
