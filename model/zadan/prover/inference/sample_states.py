"""States for candidate invariants to fit: of real games, and of games from a solver's state."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, partial
from random import Random

from zadan.claims.claim import Claim
from zadan.claims.history import Step
from zadan.game.opening import Opening
from zadan.prover.counterexamples import Counterexample
from zadan.prover.obligations import START
from zadan.prover.observing import Recorder, Row
from zadan.prover.scope import Scope
from zadan.prover.transitions import DEALT, HISTORY, notes_of
from zadan.prover.vocabulary import Vocabulary
from zadan.rules.pieces import DRAW, DRAWING, KINDS, NOBODY
from zadan.search.drafts import Draft
from zadan.search.finder import play_on, random_opening
from zadan.search.players import Wanderer
from zadan.search.playthrough import DeadEnd, Playthrough
from zadan.symbolic.terms import Value

_GAME_LENGTHS = (8,) * 20 + (25,) * 12 + (80,) * 8 + (250,) * 4
_MOVES_ONWARD = 25
_WAYS_ONWARD = 3


class Sampler:
    def __init__(
        self, scope: Scope, claim: Claim, vocabulary: Vocabulary, terms: Mapping[str, Value]
    ) -> None:
        self._scope, self._claim, self._players = scope, claim, vocabulary.players
        self._random = Random(0)
        read = vocabulary.variables.reader(list(terms.values()))
        self._recorder = partial(Recorder, claim, read)

    def games(self) -> list[set[Row]]:
        return [game.goal.rows for game in self._played]

    def disproof(self) -> Draft | None:
        """A sample game that happens to break the claim."""
        return next((game.draft() for game in self._played if game.goal.is_reached), None)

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

    def _play_on(self, recorder: Recorder, opening: Opening) -> None:
        for _ in range(_MOVES_ONWARD):
            cards = [card for card in range(KINDS) if recorder.state.pile[card] > 0]
            if recorder.state.phase == DRAWING and cards:
                recorder.take(Step(DRAW, NOBODY, self._random.choice(cards)))
        game = Playthrough(opening, lambda _: recorder)
        game.table = game.table.at(recorder.state)
        play_on(game, Wanderer(self._random), _MOVES_ONWARD)

    @cached_property
    def _played(self) -> list[Playthrough[Recorder]]:
        games, random, scores = [], self._random, not self._claim.from_zero
        for length in _GAME_LENGTHS:
            profile = self._scope.any_profile(random)
            opening = random_opening(self._players, profile, random, scores=scores)
            with suppress(DeadEnd):
                games.append(Playthrough(opening, self._recorder))
                play_on(games[-1], Wanderer(random), length)
        return games
