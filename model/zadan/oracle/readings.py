"""Which profiles could have given an engine's answers.

All the profiles play at once. They share one state until a rule asks for a reading on which they
differ; there they fork, and they join again when their states are the same.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from zadan.catalog import QUESTIONS
from zadan.game.house_rules import HOUSE_RULES
from zadan.game.lines import Line
from zadan.game.profile import Profile
from zadan.game.snapshot import legal_moves, snapshot
from zadan.game.table import Table
from zadan.oracle.judge import agrees
from zadan.oracle.profile_sets import ProfileSet, by_reading
from zadan.oracle.script import Exchange, Script, header_step, take
from zadan.records.compare import compared_fields
from zadan.rules.state import Rules, State


class _Undecided(Exception):
    """A rule has asked for the reading of the question that is named."""


class _OpenRules:
    """Stands in for `Rules`, with only some of the readings chosen."""

    def __init__(self, chosen: dict[str, Any]) -> None:
        self.__dict__ = chosen

    def __getattr__(self, field: str) -> int:
        raise _Undecided(field.replace("_", "-"))


def consistent_with(profiles: ProfileSet, game: Script, answers: Sequence[Line]) -> ProfileSet:
    """Those of `profiles` under which the model gives these answers in this game."""
    table = Table(game.opening)
    chosen = _agreed_on(profiles, table.rules)
    worlds = [(table.state, profiles)]
    for step, answer in zip(game.steps, answers, strict=False):
        joined: dict[str, tuple[State, ProfileSet]] = {}
        for state, sharing in worlds:
            for after, survivors in _forks(table, state, step, answer, sharing, chosen):
                key = repr(replace(after, cited={}))
                joined[key] = after, survivors | (joined[key][1] if key in joined else 0)
        worlds = list(joined.values())
    return sum(sharing for _, sharing in worlds)


def _agreed_on(profiles: ProfileSet, rules: Rules) -> dict[str, Any]:
    chosen = {rule.field: getattr(rules, rule.field) for rule in HOUSE_RULES.values()}
    chosen["players"] = rules.players
    for question, sets in by_reading().items():
        taken = [number for number, taken_by in enumerate(sets) if taken_by & profiles]
        if len(taken) == 1:
            chosen[QUESTIONS[question].field] = taken[0]
    return chosen


def _forks(
    table: Table,
    state: State,
    step: Exchange,
    answer: Line,
    sharing: ProfileSet,
    chosen: dict[str, Any],
) -> Iterator[tuple[State, ProfileSet]]:
    """Each state that the step can lead to with this answer, and the profiles that lead there."""
    table.state, table.rules = state, cast(Rules, _OpenRules(chosen))
    try:
        played = header_step(table) if step.move is None else take(table, step.move, step.draws)
        if agrees(played, answer, table.rules):
            yield played.after, sharing
    except _Undecided as undecided:
        [question] = undecided.args
        for number, taken_by in enumerate(by_reading()[question]):
            if fewer := sharing & taken_by:
                more_chosen = chosen | {QUESTIONS[question].field: number}
                yield from _forks(table, state, step, answer, fewer, more_chosen)


def tells_apart(game: Script, other: Profile, fields: Collection[str]) -> bool:
    """Whether an engine that reports `fields` answers this game otherwise under `other`."""
    rules, table = game.opening.rules, Table(replace(game.opening, profile=other))
    for step in game.steps[1:]:
        assert step.move is not None
        played = take(table, step.move, step.draws)
        if played.outcome != step.outcome:
            return True
        if played.after == step.after and (
            "legal" not in fields or table.legal_moves() == legal_moves(step.after, rules)
        ):
            continue
        ours: Any = snapshot(step.after, rules)
        theirs: Any = snapshot(played.after, table.rules)
        compared = (field for field in compared_fields(ours["phase"]) if field in fields)
        if any(ours[field] != theirs[field] for field in compared):
            return True
    return False


def look_alikes(
    profile: Profile, games: Sequence[Script], fields: Collection[str]
) -> dict[str, list[str]]:
    """By question, the other readings that would give the same answers in all these games."""
    found: dict[str, list[str]] = {}
    for question in QUESTIONS.values():
        is_moot = question.is_moot_under(profile.readings)
        for reading in question.reading_ids:
            other = profile.with_readings({question.id: reading})
            if other == profile:
                continue
            if is_moot or not any(tells_apart(game, other, fields) for game in games):
                found.setdefault(question.id, []).append(reading)
    return found
