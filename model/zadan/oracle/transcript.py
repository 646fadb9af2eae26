"""Several games, and the order in which their requests went to one engine."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from zadan.game.lines import Line, Record
from zadan.oracle.script import Exchange, Script


class Transcript(NamedTuple):
    games: Sequence[Script]  # the one that fails comes last
    order: Sequence[int]  # for each request, the place of its game in `games`

    @staticmethod
    def in_turn(games: Sequence[Script]) -> "Transcript":
        return Transcript(games, [at for at, game in enumerate(games) for _ in game.steps])

    @property
    def is_interleaved(self) -> bool:
        changes = sum(one != other for one, other in zip(self.order, self.order[1:], strict=False))
        return changes >= len(self.games)

    def only(self, kept: Collection[int]) -> "Transcript":
        places = {old: new for new, old in enumerate(sorted(kept))}
        order = [places[at] for at in self.order if at in places]
        return Transcript([self.games[at] for at in places], order)

    def then(self, games: Sequence[Script]) -> "Transcript":
        more = (len(self.games) + at for at in Transcript.in_turn(games).order)
        return Transcript([*self.games, *games], [*self.order, *more])

    def with_game(self, at: int, game: Script, *, keeps_its_end: bool = True) -> "Transcript":
        """An edited game takes the turns of the old one: the last of them, or else the first."""
        turns = [place for place, each in enumerate(self.order) if each == at]
        spare = len(turns) - len(game.steps)
        counts = Counter(turns)
        if spare < 0:
            counts[turns[0]] -= spare
        else:
            counts.subtract(turns[1 : 1 + spare] if keeps_its_end else turns[len(game.steps) :])
        order = [each for place, each in enumerate(self.order) for _ in range(counts.get(place, 1))]
        return Transcript([*self.games[:at], game, *self.games[at + 1 :]], order)

    def steps(self) -> Iterator[tuple[Script, Exchange]]:
        left = [iter(game.steps) for game in self.games]
        return ((self.games[at], next(left[at])) for at in self.order)

    def named(self, lines: Sequence[Line]) -> Record:
        """A line for each step, now with its `game` if there is more than one table."""
        if len({game.table for game in self.games}) == 1:
            return list(lines)
        record = []
        for (game, _), line in zip(self.steps(), lines, strict=True):
            state = {"state": line["state"]} if "state" in line else {}
            record.append({key: line[key] for key in line if key != "state"})
            record[-1] |= {"game": game.table, **state}
        return record
