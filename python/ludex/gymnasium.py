"""Any game as a Gymnasium environment. Importing this registers the id "ludex/Game-v0"."""

from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._arguments import opponents_budget
from ._episode import RENDER_MODES, Episode, check_render_mode, observation_space, render
from .agents import AgentLike
from .errors import Error
from .game import Game, Path, as_game
from .matches import Bot
from .state import CHANCE, Role

_MOST_TRIES = 1000


class GameEnv(gymnasium.Env[NDArray[np.int8], SupportsIndex]):
    """You play `role`, by default one drawn for each episode, and `opponent` plays the others.

    The reward comes at the end, from -1 for a goal of 0 to 1 for 100. An illegal action ends the episode
    with -1. The mask is `info["action_mask"]`, and `action_masks()` as MaskablePPO asks for it. The opponent
    has `iterations` or `time` seconds for a move, by default 100 iterations.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}

    def __init__(self, game: Game | Path, opponent: AgentLike = "random", role: Role | None = None, *,
                 iterations: int | None = None, time: float | None = None, planes: bool = False,
                 render_mode: str | None = None) -> None:
        self.game = as_game(game)
        self.render_mode = check_render_mode(render_mode)
        self.action_space = gymnasium.spaces.Discrete(len(self.game.actions))
        self.observation_space = observation_space(self.game, planes)
        self._roles = range(len(self.game.roles)) if role is None else [self.game.role(role)]
        if CHANCE in self._roles:
            raise Error("chance draws its moves by the odds, so you cannot play it")
        self.role = self._roles[0]
        """The number of your role in this episode."""
        self._opponent = opponent
        self._time, self._iterations = opponents_budget(time, iterations)
        self._planes = planes
        self._bot = self._new_bot(0)
        self._episode: Episode | None = None

    def _new_bot(self, seed: int) -> Bot | None:
        if self._opponent == "random":
            return None
        return Bot(self._opponent, time=self._time, iterations=self._iterations, seed=seed)

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[NDArray[np.int8], dict[str, Any]]:
        super().reset(seed=seed)
        self.role = self._roles[self.np_random.integers(len(self._roles))]
        self._bot = self._new_bot(int(self.np_random.integers(2**63)))
        for _ in range(_MOST_TRIES):
            self._episode = Episode(self.game, self.np_random, self._planes)
            self._play_the_others(self._episode)
            if not self._episode.is_over:
                return self._observe(self._episode)
        raise Error(f"in {_MOST_TRIES} games, {self.game.roles[self.role]} never had to choose")

    def step(self, action: SupportsIndex) -> tuple[NDArray[np.int8], float, bool, bool, dict[str, Any]]:
        episode = self._started()
        if episode.is_over:
            raise Error("the episode is over, so call reset")
        episode.act({self.role: action})
        self._play_the_others(episode)
        if self.render_mode == "human":
            self.render()
        observation, info = self._observe(episode)
        return observation, episode.reward(self.role), episode.is_over, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action, whether it is legal."""
        return self._started().state.view(self.role).legal

    def render(self) -> Any:
        """The game as your role sees it."""
        return render(self._started().state.view(self.role), self.render_mode)

    def _started(self) -> Episode:
        if self._episode is None:
            raise Error("call reset first")
        return self._episode

    def _play_the_others(self, episode: Episode) -> None:
        while (movers := episode.movers) and self.role not in movers:
            if self._bot is None:
                moves = episode.state.legal_moves(movers[0])
                episode.play(movers[0], moves[self.np_random.integers(len(moves))])
            else:
                episode.play(movers[0], self._bot.choose(episode.state, movers[0]))

    def _observe(self, episode: Episode) -> tuple[NDArray[np.int8], dict[str, Any]]:
        observation, mask = episode.observe(self.role)
        return observation, {"action_mask": mask, "illegal": bool(episode.offenders)}


gymnasium.register("ludex/Game-v0", entry_point=f"{__name__}:GameEnv")
