import json
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from zadan.catalog import SPEC

ENGINES = Path(__file__).parent / "engines"
# The engines are programs that import each other, and the tests import them too.
sys.path.append(str(ENGINES))


@pytest.fixture(scope="session")
def program():
    """`program("planted", "FreshDeck")` is the command for that engine."""
    return lambda name, *words: [sys.executable, str(ENGINES / f"{name}.py"), *map(str, words)]


@pytest.fixture(scope="session")
def schemas():
    return {
        name: Draft202012Validator(
            json.loads((SPEC / "schemas" / f"{name}.schema.json").read_text(encoding="utf-8"))
        )
        for name in ("record", "answer")
    }
