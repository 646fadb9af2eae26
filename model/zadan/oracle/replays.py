"""Playing a recorded game again, when it cannot simply be sent line by line.

An engine that deals will draw other cards, and a game that the shrinker has edited may no longer
be legal. There are two remedies. `following` repeats the moves as nearly as it can: a right guess
stays right, whatever egg is now worn. That keeps the length of the game and the state of the pile,
but not the scores. `returning` steers to the recorded scores instead, and then to the same ending.
A `Situation` says whether either has really come back to where the record ends.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import chain
from random import Random

from zadan.game.move import Move
from zadan.game.table import Table, stacked_dealer
from zadan.oracle.branches import trace
from zadan.oracle.protocol import NO_FEATURES, Features
from zadan.oracle.script import (
    Case,
    Exchange,
    Script,
    is_in_a_round,
    is_unsettled,
    on_the_model,
    take,
)
from zadan.oracle.steering import (
    Aim,
    Depth,
    Novelty,
    Steering,
    Steps,
    Stretches,
    distance,
    unless_it_goes_on,
)
from zadan.rules.finish import target
from zadan.rules.pieces import RESPONDING, is_ordinary
from zadan.rules.state import State
from zadan.search.players import AGREES, RIGHT, WRONG, Manner, Tactic
from zadan.search.traces import Draft, Intent, moves_for

_ROUNDS_TO_WAIT = 20  # for cards with which a round can end as it did


def replaying(script: Script, features: Features, *, needs_its_first: bool = True) -> Case:
    """The very same steps if the engine allows it, and otherwise the same moves."""

    def moves(game: Script) -> Stretches:
        if features.deals or game.opening != script.opening:
            return _following(draft_of(script, features).intents, game, features)
        return iter([script.steps[1:]])

    return Case(script.opening, moves, needs_its_first)


def draft_of(script: Script, features: Features) -> Draft:
    """If an engine that deals named impossible cards, the move itself was an ordinary one."""
    probes = ("refused",) if features.deals else ("refused", "misdeal")
    intents = [
        Intent(step.move, step.draws, step.before, is_probe=step.outcome in probes)
        for step in script.steps
        if step.move
    ]
    return Draft(script.opening, intents)


def repaired(draft: Draft) -> Script:
    """An edited game, as nearly as the model allows it."""
    return on_the_model(
        Case(draft.opening, lambda game: _following(draft.intents, game, NO_FEATURES))
    )


def _following(intents: Sequence[Intent], game: Script, features: Features) -> Stretches:
    table, stretch = Table(game.opening, game.steps[-1].after), list[Exchange]()
    for intent in intents:
        fewer = len(intent.before.eggs) - game.opening.players if intent.move.kind == "deal" else 0
        is_as_given = intent.is_probe and not features.deals
        for move in _probe_like(intent, table) if intent.is_probe else moves_for(intent, table):
            step = take(
                table, move, intent.draws[fewer:] if is_as_given else stacked_dealer(intent.draws)
            )
            if is_unsettled(step, table.rules):
                yield stretch
                return
            stretch.append(step)
            if step.outcome == "misdeal":
                yield stretch
                return
            if features.deals and (step.draws or not is_in_a_round(step.after)):
                yield stretch
                table.state, stretch = game.steps[-1].after, []
    yield stretch


def _probe_like(intent: Intent, table: Table) -> Iterator[Move]:
    """The same request, from the seat that is now as far from the holder."""
    move, old, players = intent.move, intent.before, table.rules.players
    if move.seat is None or move.seat < 0:
        yield move
    elif move.seat >= len(old.eggs):
        yield replace(move, seat=players)
    else:
        yield replace(move, seat=(move.seat - old.hammer + table.state.hammer) % players)


class Situation:
    """Where a record ends, as far as other cards can bring it about again.

    That is the same kind of move, with the same outcome and every branch of the rules that it
    took, by a seat with the same sort of egg, at least as deep into the game. Near the target, the
    two best scores must be the same as well.
    """

    def __init__(self, script: Script, features: Features) -> None:
        self._rules, last = script.opening.rules, script.steps[-1]
        if last.move and last.outcome == "misdeal" and features.deals:
            last = take(script.table_before(last), last.move, stacked_dealer(last.draws))
        self.depth = Depth().follow([*script.steps[:-1], last])
        self._outline, self._branches = self._outline_of(last), trace(last, self._rules)

    def miss(self, step: Exchange) -> float:
        """0 if the step is in the situation, and under 1 if it lacks only some of the branches."""
        if self._outline_of(step) != self._outline:
            return 1
        return len(self._branches - trace(step, self._rules)) / (len(self._branches) + 1)

    def comes_up_in(self, game: Script) -> bool:
        depth = Depth()
        for step in game.steps:
            depth.note(step)
            if depth.reaches(self.depth) and not self.miss(step):
                return True
        return False

    def _outline_of(self, step: Exchange) -> tuple[object, ...]:
        before, after = step.before, step.after
        egg = before.eggs[before.turn] if before.phase == RESPONDING else None
        sort = "ordinary" if egg is not None and is_ordinary(egg) else egg
        is_near = after.overtime or max(after.scores) >= target(self._rules) - 1
        return step.move and step.move.kind, step.outcome, sort, is_near and _standing(after)


def _standing(state: State) -> tuple[object, ...]:
    return state.phase, state.overtime, sorted(state.scores)[-2:]


class Closeness(Enum):
    """In what a game is to be like its record."""

    MOVES = auto()
    SITUATION = auto()
    SOONEST = auto()  # the situation, but it need not be as deep into the game
    SCORES = auto()  # the same two best scores, as soon as may be


# No one of these suits every fault, so they are tried in turn.
TO_COME_BACK = (Closeness.MOVES, Closeness.SITUATION, Closeness.SCORES)
TO_COME_SOONER = (Closeness.SOONEST, Closeness.SCORES)


def returning(script: Script, features: Features, random: Random, closeness: Closeness) -> Case:
    """Steer to the ends of the record's last rounds, and follow what comes after those.

    They are the tie and each round of overtime, or else the last whole round.
    """
    if closeness is Closeness.MOVES:
        return replaying(script, features)
    rounds, end = _whole_rounds(script)
    closing = [each for each in rounds if each[-1].after.overtime] or rounds[-1:]
    rest = draft_of(script, features).intents[end - 1 :]
    depth = Depth().follow(script.steps[: end if closeness is Closeness.SITUATION else 0])
    patience = 2 * len(rounds) + _ROUNDS_TO_WAIT

    def aims(steering: Steering) -> Iterator[Aim]:
        for steps in closing:
            is_last = steps is closing[-1]
            is_exact = is_last and not rest and closeness is not Closeness.SCORES
            ending = Situation(script, features).miss if is_exact else _ending_like(steps)
            yield from _until(steering, steps, ending, depth if is_last else Depth(), patience)

    def moves(game: Script) -> Stretches:
        steering = Steering(game, features, random, Novelty())
        yield from steering.play(aims(steering))
        yield from _following(rest, game, features)

    return Case(script.opening, moves, needs_its_first=True)


def _whole_rounds(script: Script) -> tuple[list[Steps], int]:
    """Their accepted steps, and the length of the game up to the end of the last."""
    rounds: list[Steps] = []
    steps, end = list[Exchange](), 1
    for length, step in enumerate(script.steps[1:], 2):
        if step.outcome == "accepted":
            steps.append(step)
            if not is_in_a_round(step.after):
                rounds.append(steps)
                steps, end = [], length
    return rounds, end


def _ending_like(steps: Steps) -> Callable[[Exchange], float]:
    return lambda step: _standing(step.after) != _standing(steps[-1].after)


def _until(
    steering: Steering,
    recorded: Steps,
    ending: Callable[[Exchange], float],
    depth: Depth,
    patience: int,
) -> Iterator[Aim]:
    """Rounds that near the scores from which the recorded one began, until one ends as it did."""
    scores, near = recorded[0].before.scores, steering.target - steering.rules.guess_reward
    # If some seats are within reach of the target, the others need only stay out of it.
    goals = {
        seat: score for seat, score in enumerate(scores) if score >= near or max(scores) < near
    }
    # To wait for the very same branches may take long, and a near miss may show the fault too.
    is_patient = steering.random.random() < 0.5

    def miss(steps: Steps) -> float:
        by = ending(steps[-1]) if steering.depth.after(steps).reaches(depth) else 1
        if by == 0 or (by < 1 and not is_patient):
            return by
        after = steps[-1].after.scores
        others = sum(max(score + 1 - near, 0) for at, score in enumerate(after) if at not in goals)
        return 1 + unless_it_goes_on(steps) + distance(after, goals) + others / 2 + len(steps) / 8

    def tactics() -> Iterator[Tactic]:
        guessing = (_one_guesses(seat, len(scores)) for seat in [*goals][:3])
        return chain([_tactic_of(recorded)], guessing, steering.towards(goals))

    for _ in range(patience):
        is_near = distance(steering.state.scores, goals) <= 2 or steering.state.overtime
        yield Aim(tactics, miss, tries=20 if is_near else 10)
        if steering.has_met_its_aim:
            return


def _one_guesses(guesser: int, players: int) -> Tactic:
    return [Manner("any", RIGHT if seat == guesser else AGREES) for seat in range(players)]


def _tactic_of(steps: Steps) -> Tactic:
    tactic = [Manner("any", AGREES)] * len(steps[0].before.scores)
    for step in steps:
        seat = step.before.turn
        if "swap" in step.clauses:
            tactic[seat] = tactic[seat]._replace(swaps_first=True)
        elif "guess" in step.clauses:
            habit = RIGHT if "guess-right" in step.clauses else WRONG
            tactic[seat] = tactic[seat]._replace(habit=habit)
    return tactic
