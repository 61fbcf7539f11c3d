"""Tournaments, and the commands that are functions."""

import os
import subprocess
import sys

import numpy as np
from support import Case

import ludex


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

    def test_a_file_names_agents_that_are_given_or_imported(self) -> None:
        file = self.folder / "cup.toml"
        file.write_text('games = ["kuhn_poker"]\nagents = ["python:mine", "python:test_commands.first"]')
        results = ludex.tournament(file, agents={"mine": lambda turn: turn.legal_moves[turn.observation[0]]},
                                   matches=4, iterations=1, jobs=1)
        self.assertEqual(results.table("outcomes")["status"], ["played"] * 4)
        self.assertTrue(os.path.samefile(results.database, self.folder / "cup.db"))
        with self.assertRaisesRegex(ludex.Error, "matchs"):
            ludex.tournament(games=["kuhn_poker"], agents=["random"], matchs=2)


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
