"""Testing recorded draws against a fair shuffle. The model knows the odds of each."""

from zadan.fairness.audit import ShuffleAudit as ShuffleAudit
from zadan.fairness.results import Fairness as Fairness
