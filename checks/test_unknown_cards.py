"""The three facts on which `replay` judges a `?`: see records/unknown_cards/step.py.

Each is tried on the steps of short games under mixed readings, with every egg on every seat. If an
edit of the rules breaks one, that module must learn of the edit before a `?` can be trusted.
"""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from zadan.catalog import QUESTIONS
from zadan.game.opening import Opening
from zadan.game.steps import steps_of
from zadan.game.table import Table, fair_dealer
from zadan.game.words import CARDS
from zadan.layout import clone, fields_of
from zadan.records.unknown_cards.stock import EGGS
from zadan.rules import clause
from zadan.rules.finish import target, top_score
from zadan.rules.legal import refusal
from zadan.rules.pieces import DRAW, GUESS, RESPONDING, UNLUCKY
from zadan.rules.round import take_step
from zadan.rules.state import State

PLAYERS = 3
GAMES = 25


@pytest.fixture(scope="module")
def steps(profile):
    """Each is a state, the rules and a legal step. Reshuffles and ties are common here."""
    random, found = Random(0), []
    small = replace(profile, deck=dict.fromkeys(CARDS, 2) | {"unlucky": 1}, target=3)
    for game in range(GAMES):
        mixed = {key: random.choice(each.reading_ids) for key, each in QUESTIONS.items()}
        table = Table(Opening(PLAYERS, small.with_readings(mixed if game % 4 else {})))
        for _ in range(40):
            if not (legal := table.legal_moves()):
                break
            kind = random.choice(["agree", "agree", "swap", "guess"])
            move = random.choice([each for each in legal if each.kind == kind] or legal)
            state = clone(table.state)
            for step in steps_of(table.play(move, fair_dealer(random))):
                found.append((clone(state), table.rules, step))
                take_step(state, table.rules, *step)
    assert any(state.overtime for state, _, _ in found)
    return found


def outcome(state, rules, step):
    """The gains, and all else with every egg taken for one kind. None if the step is illegal."""
    if refusal(state, rules, *step) != clause.NONE:
        return None
    after, rest = clone(state), []
    take_step(after, rules, *step)
    for field in fields_of(State):
        value = getattr(after, field.name)
        if field.indexed_by == "kind":
            rest.append((sum(value), value[UNLUCKY]))
        elif field.indexed_by and field.holds == "card":
            rest.append(tuple("egg" if card in EGGS else card for card in value))
        elif field.name != "scores" and not field.is_log:
            rest.append(tuple(value) if field.indexed_by else value)
    gains = tuple(new - old for new, old in zip(after.scores, state.scores, strict=True))
    return gains, tuple(rest)


def test_only_the_number_of_eggs_in_the_pile_and_the_used_cards_matters(steps):
    for state, rules, (move, seat, card) in steps:
        for kind in EGGS:
            other = clone(state)
            for counts in (other.pile, other.used, other.used_unseen):
                eggs = sum(counts[each] for each in EGGS)
                for each in EGGS:
                    counts[each] = eggs if each == kind else 0
            step = move, seat, kind if move == DRAW and card in EGGS else card
            assert outcome(other, rules, step) == outcome(state, rules, (move, seat, card)), state


def test_an_egg_matters_only_through_its_wearer_s_score(steps):
    for state, rules, step in [each for each in steps if each[0].phase == RESPONDING][::3]:
        move, mover, named = step
        gain_of, rest_of = {}, {}
        for eggs in product(*(EGGS if egg in EGGS else [egg] for egg in state.eggs)):
            is_right = move == GUESS and eggs[mover] == named
            gains, rest = outcome(replace(state, eggs=list(eggs)), rules, step)
            for seat, (egg, gain) in enumerate(zip(eggs, gains, strict=True)):
                assert gain_of.setdefault((is_right, seat, egg), gain) == gain, (state, eggs)
            assert rest_of.setdefault((is_right, gains), rest) == rest, (state, eggs)


def test_only_the_scores_of_the_mover_and_the_contenders_matter(steps):
    for state, rules, step in steps:
        gains, _ = expected = outcome(state, rules, step)
        least = [score + min(gain, 0) for score, gain in zip(state.scores, gains, strict=True)]
        needed = top_score(replace(state, scores=least), rules) if state.overtime else target(rules)
        for seat, gain in enumerate(gains):
            if seat == step[1] or state.scores[seat] + gain >= needed:
                continue
            for score in range(needed - gain):
                other = clone(state)
                other.scores[seat] = score
                assert outcome(other, rules, step) == expected, (state, other.scores)
