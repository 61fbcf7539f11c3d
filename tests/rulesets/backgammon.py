#!/usr/bin/env python3
"""Check rulesets/backgammon.gdl against the move lists of backgammon.positions.jsonl, and check its dice."""

import json
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import (Failure, Json, Ludex, data_parser, expect_equal, facts_named, moves_file, run_tests,
                     skip_without)

RULES = Path(__file__).resolve().parents[2] / "rulesets" / "backgammon.gdl"
ROLES = ("white", "black")
OFF, BAR = 0, 25
FILES_PER_RUN = 2000

# A phase whose move sets up any of the positions, so that one run of ludex can serve them all.
LOADER = """
include "backgammon.gdl"
phase loading by white {
  legal(load(Id)) :- given_turn(Id, _)
  load(Id) :: given_turn(Id, P) ==> turn := P & goto(throw)
  load(Id) :: given(Id, P, Point, N) ==> checkers(P, Point) := N
  load(Id) :: role(P) & Point in 0..25 & ~given(Id, P, Point, _) ==> checkers(P, Point) := 0
}
"""

Moves = tuple[str, ...]
Position = tuple[int, ...]  # the file's 28 numbers
Checkers = dict[tuple[str, int], int]  # for each role and point; none is 0


def rival(role: str) -> str:
    return ROLES[1 - ROLES.index(role)]


def checkers_in_position(position: Position, mover: str) -> Checkers:
    other = rival(mover)
    checkers = dict(zip([(mover, BAR), (other, BAR), (mover, OFF), (other, OFF)], position[24:]))
    for point, count in enumerate(position[:24], 1):
        checkers[mover, point] = count
        checkers[other, 25 - point] = -count
    return {place: count for place, count in checkers.items() if count > 0}


def checkers_in_state(state: Json) -> Checkers:
    return {(role, int(point)): int(n) for role, point, n in facts_named(state, "checkers") if n != "0"}


def replay(ludex: Ludex, rules: Path, matches: list[Moves], *options: object) -> Iterator[Json]:
    """The last state of each match."""
    for first in range(0, len(matches), FILES_PER_RUN):
        batch = matches[first:first + FILES_PER_RUN]
        replays = ludex.replay(rules, map(moves_file, batch), *options)
        expect_equal("states replayed", sum(map(len, replays)), sum(len(moves) + 1 for moves in batch))
        yield from (states[-1] for states in replays)


class Case:
    def __init__(self, data: Json, mover: str) -> None:
        self.data = data
        self.mover = mover
        self.results = {
            frozenset(checkers_in_position(result, mover).items()): number
            for number, result in enumerate(data["results"])
        }

    def first_moves(self) -> Moves:
        return f"(load {self.data['id']})", "(roll {} {})".format(*self.data["dice"])

    def facts(self) -> Iterator[str]:
        yield f"given_turn({self.data['id']}, {self.mover})"
        for (role, point), count in checkers_in_position(self.data["position"], self.mover).items():
            yield f"given({self.data['id']}, {role}, {point}, {count})"

    def check_end(self, moves: Moves, state: Json) -> int:
        """Checks a state that ends the turn, and returns the number of the result that it is."""
        where = " ".join(moves)
        steps = sum(move.startswith("(move ") for move in moves)
        expect_equal(f"{where}, steps", steps, self.data["max_steps"])
        number = self.results.get(frozenset(checkers_in_state(state).items()))
        if number is None:
            raise Failure(f"{where} is not a legal play")
        points = self.data["win_points"][number] if "win_points" in self.data else 0
        expect_equal(f"{where}, terminal", state["terminal"], points > 0)
        if points > 0:
            scores = {self.mover: points, rival(self.mover): -points}
            expect_equal(f"{where}, scores", state["scores"], scores)
            expect_equal(f"{where}, goals", state["goals"], {role: 50 + 16 * n for role, n in scores.items()})
        else:
            expect_equal(f"{where}, turn", facts_named(state, "turn"), [[rival(self.mover)]])
            expect_equal(f"{where}, dice left", facts_named(state, "dice"), [])
        return number


def check_turns(ludex: Ludex, cases: list[Case], folder: Path, engine: str) -> None:
    """Plays every turn in every way, breadth first, going on only once from equal states."""
    (folder / RULES.name).write_text(RULES.read_text())
    rules = folder / "positions.gdl"
    rules.write_text(LOADER + "".join(f"{fact}\n" for case in cases for fact in case.facts()))
    (folder / "start").write_text("(phase loading)\n")

    reached: dict[str, set[int]] = {case.data["id"]: set() for case in cases}
    frontier = [(case, case.first_moves()) for case in cases]
    while frontier:
        matches = [moves for _, moves in frontier]
        states = replay(ludex, rules, matches, "--state", folder / "start", "--engine", engine)
        going_on: dict[tuple[str, ...], list[tuple[Case, Moves]]] = {}
        for (case, moves), state in zip(frontier, states):
            if state["terminal"] or "random" in state["legal"]:
                reached[case.data["id"]].add(case.check_end(moves, state))
                continue
            if len(moves) >= len(case.first_moves()) + 4:
                raise Failure(f"the turn goes on after {' '.join(moves)}")
            longer = [(case, (*moves, move)) for move in state["legal"][case.mover]]
            going_on.setdefault((case.data["id"], *state["state"]), longer)
        frontier = [entry for entries in going_on.values() for entry in entries]

    for case in cases:
        name = case.data["id"]
        expect_equal(f"{name}, results", reached[name], set(range(case.data["n_results"])))


def check_start(ludex: Ludex, position: Position, engine: str) -> None:
    unequal = [(high, low) for high in range(1, 7) for low in range(1, high)]
    starts = {f"(start {role} {high} {low})": (role, high, low) for role in ROLES for high, low in unequal}
    turn = ("(start black 6 5)", "(move 24 6)", "(move 18 5)")
    matches: list[Moves] = [(), turn, *((move,) for move in starts)]
    first, later, *started = replay(ludex, RULES, matches, "--advice", "--engine", engine)

    expect_equal("starting position", checkers_in_state(first), checkers_in_position(position, "white"))
    expect_equal("opening odds", first["weights"], {"random": dict.fromkeys(starts, 1)})
    for (move, (role, high, low)), state in zip(starts.items(), started):
        expect_equal(f"{move}, mover", list(state["legal"]), [role])
        expect_equal(f"{move}, dice", facts_named(state, "dice"), [[str(low), "1"], [str(high), "1"]])
    rolls = {f"(roll {high} {low})": 2 for high, low in unequal} | {f"(roll {n} {n})": 1 for n in range(1, 7)}
    expect_equal("dice odds", later["weights"], {"random": rolls})
    expect_equal("lead in pips at first", first["heuristic"], {"white": 0, "black": 0})
    expect_equal("lead in pips after 6-5", later["heuristic"], {"white": -11, "black": 11})


def main() -> int:
    parser = data_parser(__doc__, "backgammon.positions.jsonl")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="check only every Nth position")
    parser.add_argument("--engine", choices=["relational", "circuit"], default="relational")
    arguments = parser.parse_args()
    skip_without(arguments.data)

    lines = (arguments.data / "backgammon.positions.jsonl").read_text().splitlines()
    expect_equal("positions in the file", len(lines), 500)
    cases = [Case(json.loads(line), ROLES[n % 2]) for n, line in enumerate(lines[::arguments.every])]
    ludex, engine = Ludex(arguments.ludex), arguments.engine
    with tempfile.TemporaryDirectory() as folder:
        return run_tests([
            ("the opening, dice and pips", partial(check_start, ludex, cases[0].data["position"], engine)),
            (f"{len(cases)} positions", partial(check_turns, ludex, cases, Path(folder), engine))])


if __name__ == "__main__":
    sys.exit(main())
