"""The lanes, held to what single states give."""

import threading
from collections import Counter

import numpy as np
from support import ROOT, Case, lit, small_games

import ludex

FAULTY = """role(a) var n : 0..3 = 0  phase p by a { legal(go) :- %s  go :: n += 1 }
            terminal :- n = %d  goal(a, 1) :- %s"""


def mean_goals(env: ludex.VectorEnv) -> list[float]:
    """Of the first game in each place, under random play."""
    env.reset()
    goals, is_done = np.zeros((env.count, len(env.game.roles))), np.zeros(env.count, np.bool_)
    while not is_done.all():
        step = env.step(env.sample())
        goals[~is_done] = step.goals[~is_done]
        is_done |= step.done
    return [float(mean) for mean in goals.mean(axis=0)]


class Lanes(Case):
    def test_games_without_chance_go_as_their_states_do(self) -> None:
        for game, planes in [(ludex.Game("connect_four"), False), (ludex.Game("connect_four", width=3), True),
                             (ludex.Game(ROOT / "rulesets/tic_tac_toe.kif"), True),
                             (ludex.Game("tron"), False), (ludex.Game("rock_paper_scissors"), False),
                             (ludex.Game("peg_solitaire"), False)]:
            env = ludex.VectorEnv(game, 777, seed=1, planes=planes, keys=True)
            states = dict.fromkeys([0, 63, 64, 255, 256, 511, 512, 776], game.initial_state())
            step, ended = env.reset(), 0
            for _ in range(50):
                actions = env.sample()
                after = env.step(actions)
                assert step.key is not None
                for place, state in states.items():
                    view = state.view()
                    expected = game.planes(view.observation) if planes else view.observation
                    self.assertEqual(step.observation[place].tolist(), expected.tolist())
                    self.assertEqual((step.legal[place].tolist(), step.player[place], int(step.key[place])),
                                     (view.legal.tolist(), state.player, view.key))
                    state = state.after(actions[place])
                    self.assertEqual(after.done[place], state.is_terminal)
                    self.assertEqual(after.goals[place].tolist(),
                                     state.goals if state.is_terminal else [0] * len(game.roles))
                    states[place] = game.initial_state() if state.is_terminal else state
                    ended += state.is_terminal
                step = after
            self.assertGreater(ended, 0)

    def test_games_with_chance_and_secrets_show_what_their_states_do(self) -> None:
        for states in small_games():
            views = [state.view() for state in states if state.movers and state.player != ludex.CHANCE]
            expected = {(view.role, view.key, bytes(view.observation), bytes(view.legal)) for view in views}
            env = ludex.VectorEnv(states[0].game, 600, seed=1, keys=True)
            step, met = env.reset(), set()
            for _ in range(30):
                assert step.key is not None
                met |= set(zip(step.player.tolist(), step.key.tolist(), map(bytes, step.observation),
                               map(bytes, step.legal)))
                step = env.step(env.sample())
            with self.subTest(env.game):
                self.assertFalse(met - expected)
                self.assertGreater(len(met), len(expected) / 2)

    def test_every_bundled_game_ends_as_its_playouts_do(self) -> None:
        for name in ("pig", "hearts", "backgammon", "leduc_poker", "reversi"):
            game = ludex.Game(name)
            with self.subTest(name):
                np.testing.assert_allclose(mean_goals(ludex.VectorEnv(game, 1024, seed=1)),
                                           game.initial_state().play_out(8192, seed=1), atol=6)

    def test_chance_keeps_to_its_odds(self) -> None:
        game = self.game_of("""role(a) var n : 0..6 var over
            phase roll by random { legal(roll(N)) weight N :- N in 0..6  roll(N) :: n := N & goto(end) }
            phase end by a { legal(stop) stop :: over }  terminal :- over  goal(a, n)""")
        env = ludex.VectorEnv(game, 21_000, seed=1)
        env.reset()
        counts = Counter(env.step(env.sample()).goals[:, 0].tolist())
        self.assertEqual(set(counts), {1, 2, 3, 4, 5, 6})
        for face, count in counts.items():
            self.assertAlmostEqual(count, 1000 * face, delta=250)

    def test_a_player_at_hearts_sees_one_hand(self) -> None:
        env = ludex.VectorEnv("hearts", 3, seed=1)
        step = env.reset()
        for role in env.game.roles:
            for observation in step.observation:
                hands = [name for name in lit(env.game, observation) if name.startswith("(hand")]
                self.assertEqual(Counter(name.split()[1] for name in hands), {role: 13})
            step = env.step(env.sample())

    def test_a_seed_repeats_play(self) -> None:
        def trace(env: ludex.VectorEnv, seed: int | None) -> list[bytes]:
            return [env.reset(seed).observation.tobytes()] + [env.step(env.sample()).observation.tobytes()
                                                              for _ in range(9)]
        env = ludex.VectorEnv("leduc_poker", 100, seed=5)
        first = trace(env, None)
        self.assertNotEqual(trace(env, None), first)
        self.assertEqual(trace(env, 5), first)

    def test_other_seats_can_be_agents(self) -> None:
        env = ludex.VectorEnv("tic_tac_toe", 9000, 1, opponents={"x": "random"})
        self.assertAlmostEqual(mean_goals(env)[0], 64.84, delta=2)
        env = ludex.VectorEnv("tic_tac_toe", 20, 1, opponents={"x": "alphabeta"}, iterations=20_000)
        self.assertEqual(set(env.reset().player.tolist()), {1})
        self.assertGreater(mean_goals(env)[0], 90)

        def folds_the_lowest(turn: ludex.Turn) -> str:
            is_low = "(card second 1)" in lit(turn.game, turn.observation)
            self.assertEqual(is_low, "(did random (deal second 1))" in turn.steps[1][1])
            return "fold" if is_low else "call"
        env = ludex.VectorEnv("kuhn_poker", 60, 1, opponents={1: folds_the_lowest})
        env.reset()
        step = env.step(np.full(60, env.game.action("bet")))
        self.assertEqual(set(step.goals[:, 0].tolist()), {0, 75, 100})
        with self.assertRaisesRegex(ludex.Error, "mcts cannot play"):
            ludex.VectorEnv("kuhn_poker", 1, opponents={1: "mcts"})
        with self.assertRaisesRegex(ludex.Error, "leaves none"):
            ludex.VectorEnv("kuhn_poker", 1, opponents={0: "random", 1: "random"})

    def test_bad_actions_are_named_and_change_nothing(self) -> None:
        env = ludex.VectorEnv("tic_tac_toe", 600, seed=1)
        with self.assertRaisesRegex(ludex.Error, "call reset"):
            env.step(np.zeros(600, np.int64))
        env.reset()
        env.step(np.zeros(600, np.uint8))
        for last, words in [(0, r"game 599 got the action 0, \(mark 1 1\), which is not legal for o"),
                            (9, "game 599 got the action 9"), (-1, "action -1")]:
            with self.assertRaisesRegex(ludex.IllegalMove, words):
                env.step([1] * 599 + [last])
        with self.assertRaisesRegex(TypeError, "float64"):
            env.step(np.ones(600))
        with self.assertRaisesRegex(ludex.Error, r"\(600,\).*\(600, 1\)"):
            env.step(np.ones((600, 1), np.int32))
        step = env.step(np.full(1200, 8, ">i2")[::2])
        self.assertEqual(step.legal.tolist(), [[False] + [True] * 7 + [False]] * 600)
        with self.assertRaisesRegex(ludex.Error, "count must be from 1"):
            ludex.VectorEnv("tic_tac_toe", 0)

    def test_faults_of_the_rules_are_raised(self) -> None:
        for parts, words in [(("n < 1", 3, "n = 3"), "no legal move"), (("n < 9", 2, "n = 3"), "no goal"),
                             (("n < 9", 9, "n = 3"), "outside")]:
            env = ludex.VectorEnv(self.game_of(FAULTY % parts), 2)
            env.reset()
            with self.assertRaisesRegex(ludex.RuleFault, words):
                for _ in range(5):
                    env.step([0, 0])
            with self.assertRaisesRegex(ludex.Error, "call reset"):
                env.step([0, 0])
            self.assertTrue(env.reset().legal.all())

    def test_other_threads_run_during_a_step(self) -> None:
        env = ludex.VectorEnv("connect_four", 100_000, seed=1)
        env.reset()
        # A thread can find the environment in use only if the other has released the lock.
        refusals: list[str] = []

        def use() -> None:
            for _ in range(500):
                try:
                    if not refusals:
                        env.reset()
                except ludex.Error as error:
                    refusals.append(str(error))
        thread = threading.Thread(target=use)
        thread.start()
        use()
        thread.join()
        self.assertIn("another call is still using this object", refusals)
