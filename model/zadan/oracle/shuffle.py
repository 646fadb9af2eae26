"""The audit of the shuffle, for an engine that deals."""

from collections import deque
from collections.abc import Iterable, Sequence

from zadan.fairness import Fairness, ShuffleAudit
from zadan.game.table import Played
from zadan.oracle.judge import Fault
from zadan.oracle.script import Script
from zadan.oracle.sitting import Sitting

CLAUSE = "draw"
_GAMES_KEPT = 5_000  # to show a bias with
_FEWEST_SHOWN = 8


class ShuffleWatch:
    """It takes the games in the order of their headers, as `replay --fairness` would."""

    def __init__(self) -> None:
        self._audit = ShuffleAudit()
        self._open: deque[Sitting] = deque()
        self._games: list[Script] = []

    def add(self, sitting: Sitting) -> None:
        while self._open and self._open[0].is_over:
            self._see(self._open.popleft())
        self._open.append(sitting)

    def verdict(self) -> Fairness:
        while self._open:
            self._see(self._open.popleft())
        return self._audit.verdict()

    def bias(self, fairness: Fairness) -> tuple[Fault, Sequence[Script]]:
        """With the first few games that are enough to show it."""
        audit, shown = ShuffleAudit(), 0
        while shown < len(self._games) and not (shown and audit.verdict().biased):
            more = self._games[shown : shown + max(_FEWEST_SHOWN, shown // 4)]
            _audit_games(audit, more)
            shown += len(more)
        message = "\n".join(line.strip() for line in fairness.lines())
        fault = Fault(CLAUSE, message, frozenset({"shuffle"}), "a fair shuffle", fairness.to_json())
        return fault, self._games[:shown]

    def _see(self, sitting: Sitting) -> None:
        game = sitting.script.cut(sitting.right_answers)
        _audit_games(self._audit, [game])
        if len(self._games) < _GAMES_KEPT and game.steps:
            accepted = [step for step in game.steps if step.outcome == "accepted"]
            self._games.append(Script(game.opening, accepted))


def _audit_games(audit: ShuffleAudit, games: Iterable[Script]) -> None:
    for game in games:
        watch = audit.watch(game.opening)
        for move, draws, outcome, clauses, before, after, _ in game.steps:
            if move and draws and outcome == "accepted":
                watch.see(Played(move, draws, clauses, before, after))
