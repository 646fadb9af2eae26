"""Steering a game into the corners of the rules, a round at a time.

Fair play seldom reaches overtime, or the last card of the pile. So each round has an aim, such as
"end level at the target". It is played on the model in several ways, and one that meets the aim is
sent. Where several do, the newest is taken: the one with the most branches of the rules that have
not yet been taken in its setting, such as this size of table or this round of overtime.

If the engine takes its cards from us, a tactic chooses those too. If it deals, we still see every
card, so the rest of the round is chosen anew after each draw.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from random import Random
from typing import NamedTuple

from zadan.game.move import Move, move_of
from zadan.game.table import Table, fair_dealer, stacked_dealer
from zadan.oracle.branches import trace
from zadan.oracle.coverage import readings_in_play
from zadan.oracle.protocol import Features
from zadan.oracle.script import Exchange, Script, accepted, is_in_a_round, is_unsettled, take
from zadan.rules.finish import target
from zadan.rules.pieces import DEALING, OVER, RAINBOW, UNLUCKY
from zadan.rules.state import Rules, State
from zadan.search import players
from zadan.search.hill_climbing import nearest_ways
from zadan.search.players import AGREES, RIGHT, WRONG, Manner, Tactic, Tactician, any_shuffle

Steps = Sequence[Exchange]
Stretches = Iterator[Sequence[Move | Exchange]]

_DEAL = move_of("deal")
_MOST_ROUNDS = 30  # an aim may be out of reach
_ROUNDS_TO_SLUMP = 7
# By how much a round misses its aim if it ends the game unasked, or runs into a known failure.
_ENDS_THE_GAME = 10_000
_FAILS = 5_000
_WORTH_OF_A_READING = 40  # in branches


@dataclass
class Depth:
    """How far a game has gone, in the counts that no state holds."""

    rounds: int = 0
    reshuffles: int = 0
    overtime_rounds: int = 0
    steps: int = 0

    def follow(self, steps: Steps) -> "Depth":
        """Count those steps of the game that are new."""
        for step in steps[self.steps :]:
            self.note(step)
        return self

    def note(self, step: Exchange) -> None:
        self.steps += 1
        if step.draws and step.outcome == "accepted":
            self.rounds += step.move == _DEAL
            self.overtime_rounds += step.move == _DEAL and step.before.overtime
            self.reshuffles += "reshuffle" in step.clauses

    def after(self, steps: Steps) -> "Depth":
        deeper = replace(self)
        for step in steps:
            deeper.note(step)
        return deeper

    def reaches(self, other: "Depth") -> bool:
        return (
            self.rounds >= other.rounds
            and self.reshuffles >= other.reshuffles
            and self.overtime_rounds >= other.overtime_rounds
        )

    def settings(self, state: State, rules: Rules) -> tuple[Hashable, ...]:
        """A slip may show only at one size of table, or only so far into a round or a game."""
        return (
            ("players", rules.players),
            ("reshuffles", min(self.reshuffles, 3)),
            ("overtime rounds", min(self.overtime_rounds, 4)),
            ("slump", state.overtime and max(state.scores) < target(rules)),
            ("out", min(sum(state.out), 3)),
            ("swaps", min(sum(state.swapped), 3)),
        )


Marks = dict[Hashable, set[Hashable]]  # by setting, what happened in it

_READINGS = "readings"


class Novelty:
    """What the chosen rounds have been through, in each setting."""

    def __init__(self) -> None:
        self.seen: Marks = defaultdict(set)

    def of(self, marks: Marks) -> int:
        new = {setting: len(marks[setting] - self.seen[setting]) for setting in marks}
        return sum(new.values()) + _WORTH_OF_A_READING * new.get(_READINGS, 0)

    def note(self, marks: Marks) -> None:
        for setting, happened in marks.items():
            self.seen[setting] |= happened


def marks_of(step: Exchange, rules: Rules) -> set[Hashable]:
    """The step's branches, and a few things that the rules do not look at but an engine might."""
    before, after, seat = step.before, step.after, step.before.turn
    marks: set[Hashable] = {*trace(step, rules), step.clauses}
    marks.add(("egg", step.clauses[:2], before.eggs[seat], min(before.scores[seat], 2)))
    if step.draws and (spare := sum(before.pile) - len(step.draws)) <= 1:
        unlucky = step.draws.count("unlucky"), UNLUCKY in before.face_down, before.pile[UNLUCKY]
        marks.add(("pile", before.phase, max(spare, -2), unlucky, any(before.out)))
    if not is_in_a_round(after):
        top, second = sorted(after.scores, reverse=True)[:2]
        leader, height = after.scores.index(top), max(-2, min(top - target(rules), 2))
        marks.add(("rainbows", step.clauses[:2], before.eggs.count(RAINBOW)))
        if height >= 0 or before.overtime:
            result = after.phase, before.overtime
            marks.add(("lead", result, height, min(top - second, 3), after.scores.count(top)))
            marks.add(("leader", result, leader == seat, leader == before.hammer, leader))
    return marks


class Aim(NamedTuple):
    """For one round."""

    tactics: Callable[[], Iterable[Tactic]]
    miss: Callable[[Steps], float]  # given the rest of the round. 0 meets the aim.
    choices: int = 1  # so many ways that meet it are compared for novelty
    tries: int = 24


def unless_it_goes_on(steps: Steps) -> float:
    return 0 if steps[-1].after.phase == DEALING else _ENDS_THE_GAME


class Steering:
    """One game. `play` follows a series of aims, which the other methods give.

    Rounds that apply a clause in `avoided` are shunned, since the engine would fail there.
    """

    def __init__(
        self,
        game: Script,
        features: Features,
        random: Random,
        novelty: Novelty,
        avoided: Collection[str] = (),
    ) -> None:
        self.game, self.rules, self.random = game, game.opening.rules, random
        self.players, self.target = self.rules.players, target(self.rules)
        self.state = game.steps[-1].after  # with the moves that are still unsent
        self.depth = Depth().follow(game.steps)
        self.has_met_its_aim = False  # in the last round
        self._features, self._novelty, self._avoided = features, novelty, frozenset(avoided)
        self._shuffles = any_shuffle(random), any_shuffle(random)
        self._unsent: list[Move | Exchange] = []
        self._overtime_rounds = 0  # that are complete
        self._is_cut_off = False

    @property
    def has_ended(self) -> bool:
        return self._is_cut_off or not (self.state.phase == DEALING or is_in_a_round(self.state))

    def play(self, aims: Iterable[Aim]) -> Stretches:
        for aim in aims:
            if self.has_ended:
                break
            was_overtime = self.state.overtime
            yield from self._round(aim)
            self._overtime_rounds += was_overtime
        yield from self._send()

    def _round(self, aim: Aim) -> Stretches:
        if self._features.deals and self.state.phase == DEALING:
            if self._may_run_dry():
                self._is_cut_off = True
                return
            self._unsent.append(_DEAL)
            yield from self._send()
        tactic: Tactic | None = None
        while not self.has_ended:
            if (chosen := self._choose(aim, tactic)) is None:
                self._is_cut_off = True
                return
            tactic, steps = chosen
            draws = [at for at, step in enumerate(steps) if step.draws and self._features.deals]
            self.has_met_its_aim = not draws and aim.miss(steps) == 0
            steps = steps[: draws[0] + 1] if draws else steps
            self._unsent += steps
            self.state = steps[-1].after
            # The end of a round can wait for the next deal, unless the engine makes that itself.
            if draws or not self._features.deals or self._features.auto_deal:
                yield from self._send()
            if not draws:
                return

    def _send(self) -> Stretches:
        stretch, self._unsent, reshuffles = self._unsent, [], self.depth.reshuffles
        yield stretch
        self.state = self.game.steps[-1].after
        if self.depth.follow(self.game.steps).reshuffles > reshuffles:
            self._shuffles = self._shuffles[1], any_shuffle(self.random)

    def _may_run_dry(self) -> bool:
        if sum(self.state.pile) + sum(self.state.used) > self.players + 1:
            return False
        table = Table(self.game.opening, self.state)
        return is_unsettled(take(table, _DEAL, stacked_dealer(())), self.rules)

    def _choose(self, aim: Aim, earlier: Tactic | None) -> tuple[Tactic, Steps] | None:
        """After a swap, the tactic that led to it is tried first, and kept if it still serves."""

        def miss(steps: Steps) -> float:
            fails = self._avoided and any(self._avoided.intersection(s.clauses) for s in steps)
            return aim.miss(steps) + (_FAILS if fails else 0)

        tactics = chain([earlier], aim.tactics()) if earlier else aim.tactics()
        choices, tries = 1 if earlier else aim.choices, aim.tries * (3 if self._avoided else 1)
        ways = nearest_ways(tactics, self._try, miss, self.random, enough=choices, tries=tries)
        if choices == 1 or not ways:
            return ways[0] if ways else None
        marked = [(way, self._marks(way[1])) for way in ways[:choices]]
        way, marks = max(
            marked, key=lambda each: self._novelty.of(each[1]) / (len(each[0][1]) + 20)
        )
        self._novelty.note(marks)
        return way

    def _try(self, tactic: Tactic) -> Steps | None:
        """The rest of the round, on the model."""
        table, steps = Table(self.game.opening, self.state), list[Exchange]()
        player = Tactician(table, tactic, self._shuffles, self.random)
        dealer = fair_dealer(self.random) if self._features.deals else player.deal
        while not steps or is_in_a_round(table.state):
            move = next(filter(table.allows, player.choices(table)))
            steps.append(accepted(table.play(move, dealer)))
        return None if is_unsettled(steps[-1], self.rules) else steps

    def _marks(self, steps: Steps) -> Marks:
        marks: Marks = defaultdict(set)
        met = self._novelty.seen[_READINGS]
        for step in steps:
            happened = marks_of(step, self.rules)
            marks[_READINGS] |= readings_in_play(self.game.opening, step, happened, met)
            for setting in self.depth.settings(step.before, self.rules):
                marks[setting] |= happened
        return marks

    # The aims.

    def wander(self, rounds: int, may_end: bool = False) -> Iterator[Aim]:
        """Rounds of any kind."""
        miss = (lambda _: 0) if may_end else unless_it_goes_on
        return repeat(Aim(lambda: players.varied(self.players, self.random), miss, 3), rounds)

    def crowd(self) -> Iterator[Aim]:
        """A round in which several seats swap or go out."""
        yield Aim(lambda: players.crowding(self.players, self.random), unless_it_goes_on, 3)

    def stall(self) -> Iterator[Aim]:
        """A round with as many moves as a round can have."""
        yield Aim(lambda: [players.stalling(self.players)], lambda _: 0)

    def hurry(self, piles: int) -> Iterator[Aim]:
        """Draw so many piles in the fewest requests: each round ends at once, by a right guess."""
        aim = Aim(lambda: [[Manner("any", RIGHT)] * self.players], lambda _: 0)
        while self.depth.reshuffles + (sum(self.state.pile) <= 1) < piles:
            yield aim

    def idle(self, rounds: int) -> Iterator[Aim]:
        """Short rounds that keep the scores low."""

        def miss(steps: Steps) -> float:
            ceiling = max(*self.state.scores, self.target - 2)
            return unless_it_goes_on(steps) + max(max(steps[-1].after.scores) - ceiling, 0)

        aim = Aim(lambda: players.idling(self.state, self.target, self.random), miss)
        return repeat(aim, rounds)

    def drain(self, piles: int) -> Iterator[Aim]:
        """Draw every card of so many piles, and let each but the last run out in a new way.

        Drawing the last one is what tests the reshuffle before it.
        """
        running_out = Aim(lambda: players.draining(self.players, self.random), unless_it_goes_on, 6)
        for _ in range(piles * (sum(self.rules.deck) // self.players + 2)):
            if self.depth.reshuffles >= piles:
                return
            is_last = self.depth.reshuffles == piles - 1
            if is_last or sum(self.state.pile) > 2 * self.players:
                yield from self.idle(1)
            else:
                yield running_out

    def climb(self, sprint: bool) -> Iterator[Aim]:
        """Two seats or more to a point or two short of the target.

        A sprint is shorter, but spends the rainbows.
        """
        runners = min(self.players, self.random.choice((2, 2, 3, 3, 4, self.players)))
        short_by = [1, *self.random.choices((1, 2), (4, 1), k=runners - 1)]
        seats = self.random.sample(range(self.players), runners)
        goals = {seat: self.target - short for seat, short in zip(seats, short_by, strict=True)}

        def miss(steps: Steps) -> float:
            after = steps[-1].after
            far = distance(after.scores, goals) + self.target * (max(after.scores) >= self.target)
            return unless_it_goes_on(steps) + (far + len(steps) / 20 if far else 0)

        for _ in range(2 * self.target):
            if all(self.state.scores[seat] >= goal for seat, goal in goals.items()):
                return
            is_near = max(self.state.scores) + self.rules.guess_reward >= self.target
            yield Aim(lambda: self.towards(goals, sprint), miss, tries=8 if is_near else 3)

    def finish(self, overtime_rounds: int, slump: bool = False) -> Iterator[Aim]:
        """End the game in the given round of overtime, or with no overtime if that is 0.

        In a slump, the leaders of the overtime are to stay below the target.
        """

        def miss(steps: Steps) -> float:
            in_overtime, after = self.state.overtime, steps[-1].after
            top, second = sorted(after.scores, reverse=True)[:2]
            too_high = max(top + 1 - self.target, 0) if slump and in_overtime else 0
            if self._overtime_rounds + in_overtime >= overtime_rounds:
                is_won = after.phase == OVER and not too_high
                return 0 if is_won else 1 + too_high + unless_it_goes_on(steps)
            if in_overtime:
                return too_high + unless_it_goes_on(steps)
            from_a_tie = 1 + abs(self.target - 1 - second) + unless_it_goes_on(steps)
            return 0 if "tie" in steps[-1].clauses else from_a_tie

        def tactics() -> Iterable[Tactic]:
            choices = players.slumping if slump and self.state.overtime else players.closing
            return choices(self.state, self.random)

        for number in range(overtime_rounds + _MOST_ROUNDS):
            slump = slump and number < overtime_rounds + _ROUNDS_TO_SLUMP
            is_passing = self.state.overtime and 4 <= self._overtime_rounds < overtime_rounds - 1
            yield Aim(tactics, miss, 1 if is_passing else 4)

    def towards(self, goals: dict[int, int], sprint: bool = False) -> Iterator[Tactic]:
        """Tactics that may bring these seats nearer to these scores."""
        scores, calm = self.state.scores, self.target - 2
        gaps = [goals.get(seat, min(score, calm)) - score for seat, score in enumerate(scores)]
        behind = [seat for seat, gap in enumerate(gaps) if gap > 0]
        yield from players.climbing(self.players, behind, sprint)
        habits = (RIGHT if gap > 0 else WRONG if gap < 0 else AGREES for gap in gaps)
        yield [Manner("unpaid", habit) for habit in habits]
        yield from players.closing(self.state, self.random)


def distance(scores: Sequence[int], goals: dict[int, int]) -> int:
    return sum(abs(goal - scores[seat]) for seat, goal in goals.items())
