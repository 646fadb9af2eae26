"""One run of the plan on an engine."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from zadan.cache import value_digest
from zadan.game.profile import Profile
from zadan.oracle.answers import RightAnswers
from zadan.oracle.discrepancies import Discrepancy, with_another
from zadan.oracle.judge import Fault
from zadan.oracle.leaks.twin_games import TwinJudge
from zadan.oracle.prepared import PreparedSitting
from zadan.oracle.schedule import Schedule, Trial
from zadan.oracle.script import Script
from zadan.oracle.session import Coverage, Session
from zadan.oracle.stored_plan import StoredPlan
from zadan.oracle.transports.base import TimeUp
from zadan.progress import Progress

if TYPE_CHECKING:
    from zadan.fairness import Fairness

USUAL_REQUESTS = 40_000
# Other readings are sought that would give the same answers to so many of the first requests.
REQUESTS_COMPARED = 20_000


@dataclass(frozen=True)
class Campaign:
    """What is the same in each run of one test."""

    player_counts: Sequence[int]
    seed: int
    requests: int | None  # None: the usual number


class Trend(NamedTuple):
    """A fault that only many games show. It is not shrunk, and no reading excuses it."""

    fault: Fault
    games: Sequence[Script]


class Run:
    """The games are ours, cards and all."""

    usual_requests = USUAL_REQUESTS

    def __init__(self, session: Session, profile: Profile, campaign: Campaign) -> None:
        self.session, self.profile, self.campaign = session, profile, campaign
        self.coverage = Coverage()
        self.twin_judge = TwinJudge(session, campaign.seed)
        self.discrepancies: list[Discrepancy] = []  # in the order found
        self.trends: list[Trend] = []
        self.fairness: Fairness | None = None
        self.broke_down = False
        self.planned = 0  # requests
        self._plan: StoredPlan | None = None
        self._games_compared = 0

    def add(self, found: Discrepancy) -> None:
        self.discrepancies = with_another(self.discrepancies, found)
        self.broke_down |= found.broke_down

    def play(self, progress: Progress, *, until_found: bool = False) -> None:
        """Its length is counted in requests. Only the user's time limit can cut it short."""
        total = self.campaign.requests or self.usual_requests

        def goes_on(_: Trial) -> bool:
            progress("requests", min(self._done, total), total)
            return self._done < total and not (until_found and self.discrepancies)

        self.session.coverage = self.coverage
        with suppress(TimeUp):
            trials = takewhile(goes_on, self._trials())
            for found in Schedule(self.session, trials, self.campaign.seed).play():
                self.add(found)
        self.session.coverage = Coverage()
        self._conclude()

    def look_alikes(self) -> dict[str, list[str]]:
        """By question, the other readings that would have given the same answers."""
        if self._plan is None or not self._games_compared:
            return {}
        return self._plan.look_alikes(self._games_compared, self.coverage.fields)

    @property
    def _done(self) -> int:
        """A game that fails counts in full, and a twin only if the engine has views."""
        return max(self.planned, self.coverage.requests - self.twin_judge.extra_requests)

    def _trials(self) -> Iterator[Trial]:
        session, campaign = self.session, self.campaign
        self._plan = StoredPlan(
            self.profile, campaign.player_counts, campaign.seed, session.features
        )
        session.right_answers = RightAnswers(value_digest(self._plan.key, session.features))
        session.passed = set()  # another plan has other steps under the same numbers
        for game, twins in self._plan:
            # At several tables, what the engine once got right is no promise.
            passed = set() if session.features.tables else session.passed
            sittings = [(PreparedSitting(twin, passed), secret) for twin, secret in twins]
            yield self.twin_judge.trial(PreparedSitting(game, passed), sittings)
            self._games_compared += self.planned < REQUESTS_COMPARED
            self.planned += len(game.steps)

    def _conclude(self) -> None:
        if self._plan and self.session.right_answers:
            self._plan.store()
            self.session.right_answers.store()
