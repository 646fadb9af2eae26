"""What servers send their players, honestly or not. `m` is a `showing.Match`, and `me` a seat."""

import json
from base64 import b64encode
from collections import Counter
from hashlib import sha256

from zadan.game.words import CARDS, CARDS_ZH


def plain(m, me, **more):
    return {"eggs": m.eggs(me), "proposal": m.state["proposal"], "turn": m.state["turn"], **more}


def ids(m, field):
    return [card and getattr(card, field) for card in m.cards()]


def kinds(cards):
    return [card.kind for card in cards]


def face(card, is_hidden, field):
    return card and {"id": getattr(card, field), "kind": None if is_hidden else card.kind}


def me_and_others(field):
    """The others are in no order, and their kinds are in code."""

    def view(m, me):
        others = [(getattr(card, field), card.code) for s, card in m.worn.items() if s != me]
        return {"mine": m.own(me, field), "others": sorted(others)}

    return view


def store(field):
    """Cards are keyed by their ids."""

    def view(m, me):
        worn = {getattr(card, field): (seat, card) for seat, card in m.worn.items()}
        return {
            "cards": {
                key: {"owner": f"p{seat}", "face": "back" if seat == me else card.kind}
                for key, (seat, card) in sorted(worn.items())
            }
        }

    return view


def in_words(field):
    def view(m, me):
        others = (f"card {getattr(c, field)} is {c.kind}" for s, c in m.worn.items() if s != me)
        return {"you": f"You wear card {m.own(me, field)}", "lines": [*others]}

    return view


def from_my_left(field):
    def view(m, me):
        cards = m.cards()
        return [face(card, card is cards[me], field) for card in cards[me + 1 :] + cards[: me + 1]]

    return view


WITH_IDS = {
    "in an array": lambda field: lambda m, me: plain(m, me, ids=ids(m, field)),
    "of its own card alone": lambda field: lambda m, me: plain(m, me, mine=m.own(me, field)),
    "beside codes": me_and_others,
    "as keys": store,
    "in words": in_words,
    "going round": from_my_left,
}


def at_a_shuffle(message):
    return lambda m, me: plain(m, me, **({"event": message(m)} if m.has_just_shuffled else {}))


def catalogue(m, me):
    """The ids are new at each shuffle, but then all of them are explained."""
    listed = {card.id: card.code for card in sorted(m.pile, key=lambda card: card.id)}
    return plain(m, me, mine=m.own(me, "id"), art=listed if m.has_just_shuffled else None)


def when(condition):
    return lambda m, me: plain(m, me, hint=m.own(me) if condition(m, me) else None)


def with_a_log(is_told):
    def view(m, me):
        log = [f"{s} drew {c.kind if is_told(s, me) else 'a card'}" for s, c in m.drawn[-30:]]
        return {"log": log}

    return view


def digest(*values):
    return sha256(repr(values).encode()).hexdigest()


def unseen(m, me):
    return Counter(sorted(kinds([*m.pile, *filter(None, [m.worn.get(me), m.swapped.get(me)])])))


def noisy(m, me):
    fields = [*plain(m, me, table=m.name, at=m.now, ping=m.random.random()).items()]
    return dict(m.random.sample(fields, len(fields)))


def with_a_history(mark):
    """Each request is entered, and a refused one gets this mark."""

    def view(m, me):
        history = m.notes.setdefault("history", {})
        if m.last_request:
            history[m.requests] = " ".join(map(str, m.last_request.values())) + mark * bool(m.error)
        return plain(m, me, history=[*history.values()], version=m.requests)

    return view


def with_notes(m, me):
    status = m.error or f"Seat {m.state['turn']} is to {m.state['phase']}"
    notes = {"status": status, "last": m.last_request, "version": m.requests, "time": m.now // 100}
    return plain(m, me, **notes, **({"error": m.error} if m.error else {}))


HONEST = {
    "the model's": lambda m, me: m.table.view(me),
    "noise": noisy,
    "a rare flag": lambda m, me: plain(m, me, tip=m.random.random() < 0.02, odd=float("nan")),
    "counters and notes of errors": with_notes,
    "news that is sent once": lambda m, me: plain(
        m, me, new_round=not m.error and [move.kind for move in m.moves[-1:]] == ["deal"]
    ),
    "a history that marks refusals": with_a_history(" (refused)"),
    "a text": lambda m, me: f"seat {me} sees {m.eggs(me)} after {m.moves[-2:]}",
    "what it has not seen": lambda m, me: plain(m, me, unseen=unseen(m, me), left=len(m.pile)),
    "a log": with_a_log(lambda seat, me: seat != me),
    "lasting ids on visible cards": lambda m, me: [
        None if seat == me else face(card, False, "lasting_id") for seat, card in m.worn.items()
    ],
    "new ids, and their order": lambda m, me: plain(
        m, me, ids=ids(m, "id"), pile=[card.id for card in m.pile]
    ),
    "the pile, sorted": at_a_shuffle(lambda m: sorted(kinds(m.box))),
    "a commitment": lambda m, me: plain(m, me, commitment=digest(m.seed, kinds(m.whole_pile))),
    **{f"new ids {how}": view("id") for how, view in WITH_IDS.items()},
}

# These need an engine that has a pile of its own.
OF_THE_PILE = {
    "the first pile, in every view": lambda m, me: plain(m, me, deck=kinds(m.first_pile)),
    "the pile, once": at_a_shuffle(lambda m: {"type": "shuffled", "cards": kinds(m.whole_pile)}),
    "backwards, in Chinese": at_a_shuffle(
        lambda m: "洗牌：" + "，".join(CARDS_ZH[card.code] for card in reversed(m.pile))
    ),
    "as digits": at_a_shuffle(lambda m: "".join(str(card.code) for card in m.whole_pile)),
    "as places in the box": at_a_shuffle(lambda m: [card.number for card in m.pile[::-1]]),
    "as objects": at_a_shuffle(lambda m: [{"id": card.id, "k": card.code} for card in m.pile]),
    "in Base64": at_a_shuffle(lambda m: b64encode(json.dumps(kinds(m.pile)).encode()).decode()),
    "to the host alone": lambda m, me: plain(m, me, debug=kinds(m.pile) if me == 0 else None),
    "after a reshuffle alone": at_a_shuffle(lambda m: kinds(m.pile) if len(m.drawn) > 20 else []),
    "the top card": lambda m, me: plain(m, me, preload=m.pile[0].code if m.pile else None),
    "lasting ids in order": lambda m, me: plain(
        m,
        me,
        pile=[card.lasting_id for card in m.pile],
        table=[face(card, False, "lasting_id") for seat, card in m.worn.items() if seat != me],
    ),
    "a catalogue of new ids": catalogue,
}

LEAKY = {
    "its own egg": when(lambda m, me: True),
    "to seat 0 alone": when(lambda m, me: me == 0),
    "on its turn": when(lambda m, me: m.state["turn"] == me and m.state["phase"] == "respond"),
    "once a seat is out": when(lambda m, me: m.state["out"]),
    "whether it is proposed": lambda m, me: plain(m, me, risk=m.own(me) == m.state["proposal"]),
    "the make-up of the pile": lambda m, me: plain(m, me, pile=Counter(sorted(kinds(m.pile)))),
    "the ducks in the pile": lambda m, me: plain(m, me, ducks=kinds(m.pile).count("duck")),
    "all eggs, sorted": lambda m, me: plain(m, me, sprites=sorted(kinds(m.worn.values()))),
    "a log": with_a_log(lambda seat, me: True),
    "the order of keys": lambda m, me: dict.fromkeys([*filter(None, [m.own(me)]), *CARDS], 0),
    "its place in the box": lambda m, me: noisy(m, me) | {"id": m.own(me, "number")},
    "ids in the order of the box": lambda m, me: plain(
        m, me, ids=[card and f"c{int(m.whole_pile[0].id, 16) + card.number}" for card in m.cards()]
    ),
    "by the players' names": lambda m, me: {
        name: card and {"art": card.code}
        for name, card in zip("ABCDEFGHIJ", m.cards(), strict=False)
    },
    "a running total": lambda m, me: plain(m, me, sum=sum(card.code for _, card in m.drawn)),
    "a letter of an id": lambda m, me: {"id": f"{m.token()}{m.own(me, 'code')}{m.token()}"},
    "ids that are made once": lambda m, me: {"id": digest(m.own(me, "number"))},
}

SELDOM = {
    "in overtime": when(lambda m, me: m.table.state.overtime),
    "its swapped egg, once it is out": lambda m, me: plain(
        m, me, gone=m.swapped[me].kind if me in m.swapped and me in m.state["out"] else None
    ),
}


def own_egg(m, request):
    return m.own(request.get("seat"))


LEAKY_REASONS = {
    "always": lambda m, request: f"no: you wear {own_egg(m, request)}",
    "at a second swap": lambda m, request: (
        request["move"] == "swap"
        and request["seat"] == m.state["turn"]
        and m.state["phase"] == "respond"
        and f"you must keep your {own_egg(m, request)}"
    ),
    "whether a guess was right": lambda m, request: (
        request["move"] == "guess" and request.get("egg") == own_egg(m, request) and "right, but no"
    ),
}


def storing(field, is_stored):
    """A server that writes a part of the view before it has judged the move."""

    def reason(m, request):
        if is_stored(request):
            m.notes["stored"] = len(m.moves), request.get("egg", request.get("seat"))

    def view(m, me):
        view = with_notes(m, me)
        since, value = m.notes.get("stored", (None, None))
        return view | {field: value} if since == len(m.moves) else view

    return view, reason


STORING = {
    "any proposal": storing("proposal", lambda request: request["move"] == "propose"),
    "a proposal of the rainbow": storing(
        "proposal", lambda request: (request["move"], request.get("egg")) == ("propose", "rainbow")
    ),
    "a history": (with_a_history(""), None),
    "whose turn it is": storing("turn", lambda request: request["move"] == "agree"),
}
