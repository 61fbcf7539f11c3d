"""Many games at once, for reinforcement learning."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import opponents_budget, seed_or_fresh, seed_or_none, whole
from .agents import AgentLike, Entrant
from .errors import Error
from .game import Game, Path, as_game
from .state import CHANCE


class Step(NamedTuple):
    """A row for each game. The arrays are new at every step, so they may be kept."""

    observation: NDArray[np.uint8]
    """What `player` knows, as in `View.observation`, or as planes."""
    legal: NDArray[np.bool_]
    """For each action, whether `player` may take it."""
    player: NDArray[np.int32]
    """The number of the role that is to choose."""
    done: NDArray[np.bool_]
    """Whether the step ended a game. The arrays above are then of the next one."""
    goals: NDArray[np.float32]
    """Where `done`, each role's goal from 0 to 100, and elsewhere 0."""
    key: NDArray[np.uint64] | None
    """With `keys`, the information state of `player`, as in `View.key`."""


class VectorEnv:
    """Plays `count` games side by side in the circuit's lanes, and asks for one action in each at every step.

    It draws chance itself, and releases the interpreter's lock. Where roles move at once, it asks each in
    turn, and shows none the others' choices until all have chosen.

    `opponents` gives roles to agents, as in `{"yellow": "random"}`. They have `iterations` or `time` seconds
    for a move, by default 100 iterations. Only `random` plays in the lanes; others think game by game.
    """

    def __init__(self, game: Game | Path, count: int, seed: int | None = None, *,
                 opponents: Mapping[Any, AgentLike] | None = None, iterations: int | None = None,
                 time: float | None = None, planes: bool = False, keys: bool = False) -> None:
        self.game = as_game(game)
        self.count = whole("count", count, 1, 2**20)
        self._opponents = {self.game.role(role): Entrant(agent) for role, agent in (opponents or {}).items()}
        if CHANCE in self._opponents:
            raise Error("chance draws its moves by the odds, so it takes no opponent")
        self._keys = bool(keys)
        self._shape = (self.count, *self.game.observation_shape(planes))
        self._core = _core.VectorEnv(
            self.game._core, self.count, seed_or_fresh(seed),
            {role: entrant.spec for role, entrant in self._opponents.items()},
            *opponents_budget(time, iterations), bool(planes), self._keys)

    def reset(self, seed: int | None = None) -> Step:
        """Starts every game again. With a seed, play goes as in a new environment with that seed."""
        step = self._new_step()
        self._core.reset(seed_or_none(seed), step)
        return step

    def step(self, actions: ArrayLike) -> Step:
        """Takes an action in each game. An illegal one raises IllegalMove, and then no game has changed."""
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, unlike the dtype {given.dtype}")
        if given.shape != (self.count,):
            raise Error(f"actions must have the shape {(self.count,)}, unlike {given.shape}")
        step = self._new_step()
        self._core.step(given.astype(np.int64, order="C"), step)
        return step

    def sample(self) -> NDArray[np.int64]:
        """A legal action for each game, drawn uniformly."""
        actions = np.empty(self.count, np.int64)
        self._core.sample(actions)
        return actions

    def _new_step(self) -> Step:
        count = self.count
        return Step(np.empty(self._shape, np.uint8), np.empty((count, len(self.game.actions)), np.bool_),
                    np.empty(count, np.int32), np.empty(count, np.bool_),
                    np.empty((count, len(self.game.roles)), np.float32),
                    np.empty(count, np.uint64) if self._keys else None)

    def __len__(self) -> int:
        return self.count
