"""Running the real checks on a copy of the project that has one fault in its rules."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from checks.mutation.mutants import Mutant

PROJECT = Path(__file__).resolve().parents[2]
RULES = Path("model", "zadan", "rules")
CHECK_FILES = {
    "scenarios": ("test_clauses.py", "test_scenarios.py", "test_details.py"),
    "Hypothesis": ("test_properties.py",),
    "graph": ("test_graphs.py",),
}
_SECONDS = 600
_FIRST_REFUTED = """
from zadan.claims.registry import EVERY_CLAIM
from zadan.game.profile import Profile
from zadan.prover.proof import first_refuted
from zadan.prover.scope import Scope

claims = [claim for claim in EVERY_CLAIM if claim.id in ({among!r} or [claim.id])]
if outcome := first_refuted(Scope((2,), Profile(target={target!r})), claims):
    print(outcome.id)
"""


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


def run_python(copy: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    settings = {
        "PYTHONPATH": str(copy / "model"),
        "ZADAN_CACHE_DIR": str(copy / "cache"),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=copy,
        env=os.environ | settings,
        capture_output=True,
        encoding="utf-8",
        timeout=_SECONDS,
        check=False,
    )


def catches(method: str, copy: Path) -> bool:
    """Whether a check fails. Anything else, such as a failed import, is no fair catch."""
    files = (f"checks/{file}" for file in CHECK_FILES[method])
    done = run_python(copy, "-m", "pytest", "-qx", "--zadan-no-shrinking", *files)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"the checks did not run:\n{done.stdout}{done.stderr}")
    return done.returncode == 1


def refuted_claim(copy: Path, *among: str, target: int | None = None) -> str:
    """The first claim that the prover refutes for two players, or nothing."""
    done = run_python(copy, "-c", _FIRST_REFUTED.format(among=among, target=target))
    if done.returncode:
        raise RuntimeError(f"the prover did not run:\n{done.stderr}")
    return done.stdout.strip()
