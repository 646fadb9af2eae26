"""Openings, for an engine that takes them: scores near the target, and house rules."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from zadan.game.opening import Opening
from zadan.game.profile import HOUSE_RULES, HouseRule, HouseValue, Profile, house_of
from zadan.game.words import CARDS
from zadan.oracle.plan.steering import Aim, Steering
from zadan.search.finder import random_opening

_USUAL_MOST = 12  # of a number, or of the cards of one kind


def openings_for(players: int, profile: Profile, random: Random) -> Iterator[Opening]:
    """A house rule that the profile sets is never changed: the engine may have it built in."""
    free = [rule for rule in HOUSE_RULES.values() if rule not in house_of(profile)]
    some = [rule for rule in free if random.random() < 0.6]
    for rules in ([], *([rule] for rule in free), some):
        house: dict[str, Any] = {rule.attribute: _value(rule, players, random) for rule in rules}
        yield random_opening(players, replace(profile, **house), random, scores=True)


def _value(rule: HouseRule, players: int, random: Random) -> HouseValue:
    least, most = rule.setting.least, rule.setting.most
    if not rule.counts_cards:
        values = [*range(least, min(most, _USUAL_MOST) + 1), most]
        return random.choice([value for value in values if value != rule.setting.unset])
    # From too few cards for one deal to more than the box has.
    size = random.choice((random.randint(1, 2 * players), 2 * players + 3, random.randint(1, 60)))
    *eggs, unlucky = CARDS
    cards = random.choices(random.sample(eggs, random.randint(2, len(eggs))), k=size)
    return {egg: cards.count(egg) for egg in eggs} | {unlucky: random.randint(0, 1)}


def aim_from_the_opening(game: Steering) -> Aim:
    state, random = game.table.state, game.random
    if sum(state.pile) <= 3 * game.players:
        yield from game.drain(random.randint(1, 3))
    yield from game.wander(random.randint(0, 1), may_end=True)
    if game.target - max(game.table.state.scores) <= 3:
        yield from game.finish(random.choice((0, 1, 1, 2, 3)), slump=random.random() < 0.2)
    else:
        yield from game.wander(3, may_end=True)
