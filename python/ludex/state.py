"""States, and what a role knows of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import seed_or_fresh, whole
from ._drawing import as_html
from .errors import Error, IllegalMove

if TYPE_CHECKING:
    from .game import Game

CHANCE = -1
"""The number of chance, in place of a role's."""

Role = str | SupportsIndex
"""A role's name or number."""
Move = str | SupportsIndex
"""A move's text in KIF, such as "(drop 4)", or its action number."""


class State:
    """A point in a game, from `Game.initial_state` or `after`. It never changes.

    One role chooses at a time. Where several move at once, the players choose in order and then chance, and
    no view shows a choice until all have chosen.

    States are equal if their facts and their pending choices are. With hidden information each role must
    also have seen the same. They hash, copy and pickle, and draw themselves in a notebook.
    """

    __slots__ = ("game", "movers", "_core")

    def __init__(self, game: Game, core: _core.State) -> None:
        self.game = game
        self.movers = tuple(core.movers())
        """The roles that have still to choose in this step. There are none at the end."""
        self._core = core

    @property
    def is_terminal(self) -> bool:
        """Whether the game is over."""
        return not self.movers

    @property
    def player(self) -> int:
        """The number of the role to choose next, or CHANCE."""
        if not self.movers:
            raise Error("the game is over, so nobody is to move")
        return self.movers[0]

    def legal_moves(self, role: Role | None = None) -> list[str]:
        """Those of `player`, or of this role, in a fixed order. There are none unless it is to move."""
        if role is None:
            return self._core.legal_moves(self.player) if self.movers else []
        return self._core.legal_moves(self.game.role(role))

    def legal_actions(self, role: Role | None = None) -> list[int]:
        """The same as action numbers. Chance has none."""
        mover = self.game.role(role) if role is not None else self.movers[0] if self.movers else 0
        if mover == CHANCE:
            raise Error("the moves of chance have no action numbers; chance_odds() lists them")
        return [self.game.action(move) for move in self._core.legal_moves(mover)]

    def chance_odds(self) -> dict[str, float]:
        """The probability of each move that chance can make. There are none unless it is to move."""
        if CHANCE not in self.movers:
            return {}
        weights = self._core.chance_weights()
        total = sum(weights)
        moves = self._core.legal_moves(CHANCE)
        return {move: weight / total for move, weight in zip(moves, weights) if weight}

    def after(self, move: Move | Mapping[Any, Move]) -> State:
        """The state after a move of `player`, or after a move for each role of a mapping."""
        if not self.movers:
            raise IllegalMove(f"{move!r} is not legal, since the game is over")
        if not isinstance(move, Mapping):
            return State(self.game, self._core.after(self.player, move))
        moves = {self.game.role(role): choice for role, choice in move.items()}
        core = self._core
        # A role that is not to move comes first, so that it is refused before the step is made.
        for role in sorted(moves, key=lambda role: role in self.movers):
            core = core.after(role, moves[role])
        return State(self.game, core)

    @property
    def goals(self) -> list[int]:
        """At the end, each player's goal, from 0 to 100."""
        self._require_the_end("goals")
        return self._core.goals()

    @property
    def scores(self) -> list[int | None]:
        """At the end, each player's points in the game's own terms, such as chips, if it keeps any."""
        self._require_the_end("scores")
        return self._core.scores()

    def _require_the_end(self, what: str) -> None:
        if self.movers:
            raise Error(f"there are no {what} until the game is over")

    @property
    def facts(self) -> list[str]:
        """All that hold, hidden or not, in a fixed order."""
        return self._core.facts()

    @property
    def history(self) -> list[tuple[int, str]]:
        """Each choice that led here: the role's number, and its move."""
        return self._core.choices()

    def view(self, role: Role | None = None) -> View:
        """What `player`, or this role, knows here."""
        return View(self.game, self._core.view(self.player if role is None else self.game.role(role)))

    def play_out(self, games: int = 512, seed: int | None = None) -> list[float]:
        """Each player's mean goal in random games from here. The circuit plays 512 at a time."""
        return self._core.play_out(whole("games", games), seed_or_fresh(seed))

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, State) and self._core.identity() == other._core.identity()
                and self.game == other.game and self.facts == other.facts)

    def __hash__(self) -> int:
        return hash(self._core.identity())

    def __copy__(self) -> State:
        return self

    def __deepcopy__(self, memo: object) -> State:
        return self

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        return _unpickle_state, (self.game, self._core.setup(), self.history)

    def __repr__(self) -> str:
        return f"<State of {self.game!r} after {len(self.history)} choices>"

    def __str__(self) -> str:
        return self._core.draw(False)

    def _repr_html_(self) -> str:
        return as_html(self._core.draw(True))


def _unpickle_state(game: Game, setup: list[str], history: list[tuple[int, str]]) -> State:
    core = game._core.restored_state(set(setup))
    for role, move in history:
        core = core.after(role, move)
    return State(game, core)


@dataclass(frozen=True)
class Beliefs:
    """The states that a role may be in, if the other players choose at random."""

    states: list[State]
    probabilities: list[float]
    exact: bool
    """Otherwise the states are a sample, and may repeat."""

    @cached_property
    def facts(self) -> dict[str, float]:
        """The probability of each fact that may hold."""
        sums: defaultdict[str, float] = defaultdict(float)
        for state, probability in zip(self.states, self.probabilities):
            for fact in state.facts:
                sums[fact] += probability
        return {fact: round(total, 9) for fact, total in sums.items()}


class View:
    """All that one role knows at some point, and nothing else. It draws itself as that role sees the game."""

    def __init__(self, game: Game, core: _core.View) -> None:
        self.game = game
        self._core = core

    @property
    def role(self) -> int:
        """Its number."""
        return self._core.player()

    @property
    def legal_moves(self) -> list[str]:
        """There are none unless the role is to move."""
        return self._core.legal_moves()

    @property
    def legal(self) -> NDArray[np.bool_]:
        """For each of the game's actions, whether it is legal."""
        mask = np.empty(len(self.game.actions), np.bool_)
        self._core.write_mask(mask)
        return mask

    @property
    def observation(self) -> NDArray[np.uint8]:
        """A 0 or a 1 for each of `Game.observation_names`."""
        observation = np.empty(self.game.observation_shape(), np.uint8)
        self._core.write_observation(observation)
        return observation

    @property
    def key(self) -> int:
        """The information state: a 64-bit hash of the role, `setup` and `steps`, the same in every run."""
        return self._core.key()

    @property
    def setup(self) -> list[str]:
        """The facts of what the role brought, such as a deck list."""
        return self._core.setup()

    @property
    def steps(self) -> list[tuple[str | None, list[str]]]:
        """For each step so far, the role's own move, if it made one, and its percepts."""
        return self._core.steps()

    @property
    def percepts(self) -> list[str]:
        """Those of the last step. Another role's move is seen as "(did ROLE MOVE)"."""
        steps = self.steps
        return steps[-1][1] if steps else []

    def beliefs(self, samples: int = 512, seed: int | None = None) -> Beliefs:
        """The states that fit what the role knows: all while they are at most `samples`, or else a sample."""
        cores, probabilities, exact = self._core.beliefs(whole("samples", samples, 1, 10**6),
                                                         seed_or_fresh(seed))
        return Beliefs([State(self.game, core) for core in cores], probabilities, exact)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.game.roles[self.role]} in {self.game!r}>"

    def __str__(self) -> str:
        return self._core.draw(False)

    def _repr_html_(self) -> str:
        return as_html(self._core.draw(True))
