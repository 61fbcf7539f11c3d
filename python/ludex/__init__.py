"""Ludex plays any game from its rules, and makes any rule file a fast learning environment.

>>> import ludex
>>> game = ludex.Game("connect_four", width=7)
>>> env = ludex.VectorEnv(game, 4096, seed=1)
>>> step = env.reset()
>>> step = env.step(env.sample())

The modules `ludex.gymnasium` and `ludex.pettingzoo` have adapters for those libraries.
"""

from pathlib import Path

from . import _core
from .agents import Agent, Leaves, Mcts, Turn
from .commands import exploit, solve, train
from .errors import Error, IllegalMove, RuleFault
from .game import Game, games
from .matches import Bot, Standing, match
from .state import CHANCE, Beliefs, State, View
from .tournaments import Results, tournament
from .vector_env import Step, VectorEnv

__all__ = ["Agent", "Beliefs", "Bot", "CHANCE", "Error", "Game", "IllegalMove", "Leaves", "Mcts", "Results",
           "RuleFault", "Standing", "State", "Step", "Turn", "VectorEnv", "View", "exploit", "games", "match",
           "solve", "tournament", "train"]
__version__ = _core.version

_core.set_folder(str(Path(_core.__file__).absolute().parent))
