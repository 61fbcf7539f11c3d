"""Games, states and their numbers."""

import copy
import pickle
import runpy
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO

import numpy as np
from support import BAGS, ROOT, Case, all_states, lit, played, random_game

import ludex


class Games(Case):
    def test_parameters_change_the_numbers(self) -> None:
        game = ludex.Game("connect_four", width=11, height=4)
        self.assertEqual(game.actions, tuple(f"(drop {column})" for column in range(1, 12)))
        self.assertEqual(game.roles, ("red", "yellow"))
        self.assertEqual(game.observation_names, (*game.facts, "you: red", "you: yellow"))
        self.assertEqual(sum(fact.startswith("(disc") for fact in game.facts), 11 * 4 * 2)

    def test_bad_games_are_named(self) -> None:
        with self.assertRaisesRegex(ludex.Error, "no_such_game.*connect_four"):
            ludex.Game("no_such_game")
        with self.assertRaisesRegex(ludex.Error, "depth"):
            ludex.Game("connect_four", depth=3)
        with self.assertRaisesRegex(ludex.Error, "game.gdl:1"):
            self.game_of("role(a) legal(")

    def test_a_game_without_a_circuit_has_states_but_no_numbers(self) -> None:
        game = self.game_of("""(role a) (init (n 0)) (legal a up) (legal a on)
                               (<= (next (n (s ?x))) (true (n ?x)))
                               (<= terminal (true (n (s (s 0))))) (goal a 70)""", "grows.kif")
        self.assertFalse(game.is_numbered)
        self.assertEqual(list(random_game(game.initial_state(), 1))[-1].goals, [70])
        calls: list[Callable[[], object]] = [lambda: game.actions, lambda: ludex.VectorEnv(game, 2),
                                             lambda: game.initial_state().view().observation]
        for call in calls:
            with self.assertRaisesRegex(ludex.Error, "no fixed numbers.*since"):
                call()

    def test_planes_show_the_board(self) -> None:
        game = ludex.Game("connect_four")
        planes = game.planes(game.initial_state().after(2).after(2).after(6).view().observation)
        self.assertEqual(planes.shape[1:], (6, 7))
        by_name = {name: np.argwhere(plane).tolist() for name, plane in zip(game.plane_names, planes)}
        self.assertEqual(by_name["(disc * * red)"], [[0, 2], [0, 6]])
        self.assertEqual(by_name["(disc * * yellow)"], [[1, 2]])
        self.assertEqual((len(by_name["you: yellow"]), len(by_name["you: red"])), (42, 0))
        with self.assertRaisesRegex(ludex.Error, r"\(3,\)"):
            game.planes(np.zeros(3))
        with self.assertRaisesRegex(ludex.Error, "no planes"):
            ludex.Game("kuhn_poker").plane_names

    def test_the_board_is_the_grid_that_moves_name(self) -> None:
        for name, side, plane in [("chess", 8, "(piece * * white king)"), ("go", 9, "(stone * * black)")]:
            game = ludex.Game(name)
            self.assertEqual(game.observation_shape(planes=True)[1:], (side, side))
            self.assertIn(plane, game.plane_names)


class States(Case):
    def test_both_syntaxes_and_engines_give_the_known_tree(self) -> None:
        for game in (ludex.Game("tic_tac_toe"), ludex.Game("tic_tac_toe", engine="relational"),
                     ludex.Game(ROOT / "rulesets/tic_tac_toe.kif")):
            layer, seen = {game.initial_state()}, 0
            while layer:
                seen += len(layer)
                layer = {state.after(move) for state in layer for move in state.legal_moves()}
            self.assertEqual(seen, 5478)

    def test_roles_that_move_at_once_choose_in_turn(self) -> None:
        game = ludex.Game("goofspiel", cards=3)
        self.assertEqual(played(game).chance_odds(), {f"(turn_up {card})": 1 / 3 for card in (1, 2, 3)})
        state = game.initial_state().after("(turn_up 2)")
        self.assertEqual(state.movers, (0, 1))
        self.assertEqual(state.after("(bid 3)").after("(bid 1)"), state.after({"south": "(bid 1)", 0: 2}))
        self.assertNotEqual(state.after("(bid 3)"), state.after("(bid 2)"))
        self.assertIn("(taken 2 north)", state.after({0: 2, 1: 0}).facts)
        self.assertEqual(state.after({0: 2, 1: 0}).view(1).percepts, ["(did north (bid 3))"])

    def test_playouts_keep_a_pending_choice(self) -> None:
        state = self.game_of("""role(a) role(b) var won var over
            phase p by all { legal({x, y})  x :: mover = a ==> won  x :: over  y :: over }
            terminal :- over  goal(a, 100) :- won  goal(a, 0) :- ~won  goal(b, 10)""").initial_state()
        self.assertEqual(state.after("x").play_out(seed=1), [100, 10])
        self.assertAlmostEqual(state.play_out(10_000, seed=1)[0], 50, delta=3)

    def test_bad_moves_are_named(self) -> None:
        state = ludex.Game("tic_tac_toe").initial_state().after(0)
        for move, words in [(0, r"action 0, \(mark 1 1\), is not legal for o"), (9, "no action 9"),
                            (-1, "no action -1"), (2**70, f"no action {2**70}"),
                            ("(drop 1)", r"\(drop 1\) is not"), ({"x": 1}, "x is not to move")]:
            with self.assertRaisesRegex(ludex.IllegalMove, words):
                state.after(move)  # type: ignore[arg-type]
        for wrong in (1.0, None, True, state):
            with self.assertRaisesRegex(TypeError, "a move is its text"):
                state.after(wrong)  # type: ignore[arg-type]
        with self.assertRaisesRegex(ludex.Error, "no role 'z'"):
            state.view("z")
        with self.assertRaisesRegex(ludex.Error, "no goals until"):
            state.goals
        with self.assertRaisesRegex(ludex.IllegalMove, "game is over"):
            list(random_game(state, 1))[-1].after(0)

    def test_states_copy_hash_and_pickle(self) -> None:
        for game in (ludex.Game("connect_four", width=5), ludex.Game("goofspiel", cards=3), ludex.Game(BAGS)):
            for state in random_game(game.initial_state(3), 1):
                again = pickle.loads(pickle.dumps(state))
                self.assertEqual((again, hash(again), again.history), (state, hash(state), state.history))
                self.assertEqual(copy.deepcopy(state), state)
        self.assertNotEqual(ludex.Game("connect_four", line_length=3).initial_state(),
                            ludex.Game("connect_four").initial_state())

    def test_another_process_reads_a_pickle_and_gives_the_same_key(self) -> None:
        state = list(random_game(ludex.Game(BAGS).initial_state(5), 2))[-2]
        code = "import pickle, sys; s = pickle.load(sys.stdin.buffer); print(s.view(0).key, hash(s))"
        done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(state), capture_output=True,
                              check=True)
        self.assertEqual(done.stdout.decode(), f"{state.view(0).key} {hash(state)}\n")

    def test_a_pickle_of_rules_that_changed_is_refused(self) -> None:
        rules = "role(a) var over phase p by a { legal(go) go :: over } terminal :- over goal(a, %d)"
        pickled = pickle.dumps(self.game_of(rules % 10).initial_state())
        self.game_of(rules % 20)
        with self.assertRaisesRegex(ludex.Error, "another game"):
            pickle.loads(pickled)

    def test_a_long_game_is_dropped_without_recursion_and_an_endless_one_is_a_fault(self) -> None:
        state = self.game_of("role(a) var on phase p by a { legal({x, y}) x :: on } terminal :- on goal(a, 0)"
                             ).initial_state()
        with self.assertRaises(ludex.RuleFault):
            for _ in range(30_000):
                state = state.after("y")

    def test_states_and_views_draw_themselves(self) -> None:
        state = ludex.Game("connect_four").initial_state().after(3)
        self.assertNotEqual(str(state), str(state.after(3)))
        self.assertRegex(state._repr_html_(), "^<pre.*(?s:.*)background:#d70000")
        self.assertNotIn("\x1B", state._repr_html_() + str(state))
        dealt = ludex.Game("kuhn_poker").initial_state().after("(deal first 1)")
        low, high = dealt.after("(deal second 2)"), dealt.after("(deal second 3)")
        self.assertNotEqual(str(low), str(high))
        self.assertEqual(low.view("first")._repr_html_(), high.view("first")._repr_html_())

    def test_beliefs_are_states_to_search_from(self) -> None:
        state = played("kuhn_poker", "(deal first 2)", "(deal second 3)", "bet")
        beliefs = state.view().beliefs()
        self.assertTrue(beliefs.exact)
        self.assertIn(state, beliefs.states)
        self.assertEqual((beliefs.facts["(card first 1)"], beliefs.facts["(card second 3)"]), (0.5, 1))
        self.assertEqual([possible.after("call").scores for possible in beliefs.states], [[-2, 2]] * 2)
        open_state = ludex.Game("tic_tac_toe").initial_state().after(4)
        self.assertEqual(open_state.view().beliefs().states, [open_state])

    def test_an_observation_has_the_facts_that_hold(self) -> None:
        for state in all_states(ludex.Game("connect_four", width=2, height=2).initial_state()):
            self.assertEqual(lit(state.game, state.view("red").observation), {*state.facts, "you: red"})

    def test_the_example_finds_the_value_of_kuhn_poker(self) -> None:
        with redirect_stdout(StringIO()) as output:
            runpy.run_path(str(ROOT / "examples/kuhn_cfr.py"))
        self.assertAlmostEqual(float(output.getvalue().split()[1].rstrip(",")), -1 / 18, delta=0.0005)
