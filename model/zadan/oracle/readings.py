"""Which profiles could have given an engine's answers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from zadan.catalog import QUESTIONS
from zadan.game.lines import Line
from zadan.game.profile import Profile
from zadan.game.table import Table
from zadan.game.views import legal_moves, snapshot
from zadan.oracle.judge import agrees
from zadan.oracle.script import Exchange, Script, header_step, take
from zadan.records.compare import compared_fields
from zadan.records.open_readings import FittingProfiles, frozen
from zadan.records.profile_sets import ProfileSet
from zadan.rules.state import Rules, State


def consistent_with(profiles: ProfileSet, game: Script, answers: Sequence[Line]) -> ProfileSet:
    """Those of `profiles` under which the model gives these answers in this game."""

    def answered(step: Exchange, answer: Line, state: State, rules: Rules) -> State | None:
        table = Table(game.opening, state)
        table.rules = rules
        played = header_step(table) if step.move is None else take(table, step.move, step.draws)
        return played.after if agrees(played, answer, rules) else None

    fitting = FittingProfiles(profiles, game.opening.rules, game.opening.state(), frozen)
    for step, answer in zip(game.steps, answers, strict=False):
        fitting.keep(partial(answered, step, answer))
    return fitting.profiles


def tells_apart(game: Script, changes: Mapping[str, str], fields: Collection[str]) -> bool:
    """Whether an engine that reports `fields` answers this game otherwise under other readings."""
    other = game.opening.profile.with_readings(changes)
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
            other = {question.id: reading}
            if reading == profile.readings[question.id]:
                continue
            if is_moot or not any(tells_apart(game, other, fields) for game in games):
                found.setdefault(question.id, []).append(reading)
    return found
