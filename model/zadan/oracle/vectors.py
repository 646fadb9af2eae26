"""Test vectors: a few games of the plan that between them reach most of its situations."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from zadan.catalog import CLAUSE_IDS
from zadan.game.profile import Profile
from zadan.oracle import leaks
from zadan.oracle.plan.scripted_games import plan
from zadan.oracle.plan.situations import at_the_finish, at_the_pile, in_play, role_of
from zadan.oracle.script import Exchange, Script
from zadan.progress import Progress, silent
from zadan.rules.finish import target
from zadan.rules.pieces import OVER, PROPOSING, RESPONDING

_CONSIDERED_LINES = 16_000
_ENOUGH_LINES = 3_000


class Occurrence(NamedTuple):
    file: str
    line: int


class Suite(NamedTuple):
    files: dict[str, list[Script]]
    places: dict[str, list[Occurrence]]  # by clause, some lines that apply it or are refused by it


class _Situation(NamedTuple):
    what: Hashable
    length: int  # of the game, up to it
    vital: bool  # the others are included while there is room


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
    """Greedily, the start of a game with the most new situations for its length."""
    left = {number: _situations(game) for number, game in enumerate(games)}
    seen: set[Hashable] = set()
    lines = 0
    for vital in (True, False):
        while vital or lines < _ENOUGH_LINES:
            left = {
                number: [each for each in found if each.what not in seen]
                for number, found in left.items()
            }
            news = {
                number: [each.length for each in found if each.vital or not vital]
                for number, found in left.items()
            }
            gains = {number: len(new) / max(new) for number, new in news.items() if new}
            if not gains:
                break
            best = max(gains, key=gains.__getitem__)
            length = max(news[best])
            seen.update(each.what for each in left.pop(best) if each.length <= length)
            lines += length
            yield games[best].cut(length)


def _situations(game: Script) -> list[_Situation]:
    found: dict[Hashable, _Situation] = {}
    for situation in (*_of_steps(game), *_of_rounds(game)):
        found.setdefault(situation.what, situation)
    return list(found.values())


def _of_steps(game: Script) -> Iterator[_Situation]:
    reshuffles = 0
    for length, step in enumerate(game.steps, 1):
        if step.outcome == "refused" and step.move:
            yield _Situation((step.move.kind, step.clauses, step.after.phase), length, True)
            role = role_of(step, step.move.seat or 0)
            yield _Situation((step.move.kind, step.move.egg, role), length, False)
            continue
        yield from (_Situation(clause, length, True) for clause in step.clauses)
        if "reshuffle" in step.clauses:
            reshuffles += 1
            yield _Situation(("reshuffle", min(reshuffles, 4)), length, True)


def _of_rounds(game: Script) -> Iterator[_Situation]:
    rules, overtime_rounds = game.opening.rules, 0
    steps: list[Exchange] = []
    for length, step in enumerate(game.steps[1:], 2):
        if step.outcome == "accepted":
            steps.append(step)
        if not steps or step.after.phase in (PROPOSING, RESPONDING):
            continue
        vital, further = at_the_pile(steps, rules), in_play(steps, rules)
        overtime_rounds += step.before.overtime
        height = max(step.after.scores) - target(rules)
        if height >= 0 or step.before.overtime:
            further |= at_the_finish(steps, rules)
            vital.add((step.after.phase, min(overtime_rounds, 3), height < 0))
        if height in (-1, 0) and not step.before.overtime:
            vital.add(("target", rules.players, height, step.after.phase == OVER))
        yield from (_Situation(what, length, True) for what in vital)
        yield from (_Situation(what, length, False) for what in further)
        steps = []


def _index(files: dict[str, list[Script]]) -> dict[str, list[Occurrence]]:
    """The first line of each file for each clause. No state shows whether an egg is hidden."""
    index: dict[str, list[Occurrence]] = {each: [] for each in CLAUSE_IDS if each != leaks.CLAUSE}
    for file, games in files.items():
        steps = (step for game in games for step in game.steps)
        first_lines: dict[str, int] = {}
        for line, step in enumerate(steps, 1):
            for clause in step.clauses:
                first_lines.setdefault(clause, line)
        for clause in index.keys() & first_lines.keys():
            index[clause].append(Occurrence(file, first_lines[clause]))
    return {clause: places for clause, places in index.items() if places}
