"""Looking for a real game that disproves a conjecture. Work is counted in moves, never in time."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from random import Random

from zadan.catalog import QUESTIONS
from zadan.claims.claim import Claim
from zadan.claims.history import Step
from zadan.game.move import Move, move_of
from zadan.game.opening import Opening
from zadan.game.profile import changed_readings, to_rules
from zadan.game.table import Table
from zadan.game.words import CARDS, MOVES
from zadan.prover.conjuncts import Conjecture
from zadan.prover.counterexamples import Counterexample
from zadan.prover.measures import PHASES, Vocabulary, lead
from zadan.prover.observing import Disproof, Observer, Row
from zadan.prover.results import FoundGame
from zadan.prover.scope import Readings
from zadan.prover.system import TransitionSystem
from zadan.prover.unrolling import unrolled_game
from zadan.rules.finish import target
from zadan.rules.pieces import DRAW, GUESS, KINDS, PROPOSE
from zadan.rules.state import State
from zadan.search.finder import Finder, random_opening
from zadan.search.hill_climbing import Bearings, Climber
from zadan.search.players import Wanderer
from zadan.search.shrink import simpler_games
from zadan.search.traces import DeadEnd, Draft, Playthrough, egg_of, replay, wrong_egg
from zadan.symbolic.terms import Term, Value, add, extreme, ite, linear, subterms

# Steering a search by a claim's own formula: how far a state is from disproving it.

_FAR = 50  # a wrong flag or card, against a number that is out by 1


class Guide(Observer):
    """A row has the distance, then so many conditions, and then the features."""

    def __init__(
        self, claim: Claim, read: Callable[..., Row], conditions: int, opening: Opening
    ) -> None:
        super().__init__(claim, read, opening)
        self._end = 1 + conditions

    def bearings(self) -> Bearings:
        row = self.row()
        return Bearings((self.state.phase, *row[1 : self._end]), row[0], row[self._end :])


def guide_for(cases: TransitionSystem, conjecture: Conjecture) -> Callable[[Opening], Guide]:
    """Its first feature is the top score, on which the end of a game turns."""
    vocabulary = Vocabulary(cases, conjecture)
    conditions = [term for name, term in vocabulary.conditions.items() if name not in PHASES]
    scores = [each for name, each in vocabulary.scores.items() if "(game." in name]
    features = [each.term for each in chain(scores, vocabulary.notes, vocabulary.numbers)]
    features += [lead(cases.anywhere, seat) for seat in vocabulary.seats_named]
    heap = cases.anywhere
    # A seat that has not won is nearer to it the less it trails.
    trails = {
        has_won: extreme("max", [0, add(1, lead(heap, seat), -1)])
        for seat, has_won in enumerate(heap["game.winners"])
    }
    distance = distance_to_false(vocabulary.claim_holds, vocabulary.variables.labels, trails)
    read = vocabulary.variables.reader([distance, *conditions, *features])
    return partial(Guide, conjecture.claim, read, len(conditions))


def distance_to_false(
    formula: Value, labels: Collection[Value], further: Mapping[Value, Value]
) -> Value:
    """Korel's branch distance: 0 just where the formula is false.

    A test of one of the `labels` is never nearly true. A false flag may be `further` from true.
    """
    # For each formula, the distances to false and to true.
    known: dict[Value, tuple[Value, Value]] = {False: (0, _FAR), True: (_FAR, 0)}
    for term in (each for each in subterms([formula]) if each.is_bool):
        if term.op == "not":
            known[term] = known[term.args[0]][::-1]
        elif term.op in ("and", "or"):
            (a_false, a_true), (b_false, b_true) = map(known.__getitem__, term.args)
            if term.op == "and":
                known[term] = extreme("min", [a_false, b_false]), add(a_true, b_true)
            else:
                known[term] = add(a_false, b_false), extreme("min", [a_true, b_true])
        elif term.op == "ite":
            (c_false, c_true), a, b = map(known.__getitem__, term.args)
            to_false, to_true = (
                extreme("min", [add(c_true, a[side]), add(c_false, b[side])]) for side in (0, 1)
            )
            known[term] = to_false, to_true
        elif term in further:
            known[term] = ite(term, _FAR, 0), ite(term, 0, add(_FAR, further[term]))
        else:
            known[term] = _distances_of_a_test(term, labels)
    return known[formula][0]


def _distances_of_a_test(test: Term, labels: Collection[Value]) -> tuple[Value, Value]:
    if test.op == "var" or any(each in labels for each in linear(test.args[0])[1]):
        return ite(test, _FAR, 0), ite(test, 0, _FAR)
    excess = add(test.args[0], test.args[1], -1)
    if test.op == "<=":
        return extreme("max", [0, add(1, excess, -1)]), extreme("max", [0, excess])
    return ite(test, 1, 0), extreme("max", [excess, add(0, excess, -1)])


# A player that makes for the state in which an induction failed, and then takes its step.


class Imitator(Wanderer):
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
            if is_there and PROPOSE <= self.move <= GUESS:
                egg = CARDS[self.card] if self.move in (PROPOSE, GUESS) else None
                yield move_of(MOVES[self.move], seat, egg)
            yield move_of("propose", seat, CARDS[goal.proposal % KINDS])
            if goal.swapped[seat] and not state.swapped[seat]:
                yield move_of("swap", seat)
            if goal.out[seat]:
                yield move_of("guess", seat, wrong_egg(egg_of(state, seat)))
            yield move_of("agree", seat)
        yield from usual


# Looking for a real game that disproves a conjecture. Work is counted in moves, never in time.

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
                guide = guide_for(TransitionSystem(self.hint.scope, players), self.conjecture)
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
