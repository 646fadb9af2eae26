"""Making a game that breaks a claim shorter and plainer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from zadan.claims.claim import Claim
from zadan.errors import InputError
from zadan.game.opening import Opening
from zadan.game.profile import changed_readings
from zadan.prover.counterexamples import Counterexample
from zadan.prover.runs import Run, Turn, breaking
from zadan.prover.scope import Readings, Scope
from zadan.rules.pieces import AGREE, CHICKEN, DEAL, GUESS, KINDS, SWAP, UNLUCKY

Candidate = tuple[Opening, Sequence[Turn]]


def size(run: Run) -> tuple[int, ...]:
    opening = run.opening
    scores = sum(opening.scores or ())
    changes = len(changed_readings(opening.profile))
    return changes, len(run.turns), opening.players, len(run.steps), scores, opening.first


def shrink(run: Run, claim: Claim, hint: Counterexample, steps: int) -> Run:
    """Take each change that keeps the claim broken, until none does or the steps are spent."""
    skip, has_shrunk = 0, False
    while steps > 0:
        candidates = [
            *_plainer(run, hint.failure.readings, hint.scope),
            *_later_starts(run),
            *_shorter(run),
        ]
        for position in range(skip, len(candidates)):
            opening, turns = candidates[position]
            found = breaking(opening, claim, turns)
            steps -= len(run.steps) + 1
            if found and size(found) < size(run):
                run, skip, has_shrunk = found, position, True
                break
            if steps <= 0:
                break
        else:
            if not has_shrunk:
                break
            skip, has_shrunk = 0, False
    return run


def _plainer(run: Run, readings: Readings, scope: Scope) -> Iterator[Candidate]:
    opening = run.opening
    for question in scope.open_questions:
        usual = scope.profile.readings[question]
        if question not in readings and opening.profile.readings[question] != usual:
            profile = opening.profile.with_readings({question: usual})
            yield replace(opening, profile=profile), run.turns
    scores = opening.scores or (0,) * opening.players
    if opening.first:
        turned = scores[opening.first :] + scores[: opening.first]
        yield replace(opening, first=0, scores=turned), run.turns
    for seat, score in enumerate(scores):
        if score:
            yield replace(opening, scores=(*scores[:seat], 0, *scores[seat + 1 :])), run.turns
    for players in scope.players:
        if players < opening.players:
            with suppress(InputError):  # the target may be lower at another table
                yield Opening(players, opening.profile, 0, scores[:players]), run.turns


def _later_starts(run: Run) -> Iterator[Candidate]:
    """Opening scores can stand for the first rounds."""
    for position, played in reversed(list(enumerate(run.replayed()))):
        if position > 0 and played.move.kind == "deal":
            state = played.before
            with suppress(InputError):  # a score has reached the target
                opening = replace(run.opening, first=state.hammer, scores=tuple(state.scores))
                yield opening, run.turns[position:]


def _shorter(run: Run) -> Iterator[Candidate]:
    opening, turns = run.opening, run.turns
    deals = [position for position, turn in enumerate(turns) if turn.move == DEAL]
    for start, end in pairwise(deals):
        yield opening, turns[:start] + turns[end:]

    for position, (turn, played) in enumerate(zip(turns, run.replayed(), strict=True)):
        before, after = turns[:position], turns[position + 1 :]
        if UNLUCKY in turn.draws:
            eggs = tuple(card for card in turn.draws if card != UNLUCKY)
            yield opening, [*before, turn._replace(draws=eggs), *after]
        if turn.move not in (AGREE, SWAP, GUESS):
            continue
        # A right guess ends the round, and the rest of its turns are then skipped as illegal.
        egg = played.before.eggs[played.before.turn % opening.players]
        if after and after[0].move != DEAL and CHICKEN <= egg < KINDS:
            yield opening, [*before, Turn(GUESS, egg), *after]
        yield opening, before + after
        if turn.move == SWAP:
            yield opening, [*before, Turn(AGREE), *after[1:]]
