"""Test vectors: a few games that between them meet every obligation of `conform`.

They are picked greedily from the games of the plan and the survey, each time the start of a game
with the most that is new for its length. The obligations come first, and with them each clause in
each setting that takes long to reach. While there is room, more of the branches in each setting are
added. A runner that knows only `state` and `refused` must be able to play every line, so there are
no misdeals.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from zadan.catalog import CLAUSE_IDS
from zadan.game.profile import Profile
from zadan.oracle.coverage import Sighting, abilities, rivals_of, sightings
from zadan.oracle.generate import Plan, survey
from zadan.oracle.judge import HIDDEN_EGG
from zadan.oracle.protocol import NO_FEATURES
from zadan.oracle.script import Script, is_in_a_round
from zadan.oracle.steering import Depth, marks_of
from zadan.progress import Progress, silent
from zadan.records.compare import FIELDS

_FIELDS = FIELDS.keys() - {"seen"}
_CONSIDERED_LINES = 10_000
_ENOUGH_LINES = 3_000


class Occurrence(NamedTuple):
    file: str
    line: int


class Suite(NamedTuple):
    files: dict[str, list[Script]]
    clauses: dict[str, list[Occurrence]]  # some lines that apply it, or are refused by it
    situations: dict[str, Occurrence]  # of each obligation, a line where it shows


class _Offer(NamedTuple):
    """What a game has to give, each with the length at which it does."""

    game: Script
    vital: dict[Hashable, int]
    further: dict[Hashable, int]


def make_suite(
    profile: Profile, player_counts: Sequence[int], seed: int, progress: Progress = silent
) -> Suite:
    offers = [_offer(game, profile) for game in _candidates(profile, player_counts, seed, progress)]
    files: dict[str, list[Script]] = {}
    for game in sorted(_choose(offers), key=lambda game: (game.opening.players, len(game.steps))):
        files.setdefault(f"players-{game.opening.players:02}.jsonl", []).append(game)
    return Suite(files, _clauses_in(files), _situations_in(files, profile))


def _candidates(
    profile: Profile, player_counts: Sequence[int], seed: int, progress: Progress
) -> Iterator[Script]:
    """The survey's games are few, and make sure of the obligations whatever the seed."""
    reachable = survey(profile, player_counts)
    usable = {
        id(witness.game): witness.game
        for witnesses in reachable.values()
        for needs, witness in witnesses.items()
        if needs <= abilities(NO_FEATURES, _FIELDS)
    }
    lines = 0
    for game in chain(
        (each.script() for each in usable.values()), Plan(profile, player_counts, NO_FEATURES, seed)
    ):
        lines += len(game.steps)
        progress("planning games", min(lines, _CONSIDERED_LINES), _CONSIDERED_LINES)
        if game.steps[-1].outcome != "misdeal":
            yield game
        if lines >= _CONSIDERED_LINES:
            return


def _shown(game: Script, profile: Profile) -> Iterator[Sighting]:
    able = abilities(NO_FEATURES, _FIELDS)
    return (
        each for each in sightings(game, profile, rivals_of(profile), able) if each.needs <= able
    )


def _offer(game: Script, profile: Profile) -> _Offer:
    offer, depth, rules = _Offer(game, {}, {}), Depth(), game.opening.rules
    for situation, needs, length in _shown(game, profile):
        offer.vital.setdefault((situation, needs), length)
    for length, step in enumerate(game.steps, 1):
        depth.note(step)
        kind, settings = step.move and step.move.kind, depth.settings(step.before, rules)
        vital: list[Hashable] = [(kind, step.outcome, step.clauses, step.after.phase)]
        if step.outcome == "accepted" and (step.draws or not is_in_a_round(step.after)):
            vital += [(step.after.phase, "reshuffle" in step.clauses, each) for each in settings]
        for what in vital:
            offer.vital.setdefault(what, length)
        for what in marks_of(step, rules):
            offer.further.setdefault(what, length)
    return offer


def _choose(offers: list[_Offer]) -> Iterator[Script]:
    seen: set[Hashable] = set()
    lines = 0
    for is_vital in (True, False):
        while is_vital or lines < _ENOUGH_LINES:
            wanted = (each.vital if is_vital else each.further for each in offers)
            news = [[each[what] for what in each.keys() - seen] for each in wanted]
            gains = {at: len(new) / max(new) for at, new in enumerate(news) if new}
            if not gains:
                break
            best = max(gains, key=gains.__getitem__)
            (game, vital, further), length = offers.pop(best), max(news[best])
            seen.update(what for what, at in (vital | further).items() if at <= length)
            lines += length
            yield game.cut(length)


def _clauses_in(files: dict[str, list[Script]]) -> dict[str, list[Occurrence]]:
    """The first line of each file for each clause. No state shows whether an egg is hidden."""
    index: dict[str, list[Occurrence]] = {each: [] for each in CLAUSE_IDS if each != HIDDEN_EGG}
    for file, games in files.items():
        steps = (step for game in games for step in game.steps)
        first_lines: dict[str, int] = {}
        for line, step in enumerate(steps, 1):
            for clause in step.clauses:
                first_lines.setdefault(clause, line)
        for clause in index.keys() & first_lines.keys():
            index[clause].append(Occurrence(file, first_lines[clause]))
    return {clause: places for clause, places in index.items() if places}


def _situations_in(files: dict[str, list[Script]], profile: Profile) -> dict[str, Occurrence]:
    index: dict[str, Occurrence] = {}
    for file, games in files.items():
        above = 0
        for game in games:
            for sighting in _shown(game, profile):
                index.setdefault(sighting.situation, Occurrence(file, above + sighting.length))
            above += len(game.steps)
    return dict(sorted(index.items()))
