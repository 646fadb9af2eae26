"""准备开始: the table before the first deal."""

from zadan.rules import clause
from zadan.rules.pieces import DEALING, KINDS, NO_CARD, NOBODY
from zadan.rules.state import Rules, State, cite


def set_up(game: State, rules: Rules, first: int) -> None:
    """The whole deck is in the pile, nobody has a point, and seat `first` has the hammer."""
    cite(game, clause.DECK)
    for kind in range(KINDS):
        game.pile[kind] = rules.deck[kind]
        game.used[kind] = 0
        game.used_unseen[kind] = 0
    game.unlucky = NOBODY

    cite(game, clause.SEATS)
    for seat in range(rules.players):
        game.scores[seat] = 0
        game.eggs[seat] = NO_CARD
        game.face_down[seat] = NO_CARD
        game.revealed[seat] = NO_CARD
        game.tied[seat] = False
        game.winners[seat] = False
    game.overtime = False

    cite(game, clause.FIRST_HAMMER)
    game.hammer = first
    await_deal(game, rules)


def await_deal(game: State, rules: Rules) -> None:
    """Between rounds everyone is in, may swap again, and has said nothing."""
    game.phase = DEALING
    game.turn = NOBODY
    game.proposal = NO_CARD
    game.opener = NOBODY
    game.last_agreer = NOBODY
    game.earlier_agreer = NOBODY
    game.cards_owed = 0
    for seat in range(rules.players):
        game.out[seat] = False
        game.swapped[seat] = False
