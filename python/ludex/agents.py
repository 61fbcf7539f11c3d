"""Agents written in Python, and how Ludex finds them by name."""

from __future__ import annotations

import abc
import itertools
import pkgutil
import random
import re
import sys
import weakref
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Union

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import as_text
from ._digest import digest_of
from .errors import Error
from .game import Game
from .state import Move, State, View


class Turn(View):
    """What an agent is told when it must choose: its role's view, and its budget."""

    state: State | None
    """Its `player` is this role. It is None with hidden information, where `beliefs` stands in for it."""
    seconds: float | None
    iterations: int | None
    """The agent should keep to whichever of the two ends first. Either may be None."""
    seed: int
    """The same throughout a match. With random numbers from it, a seeded match repeats."""


class Agent(abc.ABC):
    """Plays a role. Give Ludex the class, and it makes an object for each match; or give it one object.

    A plain function of a Turn will do too. No agent is asked where it has only one legal move.
    """

    @abc.abstractmethod
    def choose(self, turn: Turn) -> Move:
        """One of `turn.legal_moves`, or its action number."""


class Leaves(NamedTuple):
    """States that a search wants valued, with a row for each. The arrays are as in Step."""

    game: Game
    observation: NDArray[np.uint8]
    legal: NDArray[np.bool_]
    player: NDArray[np.int32]
    """CHANCE where no player is to move, and then no action is legal."""


class Mcts:
    """Ludex's MCTS, with a Python function in place of playouts. It plays games without hidden information.

    `evaluate` takes Leaves, and returns `values[n, role]` on the goals' scale of 0 to 100. It may return a
    tuple of those and `policy[n, action]`, which has probabilities or other weights from 0 up.

    Keywords are options of the agent `mcts`, with `select="puct"` by default. `leaves=256` fixes the size of
    a batch, which otherwise grows with the budget.
    """

    def __init__(self, evaluate: Callable[[Leaves], Any], **options: object) -> None:
        if not callable(evaluate):
            raise TypeError(f"evaluate must be a function, unlike {evaluate!r}")
        self.evaluate = evaluate
        self.options: dict[str, object] = {"select": "puct", **options}


AgentLike = Union[str, Agent, type[Agent], Callable[[Turn], Move], Mcts]
"""One of Ludex's agents as the command line names it, such as "mcts:c=0.5", or one written in Python."""

_entrants: weakref.WeakValueDictionary[str, Entrant] = weakref.WeakValueDictionary()
# None unless this process runs only a command.
_agents_of_the_command: dict[str, AgentLike] | None = None


def begin_command(agents: Mapping[str, AgentLike]) -> None:
    """From now on this process runs only a command, which may name these agents."""
    global _agents_of_the_command
    _agents_of_the_command = dict(agents)


def _seed_global_generators(seed: int) -> None:
    """Forked workers would all draw the same numbers. A caller's own generators are left alone."""
    if _agents_of_the_command is None:
        return
    random.seed(seed)
    np.random.seed(random.getrandbits(32))
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(random.getrandbits(63))


def name_of(agent: object) -> str:
    if isinstance(agent, Mcts):
        return name_of(agent.evaluate)
    return agent if isinstance(agent, str) else getattr(agent, "__name__", type(agent).__name__).strip("<>")


def version_of(agent: object) -> str | None:
    """A hash of its code and all that it holds, or None if a part of it cannot be hashed."""
    try:
        return digest_of(agent.evaluate if isinstance(agent, Mcts) else agent)[:16]
    except Exception:  # An object's own __reduce__ may raise anything.
        return None


def spec_of(agent: AgentLike, **options: object) -> str:
    """As the command line would name it. For a Python agent, the options must give its `name`."""
    if isinstance(agent, str):
        return agent
    if not (callable(agent) or isinstance(agent, Mcts) or hasattr(agent, "choose")):
        raise TypeError(f"an agent is a name, a function, an Agent or an Mcts, unlike {agent!r}")
    kind, own = ("python_mcts", agent.options) if isinstance(agent, Mcts) else ("python", {})
    return kind + ":" + ",".join(f'{key}="{as_text(value)}"' for key, value in {**options, **own}.items())


class Entrant:
    """An agent, and the `spec` by which Ludex can make it for as long as this object lives."""

    def __init__(self, agent: AgentLike) -> None:
        self.agent = agent
        stem = re.sub(r"\W", "_", name_of(agent))
        names = (f"{stem}_{number}" if number > 1 else stem for number in itertools.count(1))
        name = next(name for name in names if _entrants.setdefault(name, self) is self)
        self.spec = spec_of(agent, name=name)


def _find(name: str) -> Any:
    if _agents_of_the_command and name in _agents_of_the_command:
        return _agents_of_the_command[name]
    if name in _entrants:
        return _entrants[name].agent
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise Error(f"there is no Python agent {name!r}, as MODULE.NAME would give one: {error}") from error


def make_chooser(name: str, core: _core.Game, seed: int) -> Callable[..., Move]:
    """For the agent `python`, once in each match."""
    agent = _find(name)
    _seed_global_generators(seed)
    if isinstance(agent, type):
        agent = agent()
    choose = getattr(agent, "choose", agent)
    if not callable(choose):
        raise Error(f"{name} is not an agent: it is no function, and has no method choose")
    game = Game._of(core)

    def ask(view: _core.View, state: _core.State | None, seconds: float | None,
            iterations: int | None) -> Move:
        turn = Turn(game, view)
        turn.state = None if state is None else State(game, state)
        if turn.state is not None:
            turn.state.movers = tuple(sorted(turn.state.movers, key=lambda role: role != turn.role))
        turn.seconds, turn.iterations, turn.seed = seconds, iterations, seed
        move: Move = choose(turn)
        return move

    return ask


def _as_floats(what: str, given: Any, shape: tuple[int, ...]) -> NDArray[np.float32]:
    # A PyTorch tensor may be on a GPU, and may have gradients.
    numbers = np.asarray(given.detach().float().cpu().numpy() if hasattr(given, "detach") else given)
    if numbers.dtype.kind not in "biuf":
        raise TypeError(f"the function's {what} must be numbers, unlike the dtype {numbers.dtype}")
    if numbers.shape != shape:
        raise Error(f"the function's {what} must have the shape {shape}, unlike {numbers.shape}")
    return numbers.astype(np.float32, order="C")


def make_evaluator(name: str, core: _core.Game, seed: int) -> Callable[..., tuple[NDArray[np.float32], ...]]:
    """For the agent `python_mcts`, once in each match."""
    found = _find(name)
    _seed_global_generators(seed)
    evaluate = found.evaluate if isinstance(found, Mcts) else found
    game = Game._of(core)

    def ask(observations: bytearray, masks: bytearray, players: list[int]) -> tuple[NDArray[np.float32], ...]:
        count = len(players)
        legal = np.frombuffer(masks, np.bool_).reshape(count, -1)
        answer = evaluate(Leaves(game, np.frombuffer(observations, np.uint8).reshape(count, -1), legal.copy(),
                                 np.array(players, np.int32)))
        values, policy = answer if isinstance(answer, tuple) else (answer, legal)
        values = _as_floats("values", values, (count, len(game.roles)))
        wrong = values[~((values > -0.01) & (values < 100.01))]
        if wrong.size:
            raise Error(f"the function's values must be goals from 0 to 100, unlike {wrong[0]}")
        policy = np.where(legal, _as_floats("policy", policy, legal.shape), np.float32(0))
        wrong = policy[~(np.isfinite(policy) & (policy >= 0))]
        if wrong.size:
            raise Error(f"the function's policy must have weights from 0 up, unlike {wrong[0]}")
        # The search takes the best move's prior as 1.
        best = policy.max(axis=1, keepdims=True)
        return values.clip(0, 100), np.divide(policy, best, out=np.ones_like(policy), where=best > 0)

    return ask
