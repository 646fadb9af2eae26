"""One run of the plan, and its findings sorted by cause."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

from zadan.game.profile import Profile
from zadan.oracle.plan.games import plan
from zadan.oracle.script import Script
from zadan.oracle.session import Coverage, Discrepancy, Session
from zadan.progress import Progress

LEAST_REQUESTS = 9_000  # about one lap of the plan: sent however slow the engine is
USUAL_REQUESTS = 40_000
_REQUESTS_KEPT = 20_000
_REQUESTS_A_PROCESS = 100_000  # bounds the history that is kept
_KEPT_ALIKE = 3


class Campaign(NamedTuple):
    player_counts: Sequence[int]
    seed: int
    requests: int | None  # None: the usual number, if there is time


class Cause(NamedTuple):
    """Findings that seem to have one cause."""

    shortest: Discrepancy
    runners_up: Sequence[Discrepancy]
    earliest: Discrepancy
    clauses: frozenset[str]


@dataclass
class Run:
    profile: Profile
    coverage: Coverage
    first_games: list[Script] = field(default_factory=list)
    findings: list[Discrepancy] = field(default_factory=list)  # in the order found
    cut_short: bool = False
    broke_down: bool = False

    def add(self, finding: Discrepancy) -> None:
        """Of findings that are alike, only the first and the shortest few are kept."""
        self.findings.append(finding)
        self.broke_down |= finding.broke_down
        alike = [each for each in self.findings if _kind(each) == _kind(finding)]
        if len(alike) > _KEPT_ALIKE + 1:
            longest = max(alike[1:], key=length_of)
            self.findings = [each for each in self.findings if each is not longest]

    def causes(self) -> Iterator[Cause]:
        """The findings that point most sharply come first, and claim those that share a topic."""
        left = self.findings
        while left:
            sharpest = min(left, key=_vagueness)
            topics = sharpest.fault.topics
            same = [each for each in left if each.fault.topics & topics]
            left = [each for each in left if not each.fault.topics & topics]
            runners_up = [each for each in sorted(same, key=_vagueness) if each is not sharpest]
            clauses = frozenset(each.fault.clause for each in same)
            yield Cause(sharpest, runners_up[:_KEPT_ALIKE], same[0], clauses)


def _kind(finding: Discrepancy) -> Hashable:
    return finding.fault.clause, finding.fault.topics, finding.fault.expected == "misdeal"


def _vagueness(finding: Discrepancy) -> tuple[int, bool, int]:
    """A game that could really be played says more than one with impossible draws."""
    return len(finding.fault.topics), finding.fault.expected == "misdeal", length_of(finding)


def length_of(finding: Discrepancy) -> int:
    return sum(step.outcome == "accepted" for step in finding.games[-1].steps)


def run_plan(
    session: Session,
    profile: Profile,
    scope: Campaign,
    progress: Progress,
    *,
    deadline: float,
    until_found: bool = False,
) -> Run:
    """A run of no given length stops at the deadline, once it has the least that will do."""
    run = Run(profile, Coverage())
    session.coverage = run.coverage
    total = scope.requests or USUAL_REQUESTS
    planned = 0
    for trial in plan(profile, scope.player_counts, scope.seed):
        if planned < _REQUESTS_KEPT:
            run.first_games.append(trial.game)
        if session.asked > _REQUESTS_A_PROCESS:
            session.restart()
        finding = session.play(trial.game, trial.twins)
        if finding:
            run.add(finding)
        planned += len(trial.game.steps)
        # A game that fails counts in full, and twins count only if they were played.
        done = max(planned, run.coverage.requests)
        progress("requests", min(done, total), total)
        if done >= total or (finding and (until_found or finding.broke_down)):
            break
        if scope.requests is None and planned >= LEAST_REQUESTS and monotonic() > deadline:
            run.cut_short = True
            break
    session.coverage = Coverage()
    return run
