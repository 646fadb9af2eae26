"""After a refusal, a view must say the same of the game as before.

It need not be the same: a counter, a clock or a note of the error may change. Views have no schema,
so which parts speak of the game is learned. In games with no refusals, such a part *tracks* a fact
of the model, such as the proposal or a score: it changes often, and is a function of that fact. A
refusal is at fault if it gives such a part the value for another state of the game, or puts the
refused egg there.

One seat's views stand for all, since in time it plays every role.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from zadan.game.move import Move
from zadan.game.views import view_of
from zadan.game.words import CARD_WORDS
from zadan.oracle.judge import REFUSAL_TOPIC, Fault, Finding, name_of
from zadan.oracle.leaks.parts import (
    Path,
    Step,
    Word,
    differing,
    name_of_part,
    part_at,
    view_in,
    without_words,
)
from zadan.oracle.script import Exchange, GameLog, Observed, Script, is_in_a_round
from zadan.text.spelling import quote

_SEAT = 0
_VIEWS_TO_LEARN_FROM = 900
_CHANGES_A_KIND = 60  # of refusal: more would show nothing new
_MOST_CHANGES = 1_000  # of one part to one value
_FEWEST_CHANGES = 12  # of a part that tracks a fact


class _Change(NamedTuple):
    game: GameLog  # up to the refusal
    refused: Exchange
    old: Any
    new: Any


class RefusalWatch:
    def __init__(self) -> None:
        self._lessons: list[tuple[Script, list[Any]]] = []  # games with no refusal, and their views
        self._looked_at: Counter[Hashable] = Counter()
        self._changes: dict[tuple[Path, str], _Change] = {}  # for each new value, the soonest

    def learn_from(self, game: Observed) -> None:
        if sum(len(views) for _, views in self._lessons) < _VIEWS_TO_LEARN_FROM:
            self._lessons.append((game.script, [view_in(each, _SEAT) for each in game.answers]))

    def watch(self, game: Observed) -> None:
        script, answers = game
        for at, step in enumerate(script.steps):
            if step.outcome != "refused" or (new := view_in(answers[at], _SEAT)) is None:
                continue
            assert step.move is not None
            # An answer to junk may have no views. What the junk changed then shows here.
            before = at - 1
            while script.steps[before].outcome == "refused" and "state" not in answers[before]:
                before -= 1
            old, refused = view_in(answers[before], _SEAT), script.steps[before + 1]
            kind = step.clauses, step.move.kind, step.move.seat == _SEAT, refused is step
            if old is not None and old != new and self._looked_at[kind] < _CHANGES_A_KIND:
                self._looked_at[kind] += 1
                for path in _changed_parts(old, new):
                    self._note(path, script.cut(at + 1), refused, old, new)

    def _note(self, path: Path, game: Script, refused: Exchange, old: Any, new: Any) -> None:
        value = part_at(new, path)
        known = self._changes.get(key := (path, repr(value)))
        has_room = len(self._changes) < _MOST_CHANGES
        if len(game.steps) <= len(known.game.moves) if known else has_room:
            self._changes[key] = _Change(game.log(), refused, part_at(old, path), value)

    def finding(self) -> Finding | None:
        if not self._changes:
            return None
        lessons = [each for script, views in self._lessons for each in _lessons(script, views)]
        meanings = {
            path: _values_of_a_fact(path, lessons) for path in {*dict(self._changes.keys())}
        }
        faults = [
            (path, change)
            for (path, new), change in self._changes.items()
            if meanings[path] and (new in meanings[path] or _is_an_egg(change))
        ]
        return _finding(*min(faults, key=lambda each: len(each[1].game.moves))) if faults else None


def _changed_parts(old: Any, new: Any) -> set[Path]:
    """A text in which several words have changed is another text, such as a note of the error."""
    paths = [path for path in differing(old, new) if Step.KEYS not in path]
    texts = Counter(without_words(path) for path in paths if path and isinstance(path[-1], Word))
    return {path if texts[without_words(path)] == 1 else without_words(path) for path in paths}


def _is_an_egg(change: _Change) -> bool:
    assert change.refused.move is not None
    return isinstance(change.new, str) and change.new in (*CARD_WORDS, change.refused.move.egg)


class _Lesson(NamedTuple):
    view: Any
    move: Move
    facts: dict[Hashable, str] | None  # None between rounds, when a view may show what is stale


def _lessons(game: Script, views: Sequence[Any]) -> Iterator[_Lesson]:
    """Some engines leave the last proposal standing, or show who has agreed to it."""
    past: dict[str, Any] = dict.fromkeys(("in this round", "in this game"))
    agreed: list[int | None] = []
    for step, view in zip(game.steps, views, strict=True):
        if (move := step.move) is None:
            continue
        if move.kind == "propose":
            past = dict.fromkeys(past, move.egg)
        elif move.kind == "deal":
            past["in this round"] = None
        agreed = [] if step.draws else [*agreed, move.seat] if move.kind == "agree" else agreed
        if view is not None:
            fields = {**view_of(step.after, game.opening.rules, _SEAT), **past, "agreed": agreed}
            yield _Lesson(view, move, dict(_facts(fields)) if is_in_a_round(step.after) else None)


def _facts(fields: dict[str, Any]) -> Iterator[tuple[Hashable, str]]:
    """Each field whole, and what it says of each seat."""
    for name, value in fields.items():
        yield name, repr(value)
        if isinstance(value, list):
            for seat, of_seat in enumerate(value[: len(fields["scores"])]):
                yield (name, seat), repr(of_seat)


def _values_of_a_fact(path: Path, lessons: Sequence[_Lesson]) -> set[str]:
    """Those that this part takes, if it tracks a fact."""
    guesses = [
        (each.move.egg, repr(part_at(each.view, path)))
        for each in lessons
        if each.move.kind == "guess"
    ]
    if _is_a_function(guesses):
        return set()  # it repeats the last request, which at a table of two looks like a proposal
    rows = [(each.facts, repr(part_at(each.view, path))) for each in lessons if each.facts]
    for name in {name for facts, _ in rows for name in facts}:
        if _is_a_function([(facts.get(name), value) for facts, value in rows]):
            return {value for _, value in rows}
    return set()


def _is_a_function(pairs: Sequence[tuple[Hashable, str]]) -> bool:
    """And not by chance: the arguments recur, and the value keeps changing."""
    arguments = len(dict(pairs))
    if arguments != len(set(pairs)) or 4 * arguments > len(pairs):
        return False
    changes = sum(one != other for (_, one), (_, other) in pairwise(pairs))
    return changes >= _FEWEST_CHANGES + len({value for _, value in pairs})


def _finding(path: Path, change: _Change) -> Finding:
    message = (
        f"{name_of(change.refused)} is refused and must change nothing, but"
        f" {name_of_part(f'views[{_SEAT}]', path)} went from {quote(change.old)} to"
        f" {quote(change.new)}. In games with no refusal, that part follows the state of the game"
    )
    fault = Fault(
        change.refused.clauses[0], message, frozenset({REFUSAL_TOPIC}), change.old, change.new
    )
    return Finding(fault, [change.game.script()], needs_whole_run=True)
