"""Looking for a real game that breaks a claim."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random

from zadan.catalog import QUESTIONS
from zadan.claims.claim import Claim
from zadan.claims.monitor import Monitor
from zadan.game.opening import Opening
from zadan.game.profile import changed_readings, to_rules
from zadan.prover.counterexamples import Counterexample
from zadan.prover.imitation import Imitator
from zadan.prover.unrolling import unrolled_game
from zadan.rules.finish import target
from zadan.search.drafts import Draft
from zadan.search.edits import simpler_games
from zadan.search.finder import Finder, random_opening
from zadan.search.playthrough import Playthrough, replay

STEPS_FOR_A_SOLVER = 10_000  # about what unrolling costs

_GAME_LENGTHS = (6, 6, 15, 15, 40, 120, 400)


class Breaking(Monitor):
    """The goal of breaking a claim."""

    def __init__(self, claim: Claim, opening: Opening) -> None:
        super().__init__(opening, [claim])

    @property
    def is_reached(self) -> bool:
        return bool(self.breaches)


def find_game(claim: Claim, hint: Counterexample, steps: int) -> Playthrough[Breaking] | None:
    """A short game under the hint's readings, or None. The work is in proportion to `steps`."""
    goal, moves = partial(Breaking, claim), steps // 2
    finder = Finder(goal, _size, partial(_edits, hint), wildness=0.3)
    start, imitation = (partial(each, hint, finder.random) for each in (_any_start, _like_the_hint))
    imitator = partial(Imitator, finder.random, hint.state(), *hint.step())

    # The solver's state is imitated only at need, so most games are the same with any solver.
    found = finder.sample(start, _GAME_LENGTHS, moves // 8)
    found = found or finder.sample(imitation, (6, 15, 40), moves // 8, imitator)
    if found is None and steps >= STEPS_FOR_A_SOLVER:
        draft = unrolled_game(claim, hint.profile, hint.failure.players)
        found = draft and replay(draft, goal)
    if not (found and found.goal.is_reached):
        found = finder.sample(start, _GAME_LENGTHS, moves)
    return found and finder.smallest(found, start, steps)


def _size(game: Playthrough[Breaking]) -> tuple[int, ...]:
    opening, draws = game.opening, sum(len(each.draws) for each in game.moves)
    changes, scores = len(changed_readings(opening.profile)), sum(opening.scores or ())
    return changes, len(game.moves), opening.players, draws, scores, opening.first


def _edits(hint: Counterexample, game: Playthrough[Breaking]) -> Iterator[Draft]:
    scope, draft, opening = hint.scope, game.draft(), game.opening
    for question in scope.open_questions:
        usual = scope.profile.readings[question]
        if question not in hint.failure.readings and opening.profile.readings[question] != usual:
            profile = opening.profile.with_readings({question: usual})
            yield Draft(replace(opening, profile=profile), draft.intents)
    edited = simpler_games(draft, opening_scores=True)
    yield from (each for each in edited if each.opening.players in scope.players)


def _any_start(hint: Counterexample, random: Random) -> Draft:
    scope, profile, readings = hint.scope, hint.profile, hint.failure.readings
    if random.random() < 0.3:
        free = [question for question in scope.open_questions if question not in readings]
        profile = profile.with_readings({q: random.choice(QUESTIONS[q].reading_ids) for q in free})
    counts = [count for count in scope.players if count >= hint.failure.players]
    players = random.choice((min(counts), max(counts), random.choice(counts)))
    return Draft(random_opening(players, profile, random, scores=True), ())


def _like_the_hint(hint: Counterexample, random: Random) -> Draft:
    goal, players = hint.state(), hint.failure.players
    top = target(to_rules(hint.profile, players)) - 1
    fined = zip(goal.scores, goal.out, strict=True)
    scores = tuple(min(max(score + is_out, 0), top) for score, is_out in fined)
    first = random.choice((goal.opener, goal.hammer)) % players
    return Draft(Opening(players, hint.profile, first, scores), ())
