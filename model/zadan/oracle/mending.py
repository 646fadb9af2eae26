"""Between an engine's scripts and the drafts that `search` edits."""

from collections.abc import Iterator
from dataclasses import replace

from zadan.game.table import Table, stacked_dealer
from zadan.oracle.script import Exchange, Script, is_unsettled, script_of, take
from zadan.search.drafts import Draft, Intent, moves_for


def draft_of(game: Script) -> Draft:
    intents = [
        Intent(step.move, step.draws, step.before, is_probe=step.outcome != "accepted")
        for step in game.steps
        if step.move
    ]
    return Draft(game.opening, intents)


def mended(original: Script, draft: Draft) -> Script:
    """The edited game, with what the model answers to each request."""
    opening, kept = draft.opening, draft.unchanged if draft.opening == original.opening else 0
    steps = list(original.steps[: kept + 1] if kept else script_of(opening, ()).steps)
    table = Table(opening, steps[-1].after)
    for intent in draft.intents[kept:]:
        for step in _requests(intent, table):
            if is_unsettled(step, table.rules):
                return Script(opening, steps)
            steps.append(step)
            if step.outcome == "misdeal":
                return Script(opening, steps)
    return Script(opening, steps)


def _requests(intent: Intent, table: Table) -> Iterator[Exchange]:
    move, old = intent.move, intent.before
    if not intent.is_probe:
        for each in moves_for(intent, table):
            yield take(table, each, stacked_dealer(intent.draws))
        return
    # The same request, from the seat that is now as far from the holder.
    if move.seat is not None:
        seat = (move.seat - old.hammer + table.state.hammer) % table.rules.players
        move = replace(move, seat=seat)
    fewer = len(old.eggs) - table.rules.players if move.kind == "deal" else 0
    yield take(table, move, intent.draws[fewer:])
