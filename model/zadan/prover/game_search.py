"""Looking for a real game that disproves a conjecture. Work is counted in moves, never in time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from zadan.catalog import QUESTIONS
from zadan.claims.claim import Claim
from zadan.claims.monitor import Monitor
from zadan.game.opening import Opening
from zadan.game.profile import changed_readings, to_rules
from zadan.game.table import Table
from zadan.prover.counterexamples import Counterexample
from zadan.prover.imitation import Imitator
from zadan.prover.parts import Conjecture
from zadan.prover.results import FoundGame
from zadan.prover.scope import Readings
from zadan.prover.unrolling import unrolled_game
from zadan.rules.finish import target
from zadan.search.drafts import Draft
from zadan.search.edits import simpler_games
from zadan.search.finder import Finder, random_opening
from zadan.search.playthrough import Playthrough, replay

_GAME_LENGTHS = (6, 6, 15, 15, 40, 120, 400)
_QUICK_MOVES = 2_000


class Disproof(Monitor):
    """The goal of breaking a claim, or of making one of its `sometimes` true."""

    def __init__(self, claim: Claim, opening: Opening) -> None:
        super().__init__(opening, [claim])

    @property
    def is_reached(self) -> bool:
        return bool(self.breaches or self.witnessed)


class GameSearch:
    """Under the hint's readings, at its table or a larger one. `moves` bounds each stage."""

    def __init__(self, conjecture: Conjecture, hint: Counterexample, moves: int) -> None:
        self.conjecture, self.hint, self.moves = conjecture, hint, moves
        self._goal = partial(Disproof, conjecture.claim)
        self._has_scores = not conjecture.claim.from_zero
        self._finder = Finder(self._goal, _size, self._edits, wildness=0.3)

    def quick(self) -> FoundGame | None:
        # The solver's state is imitated only at need, so most games are the same with any solver.
        sample, moves = self._finder.sample, min(self.moves, _QUICK_MOVES)
        imitator = partial(Imitator, self._finder.random, self.hint.state(), *self.hint.step())
        found = sample(self._any_start, _GAME_LENGTHS, moves)
        return self.finished(found or sample(self._like_the_hint, (6, 15, 40), moves, imitator))

    def deep(self) -> FoundGame | None:
        found = self._finder.sample(self._any_start, _GAME_LENGTHS, self.moves)
        if not found:
            draft = unrolled_game(self.conjecture, self.hint.profile, self.hint.failure.players)
            found = draft and replay(draft, self._goal)
        return self.finished(found)

    def finished(self, game: Playthrough[Disproof] | None) -> FoundGame | None:
        if game is None or not game.goal.is_reached:
            return None
        best = self._finder.smallest(game, self._any_start, self.moves // 2)
        return confirmed(self.conjecture, best.draft(), self.hint.failure.readings)

    def _edits(self, game: Playthrough[Disproof]) -> Iterator[Draft]:
        scope, draft, opening = self.hint.scope, game.draft(), game.opening
        for question in self._free_questions():
            usual = scope.profile.readings[question]
            if opening.profile.readings[question] != usual:
                profile = opening.profile.with_readings({question: usual})
                yield Draft(replace(opening, profile=profile), draft.intents)
        edited = simpler_games(draft, opening_scores=self._has_scores)
        yield from (each for each in edited if each.opening.players in scope.players)

    def _free_questions(self) -> list[str]:
        blamed = self.hint.failure.readings
        return [question for question in self.hint.scope.open_questions if question not in blamed]

    def _any_start(self) -> Draft:
        hint, profile, random = self.hint, self.hint.profile, self._finder.random
        if random.random() < 0.3:
            free = self._free_questions()
            profile = profile.with_readings(
                {q: random.choice(QUESTIONS[q].reading_ids) for q in free}
            )
        counts = [count for count in hint.scope.players if count >= hint.failure.players]
        players = random.choice((min(counts), max(counts), random.choice(counts)))
        return Draft(random_opening(players, profile, random, scores=self._has_scores), ())

    def _like_the_hint(self) -> Draft:
        goal, players, profile = self.hint.state(), self.hint.failure.players, self.hint.profile
        top = target(to_rules(profile, players)) - 1
        fined = zip(goal.scores, goal.out, strict=True)
        scores = tuple(min(max(score + is_out, 0), top) for score, is_out in fined)
        first = self._finder.random.choice((goal.opener, goal.hammer)) % players
        return Draft(Opening(players, profile, first, scores if self._has_scores else None), ())


def _size(game: Playthrough[Disproof]) -> tuple[int, ...]:
    opening, draws = game.opening, sum(len(each.draws) for each in game.moves)
    changes, scores = len(changed_readings(opening.profile)), sum(opening.scores or ())
    return changes, len(game.moves), opening.players, draws, scores, opening.first


def confirmed(conjecture: Conjecture, draft: Draft, readings: Readings) -> FoundGame:
    """What is shown is what a fresh table and a fresh monitor make of the game."""
    table, monitor = Table(draft.opening), Disproof(conjecture.claim, draft.opening)
    moves = tuple(table.play(intent.move, intent.draws) for intent in draft.intents)
    for played in moves:
        monitor.follow(played)
    names = [each.part for each in monitor.breaches.values()]
    names += [function.__name__ for _, function in monitor.witnessed]
    part = next(each for each in conjecture.parts if each.function.__name__ in names)
    return FoundGame(readings, part.function.__name__, part.statement, draft.opening, moves)
