"""Two histories that a role cannot tell apart give it the same observation and key."""

import re
from collections import defaultdict

from support import ROOT, Case, lit, played, random_game, small_games

import ludex


def experience(view: ludex.View) -> str:
    return repr((view.role, view.setup, view.steps))


def shown(view: ludex.View) -> tuple[int, bytes]:
    return view.key, view.observation.tobytes()


class Secrets(Case):
    def test_in_every_history_of_small_games(self) -> None:
        for states in small_games():
            game, groups = states[0].game, defaultdict(set)
            for state in states:
                for role in game.roles:
                    groups[experience(state.view(role))].add(shown(state.view(role)))
            with self.subTest(game):
                self.assertLess(len(groups), len(states) * len(game.roles))
                self.assertEqual({len(group) for group in groups.values()}, {1})
                # Recall is perfect: each experience has a key of its own.
                self.assertEqual(len({key for group in groups.values() for key, _ in group}), len(groups))

    def compare_with_beliefs(self, game: ludex.Game, steps: tuple[int, ...]) -> None:
        """A belief gives other histories that look the same."""
        states = list(random_game(game.initial_state(1), 1))
        others = 0
        for state in (states[min(step, len(states) - 1)] for step in steps):
            for role in game.roles[:2]:
                view = state.view(role)
                for possible in view.beliefs(16, seed=1).states:
                    if experience(possible.view(role)) == experience(view):
                        self.assertEqual(shown(possible.view(role)), shown(view))
                        others += possible.facts != state.facts
        self.assertGreater(others, 0)

    def test_in_sampled_histories_of_large_games(self) -> None:
        for name, steps in [("hearts", (20, 55, 80)), ("magic", (14, 60)), ("stratego", (12, 30)),
                            ("leduc_poker", (2, 4)), ("phantom_tic_tac_toe", (2, 5))]:
            with self.subTest(name):
                self.compare_with_beliefs(ludex.Game(name), steps)

    def test_in_standard_gdl(self) -> None:
        corpus = ROOT.parent / "shared/corpus/gdl2"
        if not corpus.exists():
            self.skipTest(f"there is no {corpus}")
        for name in ("MontyHall2", "kriegtictactoe", "mastermind2x3", "meier"):
            with self.subTest(name):
                self.compare_with_beliefs(ludex.Game(next(corpus.glob(f"{name}.kif"))), (1, 2, 3, 5))

    def test_a_role_is_shown_the_facts_that_it_always_knows(self) -> None:
        for name, step, secret in [("hearts", 90, r"\((hand|passed) (east|south|west)"),
                                   ("magic", 150, r"\((hand|library) south")]:
            game = ludex.Game(name)
            state = list(random_game(game.initial_state(1), 1))[step]
            self.assertEqual(lit(game, state.view("north").observation) & set(game.facts),
                             {fact for fact in state.facts if not re.match(secret, fact)})

    def test_events_are_kept_and_the_recent_ones_marked(self) -> None:
        game = ludex.Game("kuhn_poker")
        state = played(game, "(deal first 2)", "(deal second 3)", "check", "bet")
        events = {name for name in lit(game, state.view().observation) if "saw" in name or "chose" in name}
        recent = {"chose: check", "saw: (did second bet)"}
        self.assertLessEqual({"saw: (did random (deal first 2))", *recent}, events)
        self.assertEqual({name.removeprefix("just ") for name in events if name.startswith("just ")}, recent)
