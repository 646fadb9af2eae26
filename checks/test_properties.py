"""Hypothesis plays whole games, with illegal moves mixed in, and watches every claim.

Random play reaches overtime about once in 500 games, so some rules of the machine steer: they pick
the draws and the answers. A run fails unless it has been to each corner of the game.

The games are seeded, though Hypothesis also draws on the constants of whichever modules are loaded.
A run that broke no claim is kept, under a digest of zadan, this file, Hypothesis's version, the
profile and the claims.
"""

import json
from collections import Counter
from functools import partial
from pathlib import Path

import hypothesis
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from zadan import IllegalMove, Misdeal, Move, Profile, cache
from zadan.catalog import CLAUSES, QUESTIONS
from zadan.claims.monitor import Monitor
from zadan.claims.registry import EVERY_CLAIM
from zadan.errors import NoVerdict
from zadan.game.lines import record_of
from zadan.game.opening import Opening
from zadan.game.profile import HOUSE_RULES, house_of
from zadan.game.profile_file import describe
from zadan.game.table import Table, fair_dealer
from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.records.notation import to_notation
from zadan.records.replay import replay_record
from zadan.rules.finish import target
from zadan.rules.pieces import UNLUCKY
from zadan.search.players import (
    Tactician,
    agreeing,
    any_shuffle,
    any_tactic,
    climbing,
    guessing_wrong,
    swapping,
)

SOURCE = Path(__file__).read_bytes()
MOST_ROUNDS = 25
OVERTIME = "overtime"
CORNERS = {
    OVERTIME: lambda played: played.before.overtime,
    "reshuffle in mid-deal": lambda played: (
        played.move.kind == "deal" and 0 < sum(played.before.pile) < len(played.before.scores)
    ),
    "reshuffle in mid-round": lambda played: (
        played.move.kind == "swap" and "reshuffle" in played.clauses
    ),
    "unlucky egg": lambda played: "unlucky" in played.draws,
    "unopposed proposal": lambda played: "unopposed" in played.clauses,
}
# These readings are meant to break these claims. `zadan prove --all-readings` shows that they do.
BROKEN_ON_PURPOSE = {
    "tie-continuation": ("tie", "shared-win"),
    "legal-move": ("unopposed", "stuck"),
    "win-stays-reachable": ("unopposed", "stuck"),
}

seats = st.integers(-1, 10)
any_move = (
    st.just(Move("deal"))
    | st.builds(Move, st.sampled_from(["agree", "swap"]), seats)
    | st.builds(Move, st.sampled_from(["propose", "guess"]), seats, st.sampled_from(CARDS))
)
# Large enough never to run dry: ten seats hold at most twenty cards.
house_decks = st.fixed_dictionaries(
    {card: st.integers(0, 1) if card == "unlucky" else st.integers(4, 6) for card in CARDS}
)


def house_values(rule):
    """A high target would only make the games long."""
    least, most = rule.setting.least, rule.setting.most
    return house_decks if rule.counts_cards else st.integers(least, min(most, 12))


any_profile = st.builds(
    Profile,
    st.fixed_dictionaries({q.id: st.sampled_from(q.reading_ids) for q in QUESTIONS.values()}),
    **{rule.attribute: st.none() | house_values(rule) for rule in HOUSE_RULES.values()},
)


class Breached(AssertionError):
    """Its arguments are the game, and then each breach."""


class EggSmash(RuleBasedStateMachine):
    def __init__(self, profiles, claims_under, seen):
        super().__init__()
        self.profiles, self.claims_under, self.seen = profiles, claims_under, seen
        self.table = None

    @initialize(data=st.data(), players=st.integers(2, 10), random=st.randoms(use_true_random=True))
    def sit_down(self, data, players, random):
        self.random = random
        self.profile, self.players = data.draw(self.profiles), players
        self.new_game(near_the_finish=data.draw(st.booleans()))

    @precondition(lambda self: not self.table.legal_moves())
    @rule(near_the_finish=st.booleans())
    def new_game(self, near_the_finish):
        if self.table:
            self.check_record()
        last = target(Opening(self.players, self.profile).rules) - 1
        scores = [max(0, last - self.random.choice((0, 0, 1))) for _ in range(self.players)]
        first = self.random.randrange(self.players)
        claims = self.claims_under(self.profile)
        has_points = near_the_finish and not all(claim.from_zero for claim in claims)
        opening = Opening(self.players, self.profile, first, scores if has_points else None)
        self.table, self.moves, self.monitor = Table(opening), [], Monitor(opening, claims)
        self.heed_the_monitor()

    def play(self, move, dealer=None):
        played = self.table.play(move, dealer or fair_dealer(self.random))
        self.moves.append(played)
        self.monitor.follow(played)
        self.seen.update(["moves", *(name for name, met in CORNERS.items() if met(played))])
        self.heed_the_monitor()

    def heed_the_monitor(self):
        self.seen.update(f"{id} {part.__name__}" for id, part in self.monitor.witnessed)
        if self.monitor.breaches:
            game = to_notation(record_of(self.table.opening, self.moves))
            raise Breached(game, *self.monitor.breaches.values())

    def play_round(self, tactic):
        shuffles = any_shuffle(self.random), any_shuffle(self.random)
        player = Tactician(self.table, tactic, shuffles, self.random)
        while move := next(filter(self.table.allows, player.choices(self.table)), None):
            self.play(move, player.deal)
            if "round-end" in self.moves[-1].clauses:
                return

    def favouring(self, card):
        return lambda state: card if state.pile[card] else fair_dealer(self.random)(state)

    @precondition(lambda self: self.table.legal_moves())
    @rule(data=st.data(), unlucky=st.booleans())
    def any_legal_move(self, data, unlucky):
        move = data.draw(st.sampled_from(self.table.legal_moves()))
        self.play(move, self.favouring(UNLUCKY) if unlucky else None)

    @rule()
    def random_round(self):
        self.play_round(any_tactic(self.table.state, self.table.rules, self.random, hurries=False))

    @rule()
    def all_hatch_rainbows(self):
        self.play_round(agreeing(self.players, "rainbow"))

    @rule()
    def all_guess_wrong(self):
        self.play_round(guessing_wrong(self.players))

    @rule(rounds=st.integers(1, 4))
    def all_swap(self, rounds):
        for _ in range(rounds):
            self.play_round(next(swapping(self.players, self.random)))

    @precondition(lambda self: any(claim.from_zero for claim in self.monitor.claims))
    @rule(style=st.sampled_from(["one seat races", "all keep level", "all agree", "any"]))
    def whole_game(self, style):
        """A claim about games from zero gets no head start, and the other rules play one round."""
        self.new_game(near_the_finish=False)
        racer = self.random.randrange(self.players)
        for _ in range(MOST_ROUNDS):
            scores = self.table.state.scores
            last = [seat for seat, score in enumerate(scores) if score == min(scores)]
            if style == "any":
                self.random_round()
            elif style == "all agree":
                self.play_round(agreeing(self.players))
            else:
                behind = [racer] if style == "one seat races" else last
                self.play_round(self.random.choice([*climbing(self.players, behind, sprint=True)]))

    @rule(move=any_move)
    def illegal_move(self, move):
        if move not in self.table.legal_moves():
            self.check_changes_nothing(IllegalMove, move, [])
            self.seen["illegal moves"] += 1

    @precondition(lambda self: self.table.legal_moves())
    @rule(data=st.data())
    def draw_too_many(self, data):
        move = data.draw(st.sampled_from(self.table.legal_moves()))
        draws = self.table.copy().play(move, fair_dealer(self.random)).draws
        self.check_changes_nothing(Misdeal, move, [*draws, "duck"])

    def check_changes_nothing(self, error, move, draws):
        before = clone(self.table.state)
        with pytest.raises(error) as raised:
            self.table.play(move, draws)
        assert raised.value.clause in CLAUSES
        assert self.table.state == before

    @invariant()
    def the_claims_watch_this_very_game(self):
        watched = clone(self.monitor.state)
        watched.cited = self.table.state.cited
        assert watched == self.table.state

    def check_record(self):
        replayed = replay_record(record_of(self.table.opening, self.moves))
        assert replayed.fault is None
        assert replayed.table.state == self.table.state

    def teardown(self):
        if self.table:
            self.check_record()


def run_machine(profiles, claims_under, verdict, scope):
    """What the games met, if no claim broke."""
    seen = Counter()
    try:
        run_state_machine_as_test(
            lambda: EggSmash(profiles, claims_under, seen),
            settings=settings(max_examples=150, stateful_step_count=25, report_multiple_bugs=False),
        )
    except Breached as breached:
        game, *breaches = breached.args
        for breach in breaches:
            verdict(breach.claim, "Hypothesis", scope, "refuted")
        failure = f"{breach.claim} fails ({breach.part}) at the end of this game:\n{game}"
        raise pytest.fail.Exception(failure, pytrace=False) from None
    return seen


def sample(run, inputs, corners, verdict, subject, scope):
    """What the games of `run` met, and the size of the sample. They must reach every corner."""
    key = cache.key_of(SOURCE, hypothesis.__version__, inputs)
    if kept := cache.load("samples", key):
        seen = Counter(json.loads(kept))
    else:
        seen = run(verdict, scope)
        cache.store("samples", key, json.dumps(seen).encode())
    if missed := [corner for corner in (*corners, "illegal moves") if not seen[corner]]:
        verdict(subject, "Hypothesis", scope, "unknown")
        raise NoVerdict(f"the games never reached: {', '.join(missed)}")
    return seen, f"{seen['moves']:,} sampled moves" + " (from the cache)" * bool(kept)


def test_claims_hold_in_games_under_the_profile(claims, profile, verdict):
    # House rules, or starting from zero, can put a corner out of reach. The next check needs all.
    corners = [] if house_of(profile) or claims[0].from_zero else list(CORNERS)
    if profile.readings["tie"] == "shared-win":
        corners = [corner for corner in corners if corner != OVERTIME]
    subject = "all claims" if claims is EVERY_CLAIM else claims[0].id
    scope = f"2-10 players, {describe(profile)}"
    run = partial(run_machine, st.just(profile), lambda _: claims)
    seen, size = sample(run, (profile, claims), corners, verdict, subject, scope)

    wanted = [(claim.id, part) for claim in claims for part in claim.sometimes]
    if unseen := [part.__name__ for id, part in wanted if not seen[f"{id} {part.__name__}"]]:
        result = f"unknown: {', '.join(unseen)} not seen in {size}"
        verdict(subject, "Hypothesis", scope, result)
        pytest.skip(f"{result}. Sampling cannot rule that out, so test_proofs.py decides")
    verdict(subject, "Hypothesis", scope, f"held in {size}")


def test_claims_hold_in_games_under_any_profile(verdict):
    def claims_under(profile):
        readings = profile.readings.items()
        return [claim for claim in EVERY_CLAIM if BROKEN_ON_PURPOSE.get(claim.id) not in readings]

    subject, scope = "claims no reading breaks", "2-10 players, sampled profiles"
    run = partial(run_machine, any_profile, claims_under)
    _, size = sample(run, EVERY_CLAIM, CORNERS, verdict, subject, scope)
    verdict(subject, "Hypothesis", scope, f"held in {size}")
