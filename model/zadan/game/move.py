"""A move, as a player would say it."""

from dataclasses import dataclass
from functools import lru_cache

from zadan.errors import InputError
from zadan.game.words import CARDS, MOVES, read_card, read_move_kind
from zadan.rules.pieces import DEAL, GUESS, NO_CARD, NOBODY, PROPOSE
from zadan.text.values import whole_number

_NUMBERS = {None: NO_CARD} | {word: at for words in (MOVES, CARDS) for at, word in enumerate(words)}


@dataclass(frozen=True, slots=True)
class Move:
    """`Move("deal")`, `Move("agree", 2)`, `Move("guess", 0, "duck")`. It need not be legal."""

    kind: str
    seat: int | None = None
    egg: str | None = None

    def __post_init__(self) -> None:
        kind = read_move_kind(self.kind)
        if (self.seat is None) != (kind == "deal"):
            need = "has no seat" if kind == "deal" else "needs the number of the seat that moves"
            raise InputError(f'"{kind}" {need}')
        if (self.egg is None) == (kind in ("propose", "guess")):
            raise InputError(f'"{kind}" {"needs an egg" if self.egg is None else "names no egg"}')
        object.__setattr__(self, "kind", kind)
        if self.seat is not None:
            object.__setattr__(self, "seat", whole_number(self.seat, "a seat"))
        if self.egg is not None:
            object.__setattr__(self, "egg", read_card(self.egg))

    def __str__(self) -> str:
        return " ".join(str(part) for part in (self.seat, self.kind, self.egg) if part is not None)


move_of = lru_cache(1024)(Move)  # making one checks its spelling


def choice_of(move: Move) -> str:
    """The move as the state's `legal` lists it: `guess duck`."""
    return move.kind if move.egg is None else f"{move.kind} {move.egg}"


def from_step(move: int, seat: int, card: int) -> Move:
    egg = CARDS[card] if move in (PROPOSE, GUESS) else None
    return move_of(MOVES[move], None if move == DEAL else seat, egg)


def to_step(move: Move) -> tuple[int, int, int]:
    """The `move`, `seat` and `card` that the rules take."""
    seat = NOBODY if move.seat is None else move.seat
    return _NUMBERS[move.kind], seat, _NUMBERS[move.egg]
