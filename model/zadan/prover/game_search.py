"""Looking for a real game that disproves a conjecture. Work is counted in moves, never in time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from zadan.catalog import QUESTIONS
from zadan.game.opening import Opening
from zadan.game.profile import changed_readings, to_rules
from zadan.game.table import Table
from zadan.prover.counterexamples import Counterexample
from zadan.prover.guidance import Guide, guide_for
from zadan.prover.imitation import Imitator
from zadan.prover.obligations import Cases
from zadan.prover.observing import Disproof
from zadan.prover.parts import Conjecture
from zadan.prover.results import FoundGame
from zadan.prover.scope import Readings
from zadan.prover.unrolling import unrolled_game
from zadan.rules.finish import target
from zadan.search.climbing import Climber
from zadan.search.drafts import Draft
from zadan.search.edits import simpler_games
from zadan.search.finder import Finder, random_opening
from zadan.search.playthrough import DeadEnd, Playthrough, replay

_GAME_LENGTHS = (6, 6, 15, 15, 40, 120, 400)
_QUICK_MOVES = 2_000


class GameSearch:
    """Under the hint's readings, at its table or a larger one. `moves` bounds each stage."""

    def __init__(self, conjecture: Conjecture, hint: Counterexample, moves: int) -> None:
        self.conjecture, self.hint, self.moves = conjecture, hint, moves
        self._goal = partial(Disproof, conjecture.claim)
        self._has_scores = not conjecture.claim.from_zero
        self._finder = Finder(self._goal, _size, self._edits, wildness=0.3)
        self._climbers: dict[int, Climber[Guide]] = {}

    def quick(self) -> FoundGame | None:
        return self._sampled(min(self.moves, _QUICK_MOVES)) or self._climbed(self.moves // 8)

    def deep(self) -> FoundGame | None:
        if found := self._climbed(self.moves) or self._sampled(self.moves // 4):
            return found
        draft = unrolled_game(self.conjecture, self.hint.profile, self.hint.failure.players)
        return self.finished(draft) if draft else None

    def finished(self, draft: Draft) -> FoundGame | None:
        """Shrunk, and played again from the start."""
        try:
            game = replay(draft, self._goal)
        except DeadEnd:
            return None
        if not game.goal.is_reached:
            return None
        best = self._finder.smallest(game, self._any_start, self.moves // 4)
        return confirmed(self.conjecture, best.draft(), self.hint.failure.readings)

    def _sampled(self, moves: int) -> FoundGame | None:
        # The solver's state is imitated only at need, so most games are the same with any solver.
        imitator = partial(Imitator, self._finder.random, self.hint.state(), self.hint.step())
        found = self._finder.sample(self._any_start, _GAME_LENGTHS, moves)
        found = found or self._finder.sample(self._like_the_hint, (6, 15, 40), moves, imitator)
        return self.finished(found.draft()) if found else None

    def _climbed(self, moves: int) -> FoundGame | None:
        """The hint's own table gets half the moves. Some things need more seats than that has."""
        counts = self._counts()
        tables = [counts[0], counts[-1], counts[0], counts[min(1, len(counts) - 1)]]
        for players in tables:
            if players not in self._climbers:
                guide = guide_for(Cases(self.hint.scope, players), self.conjecture)
                opening = partial(self._any_opening, players)
                self._climbers[players] = Climber(guide, opening, self._finder.random)
            if found := self._climbers[players].search(moves // len(tables)):
                return self.finished(found.draft())
        return None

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

    def _counts(self) -> list[int]:
        return sorted(each for each in self.hint.scope.players if each >= self.hint.failure.players)

    def _any_start(self) -> Draft:
        counts, choose = self._counts(), self._finder.random.choice
        return Draft(self._any_opening(choose((counts[0], counts[-1], choose(counts)))), ())

    def _any_opening(self, players: int) -> Opening:
        profile, random = self.hint.profile, self._finder.random
        if random.random() < 0.3:
            chosen = {q: random.choice(QUESTIONS[q].reading_ids) for q in self._free_questions()}
            profile = profile.with_readings(chosen)
        return random_opening(players, profile, random, scores=self._has_scores)

    def _like_the_hint(self) -> Draft:
        goal, players, profile = self.hint.state(), self.hint.failure.players, self.hint.profile
        top = target(to_rules(profile, players)) - 1
        fined = zip(goal.scores, goal.out, strict=True)
        scores = tuple(min(max(score + is_out, 0), top) for score, is_out in fined)
        first = self._finder.random.choice((goal.opener, goal.hammer)) % players
        has_scores = self._has_scores and top >= 0  # an edited rule may leave no score below it
        return Draft(Opening(players, profile, first, scores if has_scores else None), ())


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
