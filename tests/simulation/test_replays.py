"""Playing a game again under another reading."""

from dataclasses import replace

from zadan.ambiguity.questions import changes_to
from zadan.game.profile import RECOMMENDED, Profile, to_rules
from zadan.game.views import snapshot
from zadan.records.compare import compared_fields
from zadan.simulation.play import Series, blank_scripts, play_batch


def test_fingerprints_differ_just_when_the_records_do(interpret):
    def record(series, number):
        _, moves = interpret(series, number)
        rules = to_rules(series.profile, series.players)
        states = [snapshot(played.after, rules) for played in moves]
        # A move that is merely allowed, and that nobody makes, has not come up.
        return [
            (played.move, [state[key] for key in compared_fields(state["phase"]) if key != "legal"])
            for played, state in zip(moves, states, strict=True)
        ]

    series = Series(Profile(target=3), ("sensible",) * 3, 0)
    verdicts = []
    for number in range(5):
        original = record(series, number)
        [mark] = play_batch(series, [number], fingerprints=True)["fingerprint"]
        for change in changes_to(series.profile):
            twin = replace(series, profile=change.to(series.profile))
            [twins_mark] = play_batch(twin, [number], fingerprints=True)["fingerprint"]
            verdicts.append(record(twin, number) != original)
            assert (twins_mark != mark) == verdicts[-1], change
    assert set(verdicts) == {True, False}


def test_a_script_deals_each_seat_the_same_eggs():
    series = Series(RECOMMENDED, ("sensible",) * 9, 0)
    originals = play_batch(series, range(50))
    scripts = blank_scripts(50, originals["rounds"].max(), 9)
    play_batch(series, range(50), scripts)
    followed = scripts.copy()
    twin = replace(series, profile=Profile({"deal-order": "from-seat-0"}))
    assert (play_batch(twin, range(50), followed) == originals).all()
    assert (followed == scripts).all()
