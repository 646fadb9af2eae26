"""A state space: one game, seen through a choice of reductions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from zadan.claims.history import History, Step, begin_history, forget_round
from zadan.compiled.arrays import dtype_of, fill
from zadan.game.opening import Opening
from zadan.game.profile import Profile, to_rules
from zadan.graphs import successors
from zadan.graphs.abstraction import PLAN, WIDE_GAP
from zadan.graphs.cells import NODE, Array, Keys, Slot, lay_out, place_of, read_slots
from zadan.layout import blank
from zadan.rules import reading
from zadan.rules.finish import target
from zadan.rules.pieces import RAINBOW
from zadan.rules.state import Rules, State

# All that the compiled code needs, behind one pointer.
_SETTING = np.dtype(
    [
        ("rules", dtype_of(Rules, np.int64)),
        ("plan", PLAN),
        ("exact_pile", np.int64),
        ("step", dtype_of(Step, np.int64)),
        ("before", NODE),
        ("after", NODE),
    ]
)
_USUAL_MOST_EDGES = 9  # agree, swap and seven guesses
_HEADROOM = 2**14  # for exact scores: far more than any search for one game can gain


class Edges(NamedTuple):
    """The edges that leave some states. Sets of clauses and claims are bit masks."""

    ends: Array  # by state: where its edges end
    refusing: Array  # by state: the clauses that forbid some step
    keys: Keys  # by edge, as are the rest: where it leads
    labels: Array
    cited: Array
    broken: Array

    @property
    def sources(self) -> Array:
        return np.repeat(np.arange(len(self.ends)), np.diff(self.ends, prepend=0))

    def of_first(self, states: int) -> "Edges":
        end = self.ends[states - 1] if states else 0
        return Edges(self.ends[:states], self.refusing[:states], *(part[:end] for part in self[2:]))


@dataclass(frozen=True)
class Space:
    """With the defaults, nothing is reduced but the scores of overtime, which have no bound."""

    players: int
    profile: Profile
    exact_pile: bool = True
    symmetry: bool = False
    exact_scores: bool = False
    audits: bool = True  # without it, `refusing`, `cited` and `broken` are not worked out

    @cached_property
    def rules(self) -> Rules:
        return to_rules(self.profile, self.players)

    @property
    def seats_are_alike(self) -> bool:
        return self.rules.deal_order != reading.FROM_SEAT_0

    @cached_property
    def openings(self) -> list[Opening]:
        """Where the seats are alike, seat 0 stands for whoever starts."""
        firsts = range(1 if self.seats_are_alike else self.players)
        return [Opening(self.players, self.profile, first) for first in firsts]

    @cached_property
    def families(self) -> list[int]:
        """For each ordinary egg, a number that it shares with those that it may be renamed to."""
        if not self.symmetry:
            return list(range(RAINBOW))
        counts = self.rules.deck[:RAINBOW]
        return counts if self.exact_pile else [min(count, 1) for count in counts]

    @cached_property
    def slots(self) -> list[Slot]:
        most_points = target(self.rules) + 1
        if self.rules.tie == reading.PLAY_ON:
            most_points += _HEADROOM if self.exact_scores else self.players * WIDE_GAP
        return lay_out(
            self.rules, exact_pile=self.exact_pile, history=self.audits, most_points=most_points
        )

    @property
    def words(self) -> int:
        return self.slots[-1].word + 1

    def starts(self) -> Keys:
        """The keys of the `openings`."""
        return self.keys_of([opening.state() for opening in self.openings])

    def keys_of(self, states: Sequence[State]) -> Keys:
        """The classes of concrete states, each with the history of a new game."""
        return self._classify(self._nodes_of(states))

    def expand(self, keys: Keys) -> Edges:
        room = len(keys) * _USUAL_MOST_EDGES
        while True:
            ends, refusing = np.empty((2, len(keys)), np.int64)
            cited, broken = np.empty((2, room), np.int64)
            targets, labels = np.empty((room, self.words), np.int64), np.empty(room, np.uint8)
            out = Edges(ends, refusing, targets, labels, cited, broken)
            if successors.expand(self._setting, keys, out):
                return out.of_first(len(keys))
            room *= 2

    def _classify(self, nodes: Array) -> Keys:
        keys = np.empty((len(nodes), self.words), np.int64)
        successors.classify(self._setting, nodes, keys)
        return keys

    def keys_from(self, finer: "Space", keys: Keys) -> Keys:
        """The classes of states of a space that reduces less than this one."""
        nodes = np.zeros(len(keys), NODE)
        nodes["cells"][:, [slot.cell for slot in finer.slots]] = read_slots(keys, finer.slots)
        return self._classify(nodes)

    def field(self, keys: Keys, name: str) -> Array:
        """One field of `State`, for each key. An array by seat or kind gives a row."""
        slots = [slot for slot in self.slots if (slot.part, slot.field.name) == ("game", name)]
        values = read_slots(keys, slots)
        return values if slots[0].field.indexed_by else values[:, 0]

    def _nodes_of(self, states: Sequence[State]) -> Array:
        history = blank(History, self.players)
        begin_history(history, self.rules)
        forget_round(history, self.rules)  # as the search does between rounds
        nodes = np.zeros(len(states), NODE)
        for node, state in zip(nodes, states, strict=True):
            fill(node["game"], state)
            fill(node["history"], history)
        nodes["game"]["cited"] = 0
        return nodes

    @cached_property
    def _setting(self) -> Array:
        setting = np.zeros(1, _SETTING)
        fill(setting[0]["rules"], self.rules)
        setting["exact_pile"] = self.exact_pile
        # What a key leaves out stays as at the start: so a forgotten pile is the whole deck.
        setting["before"]["cells"] = self._nodes_of([self.openings[0].state()])["cells"]
        plan = setting[0]["plan"]
        _plan_slots(plan, self.slots)
        plan["turns_table"] = self.symmetry and self.seats_are_alike
        plan["renames_eggs"] = self.symmetry
        plan["family"] = self.families
        plan["wide_gap"] = _HEADROOM if self.exact_scores else WIDE_GAP
        plan["audits"] = self.audits
        return setting


def _plan_slots(plan: Any, slots: list[Slot]) -> None:
    for column in ("cell", "least", "shift", "bits"):
        plan[column][: len(slots)] = [getattr(slot, column) for slot in slots]
    word_ends = np.cumsum(np.bincount([slot.word for slot in slots]))
    plan["words"], plan["word_ends"][: len(word_ends)] = len(word_ends), word_ends
    for slot in slots:
        plan["weights"][slot.word, slot.cell] = np.int64(min(slot.bits, 1)) << slot.shift
    plan["bases"][: len(word_ends)] = (
        -plan["weights"][: len(word_ends), plan["cell"]] @ plan["least"]
    )
    lists = {
        "seat_array": {
            place_of(slot.part, slot.field.name)
            for slot in slots
            if slot.field.indexed_by == "seat"
        },
        "seat_cell": {slot.cell for slot in slots if slot.field.holds == "seat"},
        "card_cell": {slot.cell for slot in slots if slot.field.holds == "card"},
    }
    for name, cells in lists.items():
        plan[f"{name}_count"], plan[f"{name}s"][: len(cells)] = len(cells), sorted(cells)
