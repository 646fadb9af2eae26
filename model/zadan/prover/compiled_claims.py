"""Following claims at the speed of the compiled rules.

One array of registers holds a game: first a `FRAME`, which the compiled rules work on, then the
claims' notes, and then the outputs of a program that reads both. So nothing is copied between the
rules and a claim, and a new claim needs no compiler. Unlike CPython's, its numbers have 64 bits.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zadan.claims.claim import Claim, Condition
from zadan.claims.history import History, Step, begin_history, observe
from zadan.compiled.arrays import dtype_of, fill
from zadan.compiled.jit import admit, jitable, kernel, wide
from zadan.compiled.programs import Assembler, Code, Registers, run
from zadan.game.opening import Opening
from zadan.layout import blank
from zadan.prover.scope import Scope
from zadan.prover.system import (
    BEFORE,
    GAME,
    HISTORY,
    RULES,
    STEP,
    WITH_CARD,
    WITHOUT_SEAT,
    notes_of,
    rules_heap,
)
from zadan.rules.pieces import NO_CARD, NOBODY
from zadan.rules.round import take_step
from zadan.symbolic.executor import Executor
from zadan.symbolic.memory import Heap, Struct, cells_of, filled
from zadan.symbolic.terms import Value, not_, variable

admit("zadan.claims", inline=True)

_STRUCTS = (BEFORE, GAME, STEP, RULES, HISTORY)
FRAME = np.dtype([(each.name, dtype_of(each.type, np.int64, np.int64)) for each in _STRUCTS])
_REGISTER = np.dtype(np.int64).itemsize
_FRAME_SIZE = FRAME.itemsize // _REGISTER
_STATE_SIZE = FRAME[GAME.name].itemsize // _REGISTER


class Program(NamedTuple):
    """The first `memory` registers are all that a game carries on with. The outputs follow."""

    at_the_start: Code
    after_a_step: Code
    registers: Registers
    memory: int

    @property
    def frame(self) -> NDArray[np.void]:
        """The first registers, as an array of one `FRAME`."""
        return self.registers[:_FRAME_SIZE].view(FRAME)


class ClaimTerms:
    """Claims as terms over the registers, under the rules of one opening.

    `updates` has each note's value after a step. The other terms read the notes once they are
    updated. `labels` are the variables that name something, such as a card, and count nothing.
    """

    def __init__(self, claims: Sequence[Claim], opening: Opening) -> None:
        self._opening = opening
        self.heap: Heap = {}
        self.labels: set[Value] = set()
        self.addresses: dict[Value, int] = {}
        for struct in _STRUCTS:
            self._lay_out(struct)
        self.heap |= rules_heap(Scope((opening.players,), opening.profile), opening.players)[0]

        self.updates: dict[Value, Value] = {}
        for claim in claims:
            self._take_notes(claim)
        self.addresses |= {note: _FRAME_SIZE + n for n, note in enumerate(self.updates)}

    def event(self, claim: Claim, kind: str, part: Condition) -> Value:
        """That a `sometimes` part is true, or that another part is false."""
        states = (BEFORE, STEP, GAME) if kind == "each_step" else (GAME,)
        answer = Executor(self.heap).run(part, *states, RULES, HISTORY, *notes_of(claim))
        return answer if kind == "sometimes" else not_(answer)

    def program(self, at_the_start: Sequence[Value], after_a_step: Sequence[Value]) -> Program:
        """It works out these outputs. Its registers hold the opening."""
        memory = _FRAME_SIZE + len(self.updates)
        assembler = Assembler(self.addresses, memory + len(after_a_step))
        notes = {self.addresses[note]: update for note, update in self.updates.items()}
        program = Program(
            assembler.assemble(dict(enumerate(at_the_start, memory))),
            assembler.assemble(notes, dict(enumerate(after_a_step, memory))),
            assembler.registers(),
            memory,
        )
        set_opening(program, self._opening)
        return program

    def _lay_out(self, struct: Struct) -> None:
        self.heap |= filled(struct, self._opening.players, variable)
        layout, start = FRAME.fields[struct.name][:2]  # type: ignore[index]
        for place in struct.places():
            cells = self.heap[place.key] if place.field.indexed_by else [self.heap[place.key]]
            first = (start + layout.fields[place.field.name][1]) // _REGISTER  # type: ignore[index]
            self.addresses |= {cell: first + index for index, cell in enumerate(cells)}
            self.labels.update(cells if place.field.holds else ())

    def _take_notes(self, claim: Claim) -> None:
        for notes in notes_of(claim):
            self.heap |= filled(notes, self._opening.players, variable)
            executor, writable = Executor(self.heap), Struct(notes.name, notes.type, writable=True)
            executor.run(claim.take_notes, BEFORE, STEP, GAME, RULES, writable)  # type: ignore[arg-type]
            pairs = zip(cells_of(self.heap, notes), cells_of(executor.heap, notes), strict=True)
            self.updates |= dict(pairs)


def set_opening(program: Program, opening: Opening) -> None:
    history = blank(History, opening.players)
    begin_history(history, opening.rules)
    program.registers[: program.memory] = 0
    for struct, value in ((GAME, opening.state()), (RULES, opening.rules), (HISTORY, history)):
        fill(program.frame[0][struct.name], value)


@jitable
def advance(program: Program, frame: Any, move: int, seat: int, card: int) -> None:
    """Take a legal step, and run the program. `frame` is the element of `program.frame`."""
    step: Step = frame.step
    step.move = move
    step.seat = NOBODY if move in WITHOUT_SEAT else seat
    step.card = card if move in WITH_CARD else NO_CARD
    registers = program.registers
    for cell in range(_STATE_SIZE):  # `before` is first in the frame, and `game` second
        registers[cell] = registers[_STATE_SIZE + cell]
    for clause in range(len(frame.game.cited)):
        frame.game.cited[clause] = 0
    take_step(frame.game, frame.rules, move, step.seat, step.card)
    observe(frame.before, step, frame.game, frame.rules, frame.history)
    run(program.after_a_step, registers)


@jitable
def restore(program: Program, memory: Registers) -> None:
    for cell in range(program.memory):
        program.registers[cell] = memory[cell]


class CompiledMonitor:
    """Follows every part of some claims through many games, which all start with one opening."""

    def __init__(self, claims: Sequence[Claim], opening: Opening) -> None:
        terms, has_points = ClaimTerms(claims, opening), any(opening.scores or ())
        self.parts: list[tuple[str, str, str]] = []  # the claim's id, the part's name, its kind
        at_the_start, after_a_step = list[Value](), list[Value]()
        for claim in claims:
            for kind, part in claim.parts:
                event = not (claim.from_zero and has_points) and terms.event(claim, kind, part)
                self.parts.append((claim.id, part.__name__, kind))
                at_the_start.append(kind != "each_step" and event)
                after_a_step.append(event)
        self._program = terms.program(at_the_start, after_a_step)

    def first_events(self, steps: ArrayLike, lengths: ArrayLike) -> NDArray[np.int64]:
        """By game and part: after how many steps it was first false, or a `sometimes` first true.

        That is -1 if it never was. `steps[game, :lengths[game]]` are rows of move, seat and card.
        """
        program = self._program._replace(registers=self._program.registers.copy())
        lengths = np.ascontiguousarray(lengths, np.int64)
        events = np.full((len(lengths), len(self.parts)), -1, np.int64)
        logs = np.ascontiguousarray(steps, np.int8)
        _follow_games(program, program.frame, self._program.registers, logs, lengths, events)
        return events


@kernel
def _follow_games(
    program: Program, frames: Any, opening: Registers, steps: Any, lengths: Any, events: Any
) -> None:
    for game in range(len(lengths)):
        restore(program, opening)
        run(program.at_the_start, program.registers)
        for taken in range(lengths[game] + 1):
            if taken:
                step = steps[game, taken - 1]
                advance(program, frames[0], wide(step[0]), wide(step[1]), wide(step[2]))
            for part in range(events.shape[1]):
                if program.registers[program.memory + part] and events[game, part] < 0:
                    events[game, part] = taken
