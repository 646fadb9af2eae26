"""The successor function: unpack a state, let the rules take each legal step, abstract and pack."""

import dis
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np

from zadan.claims.claim import Condition
from zadan.claims.history import is_right_guess, is_wrong_guess, observe
from zadan.claims.reachability import OUTCOMES
from zadan.claims.registry import CLAIMS
from zadan.compiled.intrinsics import BLOCK, copy_block, outside
from zadan.compiled.jit import admit, assuming, jitable, kernel, trailing_zeros
from zadan.graphs.abstraction import abstract, forget_last_round, is_between_rounds, space_scores
from zadan.graphs.encoding import (
    BLOCKS,
    CHANGES_SCORE,
    OUT_OF_BOUNDS,
    PLAY_BLOCKS,
    RIGHT_GUESS,
    STEPS,
    fits,
    pack,
    unpack,
)
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    AGREE,
    DEAL,
    DRAW,
    GUESS,
    KINDS,
    NO_CARD,
    NOBODY,
    OVER,
    PROPOSE,
    SWAP,
)
from zadan.rules.round import take_step
from zadan.rules.state import Rules, State

# Which steps the rules allow, in compiled code. A set of choices has a bit for each of `STEPS`.

# The first choice of each move.
_DEAL, _AGREE, _SWAP, _PROPOSE, _GUESS, _DRAW = (
    [each for each, _ in STEPS].index(move) for move in (DEAL, AGREE, SWAP, PROPOSE, GUESS, DRAW)
)
GUESSES = (1 << KINDS) - 1 << _GUESS


@jitable
def count_of(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


@jitable
def with_one_wrong_guess(game: State, step: Any, seat: int, choices: int) -> int:
    """The first wrong guess stands for the rest."""
    wrong = 0
    for card in range(KINDS):
        step.move, step.seat, step.card = GUESS, seat, card
        wrong |= is_wrong_guess(game, step) << _GUESS + card
    wrong &= choices
    return choices ^ wrong & wrong - 1


@jitable
def legal_choices(game: State, rules: Rules, seat: int) -> int:
    """Spelt out, so that the compiler can fold each move's tests."""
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
def refusing_clauses(game: State, rules: Rules) -> int:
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


# What a full search asks of each state and each step, in compiled code. Sets are bit masks.

admit("zadan.claims", inline=True)  # so that claims share what they work out


def _joined(parameters: str, groups: Iterable[Iterable[Condition]]) -> Callable[..., int]:
    """One function, as Numba cannot loop over them: which `asked` groups have a false part."""
    names: dict[str, Any] = {"__name__": __name__}
    lines = [f"def joined({parameters}, asked):", " false = 0"]
    for bit, parts in enumerate(groups):
        for part in parts:
            name = f"part_{len(names)}"
            names[name] = part
            lines.append(
                f" if asked & {1 << bit} and not {name}({parameters}): false |= {1 << bit}"
            )
    exec("\n".join([*lines, " return false"]), names)
    return jitable(names["joined"])  # type: ignore[no-any-return]


def _state_parts(read_the_history: bool) -> Iterator[list[Condition]]:
    def reads_it(part: Condition) -> bool:
        name = part.__code__.co_varnames[2]
        return any(name in str(each.argval) for each in dis.get_instructions(part))

    return ([x for x in claim.always if reads_it(x) == read_the_history] for claim in CLAIMS)


_broken_by_state = _joined("game, rules, history", _state_parts(read_the_history=False))
_broken_with_history = _joined("game, rules, history", _state_parts(read_the_history=True))
_broken_by_step = _joined("old, step, new, rules, history", (claim.each_step for claim in CLAIMS))
other_outcomes = _joined("game, rules, history", ([outcome] for outcome in OUTCOMES.values()))


@jitable
def flags_of(before: State, step: Any, after: State, rules: Rules) -> int:
    flags = RIGHT_GUESS if is_right_guess(before, step) else 0
    for seat in range(rules.players):
        if after.scores[seat] != before.scores[seat]:
            flags |= CHANGES_SCORE
    return flags


@jitable
def audit_step(setting: Any, rules: Rules) -> int:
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
def broken_in(node: Any, rules: Rules, asked: int) -> int:
    """The claims that are false in a stored state, as far as it still shows."""
    broken = _broken_by_state(node.game, rules, node.history, asked)
    if not is_between_rounds(node.game):
        broken |= _broken_with_history(node.game, rules, node.history, asked)
    return broken


# The successor function: unpack a state, let the rules take each legal step, abstract and pack.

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
    broken = audit_step(setting, rules)
    setting.tally.broken |= broken
    return flags_of(before.game, step, after.game, rules), broken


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
    broken = broken_in(setting.before, rules, setting.claims)
    if game.phase == OVER:
        tally.outcomes |= ~other_outcomes(game, rules, history, -1)
    tally.phases |= 1 << game.phase
    tally.refusing |= refusing
    tally.broken |= broken
    return refusing, broken
