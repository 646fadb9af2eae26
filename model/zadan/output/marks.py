"""Telling the files that zadan wrote into a folder from a user's files of the same name."""

import re
from pathlib import Path

_START = 4_096  # bytes
_TITLE = r"Egg Smash \(砸蛋\): what the rulebook leaves open"
_SETTING = r'[\w-]+ = ("[\w-]+"|\d+|\{[^{}#\n]*\})\n'

# By name, how the file starts. Whatever a release has written stays in this table.
_STARTS = {
    "report.html": rf"<!doctype html>.*<title[^>]*>{_TITLE}",
    "report.md": rf"# {_TITLE}",
    "report.json": r'\{\s*"zadan": \d+,.*"profile": \{\s*"name": ',
    "index.json": r'\{\s*"profile": "[^"]*",\s*"seed": -?\d+,.*"games": \d+,.*"lines": \d+,',
    "players-*.jsonl": r'\{"zadan":\d+,"players":\d+,"first":\d+,[^\n]*"state":\{"phase":"deal",',
    "*-*.jsonl": r'\{"zadan": \d+, "players": \d+, "first": \d+, [^\n]*"state": \{"phase": ',
    "engine-profile.toml": rf"(\[(readings|house)\]\n({_SETTING})*)+\Z",
    "*.smt2": r"; [^\n]+, \d+ players, case [^\n]+\. unsat means that it holds\.\n",
}


def is_our_output(path: Path) -> bool:
    """An empty file counts too: there is nothing in it to lose."""
    with path.open("rb") as file:
        start = file.read(_START).decode("utf-8", "replace").replace("\r\n", "\n")
    marks = (mark for name, mark in _STARTS.items() if path.match(name))
    return not start or any(re.match(mark, start, re.DOTALL) for mark in marks)
