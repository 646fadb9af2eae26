"""Planted faults are found from five fields, blamed on their rule, shrunk, and reported once."""

import planted
import pytest
from plain import Plain

from zadan import InputError
from zadan.oracle import conform, run
from zadan.records.replay import judge_record

ONE_LAP = 8_000  # requests: each kind of game, at each size of table


def headers_of(failure):
    return [line for line in failure.record if "zadan" in line]


def misanswered_lines(engine, record):
    """Judges an engine on a record by what the record itself claims."""
    for number, line in enumerate(record, 1):
        answer = engine.answer({"id": number, **line})
        if any((key in answer) != (key in line) for key in ("refused", "misdeal")) or any(
            answer["state"][field] != line["state"][field]
            for field in answer.get("state", ())
            if field != "turn" or line["state"]["phase"] != "deal"
        ):
            yield number


def test_a_right_engine_passes_with_five_fields():
    result = conform(Plain, requests=ONE_LAP)
    assert result.ok
    assert result.explained_by == {}
    assert result.indistinguishable.keys() <= {"used-cards"}
    assert result.not_exercised == ()
    assert "hidden-egg" in result.unchecked
    assert "pile" in result.unreported_fields


@pytest.mark.parametrize("name", planted.FAULTS)
def test_a_planted_fault(name, schemas):
    engine = planted.FAULTS[name]
    result = conform(engine, requests=ONE_LAP)

    [failure] = result.failures
    assert result.explained_by is None
    assert failure.clause in engine.clauses
    assert len(failure.record) <= engine.lines
    assert not any(judged.fault for judged in judge_record(failure.record))
    assert next(misanswered_lines(engine(), failure.record)) == len(failure.record)
    schemas["record"].validate(failure.record[-1])


def test_the_longest_possible_round_is_played():
    class EndsTheRoundEarly(Plain):
        """Four seats can respond 4² - 1 times in a round."""

        def deal(self):
            self.responses = 0
            super().deal()

        def swap(self, seat):
            self.responses += 1
            super().swap(seat)

        def agree(self, seat):
            self.responses += 1
            super().agree(seat)
            if self.responses == 14 and self.phase == "respond":
                self.end_round()

    assert not conform(EndsTheRoundEarly, players=[4], requests=4_000).ok


def test_expected_and_actual_values():
    [failure] = conform(planted.ScoreBelowZero, players=[2], requests=500).failures
    assert min(failure.expected["scores"]) == 0
    assert min(failure.actual["scores"]) == -1
    assert "scores should be" in failure.message


def test_two_causes_are_both_reported():
    class Both(planted.ScoreBelowZero, planted.DealAfterTheEnd):
        pass

    result = conform(Both, requests=3_000)
    assert {failure.clause for failure in result.failures} == {"score-floor", "game-over"}


def test_a_record_keeps_the_game_that_leaks_into_the_next():
    [failure] = conform(planted.OvertimeCarriesOver, requests=3_000).failures
    assert len(headers_of(failure)) == 2


def test_a_fault_that_does_not_recur_is_called_random():
    lives = []

    class OnceOnly(planted.ScoreBelowZero):
        def __init__(self):
            super().__init__()
            lives.append(self)

        def punish(self, seat):
            (planted.ScoreBelowZero if self is lives[0] else Plain).punish(self, seat)

    [failure] = conform(OnceOnly, requests=500).failures
    assert "did not recur" in failure.message


def test_an_exception_is_a_crash_and_is_shrunk():
    [failure] = conform(planted.CrashesAtTheReshuffle).failures
    assert "IndexError: pop from an empty pile" in failure.message
    assert failure.clause == "reshuffle"
    assert len(failure.record) <= 25


def test_fields_are_not_compared_where_they_have_no_meaning():
    class Careless(Plain):
        def state(self):
            state = super().state() | {"extra": 1}
            if self.phase in ("deal", "over"):
                state |= {"turn": "nobody", "eggs": 7, "pile": None, "out": [0]}
            return state | ({"hammer": None} if self.phase == "over" else {})

    assert conform(Careless, requests=2_000).ok


def test_a_crash_that_follows_a_known_failure_is_not_excused():
    class Fragile(Plain):
        """Late enough for requests to come in batches, a proposal gives the turn to nobody."""

        def answer(self, request):
            self.is_late = request["id"] > 600
            assert "zadan" in request or self.phase != "respond" or self.turn is not None
            return super().answer(request)

        def propose(self, seat, egg):
            super().propose(seat, egg)
            self.turn = None if self.is_late else self.turn

    result = conform(Fragile, requests=1_000, known_failures=["turn-order"], fail_fast=True)
    assert [failure.clause for failure in result.failures] == ["turn-order"]


def test_a_known_failure_excuses_that_fault_alone():
    def listing_the_rotten_egg(engine):
        return conform(engine, players=[2, 3], requests=2_000, known_failures=["smash-rotten"])

    class Both(planted.RottenEggHatches, planted.GuessPaysNoRainbow):
        pass

    excused, failed = map(listing_the_rotten_egg, (planted.RottenEggHatches, Both))
    assert excused.ok
    assert [failure.known_as for failure in excused.known_failures] == [("smash-rotten",)]
    assert [failure.clause for failure in failed.failures] == ["guess-rainbow"]
    assert not conform(planted.CrashesAtTheReshuffle, known_failures=["reshuffle"]).ok


def test_an_entry_is_taken_off_the_list_only_by_a_full_run(monkeypatch):
    monkeypatch.setattr(run, "USUAL_REQUESTS", 3_000)
    short = conform(planted.TieEndsTheGame, players=[3], requests=50, known_failures=["tie"])
    assert short.no_longer_failing == ()

    stale = conform(Plain, players=[3], known_failures=["tie"])
    assert (stale.ok, stale.no_longer_failing) == (False, ("tie",))


def test_a_winner_is_named_once():
    [failure] = conform(planted.WinnerIsNamedThrice, requests=100).failures
    assert failure.clause == "win"


def test_failures_are_told_as_they_are_found_and_shrunk():
    told = []
    result = conform(planted.ScoreBelowZero, fail_fast=True, on_failures=told.append)
    assert (told[0][0].clause, told[-1]) == ("score-floor", [*result.failures])
    assert result.requests < 1_000


@pytest.mark.parametrize(
    "arguments",
    [
        {"engine": "node engine.mjs"},
        {"engine": []},
        {"engine": Plain()},
        {"players": []},
        {"players": [11]},
        {"requests": 0},
        {"time_limit": 0},
        {"timeout": float("nan")},
        {"known_failures": ["no-such-clause"]},
    ],
    ids=lambda arguments: next(iter(arguments)),
)
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        conform(**{"engine": Plain} | arguments)
