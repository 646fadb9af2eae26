"""Games whose outcomes were worked out from the rules' description, apart from the model."""

import pytest

from zadan import read_records
from zadan.catalog import CLAUSES, QUESTIONS, SPEC
from zadan.game.profile import Overrides
from zadan.game.table import cited_clauses
from zadan.records.notation import to_notation
from zadan.records.replay import judge_record, replay_record

SCENARIOS = [
    record for path in sorted((SPEC / "scenarios").glob("*.txt")) for record in read_records(path)
]
RIVALS = [
    (question.id, reading, rival)
    for question in QUESTIONS.values()
    for reading in question.reading_ids
    for rival in question.reading_ids
    if rival != reading
]


def clauses_at_work(judged):
    if judged.refusal:
        return [judged.refusal.clause]
    return judged.played.clauses if judged.played else cited_clauses(judged.table.opening.state())


def fault_in(scenario):
    lines = list(judge_record(scenario))
    if lines[-1].fault:
        return f"{lines[-1].fault}, at the end of:\n{to_notation(scenario[: lines[-1].number])}"
    idle = set(scenario[0]["clauses"]).difference(*map(clauses_at_work, lines))
    return f"it names clauses that it never meets: {sorted(idle)}" if idle else None


def test_scenarios_play_as_written(verdict):
    faults = [f"{each[0]['title']}: {fault}" for each in SCENARIOS if (fault := fault_in(each))]
    scope = f"{len(SCENARIOS)} games, each under its own readings"
    verdict("worked examples", "scenarios", scope, f"{len(faults)} FAILED" if faults else "agree")
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def test_every_clause_has_a_scenario():
    assert {name for scenario in SCENARIOS for name in scenario[0]["clauses"]} == set(CLAUSES)


def test_every_reading_has_a_scenario_that_its_rivals_fail():
    def tells_apart(scenario, question, reading, rival):
        if scenario[0].get("readings", {}).get(question) != reading:
            return False
        return replay_record(scenario, Overrides(readings={question: rival})).fault is not None

    untold = [case for case in RIVALS if not any(tells_apart(each, *case) for each in SCENARIOS)]
    assert untold == []


def test_in_every_scenario_a_seat_sees_every_egg_but_its_own():
    expectations = 0
    for scenario in SCENARIOS:
        for line, judged in zip(scenario, judge_record(scenario), strict=False):
            eggs = line.get("state", {}).get("eggs", [])
            for seat, egg in enumerate(eggs):
                shown = [*eggs[:seat], egg and "hidden", *eggs[seat + 1 :]]
                assert judged.table.view(seat)["eggs"] == shown, scenario[0]["title"]
                expectations += 1
    assert expectations > 0
