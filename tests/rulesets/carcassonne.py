#!/usr/bin/env python3
"""Replays recorded games of Carcassonne through the bundled ruleset, and compares every turn."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from harness import (Failure, Json, Ludex, data_parser, expect_equal, facts_named, moves_file, run_tests,
                     skip_without)

ROLES = ["red", "blue"]
MEEPLES = 7


def moves_of(game: Json) -> Iterator[str]:
    for turn in game["turns"]:
        for tile in [*turn["discarded"], turn["tile"]]:
            yield f"(draw {tile.lower()})"
        yield f"(place {turn['x']} {turn['y']} {turn['rotation']})"
        yield f"(claim {turn['spot']})" if turn["spot"] else "pass"
    for tile in game["discarded_at_end"]:
        yield f"(draw {tile.lower()})"


def by_role(values: list[int]) -> dict[str, int]:
    return dict(zip(ROLES, values))


def check_draw(step: Json, stock: Counter[str], tile: str) -> None:
    """Checks the odds of every tile, then takes this one from the stock."""
    odds = {f"(draw {kind.lower()})": copies for kind, copies in stock.items() if copies > 0}
    expect_equal("who draws", list(step.get("legal", {})), ["random"])
    expect_equal("draw weights", step["weights"]["random"], odds)
    stock[tile] -= 1


def check_placing(step: Json, role: str, turn: Json) -> None:
    expect_equal("who places", list(step["legal"]), [role])
    expect_equal("placements", len(step["legal"][role]), turn["n_placements"])
    expect_equal("playout weights of placements", set(step["playout_weights"][role].values()), {1})


def check_claiming(step: Json, role: str, turn: Json, tile: Json) -> None:
    expect_equal("spots", step["legal"],
                 {role: sorted(["pass", *(f"(claim {spot})" for spot in turn["spots"])])})
    # Each free point of the tile weighs 3, and passing is 7 in 10 besides its share of the rest.
    weights = step["playout_weights"][role]
    total = sum(weights.values())
    free_points = Fraction(total - weights["pass"], 3)
    expect_equal("odds of passing in a playout", Fraction(weights["pass"], total),
                 Fraction(7, 10) + Fraction(3, 10) / (free_points + 1))
    if len(turn["spots"]) == len(tile["segments"]):
        expect_equal("points of a free tile", free_points, 12 if "junction" in tile["name"] else 13)


def check_after_turn(step: Json, turn: Json) -> None:
    expect_equal("points", {role: int(points) for role, points in facts_named(step, "points")},
                 by_role(turn["scores"]))
    in_play = Counter(meeple[-1] for meeple in facts_named(step, "meeple"))
    expect_equal("supply", [MEEPLES - in_play[role] for role in ROLES], turn["supply"])


def check_end(step: Json, scores: list[int]) -> None:
    lead = scores[0] - scores[1]
    goal = 100 if lead > 0 else 0 if lead < 0 else 50
    expect_equal("game over", step["terminal"], True)
    expect_equal("final scores", step["scores"], by_role(scores))
    expect_equal("goals", step["goals"], by_role([goal, 100 - goal]))
    expect_equal("final heuristic", step["heuristic"], by_role([lead, -lead]))


def check_game(ludex: Ludex, game: Json, tiles: Json) -> None:
    kinds = {tile["id"]: tile for tile in tiles["tiles"]}
    stock = Counter({kind: tile["count"] for kind, tile in kinds.items()})
    stock[tiles["start_tile"]["tile"]] -= 1
    [states] = ludex.replay("carcassonne", [moves_file(moves_of(game))], "--engine", "relational", "--advice")
    steps = iter(states)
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
        except Failure as failure:
            raise Failure(f"turn {number}: {failure}") from None
    for tile in game["discarded_at_end"]:
        check_draw(step, stock, tile)
        step = next(steps)
    check_end(step, game["final_scores"])


def main() -> int:
    arguments = data_parser(__doc__, "carcassonne.json and carcassonne.matches.jsonl").parse_args()
    skip_without(arguments.data)

    tiles = json.loads((arguments.data / "carcassonne.json").read_text())
    lines = (arguments.data / "carcassonne.matches.jsonl").read_text().splitlines()
    games = [json.loads(line) for line in lines]
    return run_tests((game["id"], partial(check_game, Ludex(arguments.ludex), game, tiles)) for game in games)


if __name__ == "__main__":
    sys.exit(main())
