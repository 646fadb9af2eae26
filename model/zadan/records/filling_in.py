"""One choice of a record's unnoted cards, for a caller that needs every card."""

from zadan.game.lines import Record
from zadan.game.words import CARDS
from zadan.records.parse import is_header, read_draws, tidy
from zadan.records.replay import replay_record
from zadan.records.source import UNNOTED


def filled_in(record: Record) -> Record:
    """The record must be by the rules. Each "?" in turn becomes the first card that keeps it so."""
    lines = [dict(tidy(line)) for line in record]
    for line in lines:
        draws = line["draws"] = [] if is_header(line) else read_draws(line)
        for index in [index for index, card in enumerate(draws) if card == UNNOTED]:
            for card in CARDS:
                draws[index] = card
                if not replay_record(lines).fault:
                    break
    return lines
