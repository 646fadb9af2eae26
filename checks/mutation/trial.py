"""Running the real checks on a copy of the project that has one fault in its rules."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

from checks.mutation.mutants import PROJECT, Mutant
from zadan.prover.scope import includes
from zadan.verdict import Verdict

CHECK_FILES = {
    "scenarios": ("test_clauses.py", "test_scenarios.py", "test_details.py"),
    "Hypothesis": ("test_properties.py",),
    "graph": ("test_graphs.py",),
}
_SECONDS = 600


class Catch(NamedTuple):
    """What the prover makes of a mutant, beyond what it says of the rules as they are."""

    verdict: Verdict
    detail: str = ""  # the claim, or why the prover gave up


@contextmanager
def copy_of(mutant: Mutant | None = None) -> Iterator[Path]:
    with TemporaryDirectory(prefix="zadan-mutant-") as folder:
        copy = Path(folder)
        for name in ("model", "spec", "checks"):
            shutil.copytree(PROJECT / name, copy / name)
        for name in ("pyproject.toml", "conftest.py"):
            shutil.copy2(PROJECT / name, copy)
        for file, source in mutant.sources.items() if mutant else ():
            shutil.rmtree((copy / file).with_name("__pycache__"), ignore_errors=True)
            (copy / file).write_text(source, encoding="utf-8")
        yield copy


def _in(copy: Path) -> dict[str, Any]:
    """The cache is the usual one, which keeps every result under a digest of what it rests on."""
    settings = {"PYTHONPATH": str(copy / "model"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return {"cwd": copy, "env": os.environ | settings, "encoding": "utf-8"}


def run_python(copy: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, timeout=_SECONDS, check=False, **_in(copy))


def catches(method: str, copy: Path) -> bool:
    """Whether a check fails. Anything else, such as a failed import, is no fair catch."""
    files = (f"checks/{file}" for file in CHECK_FILES[method])
    done = run_python(copy, "-m", "pytest", "-qx", "--zadan-no-shrinking", *files)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"the checks did not run:\n{done.stdout}{done.stderr}")
    return done.returncode == 1


def verdicts(copy: Path, runs: Sequence[str]) -> Iterator[dict[str, Any]]:
    """The lines of `proving`. Raises `ChildProcessError` if it stops short."""
    command = [sys.executable, "-m", "checks.mutation.proving", *runs]
    with (
        TemporaryFile("w+", encoding="utf-8") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, **_in(copy)) as prover,
    ):
        try:
            yield from map(json.loads, prover.stdout or ())
            if prover.wait():
                errors.seek(0)
                raise ChildProcessError(errors.read().strip().rpartition("\n")[2])
        finally:
            prover.kill()


def what_the_prover_finds(
    copy: Path, runs: Sequence[str], baseline: Sequence[dict[str, Any]] = ()
) -> Catch:
    """It stops at the first game that breaks a claim which the `baseline` has proved."""
    known = {(x["run"], x["claim"]): x["refuted_under"] + x["unknown_under"] for x in baseline}
    unknown = ""
    try:
        with closing(verdicts(copy, runs)) as lines:  # type: ignore[type-var]
            for line in lines:
                failed = known.get((line["run"], line["claim"]), [])
                if _is_new(line["games_under"], failed):
                    return Catch(Verdict.REFUTED, line["claim"])
                if _is_new(line["refuted_under"] + line["unknown_under"], failed):
                    unknown = unknown or line["claim"]
    except ChildProcessError as error:
        return Catch(Verdict.UNKNOWN, f"no verdict: {error}")
    return Catch(Verdict.UNKNOWN, unknown) if unknown else Catch(Verdict.PROVED)


def _is_new(sets: Sequence[dict[str, str]], failed: Sequence[dict[str, str]]) -> bool:
    """Some readings break a claim with no help from a mutant."""
    return any(not any(includes(old, new) for old in failed) for new in sets)
