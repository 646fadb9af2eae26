"""Looking for a real game that breaks a claim. The search is seeded, and counts steps, not time."""

from contextlib import suppress
from random import Random

from zadan.catalog import QUESTIONS
from zadan.claims.claim import Claim
from zadan.claims.history import has_ended
from zadan.game.opening import Opening
from zadan.game.profile import to_rules
from zadan.layout import clone
from zadan.prover.counterexamples import Counterexample
from zadan.prover.runs import DeadEnd, Run, Turn
from zadan.prover.shrinking import shrink, size
from zadan.prover.steering import Imitation, Style
from zadan.prover.unrolling import unrolled_game
from zadan.rules.finish import target
from zadan.rules.round import take_step

STEPS_FOR_A_SOLVER = 10_000  # about what unrolling costs

_GAME_LENGTHS = (6, 6, 15, 15, 40, 120, 400)
_IMPROVEMENTS = 4


def find_game(claim: Claim, hint: Counterexample, steps: int) -> Run | None:
    """A short game under the hint's readings, or None. The work is in proportion to `steps`."""
    random = Random(0)
    # The solver's state is imitated only at need, so most games are the same with any solver.
    found = _search(claim, hint, random, steps // 8)
    found = found or _search(claim, hint, random, steps // 8, (6, 15, 40), imitating=0.8)
    if found is None and steps >= STEPS_FOR_A_SOLVER:
        found = unrolled_game(claim, hint.profile, hint.failure.players)
    found = found or _search(claim, hint, random, steps, imitating=0.1)
    if found is None:
        return None

    best = shrink(found, claim, hint, steps // 2)
    # Shrinking keeps the table, and another may be quicker: ten seats empty the pile in 5 rounds.
    for _ in range(_IMPROVEMENTS):
        moves = len(best.turns) - 1
        effort = min(400 * moves, steps // 8)
        found = _search(claim, hint, random, effort, (moves,))
        found = found or _other_ending(best, claim, random, effort)
        if found is None:
            break
        best = min(best, shrink(found, claim, hint, effort), key=size)
    return best


def _search(
    claim: Claim,
    hint: Counterexample,
    random: Random,
    steps: int,
    lengths: tuple[int, ...] = _GAME_LENGTHS,
    imitating: float = 0,
) -> Run | None:
    while steps > 0:
        steps -= 5  # for setting up
        if random.random() < imitating:
            opening, style = _imitation(hint, random)
        else:
            opening, style = _random_opening(hint, random), Style(random)
        with suppress(DeadEnd):
            run = Run(opening, [claim])
            try:
                _play_out(run, style, random.choice(lengths))
            finally:
                steps -= len(run.steps)
            if run.is_broken:
                return run
    return None


def _other_ending(best: Run, claim: Claim, random: Random, steps: int) -> Run | None:
    """A shorter game that starts as this one does."""
    while steps > 0 and best.turns:
        run = Run(best.opening, [claim])
        with suppress(DeadEnd):
            for turn in best.turns[: random.randrange(len(best.turns))]:
                run.repeat(turn)
            _play_out(run, Style(random), len(best.turns) - 1)
            if run.is_broken:
                return run
        steps -= len(run.steps) + 5
    return None


def _random_opening(hint: Counterexample, random: Random) -> Opening:
    scope, profile, readings = hint.scope, hint.profile, hint.failure.readings
    if random.random() < 0.3:
        free = [question for question in scope.open_questions if question not in readings]
        profile = profile.with_readings({q: random.choice(QUESTIONS[q].reading_ids) for q in free})
    counts = [count for count in scope.players if count >= hint.failure.players]
    players = random.choice((min(counts), max(counts), random.choice(counts)))

    top = target(to_rules(profile, players)) - 1
    lowest = random.choice((0, top - 2, top - 1, top, top))
    scores = tuple(random.randint(max(lowest, 0), top) for _ in range(players))
    first = random.randrange(players)
    return Opening(players, profile, first, scores if random.random() < 0.7 else None)


def _imitation(hint: Counterexample, random: Random) -> tuple[Opening, Style]:
    goal, players = hint.state(), hint.failure.players
    top = target(to_rules(hint.profile, players)) - 1
    fined = zip(goal.scores, goal.out, strict=True)
    scores = tuple(min(max(score + is_out, 0), top) for score, is_out in fined)
    first = random.choice((goal.opener, goal.hammer)) % players
    return Opening(players, hint.profile, first, scores), Imitation(random, goal, hint.turn())


def _play_out(run: Run, style: Style, moves: int) -> None:
    while len(run.turns) < moves and not run.is_broken:
        turns = [style.wild_turn(run.opening.players)] if style.random.random() < 0.3 else []
        turns = [turn for turn in (*turns, *style.wishes(run)) if run.allows(turn)]
        if not turns:
            return
        if style.is_stubborn:
            turns = [next((turn for turn in turns if not _ends_game(run, turn)), turns[0])]
        run.play(turns[0], style.deal)


def _ends_game(run: Run, turn: Turn) -> bool:
    after = clone(run.state)
    with suppress(IndexError):
        take_step(after, run.opening.rules, *run.step_of(turn))
    return has_ended(after)
