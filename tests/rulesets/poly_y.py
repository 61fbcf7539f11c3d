#!/usr/bin/env python3
"""Check rulesets/poly_y.gdl against poly-y.json and the judged games of poly-y.matches.jsonl."""

import json
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from harness import Json, Ludex, data_parser, expect_equal, moves_file, run_tests, skip_without

RULES = Path(__file__).resolve().parents[2] / "rulesets" / "poly_y.gdl"
ROLES = ("first", "second")
COLOURS = ("white", "black")
SWAP = -1
GAMES_WITH_ADVICE = 20

# `replay --advice` prints whatever is displayed, which makes the rules' own tables visible.
TABLES = """
include "poly_y.gdl"
advice {
  display(table(adjacent, A, B)) :- adjacent(A, B)
  display(table(on_side, C, Side)) :- on_side(C, Side)
  display(table(corner, C)) :- corner(C)
  display(table(depths, C, N)) :- depth(C, N)
  display(table(bridge, T, R)) :- bridge(T, R)
  display(table(rim_bridge, T, R)) :- rim_bridge(T, R)
  display(table(detour, T, S, R)) :- detour(T, S, R)
}
"""


def move_text(cell: int) -> str:
    return "swap" if cell == SWAP else f"(place {cell})"


def replay(ludex: Ludex, rules: Path, games: list[list[int]], *options: str) -> list[list[Json]]:
    """The states of each game."""
    replays = ludex.replay(rules, (moves_file(map(move_text, moves)) for moves in games), *options)
    expect_equal("states replayed", [len(states) for states in replays], [len(moves) + 1 for moves in games])
    return replays


class Board:
    def __init__(self, data: Json) -> None:
        self.adjacent = {int(cell): set[int](cells) for cell, cells in data["adjacent"].items()}
        self.depth = {int(cell): int(depth) for cell, depth in data["depth"].items()}
        self.sides: list[list[int]] = data["sides"]

    def neighbours_at(self, cell: int, depth: int) -> set[int]:
        return {other for other in self.adjacent[cell] if self.depth[other] == depth}

    def replies(self, last: int, mine: set[int], theirs: set[int]) -> dict[str, set[int]]:
        """The empty cells that each of Lynx's patterns proposes."""
        depth = self.depth[last]
        mends = {cell for cell in self.adjacent[last] if self.adjacent[last] & self.adjacent[cell] <= mine}
        found = {"bridge": mends} if depth > 0 else {"rim_bridge": mends & self.neighbours_at(last, 0)}
        if depth in (1, 2):
            found["detour"] = {
                cell
                for stone in self.neighbours_at(last, depth + 1) & mine
                for cell in self.neighbours_at(stone, depth)
                if not self.neighbours_at(cell, depth - 1) & theirs
            }
        return {name: cells - mine - theirs for name, cells in found.items() if cells - mine - theirs}


def check_tables(ludex: Ludex, board: Board, folder: Path) -> None:
    (folder / RULES.name).write_text(RULES.read_text())
    (folder / "tables.gdl").write_text(TABLES)
    state = replay(ludex, folder / "tables.gdl", [[]], "--advice", "--engine", "relational")[0][0]
    tables: dict[str, set[tuple[int, ...]]] = {}
    for term in state["display"]:
        if term.startswith("(table "):
            name, *values = term.strip("()").split()[1:]
            tables.setdefault(name, set()).add(tuple(map(int, values)))
    expect_equal("adjacency", tables["adjacent"],
                 {(a, b) for a, cells in board.adjacent.items() for b in cells})
    expect_equal("sides", tables["on_side"],
                 {(c, side) for side, cells in enumerate(board.sides) for c in cells})
    expect_equal("corners", tables["corner"], {(1,), (49,), (106,), (100,), (37,)})
    expect_equal("depths", tables["depths"], set(board.depth.items()))
    expect_equal("patterns", [len(tables[name]) for name in ("bridge", "rim_bridge", "detour")],
                 [455, 60, 110])


def check_game(game: Json, states: list[Json], board: Board) -> None:
    for ply, state in enumerate(states):
        where = f"{game['id']} after ply {ply}"
        expect_equal(f"{where}, terminal", state["terminal"], ply == game["decided_ply"])
        # The state records a capture one ply after it is made.
        captured = {f"(captured {colour} {cell})" for when, cell, colour in game["captures"] if when < ply}
        expect_equal(f"{where}, captures",
                     {f for f in state["state"] if f.startswith("(captured ")}, captured)
        if not state["terminal"]:
            moves = board.adjacent.keys() - game["moves"][:ply] | ({SWAP} if ply == 1 else set())
            expect_equal(f"{where}, legal moves", state["legal"],
                         {ROLES[ply % 2]: sorted(map(move_text, moves))})
    winner = ROLES[game["winner_player"] - 1]
    expect_equal(f"{game['id']}, goals", states[-1]["goals"],
                 {role: 100 * (role == winner) for role in ROLES})
    holds = f"(holder {game['winner_colour']} {winner})"
    expect_equal(f"{game['id']}, {holds}", holds in states[-1]["state"], True)


def check_advice(game: Json, states: list[Json], board: Board) -> Counter[str]:
    """Returns how often each kind of advice applied."""
    applied = Counter[str]()
    for ply, state in enumerate(states[:-1]):
        stones = [cell for cell in game["moves"][:ply] if cell != SWAP]
        empty = board.adjacent.keys() - stones
        replies = board.replies(stones[-1], set(stones[-2::-2]), set(stones[::-2])) if stones else {}
        margin = 2 if len(empty) >= 97 else 1 if len(empty) >= 51 else 0
        wanted = set[int]().union(*replies.values()) or {c for c in empty if board.depth[c] >= margin}
        if ply == 1:
            wanted.add(SWAP)
        weights = {move: odds for move, odds in state["playout_weights"][ROLES[ply % 2]].items() if odds > 0}
        expect_equal(f"{game['id']} after ply {ply}, advice", weights,
                     {move_text(cell): 1 for cell in wanted})
        applied.update(list(replies) or [f"margin {margin}"])
    return applied


def check_games(ludex: Ludex, games: list[Json], board: Board, engine: str) -> None:
    replays = replay(ludex, RULES, [game["moves"] for game in games], "--engine", engine)
    for game, states in zip(games, replays):
        check_game(game, states, board)


def check_all_advice(ludex: Ludex, games: list[Json], board: Board) -> None:
    advised = replay(ludex, RULES, [game["moves"] for game in games], "--advice")
    applied = sum((check_advice(game, states, board) for game, states in zip(games, advised)), Counter[str]())
    kinds = ["bridge", "detour", "margin 0", "margin 1", "margin 2", "rim_bridge"]
    expect_equal("kinds of advice met", sorted(applied), kinds)


def main() -> int:
    arguments = data_parser(__doc__, "poly-y.json and poly-y.matches.jsonl").parse_args()
    skip_without(arguments.data)

    board = Board(json.loads((arguments.data / "poly-y.json").read_text()))
    games = [json.loads(line) for line in (arguments.data / "poly-y.matches.jsonl").read_text().splitlines()]
    expect_equal("games in the file", len(games), 200)
    ludex = Ludex(arguments.ludex)
    with tempfile.TemporaryDirectory() as folder:
        return run_tests([
            ("the board and the patterns", partial(check_tables, ludex, board, Path(folder))),
            ("the games on the relational engine", partial(check_games, ludex, games, board, "relational")),
            ("the games on the circuit", partial(check_games, ludex, games, board, "circuit")),
            ("the advice", partial(check_all_advice, ludex, games[:GAMES_WITH_ADVICE], board))])


if __name__ == "__main__":
    sys.exit(main())
