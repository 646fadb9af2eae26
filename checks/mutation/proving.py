"""What Z3 alone makes of a mutant: the prover's obligations and game search, without the waste.

The rules are proved once. A mutant is planted in a fork of that process, and only the obligations
that it changes are solved. The work stops at the first game that breaks a claim.
"""

import linecache
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from types import FunctionType
from typing import Literal, NamedTuple

from checks.mutation.mutants import Mutant
from zadan.catalog import QUESTIONS
from zadan.claims.claim import Claim
from zadan.claims.invariants import LEMMAS
from zadan.claims.liveness import WINNING_PLAN
from zadan.claims.registry import EVERY_CLAIM
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.table import stacked_dealer
from zadan.prover.conjuncts import BOUNDS, conjectures_of, conjuncts_of
from zadan.prover.counterexamples import Counterexample
from zadan.prover.game_search import GameSearch, confirmed
from zadan.prover.induction import (
    Induction,
    InductionFailure,
    ProofContext,
)
from zadan.prover.observing import Disproof
from zadan.prover.prove import first_refuted
from zadan.prover.results import FoundGame
from zadan.prover.scope import Readings, Scope, includes
from zadan.prover.settling import MOST_MOVES
from zadan.search.traces import DeadEnd, Draft, Playthrough, replay

_DRY = {"chicken": 1, "rainbow": 1, "unlucky": 1}
# The cheapest first.
SCOPES = (
    Scope((2,), Profile(), tuple(QUESTIONS)),
    Scope((2,), Profile(target=1, deck=_DRY, guess_penalty=2), tuple(QUESTIONS)),
    Scope((3,), Profile(deck=_DRY), tuple(QUESTIONS)),  # it runs dry in the deal
    Scope((3,), Profile(), tuple(QUESTIONS)),
)
# Only the target changes with the size of the table, so only its mutants are worth these.
LARGE_TABLES = (Scope((8,)), Scope((9,)), Scope((10,)))
_MOVES = 1_000  # for each stage of a search
_SEARCHES = 3  # in each scope


class Verdict(NamedTuple):
    """`unproved`: a proof that held for the rules fails, but no game was found."""

    word: Literal["refuted", "unproved", "proved"]
    claim: str | None = None


class Baseline:
    """The proof of the rules as they are, in one scope."""

    def __init__(self, scope: Scope) -> None:
        [self.players], self.scope = scope.players, scope
        lemmas = [lemma for lemma in LEMMAS if lemma != WINNING_PLAN]  # slow, and refutes nothing
        self.parts = [BOUNDS, *conjuncts_of((*lemmas, *EVERY_CLAIM))]
        induction = Induction(ProofContext(scope), self.parts).run()
        self.expected, self.exceptions = induction.failures, induction.exceptions(self.players)

    def proved_under(self, readings: Readings) -> list[Claim]:
        """Some readings break a claim with no help from a mutant."""
        excepted = [(part, each) for part, sets in self.exceptions.items() for each in sets]
        broken = {part.claim for part, each in excepted if includes(each, readings)}
        return [claim for claim in EVERY_CLAIM if claim not in broken]

    def failures(self) -> Iterator[InductionFailure]:
        """Of the rules that are loaded now, under readings for which the part was proved before."""
        induction = Induction(ProofContext(self.scope), self.parts, expected=self.expected)
        return induction.failures_as_found()


class _Unshrunk(GameSearch):
    def finished(self, draft: Draft) -> FoundGame | None:
        with suppress(DeadEnd):
            game = replay(draft, partial(Disproof, self.conjecture.claim))
            if game.goal.is_reached:
                return confirmed(self.conjecture, game.draft(), self.hint.failure.readings)
        return None


def verdict_on_the_loaded_rules(baselines: Sequence[Baseline]) -> Verdict:
    """Short searches, then `prove` where a proof last failed, then searches with more freedom."""
    failed: list[tuple[Baseline, InductionFailure]] = []
    for baseline in baselines:
        if claim := _refuted(baseline, baseline.failures(), failed, _MOVES):
            return Verdict("refuted", claim)
    if not failed:
        return Verdict("proved")
    baseline, failure = failed[-1]
    if not _can_deal():  # then the only game is the one with no moves
        claim = _refuted(baselines[0], baselines[0].failures(), [], _MOVES)
    elif outcome := first_refuted(
        Scope((baseline.players,), baseline.scope.profile.with_readings(failure.readings)),
        baseline.proved_under(failure.readings),
    ):
        claim = outcome.id
    else:
        tries = (_refuted(x, x.failures(), [], MOST_MOVES) for x in dict(failed))
        claim = next(filter(None, tries), None)
    return Verdict("refuted", claim) if claim else Verdict("unproved", failed[0][1].part.claim.id)


def _refuted(
    baseline: Baseline,
    failures: Iterable[InductionFailure],
    met: list[tuple[Baseline, InductionFailure]],
    moves: int,
) -> str | None:
    """The first of the first few claims to fail that a game breaks."""
    searched = set()
    for failure in failures:
        met.append((baseline, failure))
        claim = failure.part.claim
        is_new = claim not in searched and claim in baseline.proved_under(failure.readings)
        if is_new and failure.values is not None:
            [conjecture] = conjectures_of([claim])
            game = _Unshrunk(conjecture, Counterexample(baseline.scope, failure), moves).quick()
            if game and claim in baseline.proved_under(game.opening.profile.readings):
                return claim.id
            searched.add(claim)
        if len(searched) == _SEARCHES:
            break
    return None


def _can_deal() -> bool:
    """If not, there is no game to find, and a long search would only say so slowly."""
    with suppress(DeadEnd):
        game = Playthrough(Opening(2), partial(Disproof, BOUNDS.claim))
        return game.play(Move("deal"), stacked_dealer([]))
    return False


def plant(mutant: Mutant) -> None:
    """Put the mutant's function in the place of the real one, for the rest of this process."""
    module = import_module(f"zadan.rules.{mutant.file.removesuffix('.py')}")
    file = f"{module.__file__} (mutant)"
    linecache.cache[file] = (0, None, mutant.source.splitlines(keepends=True), file)
    constants = compile(mutant.source, file, "exec").co_consts
    [code] = (each for each in constants if getattr(each, "co_name", None) == mutant.owner)
    real, changed = getattr(module, mutant.owner), FunctionType(code, vars(module))
    for name, importer in list(sys.modules.items()):
        if name.startswith("zadan.") and vars(importer).get(mutant.owner) is real:
            setattr(importer, mutant.owner, changed)
