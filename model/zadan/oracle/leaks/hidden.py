"""Which cards a seat has not been shown, step by step through a game."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from zadan.game.table import advance, stacked_dealer
from zadan.layout import blank, clone
from zadan.oracle.judge import HIDDEN_EGG, Fault
from zadan.oracle.script import Exchange, Script, has_ended, is_in_a_round
from zadan.rules.legal import can_be_worn
from zadan.rules.pieces import CHICKEN, NO_CARD, UNLUCKY
from zadan.rules.pile import discard_swapped
from zadan.rules.state import Rules, State
from zadan.rules.view import used_shown

# Where a hidden card can be, as a message says it.
WORN = "the egg that it wears"
SWAPPED = "the egg that it swapped away"
USED = "an egg that it swapped away in an earlier round"


class Hidden(NamedTuple):
    seat: int
    card: int
    where: str
    drawn_at: int  # a step
    place: int = 0  # among the draws of its game


class Count(NamedTuple):
    """How far the cards of a game have got."""

    drawn: int
    shuffled_at: int  # so many had been drawn when the pile was made


def leak(message: str, expected: Any = None, actual: Any = None) -> Fault:
    return Fault(HIDDEN_EGG, message, frozenset({"views"}), expected, actual)


def outlasts_the_round(rules: Rules) -> bool:
    """Whether an egg that was swapped away stays hidden among the used cards."""
    state = blank(State, rules.players)
    discard_swapped(state, rules, 0, CHICKEN)
    return used_shown(state, rules, CHICKEN) == 0


def draws_for_a_round(step: Exchange) -> bool:
    """Whether some seat has just got a hidden card."""
    return bool(step.draws) and step.outcome == "accepted" and is_in_a_round(step.after)


def could_be(hidden: Hidden, kind: int, rules: Rules) -> bool:
    """The unlucky egg is never a used card."""
    return can_be_worn(rules, kind) and not (hidden.where == USED and kind == UNLUCKY)


def hidden_cards(game: Script, seat: int) -> Iterator[tuple[Exchange, Count, list[Hidden]]]:
    """After each step, oldest first. A card is left out once its pile has been drawn to the end,
    since it can then be worked out by counting.
    """
    rules, count = game.opening.rules, Count(0, 0)
    stays_hidden = outlasts_the_round(rules)
    cards: list[Hidden] = []
    for at, step in enumerate(game.steps):
        if step.move and step.outcome == "accepted":
            drawn, state, is_own = count.drawn, step.after, step.move.seat in (seat, None)
            count = count._replace(drawn=drawn + len(step.draws))
            if is_own and step.draws:
                cards = _moved(cards, WORN, SWAPPED)
                if state.eggs[seat] != NO_CARD and is_in_a_round(state):
                    place = drawn + _place_among_the_draws(step, rules, seat)
                    cards.append(Hidden(seat, state.eggs[seat], WORN, at, place))
            elif state.eggs[seat] == NO_CARD:
                cards = [each for each in cards if each.where != WORN]
            if not is_in_a_round(state):
                used = _moved(cards, SWAPPED, USED) if stays_hidden else []
                cards = [each for each in used if could_be(each, each.card, rules)]
            if "reshuffle" in step.clauses:
                count = count._replace(shuffled_at=drawn + sum(step.before.pile))
            if "reshuffle" in step.clauses or has_ended(state):
                cards = []
        yield step, count, cards


def _moved(cards: list[Hidden], source: str, goal: str) -> list[Hidden]:
    return [each._replace(where=goal) if each.where == source else each for each in cards]


def _place_among_the_draws(step: Exchange, rules: Rules, seat: int) -> int:
    """Of the last card that went to this seat."""
    assert step.move is not None
    takers, next_card = [], stacked_dealer(step.draws)

    def deal(state: State) -> int:
        takers.append(state.turn)
        return next_card(state)

    advance(clone(step.before), rules, step.move, deal)
    return max(place for place, taker in enumerate(takers) if taker == seat)
