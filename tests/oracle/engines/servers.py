"""Engines as servers are built: with features, honest oddities and planted faults.

As a program: servers.py [FEATURE...] [NAME...]
"""

import json
import sys
from itertools import count
from random import Random

import planted
from plain import DECK, Plain


def is_junk(request):
    needed = {"deal": (), "agree": ("seat",), "swap": ("seat",)}.get(request.get("move"))
    if request.get("move") in ("propose", "guess"):
        return "seat" not in request or request.get("egg") not in DECK
    return "move" in request and (needed is None or any(key not in request for key in needed))


class Lobby:
    """Keeps an engine for each table, and lists the features."""

    def __init__(self, kind, *features, full=False, seed=1):
        self.kind, self.features, self.full = kind, features, full
        self.tables = {}
        self.shared = {}  # for faults: what a static field would hold
        self.random = Random(seed)
        self.numbers = count()
        self.has_answered = False

    def answer(self, request):
        is_named = "tables" in self.features and self.has_answered
        assert ("game" in request) == is_named
        assert "draws" not in request or not {"deals", "auto-deal"} & {*self.features}
        assert request.get("move") != "deal" or "auto-deal" not in self.features
        is_opened = "openings" in self.features and self.has_answered
        assert is_opened or request.keys().isdisjoint({"house", "scores"})
        table = self.table(request.get("game"))
        if "seat" in request and "any-seat" not in self.features:
            assert request["seat"] in table.seats
        if "zadan" in request and "own-first" in self.features:
            request = request | {"first": self.random.randrange(request["players"])}
        table.request = request
        if is_junk(request):
            assert "any-move" in self.features
            return table.turn_down(request)
        answer = table.answer(request)
        if "auto-deal" in self.features and table.phase == "deal":
            dealt = table.answer({"id": request["id"], "move": "deal"})
            answer |= {"deal": dealt["draws"], "state": dealt["state"]}
        assert len(self.tables) <= 17
        listed = {} if self.has_answered else {"features": [*self.features, "chat"]}
        self.has_answered = True
        return answer | listed

    def table(self, name):
        if name not in self.tables:
            self.tables[name] = self.kind(self.full)
            self.tables[name].lobby = self
        return self.tables[name]


class CaseBlindLobby(Lobby):
    def table(self, name):
        return super().table(name and name.lower())


class Dealing(Plain):
    """Owns its deck."""

    def start(self, players, first):
        super().start(players, first)
        self.cards = self.shuffled([*self.pile.elements()])

    def shuffled(self, cards):
        self.lobby.random.shuffle(cards)
        return cards

    def answer(self, request):
        self.drawn = []
        answer = super().answer({key: request[key] for key in request if key != "draws"})
        return answer | ({"draws": self.drawn} if self.drawn else {})

    def take_card(self):
        self.drawn.append(self.cards.pop())
        self.pile[self.drawn[-1]] -= 1
        return self.drawn[-1]

    def reshuffle(self):
        super().reshuffle()
        self.cards = self.shuffled([*self.pile.elements()])


class Opened(Plain):
    """Takes opening scores and a target. The other house rules must be fixed by the profile."""

    def start(self, players, first):
        super().start(players, first)
        self.target = self.request.get("house", {}).get("target", self.target)
        self.scores = self.request.get("scores", self.scores)


# Shuffles


class NeverShuffles(Dealing):
    def shuffled(self, cards):
        return cards


class SameSeed(Dealing):
    def shuffled(self, cards):
        Random(7).shuffle(cards)
        return cards


class FewSeeds(Dealing):
    def shuffled(self, cards):
        Random(self.lobby.random.randrange(1_000)).shuffle(cards)
        return cards


class SwapsWithAnyPlace(Dealing):
    def shuffled(self, cards):
        for place in range(len(cards)):
            other = self.lobby.random.randrange(len(cards))
            cards[place], cards[other] = cards[other], cards[place]
        return cards


class OffByOne(Dealing):
    def shuffled(self, cards):
        for place in range(len(cards) - 1, 0, -1):
            other = self.lobby.random.randrange(place)
            cards[place], cards[other] = cards[other], cards[place]
        return cards


class DiscardsUnshuffled(Dealing):
    def reshuffle(self):
        in_order = self.used + ["unlucky"] * (self.unlucky is not None)
        super().reshuffle()
        self.cards = in_order


class UnluckyAtTheBottom(Dealing):
    def reshuffle(self):
        super().reshuffle()
        self.cards.sort(key=lambda card: card != "unlucky")


class HidesTheUnluckyDraw(Dealing):
    def answer(self, request):
        answer = super().answer(request)
        self.drawn[:] = [card for card in self.drawn if card != "unlucky"]
        return answer


# State that tables share


def sharing(field):
    """An engine in which this field is static."""
    static = property(
        lambda self: self.lobby.shared[field],
        lambda self, value: self.lobby.shared.update({field: value}),
    )
    return type(f"Shares_{field}", (Plain,), {field: static})


SharesTheSwaps = sharing("swapped")


# Junk, and seats that are not there


class AnyWordIsAGuess(Plain):
    def turn_down(self, request):
        if request["move"] == "guess" and request.get("seat") == self.turn and "egg" in request:
            return self.answer(request | {"egg": "rotten"})
        return super().turn_down(request)


class JunkCostsTheTurn(Plain):
    def turn_down(self, request):
        if self.phase == "respond":
            self.pass_turn()
        return super().turn_down(request)


class SeatsWrapRound(Plain):
    def answer(self, request):
        seat = {"seat": request["seat"] % len(self.seats)} if "seat" in request else {}
        return super().answer(request | seat)


class IndexesBySeat(Plain):
    def is_legal(self, move, seat, egg):
        if seat is not None:
            self.scores[seat]
        return super().is_legal(move, seat, egg)


# Views


class Seen(Plain):
    def state(self):
        return super().state() | {"seen": [self.seen_by(seat) for seat in self.seats]}

    def seen_by(self, viewer):
        return [egg and ("hidden" if seat == viewer else egg) for seat, egg in enumerate(self.eggs)]


class SeesNothing(Seen):
    def seen_by(self, viewer):
        return [egg and "hidden" for egg in self.eggs]


class StillSeesTheSwappedEgg(Seen):
    def seen_by(self, viewer):
        seen = enumerate(super().seen_by(viewer))
        return [
            egg if seat == viewer else egg and self.face_down.get(seat, egg) for seat, egg in seen
        ]


def server(*kinds, features=(), full=False, lobby=Lobby, seed=1):
    """What `conform` takes: a function that makes the engine."""
    kind = type(
        "Engine", (*kinds, *([Dealing] if {"deals", "auto-deal"} & {*features} else []), Plain), {}
    )
    return lambda: lobby(kind, *features, full=full, seed=seed)


if __name__ == "__main__":
    known = vars(planted) | globals()
    features = [word for word in sys.argv[1:] if word.islower()]
    engine = server(
        *(known[word] for word in sys.argv[1:] if word not in features), features=features
    )()
    for line in sys.stdin:
        print(json.dumps(engine.answer(json.loads(line))), flush=True)
