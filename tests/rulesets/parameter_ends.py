#!/usr/bin/env python3
"""Plays every bundled ruleset with each combination of the ends of its parameters' ranges."""

import re
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Failure, Ludex, Test, argument_parser, expect, expect_equal, run_tests, skip_without

RANGE = re.compile(r"^param (\w+) : ([^=]+?)\.\.([^=]+?) =", re.MULTILINE)
CONSTANT = re.compile(r"^param (\w+) = \d+ *(?:%.*)?$", re.MULTILINE)
# A list of pieces that costs more than the budget is refused, so any budget is in order.
NEEDS_NO_RANGE = {"budget"}
# On their largest boards one match takes longer than building the circuit.
QUICKER_AS_CIRCUITS = {"hex", "reversi", "y"}
CHEAPEST_PIECES = ["spy", "scout", "miner", "bomb", "captain", "marshal"]

Settings = dict[str, int]


def bound(expression: str, earlier: Settings) -> int:
    return int(eval(expression.replace("/", "//"), {"__builtins__": {}}, earlier))


def corners(text: str) -> list[Settings]:
    found: list[Settings] = [{}]
    for name, lowest, highest in RANGE.findall(text):
        found = [earlier | {name: bound(end, earlier)} for earlier in found for end in (lowest, highest)]
    return found if found[0] else []


def stratego_armies(width: int, folder: Path) -> list[str]:
    pieces = ["flag", *(kind for kind in CHEAPEST_PIECES for _ in range(4))][:2 * width]
    army = folder / "army.txt"
    army.write_text("".join(f"{pieces.count(kind)} {kind}\n" for kind in dict.fromkeys(pieces)))
    return ["--set", "budget=1000", "--setup", f"red={army}", "--setup", f"blue={army}"]


def test_corner(ludex: Ludex, game: Path, settings: Settings) -> None:
    """A random match ends without a fault, and its goals agree with its scores."""
    options = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    with tempfile.TemporaryDirectory() as folder:
        if game.stem == "stratego":
            options += stratego_armies(settings["width"], Path(folder))
        agents = ["random"] * settings.get("players", {"hearts": 4, "peg_solitaire": 1}.get(game.stem, 2))
        engine = "circuit" if game.stem in QUICKER_AS_CIRCUITS else "relational"
        report = ludex.json("match", game, *agents, "--seed", 1, "--engine", engine, *options)
    results = report["agents"]
    if len(results) != 2:
        return
    first, second = results
    expect_equal("the sum of the goals", first["mean_goal"] + second["mean_goal"], 100)
    if "mean_score" in first:
        expect_equal("who won", first["mean_goal"] > 50, first["mean_score"] > second["mean_score"])


def test_ranges(ludex: Ludex, game: Path) -> None:
    text = game.read_text()
    expect_equal("parameters without a range", set(CONSTANT.findall(text)) - NEEDS_NO_RANGE, set())
    for name, _, highest in RANGE.findall(text)[:1]:
        try:
            ludex.run("perft", game, 0, "--set", f"{name}={int(highest) + 1}")
        except Failure as refusal:
            expect(f"{name} must be in" in str(refusal), str(refusal))
        else:
            raise Failure(f"{name} was accepted beyond its range")


def test_narrowest_goofspiel_win(ludex: Ludex, game: Path, cards: int) -> None:
    """North takes the prizes 2 and 3, south takes 4, and the other bids are equal."""
    bids = {2: (3, 2), 3: (4, 3), 4: (2, 4)}
    moves = ""
    for prize in range(1, cards + 1):
        north, south = bids.get(prize, (prize, prize))
        moves += f"((turn_up {prize}))\n((bid {north}) (bid {south}))\n"
    [states] = ludex.replay(game, [moves], "--engine", "relational", "--set", f"cards={cards}")
    expect_equal("goals", [states[-1]["goals"][role] for role in ("north", "south")], [51, 49])


def all_tests(ludex: Ludex, rulesets: Path) -> Iterator[Test]:
    for game in sorted(rulesets.glob("*.gdl")):
        yield f"{game.stem} has ranges", partial(test_ranges, ludex, game)
        for settings in corners(game.read_text()):
            yield f"{game.stem} {settings}", partial(test_corner, ludex, game, settings)
    for cards in (13, 14, 30):
        yield (f"goofspiel won by one point with {cards} cards",
               partial(test_narrowest_goofspiel_win, ludex, rulesets / "goofspiel.gdl", cards))


def main() -> int:
    arguments = argument_parser(__doc__).parse_args()
    skip_without(arguments.root / "rulesets")
    return run_tests(all_tests(Ludex(arguments.ludex), arguments.root / "rulesets"))


if __name__ == "__main__":
    sys.exit(main())
