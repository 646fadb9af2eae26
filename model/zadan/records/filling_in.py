"""One choice of a record's unnoted cards, for a caller that needs every card."""

from copy import deepcopy

from zadan.game.lines import Record
from zadan.game.words import CARDS
from zadan.records.games import Games
from zadan.records.parse import read_draws
from zadan.records.replay import replay_record
from zadan.records.source import UNNOTED, SourceLine


def filled_in(record: Record) -> Record:
    """The record must be by the rules. Each "?" in turn becomes the first card that keeps it so."""
    sources = (SourceLine(number, line) for number, line in enumerate(deepcopy(record), 1))
    lines = [source.line for _, source in Games("record").sort(sources)]
    for line in lines:
        if isinstance(line.get("draws"), list | tuple):
            line["draws"] = read_draws(line["draws"])
        written = line.get("draws") or []
        for draws in written.values() if isinstance(written, dict) else [written]:
            for index in [index for index, card in enumerate(draws) if card == UNNOTED]:
                for card in CARDS:
                    draws[index] = card
                    if not replay_record(lines).fault:
                        break
    return lines
