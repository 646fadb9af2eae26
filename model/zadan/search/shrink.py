"""Shrinking: try simpler versions of what was found, and keep each that still shows it.

The loop knows nothing of what it shrinks. `simpler_games` gives the edits of a game: fewer probes,
rounds, seats and moves, and a plainer opening. An edited game need not be legal, since it is
repaired as it is played (see `traces`).
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

from zadan.errors import InputError
from zadan.game.move import move_of
from zadan.game.words import CARDS
from zadan.rules.pieces import CHICKEN, RESPONDING, UNLUCKY
from zadan.search.traces import Draft, Intent, egg_of

Found = TypeVar("Found")
Candidate = TypeVar("Candidate")


@dataclass
class Budget:
    """The work that is left, in moves played."""

    moves: int

    def spend(self, moves: int) -> None:
        self.moves -= moves

    @property
    def is_spent(self) -> bool:
        return self.moves <= 0


def shrink(
    best: Found,
    candidates: Callable[[Found], Iterable[Candidate]],
    attempt: Callable[[Candidate], Found | None],
    size: Callable[[Found], tuple[int, ...]],
    budget: Budget,
) -> Found:
    """Keep each candidate that still shows what is wanted and is smaller, until a pass finds none.

    `attempt` spends the budget. After a success the pass goes on from the same place in the list.
    """
    place, has_shrunk, least = 0, False, size(best)
    while True:
        for candidate in islice(candidates(best), place, None):
            if budget.is_spent:
                return best
            found = attempt(candidate)
            if found is not None and size(found) < least:
                best, has_shrunk, least = found, True, size(found)
                break
            place += 1
        else:
            if not has_shrunk:
                return best
            place, has_shrunk = 0, False


# Ways to make a game simpler. Games that differ only in their cards get the same edits.


def simpler_games(game: Draft, *, opening_scores: bool) -> Iterator[Draft]:
    """The boldest edits come first. With `opening_scores`, those may stand for the first rounds."""
    opening, intents = game.opening, game.intents
    if any(each.is_probe for each in intents[:-1]):
        yield Draft(opening, [*(each for each in intents[:-1] if not each.is_probe), intents[-1]])
    starts = [
        at for at, each in enumerate(intents) if each.move.kind == "deal" and not each.is_probe
    ]
    if opening_scores:
        yield from _later_starts(game, starts[1:])
    for start, end in _spans(starts):
        first = intents[end].before.hammer if start == starts[0] else opening.first
        with suppress(InputError):  # broken rules may have put the hammer nowhere
            yield Draft(replace(opening, first=first), [*intents[:start], *intents[end:]])
    for seat in reversed(range(opening.players)):
        with suppress(InputError):  # too few seats, or too low a target for the opening scores
            yield _without_seat(game, seat)
    for at in reversed(range(len(intents))):
        for instead in _instead_of(intents[at]):
            yield Draft(opening, [*intents[:at], *instead, *intents[at + 1 :]])
    yield from _plainer_openings(game)


def _later_starts(game: Draft, starts: Sequence[int]) -> Iterator[Draft]:
    for start in reversed(starts):
        state = game.intents[start].before
        with suppress(InputError):  # a score has reached the target
            opening = replace(game.opening, first=state.hammer, scores=tuple(state.scores))
            yield Draft(opening, game.intents[start:])


def _spans(starts: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Runs of whole rounds, long ones first."""
    lengths = {len(starts) - 1, len(starts) - 2, *(len(starts) // 2**k for k in range(1, 9)), 2, 1}
    for length in sorted((each for each in lengths if each > 0), reverse=True):
        for index in range(0, len(starts) - length, max(1, length // 2)):
            yield starts[index], starts[index + length]


def _instead_of(intent: Intent) -> Iterator[list[Intent]]:
    move = intent.move
    if intent.is_probe or intent.before.phase == RESPONDING:
        yield []
    if intent.is_probe:
        return
    if move.seat is not None and intent.before.phase == RESPONDING:
        if move.kind != "agree":
            yield [intent._replace(move=move_of("agree", move.seat))]
        # A right guess ends the round, and the rest of its moves then fall away.
        egg = egg_of(intent.before, move.seat) or CARDS[CHICKEN]
        yield [intent._replace(move=move_of("guess", move.seat, egg))]
    if intent.draws:
        yield [
            intent._replace(draws=tuple(each for each in intent.draws if each != CARDS[UNLUCKY]))
        ]


def _without_seat(game: Draft, seat: int) -> Draft:
    opening, kept = game.opening, []
    for intent in game.intents:
        if intent.is_probe or intent.move.kind == "propose":
            kept.append(intent)
        elif intent.move.kind == "deal":
            kept.append(intent._replace(draws=_without_egg(intent, seat)))
        elif intent.move.seat != seat:
            kept.append(intent)
    players = opening.players - 1
    first = (opening.first - (opening.first > seat)) % players
    scores = opening.scores and (*opening.scores[:seat], *opening.scores[seat + 1 :])
    return Draft(replace(opening, players=players, first=first, scores=scores), kept)


def _without_egg(deal: Intent, seat: int) -> tuple[str, ...]:
    """The draws of a deal that starts at the holder, but for this seat's egg."""
    eggs = [at for at, card in enumerate(deal.draws) if card != CARDS[UNLUCKY]]
    place = (seat - deal.before.hammer) % len(deal.before.eggs)
    return tuple(card for at, card in enumerate(deal.draws) if [at] != eggs[place : place + 1])


def _plainer_openings(game: Draft) -> Iterator[Draft]:
    opening, scores = game.opening, game.opening.scores
    for first in range(opening.first):
        turn = opening.first - first
        turned = scores and (*scores[turn:], *scores[:turn])
        yield Draft(replace(opening, first=first, scores=turned), game.intents)
    if scores and any(scores):
        yield Draft(replace(opening, scores=None), game.intents)
        for seat in (seat for seat, score in enumerate(scores) if score):
            lower = (*scores[:seat], 0, *scores[seat + 1 :])
            yield Draft(replace(opening, scores=lower), game.intents)
