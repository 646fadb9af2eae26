"""One run on an engine, under one profile: which games are played, and when that is enough.

A run of the default length first plays its usual number of requests. If an obligation has then come
up fewer than several times, most further games are steered to one, up to a cap. Length is counted
in requests and never in seconds, so a slow engine gets the same verdict as a fast one.
"""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

from zadan.fairness import Fairness
from zadan.game.profile import Profile
from zadan.oracle.coverage import SEVERAL, Coverage
from zadan.oracle.failures import Findings
from zadan.oracle.generate import Generator, Plan, cut_short, survey
from zadan.oracle.judge import Finding, Test
from zadan.oracle.known import excuse_for
from zadan.oracle.leaks import LeakTests
from zadan.oracle.replays import TO_COME_BACK, replaying, returning
from zadan.oracle.runner import Execution, Runner
from zadan.oracle.script import Case, has_ended
from zadan.oracle.shuffle import ShuffleTest
from zadan.progress import Progress

USUAL_REQUESTS = 40_000
# Half are for the rules. The rest draw the 2,000 piles in which a slight bias shows.
USUAL_REQUESTS_UNDER_DEALS = 64_000
CAP = 4  # times the usual number

_FOR_THE_RULES_ALONE = 3_000  # the first requests
_REQUESTS_A_QUICK_ROUND = 3
_EARLY_LOOKS = (64, 512)  # games, after which a plain bias or leak is already told


class Configuration(NamedTuple):
    """What is the same in each run of one test."""

    player_counts: Sequence[int]
    seed: int = 0
    requests: int | None = None  # None: the default length
    known: Collection[str] = ()


class Run:
    """`on_news` is called at each new kind of finding. If it returns True, the run stops."""

    def __init__(
        self,
        runner: Runner,
        profile: Profile,
        configuration: Configuration,
        on_news: Callable[["Run"], bool],
    ) -> None:
        self.runner, self.profile, self.configuration = runner, profile, configuration
        features = runner.features
        self.leaks = LeakTests(profile, configuration.player_counts, features, configuration.seed)
        self.findings = Findings()
        self.fairness: Fairness | None = None
        self.games = self.requests = self.games_ended = 0
        self.players_played: set[int] = set()
        self.clauses = Counter[tuple[str, ...]]()  # of each step that was judged
        self.is_stopped = False

        self._usual = USUAL_REQUESTS_UNDER_DEALS if features.deals else USUAL_REQUESTS
        self._limit = configuration.requests or CAP * self._usual
        self._planned = 0  # requests. A game that fails counts in full, and the leak tests' do not.
        self._on_news, self._shuffle = on_news, ShuffleTest()
        self._random = Random(configuration.seed)
        self._uncounted: deque[Execution] = deque()  # in the order of their headers

    @cached_property
    def coverage(self) -> Coverage:
        reachable = survey(self.profile, self.configuration.player_counts)
        return Coverage(reachable, self.profile, self.runner.features, self.runner.fields)

    def play(self, progress: Progress) -> None:
        before = self.runner.requests
        try:
            tests = self._tests(progress)
            for finding in self.runner.play(tests, self.configuration.seed, self._uncounted.append):
                self.add(finding)
                if self.is_stopped:
                    return
        finally:
            self.requests += self.runner.requests - before
        self.take_stock()
        self._test_many_games()

    def add(self, finding: Finding) -> None:
        if self.findings.add(finding):
            self.is_stopped |= self._on_news(self)

    def unexcused(self) -> list[Finding]:
        known = () if self.runner.has_broken_down else self.configuration.known
        return [each for each in self.findings if not excuse_for(each.fault, known)]

    @property
    def is_full_length(self) -> bool:
        return self._planned >= self._usual

    def no_verdict(self) -> str | None:
        """Why this run cannot be a pass, whatever the engine answered."""
        if self.runner.deadlines.ran_out:
            return "the time limit was reached before the test was over"
        if self.configuration.requests is not None:
            return None if self.games_ended else "no game was played to its end"
        if missing := len(self.coverage.short_of(1)):
            return f"{missing} of the {len(self.coverage.obligations)} situations never came up"
        return None

    # The games.

    def _tests(self, progress: Progress) -> Iterator[Test]:
        allowance = self._allowance()
        for case in self._cases():
            if self.is_stopped or next(allowance, None) is None:
                return
            total = self.configuration.requests or (
                self._limit if self.is_full_length else self._usual
            )
            progress("requests", self._planned, total)
            yield self._test(cut_short(case, allowance))
            # A profile that is only being tried out mostly fails sooner, and needs no survey.
            if self._planned > _FOR_THE_RULES_ALONE:
                self.take_stock(only_finished=True)

    def _allowance(self) -> Iterator[int]:
        while self._planned < self._limit:
            self._planned += 1
            yield self._planned

    def _test(self, case: Case) -> Test:
        observed = yield case
        return (yield from self.leaks.follow_up(observed))

    def _cases(self) -> Iterator[Case]:
        for case in self._live_cases() if self.runner.features.deals else self._planned_cases():
            if self.is_full_length:
                short = [] if self.unexcused() else self.coverage.short_of(SEVERAL)
                if not short and self.configuration.requests is None:
                    return
                yield from map(self._towards, self._random.sample(short, min(len(short), 2)))
            yield case

    def _towards(self, situation: str) -> Case:
        """The survey's game for it: move by move, or steered to its end."""
        witness, random = self.coverage.obligations[situation].game.script(), self._random
        return returning(witness, self.runner.features, random, random.choice(TO_COME_BACK))

    def _planned_cases(self) -> Iterator[Case]:
        counts, seed, _, known = self.configuration
        plan = Plan(self.profile, counts, self.runner.features, seed, known)
        try:
            for script in plan:
                yield replaying(script, self.runner.features, needs_its_first=False)
        finally:
            plan.store()

    def _live_cases(self) -> Iterator[Case]:
        counts, seed, _, known = self.configuration
        generator, for_the_shuffle = Generator(self.profile, self.runner.features, seed, known), 0
        for case in generator.laps(counts):
            yield case
            while 2 * for_the_shuffle < self._planned - _FOR_THE_RULES_ALONE:
                yield (pile := generator.for_the_shuffle(counts))
                rounds = sum(pile.opening.rules.deck) // pile.opening.players
                for_the_shuffle += 1 + _REQUESTS_A_QUICK_ROUND * rounds

    # Counting what they have been through.

    def take_stock(self, only_finished: bool = False) -> None:
        while self._uncounted and (self._uncounted[0].is_over or not only_finished):
            self.count(execution := self._uncounted.popleft())
            if execution.script.steps:
                self.coverage.note(execution.script)
            if self.games in _EARLY_LOOKS and only_finished:
                self._test_many_games()

    def count(self, execution: Execution) -> None:
        game, fault = execution.script, execution.fault
        if not game.steps:
            return
        self.games += 1
        self.games_ended += has_ended(game.steps[-1].after) and not fault
        if len(game.steps) > 1 or fault:
            self.players_played.add(game.opening.players)
        answered_rightly = game.cut(len(game.steps) - bool(fault))
        self.clauses.update(step.clauses for step in answered_rightly.steps)
        self.clauses.update([(fault.clause,)] if fault else ())
        if self.runner.features.deals:
            self._shuffle.see(answered_rightly)

    def _test_many_games(self) -> None:
        """For the faults that no single game shows."""
        if self.runner.features.deals:
            was_biased = self.fairness and self.fairness.biased
            fairness = self._shuffle.verdict()
            if fairness.biased or not was_biased:
                self.fairness = fairness
            if fairness.biased and not was_biased:
                self.add(self._shuffle.bias(fairness))
        if not (self.fairness and self.fairness.biased):  # the odds of a hidden card rest on that
            for finding in self.leaks.conclude():
                self.add(finding)
