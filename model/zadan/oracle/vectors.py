"""Test vectors: a few games of the plan that between them reach most of its situations."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from zadan.catalog import CLAUSE_IDS
from zadan.game.profile import Profile
from zadan.oracle import leaks
from zadan.oracle.plan.games import plan
from zadan.oracle.plan.situations import at_the_finish, at_the_pile, in_play, role_of
from zadan.oracle.script import Script, Step
from zadan.progress import Progress, silent
from zadan.rules.finish import target

_CONSIDERED_LINES = 16_000
_MOST_LINES = 3_500


class Place(NamedTuple):
    file: str
    line: int


class Suite(NamedTuple):
    files: dict[str, list[Script]]
    places: dict[str, list[Place]]  # by clause, some lines that apply it or are refused by it


def make_suite(
    profile: Profile, player_counts: Sequence[int], seed: int, progress: Progress = silent
) -> Suite:
    files: dict[str, list[Script]] = {}
    chosen = _choose(list(_candidates(profile, player_counts, seed, progress)))
    for game in sorted(chosen, key=lambda game: (game.opening.players, len(game.steps))):
        files.setdefault(f"players-{game.opening.players:02}.jsonl", []).append(game)
    return Suite(files, _index(files))


def _candidates(
    profile: Profile, player_counts: Sequence[int], seed: int, progress: Progress
) -> Iterator[Script]:
    lines = 0
    for game, _ in plan(profile, player_counts, seed):
        lines += len(game.steps)
        progress("planning games", min(lines, _CONSIDERED_LINES), _CONSIDERED_LINES)
        # A runner that knows only `state` and `refused` must be able to play every line.
        if game.steps[-1].outcome != "misdeal":
            yield game
        if lines >= _CONSIDERED_LINES:
            return


def _choose(games: list[Script]) -> Iterator[Script]:
    """Greedily, the game with the most new situations for its length: first the vital ones."""
    left = {index: _situations(game) for index, game in enumerate(games)}
    seen: set[Hashable] = set()
    lines = 0
    for tier in (0, 1):
        while left and (tier == 0 or lines < _MOST_LINES):
            gains = {
                index: len(left[index][tier] - seen) / len(games[index].steps) for index in left
            }
            best = max(gains, key=gains.__getitem__)
            if not gains[best]:
                break
            seen.update(*left.pop(best))
            lines += len(games[best].steps)
            yield games[best]


def _situations(game: Script) -> tuple[set[Hashable], set[Hashable]]:
    """Those that the suite must have, and those that it has if there is room."""
    rules = game.opening.rules
    vital: set[Hashable] = {(step.outcome, each) for step in game.steps for each in step.clauses}
    further: set[Hashable] = set()
    overtime_rounds = reshuffles = 0
    for steps in _rounds(game):
        last = steps[-1]
        further |= in_play(steps, rules)
        for step in steps:
            if "reshuffle" in step.clauses:
                reshuffles += 1
                vital.add(("reshuffle", min(reshuffles, 4)))
        vital |= at_the_pile(steps, rules)
        overtime_rounds += last.before.overtime
        if max(*last.before.scores, *last.after.scores) >= target(rules) or last.before.overtime:
            further |= at_the_finish(steps, rules)
            result = (last.after.phase, last.before.overtime, last.after.overtime)
            below = max(last.after.scores) < target(rules)
            vital |= {(result, rules.players), (result, "round", min(overtime_rounds, 3), below)}
    for step in game.steps:
        if step.outcome == "refused" and step.move:
            vital.add((step.move.kind, step.clauses, step.after.phase))
            further.add((step.move.kind, step.move.egg, role_of(step, step.move.seat or 0)))
    return vital, further


def _rounds(game: Script) -> Iterator[Sequence[Step]]:
    moves = [step for step in game.steps[1:] if step.outcome == "accepted"]
    starts = [index for index, step in enumerate(moves) if "deal" in step.clauses]
    return (moves[start:end] for start, end in pairwise([*starts, len(moves)]))


def _index(files: dict[str, list[Script]]) -> dict[str, list[Place]]:
    """The first line of each file for each clause. No state shows whether an egg is hidden."""
    index: dict[str, list[Place]] = {each: [] for each in CLAUSE_IDS if each != leaks.CLAUSE}
    for file, games in files.items():
        steps = (step for game in games for step in game.steps)
        first_lines: dict[str, int] = {}
        for line, step in enumerate(steps, 1):
            for clause in step.clauses:
                first_lines.setdefault(clause, line)
        for clause in index.keys() & first_lines.keys():
            index[clause].append(Place(file, first_lines[clause]))
    return {clause: places for clause, places in index.items() if places}
