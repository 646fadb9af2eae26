"""One choice of a record's unnoted cards, for a caller that needs every card."""

from zadan.game.lines import Record
from zadan.game.words import CARDS
from zadan.records.parse import is_header, read_draws, tidy
from zadan.records.replay import judge
from zadan.records.source import UNNOTED, SourceLine


def filled_in(record: Record) -> Record:
    """The record must be by the rules. Each "?" in turn becomes the first card that keeps it so."""
    lines = [dict(tidy(line)) for line in record]
    for line in lines:
        draws = line["draws"] = [] if is_header(line) else read_draws(line)
        for index in [index for index, card in enumerate(draws) if card == UNNOTED]:
            for card in CARDS:
                draws[index] = card
                if _is_by_the_rules(lines):
                    break
    return lines


def _is_by_the_rules(record: Record) -> bool:
    lines = (SourceLine(number, line) for number, line in enumerate(record, 1))
    return not any(judged.fault for judged in judge(lines, "record", verdicts_only=True))
