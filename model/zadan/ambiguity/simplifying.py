"""Editing a game on which two profiles part, for as long as that makes it easier to follow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import ne

from zadan.ambiguity.divergence import Parting, find_parting
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.words import CARDS
from zadan.rules.finish import target
from zadan.rules.pieces import MOST_SEATS

NATURAL_TABLE = 3
_ORDINARY = CARDS[:4]
# How many further moves are worth a difference that shows in this field rather than in the winner.
_OBSCURITY = {"winners": 0, "phase": 1, "scores": 1, "hammer": 1, "eggs": 2, "legal": 3}
_MOST_OBSCURE = 4

Script = list[tuple[Move, Sequence[str]]]


def simplified(parting: Parting, other: Profile) -> Parting:
    while True:
        effort = effort_of(parting)
        edited = (find_parting(opening, other, script) for opening, script in _edits(parting))
        better = next((each for each in edited if each and effort_of(each) < effort), None)
        if better is None:
            return parting
        parting = better


def effort_of(parting: Parting) -> tuple[int, ...]:
    """How hard the game is to follow. Earlier entries weigh most."""
    opening, last = parting.opening, parting.moves[-1]
    scores = opening.scores or ()
    length = len(parting.moves) + opening.players + 2 * any(scores)
    dealt = [card for played in parting.moves for card in played.draws]
    worn = {CARDS[card] for card in (*last.before.eggs, *last.after.eggs) if card >= 0}
    proposed = [played.move.egg for played in parting.moves if played.move.kind == "propose"]
    return (
        length + _obscurity(parting),
        sum(played.move.kind in ("swap", "guess") for played in parting.moves),
        sum(score > 0 for score in scores) + (opening.first > 0),
        sum(card not in _ORDINARY for card in dealt),
        sum(len(played.draws) - len(set(played.draws)) for played in parting.moves),
        sum(egg not in worn for egg in proposed[-1:]),
        sum(map(ne, last.after.eggs, parting.twin.after.eggs)),
    )


def _obscurity(parting: Parting) -> int:
    return min(
        (_OBSCURITY.get(field, _MOST_OBSCURE) for field in parting.fields), default=_MOST_OBSCURE
    )


def _edits(parting: Parting) -> Iterator[tuple[Opening, Script]]:
    opening = parting.opening
    script: Script = [(played.move, played.draws) for played in parting.moves]
    deals = [index for index, (move, _) in enumerate(script) if move.kind == "deal"]
    cuts = [(start, end) for start in deals for end in deals if start < end]
    cuts += [(start, start + size) for size in (3, 2, 1) for start in range(1, len(script) - size)]
    for start, end in cuts:
        yield opening, script[:start] + script[end:]
    for changed in _other_openings(opening):
        yield changed, script
    if opening.players == MOST_SEATS:
        return  # the whole deck is dealt, so no choice of cards is plainer than another
    for index, (move, cards) in enumerate(script):
        for line in _other_lines(move, cards):
            yield opening, [*script[:index], line, *script[index + 1 :]]


def _other_openings(opening: Opening) -> Iterator[Opening]:
    """With no scores; turned so that seat 0 starts; with a seat fewer; or a score changed."""
    scores = opening.scores or (0,) * opening.players
    yield replace(opening, scores=None)
    yield replace(opening, first=0, scores=scores[opening.first :] + scores[: opening.first])
    if opening.players == NATURAL_TABLE + 1 and opening.first == 0:
        yield replace(opening, players=NATURAL_TABLE, scores=scores[:-1])
    for seat in range(opening.players):
        for score in (0, target(opening.rules) - 2, target(opening.rules) - 1):
            yield replace(opening, scores=(*scores[:seat], score, *scores[seat + 1 :]))


def _other_lines(move: Move, cards: Sequence[str]) -> Iterator[tuple[Move, Sequence[str]]]:
    if move.kind in ("swap", "guess"):
        yield Move("agree", move.seat), ()
    if move.kind == "deal":
        yield move, (cards[-1], *cards[:-1])
    for egg in _ORDINARY:
        if move.kind == "propose":
            yield replace(move, egg=egg), cards
        for index in range(len(cards)):
            yield move, (*cards[:index], egg, *cards[index + 1 :])
