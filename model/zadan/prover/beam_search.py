"""Beam search on the compiled rules, for a game that lies at the end of many unlikely rounds.

The search goes a round at a time. Each game in the beam plays its next round in many ways, and the
results are ranked by several *aims*, each a weighted sum of the `objectives`. The best few under
each aim make the next beam, so no one measure has to be right. When the distance stops falling, the
search starts again with other aims, more patience and more ways to play each round.

A way to play a round is a *tactic*: for each seat, the eggs that it hopes to draw and how it
replies. A game hands its tactic on, with a few changes, since what helped once often helps again.

Work is counted in instructions, never in time, and the random numbers are seeded.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from zadan.compiled.jit import jitable, kernel, wide
from zadan.game.opening import Opening
from zadan.game.words import MOVES
from zadan.prover.compiled_claims import Program, advance, restore, set_opening
from zadan.prover.objectives import Objectives
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    AGREE,
    DEAL,
    DEALING,
    DRAW,
    DRAWING,
    GUESS,
    KINDS,
    MOST_SEATS,
    NO_CARD,
    NOBODY,
    PROPOSE,
    PROPOSING,
    ROTTEN,
    SWAP,
    is_ordinary,
)
from zadan.rules.state import Rules, State

Array: TypeAlias = NDArray[Any]
Steps: TypeAlias = list[tuple[int, int, int]]

# A seat's part in a tactic. It agrees `_WAITS` times, then gives its `_FIRST` reply if that is
# legal, and from then on its `_LATER` one.
_EGG, _EGG_AFTER_A_SWAP, _PROPOSAL, _WAITS, _FIRST, _LATER = range(6)
# It may hope for a kind of egg, or for one of these. `_SMASHED` is the proposed kind, or rotten.
_SMASHED, _SPARED, _ANY_EGG = range(KINDS, KINDS + 3)
_AGREES, _SWAPS, _GUESSES_RIGHT, _GUESSES_WRONG, _ANY_MOVE = range(5)

_WISHES = [*range(KINDS), *[_SMASHED, _SPARED, _ANY_EGG] * 3]
_CHOICES = (  # for each column of a tactic, with the commoner choices repeated
    _WISHES,
    _WISHES,
    [*filter(is_ordinary, range(KINDS))],
    [*[0] * 16, 1, 1, 2, 3, 4],
    [_AGREES, _AGREES, _AGREES, _SWAPS, _SWAPS, _GUESSES_RIGHT, _GUESSES_WRONG, _ANY_MOVE],
    [_AGREES, _AGREES, _AGREES, _AGREES, _SWAPS, _GUESSES_RIGHT, _GUESSES_WRONG, _ANY_MOVE],
)

_MOVES = len(MOVES)
_LONGEST_ROUND = 2 * MOST_SEATS * MOST_SEATS  # in steps
_ROUND = np.dtype(
    [
        ("parent", np.int64),  # its game's place in the beam
        ("seed", np.int64),
        ("tactic", np.int64, (MOST_SEATS, len(_CHOICES))),
        ("replies", np.int64, (MOST_SEATS,)),  # that each seat has given
        ("steps", np.int8, (_LONGEST_ROUND, 3)),
        ("length", np.int64),
        ("goes_on", np.bool_),
    ],
    align=True,
)

_WORK_OF_A_STEP = 150  # for the rules and the tactic, in instructions of a program
# In steps, what CPython spends on a round and on new openings. Broken rules may allow no step.
_LEAST_WORK_OF_A_ROUND, _WORK_OF_A_RESTART = 8, 20_000
_AIMS, _PLAIN_AIMS = 12, 2
_BEST_OF_AN_AIM = 3
_OPENINGS = 64
_FEWEST_TRIES, _MOST_TRIES = 256, 4096  # at each round, for the whole beam
_PATIENCE = 8  # rounds in a row that come no nearer
_LONGEST_DETOUR = 24  # in rounds


_Game: TypeAlias = tuple[Opening, tuple[Array, ...]]  # with its steps, by round


class _Beam(NamedTuple):
    games: list[_Game]
    memories: Array  # the registers of each, before a deal
    tactics: Array  # of its last round


class _Level(NamedTuple):
    """The rounds that were played on from a beam, and how each ended."""

    beam: _Beam
    rounds: Array
    memories: Array
    costs: Array  # by round and objective
    hit: int | None  # the round that brought the distance to 0

    def game(self, number: int) -> _Game:
        round_ = self.rounds[number]
        opening, earlier = self.beam.games[round_["parent"]]
        return opening, (*earlier, round_["steps"][: round_["length"]].copy())

    def beam_of(self, best: Array) -> _Beam:
        return _Beam(list(map(self.game, best)), self.memories[best], self.rounds["tactic"][best])


class BeamSearch:
    """At one table, under one profile. `any_opening` gives openings of that table and profile."""

    def __init__(self, objectives: Objectives, any_opening: Callable[[], Opening]) -> None:
        self._objectives, self._any_opening = objectives, any_opening
        outputs = [objectives.distance, *objectives.subgoals, *objectives.features]
        self._program, self._outputs = objectives.terms.program([], outputs), len(outputs)
        self._players = len(objectives.terms.heap["game.scores"])
        self._random = np.random.default_rng(0)

    def game(self, work: int) -> tuple[Opening, Steps] | None:
        """A game that brings the distance to 0, if so much work finds one."""
        steps_left = work // (len(self._program.after_a_step) + _WORK_OF_A_STEP)
        for level in self._levels():
            if level.hit is not None:
                opening, rounds = level.game(level.hit)
                return opening, list(map(tuple, np.concatenate(rounds).tolist()))
            steps_left -= int(np.maximum(level.rounds["length"] + 1, _LEAST_WORK_OF_A_ROUND).sum())
            steps_left -= 0 if level.rounds["goes_on"].any() else _WORK_OF_A_RESTART
            if steps_left <= 0:
                break
        return None

    def _levels(self) -> Iterator[_Level]:
        """Without end. The attempts take turns at being patient and at setting off elsewhere."""
        for attempt in count():
            tries = min(_FEWEST_TRIES << attempt // 4, _MOST_TRIES)
            patience = _PATIENCE << (0, 0, 3, 1)[attempt % 4]
            detour = int(self._random.integers(_LONGEST_DETOUR)) if attempt % 2 else 0
            yield from self._attempt(tries, patience, detour)

    def _attempt(self, tries: int, patience: int, detour: int) -> Iterator[_Level]:
        """For the first `detour` rounds the distance counts for nothing, as it may mislead."""
        beam, aims, nearest, idle = self._openings(), self._aims(), np.inf, 0
        for number in count():
            level = self._play(beam, tries)
            yield level
            alive = np.flatnonzero(level.rounds["goes_on"])
            if idle == patience or not len(alive):
                return
            costs = level.costs[alive]
            if number < detour:
                beam = level.beam_of(alive[_best_of_each(costs[:, 1:] @ aims[1:, _PLAIN_AIMS:])])
            else:
                beam, distance = level.beam_of(alive[_best_of_each(costs @ aims)]), min(costs[:, 0])
                nearest, idle = (distance, 0) if distance < nearest else (nearest, idle + 1)

    def _play(self, beam: _Beam, tries: int) -> _Level:
        program, rounds = self._program, self._rounds_from(beam, tries)
        ends = np.empty((tries, program.memory), np.int64)
        costs = np.empty((tries, self._outputs), np.int64)
        hit = _play_rounds(program, program.frame, beam.memories, rounds, ends, costs)
        return _Level(beam, rounds, ends, costs, hit if hit >= 0 else None)

    def _openings(self) -> _Beam:
        openings = list(dict.fromkeys(self._any_opening() for _ in range(_OPENINGS)))
        memories = np.empty((len(openings), self._program.memory), np.int64)
        for memory, opening in zip(memories, openings, strict=True):
            set_opening(self._program, opening)
            memory[:] = self._program.registers[: len(memory)]
        return _Beam([(each, ()) for each in openings], memories, self._new_tactics(len(openings)))

    def _aims(self) -> Array:
        """A column of weights for each. The plain aims come first, and are the distance alone."""
        random, subgoals = self._random, len(self._objectives.subgoals)
        aims = np.zeros((self._outputs, _AIMS))
        aims[0] = 1
        for aim in range(_PLAIN_AIMS, _AIMS):
            aims[0, aim] = random.choice([0.02, 0.02, 0.3, 1])
            if aim % 2:
                aims[1 + random.integers(subgoals), aim] = 1
            if not aim % 2 or random.random() < 0.25:
                aims[random.integers(1 + subgoals, self._outputs), aim] = random.choice([-1, 1])
        return aims

    def _rounds_from(self, beam: _Beam, tries: int) -> Array:
        """Half have a new tactic. The rest have their game's, with a seat or a column changed."""
        random, rounds = self._random, np.zeros(tries, _ROUND)
        parents = rounds["parent"] = random.integers(len(beam.games), size=tries)
        rounds["seed"] = random.integers(2**62, size=tries)
        seats = random.random((tries, MOST_SEATS, 1)) < 1 / self._players
        columns = random.random((tries, 1, len(_CHOICES))) < 0.5
        is_new, is_for_all = (random.random((tries, 1, 1)) < share for share in (0.5, 0.2))
        changed = is_new | (columns & (seats | is_for_all))
        rounds["tactic"] = np.where(changed, self._new_tactics(tries), beam.tactics[parents])
        return rounds

    def _new_tactics(self, number: int) -> Array:
        """Most seats of a tactic behave alike, so that a large table can act as one."""
        random, shape = self._random, (number, 1 + MOST_SEATS)
        drawn = np.stack([random.choice(choices, shape) for choices in _CHOICES], axis=-1)
        shares = random.choice([0, 1 / self._players, 2 / self._players, 0.5], (number, 1, 1))
        stands_out = random.random((number, MOST_SEATS, 1)) < shares
        return np.where(stands_out, drawn[:, 1:], drawn[:, :1])


def _best_of_each(costs: Array) -> Array:
    """The least rows of each column. A row that serves several aims comes up several times."""
    return np.argsort(costs, axis=0, kind="stable")[:_BEST_OF_AN_AIM].ravel()


@kernel
def _play_rounds(
    program: Program, frames: Any, starts: Array, rounds: Array, ends: Array, costs: Array
) -> int:
    """Play each round, and stop at the first that hits the goal. If none does, -1.

    An objective's cost is its least value in the round plus its last, for a goal may lie at either.
    """
    frame, registers, memory = frames[0], program.registers, program.memory
    for number in range(len(rounds)):
        round_ = rounds[number]
        restore(program, starts[round_.parent])
        while round_.length < _LONGEST_ROUND and not round_.goes_on:
            move, seat, card = _next_step(frame.game, frame.rules, round_)
            if refusal(frame.game, frame.rules, move, seat, card) != clause.NONE:
                break
            advance(program, frame, move, seat, card)
            step = round_.steps[round_.length]
            step[0], step[1], step[2] = move, frame.step.seat, frame.step.card
            for output in range(costs.shape[1]):
                if round_.length == 0 or registers[memory + output] < costs[number, output]:
                    costs[number, output] = registers[memory + output]
            round_.length += 1
            round_.goes_on = frame.game.phase == DEALING
            if registers[memory] == 0:
                return number
        for output in range(costs.shape[1]):
            costs[number, output] += registers[memory + output]
        for cell in range(memory):
            ends[number, cell] = registers[cell]
    return -1


@jitable
def _next_step(game: State, rules: Rules, round_: Any) -> tuple[int, int, int]:
    """A legal step, if there is any."""
    seat = wide(game.turn)
    if game.phase == DEALING or not 0 <= seat < rules.players:
        return DEAL, NOBODY, NO_CARD
    if game.phase == DRAWING:
        return DRAW, NOBODY, _card_to_draw(game, round_)
    if game.phase == PROPOSING:
        move, card = PROPOSE, round_.tactic[seat, _PROPOSAL]
    else:
        overdue = round_.replies[seat] - round_.tactic[seat, _WAITS]
        round_.replies[seat] += 1
        reply = _AGREES if overdue < 0 else round_.tactic[seat, _LATER if overdue else _FIRST]
        move, card = _reply(game, reply, round_)
    if refusal(game, rules, move, seat, card) == clause.NONE:
        return move, seat, card
    if refusal(game, rules, AGREE, seat, NO_CARD) == clause.NONE:
        return AGREE, seat, NO_CARD
    for option in range(_MOVES * KINDS):
        move, card = divmod(option, KINDS)
        if refusal(game, rules, move, seat, card) == clause.NONE:
            break
    return move, seat, card


@jitable
def _reply(game: State, reply: int, round_: Any) -> tuple[int, int]:
    egg = wide(game.eggs[game.turn])
    if reply == _AGREES:
        return AGREE, NO_CARD
    if reply == _SWAPS:
        return SWAP, NO_CARD
    if reply == _GUESSES_RIGHT:
        return GUESS, egg
    if reply == _GUESSES_WRONG:
        named = round_.tactic[game.turn, _PROPOSAL]
        return GUESS, ROTTEN if named == egg else named
    return _below(round_, _MOVES), _below(round_, KINDS)


@jitable
def _card_to_draw(game: State, round_: Any) -> int:
    """One that the seat hopes for, if the pile has any. Plentiful kinds are the likelier."""
    wish = round_.tactic[game.turn, _EGG_AFTER_A_SWAP if game.swapped[game.turn] else _EGG]
    proposal = round_.tactic[game.hammer, _PROPOSAL] if 0 <= game.hammer < MOST_SEATS else NO_CARD
    best, best_rank = NO_CARD, -1
    for kind in range(KINDS):
        if game.pile[kind] > 0:
            is_smashed = wish == _SMASHED and kind in (proposal, ROTTEN)
            is_spared = wish == _SPARED and kind != proposal and is_ordinary(kind)
            rank = _below(round_, 16 * game.pile[kind])
            rank += 2**32 if kind == wish or is_smashed or is_spared else 0
            if rank > best_rank:
                best, best_rank = kind, rank
    return best


@jitable
def _below(round_: Any, end: int) -> int:
    """A random number, from Knuth's linear congruential generator for 64 bits."""
    round_.seed = round_.seed * 6364136223846793005 + 1442695040888963407
    return wide((round_.seed >> 40 & 0xFFFFFF) * end >> 24)
