"""Testing other engines against the model, and being one."""

from zadan.oracle.conformance import conform
from zadan.oracle.engine import Engine
from zadan.oracle.results import Conformance, Failure

__all__ = ["Conformance", "Engine", "Failure", "conform"]
