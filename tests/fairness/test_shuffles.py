"""Servers with real piles of cards, shuffled well and badly.

As a script it measures how many games each fault takes to show, and `p` on many fair logs.
"""

from collections import Counter
from itertools import count
from math import exp
from random import Random

import pytest

from zadan import Move
from zadan.fairness import ShuffleAudit, log_e_value
from zadan.game.opening import Opening
from zadan.game.table import Table
from zadan.rules.pieces import KINDS, STANDARD_DECK, UNLUCKY

IN_ORDER = [kind for kind in range(KINDS) for _ in range(STANDARD_DECK[kind])]


def fair(cards, random):
    return random.sample(cards, len(cards))


def as_they_are(cards, random):
    return list(cards)


def swaps(places, partner):
    def shuffle(cards, random):
        cards = list(cards)
        for place in places(len(cards)):
            other = partner(random, place, len(cards))
            cards[place], cards[other] = cards[other], cards[place]
        return cards

    return shuffle


def seeded(seeds):
    return lambda cards, random: fair(cards, Random(random.randrange(seeds)))


def unlucky_at(share):
    def shuffle(cards, random):
        rest = fair([card for card in cards if card != UNLUCKY], random)
        place = int(share * len(rest))
        return rest[:place] + [UNLUCKY] * cards.count(UNLUCKY) + rest[place:]

    return shuffle


def cut(cards, random):
    place = random.randrange(len(cards))
    return cards[place:] + cards[:place]


any_with_any = swaps(range, lambda random, place, size: random.randrange(size))
halfway = swaps(lambda size: range(size // 2), lambda random, at, size: random.randrange(at, size))
never_itself = swaps(
    lambda size: range(size - 1, 0, -1), lambda random, at, _: random.randrange(at)
)

# How the deck is shuffled, how the used cards are, within how many games it shows, and as what.
FAULTS = {
    "no shuffle": (as_they_are, fair, 100, "place"),
    "half a shuffle": (halfway, fair, 100, "place"),
    "the same deck each time": (seeded(1), fair, 100, "repeat"),
    "the used cards are not shuffled": (fair, as_they_are, 100, "discards"),
    "they are turned over": (fair, lambda cards, _: cards[::-1], 100, "discards-reversed"),
    "they are only cut": (fair, cut, 100, "runs"),
    "they are sorted": (fair, lambda cards, _: sorted(cards), 100, "place"),
    "the unlucky egg goes on top": (fair, unlucky_at(0), 100, "place"),
    "it goes in the middle": (fair, unlucky_at(0.5), 100, "place"),
    "it goes to the bottom": (fair, unlucky_at(1), 100, "place"),
    "each place swaps with any place": (any_with_any, any_with_any, 1_000, "place"),
    "a seed of 16 bits": (seeded(2**16), fair, 1_000, "repeat"),
    "off by one, dealt from the end": (lambda *how: never_itself(*how)[::-1], fair, 2_000, "place"),
    "Fisher-Yates, off by one": (never_itself, never_itself, 2_000, "place"),
}


def play(audit, shuffle, reshuffle, random, opening, most_draws):
    """Everyone mostly agrees. The server puts cards away seat by seat."""
    table, watch = Table(opening), audit.watch(opening)
    pile, used, last_draw = shuffle(IN_ORDER, random), [], audit.draws + most_draws

    def deal(state):
        if not pile:
            others = Counter(dict(enumerate(state.pile))) - Counter(used)
            pile.extend(reshuffle([*used, *others.elements()], random))
            used.clear()
        return pile.pop(0)

    while (legal := table.legal_moves()) and audit.draws < last_draw:
        played = table.play(legal[0] if random.random() < 0.8 else random.choice(legal), deal)
        watch.see(played)
        if "round-end" in played.clauses:
            worn = (*played.before.eggs, *played.before.face_down)
            used.extend(card for card in worn if card >= 0)
        elif played.move.kind == "guess":
            used.append(played.before.eggs[played.move.seat])


def audit_of(shuffle, reshuffle, games, seed=0, most_draws=110):
    """It stops once the bias shows, which the bound allows."""
    audit, random = ShuffleAudit(), Random(seed)
    for game in count(1):
        opening = Opening(random.randint(5, 8))
        play(audit, shuffle, reshuffle, random, opening, most_draws)
        if game == games or (game % max(games // 20, 5) == 0 and audit.verdict().biased):
            return audit.verdict()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_shuffle_shows(fault):
    shuffle, reshuffle, games, suspicion = FAULTS[fault]
    verdict = audit_of(shuffle, reshuffle, games, most_draws=110 if games <= 100 else 51)
    assert verdict.biased and verdict.p <= 1e-6
    assert suspicion in [each.id for each in verdict.biases]


def test_a_fair_shuffle_passes():
    verdict = audit_of(fair, fair, 200)
    assert not verdict.biased and not verdict.biases and verdict.p > 0.01
    assert "does not show that the generator is unpredictable" in verdict.lines()[-1]


def test_p_is_calibrated_on_fair_logs():
    ps = [audit_of(fair, fair, 2, seed, most_draws=70).p for seed in range(200)]
    for level in (0.01, 0.1, 0.5):
        assert sum(p <= level for p in ps) <= level * len(ps)


def test_the_e_value_has_a_mean_of_at_most_one_however_the_odds_follow_the_past():
    def mean(cells, odds, draws):
        if not draws:
            return exp(log_e_value(cells))
        total = 0
        for drawn, chance in enumerate(odds):
            after = [(seen + (at == drawn), due + odds[at]) for at, (seen, due) in enumerate(cells)]
            total += chance * mean(after, [(0.1, 0.9), (0.5, 0.5)][drawn], draws - 1)
        return total

    assert mean([(0, 0), (0, 0)], (0.3, 0.7), 0) == pytest.approx(1)
    assert 0.5 < mean([(0, 0), (0, 0)], (0.3, 0.7), 8) <= 1


def test_the_words_give_the_figures():
    verdict = audit_of(fair, unlucky_at(0), 10)
    (bias,) = [each for each in verdict.biases if each.id == "place"]
    # It is on top of every reshuffled pile, each of which has over 30 cards.
    assert bias.observed == bias.out_of >= 10 and bias.expected < bias.out_of / 30
    figure = f"card 1 of a reshuffled pile was unlucky in {bias.out_of} of {bias.out_of} draws"
    assert figure in "\n".join(verdict.lines())


def test_cards_after_an_unnoted_one_are_left_out_and_that_is_said():
    audit, table = ShuffleAudit(), Table(Opening(2))
    watch = audit.watch(table.opening)
    watch.see(table.copy().play(Move("deal"), ["duck", "duck"])._replace(draws=("duck", "?")))
    watch.see(table.play(Move("deal"), ["duck", "duck"]))
    assert audit.verdict().draws == 0 and "unnoted card: 1" in audit.verdict().lines()[-1]


def test_too_few_draws_are_said_to_be():
    verdict = audit_of(fair, fair, 1, most_draws=10)
    assert verdict.to_json()["too_few_draws"] and verdict.lines()[0].startswith("Too few draws")


if __name__ == "__main__":
    print("| Fault | Games until it shows: median | Most | Missed |\n|---|--:|--:|--:|")
    for name, (shuffle, reshuffle, games, _) in FAULTS.items():
        draws = 110 if games <= 100 else 51
        verdicts = [audit_of(shuffle, reshuffle, games, seed, draws) for seed in range(9)]
        needed = sorted(each.games for each in verdicts)
        missed = sum(not each.biased for each in verdicts)
        print(f"| {name} | {needed[4]:,} | {needed[-1]:,} | {missed} |")
    for logs, games in ((2_000, 2), (200, 50)):
        ps = [audit_of(fair, fair, games, seed).p for seed in range(logs)]
        below = ", ".join(f"{sum(p <= level for p in ps)} to {level}" for level in (0.5, 0.1, 0.01))
        print(f"Of {logs:,} fair logs of {games} games, p fell: {below}. Least: {min(ps):.2g}")
