"""An engine that follows other readings is told which."""

from random import Random

import planted
import pytest

from zadan import Profile, load_profile
from zadan.catalog import QUESTIONS
from zadan.game.profile import RECOMMENDED, Overrides, changed_readings
from zadan.oracle import conform
from zadan.oracle.judge import REQUIRED_FIELDS
from zadan.oracle.protocol import Features
from zadan.oracle.server import ReferenceEngine
from zadan.records.open_readings import EVERY_PROFILE, by_reading, nearest


class FiveFields(ReferenceEngine):
    def __init__(self, overrides):
        super().__init__(overrides)
        self.features = Features()

    def state_of(self, table):
        state = table.snapshot()
        return {field: state[field] for field in REQUIRED_FIELDS}


def following(profile):
    return lambda: FiveFields(Overrides(profile))


def test_a_change_to_every_question_that_stays_alive():
    readings = {question.id: question.reading_ids[-1] for question in QUESTIONS.values()}
    readings |= {"unopposed": "void"}
    for question in ("tie", "guess-finish", "lead-check", "swap-limit"):
        del readings[question]  # each would make another question moot
    del readings["used-cards"]  # five fields do not show it
    result = conform(following(Profile(readings)), requests=8_000)
    assert not result.ok
    assert result.explained_by == readings
    assert len(result.failures) <= len(readings)


def test_moot_readings_are_left_out_and_named():
    engine = following(Profile({"tie": "shared-win", "overtime-winner": "tied-only"}))
    result = conform(engine, players=[3], requests=2_000)
    assert result.explained_by == {"tie": "shared-win"}
    assert result.indistinguishable["overtime-winner"] == ["tied-only"]
    assert [failure.clause for failure in result.failures] == ["tie"]


def test_changes_are_counted_from_the_given_profile():
    printed = load_profile("as-printed")
    result = conform(planted.Plain, printed, players=[4], requests=3_000)
    assert result.explained_by == {
        key: RECOMMENDED.readings[key] for key in changed_readings(printed)
    }


def test_an_engine_that_shares_no_code_with_the_model():
    result = conform(planted.AgreementsDoNotLapse, requests=3_000)
    assert result.explained_by == {"unopposed-hammer": "earlier-agreer"}


def test_no_move_follows_a_misdeal_while_other_readings_are_tried():
    class Strict(FiveFields):
        def answer(self, request):
            answer = super().answer(request)
            errors.extend(answer.keys() & {"error"})
            return answer

    errors, readings = [], {"reshuffle-cards": "face-down-too", "unlucky-egg": "worn"}
    result = conform(lambda: Strict(Overrides(Profile(readings))), players=[8], requests=2_500)
    assert (result.explained_by, errors) == (readings, [])


def test_other_readings_do_not_excuse_a_bug():
    class Both(planted.AgreementsDoNotLapse, planted.DealAfterTheEnd):
        pass

    assert conform(Both, requests=3_000).explained_by is None


@pytest.mark.parametrize(
    "profile",
    [
        Profile(target=1),
        Profile({"unlucky-egg": "worn"}, 3, {"duck": 3, "rainbow": 1, "unlucky": 1}),
        Profile({"reshuffle-time": "when-empty"}, deck={"duck": 6, "rotten": 2, "unlucky": 1}),
        Profile(deck={"rainbow": 1}),
    ],
    ids=["target 1", "worn", "runs dry", "one card"],
)
def test_house_rules(profile):
    scope = {"players": [3], "requests": 500, "fail_fast": True}
    assert conform(lambda: ReferenceEngine(Overrides(profile)), profile, **scope).ok
    assert not conform(planted.Plain, profile, **scope).ok


def only(readings):
    profiles = EVERY_PROFILE
    for question, reading in readings.items():
        profiles &= by_reading()[question][QUESTIONS[question].reading_ids.index(reading)]
    return profiles


def test_nearest_agrees_with_counting():
    random = Random(0)
    assert EVERY_PROFILE.bit_count() == 1_119_744
    for _ in range(20):
        start, *others = (
            {question.id: random.choice(question.reading_ids) for question in QUESTIONS.values()}
            for _ in range(6)
        )
        changes = nearest(sum(map(only, others)), start)
        assert start | changes in others
        assert len(changes) == min(len(other.items() - start.items()) for other in others)
    assert nearest(0, start) is None
