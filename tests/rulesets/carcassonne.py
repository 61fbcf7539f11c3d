#!/usr/bin/env python3
"""Replays recorded games of Carcassonne through the bundled ruleset, and compares every turn.

Usage: carcassonne.py LUDEX DATA_FOLDER

The folder holds carcassonne.json (the tiles) and carcassonne.matches.jsonl (the games).
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROLES = ["red", "blue"]
MEEPLES = 7
SKIPPED = 77


class Mismatch(Exception):
    """The ruleset disagrees with a recorded game."""


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise Mismatch(f"{what}: found {found}, wanted {wanted}")


def moves_of(game: Json) -> Iterator[str]:
    for turn in game["turns"]:
        for tile in [*turn["discarded"], turn["tile"]]:
            yield f"(draw {tile.lower()})"
        yield f"(place {turn['x']} {turn['y']} {turn['rotation']})"
        yield f"(claim {turn['spot']})" if turn["spot"] else "pass"
    for tile in game["discarded_at_end"]:
        yield f"(draw {tile.lower()})"


def replay(ludex: Path, game: Json) -> list[Json]:
    with tempfile.TemporaryDirectory() as folder:
        moves = Path(folder) / "game.moves"
        moves.write_text("".join(f"({move})\n" for move in moves_of(game)))
        command = [str(ludex), "replay", "carcassonne", str(moves)]
        done = subprocess.run([*command, "--engine", "relational", "--advice", "--json"],
                              capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise Mismatch(f"ludex failed: {done.stderr.strip()}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def facts(step: Json, name: str) -> list[list[str]]:
    """The arguments of each fact of the state that has this name."""
    return [fact[1:-1].split()[1:] for fact in step["state"] if fact.startswith(f"({name} ")]


def by_role(values: list[int]) -> dict[str, int]:
    return dict(zip(ROLES, values))


def check_draw(step: Json, stock: Counter[str], tile: str) -> None:
    """Checks the odds of every tile, then takes this one from the stock."""
    odds = {f"(draw {kind.lower()})": copies for kind, copies in stock.items() if copies > 0}
    expect("who draws", list(step.get("legal", {})), ["random"])
    expect("draw weights", step["weights"]["random"], odds)
    stock[tile] -= 1


def check_placing(step: Json, role: str, turn: Json) -> None:
    expect("who places", list(step["legal"]), [role])
    expect("placements", len(step["legal"][role]), turn["n_placements"])
    expect("playout weights of placements", set(step["playout_weights"][role].values()), {1})


def check_claiming(step: Json, role: str, turn: Json, tile: Json) -> None:
    expect("spots", step["legal"], {role: sorted(["pass", *(f"(claim {spot})" for spot in turn["spots"])])})
    # Each free point of the tile weighs 3, and passing is 7 in 10 besides its share of the rest.
    weights = step["playout_weights"][role]
    total = sum(weights.values())
    free_points = Fraction(total - weights["pass"], 3)
    expect("odds of passing in a playout", Fraction(weights["pass"], total),
           Fraction(7, 10) + Fraction(3, 10) / (free_points + 1))
    if len(turn["spots"]) == len(tile["segments"]):
        expect("points of a free tile", free_points, 12 if "junction" in tile["name"] else 13)


def check_after_turn(step: Json, turn: Json) -> None:
    expect("points", {role: int(points) for role, points in facts(step, "points")}, by_role(turn["scores"]))
    in_play = Counter(meeple[-1] for meeple in facts(step, "meeple"))
    expect("supply", [MEEPLES - in_play[role] for role in ROLES], turn["supply"])


def check_end(step: Json, scores: list[int]) -> None:
    lead = scores[0] - scores[1]
    goal = 100 if lead > 0 else 0 if lead < 0 else 50
    expect("game over", step["terminal"], True)
    expect("final scores", step["scores"], by_role(scores))
    expect("goals", step["goals"], by_role([goal, 100 - goal]))
    expect("final heuristic", step["heuristic"], by_role([lead, -lead]))


def check_game(ludex: Path, game: Json, tiles: Json) -> None:
    kinds = {tile["id"]: tile for tile in tiles["tiles"]}
    stock = Counter({kind: tile["count"] for kind, tile in kinds.items()})
    stock[tiles["start_tile"]["tile"]] -= 1
    steps = iter(replay(ludex, game))
    step = next(steps)
    for number, turn in enumerate(game["turns"], 1):
        role = ROLES[turn["player"] - 1]
        try:
            # After a discard the next step is another draw, so discards are checked here too.
            for tile in [*turn["discarded"], turn["tile"]]:
                check_draw(step, stock, tile)
                step = next(steps)
            check_placing(step, role, turn)
            check_claiming(next(steps), role, turn, kinds[turn["tile"]])
            step = next(steps)
            check_after_turn(step, turn)
        except Mismatch as mismatch:
            raise Mismatch(f"turn {number}: {mismatch}") from None
    for tile in game["discarded_at_end"]:
        check_draw(step, stock, tile)
        step = next(steps)
    check_end(step, game["final_scores"])


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare the Carcassonne ruleset with recorded games.")
    parser.add_argument("ludex", type=Path, help="the ludex binary")
    parser.add_argument("data", type=Path, help="the folder with carcassonne.matches.jsonl")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        print(f"SKIP: there is no data folder at {arguments.data}")
        return SKIPPED

    tiles = json.loads((arguments.data / "carcassonne.json").read_text())
    lines = (arguments.data / "carcassonne.matches.jsonl").read_text().splitlines()
    games = [json.loads(line) for line in lines]
    failures = 0
    for game in games:
        try:
            check_game(arguments.ludex, game, tiles)
        except Mismatch as mismatch:
            print(f"FAIL {game['id']}: {mismatch}")
            failures += 1
    turns = [turn for game in games for turn in game["turns"]]
    discards = sum(len(turn["discarded"]) for turn in turns)
    discards += sum(len(game["discarded_at_end"]) for game in games)
    print(f"{len(games) - failures} of {len(games)} games agree ({len(turns)} turns, {discards} discards)")
    return 1 if failures or not games else 0


if __name__ == "__main__":
    sys.exit(main())
