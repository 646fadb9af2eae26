"""After a refusal, a view must say the same of the game as before.

It need not be the same: a counter, a clock or a note of the error may change. Views have no schema,
so which parts speak of the game is learned from games with no refusals. There such a part *tracks*
a fact of the model, such as the proposal or a score: it changes often, and is a function of that
fact. A refusal is at fault if it gives such a part the value for another state of the game, or
puts the refused egg there. So is one that enters a history just as an accepted move does, with no
note of the error anywhere.

One seat's views stand for all, since in time it plays every role.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from zadan.game.move import Move
from zadan.game.views import view_of
from zadan.game.words import CARD_WORDS
from zadan.oracle.judge import REFUSAL_TOPIC, Fault, Finding, name_of
from zadan.oracle.leaks.parts import (
    Path,
    Step,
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
_FEWEST_CHANGES = 12  # of a part that tracks a fact
_REFUSALS_A_KIND = 40  # that change the view: more would show nothing new
_MOST_PARTS, _MOST_VALUES = 200, 16


class _Change(NamedTuple):
    game: GameLog  # as far as the view that shows it
    refused: Exchange
    old: Any
    new: Any
    is_alone: bool  # nothing else has changed but numbers


class _Lesson(NamedTuple):
    """A view after an accepted move."""

    view: Any
    move: Move
    facts: dict[Hashable, str] | None  # None between rounds, when a view may show what is stale


class RefusalWatch:
    def __init__(self) -> None:
        self._clean_games: list[tuple[Script, list[Any]]] = []  # each with its views
        self._looked_at: Counter[Hashable] = Counter()
        # For each part, and each value that a refusal has given it, the shortest game.
        self._changes: dict[Path, dict[str, _Change]] = defaultdict(dict)

    def learn_from(self, game: Observed) -> None:
        """It must have no refusals."""
        if sum(len(views) for _, views in self._clean_games) < _VIEWS_TO_LEARN_FROM:
            self._clean_games.append((game.script, [view_in(each, _SEAT) for each in game.answers]))

    def watch(self, game: Observed) -> None:
        """Each view after a refusal is set against the one after the last accepted move."""
        accepted = last = unseen = None
        for at, (step, answer) in enumerate(zip(game.script.steps, game.answers, strict=True)):
            view = view_in(answer, _SEAT)
            if step.outcome != "refused":
                accepted, last, unseen = view, view, None
            elif view is None:
                unseen = unseen or step  # junk may get a bare error, so its effect shows later
            else:
                assert step.move is not None
                kind = step.clauses, step.move.kind, step.move.seat == _SEAT, unseen is None
                if view != last and accepted and self._looked_at[kind] < _REFUSALS_A_KIND:
                    self._looked_at[kind] += 1
                    self._note(game.script.cut(at + 1).log(), unseen or step, accepted, last, view)
                last, unseen = view, None

    def finding(self) -> Finding | None:
        if not self._changes:
            return None
        lessons = [lesson for game in self._clean_games for lesson in _lessons(*game)]
        faults = [
            (path, change)
            for path, changes in self._changes.items()
            for change in _faults_among(changes.values(), path, lessons)
        ]
        return _finding(*min(faults, key=lambda each: len(each[1].game.moves))) if faults else None

    def _note(self, game: GameLog, refused: Exchange, old: Any, last: Any, new: Any) -> None:
        values = {path: part_at(new, path) for path in _changed_parts(old, new)}
        is_alone = sum(not isinstance(value, int | float) for value in values.values()) <= 1
        for path, value in values.items():
            has_room = path in self._changes or len(self._changes) < _MOST_PARTS
            if not has_room or value == part_at(last, path):  # then an earlier refusal did it
                continue
            changes = self._changes[path]
            known = changes.get(repr(value))
            if len(game.moves) < len(known.game.moves) if known else len(changes) < _MOST_VALUES:
                changes[repr(value)] = _Change(game, refused, part_at(old, path), value, is_alone)


def _changed_parts(old: Any, new: Any) -> Iterator[Path]:
    """A text in which several words have changed is another text, such as a note of the error."""
    words_by_part = defaultdict(list)
    for path in differing(old, new):
        if Step.KEYS not in path:
            words_by_part[without_words(path)].append(path)
    return (words[0] if len(words) == 1 else part for part, words in words_by_part.items())


def _faults_among(
    changes: Collection[_Change], path: Path, lessons: Sequence[_Lesson]
) -> Iterator[_Change]:
    parts = [part_at(lesson.view, path) for lesson in lessons]
    if entered := [change for change in changes if _adds_an_entry(change)]:
        entries = {repr(part[-1]) for part in parts if part and isinstance(part, list)}
        if len(entries) >= _FEWEST_CHANGES:  # or else they say little of a move
            yield from (change for change in entered if repr(change.new[-1]) in entries)
    values = [*map(repr, parts)]
    if not _tracks_a_fact(values, lessons):
        return
    kept = Counter(value for value, after in pairwise(values) if value == after)
    for change in changes:
        assert change.refused.move is not None
        eggs = (*CARD_WORDS, change.refused.move.egg)
        says_something = repr(change.new) in values or (change.new and change.new in eggs)
        # News such as "a round has begun" is sent once, and is gone after any request.
        was_news = not change.new and kept[repr(change.old)] < _FEWEST_CHANGES
        if says_something and not was_news:
            yield change


def _adds_an_entry(change: _Change) -> bool:
    return change.is_alone and isinstance(change.new, list) and change.new[:-1] == change.old


def _tracks_a_fact(values: Sequence[str], lessons: Sequence[_Lesson]) -> bool:
    rows = list(zip(lessons, values, strict=True))
    guesses = [(each.move.egg, value) for each, value in rows if each.move.kind == "guess"]
    if _is_a_function(guesses):
        return False  # it repeats the last request, which at a table of two looks like a proposal
    in_rounds = [(each.facts, value) for each, value in rows if each.facts]
    names = max((facts for facts, _ in in_rounds), key=len, default=())
    return any(
        _is_a_function((facts.get(name), value) for facts, value in in_rounds) for name in names
    )


def _is_a_function(pairs: Iterable[tuple[Hashable, str]]) -> bool:
    """And not by chance: the arguments recur, and the value keeps changing."""
    function: dict[Hashable, str] = {}
    values = []
    for argument, value in pairs:
        if function.setdefault(argument, value) != value:
            return False
        values.append(value)
    changes = sum(one != other for one, other in pairwise(values))
    return 4 * len(function) <= len(values) and changes >= _FEWEST_CHANGES + len(set(values))


def _lessons(game: Script, views: Sequence[Any]) -> Iterator[_Lesson]:
    """Some engines leave the last proposal standing, or show who has agreed to it."""
    past: dict[str, Any] = {"last in the round": None, "last in the game": None, "agreed": []}
    for step, view in zip(game.steps, views, strict=True):
        if (move := step.move) is None:
            continue
        if move.kind == "deal":
            past["last in the round"] = None
        elif move.kind == "propose":
            past["last in the round"] = past["last in the game"] = move.egg
        elif move.kind == "agree":
            past["agreed"] = [*past["agreed"], move.seat]
        if step.draws:
            past["agreed"] = []
        if view is not None:
            fields = {**view_of(step.after, game.opening.rules, _SEAT), **past}
            facts = dict(_facts(fields, game.opening.players))
            yield _Lesson(view, move, facts if is_in_a_round(step.after) else None)


def _facts(fields: dict[str, Any], players: int) -> Iterator[tuple[Hashable, str]]:
    """Each field whole, and its entry for each seat."""
    for name, value in fields.items():
        yield name, repr(value)
        if isinstance(value, list) and len(value) == players:
            yield from (((name, seat), repr(entry)) for seat, entry in enumerate(value))


def _finding(path: Path, change: _Change) -> Finding:
    game, refused, old, new, _ = change
    how = f"went from {quote(old)} to {quote(new)}"
    if _adds_an_entry(change):
        how = f"gained the entry {quote(new[-1], 100)}"
    message = (
        f"{name_of(refused)} is refused and must change nothing, but"
        f" {name_of_part(f'views[{_SEAT}]', path)} {how}\n"
        "In games with no refusal, that part follows the state of the game"
    )
    fault = Fault(refused.clauses[0], message, frozenset({REFUSAL_TOPIC}), old, new)
    return Finding(fault, [game.script()], needs_whole_run=True)
