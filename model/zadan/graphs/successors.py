"""The successor function: prepare a concrete state, let the rules take a step, and abstract."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from zadan.catalog import CLAUSE_IDS
from zadan.claims.history import forget_round, has_ended, is_right_guess, is_wrong_guess, observe
from zadan.claims.registry import CLAIMS
from zadan.compiled.jit import admit, jitable, kernel
from zadan.graphs.abstraction import abstract, fits_key, pack, space_scores, unpack
from zadan.graphs.cells import CELLS, PLAY_CELLS
from zadan.graphs.labels import CHANGES_SCORE, OUT_OF_BOUNDS, RIGHT_GUESS, STEPS
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import AGREE, DEAL, DEALING, DRAW, GUESS, KINDS, NO_CARD, PROPOSE, SWAP
from zadan.rules.round import take_step
from zadan.rules.state import Rules, State

admit("zadan.claims")

_MOVES, _CARDS = np.array(STEPS).T.copy()
# The first choice of each move.
_DEAL, _AGREE, _SWAP, _PROPOSE, _GUESS, _DRAW = (
    [each for each, _ in STEPS].index(move) for move in (DEAL, AGREE, SWAP, PROPOSE, GUESS, DRAW)
)
_CHOICES, _CLAUSES = len(STEPS), len(CLAUSE_IDS)


def _join_claims() -> Callable[..., int]:
    """One function with a bit for each broken claim, as Numba cannot loop over functions."""
    parts: dict[str, Any] = {}
    lines = ["def broken_claims(before, step, after, rules, history, exact_pile):", " broken = 0"]
    for bit, claim in enumerate(CLAIMS):
        for part in (*claim.always, *claim.each_step):
            name = f"part_{len(parts)}"
            parts[name] = part
            guard = "exact_pile and " if claim.counts_cards else ""
            subject = "after" if part in claim.always else "before, step, after"
            lines.append(f" if {guard}not {name}({subject}, rules, history): broken |= {1 << bit}")
    parts["__name__"] = __name__
    exec("\n".join([*lines, " return broken"]), parts)
    return jitable(parts["broken_claims"])  # type: ignore[no-any-return]


_broken_claims = _join_claims()


@kernel
def expand(setting: Any, keys: Any, out: Any) -> bool:
    """Fill `out`, a `space.Edges`, with the edges from each state. False if it is too small."""
    rules, plan, step = setting[0].rules, setting[0].plan, setting[0].step
    before, after = setting[0].before, setting[0].after
    edge = 0
    for row in range(len(keys)):
        unpack(keys, row, plan, before)
        variants = space_scores(before.game, rules, plan.wide_gap, 0) if before.game.overtime else 1
        if plan.audits:
            out.refusing[row] = _refusing_clauses(before.game, rules)
        choices = _legal_choices(before.game, rules)
        has_missed = False
        while choices:
            choice = trailing_zeros(choices)
            choices &= choices - 1
            step.move, step.seat, step.card = _MOVES[choice], before.game.turn, _CARDS[choice]
            if not plan.audits and is_wrong_guess(before.game, step):
                if has_missed:  # all wrong guesses lead to one state
                    continue
                has_missed = True
            if edge + variants > len(out.labels):
                return False
            for variant in range(variants):
                if variants > 1:
                    space_scores(before.game, rules, plan.wide_gap, variant)
                out.labels[edge] = choice | _take(before, step, after, rules, plan)
                if plan.audits:
                    out.cited[edge] = _cited_clauses(after.game)
                    out.broken[edge] = _audit(before, step, after, rules, setting[0].exact_pile)
                abstract(after, rules, plan)
                pack(after, plan, out.keys, edge)
                if plan.audits and not fits_key(after, plan):
                    out.labels[edge] |= OUT_OF_BOUNDS
                    for word in range(plan.words):
                        out.keys[edge, word] = keys[row, word]
                edge += 1
        out.ends[row] = edge
    return True


@kernel
def classify(setting: Any, nodes: Any, keys: Any) -> None:
    """The key of each concrete node."""
    for row in range(len(nodes)):
        abstract(nodes[row], setting[0].rules, setting[0].plan)
        pack(nodes[row], setting[0].plan, keys, row)


@jitable
def _legal_choices(game: State, rules: Rules) -> int:
    """A bit for each of the `STEPS`. Spelt out, so that the compiler can fold each move's tests."""
    seat, allowed = game.turn, clause.NONE
    choices = (refusal(game, rules, DEAL, seat, NO_CARD) == allowed) << _DEAL
    choices |= (refusal(game, rules, AGREE, seat, NO_CARD) == allowed) << _AGREE
    choices |= (refusal(game, rules, SWAP, seat, NO_CARD) == allowed) << _SWAP
    for card in range(KINDS):
        choices |= (refusal(game, rules, PROPOSE, seat, card) == allowed) << _PROPOSE + card
        choices |= (refusal(game, rules, GUESS, seat, card) == allowed) << _GUESS + card
        choices |= (refusal(game, rules, DRAW, seat, card) == allowed) << _DRAW + card
    return choices


@jitable
def _take(before: Any, step: Any, after: Any, rules: Rules, plan: Any) -> int:
    """Returns the label's flags."""
    for cell in range(PLAY_CELLS):
        after.cells[cell] = before.cells[cell]
    if plan.audits:
        for cell in range(PLAY_CELLS, CELLS):
            after.cells[cell] = before.cells[cell]
    take_step(after.game, rules, step.move, step.seat, step.card)
    flags = RIGHT_GUESS if is_right_guess(before.game, step) else 0
    for seat in range(rules.players):
        if after.game.scores[seat] != before.game.scores[seat]:
            flags |= CHANGES_SCORE
    return flags


@jitable
def _audit(before: Any, step: Any, after: Any, rules: Rules, exact_pile: int) -> int:
    observe(before.game, step, after.game, rules, after.history)
    broken = _broken_claims(before.game, step, after.game, rules, after.history, exact_pile)
    # The claims have seen this state, and the next deal would wipe these notes anyway.
    if after.game.phase == DEALING or has_ended(after.game):
        forget_round(after.history, rules)
    return broken


@jitable
def _cited_clauses(game: State) -> int:
    cited = 0
    for number in range(_CLAUSES):
        cited |= game.cited[number] << number
    return cited


@jitable
def _refusing_clauses(game: State, rules: Rules) -> int:
    """Some clauses only ever forbid, and some only forbid a seat that is not in turn."""
    refusing = 0
    for seat in range(rules.players):
        for choice in range(_CHOICES):
            number = refusal(game, rules, _MOVES[choice], seat, _CARDS[choice])
            if number != clause.NONE:
                refusing |= 1 << number
    return refusing
