"""`imagine` gives each game that a seat cannot rule out, as often as the shuffle would."""

from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest
from scipy.stats import chisquare

from zadan import Game, Profile, RuleError
from zadan.catalog import QUESTIONS
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.table import Table
from zadan.game.words import CARDS

DECK = {"duck": 3, "quail": 2, "rotten": 1, "unlucky": 1}


def draws_of(game):
    return tuple(card for line in game.record()[1:] for card in line.get("draws", ()))


def play(opening, moves, cards):
    """Seat 1's views, who drew each card, and the chance of those cards."""
    table, cards, views, seats, chances = Table(opening), iter(cards), [], [], [1.0]

    def deal(state):
        card = CARDS.index(next(cards, "ostrich"))
        seats.append(state.turn)
        chances[0] *= state.pile[card] / sum(state.pile)
        return card

    for move in moves:
        views.append((len(table.play(move, deal).draws), table.view(1)))
    return views, seats, chances[0]


def by_brute_force(opening, moves, real):
    views, seats, _ = play(opening, moves, real)
    odds = {}
    for cards in product(
        *(DECK if seat == 1 else [card] for seat, card in zip(seats, real, strict=True))
    ):
        with suppress(RuleError):
            other_views, _, chance = play(opening, moves, cards)
            if other_views == views:
                odds[cards] = chance
    return odds


@pytest.mark.parametrize("seed", range(16))
def test_the_odds_are_those_of_brute_force_through_reshuffles(seed):
    random = Random(seed)
    asked = ("unlucky-egg", "reshuffle-time", "reshuffle-cards")
    readings = {each: random.choice(QUESTIONS[each].reading_ids) for each in asked}
    readings["used-cards"] = ("swapped-unseen", "face-down", "swapped-unseen", "face-up")[seed % 4]
    profile = Profile(readings, deck=DECK)
    game, moves = Game(2, profile, seed=seed, first=0), []
    while len(draws_of(game)) < 9 or game.state()["phase"] == "deal":
        legal = game.legal_moves()
        moves.append(Move("swap", 1) if Move("swap", 1) in legal else legal[0])
        game.play(moves[-1])
    odds = by_brute_force(Opening(2, profile), moves, draws_of(game))

    tries = 300
    drawn = Counter(draws_of(game.imagine(1, seed=each)) for each in range(tries))
    assert set(drawn) == set(odds)
    if len(odds) > 1:
        expected = [tries * chance / sum(odds.values()) for chance in odds.values()]
        assert chisquare([drawn[cards] for cards in odds], expected).pvalue > 1e-3


def test_an_egg_swapped_in_an_earlier_round_is_imagined_only_if_it_stayed_unseen():
    def swapped_eggs(reading):
        game = Game(2, Profile({"used-cards": reading}, deck={"duck": 6, "rotten": 6}))
        for move in (
            "deal duck duck",
            "0 propose duck",
            "1 swap duck",
            "1 propose duck",
            "0 agree",
        ):
            game.play(move)
        return {draws_of(game.imagine(1, seed=seed))[1] for seed in range(40)}

    assert swapped_eggs("face-up") == {"duck"}
    assert swapped_eggs("swapped-unseen") == swapped_eggs("face-down") == {"duck", "rotten"}


def test_a_view_shows_the_eggs_that_came_off_face_up():
    game = Game(3, Profile({"used-cards": "face-down"}))
    shown = []
    for move in (
        "deal duck quail rotten",
        "0 propose duck",
        "1 swap chicken",
        "1 propose duck",
        "2 guess duck",
        "0 agree",
    ):
        game.play(move)
        shown.append(game.view(1)["taken_off"])
    assert shown == [*[[None] * 3] * 4, [None, None, "rotten"], ["duck", "chicken", None]]
    assert game.view(1)["used"] == {}
