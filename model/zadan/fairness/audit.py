"""Following games draw by draw, and counting what came against what the pile made likely."""

from collections.abc import Iterator
from math import exp, log
from operator import add, sub

from zadan.fairness.e_values import Cell, log_e_value, log_gain, log_mean
from zadan.fairness.piles import DrawnPile, PileIndex
from zadan.fairness.results import FALSE_ALARMS, Bias, Fairness
from zadan.fairness.suspicions import SUSPICIONS, Forecast, Suspicion
from zadan.game.opening import Opening
from zadan.game.table import Played, advance
from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.rules.pieces import KINDS, UNLUCKY
from zadan.rules.state import State


class ShuffleAudit:
    """Games may be interleaved. Its memory is bounded, however many there are."""

    def __init__(self) -> None:
        self.games = self.draws = self.games_cut_short = 0
        self.index = PileIndex()
        self.latest = bytearray()  # the pile that was last drawn from, in any game
        self.tallies = [_Tally(each) for each in SUSPICIONS]

    def watch(self, opening: Opening) -> "DrawWatch":
        return DrawWatch(self, opening)

    def verdict(self) -> Fairness:
        logs = {each: each.evidence() for each in self.tallies}
        p = exp(-max(log_mean([*logs.values()]), 0))
        # Those that would be enough alone, as one is if their mean is. Of a kind, the strongest.
        strong = sorted(
            (each for each in logs if logs[each] >= -log(FALSE_ALARMS)), key=logs.__getitem__
        )
        by_id = {each.suspicion.id: each for each in strong}
        shown = sorted(by_id.values(), key=self.tallies.index) if p <= FALSE_ALARMS else ()
        biases = tuple(each.worst() for each in shown)
        return Fairness(p, self.draws, self.games, self.games_cut_short, biases)


class DrawWatch:
    """One game of an audit."""

    def __init__(self, audit: ShuffleAudit, opening: Opening) -> None:
        self.audit, self.rules = audit, opening.rules
        self.pile: DrawnPile | None = None
        self.discards: list[list[int]] = []  # since the last shuffle: counts by kind, by round
        self.is_lost = False

    def lose_track(self) -> None:
        """After a card that nobody noted, the odds are unknown."""
        self.audit.games_cut_short += not self.is_lost
        self.is_lost = True

    def see(self, played: Played) -> None:
        if self.is_lost or not played.draws:
            return
        if played.move.kind == "deal":
            self._note_discards(played.before.used)
        cards = map(CARDS.index, played.draws)
        after = clone(played.before)
        advance(after, self.rules, played.move, lambda state: self._draw(state, next(cards)))
        self._pile_of(after)

    def _draw(self, state: State, card: int) -> int:
        audit, pile, size = self.audit, self._pile_of(state), sum(state.pile)
        audit.index.match(pile)
        audit.draws += 1
        if max(state.pile) < size:  # a forced card says nothing
            odds = [count / size for count in state.pile]
            for tally in audit.tallies:
                tally.count(tally.suspicion.forecast(pile, state.turn), odds, card)
        pile.draw(card)
        audit.latest = pile.drawn
        return card

    def _pile_of(self, state: State) -> DrawnPile:
        """A pile that has other cards than were left in it has been reshuffled."""
        size = sum(state.pile)
        if self.pile is None:
            self.audit.games += 1
            self.pile = DrawnPile(size, bytes(self.audit.latest), None)
        elif size != self.pile.size - len(self.pile.drawn):
            self._note_discards(state.pile)
            self.pile, self.discards = DrawnPile(size, bytes(self.pile.drawn), self.discards), []
        return self.pile

    def _note_discards(self, counts: list[int]) -> None:
        new = [*counts[:UNLUCKY], 0]
        for earlier in self.discards:
            new = [*map(sub, new, earlier)]
        if max(new) > 0:
            self.discards.append(new)


class _Tally:
    """One suspicion's table. A row has a cell for each kind, or one for hits and one for misses."""

    def __init__(self, suspicion: Suspicion) -> None:
        self.suspicion = suspicion
        self.rows: dict[tuple[int | str, ...], tuple[list[int], list[float]]] = {}

    def count(self, forecast: Forecast, odds: list[float], card: int) -> None:
        if forecast is None:
            return
        circumstances, foreseen = forecast
        column = card
        if foreseen is not None:
            hit = sum([odds[each] for each in foreseen])
            odds, column = [hit, 1 - hit], card not in foreseen
        if circumstances not in self.rows:
            self.rows[circumstances] = [0] * len(odds), [0.0] * len(odds)
        observed, expected = self.rows[circumstances]
        observed[column] += 1
        expected[:] = map(add, expected, odds)

    def evidence(self) -> float:
        """The log of an e-value. Too few hits are no sign of the fault, and less is always safe."""
        evidence = log_e_value([cell for _, _, cell in self.cells()])
        hits = [(seen[0], due[0]) for seen, due in self.rows.values() if len(seen) < KINDS]
        return min(evidence, 0) if hits and sum(seen - due for seen, due in hits) < 0 else evidence

    def cells(self) -> Iterator[tuple[tuple[int | str, ...], int, Cell]]:
        for circumstances, row in self.rows.items():
            for column, cell in enumerate(zip(*row, strict=True)):
                yield circumstances, column, cell

    def worst(self) -> Bias:
        circumstances, column, _ = max(self.cells(), key=lambda each: log_gain(each[2]))
        observed, expected = self.rows[circumstances]
        column = column if len(observed) == KINDS else 0
        figure = self.suspicion.figure.format(*circumstances, card=CARDS[column])
        counts = observed[column], sum(observed), expected[column]
        return Bias(self.suspicion.id, self.suspicion.fault, figure, *counts)
