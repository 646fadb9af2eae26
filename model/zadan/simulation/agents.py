"""Policies as Python objects, which are told of moves and asked for their own.

`policy` makes one for a user's program. A built-in policy runs the text of `strategies`, on a state
that is rebuilt from the view. `Guest` seats a user's policy in a simulation, and turns whatever it
does wrong into an error at a line of its file.
"""

import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import lru_cache
from pathlib import Path
from random import Random
from types import FrameType, SimpleNamespace
from typing import Any, Protocol

import numpy as np

from zadan.errors import InputError
from zadan.game.move import Move, choice_of, from_step
from zadan.game.profile import Profile, to_rules
from zadan.game.profile_file import load_profile
from zadan.game.table import Table
from zadan.game.views import View
from zadan.game.words import CARDS, PHASES
from zadan.layout import blank
from zadan.rules.pieces import HIDDEN, MOST_SEATS, NO_CARD, NOBODY, PROPOSE, PROPOSING
from zadan.rules.state import State
from zadan.simulation.chance import Key
from zadan.simulation.policies import BuiltIn, PolicyFile, read_policy
from zadan.simulation.strategies import MIND, RESPONSES, choose_proposal, make_mind, weigh_responses
from zadan.text.spelling import quote
from zadan.text.values import whole_number
from zadan.user_code import blame, run_file

_SKELETON = "`class Policy`, with `__init__(self, seat, random)` and `choose(self, view)`"


class Policy(Protocol):
    def observe(self, move: Move, view: View) -> None: ...

    def choose(self, view: View) -> Move | str: ...


def policy(
    name_or_file: str | os.PathLike[str],
    seat: int,
    seed: int | None = None,
    *,
    profile: Profile | str | os.PathLike[str] = "recommended",
) -> Policy:
    """A player for one seat in one game. A built-in one weighs its moves by `profile`."""
    spec, seat = read_policy(name_or_file), whole_number(seat, "a seat", (0, MOST_SEATS - 1))
    random = Random(None if seed is None else whole_number(seed, "a seed"))
    if isinstance(spec, BuiltIn):
        rules = profile if isinstance(profile, Profile) else load_profile(profile)
        return _BuiltInPolicy(spec, seat, random, rules)
    player: Policy = load_class(spec)(seat, random)
    return player


# Built-in policies

_CARD_NUMBERS = {None: NO_CARD, "hidden": HIDDEN} | {card: at for at, card in enumerate(CARDS)}


class _BuiltInPolicy:
    def __init__(self, spec: BuiltIn, seat: int, random: Random, profile: Profile) -> None:
        self._spec, self._seat, self._random, self._profile = spec, seat, random, profile
        [mind] = make_mind(spec, profile)
        self._mind = SimpleNamespace(**{name: mind[name] for name in MIND.names or ()})

    def observe(self, move: Move, view: View) -> None:
        """It remembers nothing."""

    def choose(self, view: View) -> Move:
        if view.get("seat") != self._seat or not view["legal"]:
            raise InputError(f"choose() takes game.view({self._seat}), when that seat is to move")
        if self._spec.name == "random":
            return _move_of(self._random.choice(view["legal"]), self._seat)
        state, key = _state_of(view), Key(self._random.getrandbits(64))
        rules = to_rules(self._profile, len(state.scores))
        with np.errstate(over="ignore"):  # keys wrap round
            if state.phase == PROPOSING:
                return from_step(
                    PROPOSE, self._seat, choose_proposal(self._mind, state, rules, key)
                )
            weigh_responses(self._mind, state, rules, key)
        moves = (from_step(move, self._seat, card) for move, card in RESPONSES)
        worth = dict(zip(moves, self._mind.worth, strict=True))
        return max((_move_of(each, self._seat) for each in view["legal"]), key=worth.__getitem__)


def _state_of(view: View) -> State:
    """As much of it as `strategies` reads."""
    state = blank(State, len(view["scores"]))
    state.phase = PHASES.index(view["phase"])
    state.scores, state.hammer, state.turn = view["scores"], view["hammer"], view["seat"]
    state.proposal = _CARD_NUMBERS[view["proposal"]]
    state.eggs = [_CARD_NUMBERS[card] for card in view["eggs"]]
    state.face_down = [_CARD_NUMBERS[card] for card in view["face_down"]]
    state.revealed = [_CARD_NUMBERS[card] for card in view["revealed"]]
    state.used = [view["used"].get(card, 0) for card in CARDS]
    state.unlucky = NOBODY if view["unlucky"] is None else view["unlucky"]
    state.tied = [seat in view["tied"] for seat in range(len(state.scores))]
    state.overtime = bool(view["tied"])
    return state


@lru_cache(maxsize=1_024)
def _move_of(choice: str, seat: int) -> Move:
    """From an entry of `legal`."""
    kind, *egg = choice.split()
    return Move(kind, seat, *egg)


# A user's policy


@lru_cache(maxsize=16)
def load_class(file: PolicyFile) -> Any:
    """The file is run once in each process."""
    found = getattr(run_file(file.path, file.source), "Policy", None)
    if not isinstance(found, type) or not callable(getattr(found, "choose", None)):
        raise InputError(f"this file needs {_SKELETON}", file.path)
    if (folder := str(Path(file.path).resolve().parent)) not in sys.path:
        sys.path.append(folder)  # for what it imports only as it plays
    if not hasattr(found, "observe"):
        found.observe = staticmethod(_ignore)  # type: ignore[attr-defined]
    return found


def _ignore(move: Move, view: View) -> None:
    """`observe`, for a policy that has none."""


class Guest:
    """A user's policy at one seat of one simulated game."""

    def __init__(self, file: PolicyFile, seat: int, random: Random, game: int) -> None:
        self._file, self._seat = file.path, seat
        self._where = f"at seat {seat} in game {game + 1:,}"
        self._player = self._call(load_class(file), "Policy(seat, random)", seat, random)
        self._observes = self._player.observe is not _ignore  # a view is dear to make

    def observe(self, move: Move, table: Table) -> None:
        if self._observes:
            self._call(self._player.observe, "observe(move, view)", move, table.view(self._seat))

    def choose(self, table: Table) -> Move:
        view = table.view(self._seat)
        legal = view["legal"].copy()
        choice = self._call(self._player.choose, "choose(view)", view)
        if isinstance(choice, str) and choice in legal:
            return _move_of(choice, self._seat)
        if isinstance(choice, Move) and choice.seat == self._seat and choice_of(choice) in legal:
            return choice
        picked = quote(str(choice)) if isinstance(choice, str | Move) else repr(choice)[:60]
        refused = table.refusal(choice) if isinstance(choice, Move) else None
        raise InputError(
            f"{self._where}, choose(view) returned {picked}, which is not a legal move"
            + (f": {refused}" if refused else "")
            + f"\n  legal now: {', '.join(legal)}",
            self._file,
            self._line_that_returns(choice, table),
        )

    def _call(self, method: Callable[..., Any], name: str, *arguments: Any) -> Any:
        try:
            with redirect_stdout(sys.stderr):
                return method(*arguments)
        except (Exception, SystemExit) as error:
            fault = blame(error, self._file, f"{self._where}, {name}")
            fault.line = fault.line or self._first_line(method)
            raise fault from error

    def _line_that_returns(self, choice: object, table: Table) -> int | None:
        """Ask once more, and watch. If the answer is another, the line of `def choose` must do."""
        lines, usual = [], sys.getprofile()

        def watch(frame: FrameType, event: str, value: object) -> None:
            is_ours = event == "return" and frame.f_code.co_filename == self._file
            if is_ours and repr(value) == repr(choice):
                lines.append(frame.f_lineno)

        with suppress(InputError):
            sys.setprofile(watch)
            try:
                self._call(self._player.choose, "choose(view)", table.view(self._seat))
            finally:
                sys.setprofile(usual)
        return lines[-1] if lines else self._first_line(self._player.choose)

    def _first_line(self, method: Any) -> int | None:
        code = getattr(method.__init__ if isinstance(method, type) else method, "__code__", None)  # type: ignore[misc]
        return code.co_firstlineno if code and code.co_filename == self._file else None
