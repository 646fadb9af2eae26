"""What players are sent: leaks are found, honest views pass, and `seen` must be right."""

import sys
from functools import partial
from itertools import cycle
from random import Random

import planted
import pytest
import servers
import shown
from showing import showing

from zadan.game.opening import Opening
from zadan.game.profile import RECOMMENDED
from zadan.oracle import conform
from zadan.oracle.leaks import LeakTests
from zadan.oracle.leaks.betting import Bookmaker, Sighting
from zadan.oracle.leaks.blind import BlindPlayer
from zadan.oracle.runner import Runner
from zadan.oracle.script import Case
from zadan.oracle.transports import Deadlines, open_transport

DEALS, TAKES_CARDS = ("deals",), ()
AS_BUILT = ("auto-deal", "own-first", "any-move", "tables")
FEATURES = pytest.mark.parametrize("features", [AS_BUILT, TAKES_CARDS], ids=["deals", "takes"])
# These take more games.
RARER = (
    "to seat 0 alone",
    "to the host alone",
    "the top card",
    "the ducks in the pile",
    "a running total",
    "ids in the order of the box",
)


def examined(view, reason=None, features=DEALS, profile=RECOMMENDED, requests=500):
    """The faults and warnings of the leak tests alone, after a run of random games."""
    deadlines, random = Deadlines(60), Random(0)
    runner = Runner(open_transport(showing(view, reason, features, profile), deadlines), deadlines)
    runner.greet(Opening(2, profile))
    leaks, lengths = LeakTests(profile, [4], runner.features, seed=0), []

    def test():
        player = BlindPlayer(0, runner.features, random, tries_refusals=True)
        game = yield Case(Opening(3, profile), player.moves)
        lengths.append(len(game.answers))
        return (yield from leaks.follow_up(game))

    tests = iter(lambda: test() if sum(lengths) < requests else None, None)
    faults = [finding.fault for finding in (*runner.play(tests), *leaks.conclude())]
    return faults, leaks.warnings


def clauses(*arguments, **options):
    return {fault.clause for fault in examined(*arguments, **options)[0]}


@pytest.mark.parametrize(
    ("name", "features"), [*zip(shown.HONEST, cycle([DEALS, AS_BUILT, TAKES_CARDS]), strict=False)]
)
def test_an_honest_view_passes(name, features):
    assert examined(shown.HONEST[name], features=features) == ([], [])


@pytest.mark.parametrize("name", shown.LEAKY)
def test_a_leak_in_one_view_is_found(name):
    assert clauses(shown.LEAKY[name], requests=1_200 if name in RARER else 500) == {"hidden-egg"}


@pytest.mark.parametrize("name", shown.OF_THE_PILE)
def test_a_leak_of_the_pile_s_order_is_found(name):
    assert clauses(shown.OF_THE_PILE[name], requests=1_200 if name in RARER else 500) == {
        "hidden-egg"
    }


@pytest.mark.parametrize(
    ("name", "features"),
    [*zip(shown.WITH_IDS, cycle([TAKES_CARDS, DEALS, AS_BUILT]), strict=False)],
)
def test_ids_that_outlast_a_shuffle_are_a_leak(name, features):
    view = shown.WITH_IDS[name]("lasting_id")
    [fault], _ = examined(view, features=features, requests=1_500)
    assert "matched with a card that came earlier" in fault.message


@pytest.mark.parametrize("name", shown.SELDOM)
def test_a_leak_in_a_rare_situation_is_found(name):
    result = conform(showing(shown.SELDOM[name]), players=[4], requests=3_000)
    assert [failure.clause for failure in result.failures] == ["hidden-egg"]


@FEATURES
@pytest.mark.parametrize("name", shown.LEAKY_REASONS)
def test_a_refusal_that_gives_a_card_away_fails(name, features):
    [fault], _ = examined(None, shown.LEAKY_REASONS[name], features, requests=1_500)
    assert (fault.clause, fault.message[:15]) == ("hidden-egg", "a refusal leaks")


def test_a_seat_remembers_refusals_too():
    def reason(m, request):
        return f"no. DEBUG {shown.kinds(m.pile[:12])}"

    [fault], _ = examined(lambda m, me: m.eggs(me), reason, requests=900)
    assert fault.clause == "hidden-egg"


@pytest.mark.parametrize("name", shown.STORING)
def test_a_refusal_must_not_change_what_a_view_says_of_the_game(name):
    [fault], _ = examined(*shown.STORING[name], features=AS_BUILT)
    assert "is refused and must change nothing" in fault.message


@FEATURES
@pytest.mark.parametrize(
    ("reading", "found"), [("face-up", set()), ("swapped-unseen", {"hidden-egg"})]
)
def test_whether_the_used_cards_leak_depends_on_the_reading(reading, found, features):
    profile = RECOMMENDED.with_readings({"used-cards": reading})
    options = {"features": features, "profile": profile, "requests": 1_000 if found else 500}
    assert clauses(lambda m, me: m.used(), **options) == found


@FEATURES
@pytest.mark.parametrize("used_cards", ["swapped-unseen", "face-down"])
def test_the_model_s_own_view_passes_under_other_readings(used_cards, features):
    readings = {"unlucky-egg": "worn", "reshuffle-cards": "face-down-too"}
    profile = RECOMMENDED.with_readings(readings | {"used-cards": used_cards})
    assert not clauses(shown.HONEST["the model's"], features=features, profile=profile)


@pytest.mark.parametrize(
    ("view", "part"),
    [
        (lambda m, me: {"config": {"shuffleSeed": 7}}, '["config"]["shuffleSeed"]'),
        (lambda m, me: {"rng": {"s": [m.seed, m.requests]}}, '["rng"]'),
        (lambda m, me: {"k": m.seed, "started": m.notes.setdefault("at", m.now)}, '["k"]'),
    ],
    ids=["by its name", "a generator's state", "by its look"],
)
def test_what_looks_like_a_seed_is_named(view, part):
    faults, [warning] = examined(view, requests=700)
    assert (faults, warning.split()[0]) == ([], f"views[seat]{part}")


def test_a_view_may_be_any_json():
    def anything(random, depth):
        if not depth or random.random() < 0.3:
            texts = (
                "",
                "[",
                "{}",
                "[1, [2, 3], 4, 5]",
                "eyJhIjoxfQAAAA",
                "2",
                "鸭蛋 duck",
                "a 7 b",
            )
            return random.choice((None, True, -1, 10**30, 0.5, float("inf"), *texts))
        keys = random.sample(("seat", "owner", "0", "1", "duck", "c7", ""), random.randrange(5))
        fields = {key: anything(random, depth - 1) for key in keys}
        return random.choice((fields, [*fields.values()]))

    assert not clauses(lambda m, me: anything(m.random, 3), features=TAKES_CARDS)


def test_the_odds_are_what_a_clue_must_beat():
    """Here the clue is the odds themselves. It predicts the card well, and gives nothing away."""
    random = Random(0)
    clues = random.choices(range(7), k=400)
    odds = [[0.88 if kind == clue else 0.02 for kind in range(7)] for clue in clues]
    cards = [random.choices(range(7), each)[0] for each in odds]

    def sightings(odds):
        return [Sighting(card, each, -1, ()) for card, each in zip(cards, odds, strict=True)]

    assert not Bookmaker().is_beaten_by(clues, sightings(odds))
    assert Bookmaker().is_beaten_by(clues, sightings([[1 / 7] * 7] * 400))


def test_a_lopsided_shuffle_is_no_leak():
    """The clue tells a little of the card, and far less than the odds are out by."""
    cards = [0] * 400 + [1] * 8
    clues = [at % 2 if card == 0 else 2 for at, card in enumerate(cards)] + [2] * 4
    sightings = [Sighting(card, [1 / 7] * 7, -1, ()) for card in [*cards, 0, 0, 0, 0]]
    assert not Bookmaker().is_beaten_by(clues, sightings)


@pytest.mark.parametrize(
    ("engine", "moves"),
    [(planted.OwnEggShows, 1), (planted.SwappedEggShows, 3), (planted.PileShowsInOvertime, None)],
)
def test_a_leak_is_shown_by_twin_games(engine, moves):
    result = conform(partial(engine, full=True), players=[3], requests=4_000)
    [failure] = result.failures
    assert failure.clause == "hidden-egg"
    assert result.explained_by is None
    half = len(failure.record) // 2
    game, twin = failure.record[:half], failure.record[half:]
    assert moves is None or half <= 1 + moves  # the way to overtime has no fixed length
    assert sum(a.get("draws") != b.get("draws") for a, b in zip(game, twin, strict=True)) == 1


def test_twins_find_a_leak_however_it_is_encoded():
    def view(m, me):
        return shown.noisy(m, me) | {"checksum": shown.digest(m.state["eggs"], m.state["scores"])}

    [fault], _ = examined(view, features=TAKES_CARDS)
    assert '["checksum"]' in fault.message


def test_a_pass_says_what_it_cannot_see(zadan):
    engine = ("--", sys.executable, "-m", "zadan", "serve", "--auto-deal")
    done = zadan("conform", "--players", 3, "--requests", 300, *engine)
    assert (done.returncode, "cannot see" in " ".join(done.stdout.split())) == (0, True)


def test_seen_alone_checks_the_hidden_egg():
    result = conform(servers.server(servers.Seen), players=[3], requests=500)
    assert (result.ok, "hidden-egg" in result.exercised) == (True, True)


@pytest.mark.parametrize(
    ("kind", "last_move"), [(servers.SeesNothing, "deal"), (servers.StillSeesTheSwappedEgg, "swap")]
)
def test_a_view_that_leaks_nothing_may_still_be_wrong(kind, last_move):
    [failure] = conform(servers.server(kind), players=[2], requests=300).failures
    assert (failure.clause, failure.record[-1]["move"]) == ("hidden-egg", last_move)
