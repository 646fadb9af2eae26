"""Steering a game: try several rounds on the model, and keep the one that serves best."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from random import Random

from zadan.game.opening import Opening
from zadan.game.table import Table
from zadan.oracle.plan.novelty import Novelty, Situations
from zadan.oracle.plan.situations import Lens, at_the_finish, at_the_pile, in_play
from zadan.oracle.script import Exchange, Script, header_step, is_unsettled, take
from zadan.rules.finish import target
from zadan.rules.pieces import DEALING, OVER, PROPOSING, RESPONDING
from zadan.search import tactics
from zadan.search.players import Tactician, any_shuffle
from zadan.search.tactics import Tactic

Exchanges = Sequence[Exchange]

# An aim may be out of reach, so each search gives up in the end.
_MOST_ROUNDS = 30
_MOST_TRIES = 24


class Steering:
    """One game. Each public method plays rounds towards an aim, unless the game has ended.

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

    def wander(self, rounds: int, may_end: bool = False) -> None:
        """Play rounds of the kinds that have been seen least."""
        for _ in range(rounds):
            tries = self._rounds(tactics.varied(self.players, self.random))
            self._play_newest(in_play, _some(tries, 4, lambda steps: may_end or _goes_on(steps)))

    def swap_around(self) -> None:
        """Play a round that leaves several cards face down."""
        tries = self._rounds(tactics.swapping(self.players, self.random))
        self._play_newest(in_play, _some(tries, 2, _goes_on))

    def stall(self) -> None:
        """Play a round with as many moves as a round can have."""
        self._play(next(self._rounds([tactics.stalling(self.players)]), []))

    def idle(self, rounds: int) -> None:
        """Play short rounds that keep the scores low."""

        def is_calm(steps: Exchanges) -> bool:
            ceiling = max(*steps[0].before.scores, self.target - 2)
            return _goes_on(steps) and max(steps[-1].after.scores) <= ceiling

        for _ in range(rounds):
            tries = self._rounds(tactics.idling(self.table.state, self.target, self.random))
            self._play(next(iter(_some(tries, 1, is_calm)), []))

    def drain(self, piles: int) -> None:
        """Draw every card of so many piles, and let each but the last run out in a new way.

        Drawing the last one is what tests the reshuffle before it.
        """
        for _ in range(piles * _MOST_ROUNDS):
            if self.ended or self.reshuffles >= piles:
                return
            if sum(self.table.state.pile) > 2 * self.players or self.reshuffles == piles - 1:
                self.idle(1)
            else:
                tries = self._rounds(tactics.draining(self.players, self.random))
                self._play_newest(at_the_pile, _some(tries, 6, _goes_on))

    def climb(self, goals: Mapping[int, int], sprint: bool) -> None:
        """Bring these seats to these scores. A sprint is shorter, but spends the rainbows."""

        def distance(scores: Sequence[int]) -> int:
            return sum(abs(goal - scores[seat]) for seat, goal in goals.items())

        def pace(steps: Exchanges) -> tuple[bool, float]:
            gain = distance(steps[0].before.scores) - distance(steps[-1].after.scores)
            return _goes_on(steps) and not steps[-1].after.overtime, gain / len(steps)

        for _ in range(2 * self.target):
            scores = self.table.state.scores
            if behind := [seat for seat, goal in goals.items() if scores[seat] < goal]:
                tries = self._rounds(tactics.climbing(self.players, behind, sprint))
                self._play(max(tries, key=pace, default=[]))

    def finish(self, overtime_rounds: int, slump: bool = False) -> None:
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

        for _ in range(overtime_rounds + _MOST_ROUNDS):
            state = self.table.state
            choices = tactics.slumping if slump and state.overtime else tactics.closing
            tries = self._rounds(choices(state, self.random))
            is_passing = state.overtime and 2 <= self.overtime_rounds < overtime_rounds - 1
            self._play_newest(at_the_finish, _some(tries, 2 if is_passing else 6, suits))

    def _rounds(self, choices: Iterable[Tactic]) -> Iterator[Exchanges]:
        for tactic in islice(choices, 0 if self.ended else _MOST_TRIES):
            if steps := self._round(tactic):
                yield steps

    def _round(self, tactic: Tactic) -> Exchanges:
        table, steps = self.table.copy(), list[Exchange]()
        player = Tactician(table, tactic, self.shuffles, self.random)
        while not steps or table.state.phase in (PROPOSING, RESPONDING):
            step = take(table, next(filter(table.allows, player.choices(table))), player.deal)
            if is_unsettled(step, table.rules):
                break
            steps.append(step)
        return steps

    def _play_newest(self, lens: Lens, rounds: Sequence[Exchanges]) -> None:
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
        self._play(steps)

    def _play(self, steps: Exchanges) -> None:
        self.ended = not steps or not _goes_on(steps)
        if not steps:
            return
        self.script = Script(self.script.opening, [*self.script.steps, *steps])
        self.overtime_rounds += self.table.state.overtime
        self.table = self.table.at(steps[-1].after)
        if any("reshuffle" in step.clauses for step in steps):
            self.reshuffles += 1
            self.shuffles = self.shuffles[1], any_shuffle(self.random)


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
