"""Searching for a short, plain game on which two profiles diverge."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import ne

from zadan.ambiguity.divergence import Divergence
from zadan.game.profile import Profile
from zadan.game.words import CARDS
from zadan.rules.finish import target
from zadan.rules.pieces import KINDS, MOST_SEATS, is_ordinary
from zadan.search.drafts import Draft, Intent
from zadan.search.edits import simpler_games
from zadan.search.finder import Finder, random_opening
from zadan.search.playthrough import Playthrough

MOVES_TO_FIND = 150_000
MOVES_TO_SHRINK = 60_000
_NATURAL_TABLE = 3
_TABLES = (3, 3, 4, 4, MOST_SEATS)  # the full table empties the pile soonest
_LENGTHS = (8, 16, 24)
_ORDINARY = [CARDS[card] for card in range(KINDS) if is_ordinary(card)]
# How many further moves are worth a difference that shows in this field rather than in the winner.
_OBSCURITY = {"winners": 0, "phase": 1, "scores": 1, "hammer": 1, "eggs": 2, "legal": 3}
_MOST_OBSCURE = 4


def search_divergence(profile: Profile, other: Profile) -> Playthrough[Divergence] | None:
    """None if the games that were tried show no difference, which is no proof that none exists."""
    finder = Finder(partial(Divergence, other), _effort, _edits)

    def start(tables: tuple[int, ...]) -> Draft:
        players = finder.random.choice(tables)
        return Draft(
            random_opening(players, profile, finder.random, scores=players < MOST_SEATS), ()
        )

    found = finder.sample(partial(start, _TABLES), _LENGTHS, MOVES_TO_FIND)
    if found is None:
        return None
    found = finder.shrunk(found, MOVES_TO_SHRINK)
    table = _NATURAL_TABLE if found.opening.players < MOST_SEATS // 2 else MOST_SEATS
    return finder.smallest(found, partial(start, (table,)), MOVES_TO_SHRINK)


def _effort(game: Playthrough[Divergence]) -> tuple[int, ...]:
    """How hard the game is to follow. Earlier entries weigh most."""
    opening, last, fields = game.opening, game.moves[-1], game.goal.fields
    scores = opening.scores or ()
    obscurity = min([_MOST_OBSCURE, *(_OBSCURITY.get(each, _MOST_OBSCURE) for each in fields)])
    worn = {CARDS[card] for card in (*last.before.eggs, *last.after.eggs) if card >= 0}
    proposed = [played.move.egg for played in game.moves if played.move.kind == "propose"]
    return (
        len(game.moves) + opening.players + 2 * any(scores) + obscurity,
        sum(played.move.kind in ("swap", "guess") for played in game.moves),
        sum(score > 0 for score in scores) + (opening.first > 0),
        sum(card not in _ORDINARY for played in game.moves for card in played.draws),
        sum(len(played.draws) - len(set(played.draws)) for played in game.moves),
        sum(egg not in worn for egg in proposed[-1:]),
        sum(map(ne, last.after.eggs, game.goal.other_table.state.eggs)),
    )


def _edits(game: Playthrough[Divergence]) -> Iterator[Draft]:
    opening, intents, _ = draft = game.draft()
    edited = simpler_games(draft, opening_scores=True)
    yield from (each for each in edited if each.opening.players >= _NATURAL_TABLE)
    if opening.players > _NATURAL_TABLE + 1:
        return  # most of the deck is dealt, so no choice of cards is plainer than another
    scores, top = opening.scores or (0,) * opening.players, target(opening.rules) - 1
    for seat in range(opening.players):
        for score in (max(top - 1, 0), top):
            yield Draft(
                replace(opening, scores=(*scores[:seat], score, *scores[seat + 1 :])), intents
            )
    for at, intent in enumerate(intents):
        for plainer in _with_other_eggs(intent):
            yield Draft(opening, [*intents[:at], plainer, *intents[at + 1 :]])


def _with_other_eggs(intent: Intent) -> Iterator[Intent]:
    cards = intent.draws
    if intent.move.kind == "deal":
        yield intent._replace(draws=(*cards[-1:], *cards[:-1]))
    for egg in _ORDINARY:
        if intent.move.kind == "propose":
            yield intent._replace(move=replace(intent.move, egg=egg))
        for at in range(len(cards)):
            yield intent._replace(draws=(*cards[:at], egg, *cards[at + 1 :]))
