"""States for candidate invariants to fit, each as a row of the numbers that they speak of.

Real games give the first rows. Later ones come from playing on from a counterexample to induction,
which tells much more than its one step does, and so saves many calls of the solver.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from random import Random

from zadan.claims.claim import Claim
from zadan.claims.history import Step
from zadan.claims.monitor import Disproof
from zadan.game.opening import Opening
from zadan.prover.counterexamples import Counterexample
from zadan.prover.measures import Row, Vocabulary
from zadan.prover.scope import Scope
from zadan.prover.system import DEALT, HISTORY, START, Dealt, notes_of
from zadan.rules.pieces import DEAL, DRAW, DRAWING, KINDS, NOBODY
from zadan.search.finder import play_on, random_opening
from zadan.search.players import Wanderer
from zadan.search.traces import DeadEnd, Playthrough
from zadan.symbolic.terms import Value

_GAME_LENGTHS = (8,) * 20 + (25,) * 12 + (80,) * 8 + (250,) * 4
_MOVES_ONWARD = 25
_WAYS_ONWARD = 3


class _Recorder(Disproof):
    """Keeps a row for each state. `read` is from `Variables.reader`."""

    def __init__(self, claim: Claim, read: Callable[..., Row], opening: Opening) -> None:
        super().__init__(claim, opening)
        self.dealt = Dealt([0] * opening.players)
        self._read, self._id = read, claim.id
        self.rows = {self.row()}

    def take(self, step: Step) -> None:
        if step.move == DEAL:
            self.dealt = Dealt(self.state.scores)
        super().take(step)
        self.rows.add(self.row())

    def row(self) -> Row:
        memory = (self.history, self.dealt, self.notes.get(self._id))
        return self._read(None, None, self.state, self.rules, *memory)  # no row is about a step


class Sampler:
    """A row has the values of the `terms`, in their order."""

    def __init__(
        self, scope: Scope, claim: Claim, vocabulary: Vocabulary, terms: Mapping[str, Value]
    ) -> None:
        self._scope, self._claim, self._players = scope, claim, vocabulary.players
        self._random = Random(0)
        read = vocabulary.variables.reader(list(terms.values()))
        self._recorder = partial(_Recorder, claim, read)

    def games(self) -> list[set[Row]]:
        """The rows of some games, short and long."""
        return [game.goal.rows for game in self._played]

    def has_a_disproof(self) -> bool:
        return any(game.goal.is_reached for game in self._played)

    def onward(self, found: Counterexample) -> set[Row] | None:
        """One state from the solver gives many. None if the claim fails in one of them."""
        opening = Opening(self._players, found.profile)
        start = self._recorder(self._played[0].opening)
        start.rules, start.breaches, start.witnessed = opening.rules, {}, set()
        start.state, start.history, start.dealt = (
            found.state(),
            *map(found.record, (HISTORY, DEALT)),
        )
        start.notes = dict.fromkeys(start.notes, *map(found.record, notes_of(self._claim)))
        start.rows = {start.row()}
        if found.failure.case != START:
            with suppress(IndexError):
                start.take(found.step())
        for _ in range(_WAYS_ONWARD):
            recorder = start.copy()  # it shares the rows
            with suppress(DeadEnd, IndexError):
                self._play_on(recorder, opening)
            if recorder.is_reached:
                return None
        return start.rows

    def _play_on(self, recorder: _Recorder, opening: Opening) -> None:
        for _ in range(_MOVES_ONWARD):
            cards = [card for card in range(KINDS) if recorder.state.pile[card] > 0]
            if recorder.state.phase == DRAWING and cards:
                recorder.take(Step(DRAW, NOBODY, self._random.choice(cards)))
        game = Playthrough(opening, lambda _: recorder)
        game.table = game.table.at(recorder.state)
        play_on(game, Wanderer(self._random), _MOVES_ONWARD)

    @cached_property
    def _played(self) -> list[Playthrough[_Recorder]]:
        games, random, scores = [], self._random, not self._claim.from_zero
        for length in _GAME_LENGTHS:
            profile = self._scope.any_profile(random)
            opening = random_opening(self._players, profile, random, scores=scores)
            with suppress(DeadEnd):
                games.append(Playthrough(opening, self._recorder))
                play_on(games[-1], Wanderer(random), length)
        return games
