#!/usr/bin/env python3
"""Checks the magic ruleset against its definition, magic.md in the data folder.

It plays the worked examples and the extremes of the domains on both engines. Then it plays seeded random
matches, checks every percept in them, and compares their statistics with those of the definition.
"""

import math
import statistics
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from harness import Json, Ludex, Test, data_parser, expect, moves_file, run_tests, skip_without

ENGINES = ("relational", "circuit")
PLAYERS = ("north", "south")
COLOURS = {"g": "green", "u": "blue", "r": "red", "w": "white", "b": "black"}
KINDS = [kind + colour for kind in ("l", "c1", "c2", "i") for colour in COLOURS]
TOUGHNESS = {"c1g": 1, "c1u": 2, "c1w": 2, "c2g": 4, "c2w": 3}

# From "Random play" in magic.md. A mean comes with its standard deviation.
REFERENCE_GAMES = 4000
MEANS = {"turns": (28.9, 9.4), "asked": (321, 136), "choices": (117, 43)}
FIRST_PLAYER_WINS = 0.502
COLOUR_WINS = {"g": 0.54, "u": 0.44, "r": 0.50, "w": 0.56, "b": 0.47}
MOST_OPTIONS = 13
DEEPEST_STACK = 5

# A correct ruleset fails a comparison for about one seed in 2,000.
STANDARD_ERRORS = 3.5
SIGNIFICANCE = 0.0005


def values(step: Json, name: str) -> dict[str, str]:
    """The values of a var, by its arguments."""
    prefix = f"({name} "
    facts = (fact[len(prefix):-1].rpartition(" ") for fact in step["state"] if fact.startswith(prefix))
    return {key: value for key, _, value in facts}


@dataclass
class Scenario:
    """A match from north's main phase, in which each player has just the lands for their instants."""

    name: str
    creatures: dict[str, list[str]]
    hands: dict[str, list[str]]
    # A line is "ROLE MOVE", or "= FACT" or "~ FACT" for what then holds or does not.
    script: list[str]

    def facts(self) -> list[str]:
        facts = ["phase window", "stage main", "turn 41", "active north", "priority north", "depth 0"]
        for player in PLAYERS:
            hand = self.hands.get(player, [])
            facts += [f"life {player} 20", f"hand_size {player} {len(hand)}"]
            for kind in KINDS:
                facts += [f"hand {player} {kind} {hand.count(kind)}", f"graveyard {player} {kind} 0"]
            for letter, colour in COLOURS.items():
                lands = 2 * hand.count("i" + letter)
                facts += [f"lands {player} {colour} {lands}", f"untapped {player} {colour} {lands}"]
            for slot, kind in enumerate(self.creatures.get(player, []), 1):
                facts += [f"creature {player} {slot} {kind}", f"modifier {player} {slot} 0"]
                facts.append(f"health {player} {slot} {TOUGHNESS[kind]}")
        return [f"({fact})" for fact in facts]

    def check(self, ludex: Ludex, engine: str, folder: Path) -> None:
        lines = [line.split(" ", 1) for line in self.script]
        state, moves = folder / "scenario.state", folder / "scenario.moves"
        state.write_text("\n".join(self.facts()))
        moves.write_text(moves_file(term for head, term in lines if head not in "=~"))
        steps = list(ludex.stream("replay", "magic", moves, "--state", state, "--engine", engine))
        now = 0
        for head, term in lines:
            where = f"{self.name}, on the {engine} engine, after {now} steps"
            if head in "=~":
                expect((term in steps[now]["state"]) == (head == "="), f"{where}: expected {head} {term}")
            else:
                expect(list(steps[now]["legal"]) == [head], f"{where}: expected {head} to move")
                now += 1


# Where a player has no card left, `random` passes for them, and a pass needs no answer from them.
EXAMPLES = [
    Scenario("two blockers", {"north": ["c2w"], "south": ["c1w", "c1u"]}, {}, [
        "north pass", "north (attack 1)", "random pass",
        "south (block 1 1)", "south (block 2 1)", "random pass",
        "north (pick 1)", "random (pick 2)", "random (finish 1)",
        "random (bury north 1)", "random (bury south 1)",
        "= (graveyard north c2w 1)", "= (graveyard south c1w 1)", "= (health south 2 1)",
        "= (life south 20)", "= (stage second_main)", "north pass"]),
    Scenario("growth in answer to damage", {"south": ["c1g"]}, {"north": ["ir"], "south": ["ig"]}, [
        "north (cast ir (at south 1))", "random pass", "south (cast ig (at south 1))", "random pass",
        "= (modifier south 1 3)", "= (health south 1 4)", "random pass",
        "= (modifier south 1 3)", "= (health south 1 1)", "= (depth 0)",
        "north pass", "= (creature south 1 c1g)"]),
    Scenario("the growth countered", {"south": ["c1g"]}, {"north": ["ir", "iu"], "south": ["ig"]}, [
        "north (cast ir (at south 1))", "north pass", "south (cast ig (at south 1))", "random pass",
        "north (cast iu)", "random pass",
        "= (depth 1)", "= (graveyard south ig 1)", "= (graveyard north iu 1)", "= (modifier south 1 0)",
        "random pass", "random (bury south 1)", "~ (creature south 1 c1g)", "= (graveyard south c1g 1)"]),
    Scenario("-2/-2 after damage", {"south": ["c2g"]}, {"north": ["ir", "ib"]}, [
        "north (cast ir (at south 1))", "north pass", "= (health south 1 1)",
        "north (cast ib c2g)", "random pass", "= (modifier south 1 -2)",
        "random (bury south 1)", "~ (creature south 1 c2g)", "= (graveyard south c2g 1)"]),
]

GROW, SHRINK = "(cast ig (at north 1))", "(cast ib c2g)"
EXTREMES = [
    Scenario("the deepest stack and the largest creature", {"north": ["c2g"], "south": ["c1g", "c1g"]},
             {"north": ["ig"] * 8, "south": ["ig"] * 7}, [
        *[f"north {GROW}"] * 8, "random pass", *[f"south {GROW}"] * 7, "= (depth 15)",
        *["random pass"] * 15, "= (modifier north 1 45)", "= (health north 1 49)",
        "north pass", "north (attack 1)", "random pass",
        "south (block 1 1)", "south (block 2 1)", "random pass",
        "north (pick 2)", "= (unspent 48)", "random (pick 1)", "random (finish 1)",
        "= (health north 1 47)", "= (life south 20)"]),
    Scenario("the lowest modifier", {"north": ["c2g"]}, {"north": ["ig"] + ["ib"] * 4}, [
        *[f"north {SHRINK}"] * 4, f"north {GROW}", *["random pass"] * 5,
        "= (modifier north 1 -5)", "random (bury north 1)"]),
]


def check_longest_game(ludex: Ludex, engine: str, folder: Path) -> None:
    """If both discard whatever they draw, south has to draw from an empty library on turn 108."""
    deck = ["lg"] * 20 + ["c1g"] * 14 + ["c2g"] * 14 + ["ig"] * 12
    script = [f"(draw {kind})" for kind in deck[:7] * 2] + ["pass"] * 4
    for kind in deck[7:]:
        script += ["pass", f"(draw {kind})", *["pass"] * 4, f"(discard {kind})"] * 2
    moves = folder / "longest.moves"
    moves.write_text(moves_file(script + ["pass"]))
    *_, last = ludex.stream("replay", "magic", moves, "--setup", "north=green", "--setup", "south=green",
                            "--engine", engine)
    expect(last.get("goals") == {"north": 100, "south": 0} and "(turn 108)" in last["state"],
           f"on the {engine} engine, south did not lose on turn 108")


def list_of(step: Json, player: str) -> Counter[str]:
    library = values(step, "library")
    return +Counter({kind: int(library[f"{player} {kind}"]) for kind in KINDS})


def first_colour(deck: Counter[str]) -> str:
    """The first colour of a list, which must be one of the standard pool."""
    colours = [kind[1] for kind, _ in deck.most_common() if kind[0] == "l"]
    counts = [[deck[kind + colour] for kind in ("l", "c1", "c2", "i")] for colour in colours]
    expect(deck.total() == 60 and counts in ([[20, 14, 14, 12]], [[12, 8, 10, 6], [8, 8, 2, 6]]),
           f"{dict(deck)} is not in the standard pool")
    return colours[0]


def check_percepts(step: Json) -> None:
    """A player sees the others' moves, without the card of the opponent's draw, and nothing else."""
    (actor,), (move,) = step["legal"], step["move"]
    for player in PLAYERS:
        expected = set() if player == actor else {f"(did {actor} {move})"}
        if move.startswith("(draw "):
            own = f"(active {player})" in step["state"]
            expected = {"(did random draw)"} | (expected if own else set())
        expect(set(step["sees"][player]) == expected, f"{player} sees {step['sees'][player]} of {move}")


@dataclass
class Game:
    colours: dict[str, str]
    counts: Counter[str] = field(default_factory=Counter)
    options: int = 0
    depth: int = 0
    winner: str = ""
    library_ran_out: bool = False


def random_games(ludex: Ludex, count: int, seed: int, folder: Path) -> list[Game]:
    ludex.run("match", "magic", "random", "random", "--games", count, "--seed", seed, "--engine", "circuit",
              "--record", folder)
    games: list[Game] = []
    for step in ludex.stream("replay", "magic", *sorted(folder.glob("*.moves")), "--engine", "circuit"):
        if step["step"] == 0:
            games.append(Game({player: first_colour(list_of(step, player)) for player in PLAYERS}))
        game = games[-1]
        if step["terminal"]:
            expect(sorted(step["goals"].values()) == [0, 100], f"a game ended with {step['goals']}")
            game.winner = max(PLAYERS, key=step["goals"].get)
            game.counts["turns"] = int(values(step, "turn")[""])
            game.library_ran_out = "0" not in values(step, "life").values()
            continue
        check_percepts(step)
        ((actor, moves),) = step["legal"].items()
        if step["move"][0].startswith("(cast "):
            game.depth = max(game.depth, int(values(step, "depth")[""]) + 1)
        if actor != "random":
            game.counts.update(asked=1, choices=int(len(moves) >= 2))
            game.options = max(game.options, len(moves))
        elif not moves[0].startswith("(draw "):
            expect(len(moves) == 1, f"the referee has a choice of {moves}")
    expect(len(games) == count and all(game.winner for game in games), "some matches did not end")
    return games


def report(name: str, agrees: bool, figures: str) -> bool:
    print(f"{'ok  ' if agrees else 'FAIL'} {name}: {figures}")
    return agrees


def compare_mean(name: str, sample: list[int], mean: float, deviation: float, size: float) -> bool:
    """Compares with a mean of `size` values, allowing for the sampling error of both."""
    ours = statistics.fmean(sample)
    margin = STANDARD_ERRORS * deviation * math.sqrt(1 / len(sample) + 1 / size)
    return report(name, abs(ours - mean) <= margin,
                  f"{ours:.3f} (sd {statistics.pstdev(sample):.1f}), "
                  f"expected {mean} +- {margin:.3f} (sd {deviation:.1f})")


def compare_rare(name: str, happened: list[bool]) -> bool:
    """Compares with an event that no reference game had: could all its cases fall to us by chance?"""
    chance = (len(happened) / (len(happened) + REFERENCE_GAMES)) ** sum(happened)
    return report(name, chance >= SIGNIFICANCE, f"{sum(happened)} of {len(happened)} games")


def check_random_games(ludex: Ludex, count: int, seed: int, folder: Path) -> None:
    games = random_games(ludex, count, seed, folder)
    results = [compare_mean(name, [game.counts[name] for game in games], mean, deviation, REFERENCE_GAMES)
               for name, (mean, deviation) in MEANS.items()]
    wins = [int(game.winner == PLAYERS[0]) for game in games]
    results.append(compare_mean("first player's wins", wins, FIRST_PLAYER_WINS, 0.5, REFERENCE_GAMES))
    for letter, rate in COLOUR_WINS.items():
        wins = [int(game.winner == player)
                for game in games for player in PLAYERS if game.colours[player] == letter]
        if wins:
            seats = REFERENCE_GAMES * len(PLAYERS) / len(COLOURS)
            results.append(compare_mean(f"{COLOURS[letter]}'s wins", wins, rate, 0.5, seats))
    results += [
        compare_rare(f"more than {MOST_OPTIONS} options (most: {max(game.options for game in games)})",
                     [game.options > MOST_OPTIONS for game in games]),
        compare_rare(f"more than {DEEPEST_STACK} spells (most: {max(game.depth for game in games)})",
                     [game.depth > DEEPEST_STACK for game in games]),
        compare_rare("an empty library", [game.library_ran_out for game in games]),
    ]
    expect(all(results), "the statistics differ from the definition's")


def main() -> int:
    parser = data_parser(__doc__, "magic.md")
    parser.add_argument("--games", type=int, default=60, help="random matches to play (default %(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="their seed (default %(default)s)")
    arguments = parser.parse_args()
    if arguments.games < 1:
        parser.error("--games must be at least 1")
    skip_without(arguments.data / "magic.md")

    ludex = Ludex(arguments.ludex)
    checks = [(scenario.name, scenario.check) for scenario in EXAMPLES + EXTREMES]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tests: list[Test] = [(f"{name} ({engine})", partial(check, ludex, engine, folder))
                             for name, check in [*checks, ("the longest game", check_longest_game)]
                             for engine in ENGINES]
        play = partial(check_random_games, ludex, arguments.games, arguments.seed, folder / "matches")
        tests.append((f"the lists, percepts and statistics of {arguments.games} random matches", play))
        return run_tests(tests)


if __name__ == "__main__":
    sys.exit(main())
