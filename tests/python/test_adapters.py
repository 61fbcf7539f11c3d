"""The adapters, under their libraries' own checks. They are skipped without those libraries."""

import unittest
import warnings
from contextlib import redirect_stdout
from importlib.util import find_spec
from io import StringIO

from support import Case

import ludex


def numbered_games() -> list[ludex.Game]:
    return [game for game in map(ludex.Game, ludex.games()) if game.is_numbered]


@unittest.skipUnless(find_spec("gymnasium"), "there is no Gymnasium")
class Gymnasium(Case):
    def test_check_env_passes_for_every_bundled_game(self) -> None:
        import gymnasium
        from gymnasium.utils.env_checker import check_env

        for game in numbered_games():
            with self.subTest(game), redirect_stdout(StringIO()), warnings.catch_warnings():
                warnings.simplefilter("error", UserWarning)
                check_env(gymnasium.make("ludex.gymnasium:ludex/Game-v0", game=game).unwrapped)

    def test_an_illegal_move_loses_and_an_opponent_plays(self) -> None:
        from ludex.gymnasium import GameEnv

        env = GameEnv("connect_four", lambda turn: 1, role="red", planes=True)
        for actions, reward in [([0, 0, 0, 0], 1), ([0, 2, 4, 6], -1), ([7], -1), ([1, 1, 1, 1], -1)]:
            self.assertIn(env.reset()[0], env.observation_space)
            results = [env.step(action)[1:3] for action in actions]
            self.assertEqual(results, [(0, False)] * (len(actions) - 1) + [(reward, True)])


@unittest.skipUnless(find_spec("pettingzoo"), "there is no PettingZoo")
class PettingZoo(Case):
    def test_the_api_tests_pass_for_every_bundled_game(self) -> None:
        from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

        from ludex.pettingzoo import ParallelEnv, TurnEnv

        for game in numbered_games():
            # They advise against dicts of observations, and names without numbers.
            with self.subTest(game), redirect_stdout(StringIO()), warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)
                api_test(TurnEnv(game), num_cycles=100)
                parallel_api_test(ParallelEnv(game), num_cycles=100)
                seed_test(lambda: TurnEnv(game), num_cycles=20)
                parallel_seed_test(lambda: ParallelEnv(game), num_cycles=20)

    def test_an_illegal_move_loses(self) -> None:
        from ludex.pettingzoo import ParallelEnv, TurnEnv

        env = TurnEnv("tic_tac_toe")
        env.reset()
        env.step(4)
        env.step(4)
        self.assertEqual((env.rewards, env.terminations), ({"x": 1, "o": -1}, {"x": True, "o": True}))
        both = ParallelEnv(ludex.Game("goofspiel", cards=3))
        both.reset(seed=1)
        both.step({"north": 0, "south": 1})
        self.assertEqual(both.step({"north": 0, "south": 0})[1], {"north": -1, "south": 1})
        self.assertEqual(both.agents, [])
