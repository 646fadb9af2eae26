"""The situations that a round can be in: all that a rule, or a slip in one, might depend on.

Each function looks at one part of the game, and names what it sees in tuples. Counts are capped,
so that there are few enough situations to reach them all.
"""

from collections.abc import Callable, Sequence

from zadan.oracle.plan.novelty import Situations
from zadan.oracle.script import Exchange
from zadan.rules.finish import target
from zadan.rules.pieces import DEALING, NO_CARD, NOBODY, RAINBOW, UNLUCKY
from zadan.rules.state import Rules

Lens = Callable[[Sequence[Exchange], Rules], Situations]


def in_play(steps: Sequence[Exchange], rules: Rules) -> Situations:
    """Who says what, wearing which egg, after how many swaps and with how many seats out."""
    seen: Situations = set()
    for step in steps:
        before, seat, action = step.before, step.before.turn, action_of(step)
        if seat == NOBODY:
            continue
        out, swaps = sum(before.out), sum(before.swapped)
        skipped = (step.after.turn - seat - 1) % rules.players if action != "swap" else 0
        seen |= {
            ("egg", action, before.eggs[seat], min(before.scores[seat], 2)),
            ("named", action, step.move and step.move.egg, before.eggs[seat] == before.proposal),
            ("seat", action, seat),
            ("past", action, before.swapped[seat], seat == before.opener, min(out, 1)),
            ("crowd", action, min(out, 4), min(swaps, 2)),
            ("swaps", swaps),
        }
        if step.after.turn != NOBODY:
            seen.add(("skip", action, min(skipped, 4), step.after.turn < seat))
    return seen | _at_the_smash(steps)


def _at_the_smash(steps: Sequence[Exchange]) -> Situations:
    before, ending = steps[-1].before, ending_of(steps[-1])
    agreer = before.earlier_agreer
    lost = {step.before.eggs[step.before.turn] for step in steps if action_of(step) == "wrong"}
    return {
        ("out", ending, sum(before.out)),
        ("swapped", ending, min(sum(before.swapped), 3)),
        ("agreer", ending, agreer == NOBODY, agreer == before.hammer, before.out[agreer]),
        ("agreed", ending, before.last_agreer == NOBODY, agreer == NOBODY),
        ("rainbows", ending, before.eggs.count(RAINBOW), before.eggs[before.turn] == RAINBOW),
        ("gone", ending, RAINBOW in lost, RAINBOW in before.face_down, before.proposal in lost),
        ("holder", ending, before.eggs[before.hammer], before.proposal in before.eggs),
        ("unlucky", ending, UNLUCKY in before.eggs, before.unlucky != NOBODY),
    }


def at_the_pile(steps: Sequence[Exchange], rules: Rules) -> Situations:
    """Where in a round the pile runs out, and where the other cards are just then."""
    seen: Situations = set()
    for step in steps:
        before, cards = step.before, sum(step.before.pile)
        spare = cards - len(step.draws)
        if not step.draws or spare > 1:
            continue
        place = (before.phase == DEALING, min(cards, 2), max(spare, -2))
        unlucky_last = 0 < cards <= len(step.draws) and step.draws[cards - 1] == "unlucky"
        seen |= {
            ("runs out", place),
            ("unlucky", place, unlucky_last, step.draws.count("unlucky")),
            ("table", place, any(before.out), any(before.swapped)),
            ("aside", place, UNLUCKY in before.face_down, UNLUCKY in before.eggs),
        }
    if not any(steps[-1].after.pile):
        seen.add(("left empty", ending_of(steps[-1])))
    return seen


def at_the_finish(steps: Sequence[Exchange], rules: Rules) -> Situations:
    """Who is ahead at a round's end, by how much, and what came of it."""
    last, start = steps[-1], steps[0].before
    scores, goal = last.after.scores, target(rules)
    top, second = sorted(scores, reverse=True)[:2]
    leaders = [seat for seat, score in enumerate(scores) if score == top]
    result = (last.after.phase, start.overtime, last.after.overtime)
    height = max(-2, min(top - goal, 2))
    leader = leaders[-1]
    role = (leader == last.before.turn, leader == last.before.hammer, last.before.out[leader])
    tied = sorted(score for score, tied in zip(scores, start.tied, strict=True) if tied)[-2:]
    was_tied = sum(start.tied[seat] for seat in leaders)
    return {
        ("result", result),
        ("how", result, ending_of(last), height),
        ("height", result, height, min(len(leaders), 2)),
        ("leaders", result, len(leaders)),
        ("margin", result, min(top - second, 3), min(sum(each >= goal for each in scores), 3)),
        ("role", result, role, last.before.eggs[leader] == RAINBOW),
        ("seat", result, leader),
        ("outsiders", result, min(was_tied, 2), was_tied < len(leaders), len(set(tied))),
        ("crowd", result, min(sum(last.before.swapped), 3), min(sum(last.before.out), 3)),
        ("on the way", result, any(_has_sole_leader(step) for step in steps[:-1])),
    }


def _has_sole_leader(step: Exchange) -> bool:
    return step.after.scores.count(max(step.after.scores)) == 1


def action_of(step: Exchange) -> str:
    """The kind of an accepted move, with a guess as `right` or `wrong`."""
    if step.move is None:
        return "header"
    if step.move.kind == "guess":
        return "right" if "guess-right" in step.clauses else "wrong"
    return step.move.kind


def ending_of(last: Exchange) -> str:
    return "unopposed" if "unopposed" in last.clauses else action_of(last)


def role_of(step: Exchange, seat: int) -> tuple[bool, ...]:
    """What the seat is to the round, after this step."""
    state = step.after
    return (
        seat == state.turn,
        seat == state.hammer,
        state.out[seat],
        state.swapped[seat],
        state.eggs[seat] == NO_CARD,
    )
