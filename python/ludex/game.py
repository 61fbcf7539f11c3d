"""Compiled rules, and their fixed numbers."""

from __future__ import annotations

import os
import warnings
import weakref
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import as_text, seed_or_none, whole
from .errors import Error
from .state import CHANCE, Role, State

Path = str | os.PathLike[str]
_Item = TypeVar("_Item", bound=np.generic)
_ENGINES = ("auto", "relational", "circuit")

# By the identity of their cores.
_live: weakref.WeakValueDictionary[int, Game] = weakref.WeakValueDictionary()


def games() -> list[str]:
    """The names of the bundled games."""
    return _core.bundled_games()


def _name_or_path(given: Path) -> str:
    """A path is made absolute, so that it outlasts a change of folder."""
    text = os.fsdecode(given)
    return os.path.abspath(text) if os.path.exists(text) and not os.path.isdir(text) else text


class Game:
    """A game's rules, compiled. Threads may share it, and it can be pickled.

    `rules` is a path, or the name of a bundled game. Further keywords set its parameters, as in
    `Game("hex", size=7)`; so does `parameters`, for a name that this call takes for itself. `setups` gives
    roles a file of lists, such as decks, or the name of a list in the rules.
    """

    roles: tuple[str, ...]
    """The players. A role's number is its place here; chance is not among them, and has the number CHANCE."""
    has_chance: bool
    has_hidden_information: bool
    is_numbered: bool
    """Whether it has actions and observations. A game that is too large for a circuit has only states."""
    engine: str
    fingerprint: str
    """A hash of the rules and the parameters."""
    parameters: dict[str, str]
    """The value of every parameter, whether it was set or not."""

    def __init__(self, rules: Path, /, *, setups: Mapping[str, Path] | None = None,
                 engine: Literal["auto", "relational", "circuit"] = "auto",
                 parameters: Mapping[str, object] | None = None, **more: object) -> None:
        if engine not in _ENGINES:
            raise Error(f"engine must be one of {', '.join(_ENGINES)}, unlike {engine!r}")
        self._rules = _name_or_path(rules)
        self._given = {name: as_text(value) for name, value in {**(parameters or {}), **more}.items()}
        self._setups = {role: _name_or_path(lists) for role, lists in (setups or {}).items()}
        self._adopt(_core.Game(self._rules, self._given, self._setups, _ENGINES.index(engine)))
        for notice in sorted(self._core.about()["notices"]):
            warnings.warn(notice, stacklevel=2)

    def _adopt(self, core: _core.Game) -> None:
        self._core = core
        about = core.about()
        self.roles = tuple(about["roles"])
        self.has_chance = about["has_chance"]
        self.has_hidden_information = about["has_hidden_information"]
        self.is_numbered = about["is_numbered"]
        self.engine = about["engine"]
        self.fingerprint = about["fingerprint"]
        self.parameters = about["parameters"]
        _live[id(core)] = self

    @staticmethod
    def _of(core: _core.Game) -> Game:
        """For a game that Ludex may have loaded by itself, as a tournament does."""
        game = _live.get(id(core))
        if game is None:
            game = Game.__new__(Game)
            game._adopt(core)
            game._rules, game._given, game._setups = core.about()["path"], game.parameters, {}
        return game

    def initial_state(self, seed: int | None = None) -> State:
        """The start. Where roles bring lists, a seed draws them; without one each brings its first."""
        return State(self, self._core.initial_state(seed_or_none(seed)))

    def role(self, role: Role) -> int:
        """The number of a role, given its name or its number."""
        if not isinstance(role, str):
            return whole("a role's number", role, CHANCE if self.has_chance else 0, len(self.roles) - 1)
        if role.lower() in self.roles:
            return self.roles.index(role.lower())
        if role.lower() == "random" and self.has_chance:
            return CHANCE
        raise Error(f"there is no role {role!r}; the roles are {', '.join(self.roles)}")

    @cached_property
    def actions(self) -> tuple[str, ...]:
        """Every move that a player may ever make. An action is a place in this list."""
        return tuple(self._core.actions())

    def action(self, move: str) -> int:
        """The action number of a move."""
        if move not in self._action_numbers:
            raise Error(f"{move!r} is not one of this game's actions")
        return self._action_numbers[move]

    @cached_property
    def _action_numbers(self) -> dict[str, int]:
        return {move: number for number, move in enumerate(self.actions)}

    @cached_property
    def facts(self) -> tuple[str, ...]:
        """Every fact that may ever hold. An observation starts with an entry for each."""
        return tuple(self._core.facts())

    @cached_property
    def observation_names(self) -> tuple[str, ...]:
        """What each entry of an observation stands for."""
        return tuple(self._core.observation_names())

    @cached_property
    def _planes(self) -> tuple[tuple[str, ...], NDArray[np.intp]]:
        names, height, width, entries = self._core.planes()
        return tuple(names), np.array(entries, np.intp).reshape(len(names), height, width)

    @property
    def plane_names(self) -> tuple[str, ...]:
        """What each plane stands for, with * for the coordinates. It raises Error if there is no board."""
        return self._planes[0]

    def observation_shape(self, planes: bool = False) -> tuple[int, ...]:
        """That of one observation: (entries,), or as planes (planes, rows, columns)."""
        return self._planes[1].shape if planes else (len(self.observation_names),)

    def planes(self, observation: NDArray[_Item]) -> NDArray[_Item]:
        """Lays observations out over the board: the last axis becomes planes, rows and columns."""
        observation = np.asarray(observation)
        if observation.shape[-1:] != self.observation_shape():
            raise Error(f"an observation of this game has {len(self.observation_names)} entries on its last "
                        f"axis, unlike the shape {observation.shape}")
        entries = self._planes[1]
        planes: NDArray[_Item] = observation[..., entries]
        planes[..., entries < 0] = 0
        return planes

    def _arguments(self) -> list[str]:
        """For a command: its options, and then the game."""
        return [*(f"--set={name}={value}" for name, value in self._given.items()),
                *(f"--setup={role}={lists}" for role, lists in self._setups.items()),
                f"--engine={self.engine}", self._rules]

    def _identity(self) -> tuple[object, ...]:
        return self.fingerprint, self.engine, tuple(sorted(self._setups.items()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return _unpickle_game, (self._identity(), self._rules, self._given, self._setups, self.engine)

    def __repr__(self) -> str:
        settings = "".join(f", {name}={value}" for name, value in self._given.items())
        return f"Game({self._rules!r}{settings})"


def _unpickle_game(identity: tuple[object, ...], rules: str, parameters: dict[str, str],
                   setups: dict[str, str], engine: Literal["relational", "circuit"]) -> Game:
    for game in list(_live.values()):
        if game._identity() == identity:
            return game
    game = Game(rules, setups=setups, engine=engine, parameters=parameters)
    if game.fingerprint != identity[0]:
        raise Error(f"this was pickled from another game: the rules of {rules} have changed since")
    return game


def as_game(game: Game | Path) -> Game:
    if not isinstance(game, (Game, str, os.PathLike)):
        raise TypeError(f"a game is a Game, a name or a path, unlike {game!r}")
    return game if isinstance(game, Game) else Game(game)
