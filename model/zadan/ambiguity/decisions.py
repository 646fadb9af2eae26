"""Whether two profiles are the same game: a witness that they are not, or a proof that they are.

Cheap means come first. Random play tells most pairs apart. The rest go to the prover, table by
table, which tries to show a bisimulation. Where that fails it gives a counterexample to induction,
which no game need reach, and a second search steers towards it. What is still open is tried again
with every invariant, and is then left unknown.
"""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from zadan.ambiguity.witnesses import Witness, WitnessSearch
from zadan.game.profile import Profile
from zadan.progress import Progress
from zadan.prover.equivalence import Bisimulation, prove_same
from zadan.prover.scope import Scope
from zadan.workers import stream

# Effort, in moves played, for each way of searching.
_FIRST_SEARCH = 8_000
_STEERED_SEARCH = 1_500
_LAST_SEARCH = 25_000

Item = TypeVar("Item")
Result = TypeVar("Result")


class Pair(NamedTuple):
    a: Profile  # a witness follows this one's rules
    b: Profile  # a proof rests on invariants of this one


@dataclass
class Decision:
    pair: Pair
    players: tuple[int, ...]
    witness: Witness | None = None
    proofs: dict[int, Bisimulation] = field(default_factory=dict)  # by table, where one was tried

    @property
    def proved(self) -> list[int]:
        return [count for count, proof in sorted(self.proofs.items()) if proof.is_proved]

    @property
    def open_tables(self) -> list[int]:
        return [] if self.witness else [each for each in self.players if each not in self.proved]

    @property
    def same(self) -> bool | None:
        return False if self.witness else None if self.open_tables else True

    @property
    def invariants(self) -> list[str]:
        """All that the proof assumed at any table."""
        return list(dict.fromkeys(i for each in self.proved for i in self.proofs[each].invariants))


def decide(
    pairs: Iterable[Pair], players: Sequence[int], executor: Executor, progress: Progress
) -> list[Decision]:
    decisions = [Decision(pair, tuple(players)) for pair in pairs]

    def run(title: str, task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        results = []
        for result in stream(executor, task, items):
            results.append(result)
            progress(title, len(results), len(items))
        return results

    def search(title: str, moves: int) -> None:
        left = [each for each in decisions if each.open_tables]
        for decision, witness in zip(left, run(title, partial(_search, moves), left), strict=True):
            decision.witness = witness

    def prove(title: str, thorough: bool) -> None:
        # A task is one table and one profile, so that its pairs share their invariants.
        groups: dict[Scope, list[Decision]] = {}
        for each in decisions:
            for count in reversed(each.open_tables):
                groups.setdefault(Scope((count,), each.pair.b), []).append(each)
        tasks = [(scope, [each.pair.a for each in group]) for scope, group in groups.items()]
        results = run(title, partial(_prove, thorough), tasks)
        for group, proofs in zip(groups.values(), results, strict=True):
            for decision, proof in zip(group, proofs, strict=True):
                decision.proofs[proof.players] = proof

    search("looking for games on which the rules part", _FIRST_SEARCH)
    prove("proving the rules the same, by table", thorough=False)
    search("steering games towards where the proofs failed", _LAST_SEARCH)
    prove("proving them the same from every invariant", thorough=True)
    return decisions


def _search(moves: int, decision: Decision) -> Witness | None:
    """A difference in play makes the better witness, so one in the views alone comes after it."""
    tables = decision.open_tables
    in_play = WitnessSearch(*decision.pair, tables)
    in_views = WitnessSearch(*decision.pair, tables, views=True)
    counterexamples = decision.proofs[tables[0]].counterexamples if decision.proofs else ()
    steered = (in_play.towards(each, _STEERED_SEARCH) for each in counterexamples)
    if game := next(filter(None, steered), None) or in_play.at_random(moves):
        return in_play.witness(game)
    if game := in_views.at_random(moves // 4):
        return in_views.witness(game)
    game = in_play.down_the_pile(moves)
    return in_play.witness(game) if game else None


def _prove(thorough: bool, task: tuple[Scope, Sequence[Profile]]) -> list[Bisimulation]:
    return prove_same(*task, thorough)
