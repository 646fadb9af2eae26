"""Which games of a log fit on a page, chosen in bounded memory while the log is judged."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from zadan.records.judged import Judged
from zadan.records.source import GameLabel

MOST_GAMES = 200
MOST_LINES = 10_000


@dataclass
class ShownGame:
    label: GameLabel
    lines: deque[Judged] = field(default_factory=lambda: deque(maxlen=MOST_LINES))  # its last

    @property
    def is_whole(self) -> bool:
        return self.lines[0].move is None


def games_to_show(lines: Iterable[Judged]) -> list[ShownGame]:
    """The faulty games, and then the first of the rest."""
    faulty: list[ShownGame] = []
    first: dict[GameLabel, ShownGame] = {}
    # Any later game may yet turn out faulty, so those that moved last are kept too.
    recent: dict[GameLabel, ShownGame] = {}
    recent_lines = 0
    for seen, line in enumerate(lines, 1):
        if line.move is None and len(first) < MOST_GAMES and seen <= MOST_LINES:
            first[line.game] = ShownGame(line.game)
        if game := first.get(line.game):
            game.lines.append(line)
        else:
            game = recent[line.game] = recent.pop(line.game, ShownGame(line.game))
            recent_lines += len(game.lines) < MOST_LINES
            game.lines.append(line)
            while recent_lines > 2 * MOST_LINES:
                recent_lines -= len(recent.pop(next(iter(recent))).lines)
        if line.fault:
            faulty = _fitting([*faulty, game])
    return _fitting([*faulty, *(game for game in first.values() if not game.lines[-1].fault)])


def _fitting(games: list[ShownGame]) -> list[ShownGame]:
    fitting, room = [], MOST_LINES
    for game in games:
        if len(game.lines) <= room:
            fitting.append(game)
            room -= len(game.lines)
    return fitting[:MOST_GAMES]
