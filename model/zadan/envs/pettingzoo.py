"""The game as a PettingZoo environment, whose agents are `player_0`, `player_1` and so on."""

import os
from collections.abc import Mapping
from random import Random
from typing import Any, SupportsIndex

import numpy as np

from zadan.api import Game
from zadan.envs import encoding
from zadan.errors import InputError
from zadan.game.lines import Record
from zadan.game.move import move_of
from zadan.game.profile import Profile
from zadan.game.profile_file import load_profile
from zadan.records.notation import to_notation

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import wrappers
except ModuleNotFoundError as error:
    error.add_note("Install zadan with its extra `pettingzoo`.")
    raise

__all__ = ["env"]


def env(
    players: int = 5,
    profile: Profile | str | os.PathLike[str] = "recommended",
    *,
    max_moves: int = encoding.MAX_MOVES,
    render_mode: str | None = None,
) -> AECEnv:
    """An action that the mask rules out raises `IllegalMove`, and changes nothing."""
    if not isinstance(profile, Profile):
        profile = load_profile(profile)
    return wrappers.OrderEnforcingWrapper(EggSmashEnv(players, profile, max_moves, render_mode))


class EggSmashEnv(AECEnv):  # type: ignore[misc]
    metadata: Mapping[str, Any] = {
        "name": "zadan_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self, players: int, profile: Profile, max_moves: int, render_mode: str | None
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f'render_mode is "ansi", "human" or None, not {render_mode!r}')
        self.profile, self.render_mode = profile, render_mode
        self.max_moves, self.moves = encoding.read_max_moves(max_moves), 0
        self.game, self._seeds = Game(players, profile), Random()
        self.possible_agents = [f"player_{seat}" for seat in range(players)]

        shape, actions = encoding.observation(self.game.view(0)).shape, len(encoding.ACTIONS)
        most = np.iinfo(np.int32).max  # overtime puts no bound on a score
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, most, shape, np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """A seed decides the games after this one too."""
        if seed is not None:
            self._seeds = Random(int(seed))
        self.agents = self.possible_agents[:]
        self.game, self.moves = (
            Game(len(self.agents), self.profile, seed=self._seeds.getrandbits(64)),
            0,
        )
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._last_eggs: list[str | None] = [None] * len(self.agents)
        self._skip_agent_selection = None
        self._go_on()

    def step(self, action: SupportsIndex | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self.game.play(encoding.move_for(action, self.possible_agents.index(agent)))
        self.moves += 1
        # Between rounds the table deals at once, so no observation would show these eggs.
        for seat, egg in enumerate(self.game.view(0)["taken_off"]):
            self._last_eggs[seat] = egg or self._last_eggs[seat]
        self._go_on()
        self._accumulate_rewards()

    def _go_on(self) -> None:
        if self.game.legal_moves() == [move_of("deal")] and self.moves < self.max_moves:
            self.game.play(move_of("deal"))
        state, has_ended = self.game.state(), not self.game.legal_moves()
        payoffs = encoding.payoffs(state["winners"], len(self.agents))
        self.rewards = dict(zip(self.agents, payoffs, strict=True))
        self.infos = {agent: {"last_eggs": self._last_eggs.copy()} for agent in self.agents}
        self.terminations = dict.fromkeys(self.agents, has_ended)
        self.truncations = dict.fromkeys(
            self.agents, not has_ended and self.moves >= self.max_moves
        )
        self.agent_selection: str = self.agents[state["turn"] or 0]

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.game.view(self.possible_agents.index(agent))
        mask = np.zeros(len(encoding.ACTIONS), np.int8)
        mask[encoding.actions_of(view["legal"])] = 1
        return {"observation": encoding.observation(view), "action_mask": mask}

    def record(self) -> Record:
        return self.game.record()

    def render(self) -> str | None:
        """The game so far in the typed notation, with every card showing."""
        text = to_notation(self.record()) if self.render_mode else None
        if self.render_mode != "human":
            return text
        print(text)
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""
