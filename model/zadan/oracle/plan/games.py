"""The plan: an endless series of games, in laps that each cover every kind at every table size."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.oracle.plan.misdeals import misdealt
from zadan.oracle.plan.novelty import Novelty
from zadan.oracle.plan.probes import with_probes
from zadan.oracle.plan.steering import Steering
from zadan.oracle.plan.twins import twin_of
from zadan.oracle.script import Script


class Trial(NamedTuple):
    game: Script
    twins: Sequence[Script] = ()  # only for an engine that reports `views`


def plan(profile: Profile, player_counts: Sequence[int], seed: int) -> Iterator[Trial]:
    planner = _Planner(profile, Random(seed))
    for lap in count():
        # Short games first, so that a plain fault shows in a plain game.
        for kind in (planner.openings, planner.finishes, planner.reshuffles):
            for players in player_counts:
                yield from kind(players)
        yield from planner.long_game(player_counts[lap % len(player_counts)], lap)


class _Planner:
    def __init__(self, profile: Profile, random: Random) -> None:
        self.profile = profile
        self.random = random
        self.novelty = Novelty()

    def openings(self, players: int) -> Iterator[Trial]:
        """A few rounds. The last game is broken off, so that a header comes in every phase."""
        for rounds in (1, 2, 3):
            game = self._start(players)
            game.wander(rounds, may_end=True)
            script = game.script
            if rounds == 3:
                script = script.cut(self.random.randint(1, len(script.steps)))
            yield from self._trials(script, twins=2, misdeals=1 if rounds < 3 else 0)

    def finishes(self, players: int) -> Iterator[Trial]:
        for overtime_rounds in (0, 1, 2, self.random.choice((0, 3, 4))):
            game = self._start(players)
            game.climb(self._goals(game))
            game.finish(overtime_rounds)
            script = game.script
            if overtime_rounds > 2:
                script = script.cut(len(script.steps) - self.random.randrange(3))
            yield from self._trials(script, twins=1 if overtime_rounds > 1 else 0)

    def reshuffles(self, players: int) -> Iterator[Trial]:
        """A card that a reshuffle loses or adds shows only when the next pile runs out."""
        game = self._start(players)
        game.drain(self.random.randint(2, 3 + players // 3))
        yield from self._trials(game.script, twins=1, misdeals=1 + players // 4)

    def long_game(self, players: int, lap: int) -> Iterator[Trial]:
        """For whatever counts rounds, moves or points, and overflows."""
        game = self._start(players)
        game.wander(8)
        game.idle(260 if lap == 0 else 20)
        game.climb(self._goals(game))
        game.finish(20)
        yield from self._trials(game.script)

    def _start(self, players: int) -> Steering:
        opening = Opening(players, self.profile, self.random.randrange(players))
        return Steering(opening, self.novelty, self.random)

    def _goals(self, game: Steering) -> dict[int, int]:
        """Two seats or more, a point or two short of the target."""
        runners = min(len(game.seats), self.random.choice((2, 2, 3, 3, 4, len(game.seats))))
        short_by = [1, *self.random.choices((1, 2), (3, 1), k=runners - 1)]
        seats = self.random.sample(game.seats, runners)
        return {seat: game.target - short for seat, short in zip(seats, short_by, strict=True)}

    def _trials(self, script: Script, twins: int = 0, misdeals: int = 0) -> Iterator[Trial]:
        novelty, random = self.novelty, self.random
        # Some games have no probes, so that a fault in refusing cannot hide the others.
        game = with_probes(script, novelty, random) if random.random() < 0.7 else script
        yield Trial(game, [twin for _ in range(twins) if (twin := twin_of(game, novelty, random))])
        for _ in range(misdeals):
            if spoiled := misdealt(script, novelty, random):
                yield Trial(spoiled)
