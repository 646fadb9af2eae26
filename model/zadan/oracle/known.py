"""The list of known failures: one clause on each line."""

from pathlib import Path

from zadan.catalog import CLAUSE_IDS
from zadan.errors import located
from zadan.oracle.judge import PROTOCOL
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
