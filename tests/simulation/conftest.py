import json
from importlib import import_module

import pytest
from click.testing import CliRunner


@pytest.fixture(scope="session")
def run():
    """Runs a verb in this process, which has the compiled rules. Errors are raised."""

    def run_verb(verb, *arguments):
        command = import_module(f"zadan.cli.{verb}").command
        words = ["--jobs", "1", *map(str, arguments)]
        done = CliRunner().invoke(command, words, catch_exceptions=False, standalone_mode=False)
        if "--json" in words:
            return done.return_value, json.loads(done.stdout, parse_constant=pytest.fail)
        return done.return_value, done.stdout

    return run_verb
