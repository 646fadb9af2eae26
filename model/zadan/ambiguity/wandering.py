"""Random play that makes for the corners of the game: the finish, overtime and an empty pile."""

from dataclasses import replace
from random import Random

from zadan.ambiguity.divergence import Parting, Twins
from zadan.game.move import Move
from zadan.game.opening import Opening
from zadan.game.profile import Profile
from zadan.game.table import Table
from zadan.game.words import CARDS
from zadan.rules.finish import target
from zadan.rules.pieces import MOST_SEATS, OVER, RESPONDING, STUCK, UNLUCKY

_RESPONSES = ("agree", "swap", "right guess", "wrong guess")
_RETRIES = 12
_MOVES_TO_REACH_OVERTIME = 10

Habits = dict[str, int]  # a weight for each response


def random_opening(profile: Profile, players: int, random: Random) -> Opening:
    """At a small table, usually with some seats near the target."""
    opening = Opening(players, profile, random.randrange(players))
    if players == MOST_SEATS or random.random() < 0.25:
        return opening
    goal = target(opening.rules)
    scores = random.choices((goal - 1, goal - 2), (3, 1), k=random.choice((2, players)))
    return replace(opening, scores=(*scores, *[0] * (players - len(scores))))


def wander(twins: Twins, random: Random, most_moves: int) -> Parting | None:
    """A game that ends with no parting backs up a little and tries again."""
    for _ in range(_RETRIES):
        if parting := _play_on(twins, random, most_moves):
            return parting
        if twins.table.state.phase not in (OVER, STUCK) and not twins.table.state.overtime:
            break
        twins.take_back(random.randint(1, 5))
    return None


def _play_on(twins: Twins, random: Random, most_moves: int) -> Parting | None:
    # Each try has habits of its own, so that runs of one rare response or card come up.
    usual, when_tied = ({each: random.choice((1, 4, 16)) for each in _RESPONSES} for _ in range(2))
    cards = random.choice((CARDS, CARDS[:UNLUCKY]))
    table = twins.table
    while len(twins.moves) < most_moves and table.state.phase not in (OVER, STUCK):
        is_leading_somewhere = table.state.overtime or table.rules.players == MOST_SEATS
        if len(twins.moves) >= _MOVES_TO_REACH_OVERTIME and not is_leading_somewhere:
            break
        if table.state.phase == RESPONDING:
            move = _response(
                table, when_tied if table.state.tied[table.state.turn] else usual, random
            )
        else:
            move = random.choice(table.legal_moves())
        draws = {"deal": table.rules.players, "swap": 1}.get(move.kind, 0)
        if parting := twins.play(move, random.choices(cards, k=draws)):
            return parting
    return None


def _response(table: Table, habits: Habits, random: Random) -> Move:
    state = table.state
    by_response: dict[str, list[Move]] = {}
    for move in table.legal_moves():
        is_right = move.egg is not None and CARDS.index(move.egg) == state.eggs[state.turn]
        guess = "right guess" if is_right else "wrong guess"
        by_response.setdefault(guess if move.kind == "guess" else move.kind, []).append(move)
    # A full table hurries through the pile. An odd swap changes how much the last deal leaves.
    hurries = table.rules.players == MOST_SEATS <= sum(state.pile) and random.random() < 0.85
    if hurries and "right guess" in by_response:
        return by_response["right guess"][0]
    (moves,) = random.choices([*by_response.values()], [habits[each] for each in by_response])
    return random.choice(moves)
