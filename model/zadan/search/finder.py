"""Finding a small game that reaches a goal: biased play, then edits and other endings."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from random import Random
from typing import Generic

from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.rules.finish import target
from zadan.search.players import Player, Wanderer
from zadan.search.shrink import Budget, shrink
from zadan.search.traces import DeadEnd, Draft, G, Playthrough, replay

_SETTING_UP = 3  # what starting a game costs, in moves
_IMPROVEMENTS = 4


def random_opening(players: int, profile: Profile, random: Random, *, scores: bool) -> Opening:
    """With `scores`, usually near the target, where the rules of the finish soon come into play."""
    opening = Opening(players, profile, random.randrange(players))
    top = target(opening.rules) - 1
    if not scores or random.random() < 0.3 or top < 0:
        return opening
    lowest = max(random.choice((0, top - 2, top - 1, top, top)), 0)
    runners = random.sample(range(players), random.choice((2, players)))
    points = (random.randint(lowest, top) * (seat in runners) for seat in range(players))
    return replace(opening, scores=tuple(points))


@dataclass
class Finder(Generic[G]):
    goal: Callable[[Opening], G]
    size: Callable[[Playthrough[G]], tuple[int, ...]]
    edits: Callable[[Playthrough[G]], Iterable[Draft]]
    wildness: float = 0  # see `Wanderer`
    random: Random = field(default_factory=lambda: Random(0))

    def sample(
        self,
        start: Callable[[], Draft],
        lengths: Sequence[int],
        moves: int,
        player: Callable[[], Player] | None = None,
    ) -> Playthrough[G] | None:
        """Play on from one start after another, each to one of the lengths, for so many moves."""
        while moves > 0:
            moves -= _SETTING_UP
            with suppress(DeadEnd):
                game = replay(start(), self.goal)
                chosen = player() if player else Wanderer(self.random, self.wildness)
                try:
                    play_on(game, chosen, self.random.choice(lengths))
                finally:
                    moves -= len(game.moves)
                if game.goal.is_reached:
                    return game
        return None

    def shrunk(self, game: Playthrough[G], moves: int) -> Playthrough[G]:
        budget = Budget(moves)

        def attempt(draft: Draft) -> Playthrough[G] | None:
            budget.spend(len(draft.intents) + _SETTING_UP)
            with suppress(DeadEnd):
                edited = replay(draft, self.goal)
                return edited if edited.goal.is_reached else None
            return None

        return shrink(game, self.edits, attempt, self.size, budget)

    def smallest(
        self, game: Playthrough[G], start: Callable[[], Draft], moves: int
    ) -> Playthrough[G]:
        """Edits stay near one game, so shorter ones are sought too: new, or with another ending."""
        best = self.shrunk(game, moves // 2)

        def another_start() -> Draft:
            if self.random.random() < 0.5:
                return start()
            opening, intents = best.draft()
            return Draft(opening, intents[: self.random.randrange(len(intents))])

        for _ in range(_IMPROVEMENTS):
            length = len(best.moves) - 1
            effort = min(2_000 * length, moves // 4)
            found = self.sample(another_start, (length,), effort)
            if found is None:
                break
            best = min(best, self.shrunk(found, effort), key=self.size)
        return best


def play_on(game: Playthrough[G], player: Player, length: int) -> None:
    """Until the game reaches its goal, has so many moves, or has none left to make."""
    while len(game.moves) < length and not game.goal.is_reached:
        if not game.play_first(player.choices(game.table), player.deal):
            return
