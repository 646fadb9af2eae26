"""Steering a game: try several rounds on the model, and keep the one that serves best."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from random import Random
from typing import Any

from zadan.game.opening import Opening
from zadan.game.table import Table
from zadan.oracle.plan.novelty import Novelty, Situations
from zadan.oracle.plan.situations import Lens, at_the_finish, at_the_pile, in_play
from zadan.oracle.plan.tactics import (
    AGREES,
    GUESSES_RIGHT,
    GUESSES_WRONG,
    Manner,
    Round,
    Tactic,
    any_shuffle,
    any_tactic,
)
from zadan.oracle.script import Script, Step, header_step
from zadan.rules.finish import target
from zadan.rules.pieces import DEALING, OVER

Steps = Sequence[Step]

_PATIENCE = 30  # rounds: a house deck may put an aim out of reach


class Steering:
    """One game. Each public method plays rounds towards an aim, unless the game has ended."""

    def __init__(self, opening: Opening, novelty: Novelty, random: Random) -> None:
        self.table = Table(opening)
        self.script = Script(opening, [header_step(self.table)])
        self.novelty = novelty
        self.random = random
        self.seats = range(opening.players)
        self.target = target(opening.rules)
        self.shuffles = any_shuffle(random), any_shuffle(random)
        self.reshuffles = 0
        self.overtime_rounds = 0
        self.ended = False

    def wander(self, rounds: int, may_end: bool = False) -> None:
        """Play rounds of the kinds that have been seen least."""
        for _ in range(rounds):
            self._explore(in_play, self._any_tactics(5), lambda steps: may_end or _goes_on(steps))

    def idle(self, rounds: int) -> None:
        """Play short rounds that keep the scores low."""
        for _ in range(rounds):
            tactics = [
                Tactic((), Manner("any", habit), Manner(wish, habit))
                for wish, habit in (("any", GUESSES_RIGHT), ("unpaid", GUESSES_WRONG))
            ]
            self._play_best([*tactics, *self._any_tactics(1)], self._calmness)

    def drain(self, piles: int) -> None:
        """Draw every card of so many piles, and let each run out in a new way."""
        for _ in range(piles * _PATIENCE):
            if self.ended or self.reshuffles >= piles:
                return
            if sum(self.table.state.pile) > 2 * len(self.seats):
                self.idle(1)
            else:
                self._explore(at_the_pile, self._any_tactics(8), _goes_on)

    def climb(self, goals: Mapping[int, int]) -> None:
        """Bring these seats to these scores, in few moves."""

        def distance(scores: Sequence[int]) -> int:
            return sum(abs(goal - scores[seat]) for seat, goal in goals.items())

        def pace(steps: Steps) -> tuple[bool, float]:
            gain = distance(steps[0].before.scores) - distance(steps[-1].after.scores)
            return _goes_on(steps) and not steps[-1].after.overtime, gain / len(steps)

        for _ in range(2 * self.target):
            behind = [seat for seat, goal in goals.items() if self.table.state.scores[seat] < goal]
            if behind:
                self._play_best(_climbing_tactics(behind), pace)

    def finish(self, overtime_rounds: int) -> None:
        """End the game in the given round of overtime, or before it if that is 0."""

        def suits(steps: Steps) -> int:
            if self.overtime_rounds + self.table.state.overtime >= overtime_rounds:
                return 2 if steps[-1].after.phase == OVER else _goes_on(steps)
            return 2 if "tie" in steps[-1].clauses else _goes_on(steps)

        for _ in range(overtime_rounds + _PATIENCE):
            if self.ended:
                return
            tactics = [any_tactic(self.random, self._some_leaders()) for _ in range(12)]
            self._explore(at_the_finish, tactics, suits)

    def _some_leaders(self) -> Collection[int]:
        scores = self.table.state.scores
        behind_by = self.random.choice(((0,), (0,), (0, 1), (1, 2)))
        seats = [seat for seat in self.seats if max(scores) - scores[seat] in behind_by]
        if seats and self.random.random() < 0.3:
            return self.random.sample(seats, self.random.randint(1, len(seats)))
        return seats

    def _any_tactics(self, count: int) -> list[Tactic]:
        random, seats = self.random, self.seats
        return [
            any_tactic(random, random.sample(seats, random.randrange(len(seats))))
            for _ in range(count)
        ]

    def _calmness(self, steps: Steps) -> tuple[bool, int, int]:
        return _goes_on(steps), -max(*steps[-1].after.scores, self.target - 4), -len(steps)

    def _explore(self, lens: Lens, tactics: list[Tactic], suits: Callable[[Steps], int]) -> None:
        """Of the rounds that suit best, play the one that is newest for its length."""
        # A slip may show only at one size of table, or only so far into a game.
        settings = (
            None,
            ("players", len(self.seats)),
            ("reshuffles", min(self.reshuffles, 3)),
            ("overtime rounds", min(self.overtime_rounds, 3)),
        )

        def situations(steps: Steps) -> Situations:
            seen = lens(steps, self.table.rules)
            return {(situation, setting) for situation in seen for setting in settings}

        def merit(steps: Steps) -> tuple[int, float]:
            return suits(steps), self.novelty.of(situations(steps)) / (len(steps) + 20)

        if played := self._play_best(tactics, merit):
            self.novelty.note(situations(played))

    def _play_best(self, tactics: Iterable[Tactic], merit: Callable[[Steps], Any]) -> Steps:
        if self.ended:
            return []
        rounds = (Round(self.table, each, self.shuffles, self.random).play() for each in tactics)
        best: Steps = max(filter(None, rounds), key=merit, default=[])
        self.ended = not best or not _goes_on(best)
        if best:
            self._keep(best)
        return best

    def _keep(self, steps: Steps) -> None:
        self.script = Script(self.script.opening, [*self.script.steps, *steps])
        self.overtime_rounds += self.table.state.overtime
        self.table.state = steps[-1].after
        if any("reshuffle" in step.clauses for step in steps):
            self.reshuffles += 1
            self.shuffles = self.shuffles[1], any_shuffle(self.random)


def _goes_on(steps: Steps) -> bool:
    return steps[-1].after.phase == DEALING


def _climbing_tactics(behind: Collection[int]) -> list[Tactic]:
    return [
        Tactic(behind, Manner("paid", AGREES), Manner("unpaid", AGREES)),
        Tactic(behind, Manner("rainbow", GUESSES_RIGHT), Manner("unpaid", AGREES)),
        Tactic(behind, Manner("rainbow", AGREES), Manner("unpaid", GUESSES_RIGHT)),
    ]
