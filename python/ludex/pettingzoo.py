"""Any game as a PettingZoo environment, whose agents are its roles.

An observation is a dict of "observation" and "action_mask". Rewards come at the end, from -1 for a goal of 0
to 1 for 100. An illegal action ends the game, with -1 for its agent and 1 for the others.
"""

from collections.abc import Mapping
from typing import Any, SupportsIndex

import numpy as np
import pettingzoo
from gymnasium import spaces
from numpy.typing import NDArray

from ._episode import RENDER_MODES, Episode, check_render_mode, observation_space, render
from .errors import Error
from .game import Game, Path, as_game

Observation = dict[str, NDArray[np.int8]]


class _Table:
    """What the two kinds of environment share."""

    metadata = {"name": "ludex_v0", "render_modes": RENDER_MODES, "render_fps": 1, "is_parallelizable": False}

    def __init__(self, game: Game | Path, *, planes: bool = False, render_mode: str | None = None) -> None:
        self.game = as_game(game)
        self.render_mode = check_render_mode(render_mode)
        self.possible_agents = list(self.game.roles)
        self.agents: list[str] = []
        actions = len(self.game.actions)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {agent: spaces.Dict({"observation": observation_space(self.game, planes),
                                                       "action_mask": spaces.Box(0, 1, (actions,), np.int8)})
                                   for agent in self.possible_agents}
        self._planes = planes
        self._random = np.random.default_rng()
        self._current: Episode | None = None

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Observation:
        observation, mask = self._episode.observe(self.game.role(agent))
        return {"observation": observation, "action_mask": mask}

    def render(self) -> str | None:
        """The whole state, with what is hidden."""
        return render(self._episode.state, self.render_mode)

    def close(self) -> None:
        pass

    @property
    def _episode(self) -> Episode:
        if self._current is None:
            raise Error("call reset first")
        return self._current

    def _start(self, seed: int | None) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._current = Episode(self.game, self._random, self._planes)
        self.agents = list(self.possible_agents)

    def _act(self, actions: dict[int, SupportsIndex]) -> None:
        self._episode.act(actions)
        if self.render_mode == "human":
            self.render()

    def _rewards(self) -> dict[str, float]:
        return {agent: self._episode.reward(self.game.role(agent)) for agent in self.agents}


class TurnEnv(_Table, pettingzoo.AECEnv[str, Observation, SupportsIndex | None]):
    """One agent acts at a time. Where roles move at once, none sees a choice until all have chosen."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._start(seed)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._settle()

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise Error("no game is in play, so call reset")
        if self._episode.is_over:
            self._was_dead_step(action)
        elif action is None:
            raise TypeError(f"{self.agent_selection} is to move, so its action cannot be None")
        else:
            self._act({self.game.role(self.agent_selection): action})
            self._settle()

    def _settle(self) -> None:
        self.rewards = self._rewards()
        # There are no rewards before the end.
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, self._episode.is_over)
        self.agent_selection = self.game.roles[min(self._episode.movers, default=0)]


class ParallelEnv(_Table, pettingzoo.ParallelEnv[str, Observation, SupportsIndex]):
    """All act in every step. An agent that is not to move has an empty mask, and its action is ignored."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None
              ) -> tuple[dict[str, Observation], dict[str, dict[str, Any]]]:
        self._start(seed)
        return {agent: self.observe(agent) for agent in self.agents}, {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, SupportsIndex]) -> tuple[
            dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool],
            dict[str, dict[str, Any]]]:
        agents = self.agents
        if not agents:
            raise Error("no game is in play, so call reset")
        movers = {role: self.game.roles[role] for role in self._episode.movers}
        for agent in movers.values():
            if agent not in actions:
                raise Error(f"{agent} is to move, but has no action")
        if movers:
            self._act({role: actions[agent] for role, agent in movers.items()})
        rewards = self._rewards()
        if self._episode.is_over:
            self.agents = []
        return ({agent: self.observe(agent) for agent in agents}, rewards,
                dict.fromkeys(agents, self._episode.is_over), dict.fromkeys(agents, False),
                {agent: {} for agent in agents})
