"""Moved to `results`."""

from zadan.records.results import Judgement
from zadan.records.results import Problem as Problem

Summary = Judgement
