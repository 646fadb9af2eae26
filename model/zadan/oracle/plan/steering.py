"""Steering a game: try several rounds on the model, and keep the one that serves best."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from random import Random

from zadan.game.opening import Opening
from zadan.game.table import Dealer, Table
from zadan.oracle.plan.novelty import Novelty, Situations
from zadan.oracle.plan.situations import Lens, at_the_finish, at_the_pile, in_play
from zadan.oracle.script import Exchange, Script, header_step, is_unsettled, take
from zadan.rules.finish import target
from zadan.rules.pieces import DEALING, OVER, PROPOSING, RESPONDING
from zadan.search import players
from zadan.search.players import Tactic, Tactician, any_shuffle

Exchanges = Sequence[Exchange]
# For each round, a way to choose the rest of it from wherever the table then stands.
Aim = Iterator[Callable[[], Exchanges]]

# An aim may be out of reach, so each search gives up in the end.
_MOST_ROUNDS = 30
_MOST_TRIES = 24


class Steering:
    """One game. Each method that returns an `Aim` steers it, a round at a time.

    Fields are replaced and never changed, so `copy` forks the game.
    """

    def __init__(self, opening: Opening, novelty: Novelty, random: Random) -> None:
        self.table = Table(opening)
        self.script = Script(opening, [header_step(self.table)])
        self.novelty = novelty
        self.random = random
        self.players = opening.players
        self.target = target(opening.rules)
        self.shuffles = any_shuffle(random), any_shuffle(random)
        self.reshuffles = 0
        self.overtime_rounds = 0
        self.ended = False

    def pursue(self, *aims: Aim) -> None:
        """Play the rounds as they are chosen, cards and all."""
        for choose in chain(*aims):
            self.note_round(choose())

    def note_round(self, steps: Exchanges) -> None:
        self.ended = not steps or not _goes_on(steps)
        if not steps:
            return
        self.script = Script(self.script.opening, [*self.script.steps, *steps])
        self.overtime_rounds += steps[0].before.overtime
        self.table = self.table.at(steps[-1].after)
        if any("reshuffle" in step.clauses for step in steps):
            self.reshuffles += 1
            self.shuffles = self.shuffles[1], any_shuffle(self.random)

    def wander(self, rounds: int, may_end: bool = False) -> Aim:
        """Rounds of the kinds that have been seen least."""

        def choose() -> Exchanges:
            tries = self._rounds(players.varied(self.players, self.random))
            return self._newest(in_play, _some(tries, 4, lambda steps: may_end or _goes_on(steps)))

        return repeat(choose, rounds)

    def swap_around(self) -> Aim:
        """A round that leaves several cards face down."""

        def choose() -> Exchanges:
            tries = self._rounds(players.swapping(self.players, self.random))
            return self._newest(in_play, _some(tries, 2, _goes_on))

        yield choose

    def stall(self) -> Aim:
        """A round with as many moves as a round can have."""
        yield lambda: next(self._rounds([players.stalling(self.players)]), [])

    def idle(self, rounds: int) -> Aim:
        """Short rounds that keep the scores low."""

        def is_calm(steps: Exchanges) -> bool:
            ceiling = max(*steps[0].before.scores, self.target - 2)
            return _goes_on(steps) and max(steps[-1].after.scores) <= ceiling

        def choose() -> Exchanges:
            tries = self._rounds(players.idling(self.table.state, self.target, self.random))
            return next(iter(_some(tries, 1, is_calm)), [])

        return repeat(choose, rounds)

    def drain(self, piles: int) -> Aim:
        """Draw every card of so many piles, and let each but the last run out in a new way.

        Drawing the last one is what tests the reshuffle before it.
        """

        def choose() -> Exchanges:
            tries = self._rounds(players.draining(self.players, self.random))
            return self._newest(at_the_pile, _some(tries, 6, _goes_on))

        for _ in range(piles * _MOST_ROUNDS):
            if self.ended or self.reshuffles >= piles:
                return
            if sum(self.table.state.pile) > 2 * self.players or self.reshuffles == piles - 1:
                yield from self.idle(1)
            else:
                yield choose

    def climb(self, sprint: bool) -> Aim:
        """Two seats or more to a point or two short of the target.

        A sprint is shorter, but spends the rainbows.
        """
        runners = min(self.players, self.random.choice((2, 2, 3, 3, 4, self.players)))
        short_by = [1, *self.random.choices((1, 2), (4, 1), k=runners - 1)]
        seats = self.random.sample(range(self.players), runners)
        goals = {seat: self.target - short for seat, short in zip(seats, short_by, strict=True)}

        def distance(scores: Sequence[int]) -> int:
            return sum(abs(goal - scores[seat]) for seat, goal in goals.items())

        def pace(steps: Exchanges) -> tuple[bool, float]:
            gain = distance(steps[0].before.scores) - distance(steps[-1].after.scores)
            return _goes_on(steps) and not steps[-1].after.overtime, gain / len(steps)

        def behind() -> list[int]:
            return [seat for seat, goal in goals.items() if self.table.state.scores[seat] < goal]

        def choose() -> Exchanges:
            return max(self._rounds(self._climbing(behind(), sprint)), key=pace, default=[])

        for _ in range(2 * self.target):
            if behind():
                yield choose

    def finish(self, overtime_rounds: int, slump: bool = False) -> Aim:
        """End the game in the given round of overtime, or with no overtime if that is 0.

        In a slump, the leaders of the overtime are to stay below the target.
        """

        def suits(steps: Exchanges) -> bool:
            in_overtime, after = self.table.state.overtime, steps[-1].after
            if slump and in_overtime and max(after.scores) >= self.target:
                return False
            if self.overtime_rounds + in_overtime >= overtime_rounds:
                return after.phase == OVER
            return _goes_on(steps) if in_overtime else "tie" in steps[-1].clauses

        def choose() -> Exchanges:
            state = self.table.state
            choices = players.slumping if slump and state.overtime else players.closing
            tries = self._rounds(choices(state, self.random))
            is_passing = state.overtime and 2 <= self.overtime_rounds < overtime_rounds - 1
            return self._newest(at_the_finish, _some(tries, 2 if is_passing else 6, suits))

        return repeat(choose, overtime_rounds + _MOST_ROUNDS)

    def _climbing(self, behind: Sequence[int], sprint: bool) -> Iterable[Tactic]:
        return players.climbing(self.players, behind, sprint)

    def _dealer(self, player: Tactician) -> Dealer:
        return player.deal

    def _rounds(self, choices: Iterable[Tactic]) -> Iterator[Exchanges]:
        for tactic in islice(choices, 0 if self.ended else _MOST_TRIES):
            if steps := self._round(tactic):
                yield steps

    def _round(self, tactic: Tactic) -> Exchanges:
        table, steps = self.table.copy(), list[Exchange]()
        player = Tactician(table, tactic, self.shuffles, self.random)
        dealer = self._dealer(player)
        while not steps or table.state.phase in (PROPOSING, RESPONDING):
            step = take(table, next(filter(table.allows, player.choices(table))), dealer)
            if is_unsettled(step, table.rules):
                break
            steps.append(step)
        return steps

    def _newest(self, lens: Lens, rounds: Sequence[Exchanges]) -> Exchanges:
        # A slip may show only at one size of table, or only so far into a game.
        settings = (
            None,
            ("players", self.players),
            ("reshuffles", min(self.reshuffles, 3)),
            ("overtime rounds", min(self.overtime_rounds, 3)),
        )
        seen: list[Situations] = [
            {(each, setting) for each in lens(steps, self.table.rules) for setting in settings}
            for steps in rounds
        ]
        situations, steps = max(
            zip(seen, rounds, strict=True),
            key=lambda pair: self.novelty.of(pair[0]) / (len(pair[1]) + 20),
            default=(set(), []),
        )
        self.novelty.note(situations)
        return steps


def _goes_on(steps: Exchanges) -> bool:
    return steps[-1].after.phase == DEALING


def _some(
    rounds: Iterable[Exchanges], count: int, suits: Callable[[Exchanges], bool]
) -> list[Exchanges]:
    """Up to so many rounds that suit. Failing that, ones after which the game goes on, or any."""
    suitable: list[Exchanges] = []
    others: list[Exchanges] = []
    for steps in rounds:
        (suitable if suits(steps) else others).append(steps)
        if len(suitable) == count:
            break
    return suitable or [steps for steps in others if _goes_on(steps)][:count] or others
