"""What the adapters for Gymnasium and PettingZoo share."""

import operator
from typing import SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .errors import Error
from .game import Game
from .state import CHANCE, State

RENDER_MODES = ["ansi", "human"]


def check_render_mode(render_mode: str | None) -> str | None:
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise Error(f"render_mode must be None or one of {', '.join(RENDER_MODES)}, unlike {render_mode!r}")
    return render_mode


def observation_space(game: Game, planes: bool) -> spaces.Box:
    return spaces.Box(0, 1, game.observation_shape(planes), np.int8)


class Episode:
    """One game, in which chance draws by itself, and an illegal action loses."""

    def __init__(self, game: Game, random: np.random.Generator, planes: bool) -> None:
        self.game = game
        self.random = random
        self.planes = planes
        self.offenders: set[int] = set()
        self.state = self._after_chance(game.initial_state(int(random.integers(2**63))))

    def _after_chance(self, state: State) -> State:
        while state.movers == (CHANCE,):
            odds = state.chance_odds()
            state = state.after(list(odds)[self.random.choice(len(odds), p=list(odds.values()))])
        return state

    @property
    def is_over(self) -> bool:
        return self.state.is_terminal or bool(self.offenders)

    @property
    def movers(self) -> list[int]:
        return [] if self.offenders else [role for role in self.state.movers if role != CHANCE]

    def play(self, role: int, move: str) -> None:
        self.state = self._after_chance(self.state.after({role: move}))

    def act(self, actions: dict[int, SupportsIndex]) -> None:
        """For some of the movers."""
        numbers = {role: operator.index(action) for role, action in actions.items()}
        self.offenders = {role for role, action in numbers.items()
                          if action not in self.state.legal_actions(role)}
        if not self.offenders:
            self.state = self._after_chance(self.state.after(numbers))

    def reward(self, role: int) -> float:
        """From -1 for a goal of 0 to 1 for 100."""
        if self.offenders:
            return -1.0 if role in self.offenders else 1.0
        return self.state.goals[role] / 50 - 1 if self.state.is_terminal else 0.0

    def observe(self, role: int) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
        """The observation and the mask."""
        view = self.state.view(role)
        observation = self.game.planes(view.observation) if self.planes else view.observation
        return observation.view(np.int8), (view.legal & (not self.offenders)).view(np.int8)


def render(shown: object, render_mode: str | None) -> str | None:
    if render_mode == "human":
        print(shown)
    return str(shown) if render_mode == "ansi" else None
