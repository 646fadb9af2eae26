"""Importing this registers the OpenSpiel game `python_zadan`. Each draw is a chance node."""

import json
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import numpy as np

from zadan.envs import encoding
from zadan.errors import InputError
from zadan.game.imagining import imagine
from zadan.game.lines import Record, record_of
from zadan.game.move import choice_of, from_step, to_step
from zadan.game.opening import Opening
from zadan.game.profile import Profile, from_tables, to_tables
from zadan.game.profile_file import NAMED, load_profile
from zadan.game.steps import play_steps
from zadan.game.table import Played, illegal_move
from zadan.game.views import LastMove, View, legal_moves, view_of
from zadan.game.words import CARDS
from zadan.layout import clone
from zadan.rules import clause
from zadan.rules.legal import refusal
from zadan.rules.pieces import (
    DEAL,
    DEALING,
    DRAW,
    DRAWING,
    FEWEST_SEATS,
    MOST_SEATS,
    NO_CARD,
    NOBODY,
    OVER,
    STUCK,
)
from zadan.rules.round import take_step
from zadan.rules.state import State

try:
    import pyspiel
except ModuleNotFoundError as error:
    error.add_note("Install zadan with its extra `openspiel`.")
    raise

_INLINE = "json:"
_PARAMETERS: dict[str, Any] = {
    "players": 5,
    "profile": "recommended",
    "max_moves": encoding.MAX_MOVES,
}
_GAME_TYPE = pyspiel.GameType(
    short_name="python_zadan",
    long_name="Python Egg Smash",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=MOST_SEATS,
    min_num_players=FEWEST_SEATS,
    provides_information_state_string=True,
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_PARAMETERS,
)


def _self_contained(profile: str) -> str:
    """A saved state holds its game's parameters, so they must have the rules and not a file's name.

    They are percent-encoded, since OpenSpiel parts its parameters at commas and equals signs.
    """
    if profile in NAMED or profile.startswith(_INLINE):
        return profile
    return _INLINE + quote(json.dumps(to_tables(load_profile(profile))), safe="")


def _read_profile(profile: str) -> Profile:
    if not profile.startswith(_INLINE):
        return load_profile(profile)
    tables = json.loads(unquote(profile.removeprefix(_INLINE)))
    return from_tables(tables.get("readings", {}), tables.get("house", {}))


class _Moment(NamedTuple):
    step: tuple[int, int, int]
    state: State  # after the step
    news: dict[int, str]  # what each seat learnt from it, once that has been asked


class _Moments(tuple[_Moment, ...]):
    def __deepcopy__(self, memo: object) -> "_Moments":
        return self  # OpenSpiel clones a state by copying all that it holds


class EggSmashGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        given = _PARAMETERS | (params or {})
        given["profile"] = _self_contained(given["profile"])
        opening = Opening(given["players"], _read_profile(given["profile"]))
        info = pyspiel.GameInfo(
            num_distinct_actions=len(encoding.ACTIONS),
            max_chance_outcomes=len(CARDS),
            num_players=opening.players,
            min_utility=-1 / (opening.players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=encoding.read_max_moves(given["max_moves"]),
        )
        super().__init__(_GAME_TYPE, info, given)
        self.opening = opening

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickling would lose what Python holds."""
        return EggSmashGame, (self.get_parameters(),)

    def new_initial_state(self) -> "EggSmashState":
        return EggSmashState(self)

    def max_chance_nodes_in_history(self) -> int:
        """A move may end a round, and in the next deal each seat may meet the unlucky egg twice."""
        return 3 * self.opening.players * (int(self.max_game_length()) + 1)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer | None":
        """None, as OpenSpiel asks, for any kind but all that one seat sees."""
        if params:
            raise InputError("the observations of python_zadan take no parameters")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        is_own = kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        return _Observer(self.opening, kind.perfect_recall) if is_own else None


class EggSmashState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: EggSmashGame) -> None:
        super().__init__(game)
        self._moments, self._moves_left = _Moments(), game.max_game_length()
        self._take((DEAL, NOBODY, NO_CARD))

    @property
    def _opening(self) -> Opening:
        opening: Opening = self.get_game().opening
        return opening

    @property
    def _now(self) -> State:
        return self._moments[-1].state

    def current_player(self) -> Any:
        if self.is_terminal():
            return pyspiel.PlayerId.TERMINAL
        return pyspiel.PlayerId.CHANCE if self._now.phase == DRAWING else self._now.turn

    def is_terminal(self) -> bool:
        phase = self._now.phase
        return phase in (OVER, STUCK) or (self._moves_left == 0 and phase != DRAWING)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        pile = self._now.pile
        return [(card, count / sum(pile)) for card, count in enumerate(pile) if count]

    def _legal_actions(self, player: int) -> list[int]:
        return encoding.actions_of(map(choice_of, legal_moves(self._now, self._opening.rules)))

    def _apply_action(self, action: int) -> None:
        state, rules = self._now, self._opening.rules
        if self.is_terminal():
            raise InputError("the game has ended")
        if state.phase == DRAWING:
            if refusal(state, rules, DRAW, NOBODY, action) != clause.NONE:
                raise InputError(f"the pile has no card of kind {action}")
            self._take((DRAW, NOBODY, action))
            return
        move = encoding.move_for(action, state.turn)
        if (forbidden_by := refusal(state, rules, *to_step(move))) != clause.NONE:
            raise illegal_move(state, move, forbidden_by)
        self._take(to_step(move))
        self._moves_left -= 1
        if self._now.phase == DEALING and self._moves_left:
            self._take((DEAL, NOBODY, NO_CARD))

    def _take(self, step: tuple[int, int, int]) -> None:
        opening = self._opening
        state = clone(self._now) if self._moments else opening.state()
        take_step(state, opening.rules, *step)
        self._moments = _Moments((*self._moments, _Moment(step, state, {})))

    def _action_to_string(self, player: int, action: int) -> str:
        is_draw = player == pyspiel.PlayerId.CHANCE
        return f"draw {CARDS[action]}" if is_draw else encoding.ACTIONS[action]

    def returns(self) -> list[float]:
        winners = [seat for seat, has_won in enumerate(self._now.winners) if has_won]
        return encoding.payoffs(winners, len(self._now.winners))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "EggSmashState":
        if self.is_chance_node():
            raise InputError("a game cannot be resampled while a card is being drawn")
        moves = tuple((played.move, played.draws) for played in self._played())
        other: EggSmashState = self.get_game().new_initial_state()
        for move, draws in imagine(self._opening, moves, player, Random(sampler()))[0]:
            if move.seat is not None:
                other.apply_action(encoding.ACTIONS.index(choice_of(move)))
            for card in draws:
                other.apply_action(CARDS.index(card))
        return other

    def record(self) -> Record:
        """The game so far, for `zadan replay`. A move that is still drawing cards is left out."""
        return record_of(self._opening, self._played())

    def _played(self) -> list[Played]:
        played = play_steps(self._opening, (each.step for each in self._moments))
        return played[:-1] if self._now.phase == DRAWING else played

    def view(self, seat: int) -> View:
        return self._view_at(len(self._moments) - 1, seat)

    def _view_at(self, at: int, seat: int) -> View:
        step, state, _ = self._moments[at]
        last = None
        if at and step[0] != DRAW:
            last = LastMove(from_step(*step), self._moments[at - 1].state.eggs)
        return view_of(state, self._opening.rules, seat, last)

    def recollection(self, seat: int) -> str:
        """A line for each step: the move, unless it is a draw, and what changed in the view."""
        moments = self._moments
        for at, (step, _, news) in enumerate(moments):
            if seat not in news:
                before = dict(self._view_at(at - 1, seat)) if at else {}
                changes = [
                    f"{key}={json.dumps(value, separators=(',', ':'))}"
                    for key, value in self._view_at(at, seat).items()
                    if key != "legal" and value != before.get(key)
                ]
                news[seat] = " ".join([_told(step), *changes])
        return "\n".join(each.news[seat] for each in moments)

    def __str__(self) -> str:
        return "\n".join(_told(each.step, with_card=True) for each in self._moments)


def _told(step: tuple[int, int, int], with_card: bool = False) -> str:
    if step[0] == DRAW:
        return f"draw {CARDS[step[2]]}" if with_card else "draw"
    return str(from_step(*step))


class _Observer:
    """With perfect recall it gives a string alone, since no tensor of a fixed size would do."""

    def __init__(self, opening: Opening, recalls: bool) -> None:
        self.recalls = recalls
        parts = {} if recalls else encoding.features(view_of(opening.state(), opening.rules, 0))
        whole = np.zeros(sum(part.size for part in parts.values()), np.float32)
        self.tensor = None if recalls else whole
        pieces = np.split(whole, np.cumsum([part.size for part in parts.values()], dtype=np.int64))
        self.dict = {
            key: piece.reshape(parts[key].shape) for key, piece in zip(parts, pieces, strict=False)
        }

    def set_from(self, state: EggSmashState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = encoding.observation(state.view(player))

    def string_from(self, state: EggSmashState, player: int) -> str:
        return state.recollection(player) if self.recalls else json.dumps(state.view(player))


pyspiel.register_game(_GAME_TYPE, EggSmashGame)
