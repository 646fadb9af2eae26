class Policy:
    def __init__(self, seat, random):
        self.seen = 0

    def observe(self, move, view):
        self.seen += 1

    def choose(self, view):
        return view["legal"][0]
