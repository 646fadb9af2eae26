"""The plan: an endless series of games, in laps that each cover every kind at every table size."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import count, cycle, islice
from random import Random
from typing import NamedTuple

from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.oracle.plan.misdeals import misdealt
from zadan.oracle.plan.novelty import Novelty
from zadan.oracle.plan.openings import aim_from_the_opening, openings_for
from zadan.oracle.plan.probes import with_probes
from zadan.oracle.plan.steering import Steering
from zadan.oracle.plan.twins import twin_of
from zadan.oracle.protocol import NO_FEATURES, Features
from zadan.oracle.script import Script, script_of

_SETS_OF_OPENINGS = 18  # in a lap


class PlannedGame(NamedTuple):
    game: Script
    twins: Sequence[Script] = ()  # only for an engine that reports `views`


def plan(
    profile: Profile, player_counts: Sequence[int], seed: int, features: Features = NO_FEATURES
) -> Iterator[PlannedGame]:
    planner = _Planner(profile, Random(seed), features)
    for lap in count():
        # A breakdown ends the run, so each kind of game comes first where it is shortest.
        for players in player_counts:
            yield from planner.first_rounds(players)
        for players in islice(cycle(player_counts), _SETS_OF_OPENINGS * features.openings):
            yield from planner.openings(players)
        for few, many in zip(player_counts, reversed(player_counts), strict=True):
            yield from planner.sprints(few)
            yield from planner.reshuffles(many)
            yield from planner.finishes(few)
        yield from planner.longest_round(player_counts[-1 - lap % len(player_counts)])
        yield from planner.long_game(player_counts[lap % len(player_counts)], lap)
        for players in player_counts:
            yield from planner.false_starts(players)


class _Planner:
    def __init__(self, profile: Profile, random: Random, features: Features) -> None:
        self.features = features
        self.profile = profile
        self.random = random
        self.novelty = Novelty()

    def first_rounds(self, players: int) -> Iterator[PlannedGame]:
        """A few rounds. Some are broken off, so that a header comes in every phase."""
        for rounds in (1, 2, 3):
            game = self._start(players)
            game.pursue(game.wander(rounds, may_end=True))
            script = game.script
            if rounds == 3:
                script = script.cut(self.random.randint(1, len(script.steps)))
            yield from self._with_variants(script, twins=2, misdeals=1 if rounds < 3 else 0)
        game = self._start(players)
        game.pursue(game.swap_around())
        yield from self._with_variants(game.script, twins=2)

    def openings(self, players: int) -> Iterator[PlannedGame]:
        """Games from opening scores, and under house rules."""
        for opening in openings_for(players, self.profile, self.random):
            game = Steering(opening, self.novelty, self.random)
            game.pursue(aim_from_the_opening(game))
            yield from self._with_variants(game.script, misdeals=int(self.random.random() < 0.3))

    def sprints(self, players: int) -> Iterator[PlannedGame]:
        start = self._near_the_target(players, sprint=True)
        yield from self._with_variants(_finished(start, 0))
        yield from self._with_variants(_finished(start, 1), twins=2)

    def finishes(self, players: int) -> Iterator[PlannedGame]:
        """One climb, finished in several ways."""
        start = self._near_the_target(players, sprint=False)
        yield from self._with_variants(_finished(start, 0))
        yield from self._with_variants(_finished(start, 2), twins=1)
        yield from self._with_variants(_finished(start, self.random.randint(2, 3), slump=True))
        # Long enough, at a large table, for a whole pile to be drawn. Some are broken off.
        script = _finished(start, self.random.choice((1, 3, 4, 12)))
        script = script.cut(max(1, len(script.steps) - self.random.randrange(3)))
        yield from self._with_variants(script, misdeals=self.random.randint(0, 1))

    def reshuffles(self, players: int) -> Iterator[PlannedGame]:
        """A card that a reshuffle loses or adds shows only when the next pile runs out."""
        game = self._start(players)
        game.pursue(game.drain(self.random.randint(2, 4) + players // 5), game.climb(sprint=True))
        script = _finished(game, self.random.randint(0, 2))
        yield from self._with_variants(script, twins=players % 2, misdeals=1 + players // 4)

    def longest_round(self, players: int) -> Iterator[PlannedGame]:
        """For an engine that bounds a round by a number that is too small."""
        game = self._start(players)
        game.pursue(game.stall())
        yield from self._with_variants(game.script)

    def long_game(self, players: int, lap: int) -> Iterator[PlannedGame]:
        """For whatever counts rounds, moves or points, and overflows."""
        game = self._start(players)
        game.pursue(game.idle(260 if lap == 0 else 10), game.wander(6), game.climb(sprint=False))
        yield from self._with_variants(_finished(game, 30))

    def false_starts(self, players: int) -> Iterator[PlannedGame]:
        """Bare headers, with each first seat. They cheaply run up the count of games."""
        for first in 2 * [*range(players)]:
            yield PlannedGame(script_of(Opening(players, self.profile, first), ()))

    def _near_the_target(self, players: int, sprint: bool) -> Steering:
        game = self._start(players)
        game.pursue(game.climb(sprint))
        return game

    def _start(self, players: int) -> Steering:
        opening = Opening(players, self.profile, self.random.randrange(players))
        return Steering(opening, self.novelty, self.random)

    def _with_variants(
        self, script: Script, twins: int = 0, misdeals: int = 0
    ) -> Iterator[PlannedGame]:
        novelty, random = self.novelty, self.random
        # Some games have no probes, so that a fault in refusing cannot hide the others.
        is_probed = random.random() < 0.7
        game = with_probes(script, novelty, random, self.features.any_seat) if is_probed else script
        yield PlannedGame(
            game, [twin for _ in range(twins) if (twin := twin_of(game, novelty, random))]
        )
        for _ in range(misdeals):
            if spoiled := misdealt(script, novelty, random):
                yield PlannedGame(spoiled)


def _finished(start: Steering, overtime_rounds: int, slump: bool = False) -> Script:
    game = copy(start)
    game.pursue(game.finish(overtime_rounds, slump))
    return game.script
