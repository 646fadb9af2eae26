"""Settling conjectures, by the cheapest means that will do: a proof for each, or a game."""

from collections.abc import Container, Iterator, Sequence

from zadan.prover.counterexamples import Counterexample
from zadan.prover.game_search import GameSearch
from zadan.prover.induction import Induction, InductionFailure, ProofContext
from zadan.prover.inference.strengthening import strengthen
from zadan.prover.parts import Conjecture
from zadan.prover.results import FoundGame
from zadan.prover.scope import includes, widest
from zadan.search.drafts import Draft

# Moves of play, for each stage of a search.
MOST_MOVES = 32_000
FEWEST_MOVES = 2_000


class Settlement:
    """A conjecture with no `failures` is proved, and one with `games` is disproved."""

    def __init__(self, induction: Induction, conjectures: Sequence[Conjecture]) -> None:
        self.context, self.induction = induction.context, induction
        self.failures = {each: failures_of(each, induction.failures) for each in conjectures}
        self.games: dict[Conjecture, list[FoundGame]] = {each: [] for each in conjectures}
        self.invariants: dict[Conjecture, dict[int, tuple[str, ...]]] = {}  # that were inferred

    def unsettled(self) -> list[Conjecture]:
        return [each for each, found in self.games.items() if self.failures[each] and not found]

    def search_quickly(self, moves: int) -> None:
        """A game for each set of readings under which an induction failed."""
        for conjecture in self._counted(self.unsettled(), "looking for games"):
            found = self.games[conjecture]
            for hint in self._hints(conjecture):
                if found and conjecture.claim.sometimes:
                    break
                # One game settles the verdict. Further ones only say more about the readings.
                game = GameSearch(conjecture, hint, FEWEST_MOVES if found else moves).quick()
                readings = game.opening.profile.readings if game else {}
                if game and not any(includes(each.readings, readings) for each in found):
                    found.append(game)

    def strengthen(self) -> None:
        """Infer invariants, and try the induction again with them."""
        wanting = [each for each in self.unsettled() if self._hints(each)]
        found = {each: strengthen(self.induction, each) for each in wanting}
        for conjecture, result in found.items():
            if result.obstacle and not all(each.readings for each in self.failures[conjecture]):
                self.failures[conjecture] = [result.obstacle]
            if result.disproof:
                self._keep(conjecture, result.disproof)

        helped = {each: result.part for each, result in found.items() if result.part}
        parts = [part for each, helper in helped.items() for part in (*each.parts, helper)]
        self.induction = Induction(self.context, parts, self.induction).run()
        for conjecture in helped:
            self.failures[conjecture] = failures_of(conjecture, self.induction.failures)
            if not self.failures[conjecture]:
                self.invariants[conjecture] = found[conjecture].invariants

    def search_deeply(self, moves: int, among: Container[Conjecture] | None = None) -> None:
        chosen = [each for each in self.unsettled() if among is None or each in among]
        for conjecture in self._counted(chosen, "looking for long games"):
            for hint in self._hints(conjecture)[:1]:
                if game := GameSearch(conjecture, hint, moves).deep():
                    self.games[conjecture].append(game)

    def _keep(self, conjecture: Conjecture, draft: Draft) -> None:
        """A game that was found by the way."""
        for hint in self._hints(conjecture):
            if includes(hint.failure.readings, draft.opening.profile.readings):
                game = GameSearch(conjecture, hint, MOST_MOVES).finished(draft)
                self.games[conjecture] = [game] if game else []
                return

    def _hints(self, conjecture: Conjecture) -> list[Counterexample]:
        """One for each set of readings, the nearest to the scope's own profile first."""
        failures = [each for each in self.failures[conjecture] if each.values is not None]
        sets = widest(each.readings for each in failures)
        chosen = [next(each for each in failures if each.readings == readings) for readings in sets]
        hints = [Counterexample(self.context.scope, each) for each in chosen]
        return sorted(hints, key=lambda hint: len(hint.changes()))

    def _counted(self, conjectures: Sequence[Conjecture], task: str) -> Iterator[Conjecture]:
        for done, conjecture in enumerate(conjectures):
            self.context.progress(task, done, len(conjectures))
            yield conjecture


def failures_of(
    conjecture: Conjecture, failures: Sequence[InductionFailure]
) -> list[InductionFailure]:
    return [each for each in failures if each.part in conjecture.parts]


def settle_built_in(induction: Induction, conjectures: Sequence[Conjecture]) -> Settlement:
    """One broken rule makes many of these fail, so they share one budget."""
    settlement = Settlement(induction, conjectures)
    if any(each.values is None and each.part.is_invariant for each in induction.failures):
        settlement.search_quickly(FEWEST_MOVES)  # most failures come of the premise given up
        return settlement
    for search in (settlement.search_quickly, settlement.search_deeply):
        share = 2 * MOST_MOVES // max(len(settlement.unsettled()), 2)
        search(max(share, 2 * FEWEST_MOVES))
    return settlement


def settle(
    context: ProofContext,
    conjectures: Sequence[Conjecture],
    base: Induction,
    likely_false: Container[Conjecture] = (),
) -> Settlement:
    """Each has a budget of its own, so that no verdict depends on how many others there are.

    Inferring invariants takes longest when there are none, so for the `likely_false` it comes last.
    """
    parts = [part for conjecture in conjectures for part in conjecture.parts]
    settlement = Settlement(Induction(context, parts, base).run(), conjectures)
    settlement.search_quickly(MOST_MOVES)
    settlement.search_deeply(MOST_MOVES, likely_false)
    settlement.strengthen()
    settlement.search_deeply(MOST_MOVES, [each for each in conjectures if each not in likely_false])
    return settlement
