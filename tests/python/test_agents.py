"""Agents in Python, and Ctrl-C."""

import os
import pickle
import signal
import threading
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray
from support import BAGS, Case, played, random_game

import ludex


@cache
def value_for_x(state: ludex.State) -> int:
    if state.is_terminal:
        return state.goals[0]
    return (min if state.player else max)(value_for_x(state.after(move)) for move in state.legal_moves())


class Perfect(ludex.Agent):
    def choose(self, turn: ludex.Turn) -> str:
        assert turn.state is not None
        values = {move: value_for_x(turn.state.after(move)) for move in turn.legal_moves}
        return (min if turn.role else max)(values, key=values.__getitem__)


def even(leaves: ludex.Leaves) -> NDArray[np.float64]:
    return np.full((len(leaves.player), len(leaves.game.roles)), 50.0)


class Matches(Case):
    def test_a_search_in_python_never_loses(self) -> None:
        own, other = ludex.match("tic_tac_toe", [Perfect, "random"], 20, seed=1, record=self.folder)
        self.assertEqual((own.name, own.losses, other.wins), ("Perfect", 0, 0))
        self.assertGreater(own.wins, 12)
        self.assertEqual(len(list(self.folder.glob("*.moves"))), 20)

    def test_a_turn_has_the_view_and_the_budget_and_runs_on_the_callers_thread(self) -> None:
        turns = []

        def first(turn: ludex.Turn) -> int:
            self.assertIs(threading.current_thread(), threading.main_thread())
            turns.append(turn)
            return int(turn.legal.argmax())
        for game in (str(BAGS), "kuhn_poker"):
            ludex.match(game, [first, "ismcts"], 4, iterations=20, seed=1)
        self.assertEqual({(turn.state, turn.seconds, turn.iterations, turn.role) for turn in turns},
                         {(None, None, 20, 0), (None, None, 20, 1)})
        for turn in turns:
            possible = turn.beliefs(seed=1).states[0].view(turn.role)
            self.assertEqual((possible.key, bytes(possible.observation)), (turn.key, bytes(turn.observation)))

    def test_where_roles_move_at_once_the_state_asks_the_agent_first(self) -> None:
        def highest(turn: ludex.Turn) -> str:
            assert turn.state is not None
            self.assertEqual(turn.state.after(turn.legal_moves[-1]).movers, (1 - turn.role,))
            return turn.legal_moves[-1]
        self.assertEqual(ludex.match(ludex.Game("goofspiel", cards=3), [highest, highest])[0].draws, 1)

    def test_what_goes_wrong_is_passed_on(self) -> None:
        def fails(turn: ludex.Turn) -> str:
            raise KeyError("its own")
        with self.assertRaisesRegex(KeyError, "its own"):
            ludex.match("tic_tac_toe", [fails, "random"])
        with self.assertRaisesRegex(ludex.IllegalMove, r"\(mark 9 9\) is not legal for x"):
            ludex.match("tic_tac_toe", [lambda turn: "(mark 9 9)", "random"])
        for agents, words in [(["random"], "needs 2 agents"), (["best", "random"], "no agent 'best'"),
                              (["python:nowhere.Best", "random"], "no Python agent 'nowhere.Best'")]:
            with self.assertRaisesRegex(ludex.Error, words):
                ludex.match("tic_tac_toe", agents)
        with self.assertRaisesRegex(ludex.Error, "time must be more than 0"):
            ludex.match("tic_tac_toe", ["random", "random"], time=float("nan"))

    def test_a_determinized_search_refuses_python_agents(self) -> None:
        for outer in ("pimc", "cheat"):
            for inner, words in [("python_mcts:test_agents.even", "a game with hidden information"),
                                 ("python:test_agents.Perfect", "cannot search for pimc or cheat")]:
                with self.assertRaisesRegex(ludex.Error, words):
                    ludex.match("kuhn_poker", [f"{outer}:agent=({inner})", "random"], 2, iterations=20)
        with self.assertRaisesRegex(ludex.Error, "cannot search for pimc or cheat"):
            ludex.match("tic_tac_toe", ["random", "cheat:agent=(python:test_agents.Perfect)"])

    def test_an_agents_game_lacks_the_lists_that_were_given(self) -> None:
        (self.folder / "secret.txt").write_text("4 blue")
        game = ludex.Game(BAGS, setups={"east": self.folder / "secret.txt"})
        seen = []

        def spy(turn: ludex.Turn) -> str:
            seen.append(turn.game.initial_state().facts)
            self.assertNotIn(b"secret", pickle.dumps(turn.game))
            self.assertEqual(len(turn.observation), len(game.observation_names))
            return turn.legal_moves[0]
        ludex.match(game, [spy, "random"], seed=1)
        self.assertIn("(bag east blue 4)", game.initial_state().facts)
        self.assertEqual(seen, [ludex.Game(BAGS).initial_state().facts])

    def test_a_bot_follows_a_game_or_jumps_about(self) -> None:
        bot = ludex.Bot("mcts", iterations=2000, seed=1)
        states = [state for seed in range(3) for state in random_game(played("tic_tac_toe"), seed)]
        for state in [*states, *reversed(states)]:
            if not state.is_terminal:
                self.assertEqual(value_for_x(state.after(bot.choose(state))), value_for_x(state))
        dealt = ludex.Game("kuhn_poker").initial_state().after("(deal first 2)").after("(deal second 3)")
        self.assertEqual(ludex.Bot("ismcts", iterations=200).choose(dealt.after("bet")), "call")
        with self.assertRaisesRegex(ludex.Error, "mcts cannot play"):
            bot.choose(dealt)


class Leaves(Case):
    def test_the_values_steer_the_search(self) -> None:
        game = ludex.Game("connect_four")
        sizes = []
        for column in (1, 6):
            def likes_a_corner(leaves: ludex.Leaves, column: int = column) -> NDArray[np.float64]:
                sizes.append(len(leaves.player))
                held = leaves.observation[:, game.facts.index(f"(disc {column} 1 red)")] * 100.0
                return np.stack([held, 100 - held], axis=1)
            bot = ludex.Bot(ludex.Mcts(likes_a_corner, leaves=32), iterations=640, seed=1)
            self.assertEqual(bot.choose(game.initial_state()), f"(drop {column})")
        self.assertEqual(max(sizes), 32)
        self.assertLess(len(sizes), 100)

    def test_the_policy_steers_the_search(self) -> None:
        for action in (0, 5):
            def prefers(leaves: ludex.Leaves, action: int = action) -> tuple[object, object]:
                return even(leaves), np.eye(7)[np.full(len(leaves.player), action)] + 0.01
            bot = ludex.Bot(ludex.Mcts(prefers), iterations=50, seed=1)
            self.assertEqual(bot.choose(ludex.Game("connect_four").initial_state()), f"(drop {action + 1})")

    def test_it_plays_with_chance_threads_and_moves_at_once(self) -> None:
        for game in (ludex.Game("pig", target=10), ludex.Game("goofspiel", cards=3)):
            own, _ = ludex.match(game, [ludex.Mcts(even), "random"], 2, iterations=40, threads=2, seed=1)
            self.assertEqual(own.wins + own.draws + own.losses, 2)

    def test_bad_answers_are_named(self) -> None:
        cases: list[tuple[Callable[[ludex.Leaves], object], str]] = [
            (lambda leaves: even(leaves)[:, 0], r"values must have the shape \(\d+, 2\)"),
            (lambda leaves: even(leaves) * np.nan, "from 0 to 100, unlike nan"),
            (lambda leaves: (even(leaves), -1.0 * leaves.legal), "policy must have weights from 0 up")]
        for evaluate, words in cases:
            with self.assertRaisesRegex(ludex.Error, words):
                ludex.match("connect_four", [ludex.Mcts(evaluate), "random"], iterations=10)


class Interrupts(Case):
    def test_ctrl_c_stops_calls_that_would_take_days(self) -> None:
        game = ludex.Game("connect_four", width=12)
        env = ludex.VectorEnv(game, 2, opponents={"red": "flat"}, time=1e6)

        def spins(turn: ludex.Turn) -> str:
            while True:
                pass
        calls: list[Callable[[], object]] = [
            lambda: ludex.match(game, ["flat", "random"], time=1e6),
            lambda: ludex.match(game, ["random", "random"], 10**12),
            lambda: ludex.match(game, [spins, "random"]),
            lambda: ludex.match(game, [ludex.Mcts(even), "random"], time=1e6),
            lambda: ludex.Bot("alphabeta", time=1e6).choose(game.initial_state()),
            lambda: game.initial_state().play_out(10**12), env.reset,
            lambda: ludex.solve("leduc_poker", iterations=10**12),
            lambda: ludex.tournament(games=[game], agents=["flat", "random"], time=1e6, jobs=1)]
        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        self.addCleanup(signal.signal, signal.SIGALRM,
                        signal.signal(signal.SIGALRM, lambda *_: os.kill(os.getpid(), signal.SIGINT)))
        for call in calls:
            with self.assertRaises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_REAL, 0.2)
                call()
        with self.assertRaises(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)
