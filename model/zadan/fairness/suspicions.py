"""The faults that are looked for. Each sorts draws by what was known before they were made."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from zadan.fairness.piles import DrawnPile
from zadan.game.words import CARDS

# The circumstances of a draw, and perhaps the cards that the fault would bring. With no such cards
# each kind is counted by itself. None leaves the draw out.
Forecast = tuple[tuple[int | str, ...], Collection[int] | None] | None


class Suspicion(NamedTuple):
    id: str
    fault: str
    figure: str  # what was counted, given the circumstances and `card`
    forecast: Callable[[DrawnPile, int], Forecast]  # given the seat that draws


def _which(pile: DrawnPile) -> str:
    return "a game's first pile" if pile.is_first else "a reshuffled pile"


def _place(is_first: bool, width: int) -> Callable[[DrawnPile, int], Forecast]:
    """First piles and reshuffled ones are bet on apart, since often only one of them is faulty."""

    def forecast(pile: DrawnPile, seat: int) -> Forecast:
        if pile.is_first != is_first:
            return None
        start = len(pile.drawn) // width * width
        return (_which(pile), start + 1, start + width), None

    return forecast


def _tenth(pile: DrawnPile, seat: int) -> Forecast:
    """Reshuffled piles differ in size, so their middles and ends lie at different places."""
    return None if pile.is_first else ((10 * len(pile.drawn) // pile.size + 1,), None)


def _last_card(pile: DrawnPile, seat: int) -> Forecast:
    return ((CARDS[pile.drawn[-1]],), None) if pile.drawn else None


def _repeat(pile: DrawnPile, seat: int) -> Forecast:
    cards = pile.look_alike[len(pile.drawn) : len(pile.drawn) + 1]
    start = f"an earlier pile that began with the same {pile.matched} cards"
    return (
        ((_which(pile), start if pile.matched else "the one before it"), cards) if cards else None
    )


def _discards(newest_first: bool) -> Callable[[DrawnPile, int], Forecast]:
    def forecast(pile: DrawnPile, seat: int) -> Forecast:
        rounds = pile.discards[newest_first]
        return ((), {*rounds[0]}) if rounds else None

    return forecast


def _sequel(backwards: bool) -> Callable[[DrawnPile, int], Forecast]:
    return lambda pile, seat: ((), cards) if (cards := pile.sequel(backwards)) else None


SUSPICIONS = (
    Suspicion(
        "repeat",
        "The same order of cards comes again, as from a seed that repeats",
        "a card of {0} was the one in the same place of {1}",
        _repeat,
    ),
    Suspicion(
        "discards",
        "A reshuffle keeps the order in which the cards were used",
        "the card was one that the unshuffled used cards had next",
        _discards(newest_first=False),
    ),
    Suspicion(
        "discards-reversed",
        "A reshuffle only turns the used cards over",
        "the card was one that the unshuffled used cards had next, from the newest",
        _discards(newest_first=True),
    ),
    *(
        Suspicion(
            "place",
            "Where a card lies in the pile depends on its kind",
            "card {1} of {0} was {card}"
            if width == 1
            else "one of cards {1} to {2} of {0} was {card}",
            _place(is_first, width),
        )
        for is_first, width in ((True, 1), (True, 5), (True, 10), (False, 1))
    ),
    Suspicion(
        "place",
        "Where a card lies in the pile depends on its kind",
        "a card in tenth {0} of a reshuffled pile was {card}",
        _tenth,
    ),
    Suspicion(
        "runs",
        "Runs of cards survive from one pile to the next",
        "three cards were followed by the same fourth as in the pile before",
        _sequel(backwards=False),
    ),
    Suspicion(
        "runs-reversed",
        "Runs of cards survive, backwards, from one pile to the next",
        "three cards were followed by the one that came before them in the pile before",
        _sequel(backwards=True),
    ),
    Suspicion(
        "neighbours",
        "A card depends on the one before it",
        "the card after {0} was {card}",
        _last_card,
    ),
    Suspicion(
        "seat",
        "A seat is dealt some kinds more often than the pile gives",
        "seat {0} drew {card}",
        lambda pile, seat: ((seat,), None),
    ),
)
