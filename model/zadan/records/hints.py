"""Slips in writing a record that look like a broken rule."""

from collections.abc import Sequence

from zadan.catalog import Text
from zadan.errors import IllegalMove, Misdeal
from zadan.game.move import Move
from zadan.game.table import Table, stacked_dealer
from zadan.records.account import Teller
from zadan.records.judged import Judged
from zadan.records.source import UNNOTED


def hint_at(judged: Judged, draws: Sequence[str], is_first_choice: bool) -> Text | None:
    """For a faulty line. `is_first_choice` if only the deal came before it."""
    move, table, names = judged.move, judged.table, judged.game.names
    if isinstance(judged.fault, IllegalMove):
        if move is None or move.seat is None:
            return None
        seat, players = move.seat, table.rules.players
        opens = is_first_choice and move.kind == "propose" and seat != table.state.hammer
        if not names and (seat == players or (opens and seat == table.state.hammer + 1)):
            return _hint("hint-seats", last=players - 1)
        if opens and seat in range(players):
            return _hint("hint-first", seat=names[seat] if names else seat)
        return None
    if move and isinstance(judged.fault, Misdeal) and _lacks_cards(table, move, draws):
        return _hint("hint-unnoted")
    return _hint("hint-no-choice") if judged.possible or UNNOTED in draws else None


def _lacks_cards(table: Table, move: Move, draws: Sequence[str]) -> bool:
    noted = [card for card in draws if card != UNNOTED]
    return len(table.copy().play(move, stacked_dealer(noted)).draws) > len(draws)


def _hint(key: str, **values: object) -> Text:
    return Text(Teller("en").say(key, **values), Teller("zh").say(key, **values))
