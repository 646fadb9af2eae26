"""Several games, and the order in which their requests went to one engine."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from zadan.oracle.script import Exchange, GameLog, Script


class Transcript(NamedTuple):
    games: Sequence[GameLog]  # the one that fails comes last
    order: Sequence[int]  # for each step, the place of its game in `games`

    @staticmethod
    def in_turn(games: Sequence[GameLog]) -> "Transcript":
        order = [at for at, game in enumerate(games) for _ in range(len(game.moves) + 1)]
        return Transcript(games, order)

    @staticmethod
    def of_history(history: Sequence[GameLog], length: int, start: int = 0) -> "Transcript":
        """`history` has the game of each step. The games come in the order of their last steps."""
        steps = history[start:length]
        counts = Counter(map(id, reversed(steps)))
        places = {key: at for at, key in enumerate(reversed(counts))}
        logs = {id(log): log for log in steps}
        games = [logs[key]._replace(moves=logs[key].moves[: counts[key] - 1]) for key in places]
        return Transcript(games, [places[id(log)] for log in steps])

    @property
    def is_interleaved(self) -> bool:
        changes = sum(one != other for one, other in zip(self.order, self.order[1:], strict=False))
        return changes >= len(self.games)

    def only(self, kept: Collection[int]) -> "Transcript":
        places = {old: new for new, old in enumerate(sorted(kept))}
        order = [places[at] for at in self.order if at in places]
        return Transcript([self.games[at] for at in places], order)

    def with_game(self, at: int, game: GameLog, *, keeps_its_end: bool = True) -> "Transcript":
        """An edited game takes the turns of the old one: the last of them, or else the first."""
        turns = [place for place, each in enumerate(self.order) if each == at]
        length, counts = len(game.moves) + 1, Counter(turns)
        spare = len(turns) - length
        if spare < 0:
            counts[turns[0]] -= spare
        else:
            counts.subtract(turns[1 : 1 + spare] if keeps_its_end else turns[length:])
        order = [each for place, each in enumerate(self.order) for _ in range(counts.get(place, 1))]
        return Transcript([*self.games[:at], game, *self.games[at + 1 :]], order)

    def steps(self) -> Iterator[tuple[Script, Exchange]]:
        """In order, each with its game. Only the games that are open are held as scripts."""
        open_games: dict[int, Script] = {}
        taken = Counter[int]()
        for at in self.order:
            game = open_games.pop(at, None) or self.games[at].script()
            yield game, game.steps[taken[at]]
            taken[at] += 1
            if taken[at] < len(game.steps):
                open_games[at] = game
