"""A small engine for the recommended readings, with a method for each thing that can go wrong."""

from collections import Counter

ORDINARY = ("chicken", "duck", "quail", "ostrich")
GUESSABLE = (*ORDINARY, "rainbow", "rotten")
DECK = Counter(dict.fromkeys(ORDINARY, 10), rainbow=5, rotten=5, unlucky=1)


class Misdeal(Exception):
    pass


class Plain:
    """Reports the five required fields, or with `full` nearly all."""

    def __init__(self, full=False):
        self.full = full
        self.games = 0
        self.phase = None

    def answer(self, request):
        answer = {"id": request["id"]}
        if "zadan" in request:
            self.start(request["players"], request["first"])
        elif self.phase is None:
            raise AssertionError("a move with no game")
        elif not self.is_legal(request["move"], request.get("seat"), request.get("egg")):
            self.refuse(request["move"], request.get("seat"))
            answer["refused"] = "illegal"
        else:
            try:
                self.play(request)
            except Misdeal:
                self.phase = None
                return answer | {"misdeal": "impossible draws"}
        return answer | {"state": self.state()}

    def turn_down(self, junk):
        return {"id": junk["id"], "error": "no such move"}

    def state(self):
        fields = ["phase", "scores", "winners", "hammer", "turn"]
        if not self.full:
            return {field: getattr(self, field) for field in fields}
        fields += ["proposal", "eggs", "out", "swapped", "pile", "unlucky"]
        views = [self.view(seat) for seat in self.seats]
        return {field: getattr(self, field) for field in fields} | {"views": views}

    def view(self, viewer):
        return {"eggs": [egg for seat, egg in enumerate(self.eggs) if seat != viewer]}

    def start(self, players, first):
        self.games += 1
        self.seats = range(players)
        self.target = 8 if players >= 9 else 10
        self.scores, self.winners, self.hammer = [0] * players, [], first
        self.pile, self.used, self.unlucky = DECK.copy(), [], None
        self.overtime, self.overtime_rounds, self.reshuffles = False, 0, 0
        self.clear_table()

    def clear_table(self):
        self.phase, self.turn, self.proposal, self.agreer = "deal", None, None, None
        self.eggs = [None for _ in self.seats]
        self.face_down, self.out, self.swapped = {}, [], []

    def is_legal(self, move, seat, egg):
        if move == "deal":
            return self.phase == "deal"
        if move == "propose":
            return self.phase == "propose" and seat == self.turn and egg in ORDINARY
        allowed = {"agree": True, "swap": seat not in self.swapped, "guess": egg in GUESSABLE}
        return self.phase == "respond" and seat == self.turn and allowed[move]

    def refuse(self, move, seat):
        pass

    def play(self, request):
        self.draws = list(request.get("draws", ()))
        getattr(self, request["move"])(*(request[key] for key in ("seat", "egg") if key in request))
        if self.draws:
            raise Misdeal

    def deal(self):
        self.overtime_rounds += self.overtime
        for step in self.seats:
            self.draw((self.hammer + step) % len(self.seats))
        self.phase, self.turn = "propose", self.hammer

    def propose(self, seat, egg):
        self.phase, self.proposal, self.agreer = "respond", egg, None
        self.pass_turn()

    def agree(self, seat):
        self.agreer = seat
        self.pass_turn()

    def swap(self, seat):
        self.face_down[seat] = self.eggs[seat]
        self.swapped.append(seat)
        self.draw(seat)
        self.phase, self.hammer = "propose", seat

    def guess(self, seat, egg):
        if egg == self.eggs[seat]:
            self.reward(seat)
            self.hammer = seat
            self.end_round()
        else:
            self.punish(seat)
            self.used.append(self.eggs[seat])
            self.eggs[seat] = None
            self.out.append(seat)
            self.pass_turn()

    def reward(self, guesser):
        for seat in self.seats:
            self.scores[seat] += 2 if seat == guesser else self.eggs[seat] == "rainbow"

    def punish(self, seat):
        self.scores[seat] = max(0, self.scores[seat] - 1)

    def is_skipped(self, seat):
        return seat in self.out

    def pass_turn(self):
        self.turn = (self.turn + 1) % len(self.seats)
        if self.is_skipped(self.turn):
            self.pass_turn()
        elif self.turn == self.hammer:
            for seat in self.seats:
                self.scores[seat] += self.hatches(seat)
            self.hammer = self.hammer if self.agreer is None else self.agreer
            self.end_round()

    def hatches(self, seat):
        return self.eggs[seat] not in (None, "rotten", self.proposal)

    def end_round(self):
        self.used += [*filter(None, self.eggs), *self.face_down.values()]
        self.clear_table()
        if self.overtime or max(self.scores) >= self.target:
            self.finish([seat for seat in self.seats if self.scores[seat] == max(self.scores)])

    def finish(self, leaders):
        if len(leaders) == 1:
            self.phase, self.winners = "over", leaders
        else:
            self.overtime = True

    def draw(self, seat):
        if not self.pile.total():
            self.reshuffles += 1
            self.reshuffle()
        card = self.take_card()
        if card == "unlucky":
            self.unlucky = seat
            self.draw(seat)
        else:
            self.eggs[seat] = card

    def take_card(self):
        if not self.draws or self.pile[self.draws[0]] <= 0:
            raise Misdeal
        self.pile[self.draws[0]] -= 1
        return self.draws.pop(0)

    def reshuffle(self):
        self.pile += Counter(self.used + ["unlucky"] * (self.unlucky is not None))
        self.used, self.unlucky = [], None
