"""The successor function: unpack a state, let the rules take each legal step, abstract and pack."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from zadan.claims.history import Step, is_wrong_guess
from zadan.compiled.arrays import dtype_of
from zadan.compiled.intrinsics import BLOCK, copy_block, outside
from zadan.compiled.jit import jitable, kernel, trailing_zeros
from zadan.graphs import inspection
from zadan.graphs.abstraction import PLAN, abstract, space_scores
from zadan.graphs.cells import BLOCKS, NODE, PLAY_BLOCKS
from zadan.graphs.labels import OUT_OF_BOUNDS, STEPS
from zadan.graphs.packing import PACKING, fits, pack, unpack
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import AGREE, DEAL, DRAW, GUESS, KINDS, NO_CARD, NOBODY, OVER, PROPOSE, SWAP
from zadan.rules.round import take_step
from zadan.rules.state import Rules, State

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

_MOVES, _CARDS = np.array(STEPS, np.int64).T.copy()
# The first choice of each move.
_DEAL, _AGREE, _SWAP, _PROPOSE, _GUESS, _DRAW = (
    [each for each, _ in STEPS].index(move) for move in (DEAL, AGREE, SWAP, PROPOSE, GUESS, DRAW)
)
_GUESSES = (1 << KINDS) - 1 << _GUESS


def add_tallies(total: Any, more: Any) -> None:
    """Both are arrays of one `TALLY`."""
    ours, theirs, counts = total.view(np.int64), more.view(np.int64), len(_COUNTS)
    ours[:counts] += theirs[:counts]
    ours[counts:] |= theirs[counts:]


@cache
def expander(audits: bool) -> Callable[..., bool]:
    """An audit keeps the history, checks the claims and notes what occurs. Without one, the code
    is a third of the size.

    Arrays stay in the kernel: to hand one to a function would take longer than most steps do.
    """
    blocks = BLOCKS if audits else PLAY_BLOCKS

    @kernel
    def expand(settings: Any, keys: Any, out: Any) -> bool:
        """Fill `out`, a `space.Edges`, with the edges from each state. False if it is too small."""
        setting = settings[0]
        rules, plan, packing, tally = setting.rules, setting.plan, setting.packing, setting.tally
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
                out.refusing[row], out.failing[row] = _audit_state(setting)
            for seat in range(NOBODY, rules.players):
                choices = _legal_choices(before.game, rules, seat)
                if audits:
                    tally.choices |= choices
                    tally.steps += _count(choices) * variants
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
                        flags, out.broken[at] = _take_and_audit(setting)
                        label |= flags
                        if len(out.traces):
                            _keep_trace(setting, out.traces[at])
                        inspection.forget_last_round(after, rules)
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
def _take_and_audit(setting: Any) -> tuple[int, int]:
    """The flags of the step's label, and the claims that it breaks."""
    rules, before, step, after = setting.rules, setting.before, setting.step, setting.after
    take_step(after.game, rules, step.move, step.seat, step.card)
    for block in range(BLOCKS):  # a citation is a change of a cell too
        changed = outside(after.cells, before.cells, before.cells, block * BLOCK)
        setting.tally.changed[block] |= changed
    broken = inspection.audit_step(setting, step)
    setting.tally.broken |= broken
    return inspection.flags_of(before.game, step, after.game, rules), broken


@jitable
def _keep_trace(setting: Any, trace: Any) -> None:
    step = setting.step
    trace.step.move, trace.step.seat, trace.step.card = step.move, step.seat, step.card
    for block in range(BLOCKS):
        copy_block(setting.before.cells, trace.before.cells, block * BLOCK)
        copy_block(setting.after.cells, trace.after.cells, block * BLOCK)


@jitable
def _count(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


@jitable
def _with_one_wrong_guess(game: State, step: Any, seat: int, choices: int) -> int:
    """The first stands for the rest."""
    wrong = 0
    for card in range(KINDS):
        step.move, step.seat, step.card = GUESS, seat, card
        wrong |= is_wrong_guess(game, step) << _GUESS + card
    wrong &= choices
    return choices ^ wrong & wrong - 1


@jitable
def _legal_choices(game: State, rules: Rules, seat: int) -> int:
    """A bit for each of the `STEPS`. Spelt out, so that the compiler can fold each move's tests."""
    allowed = clause.NONE
    if seat == NOBODY:
        choices = (refusal(game, rules, DEAL, NOBODY, NO_CARD) == allowed) << _DEAL
        for card in range(KINDS):
            choices |= (refusal(game, rules, DRAW, NOBODY, card) == allowed) << _DRAW + card
        return choices
    choices = (refusal(game, rules, AGREE, seat, NO_CARD) == allowed) << _AGREE
    choices |= (refusal(game, rules, SWAP, seat, NO_CARD) == allowed) << _SWAP
    for card in range(KINDS):
        choices |= (refusal(game, rules, PROPOSE, seat, card) == allowed) << _PROPOSE + card
        choices |= (refusal(game, rules, GUESS, seat, card) == allowed) << _GUESS + card
    return choices


@jitable
def _audit_state(setting: Any) -> tuple[int, int]:
    """The clauses that forbid some move here, and the claims that are false."""
    game, rules, history = setting.before.game, setting.rules, setting.before.history
    tally = setting.tally
    refusing = _refusing_clauses(game, rules)
    broken = inspection.broken_in(setting.before, rules, setting.claims)
    if game.phase == OVER:
        tally.outcomes |= ~inspection.other_outcomes(game, rules, history, -1)
    tally.phases |= 1 << game.phase
    tally.refusing |= refusing
    tally.broken |= broken
    return refusing, broken


@jitable
def _refusing_clauses(game: State, rules: Rules) -> int:
    """Some clauses only ever forbid, and some only forbid a seat that is not in turn."""
    lift = -clause.NONE  # so that "no clause" has a bit too
    refusing = 1 << refusal(game, rules, DEAL, NOBODY, NO_CARD) + lift
    for seat in range(rules.players):
        refusing |= 1 << refusal(game, rules, AGREE, seat, NO_CARD) + lift
        refusing |= 1 << refusal(game, rules, SWAP, seat, NO_CARD) + lift
        for card in range(KINDS):
            refusing |= 1 << refusal(game, rules, PROPOSE, seat, card) + lift
            refusing |= 1 << refusal(game, rules, GUESS, seat, card) + lift
    return refusing >> lift
