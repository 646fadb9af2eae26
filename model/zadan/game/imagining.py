"""Drawing a game that one seat cannot tell from the real one, with its fair odds.

A seat sees every card but some of its own: the egg that it wears, and those that it swapped away
and that nobody turned over. Each came off one *pile*, the cards from one shuffle to the next.
Within a pile the unseen draws are exchangeable, so they are a random sample of the cards that the
seat has not seen come off it.

Piles are not independent. An unseen egg that is on the table at a reshuffle is missing from the new
pile, so what is then drawn is evidence about it. That makes a hidden Markov model, whose state is
the few unseen cards that are held out of a pile. A forward pass weighs each such state exactly, and
keeps one random history for it.

The result is replayed through the rules, and drawn again if the seat would have seen anything else.
So the odds are fair to the cards alone: they read nothing into the other seats' choices.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from math import perm, prod
from random import Random
from typing import NamedTuple

from zadan.errors import RuleError
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.steps import steps_of
from zadan.game.table import Played, Table
from zadan.game.views import View, view_of
from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.rules import clause
from zadan.rules.legal import can_be_worn
from zadan.rules.pieces import DRAW, NO_CARD, SWAP
from zadan.rules.pile import discard_swapped
from zadan.rules.round import take_step
from zadan.rules.state import Rules, State
from zadan.rules.view import shows_egg

MoveWithDraws = tuple[Move, tuple[str, ...]]
Moves = tuple[MoveWithDraws, ...]

_Draw = tuple[int, int]  # the number of a move, and a place among its draws
_Cards = dict[_Draw, int]


@dataclass
class _Pile:
    shuffled: list[int]  # by kind
    held_out: _Cards  # the seat's own cards that were on the table at the shuffle
    drawn: _Cards = field(default_factory=dict)


class _Knowledge(NamedTuple):
    piles: list[_Pile]
    unseen: set[_Draw]
    first: int  # the first move with an unseen draw
    table: Table  # before that move
    views: list[View]  # after it, and after each later one


def imagine(opening: Opening, moves: Moves, seat: int, random: Random) -> tuple[Moves, Table]:
    """The moves with the seat's unseen cards drawn afresh, and the table after them."""
    known = _knowledge(opening, moves, seat)
    while True:  # the real game is always one of the candidates
        cards = _draw_unseen(known, opening.rules, random)
        table, imagined = known.table.copy(), list(moves[: known.first])
        with suppress(RuleError):
            for number, view in enumerate(known.views, known.first):
                move, draws = moves[number]
                draws = tuple(
                    CARDS[cards[number, place]] if (number, place) in cards else card
                    for place, card in enumerate(draws)
                )
                table.play(move, draws)
                imagined.append((move, draws))
                if table.view(seat) != view:
                    break
            else:
                return tuple(imagined), table


def _draw_unseen(known: _Knowledge, rules: Rules, random: Random) -> _Cards:
    """The forward pass. By the cards held out of the next pile: their weight, and one history."""
    eggs = [card for card in range(len(CARDS)) if can_be_worn(rules, card)]
    histories: dict[tuple[int, ...], tuple[int, _Cards]] = {(): (1, {})}
    for pile, following in zip(known.piles, [*known.piles[1:], _Pile([], {})], strict=True):
        held_next = [draw for draw in following.held_out if draw in known.unseen]
        earlier, histories = histories, {}
        for weight, history in earlier.values():
            for ways, drawn in _ways_to_draw(pile, history, held_next, known.unseen, eggs, random):
                longer = history | drawn
                held = tuple(longer[draw] for draw in held_next)
                total, kept = histories.get(held, (0, {}))
                total += weight * ways
                histories[held] = total, longer if random.randrange(total) < weight * ways else kept
    return histories[()][1]


def _ways_to_draw(
    pile: _Pile,
    history: _Cards,
    held_next: list[_Draw],
    unseen: set[_Draw],
    eggs: list[int],
    random: Random,
) -> Iterator[tuple[int, _Cards]]:
    """For each choice of the draws that are held out next: how many shuffles give it, and one."""
    cards = Counter(dict(enumerate(pile.shuffled)))
    for draw in pile.held_out.keys() & unseen:
        cards[pile.held_out[draw]] += 1
        cards[history[draw]] -= 1
    seen = Counter(card for draw, card in pile.drawn.items() if draw not in unseen)
    held = [draw for draw in pile.drawn if draw in held_next]
    others = [draw for draw in pile.drawn if draw in unseen and draw not in held_next]
    for choice in product(eggs, repeat=len(held)):
        taken = seen + Counter(choice)
        spare = [egg for egg in eggs for _ in range(cards[egg] - taken[egg])]
        if all(taken[card] <= cards[card] for card in cards) and len(others) <= len(spare):
            ways = prod(perm(cards[card], taken[card]) for card in cards)
            values = (*choice, *random.sample(spare, len(others)))
            yield (
                ways * perm(len(spare), len(others)),
                dict(zip(held + others, values, strict=True)),
            )


@lru_cache(16)  # a search bot asks again and again
def _knowledge(opening: Opening, moves: Moves, seat: int) -> _Knowledge:
    table = Table(opening)
    tables, played = [table.copy()], []
    for move, draws in moves:
        played.append(table.play(move, draws))
        tables.append(table.copy())
    piles, unseen = _follow_cards(opening, played, seat)
    first = min((number for number, _ in unseen), default=len(moves))
    views = [each.view(seat) for each in tables[first + 1 :]]
    return _Knowledge(piles, unseen, first, tables[first], views)


def _follow_cards(
    opening: Opening, moves: list[Played], seat: int
) -> tuple[list[_Pile], set[_Draw]]:
    """Each pile with what came off it, and the draws that the seat has never been shown."""
    state, rules = opening.state(), opening.rules
    piles, unseen = [_Pile(state.pile, {})], set[_Draw]()
    worn: _Cards = {}
    face_down: _Cards = {}
    for number, played in enumerate(moves):
        for place, (move, mover, card) in enumerate(steps_of(played), -1):
            before, state = state, clone(state)
            state.cited = {}
            take_step(state, rules, move, mover, card)
            if move == DRAW:
                piles[-1].drawn[number, place] = card
                if state.eggs[seat] != before.eggs[seat]:
                    worn = {(number, place): card}
                    unseen |= worn.keys()
            elif move == SWAP and mover == seat:
                worn, face_down = {}, worn
            elif shows_egg(state, move, seat):
                unseen -= worn.keys()
                worn = {}
            if clause.ROUND_END in state.cited and _shows_swapped_egg(before, rules, seat):
                unseen -= face_down.keys()
            if state.face_down[seat] == NO_CARD:
                face_down = {}
            if clause.RESHUFFLE in state.cited:
                piles.append(_Pile(state.pile, worn | face_down))
    return piles, unseen


def _shows_swapped_egg(state: State, rules: Rules, seat: int) -> bool:
    """Whether the seat would see anything of its face-down egg, if that were used now."""
    after = clone(state)
    discard_swapped(after, rules, seat, state.face_down[seat])
    return view_of(after, rules, seat) != view_of(state, rules, seat)
