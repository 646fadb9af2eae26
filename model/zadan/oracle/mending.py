"""Between an engine's scripts and the drafts that `search` edits."""

from collections.abc import Iterator
from dataclasses import replace

from zadan.game.move import Move
from zadan.game.table import Table, stacked_dealer
from zadan.oracle.script import Script, is_unsettled, script_of, take
from zadan.search.traces import Draft, Intent, moves_for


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
    table, game = Table(opening, steps[-1].after), Script(opening, steps, original.table)
    for intent in draft.intents[kept:]:
        fewer = len(intent.before.eggs) - opening.players if intent.move.kind == "deal" else 0
        for move in moves_like(intent, table):
            draws = intent.draws[fewer:] if intent.is_probe else stacked_dealer(intent.draws)
            step = take(table, move, draws)
            if is_unsettled(step, table.rules):
                return game
            steps.append(step)
            if step.outcome == "misdeal":
                return game
    return game


def moves_like(intent: Intent, table: Table) -> Iterator[Move]:
    """A probe stays the same request, from the seat that is now as far from the holder."""
    move, old, players = intent.move, intent.before, table.rules.players
    if not intent.is_probe:
        yield from moves_for(intent, table)
    elif move.seat is None or move.seat < 0:
        yield move
    elif move.seat >= len(old.eggs):
        yield replace(move, seat=players)
    else:
        yield replace(move, seat=(move.seat - old.hammer + table.state.hammer) % players)
