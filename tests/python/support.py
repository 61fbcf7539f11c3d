"""What the tests of the package share."""

import random
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import ludex

ROOT = Path(__file__).resolve().parents[2]
BAGS = ROOT / "tests/signature/bags.gdl"


class Case(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def game_of(self, rules: str, name: str = "game.gdl") -> ludex.Game:
        (self.folder / name).write_text(rules)
        return ludex.Game(self.folder / name)


def random_game(start: ludex.State, seed: int) -> Iterator[ludex.State]:
    """Every state of it."""
    draws, state = random.Random(seed), start
    while not state.is_terminal:
        yield state
        if state.player == ludex.CHANCE:
            odds = state.chance_odds()
            state = state.after(draws.choices(list(odds), list(odds.values()))[0])
        else:
            state = state.after(draws.choice(state.legal_moves()))
    yield state


def all_states(state: ludex.State) -> Iterator[ludex.State]:
    """One for each history that goes on from this one."""
    yield state
    for move in state.chance_odds() if state.movers[:1] == (ludex.CHANCE,) else state.legal_moves():
        yield from all_states(state.after(move))


def small_games() -> list[list[ludex.State]]:
    """All the histories of some games with secrets: cards, dice, moves, lists, and choices made at once."""
    games = [ludex.Game("kuhn_poker"), ludex.Game("liars_dice", faces=3),
             ludex.Game("phantom_tic_tac_toe", size=2), ludex.Game(BAGS), ludex.Game("goofspiel", cards=3)]
    starts = [{game.initial_state(seed) for seed in range(100)} for game in games]
    return [[state for start in of_game for state in all_states(start)] for of_game in starts]


def played(game: ludex.Game | str, *moves: str) -> ludex.State:
    state = (ludex.Game(game) if isinstance(game, str) else game).initial_state()
    for move in moves:
        state = state.after(move)
    return state


def lit(game: ludex.Game, observation: NDArray[np.uint8]) -> set[str]:
    """The names of the entries that are 1."""
    return {game.observation_names[entry] for entry in observation.nonzero()[0]}
