"""What players are shown: leaks are found, noise is forgiven, and `seen` must be right."""

from functools import partial
from random import Random

import planted
import pytest
import servers
from plain import Plain
from servers import server

from zadan.oracle import conform

MODES = pytest.mark.parametrize("features", [(), ("deals",)], ids=["twins", "deals"])


@pytest.mark.parametrize(
    ("engine", "moves"),
    [
        (planted.OwnEggShows, 1),
        (planted.SwappedEggShows, 3),
        (planted.OutSeatSeesAll, 12),
        (planted.PileShowsInOvertime, 60),
    ],
)
def test_a_leak_is_shown_by_twin_games(engine, moves):
    result = conform(partial(engine, full=True), requests=12_000)
    [failure] = result.failures
    assert failure.clause == "hidden-egg"
    assert result.explained_by is None
    half = len(failure.record) // 2
    game, twin = failure.record[:half], failure.record[half:]
    assert half <= 1 + moves
    assert sum(a.get("draws") != b.get("draws") for a, b in zip(game, twin, strict=True)) == 1


@pytest.mark.parametrize(
    "view",
    [
        lambda engine, seat: f"seat {seat} of {engine.scores}",
        lambda engine, seat: {"cards left": engine.pile.total(), "used": sorted(engine.used)},
        lambda engine, seat: dict(Random().sample([("a", 1), ("b", [float("nan")])], 2)),
    ],
    ids=["text", "what everyone knows", "keys in any order"],
)
def test_a_view_may_be_any_json(view):
    result = conform(partial(type("Engine", (Plain,), {"view": view}), full=True), requests=2_000)
    assert result.ok
    assert result.exercised["hidden-egg"] > 20


@MODES
@pytest.mark.parametrize("kind", [servers.Noisy, servers.CoinFlips])
def test_noise_is_no_leak(kind, features):
    result = conform(server(kind, features=features, full=True), players=[3], requests=2_500)
    assert (result.failures, result.warnings) == ((), ())
    assert result.exercised["hidden-egg"] > 10


@MODES
@pytest.mark.parametrize(
    ("kind", "part"),
    [
        (servers.IdIsPlaceInTheBox, '["id"]'),
        (servers.IdHasTheKindInside, '["id"]'),
        (servers.IdsAreMadeOnce, '["id"]'),
        (servers.NoisyTitleNamesTheEgg, '["title"]'),
        (servers.KeysInOrderOfDealing, "the list of keys"),
        (servers.PileShows, '["pile"]'),
    ],
)
def test_a_leak_amid_noise_or_in_the_order_of_keys(kind, part, features):
    result = conform(server(kind, features=features, full=True), players=[3], requests=2_500)
    [failure] = result.failures
    assert failure.clause == "hidden-egg"
    assert part in failure.message
    assert result.explained_by is None


@pytest.mark.parametrize(
    ("features", "requests"), [((), 6_000), (("deals",), 12_000)], ids=["twins", "deals"]
)
def test_a_leak_in_a_refusal_is_a_warning(features, requests):
    engine = server(servers.RefusalNamesTheEgg, features=features)
    result = conform(engine, players=[3], requests=requests)
    assert result.ok
    [warning] = result.warnings
    assert "you must keep your" in warning


def test_seen_alone_checks_the_hidden_egg():
    result = conform(server(servers.Seen), requests=500)
    assert (result.ok, result.unchecked) == (True, ())
    assert "hidden-egg" in result.exercised


@MODES
@pytest.mark.parametrize(
    ("kind", "last_move"), [(servers.SeesNothing, "deal"), (servers.StillSeesTheSwappedEgg, "swap")]
)
def test_a_view_that_leaks_nothing_may_still_be_wrong(kind, last_move, features):
    [failure] = conform(server(kind, features=features), players=[2], requests=300).failures
    assert (failure.clause, failure.record[-1]["move"]) == ("hidden-egg", last_move)
