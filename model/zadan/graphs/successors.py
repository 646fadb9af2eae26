"""The successor function: unpack a state, let the rules take each legal step, abstract and pack."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from zadan.compiled.intrinsics import BLOCK, copy_block, outside
from zadan.compiled.jit import assuming, jitable, kernel, trailing_zeros
from zadan.graphs import inspection
from zadan.graphs.abstraction import abstract, space_scores
from zadan.graphs.cells import BLOCKS, PLAY_BLOCKS
from zadan.graphs.labels import OUT_OF_BOUNDS, STEPS
from zadan.graphs.legal_steps import (
    GUESSES,
    count_of,
    legal_choices,
    refusing_clauses,
    with_one_wrong_guess,
)
from zadan.graphs.packing import fits, pack, unpack
from zadan.rules.pieces import NOBODY, OVER
from zadan.rules.round import take_step
from zadan.rules.state import Rules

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
                choices = legal_choices(before.game, rules, seat)
                if audits:
                    tally.choices |= choices
                    tally.steps += count_of(choices) * variants
                if setting.joins_guesses and choices & GUESSES:
                    choices = with_one_wrong_guess(before.game, step, seat, choices)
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
def _take_and_audit(setting: Any, rules: Rules) -> tuple[int, int]:
    """The flags of the step's label, and the claims that it breaks."""
    before, step, after = setting.before, setting.step, setting.after
    take_step(after.game, rules, step.move, step.seat, step.card)
    for block in range(BLOCKS):  # a citation is a change of a cell too
        changed = outside(after.cells, before.cells, before.cells, block * BLOCK)
        setting.tally.changed[block] |= changed
    broken = inspection.audit_step(setting, rules)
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
def _audit_state(setting: Any, rules: Rules) -> tuple[int, int]:
    """The clauses that forbid some move here, and the claims that are false."""
    game, history, tally = setting.before.game, setting.before.history, setting.tally
    refusing = refusing_clauses(game, rules)
    broken = inspection.broken_in(setting.before, rules, setting.claims)
    if game.phase == OVER:
        tally.outcomes |= ~inspection.other_outcomes(game, rules, history, -1)
    tally.phases |= 1 << game.phase
    tally.refusing |= refusing
    tally.broken |= broken
    return refusing, broken
