"""The test of the shuffle, for an engine that deals. `zadan.fairness` has the statistics."""

from collections.abc import Iterable

from zadan.fairness import Fairness, ShuffleAudit
from zadan.oracle.judge import Fault, Finding
from zadan.oracle.script import GameLog, Script

FAIR_SHUFFLE = "a fair shuffle"  # what such a failure expected

_GAMES_KEPT = 5_000  # to show a bias with
_FEWEST_SHOWN = 8


class ShuffleTest:
    """It takes the games in the order of their headers, as `replay --fairness` would.

    The audit's bound on false alarms holds however often it is asked for a verdict.
    """

    def __init__(self) -> None:
        self._audit = ShuffleAudit()
        self._games: list[GameLog] = []

    def see(self, game: Script) -> None:
        _audit_games(self._audit, [game])
        if len(self._games) < _GAMES_KEPT and game.steps:
            accepted = [step for step in game.steps if step.outcome == "accepted"]
            self._games.append(Script(game.opening, accepted).log())

    def verdict(self) -> Fairness:
        return self._audit.verdict()

    def bias(self, fairness: Fairness) -> Finding:
        """With the first few games that are enough to show it."""
        audit, shown = ShuffleAudit(), 0
        while shown < len(self._games) and not (shown and audit.verdict().biased):
            more = self._games[shown : shown + max(_FEWEST_SHOWN, shown // 4)]
            _audit_games(audit, (game.script() for game in more))
            shown += len(more)
        message = "\n".join(line.strip() for line in fairness.lines())
        fault = Fault("draw", message, frozenset({"shuffle"}), FAIR_SHUFFLE, fairness.to_json())
        return Finding(fault, [game.script() for game in self._games[:shown]], needs_whole_run=True)


def _audit_games(audit: ShuffleAudit, games: Iterable[Script]) -> None:
    for game in games:
        watch = audit.watch(game.opening)
        for step in game.steps:
            if step.draws and step.outcome == "accepted":
                watch.see(step.as_played())
