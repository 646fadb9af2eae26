"""Servers that play by the rules, and differ in what they send their players.

`Match` has real cards in a real pile. A test gives it a view, and perhaps a reason for refusals.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import count
from random import Random

from zadan.errors import InputError, Misdeal
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import RECOMMENDED
from zadan.game.table import Table
from zadan.game.words import CARDS

FIELDS = ("phase", "scores", "winners", "hammer", "turn")


@dataclass(eq=False)
class Card:
    kind: str
    number: int  # its place in the box
    lasting_id: str  # for this game
    id: str = ""  # until the next shuffle

    @property
    def code(self):
        return CARDS.index(self.kind)


class Match:
    def __init__(self, opening, random):
        self.table, self.random, self.seats = Table(opening), random, range(opening.players)
        kinds = Counter(dict(zip(CARDS, opening.rules.deck, strict=True))).elements()
        self.box = [Card(kind, number, self.token()) for number, kind in enumerate(kinds)]
        self.worn, self.swapped = {}, {}
        self.drawn = []  # each card of the game, with the seat that took it
        self.moves, self.notes = [], {}  # those accepted; and whatever a view wants to keep
        self.last_request = self.error = None
        self.seed, self.name, self.requests = random.getrandbits(31), self.token(), 0
        self.shuffle(self.box)
        self.first_pile = self.whole_pile

    def token(self):
        return f"{self.random.getrandbits(40):010x}"

    def shuffle(self, cards):
        self.pile = self.random.sample(cards, len(cards))
        self.whole_pile, self.has_just_shuffled = self.pile.copy(), True
        for card in self.pile:
            card.id = self.token()

    def play(self, move, named=None):
        """Gives the kinds that were drawn. `named` are those that must be."""
        if named is not None:
            self.table.copy().play(move, named)
        wanted = iter(named or ())

        def deal(state):
            self.worn.pop(state.turn, None)  # the unlucky egg, if it draws again
            if not self.pile:
                spare = [card for card in self.box if card not in self.worn.values()]
                spare.sort(key=lambda card: card in self.swapped.values())
                by_kind = ([card for card in spare if card.kind == kind] for kind in CARDS)
                pairs = zip(by_kind, state.pile, strict=True)
                self.shuffle([card for cards, left in pairs for card in cards[:left]])
            kind = next(wanted, self.pile[0].kind)
            card = next(card for card in self.pile if card.kind == kind)
            self.pile.remove(card)
            self.drawn.append((state.turn, card))
            self.worn[state.turn] = card
            return card.code

        if move.kind == "swap":
            self.swapped[move.seat] = self.worn.pop(move.seat)
        draws = self.table.play(move, deal).draws
        self.moves.append(move)
        self.state = self.table.snapshot()
        self.worn = {seat: card for seat, card in self.worn.items() if self.state["eggs"][seat]}
        self.swapped = {seat: self.swapped[seat] for seat in self.state["swapped"]}
        return list(draws)

    def eggs(self, me):
        return [
            card and ("hidden" if seat == me else card.kind)
            for seat, card in enumerate(self.cards())
        ]

    def cards(self):
        return [self.worn.get(seat) for seat in self.seats]

    def own(self, me, field="kind"):
        return getattr(self.worn.get(me), field, None)

    def used(self):
        """All of them, whatever the reading."""
        return dict(zip(CARDS, self.table.state.used, strict=True))


class Server:
    def __init__(self, view, reason, features, profile):
        self.view, self.reason, self.features, self.profile = view, reason, features, profile
        self.random, self.clock, self.matches = Random(5), count(1_700_000_000_000, 7), {}

    def answer(self, request):
        answer = {"id": request["id"]}
        if "zadan" in request:
            players = request["players"]
            first = self.random.randrange(players) if "own-first" in self.features else None
            opening = Opening(players, self.profile, request["first"] if first is None else first)
            match = self.matches[request.get("game")] = Match(opening, self.random)
            answer["features"] = list(self.features)
        else:
            match = self.matches[request.get("game")]
            match.has_just_shuffled, match.error = False, None
            match.last_request = {key: request.get(key) for key in ("move", "seat", "egg")}
            try:
                answer |= self.play(match, request)
            except Misdeal:
                return answer | {"misdeal": "those cards cannot be drawn"}
        if "auto-deal" in self.features and match.table.snapshot()["phase"] == "deal":
            answer["deal"] = match.play(Move("deal"))
        match.state, match.now = match.table.snapshot(), next(self.clock)
        match.requests += 1
        state = {field: match.state[field] for field in FIELDS}
        if self.view:
            state["views"] = [self.view(match, seat) for seat in match.seats]
        return answer | {"state": state}

    def play(self, match, request):
        try:
            move = Move(request["move"], request.get("seat"), request.get("egg"))
            refusal = match.table.refusal(move)
        except InputError as error:
            refusal = error
        if refusal:
            match.error = self.reason(match, request) if self.reason else None
            match.error = match.error or refusal.message
            return {"refused": match.error}
        if {"deals", "auto-deal"}.isdisjoint(self.features):
            match.play(move, request.get("draws", []))
            return {}
        return {"draws": match.play(move)}


def showing(view=None, reason=None, features=("deals",), profile=RECOMMENDED):
    """What `conform` takes. `view(match, seat)` is JSON, and `reason(match, request)` text."""
    return lambda: Server(view, reason, features, profile)
