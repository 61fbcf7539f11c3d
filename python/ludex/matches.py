"""Agents at play."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from . import _core
from ._arguments import budget, seed_or_fresh, whole
from .agents import AgentLike, Entrant, name_of
from .game import Game, Path, as_game
from .state import Role, State


@dataclass(frozen=True)
class Standing:
    """One agent's results. A win is a goal above every other agent's, and a draw is a share of the top."""

    name: str
    mean_goal: float
    wins: int
    draws: int
    losses: int
    mean_score: float | None
    """If the game keeps a score."""


def match(game: Game | Path, agents: Sequence[AgentLike], games: int = 1, *, time: float | None = None,
          iterations: int | None = None, threads: int = 1, seed: int | None = None,
          record: Path | None = None) -> list[Standing]:
    """Plays games between an agent for each role, which move on by one seat after each game.

    A move may take `time` seconds or `iterations`, by default 100 ms. The folder `record` gets a MOVES file
    for each game. What a Python agent raises is passed on.
    """
    if isinstance(agents, str):
        raise TypeError(f"agents must be a list with one for each role, unlike {agents!r}")
    played = as_game(game)
    entrants = [Entrant(agent) for agent in agents]
    rows = _core.play_matches(played._core, [entrant.spec for entrant in entrants], whole("games", games),
                              *budget(time, iterations), whole("threads", threads, 1, 1024),
                              seed_or_fresh(seed), None if record is None else os.fsdecode(record))
    return [Standing(name_of(entrant.agent), *row) for entrant, row in zip(entrants, rows)]


class Bot:
    """An agent that can be asked for a move in any state, as in `state.after(bot.choose(state))`.

    It is shown only what its role knows, and keeps its tree or its beliefs while the states follow each
    other. A move may take `time` seconds or `iterations`, by default 100 ms.
    """

    def __init__(self, agent: AgentLike = "auto", *, time: float | None = None, iterations: int | None = None,
                 seed: int | None = None) -> None:
        self._entrant = Entrant(agent)
        self._core = _core.Bot(self._entrant.spec, seed_or_fresh(seed), *budget(time, iterations))

    def choose(self, state: State, role: Role | None = None) -> str:
        """A move for `state.player`, or for this role."""
        if not isinstance(state, State):
            raise TypeError(f"a bot chooses in a State, unlike {state!r}")
        return self._core.choose(state._core, state.player if role is None else state.game.role(role))
