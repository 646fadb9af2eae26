"""A game as the reader steps through it: a line of words for each step, and a table or two.

A `Story` is all that `templates/stepper.html` needs. Each step has a `Frame`, which is what the
drawn table shows. The template draws the last frame, and `stepper.js` redraws it from the others.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from zadan.catalog import Text
from zadan.game.lines import Record
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.table import Played, Table, stacked_dealer
from zadan.game.views import used_cards_shown
from zadan.game.words import CARDS
from zadan.records.account import Teller, tell
from zadan.records.compare import compared_fields
from zadan.records.replay import replay_record
from zadan.report.prose import card_name, cards_in_words, listed, say
from zadan.rules.pieces import (
    DEALING,
    HIDDEN,
    NO_CARD,
    NOBODY,
    OVER,
    RAINBOW,
    RESPONDING,
    STUCK,
    UNLUCKY,
)
from zadan.rules.state import State

_GUESSES = {"guess-right": "right", "guess-out": "out"}
_UNBROKEN = (NO_CARD, HIDDEN, RAINBOW)
_LABEL_WIDTH = 5.2  # in em: that of `.seat .name` in table.css


class DrawnSeat(NamedTuple):
    egg: str  # a card, "no-egg" or "unnoted"
    score: int | str  # "?" if unnoted cards leave it open
    gain: str  # "+2", "−1" or ""
    says: str  # a `says-` key of spec/report/table.toml, or ""
    marks: str  # class names


class Frame(NamedTuple):
    seats: tuple[DrawnSeat, ...]
    proposal: str
    pile: int
    marks: str


def frames_of(start: State, moves: Sequence[Played]) -> Iterator[Frame]:
    """One frame for `start`, and one for each move."""
    yield _frame(start, start, {}, ())
    said: dict[int, str] = {}
    for move, _, clauses, before, after in moves:
        if move.kind in ("deal", "swap"):
            said = {}
        if move.seat is not None:
            outcomes = (word for clause, word in _GUESSES.items() if clause in clauses)
            said[move.seat] = next(outcomes, move.kind)
        said |= {seat: "out" for seat, is_out in enumerate(after.out) if is_out}
        # At a round's end the rules clear the table, but the reader wants to see what was paid.
        # So too if an unknown card leaves it open whether the round has ended.
        is_cleared = move.kind in ("agree", "guess") and after.phase in (DEALING, OVER, HIDDEN)
        yield _frame(before, after, said, clauses, before if is_cleared else after)


def _frame(
    before: State,
    after: State,
    said: dict[int, str],
    clauses: Collection[str],
    cards: State | None = None,
) -> Frame:
    cards = cards or after
    seats = []
    for seat, score in enumerate(after.scores):
        egg = NO_CARD if said.get(seat) == "out" else cards.eggs[seat]
        gain = 0 if HIDDEN in (score, before.scores[seat]) else score - before.scores[seat]
        is_beaten = "guess-right" in clauses and said.get(seat) != "right"
        marks = {
            "hammer": after.hammer == seat,
            "unlucky": after.unlucky == seat,
            "face-down": cards.face_down[seat] != NO_CARD,
            "smashed": egg not in _UNBROKEN
            and (is_beaten or ("smash" in clauses and egg == cards.proposal)),
        }
        change = f"{gain:+}".replace("-", "−") if gain else ""
        says = _says(before, after, seat, said)
        seats.append(
            DrawnSeat(_card(egg), "?" if score == HIDDEN else score, change, says, _classes(marks))
        )
    marks = {
        "overtime": after.overtime and after.phase != OVER,
        "stuck": after.phase == STUCK,
        "only-unlucky": _has_only_the_unlucky_egg(after),
    }
    return Frame(tuple(seats), _card(cards.proposal), sum(after.pile), _classes(marks))


def _has_only_the_unlucky_egg(state: State) -> bool:
    """Then a game that is stuck for want of a card still has one in its pile."""
    return state.phase == STUCK and sum(state.pile) == state.pile[UNLUCKY] > 0


def _says(before: State, after: State, seat: int, said: dict[int, str]) -> str:
    if after.winners[seat]:
        return "winner"
    if after.tied[seat] and not before.overtime:
        return "tied"
    return "turn" if after.phase == RESPONDING and after.turn == seat else said.get(seat, "")


def _card(card: int) -> str:
    return {NO_CARD: "no-egg", HIDDEN: "unnoted"}.get(card) or CARDS[card]


def _classes(marks: dict[str, bool]) -> str:
    return " ".join(mark for mark, is_set in marks.items() if is_set)


def with_differences(frame: Frame, other: Frame) -> Frame:
    """Marks each seat, and the pile, that is not as in the other frame."""
    seats = tuple(
        ours if ours == theirs else ours._replace(marks=f"{ours.marks} differs".strip())
        for ours, theirs in zip(frame.seats, other.seats, strict=True)
    )
    marks = frame.marks if frame.pile == other.pile else f"{frame.marks} pile-differs".strip()
    return frame._replace(seats=seats, marks=marks)


def with_badge(frame: Frame, marked: Collection[int], says: str) -> Frame:
    """The table as a refusal or a fault leaves it: unchanged, with the seats concerned marked."""
    seats = tuple(
        each._replace(gain="", says=says if number in marked else each.says)
        for number, each in enumerate(frame.seats)
    )
    return frame._replace(seats=seats)


class Side(NamedTuple):
    """The table under one set of rules."""

    frames: list[Frame]  # one for each step
    # Where there are two sides, how this one ends: each sentence, and whether it is its alone.
    ending: Sequence[tuple[Text, bool]] = ()


class Story(NamedTuple):
    steps: list[list[Text]]  # the sentences of each step, from the opening on
    sides: list[Side]
    names: Sequence[str] = ()
    lines: Sequence[int] = ()  # of a file, by which the steps are numbered. Otherwise from 0.

    @property
    def labels(self) -> list[str]:
        """What the seats show of the names. The style sheet cuts each to fit, and no two alike."""
        labels = [_telling_part(name, self.names) for name in self.names]
        if any(_look_alikes(label, labels) for label in labels):
            return [f"{seat} {name}" for seat, name in enumerate(self.names)]
        return labels


def story_of_record(record: Record) -> Story:
    opening, moves = replay_record(record)[:2]
    frames = list(frames_of(opening.state(), moves))
    return Story([[opening_told(opening)], *map(told, moves)], [Side(frames)])


def story_of_witness(record: Record, profiles: Sequence[Profile]) -> Story:
    """The record under each of two profiles, which part on its last move."""
    opening, moves = replay_record(record)[:2]
    *shared, last = moves
    tables = [Table(replace(opening, profile=profile)) for profile in profiles]
    frames, ends = [], []
    for table in tables:
        played = [table.play(each.move, each.draws) for each in shared]
        # The two need not draw as many cards, or have the same ones to draw.
        ends.append(table.play(last.move, stacked_dealer(last.draws)))
        frames.append(list(frames_of(table.opening.state(), [*played, ends[-1]])))

    states = [dict(table.snapshot()) for table in tables]
    endings = [[*told(ends[n]), *_unsaid(ends[n], states[n], states[1 - n])] for n in (0, 1)]
    if "used_shown" in record[-1].get("state", {}):
        for ending, table in zip(endings, tables, strict=True):
            shown = used_cards_shown(table.state, table.rules)
            key = "table.used-shown" if shown else "table.none-shown"
            ending.append(say(key, cards=cards_in_words(shown)))
    if endings[0][0] == endings[1][0]:
        action, endings = endings[0][0], [sentences[1:] for sentences in endings]
    else:
        action = _shared_part(ends)
    sides = [
        Side(
            [*frames[n][:-1], with_differences(frames[n][-1], frames[1 - n][-1])],
            [(sentence, sentence not in endings[1 - n]) for sentence in endings[n]],
        )
        for n in (0, 1)
    ]
    return Story([[opening_told(opening)], *map(told, shared), [action]], sides)


def opening_told(opening: Opening, names: Sequence[str] = ()) -> Text:
    return say(
        "table.opening-scores" if any(opening.scores or ()) else "table.opening",
        players=opening.players,
        first=Text(*(Teller(each, names).who(opening.first) for each in ("en", "zh"))),
        scores=listed(opening.scores or ()),
    )


def told(played: Played, names: Sequence[str] = ()) -> list[Text]:
    sentences = list(map(Text, tell(played, "en", names), tell(played, "zh", names)))
    if "draw" in played.clauses and _has_only_the_unlucky_egg(played.after):
        sentences.append(say("table.only-unlucky"))
    return sentences


def _shared_part(ends: Sequence[Played]) -> Text:
    """What can be said of a move that the two sides tell differently."""
    move = ends[0].move
    if move.seat is not None and move.egg:
        return say("table.guesses", seat=move.seat, egg=card_name(move.egg))
    fewer, more = sorted((each.draws for each in ends), key=len)
    if more and more[: len(fewer)] == fewer:
        return say("table.cards-drawn", cards=listed(map(card_name, more)))
    return say("table.cards-needed")


def _unsaid(played: Played, ours: dict[str, Any], theirs: dict[str, Any]) -> Iterator[Text]:
    """The differences that the account of a move would not mention."""
    after = played.after
    compared = set(compared_fields(ours["phase"])).intersection(compared_fields(theirs["phase"]))
    fields = {field for field in compared if ours[field] != theirs[field]}
    if "phase" in fields and after.phase not in (OVER, STUCK):
        yield say("table.goes-on")
    if "unlucky" in played.draws and after.unlucky != NOBODY:
        yield say("table.unlucky-lies", seat=after.unlucky)
    elif "unlucky" in played.draws and UNLUCKY in after.eggs:
        yield say("table.unlucky-worn", seat=after.eggs.index(UNLUCKY))
    if "legal" in fields:
        kinds = dict.fromkeys(choice.split()[0] for choice in ours["legal"])
        yield say(f"table.may-{'-'.join(kinds)}", seat=after.turn)
        if "guess unlucky" in ours["legal"]:
            yield say("table.may-guess-unlucky")
    if "pile" in fields and sum(after.pile) == sum(theirs["pile"].values()):
        yield say("table.pile-cards", cards=cards_in_words(ours["pile"]))
    elif "pile" in fields:
        yield say("table.pile-size", count=sum(after.pile))


def _telling_part(name: str, names: Sequence[str]) -> str:
    """`A…Smith`, if `Alexander Smith` would be cut to the same label as `Alexander Stone`."""
    if not (others := _look_alikes(name, names)):
        return name
    start = max(at for at in range(len(name) + 1) for other in others if other[:at] == name[:at])
    word = name.rfind(" ", 0, start) + 1
    starts = range(max(word, 1), start)
    earlier = (at for at in starts if _fits(f"{name[0]}…{name[at : start + 1]}…"))
    return f"{name[0]}…{name[next(earlier, start) :]}"


def _look_alikes(label: str, labels: Sequence[str]) -> list[str]:
    others = list(labels)
    others.remove(label)
    return [other for other in others if _visible(other) == _visible(label)]


def _visible(label: str) -> str:
    if _fits(label):
        return label
    return max((label[:end] for end in range(len(label)) if _fits(label[:end] + "…")), key=len)


def _fits(label: str) -> bool:
    """By a generous guess at the width of each character in bold, whatever the font."""

    def width(character: str) -> float:
        is_wide = east_asian_width(character) in ("W", "F") or character in "MWmw@%…"
        return 1 if is_wide else 0.75 if character.isupper() else 0.62

    return sum(map(width, label)) <= _LABEL_WIDTH
