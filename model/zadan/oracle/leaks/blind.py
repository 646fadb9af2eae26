"""Blind games: every move is chosen without a look at any card, and the cards are fair.

The other games of a run are steered, so their moves give cards away: a seat guesses when it will be
right. An honest view that shows the moves would then seem to leak. In a blind game it cannot.

One seat is watched. It swaps often and then guesses, so that it has a hidden card even when it is
out. In some games it tries illegal moves, to hear them refused.
"""

from collections.abc import Hashable, Iterator, Sequence
from random import Random

from zadan.game.move import Move, move_of
from zadan.game.table import Table, fair_dealer
from zadan.game.words import CARDS
from zadan.oracle.protocol import Features
from zadan.oracle.script import (
    Exchange,
    Junk,
    Script,
    as_numbers,
    has_ended,
    is_in_a_round,
    is_unsettled,
    take,
)
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.seats import right_of

LONGEST_GAME = 300  # steps: enough for a few reshuffles
_JUNK = (("pass", None), ("propose", "dragon"), ("guess", "dragon"), ("guess", None))


class BlindPlayer:
    def __init__(self, seat: int, features: Features, random: Random, tries_refusals: bool) -> None:
        self._seat, self._features, self._random = seat, features, random
        self._tries_refusals = tries_refusals
        self._tried: set[Hashable] = set()  # the kinds of refusal, since the seat last drew
        # Wrong guesses keep the scores low, so some games go through the pile several times.
        self._weights = {"swap": random.choice((0.5, 2)), "guess": random.choice((0.2, 2))}

    def moves(self, game: Script) -> Iterator[Sequence[Move | Exchange]]:
        while len(game.steps) < LONGEST_GAME:
            last = game.steps[-1]
            table = Table(game.opening, last.after)
            if has_ended(table.state):
                return
            if last.draws and last.move and last.move.seat in (self._seat, None):
                self._tried.clear()
            illegal, move = [*self._illegal_moves(table)], self._legal_move(table)
            if self._features.deals:
                yield [*illegal, move]
                continue
            step = take(table, move, fair_dealer(self._random))
            if is_unsettled(step, table.rules):
                return
            yield [*illegal, step]

    def _legal_move(self, table: Table) -> Move:
        legal = table.legal_moves()
        kinds = sorted({move.kind for move in legal})
        weights = self._weights
        if table.state.turn == self._seat:
            weights = {"guess": 3} if table.state.swapped[self._seat] else {"swap": 4}
        elif table.state.hammer == self._seat:
            # If the last seat to answer swaps, the watched one moves next and the round goes on.
            is_last = right_of(table.rules, table.state.turn) == self._seat
            weights = {"swap": 5 if is_last else 0.3, "guess": 0.3}
        [kind] = self._random.choices(kinds, [weights.get(kind, 1) for kind in kinds])
        return self._random.choice([move for move in legal if move.kind == kind])

    def _illegal_moves(self, table: Table) -> Iterator[Move]:
        """Junk comes first: its answer may have no views, and then the next one has."""
        if not (self._tries_refusals and is_in_a_round(table.state)):
            return
        seat, random = self._seat, self._random
        tries: list[Move] = []
        if self._features.any_move and table.state.turn == seat:
            kind, egg = random.choice(_JUNK)
            tries.append(Junk(kind, seat, egg))
        tries += [move_of(kind, seat) for kind in ("agree", "swap")]
        eggs = random.sample(CARDS, len(CARDS))
        tries += [move_of(kind, seat, egg) for kind in ("propose", "guess") for egg in eggs]
        for move in tries:
            forbidden_by = refusal(table.state, table.rules, *as_numbers(move))
            key = forbidden_by, move.kind, isinstance(move, Junk)
            if forbidden_by != clause.NONE and key not in self._tried:
                self._tried.add(key)
                yield move
