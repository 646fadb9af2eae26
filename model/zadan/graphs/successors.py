"""The successor function, compiled: the edges that leave a batch of states.

For each key, `expander` unpacks the node, asks `refusal` which steps are legal, lets `take_step`
take each on a copy, abstracts the result and packs it. A full search also *audits*: it keeps the
claims' history, checks the built-in claims, and tallies the phases, steps and clauses that occur.

The code is compiled once for every profile and every choice of reductions. They reach it as data,
in a `SETTING`. Sets of steps, clauses and claims are bit masks.
"""

import dis
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np

from zadan.claims.claim import Condition
from zadan.claims.history import Step, is_right_guess, is_wrong_guess, observe
from zadan.claims.reachability import OUTCOMES
from zadan.claims.registry import CLAIMS
from zadan.compiled.arrays import aligned_zeros, dtype_of
from zadan.compiled.intrinsics import BLOCK, copy_block, outside
from zadan.compiled.jit import admit, assuming, jitable, kernel, trailing_zeros
from zadan.graphs.abstraction import (
    PLAN,
    abstract,
    forget_last_round,
    is_between_rounds,
    space_scores,
)
from zadan.graphs.encoding import (
    BLOCKS,
    CHANGES_SCORE,
    NODE,
    OUT_OF_BOUNDS,
    PACKING,
    PLAY_BLOCKS,
    RIGHT_GUESS,
    STEPS,
    Array,
    fits,
    pack,
    unpack,
)
from zadan.prover import system
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    DRAW,
    GUESS,
    KINDS,
    NOBODY,
    OVER,
)
from zadan.rules.round import take_step
from zadan.rules.state import Rules, State

# What the compiled code is told of a space, and what it notes.

_STEP = dtype_of(Step, np.int64)
# One step in full, before any abstraction.
TRACE = np.dtype([("before", NODE), ("after", NODE), ("step", _STEP)])
# What some states had between them. All but the first two are sets, as bit masks.
_COUNTS = ("steps", "dead_ends")
_SETS = ("phases", "choices", "outcomes", "refusing", "broken", "has_wide_gap")
TALLY = np.dtype(
    [*((name, np.int64) for name in (*_COUNTS, *_SETS))]
    + [(name, np.int64, (BLOCKS,)) for name in ("changed", "strays")]  # by cell
)
# All that the compiled code works on, behind one pointer.
SETTING = np.dtype(
    [
        ("before", NODE),  # vector code reads these three, so they come first and are aligned
        ("after", NODE),
        ("packing", PACKING),
        ("step", _STEP),
        ("rules", dtype_of(Rules, np.int64)),
        ("plan", PLAN),
        ("tally", TALLY),
        ("joins_guesses", np.int64),
        ("claims", np.int64),
        ("checks_arrivals", np.int64),  # what is claimed of a state, on each step into it
    ]
)


def add_tallies(total: Any, more: Any) -> None:
    """Both are arrays of one `TALLY`."""
    ours, theirs, counts = total.view(np.int64), more.view(np.int64), len(_COUNTS)
    ours[:counts] += theirs[:counts]
    ours[counts:] |= theirs[counts:]


def copy_of(settings: Array) -> Array:
    """Each call changes its own. Bytes are far quicker to copy than a record."""
    copy = aligned_zeros(settings.nbytes, np.uint8)
    copy[:] = settings.view(np.uint8)
    return copy.view(SETTING)


def tally_of(settings: Array) -> Array:
    tally: Array = settings["tally"].copy()
    tally["strays"] = settings["packing"]["strays"]
    return tally


# Which steps the rules allow. A set of choices has a bit for each of `STEPS`.

_GUESS = STEPS.index((GUESS, 0))
_GUESSES = (1 << KINDS) - 1 << _GUESS


def _compiled(parameters: str, body: Iterable[str], **names: Any) -> Callable[..., int]:
    """Numba cannot loop over functions, and folds a move's tests only if the move is spelt out."""
    names["__name__"] = __name__
    exec("\n ".join([f"def bits({parameters}):", "found = 0", *body, "return found"]), names)
    return jitable(names["bits"])  # type: ignore[no-any-return]


def _asking(statement: str, moves: Iterable[int]) -> Callable[..., int]:
    """A function of a seat: it runs the statement on the `refusal` of each step of these moves."""
    lines = []
    for move in moves:
        cards = [card for each, card in STEPS if each == move]
        answer = f"refusal(game, rules, {move}, seat, card)"
        choice = f"{STEPS.index((move, cards[0])) - cards[0]} + card"
        loop = f"for card in range({cards[0]}, {cards[-1] + 1}): "
        lines.append(loop + statement.format(clause=answer, choice=choice))
    return _compiled("game, rules, seat", lines, refusal=refusal)


_WITH_SEAT = [move for move in range(len(system.STEPS)) if move not in system.WITHOUT_SEAT]
_IS_LEGAL = f"found |= ({{clause}} == {clause.NONE}) << {{choice}}"
_legal_for_nobody = _asking(_IS_LEGAL, system.WITHOUT_SEAT)
_legal_for_seat = _asking(_IS_LEGAL, _WITH_SEAT)
_LIFT = -clause.NONE  # so that "no clause" has a bit too
_REFUSES = f"found |= 1 << {{clause}} + {_LIFT}"
_refusing_nobody = _asking(_REFUSES, (move for move in system.WITHOUT_SEAT if move != DRAW))
_refusing_seat = _asking(_REFUSES, _WITH_SEAT)


@jitable
def _count_of(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


@jitable
def _with_one_wrong_guess(game: State, step: Any, seat: int, choices: int) -> int:
    """The first wrong guess stands for the rest."""
    wrong = 0
    for card in range(KINDS):
        step.move, step.seat, step.card = GUESS, seat, card
        wrong |= is_wrong_guess(game, step) << _GUESS + card
    wrong &= choices
    return choices ^ wrong & wrong - 1


@jitable
def _legal_choices(game: State, rules: Rules, seat: int) -> int:
    if seat == NOBODY:
        return _legal_for_nobody(game, rules, NOBODY)
    return _legal_for_seat(game, rules, seat)


@jitable
def _refusing_clauses(game: State, rules: Rules) -> int:
    """Some clauses only ever forbid, and some only forbid a seat that is not in turn."""
    refusing = _refusing_nobody(game, rules, NOBODY)
    for seat in range(rules.players):
        refusing |= _refusing_seat(game, rules, seat)
    return refusing >> _LIFT


# The audit of each state and each step.

admit("zadan.claims", inline=True)  # so that claims share what they work out


def _joined(parameters: str, groups: Iterable[Iterable[Condition]]) -> Callable[..., int]:
    """One function that says which of the `asked` groups have a false part."""
    parts = [(1 << number, part) for number, group in enumerate(groups) for part in group]
    lines = (
        f"if asked & {bit} and not part_{number}({parameters}): found |= {bit}"
        for number, (bit, _) in enumerate(parts)
    )
    names = {f"part_{number}": part for number, (_, part) in enumerate(parts)}
    return _compiled(f"{parameters}, asked", lines, **names)


def _state_parts(read_the_history: bool) -> Iterator[list[Condition]]:
    def reads_it(part: Condition) -> bool:
        name = part.__code__.co_varnames[2]
        return any(name in str(each.argval) for each in dis.get_instructions(part))

    return ([x for x in claim.always if reads_it(x) == read_the_history] for claim in CLAIMS)


_broken_by_state = _joined("game, rules, history", _state_parts(read_the_history=False))
_broken_with_history = _joined("game, rules, history", _state_parts(read_the_history=True))
_broken_by_step = _joined("old, step, new, rules, history", (claim.each_step for claim in CLAIMS))
_other_outcomes = _joined("game, rules, history", ([outcome] for outcome in OUTCOMES.values()))


@jitable
def _flags_of(before: State, step: Any, after: State, rules: Rules) -> int:
    flags = RIGHT_GUESS if is_right_guess(before, step) else 0
    for seat in range(rules.players):
        if after.scores[seat] != before.scores[seat]:
            flags |= CHANGES_SCORE
    return flags


@jitable
def _audit_step(setting: Any, rules: Rules) -> int:
    """The claims that the step breaks. Where it leads is checked once, later, if it can be."""
    before, step, after = setting.before.game, setting.step, setting.after.game
    history = setting.after.history
    observe(before, step, after, rules, history)
    broken = _broken_by_step(before, step, after, rules, history, setting.claims)
    if setting.checks_arrivals or is_between_rounds(after):
        broken |= _broken_with_history(after, rules, history, setting.claims)
    if setting.checks_arrivals:
        broken |= _broken_by_state(after, rules, history, setting.claims)
    return broken


@jitable
def _broken_in(node: Any, rules: Rules, asked: int) -> int:
    """The claims that are false in a stored state, as far as it still shows."""
    broken = _broken_by_state(node.game, rules, node.history, asked)
    if not is_between_rounds(node.game):
        broken |= _broken_with_history(node.game, rules, node.history, asked)
    return broken


# The kernels.

_MOVES, _CARDS = np.array(STEPS, np.int64).T.copy()


@cache
def expander(audits: bool, players: int | None) -> Callable[..., bool]:
    """An audit keeps the history, checks the claims and notes what occurs.

    Code for one number of `players` has no loops over the seats, and audits in a fifth less time.
    The kernel is long since the arrays stay in it: to hand one on takes longer than most steps do.
    """
    blocks, seated = BLOCKS if audits else PLAY_BLOCKS, assuming("players", players)

    @kernel
    def expand(settings: Any, keys: Any, out: Any) -> bool:
        """Fill `out`, a `space.Edges`, with the edges from each state. False if it is too small."""
        setting = settings[0]
        rules = seated(setting.rules)
        plan, packing, tally = setting.plan, setting.packing, setting.tally
        before, step, after = setting.before, setting.step, setting.after
        words = np.uint64(packing.words)
        edge, reduces = 0, plan.turns_table or plan.renames_eggs
        for row in range(len(keys)):
            for word in range(words):
                unpack(packing, word, keys[row, word], before)
            first = edge
            variants = space_scores(before.game, rules, plan, 0) if before.game.overtime else 1
            tally.has_wide_gap |= variants > 1
            if audits:
                out.refusing[row], out.failing[row] = _audit_state(setting, rules)
            for seat in range(NOBODY, rules.players):
                choices = _legal_choices(before.game, rules, seat)
                if audits:
                    tally.choices |= choices
                    tally.steps += _count_of(choices) * variants
                if setting.joins_guesses and choices & _GUESSES:
                    choices = _with_one_wrong_guess(before.game, step, seat, choices)
                variant = 0
                while choices:
                    if edge == len(out.labels):
                        return False
                    label = trailing_zeros(choices)
                    at, choice = np.uint64(edge), np.uint64(label)
                    step.move, step.seat, step.card = _MOVES[choice], seat, _CARDS[choice]
                    if variant:
                        space_scores(before.game, rules, plan, variant)
                    for block in range(blocks):
                        copy_block(before.cells, after.cells, block * BLOCK)
                    if audits:
                        flags, out.broken[at] = _take_and_audit(setting, rules)
                        label |= flags
                        if len(out.traces):
                            _keep_trace(setting, out.traces[at])
                        forget_last_round(after, rules)
                    else:
                        take_step(after.game, rules, step.move, step.seat, step.card)
                    if variant:
                        space_scores(before.game, rules, plan, 0)
                    if reduces or after.game.overtime:
                        abstract(after, rules, plan)
                    is_inside = fits(packing, after, blocks)
                    for word in range(words):
                        packed = pack(packing, word, after, blocks)
                        out.keys[at, word] = packed if is_inside else packing.key[word]
                    out.labels[at] = label if is_inside else label | OUT_OF_BOUNDS
                    edge += 1
                    variant += 1
                    if variant == variants:
                        choices, variant = choices & choices - 1, 0
            out.ends[row] = edge
            tally.dead_ends += edge == first and before.game.phase != OVER
        if not audits:
            tally.steps = edge
        return True

    return expand


@kernel
def classify(settings: Any, nodes: Any, keys: Any, are_inside: Any) -> None:
    """The key of each concrete node."""
    setting, packing = settings[0], settings[0].packing
    for row in range(len(nodes)):
        abstract(nodes[row], setting.rules, setting.plan)
        are_inside[row] = fits(packing, nodes[row], BLOCKS)
        for word in range(np.uint64(packing.words)):
            keys[row, word] = pack(packing, word, nodes[row], BLOCKS)


@jitable
def _take_and_audit(setting: Any, rules: Rules) -> tuple[int, int]:
    """The flags of the step's label, and the claims that it breaks."""
    before, step, after = setting.before, setting.step, setting.after
    take_step(after.game, rules, step.move, step.seat, step.card)
    for block in range(BLOCKS):  # a citation is a change of a cell too
        changed = outside(after.cells, before.cells, before.cells, block * BLOCK)
        setting.tally.changed[block] |= changed
    broken = _audit_step(setting, rules)
    setting.tally.broken |= broken
    return _flags_of(before.game, step, after.game, rules), broken


@jitable
def _keep_trace(setting: Any, trace: Any) -> None:
    step = setting.step
    trace.step.move, trace.step.seat, trace.step.card = step.move, step.seat, step.card
    for block in range(BLOCKS):
        copy_block(setting.before.cells, trace.before.cells, block * BLOCK)
        copy_block(setting.after.cells, trace.after.cells, block * BLOCK)


@jitable
def _audit_state(setting: Any, rules: Rules) -> tuple[int, int]:
    """The clauses that forbid some move here, and the claims that are false."""
    game, history, tally = setting.before.game, setting.before.history, setting.tally
    refusing = _refusing_clauses(game, rules)
    broken = _broken_in(setting.before, rules, setting.claims)
    if game.phase == OVER:
        tally.outcomes |= ~_other_outcomes(game, rules, history, -1)
    tally.phases |= 1 << game.phase
    tally.refusing |= refusing
    tally.broken |= broken
    return refusing, broken
