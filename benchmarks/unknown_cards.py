"""How long `replay` takes on whole games with `?` for every card and the scores after each round.

The peer is the same game with every card noted. Times are CPU seconds, after start-up.
"""

from random import Random
from statistics import median
from time import process_time

from zadan import Game
from zadan.records.replay import replay_record

GAMES = 6
CHOICES = ["agree"] * 6 + ["swap"] * 2 + ["guess"]


def whole_game(players, profile, seed):
    game, random, scores = Game(players, profile, seed=seed), Random(seed), [None]
    while legal := game.legal_moves():
        kind = random.choice(CHOICES)
        game.play(random.choice([move for move in legal if move.kind == kind] or legal[:1]))
        state = game.state()
        scores.append(None if state["phase"] in ("propose", "respond") else state["scores"])
    lines = zip(game.record(), scores, strict=True)
    return [line | {"state": {"scores": each}} if each else line for line, each in lines]


def blurred(line):
    return line | {"draws": ["?"] * len(line["draws"])} if "draws" in line else line


def seconds(record):
    start = process_time()
    assert replay_record(record).fault is None
    return process_time() - start


if __name__ == "__main__":
    print("| Profile | Players | Moves | Median | Slowest | Times the noted game |")
    print("|---|--:|--:|--:|--:|--:|")
    for profile in ("recommended", "as-printed"):
        for players in (5, 8):
            games = [whole_game(players, profile, seed) for seed in range(GAMES)]
            noted = [seconds(game) for game in games]
            times = [seconds([*map(blurred, game)]) for game in games]
            print(
                f"| `{profile}` | {players} | {median(map(len, games)):.0f} | {median(times):.2f} s"
                f" | {max(times):.2f} s | {sum(times) / sum(noted):.0f} |"
            )
