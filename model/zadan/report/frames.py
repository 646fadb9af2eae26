"""What the drawn table shows after each move. The template draws one frame, the script the rest."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from zadan.game.table import Played
from zadan.game.words import CARDS
from zadan.rules.pieces import DEALING, HIDDEN, NO_CARD, OVER, RAINBOW, RESPONDING, STUCK
from zadan.rules.state import State

_GUESSES = {"guess-right": "right", "guess-out": "out"}
_UNBROKEN = (NO_CARD, HIDDEN, RAINBOW)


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
        is_cleared = move.kind in ("agree", "guess") and after.phase in (DEALING, OVER)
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
    marks = {"overtime": after.overtime and after.phase != OVER, "stuck": after.phase == STUCK}
    return Frame(tuple(seats), _card(cards.proposal), sum(after.pile), _classes(marks))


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
