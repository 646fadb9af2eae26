"""What is known of a pile before each draw, and what a faulty shuffle would deal next."""

from collections import OrderedDict
from collections.abc import Sequence

from zadan.rules.pieces import KINDS, UNLUCKY

PILES_REMEMBERED = 50_000
_PREFIXES = (0, 4, 8, 12, 16)  # the lengths at which a pile is looked for among earlier ones


class DrawnPile:
    """One shuffle's cards, as far as they have been drawn."""

    def __init__(self, size: int, previous: bytes, discards: Sequence[list[int]] | None) -> None:
        self.size = size
        self.drawn = bytearray()
        self.previous = previous  # the pile before this one, as it was drawn
        self.is_first = discards is None
        # The used cards that made it, by round: oldest first, and newest first. Servers differ in
        # the order in which they put one round's cards away.
        self.discards = [
            [[kind for kind in range(KINDS) for _ in range(counts[kind])] for counts in order]
            for order in (discards or (), (discards or ())[::-1])
        ]
        self.round_sizes = [[len(cards) for cards in order] for order in self.discards]
        self.look_alike, self.matched = bytearray(), 0  # an earlier pile with the same start

    def draw(self, card: int) -> None:
        self.drawn.append(card)
        if card == UNLUCKY:  # it is never a used card
            return
        for rounds, sizes in zip(self.discards, self.round_sizes, strict=True):
            if rounds and card in rounds[0]:
                rounds[0].remove(card)
            if sizes:
                sizes[0] -= 1
                if sizes[0] == 0:
                    del rounds[0], sizes[0]

    def sequel(self, backwards: bool) -> bytes:
        """The card that followed the last three in the previous pile, if they were there."""
        previous = self.previous[::-1] if backwards else self.previous
        place = previous.find(self.drawn[-3:]) if len(self.drawn) >= 3 else -1
        return previous[place + 3 : place + 4] if place >= 0 else b""


class PileIndex:
    """The latest piles, by their first cards."""

    def __init__(self) -> None:
        self._by_start: OrderedDict[tuple[bool, bytes], bytearray] = OrderedDict()

    def match(self, pile: DrawnPile) -> None:
        """Call it before each draw."""
        if len(pile.drawn) not in _PREFIXES:
            return
        key = pile.is_first, bytes(pile.drawn)
        if (earlier := self._by_start.pop(key, None)) is not None:
            pile.look_alike, pile.matched = earlier, len(pile.drawn)
        self._by_start[key] = pile.drawn
        if len(self._by_start) > PILES_REMEMBERED * len(_PREFIXES):
            self._by_start.popitem(last=False)
