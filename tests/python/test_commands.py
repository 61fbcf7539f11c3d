"""Tournaments, and the commands that are functions."""

import functools
import os
import random
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from support import Case

import ludex
from ludex.agents import version_of


def first(turn: ludex.Turn) -> str:
    print("What an agent prints does no harm.")
    return turn.legal_moves[0]


class Column(ludex.Agent):
    def __init__(self, column: int) -> None:
        self.column = column

    def choose(self, turn: ludex.Turn) -> int:
        return self.column if turn.legal[self.column] else int(turn.legal.argmax())


class Tournaments(Case):
    def test_python_agents_play_and_the_results_are_columns(self) -> None:
        def fails(turn: ludex.Turn) -> str:
            raise KeyError("its own")
        search = ludex.Mcts(lambda leaves: np.full((len(leaves.player), 2), 50), c=1)
        results = ludex.tournament(games=[ludex.Game("connect_four", width=5)], matches=2, iterations=30,
                                   agents={'=a, "b"': first, "fails": fails, "cheats": lambda turn: 7,
                                           "search": search}, opening=0, jobs=1)
        standings = results.table()
        forfeits = dict(zip(standings["agent"], standings["forfeits"]))
        self.assertEqual(forfeits, {'=a, "b"': 0, "fails": 5, "cheats": 5, "search": 0})
        self.assertEqual({len(column) for column in standings.values()}, {len(standings["elo_low"])})
        outcomes = results.table("outcomes")
        self.assertEqual((len(outcomes["id"]), set(outcomes["status"])), (12, {"played", "error", "illegal"}))
        self.assertTrue(any("KeyError: 'its own'" in (detail or "") for detail in outcomes["detail"]))
        moves = results.table("moves")
        self.assertEqual({type(step) for step in moves["step"]}, {int})
        self.assertNotIn("(drop 6)", moves["move"])
        self.assertEqual(results.report()["matches"], 12)
        with self.assertRaisesRegex(ludex.Error, "standings"):
            results.table("nothing")

    def test_a_stored_tournament_goes_on_until_an_agent_changes(self) -> None:
        def moves_made(agent: Column, matches: int) -> dict[str, str]:
            table = ludex.tournament(games=["connect_four"], agents=[agent, {"agent": "flat"}], jobs=1,
                                     matches=matches, time=9.5, iterations=5,
                                     opening=0, db=self.folder / "cup.db")
            outcomes, moves = table.table("outcomes"), table.table("moves")
            self.assertEqual((moves["agent"][0], moves["move"][0]), ("Column", f"(drop {agent.column + 1})"))
            return dict(zip(outcomes["id"], outcomes["seconds"]))
        before = moves_made(Column(0), 2)
        self.assertLess(before.items(), moves_made(Column(0), 4).items())
        moves_made(Column(3), 2)

    def test_global_random_numbers_differ_by_match_whatever_the_jobs(self) -> None:
        def games_of(draw: Callable[[int], int], jobs: int) -> set[tuple[str, ...]]:
            def agent(turn: ludex.Turn) -> str:
                return turn.legal_moves[draw(len(turn.legal_moves))]
            moves = ludex.tournament(games=["connect_four"], agents={"a": agent, "b": agent}, matches=8,
                                     iterations=1, opening=0, seed=1, jobs=jobs).table("moves")
            games = defaultdict(list)
            for match, move in zip(moves["match_id"], moves["move"]):
                games[match].append(move)
            return {tuple(game) for game in games.values()}
        draws: list[Callable[[int], int]] = [lambda n: random.randrange(n), lambda n: np.random.randint(n)]
        for draw in draws:
            games = games_of(draw, 2)
            self.assertEqual((len(games), games), (8, games_of(draw, 1)))

    def test_an_agent_that_cannot_be_hashed_plays_anew(self) -> None:
        lock = threading.Lock()
        for column in (0, 3):
            def agent(turn: ludex.Turn) -> str:
                with lock:
                    return turn.legal_moves[column % len(turn.legal_moves)]
            with self.assertWarnsRegex(UserWarning, "plays its matches anew"):
                results = ludex.tournament(games=["connect_four"], agents=[agent, "random"], matches=2,
                                           iterations=1, opening=0, jobs=1, db=self.folder / "cup.db")
            self.assertEqual(results.table("moves")["move"][0], f"(drop {column + 1})")

    def test_a_file_names_agents_that_are_given_or_imported(self) -> None:
        file = self.folder / "cup.toml"
        file.write_text('games = ["kuhn_poker"]\nagents = ["python:mine", "python:test_commands.first"]')
        results = ludex.tournament(file, agents={"mine": lambda turn: turn.legal_moves[turn.observation[0]]},
                                   matches=4, iterations=1, jobs=1)
        self.assertEqual(results.table("outcomes")["status"], ["played"] * 4)
        self.assertTrue(os.path.samefile(results.database, self.folder / "cup.db"))
        with self.assertRaisesRegex(ludex.Error, "matchs"):
            ludex.tournament(games=["kuhn_poker"], agents=["random"], matchs=2)


class Versions(Case):
    def check(self, make: Callable[[int], object]) -> None:
        self.assertIsNotNone(version_of(make(0)))
        self.assertEqual(version_of(make(0)), version_of(make(0)))
        self.assertNotEqual(version_of(make(0)), version_of(make(1)))

    def test_all_that_an_agent_holds_counts(self) -> None:
        def subclass(k: int) -> type:
            class Own(Column):
                depth = k

                @functools.cached_property
                def twice(self) -> int:
                    return 2 * super().__sizeof__()
            return Own
        makers: list[Callable[[int], object]] = [
            lambda k: lambda turn: k, lambda k: lambda turn, own=k: own, lambda k: lambda turn, *, own=k: own,
            lambda k: functools.partial(max, k), lambda k: eval(f"lambda turn: {k}"), Column, subclass,
            lambda k: subclass(k)(0), lambda k: Column(k).choose, lambda k: functools.cache(lambda turn: k),
            lambda k: ludex.Mcts(functools.partial(np.add, np.full(3, k))),
            lambda k: functools.partial(max, ludex.Game("hex", size=3 + k), np.random.default_rng(1))]
        for number, make in enumerate(makers):
            with self.subTest(number):
                self.check(make)

    def test_another_process_finds_the_same(self) -> None:
        code = "import ludex; print(ludex.agents.version_of(lambda turn: turn in {'a', 'b', 'c', 'd'}))"
        versions = {subprocess.check_output([sys.executable, "-c", code], text=True,
                                            env={**os.environ, "PYTHONHASHSEED": seed}) for seed in "12"}
        self.assertEqual([len(version.strip()) for version in versions], [16])


class Commands(Case):
    def test_a_network_is_trained_and_then_plays(self) -> None:
        game = ludex.Game("connect_four", width=3, height=3, line_length=3)
        network = self.folder / "a.safetensors"
        self.assertEqual(ludex.train(game, network, games=64, threads=1, seed=1)["output"], str(network))
        self.assertIn(ludex.Bot(f"policy:net={network}").choose(game.initial_state()), game.actions)

    def test_solve_nears_the_value_of_kuhn_poker(self) -> None:
        solution = ludex.solve("kuhn_poker", iterations=100_000, seed=1)
        self.assertAlmostEqual(solution["by_score"]["values"]["first"], -1 / 18, delta=0.01)
        with self.assertRaisesRegex(ludex.Error, "--depth"):
            ludex.solve("kuhn_poker", depth=1)

    def test_a_solution_and_a_python_agent_are_exploited(self) -> None:
        ludex.solve("kuhn_poker", output=self.folder / "kuhn.strategy", time=60, iterations=2000, seed=1)
        solved = ludex.exploit("kuhn_poker", f"strategy:file={self.folder / 'kuhn.strategy'}")
        self.assertLess(solved["by_score"]["exploitability"], 0.01)
        # Against one who always bets and calls, the best play wins a third of a chip in either seat.
        bold = ludex.exploit("kuhn_poker", lambda turn: int(turn.legal.argmax()), samples=2)
        self.assertAlmostEqual(bold["by_score"]["exploitability"], 1 / 3)

    def test_the_module_is_the_command(self) -> None:
        command = "-m ludex match tic_tac_toe python:test_commands.first random --seed 1"
        done = subprocess.run([sys.executable, *command.split()], capture_output=True, text=True, check=True,
                              cwd=os.path.dirname(os.path.abspath(__file__)))
        self.assertRegex(done.stdout, r"python:test_commands.first +\d")
