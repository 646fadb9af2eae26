"""A state space: one game, seen through a choice of reductions.

A `Space` gives the keys of the first states, and expands any batch of keys into its edges. That is
all that a search needs. It works out how to pack a key, and what to tell the compiled code, from
the `facts` about its game. It can also say whether the rules and the claims respect each reduction,
but it uses its own on trust: `reductions` chooses them, and vouches for the graph afterwards.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from zadan.claims.claim import Claim
from zadan.claims.history import History, begin_history, forget_round
from zadan.claims.registry import CLAIMS
from zadan.compiled.arrays import fill
from zadan.game.opening import Opening
from zadan.game.profile import Profile, to_rules
from zadan.graphs import relations, successors
from zadan.graphs.abstraction import plan_lists
from zadan.graphs.encoding import (
    LABEL,
    NODE,
    PARTS,
    Array,
    Keys,
    Slot,
    cells_of,
    lay_out,
    plan_packing,
    range_of,
    read_slots,
)
from zadan.graphs.facts import Facts, facts_about
from zadan.graphs.results import Reduction
from zadan.graphs.successors import SETTING, TRACE, copy_of, tally_of
from zadan.layout import Field, blank, fields_of
from zadan.rules.finish import target
from zadan.rules.pieces import KINDS, is_ordinary
from zadan.rules.state import Rules, State

_SMALL_TABLE = 3
_USUAL_MOST_EDGES = 8
_HEADROOM = 2**13  # for exact scores: far more than any search for one game can gain


class Edges(NamedTuple):
    """The edges that leave some states. Sets of clauses and claims are bit masks."""

    tally: Array  # of one `TALLY`
    ends: Array  # by state: where its edges end
    refusing: Array  # by state: the clauses that forbid some move
    failing: Array  # by state: the claims that are false in it
    keys: Keys  # by edge, as are the rest: where it leads
    labels: Array
    broken: Array
    traces: Array  # if they were asked for

    @property
    def sources(self) -> Array:
        states = np.arange(len(self.ends), dtype=np.int64)
        return np.repeat(states, np.diff(self.ends, prepend=0))


@dataclass(frozen=True)
class Space:
    batch: ClassVar[int] = 2**14  # states to expand at a time

    players: int
    profile: Profile
    reductions: frozenset[Reduction] = frozenset()
    one_start: bool = True  # seat 0 stands for whoever has the hammer first
    widening: int = 1  # a wide gap is so many times as wide as it must be for the rules
    audits: bool = True  # without it there is no history, and only dead ends are noted
    checks_arrivals: bool = False  # `broken` says all, and `failing` adds nothing to it

    def without(self, *reductions: Reduction) -> Self:
        return replace(self, reductions=self.reductions - set(reductions))

    def real(self) -> Self:
        """With no reduction that could add or hide a step of a real game."""
        kept = self.reductions & {Reduction.SEATS, Reduction.EGGS}
        return replace(self, reductions=kept, audits=True, checks_arrivals=True)

    @cached_property
    def rules(self) -> Rules:
        return to_rules(self.profile, self.players)

    @cached_property
    def facts(self) -> Facts:
        return facts_about(self.players, self.profile)

    def _relations(self, reduction: Reduction) -> list[relations.Relation]:
        """What the rules and the claims must respect, if the reduction is to hide nothing."""
        match reduction:
            case Reduction.SEATS:
                return [relations.rotation(self.players)]
            case Reduction.EGGS:
                return [*relations.egg_renamings(self.families)]
            case Reduction.GUESSES:
                return [relations.OtherWrongGuess()]
            case Reduction.PILE:
                return [relations.FullPile(self.facts.pile_fields)]
            case Reduction.SCORES:
                return [relations.OtherGaps(target(self.rules), self.wide_gap, self.swing)]
            case Reduction.HISTORY:
                return [relations.LastRoundForgotten()]
        raise ValueError(f"{reduction} makes no two states of the game one")

    def rules_allow(self, reduction: Reduction) -> bool:
        """Whether they are proved to treat alike all the states that the reduction makes one."""
        if reduction == Reduction.INDICES:
            return self.facts.keeps_in_bounds
        return self.facts.rules_respect(self._relations(reduction))

    def claims_against(self, reduction: Reduction, claims: Sequence[Claim]) -> list[Claim]:
        """Those that may tell such states apart."""
        return self.facts.claims_against(self._relations(reduction), claims)

    @property
    def small_table(self) -> Self:
        """The same game for a few players. What is proved there is a good guess here."""
        return replace(self, players=min(self.players, _SMALL_TABLE))

    @property
    def exact_pile(self) -> bool:
        return Reduction.PILE not in self.reductions

    @cached_property
    def every_opening(self) -> list[Opening]:
        return [Opening(self.players, self.profile, first) for first in range(self.players)]

    @cached_property
    def openings(self) -> list[Opening]:
        """Those from which the search starts."""
        return [each for each in self.every_opening if each.first == 0 or not self.one_start]

    @cached_property
    def families(self) -> tuple[int, ...]:
        """For each kind, the first of those that it may be renamed to."""
        counts = [count if self.exact_pile else min(count, 1) for count in self.rules.deck]
        renames = Reduction.EGGS in self.reductions
        return tuple(
            counts.index(counts[kind]) if renames and is_ordinary(kind) else kind
            for kind in range(KINDS)
        )

    @property
    def renames_eggs(self) -> bool:
        return len(set(self.families)) < KINDS

    @cached_property
    def swing(self) -> int:
        return self.small_table.facts.largest_swing

    @property
    def wide_gap(self) -> int:
        """No step closes a gap this wide. 0 if scores are exact."""
        return (self.swing + 1) * self.widening if Reduction.SCORES in self.reductions else 0

    @property
    def claims(self) -> list[Claim]:
        """The built-in claims that the compiled code checks."""
        plain = (claim for claim in CLAIMS if not claim.notes and not claim.sometimes)
        return [claim for claim in plain if self.exact_pile or not claim.counts_cards]

    @cached_property
    def slots(self) -> list[Slot]:
        return lay_out((part, field, self._ranges(part, field)) for part, field in self._kept())

    @property
    def words(self) -> int:
        return self.slots[-1].word + 1

    def starts(self) -> Keys:
        """The keys of the `openings`."""
        return self.keys_of([opening.state() for opening in self.openings])

    def tally_of_starts(self) -> Array:
        """Even an opening may have a value that no key can hold."""
        return self._classify(self._nodes_of([opening.state() for opening in self.openings]))[2]

    def keys_of(self, states: Sequence[State]) -> Keys:
        """The classes of concrete states, each with the history of a new game."""
        return self._classify(self._nodes_of(states))[0]

    def keys_from(self, finer: Self, keys: Keys) -> tuple[Keys, Array]:
        """The classes of states of a space that reduces less, and whether each has one here."""
        nodes = np.zeros(len(keys), NODE)
        nodes["cells"][:, [slot.cell for slot in finer.slots]] = read_slots(keys, finer.slots)
        return self._classify(nodes)[:2]

    def expand(self, keys: Keys, traced: bool = False) -> Edges:
        """Threads may call this at the same time."""
        room, words = len(keys) * _USUAL_MOST_EDGES, self.slots[-1].word + 1
        # Only small tables are searched to the end, which repays compiling code of their own.
        is_small = self.players <= _SMALL_TABLE
        expand = successors.expander(self.audits, self.players if is_small else None)
        while True:
            setting = copy_of(self._setting)
            by_state = [np.empty(len(keys), np.int64) for _ in range(3)]
            by_edge: list[Array] = [
                np.empty((room, words), np.int64),
                np.empty(room, LABEL),
                np.empty(room * self.audits, np.int64),
                np.empty(room * traced, TRACE),
            ]
            out = Edges(np.empty(0, np.int64), *by_state, *by_edge)
            if expand(setting, keys[:, :words].copy(), out):
                end = out.ends[-1] if len(keys) else 0
                return Edges(tally_of(setting), *by_state, *(part[:end] for part in by_edge))
            room *= 2

    def field(self, keys: Keys, name: str) -> Array:
        """One field of `State`, for each key. An array by seat or kind gives a row."""
        slots = [slot for slot in self.slots if (slot.part, slot.field.name) == ("game", name)]
        values = read_slots(keys, slots)
        return values if slots[0].field.indexed_by else values[:, 0]

    def _kept(self) -> Iterator[tuple[str, Field]]:
        forgotten = () if self.exact_pile else self.facts.pile_fields
        for field in fields_of(State):
            if not field.is_log and f"game.{field.name}" not in forgotten:
                yield "game", field
        if self.audits:
            yield from (("history", field) for field in fields_of(History))

    def _ranges(self, part: str, field: Field) -> list[tuple[int, int]]:
        """Nothing rests on these: a step that leaves one makes the search incomplete."""
        indices, fixed = range(field.length(self.players)), self.facts.fixed_fields
        if f"{part}.{field.name}" in fixed:
            values = self._first_node["cells"][0, cells_of(part, field.name)].tolist()
            return [(values[index], values[index]) for index in indices]
        if (part, field.name) == ("game", "scores"):
            beyond = self.players * self.wide_gap or _HEADROOM
            most = target(self.rules) - 1 + self.swing
            return [(0, most if "game.overtime" in fixed else most + beyond)] * self.players
        return [range_of(field, index, self.rules) for index in indices]

    def _classify(self, nodes: Array) -> tuple[Keys, Array, Array]:
        keys = np.empty((len(nodes), self.slots[-1].word + 1), np.int64)
        fits = np.empty(len(nodes), np.bool_)
        successors.classify(setting := copy_of(self._setting), nodes, keys, fits)
        return keys, fits, tally_of(setting)

    def _nodes_of(self, states: Sequence[State]) -> Array:
        history = blank(History, self.players)
        begin_history(history, self.rules)
        forget_round(history, self.rules)  # as the search does between rounds
        nodes = np.zeros(len(states), NODE)
        for node, state in zip(nodes, states, strict=True):
            for part, struct in zip(PARTS, (state, history), strict=True):
                fill(node[part], struct)
        nodes["game"]["cited"] = 0
        return nodes

    @cached_property
    def _first_node(self) -> Array:
        return self._nodes_of([Opening(self.players, self.profile).state()])

    @cached_property
    def _setting(self) -> Array:
        """All that the compiled code is told of this space."""
        settings = np.zeros(1, SETTING)
        setting, plan = settings[0], settings[0]["plan"]
        fill(setting["rules"], self.rules)
        # What a key leaves out stays as at the start: so a forgotten pile is the whole deck.
        settings["before"]["cells"] = self._first_node["cells"]
        plan_packing(setting["packing"], self.slots, setting["before"])
        plan_lists(plan, self.slots)
        plan["turns_table"] = Reduction.SEATS in self.reductions
        plan["renames_eggs"], plan["family"] = self.renames_eggs, self.families
        plan["wide_gap"], plan["swing"] = self.wide_gap, self.swing
        setting["joins_guesses"] = Reduction.GUESSES in self.reductions
        setting["checks_arrivals"] = self.checks_arrivals
        setting["claims"] = sum(1 << CLAIMS.index(claim) for claim in self.claims)
        return settings
