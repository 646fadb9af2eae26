"""Testing recorded draws against a fair shuffle. The model knows the odds of each.

Each `_Suspicion` sorts the draws into the cells of a table, by what was known before they were
made. A cell has `observed` draws, and the odds that it was given add up to `expected`. Fix a
factor f for each cell, and let

    M = the product over the cells of f ** observed * exp((1 - f) * expected).

One fair draw multiplies M by a number whose mean is s * exp(1 - s), where s is the sum of odds
times factor over its cells. That is at most 1, whatever the players did before. So M is a
supermartingale that starts at 1, and so is any average of such products: over the factors, and over
the tables. That average is an e-value. By Ville's inequality the chance that it ever reaches 1 / p
is at most p, so one bound covers all the tests, and looking again as a log grows.

The argument needs each draw once, and logs overlap. So a game whose moves and cards were all logged
before is left out (`_Transcript`). Short games are also alike by chance, and to leave those out
would itself be a bias. So the e-value is the lesser of two: with the copies, and without them.
"""

from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from math import exp, lgamma, log
from operator import add, sub
from typing import Any, NamedTuple

from zadan.game.move import to_step
from zadan.game.opening import Opening
from zadan.game.table import Played, advance
from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.rules.pieces import KINDS, UNLUCKY
from zadan.rules.state import State

FALSE_ALARMS = 1e-6  # the most often that a fair shuffle is called biased
FEWEST_DRAWS = 500  # about ten piles. With fewer, a pass says next to nothing.
GAMES_FOR_A_SLIGHT_BIAS = 2_000
MOST_LOGGINGS = 5  # of one game. More are no overlap, but a fixed deck in the hands of fixed bots.
PILES_REMEMBERED = 50_000

_PREFIXES = (0, 4, 8, 12, 16)  # the lengths at which a pile is looked for among earlier ones
_REMEMBERED = PILES_REMEMBERED * len(_PREFIXES)
_SHOWN = 3
_COPIES_NAMED = 100


class Bias(NamedTuple):
    """A fault, and the count that shows it best."""

    id: str
    fault: str
    figure: str
    observed: int
    out_of: int
    expected: float

    @property
    def message(self) -> str:
        return (
            f"{self.fault}: {self.figure} in {self.observed:,} of {self.out_of:,} draws,"
            f" where a fair shuffle gives about {self.expected:,.1f}."
        )


@dataclass(frozen=True)
class Fairness:
    p: float  # a fair shuffle gives a `p` this small at most this often
    draws: int
    games: int
    games_cut_short: int  # by a card that nobody noted
    biases: tuple[Bias, ...]
    repeated: int = 0  # games that were left out, as copies
    copies: tuple[tuple[str, str], ...] = ()  # the first of them, each with its original

    @property
    def biased(self) -> bool:
        return self.p <= FALSE_ALARMS

    @property
    def too_few_draws(self) -> bool:
        return not self.biased and self.draws < FEWEST_DRAWS

    @property
    def p_in_words(self) -> str:
        return f"p = {self.p:.2g}" if self.p > 1e-300 else "p < 1e-300"

    def to_json(self) -> dict[str, Any]:
        keys = "biased", "p", "draws", "games", "games_cut_short", "too_few_draws", "repeated"
        biases = [{"id": each.id, "message": each.message} for each in self.biases]
        copies = [{"game": game, "same_as": original} for game, original in self.copies]
        return {key: getattr(self, key) for key in keys} | {"biases": biases, "copies": copies}

    def lines(self) -> list[str]:
        games = f"{self.games:,} game{'' if self.games == 1 else 's'}"
        scope = f"{self.draws:,} draw{'' if self.draws == 1 else 's'} of {games}"
        if self.biased:
            lines = [f"The shuffle is biased, by {scope} ({self.p_in_words})."]
            lines += [f"  {each.message}" for each in self.biases[:_SHOWN]]
        elif self.too_few_draws:
            lines = [f"Too few draws to tell whether the shuffle is fair: {scope}."]
            lines.append("  A gross fault shows within 100 games.")
        else:
            lines = [f"No bias of the shuffle shows in {scope} ({self.p_in_words})."]
            if self.games < GAMES_FOR_A_SLIGHT_BIAS:
                lines.append(f"  A slight one can take {GAMES_FOR_A_SLIGHT_BIAS:,} games to show.")
        if not self.biased:
            lines.append("  A pass does not show that the generator is unpredictable.")
        if self.games_cut_short:
            lines.append(f"  Games tested only up to an unnoted card: {self.games_cut_short:,}.")
        if self.repeated:
            lines.append(f"  Games left out, as the same was logged twice: {self.repeated:,}.")
            lines += [f"    {game} repeats {original}" for game, original in self.copies[:_SHOWN]]
        return lines


# Following games draw by draw, and counting what came against what the pile made likely.


class ShuffleAudit:
    """Games may be interleaved. Its memory is bounded, however many there are.

    With `may_overlap` the games come from logs, which may hold the same one more than once.
    """

    def __init__(self, *, may_overlap: bool = False) -> None:
        self._started = self._cut_short = self._repeated = 0
        self._copies: dict[str, str] = {}
        self._index = _PileIndex()
        self._latest = bytearray()  # the pile that was last drawn from, in any game
        self._transcripts: OrderedDict[tuple[Opening, bytes], _Transcript] = OrderedDict()
        self._all = _Tables()
        self._once = _Tables() if may_overlap else self._all

    @property
    def draws(self) -> int:
        return self._once.draws

    def watch(self, opening: Opening, name: str = "") -> "DrawWatch":
        return DrawWatch(self, opening, name)

    def verdict(self) -> Fairness:
        logs = {each: each.evidence() for each in self._once.tallies}
        evidence = _log_mean([*logs.values()])
        if self._repeated:
            evidence = min(evidence, _log_mean([each.evidence() for each in self._all.tallies]))
        p = exp(-max(evidence, 0))
        # Those that would be enough alone, as one is if their mean is. Of a kind, the strongest.
        strong = sorted(
            (each for each in logs if logs[each] >= -log(FALSE_ALARMS)), key=logs.__getitem__
        )
        by_id = {each.suspicion.id: each for each in strong}
        shown = sorted(by_id.values(), key=self._once.tallies.index) if p <= FALSE_ALARMS else ()
        return Fairness(
            p,
            self.draws,
            self._started - self._repeated,
            self._cut_short,
            tuple(each.worst() for each in shown),
            self._repeated,
            tuple(self._copies.items()),
        )


class _Draw(NamedTuple):
    forecasts: list["_Forecast"]  # by suspicion
    odds: list[float]  # by kind
    card: int


@dataclass(slots=True)
class _Logging:
    """One appearance of a game in the logs."""

    name: str
    left_out: list[_Draw] = field(default_factory=list)


@dataclass(slots=True)
class _Transcript:
    """The moves and cards of a game, shared by every logging that has not yet departed from them.

    Only the draws of the `leader`, which has got furthest, are counted. One that departs is another
    game, played with the same cards, and its draws are counted after all. The transcripts form a
    trie: each is filed under its moves up to the first that set it apart.
    """

    moves: bytearray
    leader: _Logging
    loggings: int = 0


class DrawWatch:
    """One game of an audit. Where logs may overlap, it must see every move."""

    def __init__(self, audit: ShuffleAudit, opening: Opening, name: str) -> None:
        self._audit, self._opening, self._logging = audit, opening, _Logging(name)
        self._pile: _DrawnPile | None = None
        self._discards: list[list[int]] = []  # since the last shuffle: counts by kind, by round
        self._transcript: _Transcript | None = None
        self._length = 0  # of its own part of the transcript
        self._is_excused = self._is_lost = False

    def lose_track(self) -> None:
        """After a card that nobody noted, the odds are unknown."""
        self._audit._cut_short += not self._is_lost
        self._is_lost = True

    def see(self, played: Played) -> None:
        if any(card not in CARDS for card in played.draws):
            self.lose_track()
        if self._is_lost:
            return
        if self._audit._once is not self._audit._all:
            move, _, egg = to_step(played.move)
            self._follow(bytes([move * (KINDS + 1) + egg + 1, *map(CARDS.index, played.draws)]))
        if not played.draws:
            return
        if played.move.kind == "deal":
            self._note_discards(played.before.used)
        cards, after = map(CARDS.index, played.draws), clone(played.before)
        advance(after, self._opening.rules, played.move, lambda now: self._draw(now, next(cards)))
        self._pile_of(after)

    def _follow(self, move: bytes) -> None:
        transcript, start = self._transcript, self._length
        self._length += len(move)
        if transcript and start == len(transcript.moves):
            transcript.moves += move
            self._take_the_lead(transcript)
        elif transcript is None:
            self._join(move)
        elif not transcript.moves.startswith(move, start):
            transcript.loggings -= 1
            self._join(bytes(transcript.moves[:start]) + move)

    def _take_the_lead(self, transcript: _Transcript) -> None:
        """The logging that was ahead is now the copy, and may well have been cut short."""
        ours, theirs, copies = self._logging, transcript.leader, self._audit._copies
        if ours.left_out:
            theirs.left_out, ours.left_out = ours.left_out, []
            if copies.pop(ours.name, None) is not None:
                copies[theirs.name] = ours.name
        transcript.leader = ours

    def _join(self, moves: bytes) -> None:
        audit, ours = self._audit, self._logging
        key = self._opening, moves
        transcript = audit._transcripts.pop(key, None) or _Transcript(bytearray(moves), ours)
        self._transcript = audit._transcripts[key] = transcript
        if len(audit._transcripts) > _REMEMBERED:
            audit._transcripts.popitem(last=False)
        transcript.loggings += 1
        self._is_excused = transcript.loggings <= MOST_LOGGINGS
        if ours.left_out and not self._is_copy():
            audit._repeated -= 1
            audit._copies.pop(ours.name, None)
            while ours.left_out:
                audit._once.count(ours.left_out.pop())
        elif ours.name in audit._copies:
            audit._copies[ours.name] = transcript.leader.name

    def _is_copy(self) -> bool:
        transcript = self._transcript
        return bool(transcript and self._is_excused and transcript.leader is not self._logging)

    def _draw(self, state: State, card: int) -> int:
        audit, pile, size = self._audit, self._pile_of(state), sum(state.pile)
        audit._index.match(pile)
        forecasts = [each.forecast(pile, state.turn) for each in _SUSPICIONS]
        draw = _Draw(forecasts, [count / size for count in state.pile], card)
        audit._all.count(draw)
        if self._is_copy():
            self._leave_out(draw)
        elif audit._once is not audit._all:
            audit._once.count(draw)
        pile.draw(card)
        audit._latest = pile.drawn
        return card

    def _leave_out(self, draw: _Draw) -> None:
        audit, ours = self._audit, self._logging
        assert self._transcript
        if not ours.left_out:
            audit._repeated += 1
            if len(audit._copies) < _COPIES_NAMED:
                audit._copies[ours.name] = self._transcript.leader.name
        ours.left_out.append(draw)

    def _pile_of(self, state: State) -> "_DrawnPile":
        """A pile that has other cards than were left in it has been reshuffled."""
        size, last = sum(state.pile), self._pile
        if last is None:
            self._audit._started += 1
            self._pile = _DrawnPile(size, bytes(self._audit._latest), None)
        elif size != last.size - len(last.drawn):
            self._note_discards(state.pile)
            self._pile, self._discards = _DrawnPile(size, bytes(last.drawn), self._discards), []
        assert self._pile
        return self._pile

    def _note_discards(self, counts: list[int]) -> None:
        new = [0 if kind == UNLUCKY else count for kind, count in enumerate(counts)]
        for earlier in self._discards:
            new = [*map(sub, new, earlier)]
        if max(new) > 0:
            self._discards.append(new)


class _Tables:
    def __init__(self) -> None:
        self.draws = 0
        self.tallies = [_Tally(each) for each in _SUSPICIONS]

    def count(self, draw: _Draw) -> None:
        self.draws += 1
        if max(draw.odds) < 1:  # a forced card says nothing
            for tally, forecast in zip(self.tallies, draw.forecasts, strict=True):
                tally.count(forecast, draw.odds, draw.card)


# What is known of a pile before each draw.


class _DrawnPile:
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


class _PileIndex:
    """The latest piles, by their first cards."""

    def __init__(self) -> None:
        self._by_start: OrderedDict[tuple[bool, bytes], bytearray] = OrderedDict()

    def match(self, pile: _DrawnPile) -> None:
        """Call it before each draw."""
        if len(pile.drawn) not in _PREFIXES:
            return
        key = pile.is_first, bytes(pile.drawn)
        if (earlier := self._by_start.pop(key, None)) is not None:
            pile.look_alike, pile.matched = earlier, len(pile.drawn)
        self._by_start[key] = pile.drawn
        if len(self._by_start) > _REMEMBERED:
            self._by_start.popitem(last=False)


# The faults that are looked for. Each sorts draws by what was known before they were made.

# The circumstances of a draw, and perhaps the cards that the fault would bring. With no such cards
# each kind is counted by itself. None leaves the draw out.
_Forecast = tuple[tuple[int | str, ...], Collection[int] | None] | None


class _Suspicion(NamedTuple):
    id: str
    fault: str
    figure: str  # what was counted, given the circumstances and `card`
    forecast: Callable[[_DrawnPile, int], _Forecast]  # given the seat that draws


def _which(pile: _DrawnPile) -> str:
    return "a game's first pile" if pile.is_first else "a reshuffled pile"


def _place(is_first: bool, width: int) -> Callable[[_DrawnPile, int], _Forecast]:
    """First piles and reshuffled ones are bet on apart, since often only one of them is faulty."""

    def forecast(pile: _DrawnPile, seat: int) -> _Forecast:
        if pile.is_first != is_first:
            return None
        start = len(pile.drawn) // width * width
        return (_which(pile), start + 1, start + width), None

    return forecast


def _tenth(pile: _DrawnPile, seat: int) -> _Forecast:
    """Reshuffled piles differ in size, so their middles and ends lie at different places."""
    return None if pile.is_first else ((10 * len(pile.drawn) // pile.size + 1,), None)


def _last_card(pile: _DrawnPile, seat: int) -> _Forecast:
    return ((CARDS[pile.drawn[-1]],), None) if pile.drawn else None


def _repeat(pile: _DrawnPile, seat: int) -> _Forecast:
    cards = pile.look_alike[len(pile.drawn) : len(pile.drawn) + 1]
    start = f"an earlier pile that began with the same {pile.matched} cards"
    return (
        ((_which(pile), start if pile.matched else "the one before it"), cards) if cards else None
    )


def _discards(newest_first: bool) -> Callable[[_DrawnPile, int], _Forecast]:
    def forecast(pile: _DrawnPile, seat: int) -> _Forecast:
        rounds = pile.discards[newest_first]
        return ((), {*rounds[0]}) if rounds else None

    return forecast


def _sequel(backwards: bool) -> Callable[[_DrawnPile, int], _Forecast]:
    return lambda pile, seat: ((), cards) if (cards := pile.sequel(backwards)) else None


_SUSPICIONS = (
    _Suspicion(
        "repeat",
        "The same order of cards comes again, as from a seed that repeats",
        "a card of {0} was the one in the same place of {1}",
        _repeat,
    ),
    _Suspicion(
        "discards",
        "A reshuffle keeps the order in which the cards were used",
        "the card was one that the unshuffled used cards had next",
        _discards(newest_first=False),
    ),
    _Suspicion(
        "discards-reversed",
        "A reshuffle only turns the used cards over",
        "the card was one that the unshuffled used cards had next, from the newest",
        _discards(newest_first=True),
    ),
    *(
        _Suspicion(
            "place",
            "Where a card lies in the pile depends on its kind",
            "card {1} of {0} was {card}"
            if width == 1
            else "one of cards {1} to {2} of {0} was {card}",
            _place(is_first, width),
        )
        for is_first, width in ((True, 1), (True, 5), (True, 10), (False, 1))
    ),
    _Suspicion(
        "place",
        "Where a card lies in the pile depends on its kind",
        "a card in tenth {0} of a reshuffled pile was {card}",
        _tenth,
    ),
    _Suspicion(
        "runs",
        "Runs of cards survive from one pile to the next",
        "three cards were followed by the same fourth as in the pile before",
        _sequel(backwards=False),
    ),
    _Suspicion(
        "runs-reversed",
        "Runs of cards survive, backwards, from one pile to the next",
        "three cards were followed by the one that came before them in the pile before",
        _sequel(backwards=True),
    ),
    _Suspicion(
        "neighbours",
        "A card depends on the one before it",
        "the card after {0} was {card}",
        _last_card,
    ),
    _Suspicion(
        "seat",
        "A seat is dealt some kinds more often than the pile gives",
        "seat {0} drew {card}",
        lambda pile, seat: ((seat,), None),
    ),
)


# E-values from counts: how much a gambler who bet against a fair shuffle would have won.

_Cell = tuple[int, float]  # observed, expected

# A cell's factor is 1, or has a gamma distribution of mean 1. A larger shape is a slighter bias.
_SHAPES = (0.5, 4, 32, 256, 2048)
_SHARES_BIASED = (1, 0.1, 0.01)


def log_e_value(cells: Sequence[_Cell]) -> float:
    """M, averaged over gross and slight biases, in all the cells or in a few."""
    bets = []
    for shape in _SHAPES:
        gains = [_log_gain(cell, shape) for cell in cells]
        bets += [sum(_in_part(gain, share) for gain in gains) for share in _SHARES_BIASED]
    return _log_mean(bets)


def _log_gain(cell: _Cell, shape: float = _SHAPES[1]) -> float:
    """One cell's part of M, integrated over its factor."""
    observed, expected = cell
    prior = shape * log(shape) - lgamma(shape)
    return prior + lgamma(shape + observed) - (shape + observed) * log(shape + expected) + expected


def _log_mean(logs: Sequence[float]) -> float:
    top = max(logs)
    return top + log(sum(exp(each - top) for each in logs) / len(logs))


def _in_part(gain: float, share: float) -> float:
    return gain if share == 1 else log(2) + _log_mean([log(share) + gain, log(1 - share)])


class _Tally:
    """One suspicion's table. A row has a cell for each kind, or one for hits and one for misses."""

    def __init__(self, suspicion: _Suspicion) -> None:
        self.suspicion = suspicion
        self.rows: dict[tuple[int | str, ...], tuple[list[int], list[float]]] = {}

    def count(self, forecast: _Forecast, odds: list[float], card: int) -> None:
        if forecast is None:
            return
        circumstances, foreseen = forecast
        column = card
        if foreseen is not None:
            hit = sum([odds[each] for each in foreseen])
            odds, column = [hit, 1 - hit], card not in foreseen
        if circumstances not in self.rows:
            self.rows[circumstances] = [0] * len(odds), [0.0] * len(odds)
        observed, expected = self.rows[circumstances]
        observed[column] += 1
        expected[:] = map(add, expected, odds)

    def evidence(self) -> float:
        """The log of an e-value. Too few hits are no sign of the fault, and less is always safe."""
        evidence = log_e_value([cell for _, _, cell in self.cells()])
        hits = [(seen[0], due[0]) for seen, due in self.rows.values() if len(seen) < KINDS]
        return min(evidence, 0) if hits and sum(seen - due for seen, due in hits) < 0 else evidence

    def cells(self) -> Iterator[tuple[tuple[int | str, ...], int, _Cell]]:
        for circumstances, row in self.rows.items():
            for column, cell in enumerate(zip(*row, strict=True)):
                yield circumstances, column, cell

    def worst(self) -> Bias:
        circumstances, column, _ = max(self.cells(), key=lambda each: _log_gain(each[2]))
        observed, expected = self.rows[circumstances]
        column = column if len(observed) == KINDS else 0
        figure = self.suspicion.figure.format(*circumstances, card=CARDS[column])
        counts = observed[column], sum(observed), expected[column]
        return Bias(self.suspicion.id, self.suspicion.fault, figure, *counts)
