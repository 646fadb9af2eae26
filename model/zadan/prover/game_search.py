"""Looking for a real game that disproves a conjecture whose induction has failed.

A few thousand moves of biased play in CPython find most such games, with no wait for the compiler.
Some of that play imitates the counterexample to induction. What it misses is left to `beam_search`
on the compiled rules. Neither is trusted: a game is shrunk, and then played again on a fresh table
before a fresh monitor. Work is counted in moves and instructions, never in time.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

from zadan.catalog import QUESTIONS
from zadan.claims.history import Step
from zadan.claims.monitor import Disproof
from zadan.errors import Breakdown, RuleError
from zadan.game.move import Move, move_of
from zadan.game.opening import Opening
from zadan.game.profile import Profile, changed_readings, to_rules
from zadan.game.steps import play_steps
from zadan.game.table import Played, Table
from zadan.game.words import CARDS, MOVES
from zadan.prover.conjuncts import Conjecture
from zadan.prover.counterexamples import Counterexample
from zadan.prover.results import FoundGame
from zadan.prover.scope import Readings
from zadan.prover.system import WITH_CARD, WITHOUT_SEAT
from zadan.rules.finish import target
from zadan.rules.pieces import DRAW, KINDS
from zadan.rules.state import State
from zadan.search.finder import Finder, random_opening
from zadan.search.players import Wanderer
from zadan.search.shrink import simpler_games
from zadan.search.traces import DeadEnd, Draft, Intent, Playthrough, egg_of, replay, wrong_egg

_GAME_LENGTHS = (6, 6, 15, 15, 40, 120, 400)
_LENGTHS_OF_AN_IMITATION = (6, 15, 40)
_OTHER_PROFILES = 2  # that the beam search tries, if the scope leaves questions open


class Effort(NamedTuple):
    sampling: int = 0  # moves in CPython
    beam: int = 0  # instructions of compiled code
    shrinking: int = 8_000  # moves in CPython


class GameSearch:
    """Under the readings that the hint blames, at its table or a larger one."""

    def __init__(self, conjecture: Conjecture, hint: Counterexample, effort: Effort) -> None:
        self._conjecture, self._hint, self._effort = conjecture, hint, effort
        self._goal = partial(Disproof, conjecture.claim)
        self._has_scores = not conjecture.claim.from_zero
        self._finder = Finder(self._goal, _size, self._edits, wildness=0.3)
        scope, failure = hint.scope, hint.failure
        self._tables = sorted(each for each in scope.players if each >= failure.players)
        self._free_questions = [x for x in scope.open_questions if x not in failure.readings]

    def game(self) -> FoundGame | None:
        found = self._sampled() or self._beam_searched()
        if found is None:
            return None
        if self._effort.shrinking:
            found = self._finder.smallest(found, self._any_start, self._effort.shrinking)
        return confirmed(self._conjecture, found.draft(), self._hint.failure.readings)

    def _sampled(self) -> Playthrough[Disproof] | None:
        # The solver's state is imitated only at need, so most games are the same with any solver.
        sample, moves, hint = self._finder.sample, self._effort.sampling, self._hint
        imitator = partial(Imitator, self._finder.random, hint.state(), hint.step())
        return sample(self._any_start, _GAME_LENGTHS, moves) or sample(
            self._like_the_hint, _LENGTHS_OF_AN_IMITATION, moves, imitator
        )

    def _beam_searched(self) -> Playthrough[Disproof] | None:
        """Some things need more seats than the hint's table has, or other readings."""
        if not self._effort.beam:
            return None
        from zadan.prover.beam_search import BeamSearch  # it loads Numba
        from zadan.prover.objectives import objectives_of

        tables, profile, random = self._tables, self._hint.profile, self._finder.random
        settings = [(players, profile) for players in dict.fromkeys((*tables[:2], tables[-1]))]
        if self._free_questions:
            settings += [(random.choice(tables), self._varied()) for _ in range(_OTHER_PROFILES)]
        for players, profile in settings:
            scores = (self._hint.state().scores + [0] * players)[:players]
            objectives = objectives_of(self._conjecture.claim, Opening(players, profile), scores)
            openings = partial(random_opening, players, profile, random, scores=self._has_scores)
            # Edited rules may be more than Numba can compile, or leave a game that no record holds.
            with suppress(Breakdown, RuleError, DeadEnd):
                if found := BeamSearch(objectives, openings).game(
                    self._effort.beam // len(settings)
                ):
                    game = replay(draft_of(found[0], play_steps(*found)), self._goal)
                    if game.goal.is_reached:
                        return game
        return None

    def _edits(self, game: Playthrough[Disproof]) -> Iterator[Draft]:
        scope, draft, opening = self._hint.scope, game.draft(), game.opening
        for question in self._free_questions:
            usual = scope.profile.readings[question]
            if opening.profile.readings[question] != usual:
                profile = opening.profile.with_readings({question: usual})
                yield Draft(replace(opening, profile=profile), draft.intents)
        edited = simpler_games(draft, opening_scores=self._has_scores)
        yield from (each for each in edited if each.opening.players in scope.players)

    def _varied(self) -> Profile:
        choose = self._finder.random.choice
        chosen = {each: choose(QUESTIONS[each].reading_ids) for each in self._free_questions}
        return self._hint.profile.with_readings(chosen)

    def _any_start(self) -> Draft:
        tables, random = self._tables, self._finder.random
        players = random.choice((tables[0], tables[-1], random.choice(tables)))
        profile = self._varied() if random.random() < 0.3 else self._hint.profile
        return Draft(random_opening(players, profile, random, scores=self._has_scores), ())

    def _like_the_hint(self) -> Draft:
        goal, players, profile = self._hint.state(), self._hint.failure.players, self._hint.profile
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


def draft_of(opening: Opening, moves: Sequence[Played]) -> Draft:
    return Draft(opening, [Intent(each.move, each.draws, each.before) for each in moves])


def confirmed(conjecture: Conjecture, draft: Draft, readings: Readings) -> FoundGame | None:
    """The game up to the move that disproves the conjecture, if the rules allow it so far."""
    with suppress(RuleError, IndexError):  # edited rules may refuse a game, or fail on it
        table, monitor = Table(draft.opening), Disproof(conjecture.claim, draft.opening)
        moves: list[Played] = []
        for intent in draft.intents:
            if not monitor.is_reached:
                moves.append(table.play(intent.move, intent.draws))
                monitor.follow(moves[-1])
        names = [each.part for each in monitor.breaches.values()]
        names += [function.__name__ for _, function in monitor.witnessed]
        for part in conjecture.parts:
            if (name := part.function.__name__) in names:
                return FoundGame(readings, name, part.statement, draft.opening, tuple(moves))
    return None


class Imitator(Wanderer):
    """Makes for the state of a counterexample to induction, and then takes its step."""

    def __init__(self, random: Random, goal: State, last: Step) -> None:
        super().__init__(random)
        self.goal, self.move, self.card = goal, last.move, last.card
        self.is_stubborn = False

    def deal(self, state: State) -> int:
        seat, goal = state.turn % len(state.eggs), self.goal
        cards = [goal.eggs[seat], goal.revealed[seat], *([self.card] if self.move == DRAW else [])]
        if not state.swapped[seat]:
            cards.insert(0, goal.face_down[seat])
        cards = [card for card in cards if 0 <= card < KINDS and state.pile[card] > 0]
        return cards[0] if cards and self.random.random() < 0.95 else super().deal(state)

    def choices(self, table: Table) -> Iterator[Move]:
        state, goal = table.state, self.goal
        seat, usual = state.turn % table.rules.players, [*super().choices(table)]
        if self.random.random() < 0.9:
            is_there = (seat, state.hammer, state.out) == (goal.turn, goal.hammer, goal.out)
            if is_there and self.move not in WITHOUT_SEAT:
                egg = CARDS[self.card] if self.move in WITH_CARD else None
                yield move_of(MOVES[self.move], seat, egg)
            yield move_of("propose", seat, CARDS[goal.proposal % KINDS])
            if goal.swapped[seat] and not state.swapped[seat]:
                yield move_of("swap", seat)
            if goal.out[seat]:
                yield move_of("guess", seat, wrong_egg(egg_of(state, seat)))
            yield move_of("agree", seat)
        yield from usual
