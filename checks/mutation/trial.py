"""Running the real checks on a copy of the project that has one fault in its rules."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from checks.mutation.mutants import Mutant

PROJECT = Path(__file__).resolve().parents[2]
RULES = Path("model", "zadan", "rules")
_SECONDS = 600


@contextmanager
def copy_of(project: Path, mutant: Mutant | None = None) -> Iterator[Path]:
    with TemporaryDirectory(prefix="zadan-mutant-") as folder:
        copy = Path(folder)
        for name in ("model", "spec", "checks"):
            shutil.copytree(project / name, copy / name)
        for name in ("pyproject.toml", "conftest.py"):
            shutil.copy2(project / name, copy)
        if mutant:
            shutil.rmtree(copy / RULES / "__pycache__", ignore_errors=True)
            (copy / RULES / mutant.file).write_text(mutant.source, encoding="utf-8")
        yield copy


def run_module(copy: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    settings = {
        "PYTHONPATH": str(copy / "model"),
        "ZADAN_CACHE_DIR": str(copy / "cache"),
        "HYPOTHESIS_PROFILE": "unshrunk",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    return subprocess.run(
        [sys.executable, "-m", *arguments],
        cwd=copy,
        env=os.environ | settings,
        capture_output=True,
        encoding="utf-8",
        timeout=_SECONDS,
        check=False,
    )


def _pytest(*files: str, copy: Path) -> object:
    """Passed, or failed. Anything else, such as a failed import, is no fair catch."""
    done = run_module(copy, "pytest", "-qx", *(f"checks/{file}" for file in files))
    if done.returncode not in (0, 1):
        raise RuntimeError(f"the checks did not run:\n{done.stdout}{done.stderr}")
    return done.returncode


def refutations(*scope: str, copy: Path) -> list[tuple[str, dict[str, str]]]:
    """Each claim that a game refutes, and under which readings. `unknown` is no fair catch."""
    done = run_module(copy, "zadan", "prove", *scope, "--jobs", "1", "--json")
    if not done.stdout:
        raise RuntimeError(f"the prover did not run:\n{done.stderr}")
    return [
        (claim["id"], each["readings"])
        for claim in json.loads(done.stdout)["claims"]
        for each in claim.get("fails_under", ())
    ]


# The cheapest first. Each gives a result, and catches a mutant whose result is not the original's.
METHODS: dict[str, Callable[..., object]] = {
    "scenarios": partial(_pytest, "test_clauses.py", "test_scenarios.py", "test_details.py"),
    "Hypothesis": partial(_pytest, "test_properties.py"),
    "Z3": partial(refutations, "--players", "3", "--all-readings"),
    "graph": partial(_pytest, "test_graphs.py"),
}


def results(project: Path, methods: Iterable[str]) -> dict[str, object]:
    with copy_of(project) as copy:
        return {method: METHODS[method](copy=copy) for method in methods}


def first_to_catch(project: Path, original: dict[str, object], mutant: Mutant) -> str | None:
    with copy_of(project, mutant) as copy:
        for method, result in original.items():
            if METHODS[method](copy=copy) != result:
                return method
    return None
