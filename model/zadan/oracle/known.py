"""Known failures: clauses that an engine is expected to break, listed one on each line.

An entry excuses a fault only if its clause explains that very answer. Every other fault is still
reported, however near to it in the rules.
"""

from collections.abc import Collection
from pathlib import Path

from zadan.catalog import CLAUSE_IDS
from zadan.errors import located
from zadan.oracle.judge import PROTOCOL, Fault
from zadan.text.decoding import read_small_file
from zadan.text.spelling import spelled


def read_clause(word: str) -> str:
    return spelled(word, (*CLAUSE_IDS, PROTOCOL), "clause")


def read_known_failures(path: Path) -> list[str]:
    clauses = []
    for number, line in enumerate(read_small_file(path), 1):
        if word := line.partition("#")[0].strip():
            with located(str(path), number):
                clauses.append(read_clause(word))
    return clauses


def excuse_for(fault: Fault, known: Collection[str]) -> str | None:
    """A breakdown ends the run, so to excuse it would pass an engine that was not tested."""
    suspects = () if fault.symptom else (fault.clause, fault.second_suspect)
    return next((clause for clause in suspects if clause in known), None)
