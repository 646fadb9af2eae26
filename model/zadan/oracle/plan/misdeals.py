"""Games that end in impossible draws. They show that the engine's pile has no card too many."""

from collections.abc import Iterator
from random import Random

from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.oracle.plan.novelty import Novelty, Situations
from zadan.oracle.script import Exchange, Script, draws_again, take
from zadan.rules import clause
from zadan.rules.pieces import KINDS, STUCK, UNLUCKY
from zadan.rules.state import State


def misdealt(script: Script, novelty: Novelty, random: Random) -> Script | None:
    """The start of a script that has no probes, with the draws of its last move spoiled.

    A misdeal abandons the game, so each costs a replay. The newest for its length is chosen.
    """
    places = [index for index, step in enumerate(script.steps) if _can_be_spoiled(step)]
    if not places:
        return None
    odds = [_interest(script.steps[index]) for index in places]
    found = [
        (novelty.of(situations) / (index + 40), index, step, situations)
        for index in random.choices(places, odds, k=6)
        for step, situations in _spoiled(script, index, random)
    ]
    if not found:
        return None
    _, index, step, situations = max(found, key=lambda each: each[0])
    novelty.note(situations)
    return Script(script.opening, [*script.steps[:index], step])


def _can_be_spoiled(step: Exchange) -> bool:
    return step.move is not None and step.after.phase != STUCK


def _interest(step: Exchange) -> int:
    if not step.draws:
        return 10 if step.before.overtime else 1
    return 100 if sum(step.before.pile) <= len(step.draws) + 1 or step.before.overtime else 8


def _spoiled(script: Script, index: int, random: Random) -> Iterator[tuple[Exchange, Situations]]:
    step = script.steps[index]
    assert step.move is not None
    reshuffles = sum("reshuffle" in earlier.clauses for earlier in script.steps[:index])
    table = script.table_before(step)
    for draws, how in _wrong_draws(script, step, random):
        spoiled = take(table.copy(), step.move, draws)
        if spoiled.outcome == "misdeal":
            what = ("misdeal", step.move.kind, *how)
            stage = (min(reshuffles, 3), step.before.overtime)
            yield spoiled, {what, (what, stage), (how[0], stage), (how[0], script.opening.players)}


def _wrong_draws(
    script: Script, step: Exchange, random: Random
) -> Iterator[tuple[list[str], tuple[object, ...]]]:
    draws = list(step.draws)
    spare = [CARDS[kind] for kind in range(KINDS) if step.after.pile[kind]] or list(CARDS)
    extra = random.choice(spare)
    yield [*draws, extra], ("too long", extra == "unlucky", step.after.phase)
    yield draws[:-1], ("too short", "unlucky" in draws)
    yield [], ("none",)
    yield [*draws[:-1], "unlucky"], ("ends unlucky", step.before.pile[UNLUCKY])

    redraws = draws_again(script.opening.rules)
    for place, state in enumerate(_states_at_draws(script, step)):
        lacking = [kind for kind in range(KINDS) if not state.pile[kind]]
        if not lacking:
            continue
        card = random.choice(lacking)
        where = (card == UNLUCKY, state.used[card] > 0, step.before.pile[card] > 0)
        when = (min(sum(state.pile), 3), draws[place] == "unlucky", clause.RESHUFFLE in state.cited)
        # The number of cards must be right, or that alone would make it a misdeal.
        removed = 1 + redraws * ((draws[place] == "unlucky") - (card == UNLUCKY))
        wrong = [*draws[:place], CARDS[card], *draws[place + removed :]]
        yield wrong, ("not in the pile", where, when)


def _states_at_draws(script: Script, step: Exchange) -> list[State]:
    """The state just before each card of the step is drawn."""
    states: list[State] = []

    def draw(state: State) -> int:
        states.append(clone(state))
        return CARDS.index(step.draws[len(states) - 1])

    assert step.move is not None
    script.table_before(step).play(step.move, draw)
    return states
