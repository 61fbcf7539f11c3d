#!/usr/bin/env python3
"""Tests `after` and `repetitions` on both engines, against what play then shows."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Json, Ludex, Test, argument_parser, expect, expect_equal, run_tests

ENGINES = ["relational", "circuit"]

# Pieces slide, leap, are dropped and are blown up, by effects of every kind.
SKIRMISH = """
include grid
include sliding
param width = 3
param height = 3
role(white)  role(black)
rival(white) = black  rival(black) = white
cell(at(X, Y)) :- square(X, Y)
neighbour(at(X, Y), Way, at(A, B)) :- step(X, Y, Way, A, B)
chessman(man(P, {king, rook, bishop})) :- role(P)

var turn : role = white
var piece(cell) : chessman
var coins(role) : 0..40 = 0
var steps : 0..9 = 0
init(piece(at(1, 1), man(white, king)))  init(piece(at(3, 3), man(black, king)))
init(piece(at(2, 1), man(white, rook)))  init(piece(at(1, 3), man(black, bishop)))

holds(P, S) :- piece(S, man(P, _))
occupied(S) :- holds(_, S)
slider(S, P, Way) :- piece(S, man(P, rook)) & orthogonal(Way)
slider(S, P, Way) :- piece(S, man(P, bishop)) & direction(Way, _, _) & ~orthogonal(Way)
in_check(P) :- piece(S, man(P, king)) & in_line_of(rival(P), S)
linked(at(1, 1)) :- occupied(at(1, 1))
linked(To) :- linked(From) & neighbour(From, _, To) & occupied(To)

phase play by turn {
  legal(move(From, To)) :- slides(mover, From, To) & ~holds(mover, To)
  legal(move(From, To)) :- piece(From, man(mover, king)) & neighbour(From, _, To) & ~holds(mover, To)
  legal(drop({rook, bishop}, S)) :- cell(S) & ~occupied(S)
  legal(blast) :- steps = 6
  legal(pass)
  move(From, To) :: ~piece(From) & piece(To) := piece(From)
  move(_, To) :: occupied(To) ==> earn(mover, 2) & earn(mover, 1)
  drop(Kind, S) :: piece(S) := man(mover, Kind) & earn(mover, 1)
  _ :: turn := rival(turn) & steps += 1
}
earn(P, N) :: coins(P) += N
blasted(at(2, 2)) :- does(_, blast)
blasted(To) :- blasted(From) & neighbour(From, east, To) & occupied(To)
_ :: blasted(S) ==> ~piece(S)
terminal :- steps = 9
"""

# Each step notes what `after` foretold, and the next is a fault unless that came true.
WITNESS = """
var foretold
var mistakes : 0..0 = 0
foretells(M) :- legal(M) & ({asked})
M :: foretells(M) ==> foretold
_ :: ~foretold
has_come :- {actual}
_ :: steps > 0 & (foretold & ~has_come | ~foretold & has_come) ==> mistakes := 1
goal(P, 100) :- role(P) & foretold
goal(P, 0) :- role(P) & ~foretold
"""

CONDITIONS = [
    "in_check(white)",
    "~in_check(rival(turn))",
    "piece(S, man(white, _)) & in_line_of(black, S) | ~occupied(at(2, 2))",
    "linked(at(3, 2))",
    "count{occupied(_)} mod 2 = 1",
    "coins(white) > coins(black)",
    "max{Y : piece(at(_, Y), man(white, rook))} = 3",
    "legal(move(at(3, 3), _))",
    "~(cell(S) & ~occupied(S) & ~in_line_of({white, black}, S))",
    "after(drop(rook, at(2, 2)), in_check(turn))",
    "~(cell(S) & legal(drop(bishop, S)) & ~after(drop(bishop, S), ~in_check(white)))",
]

# What is asked, and what must then hold.
QUESTIONS = [(f"after(M, {condition})", condition) for condition in CONDITIONS] + [
    ("~after(M, in_check(mover))", "~in_check(rival(turn))"),
    ("after(M, N = count{holds(white, _)}) & N > 3", "count{holds(white, _)} > 3"),
    ("N = steps / 3 + 1 & after(M, coins(white) >= N)", "coins(white) >= (steps - 1) / 3 + 1"),
    ("count{S : cell(S) & after(M, holds(black, S))} >= 3", "count{holds(black, _)} >= 3"),
    ("~after(M, in_check(white)) & ~after(M, in_check(black))", "~in_check(_)"),
]

WALK = """
role(me)
spot(at(1..2, {a, b}))
var place : spot = at(1, a)
var lamp
var steps : 0..30 = 0
legal(go(S)) :- spot(S) & S != place
legal(switch)
go(S) :: place := S
switch :: ~lamp
switch :: ~lamp ==> lamp
_ :: steps += 1
goal(me, 10 * repetitions)
"""

ONE_MOVE = "role(me)\nvar x : 0..3 = 0\nup :: x += 1\nterminal :- x = 3\ngoal(me, 100)\n"
MISTAKES = [
    ("legal(up) :- after(up, legal(up))", "after(up, legal(up)) depends on its own result"),
    ("legal(up)\nsafe :- ~after(up, safe)\n_ :: safe ==> sees(me, ok)", "depends on its own result"),
    ("legal(up)\nup :: after(up, x = 2) ==> x += 1", "depends on its own result"),
    ("legal(up)\nup :: after(up, does(up)) ==> sees(me, ok)", "cannot depend on does"),
    ("legal(up) :- ~after(M, x = 2)", "M is unsafe"),
    ("legal(up) :- ~after(up, x = 2, x = 1)", "write after(Move, condition)"),
    ("legal(up) :- repetitions < 2\nposition_includes(y)", "y is not one"),
    ("legal(up) :- repetitions < 2\nvar y : any", "y cannot be part of a position"),
    ("legal(up) :- repetitions < 2\nposition_includes(x) :- does(up)", "cannot depend on does"),
    ("legal(up) :- repetitions < 2\nparam repetition_window = 0", "from 1 to 1000"),
]


def write(folder: Path, text: str) -> Path:
    file = folder / "game.gdl"
    file.write_text(text)
    return file


def test_foretelling(ludex: Ludex, folder: Path, asked: str, actual: str) -> None:
    game = write(folder, SKIRMISH + WITNESS.format(asked=asked, actual=actual))
    for engine, games in zip(ENGINES, (40, 400)):
        report = ludex.json("match", game, "random", "random", "--games", games, "--seed", 1,
                            "--engine", engine)
        expect(0 < report["agents"][0]["mean_goal"] < 100, f"the answer never varies on {engine}")


def test_a_wrong_forecast_is_noticed(ludex: Ludex, folder: Path) -> None:
    game = write(folder, SKIRMISH + WITNESS.format(asked="in_check(white)", actual="in_check(white)"))
    done = subprocess.run([ludex.program, "match", game, "random", "random", "--games", "40", "--seed", "1"],
                          capture_output=True, text=True)
    expect("mistakes" in done.stderr, f"no fault was reported: {done.stderr}")


def test_a_move_that_is_never_legal(ludex: Ludex, folder: Path) -> None:
    game = write(folder, ONE_MOVE + "var y : 0..9 = 0\nleap :: y := 3 * x\nlegal(up)\n"
                                    "legal(wait) :- after(leap, y = 6)\n")
    for engine in ENGINES:
        [states] = ludex.replay(game, ["(up)\n(up)\n"], "--engine", engine)
        expect_equal("moves", [state["legal"]["me"] for state in states], [["up"], ["up"], ["up", "wait"]])


def test_own_names_hide_the_built_in_ones(ludex: Ludex, folder: Path) -> None:
    for rules in ("after(0..2, up)\nlegal(M) :- after(x, M)",
                  "var repetitions : 0..3 = 0\nup :: repetitions += 1\nlegal(up) :- repetitions < 3",
                  "mode(repetitions)\nlegal(up) :- mode(M) & M = repetitions"):
        [states] = ludex.replay(write(folder, ONE_MOVE + rules), ["(up)\n" * 3])
        expect(states[-1]["terminal"] and len(states[-1]["state"]) <= 2, f"{rules} gave {states[-1]}")


def test_mistake(ludex: Ludex, folder: Path, rules: str, message: str) -> None:
    game = write(folder, ONE_MOVE + rules)
    done = subprocess.run([ludex.program, "check", game, "--matches", "0", "--json"],
                          capture_output=True, text=True)
    found = json.loads(done.stdout)["diagnostics"]
    expect(any(message in fault["message"] and fault["line"] > 5 for fault in found), str(found))


def position_of(state: Json, names: str) -> frozenset[str]:
    return frozenset(fact for fact in state["state"] if re.match(rf"\(?({names})\b", fact))


def test_counting(ludex: Ludex, folder: Path, rules: str, names: str, window: int, forgets: str = "") -> None:
    """Random walks end just when a list of their positions says so."""
    game = write(folder, WALK + "terminal :- repetitions >= 3 | steps = 30\n" + rules)
    ludex.expect_clean(game, "--matches", 20)
    matches = ludex.random_matches(game, 30, 1)
    for engine in ENGINES:
        for states in ludex.replay(game, matches, "--engine", engine):
            seen: list[frozenset[str]] = []
            for state in states:
                times = 1 + seen[-window:].count(position_of(state, names))
                expect_equal("the end", state["terminal"], times >= 3 or state["step"] == 30)
                if state["terminal"]:
                    expect_equal("the goal", state["goals"]["me"], 10 * times)
                seen = [] if state.get("move") == [forgets] else [*seen, position_of(state, names)]


NO_RETURN = """
role(me)
var x : 1..4 = 1
legal(go(N)) :- N in 1..4 & ~after(go(N), repetitions > 1)
go(N) :: x := N
terminal :- ~legal(_)
goal(me, 100) :- x = 2
goal(me, 0) :- x != 2
param repetition_window = 4
"""


def test_no_return(ludex: Ludex, folder: Path) -> None:
    """Each value is visited once, so the searches must tell equal values with different pasts apart."""
    game = write(folder, NO_RETURN)
    for engine in ENGINES:
        counts = [ludex.json("perft", game, depth, "--engine", engine)["nodes"] for depth in (1, 2, 3, 4)]
        expect_equal("nodes", counts, [3, 6, 6, 0])
        report = ludex.json("match", game, "alphabeta", "--iterations", 1000, "--seed", 1, "--engine", engine)
        expect_equal("the goal", report["agents"][0]["mean_goal"], 100)


QUEENS = """
include grid
include sliding
param width = 5
param height = 5
role(white)  role(black)
rival(white) = black  rival(black) = white
cell(at(X, Y)) :- square(X, Y)
neighbour(at(X, Y), Way, at(A, B)) :- step(X, Y, Way, A, B)
var turn : role = white
var owner(cell) : role
var kind(cell) : {king, queen}
init(owner(at(1..2, 1), white))  init(kind(at(1, {1, 5}), king))
init(owner(at(1..2, 5), black))  init(kind(at(2, {1, 5}), queen))

occupied(S) :- owner(S)
slider(S, P, Way) :- owner(S, P) & kind(S, queen) & direction(Way, _, _)
goes(P, From, To) :- slides(P, From, To) | owner(From, P) & kind(From, king) & neighbour(From, _, To)
in_check(P) :- owner(S, P) & kind(S, king) & in_line_of(rival(P), S)
phase play by turn {
  legal(move(From, To)) :- goes(mover, From, To) & ~owner(To, mover) & ~after(move(From, To), in_check(mover))
  move(From, To) :: ~owner(From) & ~kind(From) & owner(To) := mover & kind(To) := kind(From)
  _ :: turn := rival(turn)
}
terminal :- ~legal(_, _)
goal(P, 50) :- role(P)
"""


def test_moves_share_their_gates(ludex: Ludex, folder: Path) -> None:
    game = write(folder, QUEENS)
    moves = 2 * 320
    [gates] = [stage["size"] for stage in ludex.json("circuit", game)["stages"]
               if (stage["part"], stage["stage"]) == ("choices", "share")]
    expect(gates < 25 * moves, f"{gates} gates")
    counts = [ludex.json("perft", game, 4, "--engine", engine)["nodes"] for engine in ENGINES]
    expect_equal("nodes", counts[1], counts[0])


def test_export(ludex: Ludex, folder: Path, rules: str, depth: int) -> None:
    game, exported = write(folder, rules), folder / "game.kif"
    notes = ludex.json("export", game, "--output", exported)["diagnostics"]
    expect_equal("rules said to be unused", [note for note in notes if "does not use" in note["message"]], [])
    counts = [ludex.json("perft", file, depth, "--engine", "relational")["nodes"]
              for file in (game, exported)]
    expect_equal("nodes", counts[1], counts[0])


def test_why(ludex: Ludex, folder: Path) -> None:
    game = write(folder, ONE_MOVE + "legal(up)\nlegal(leap) :- ~after(leap, high)\n"
                                    "leap :: x := 2\nhigh :- x > 1\n")
    answer = ludex.run("why", game, "leap")
    for words in ("no  ~after(leap, high)", "game.gdl:9: high", "game.gdl:8: x := 2"):
        expect(words in answer, answer)


def test_beliefs(ludex: Ludex, folder: Path) -> None:
    """Being allowed to climb tells which of two ledges one is not on."""
    game = write(folder, """
        role(me)
        var x : 0..3 = 0
        var done
        phase deal by random { legal(put(0..2))  put(N) :: x := N & goto(climb) }
        phase climb by me { legal(up)  up :: x += 1 & done }
        hide put(_)
        _ :: phase = climb & ~after(up, x = 3) ==> sees(me, safe)
        terminal :- done & x = 0
        goal(me, 100)""".replace("up :: x += 1 & done", "up :: ~done ==> x += 1 & done"))
    moves = folder / "game.moves"
    moves.write_text("((put 0))\n(up)\n")
    for engine in ENGINES:
        belief = ludex.run("beliefs", game, moves, "--role", "me", "--engine", engine, "--seed", 1)
        expect("(x 1)" in belief and "(x 2)" in belief and "(x 3)" not in belief, belief)


def all_tests(ludex: Ludex, folder: Path) -> Iterator[Test]:
    for asked, actual in QUESTIONS:
        yield asked, partial(test_foretelling, ludex, folder, asked, actual)
    for rules, message in MISTAKES:
        yield message, partial(test_mistake, ludex, folder, rules, message)
    counting = partial(test_counting, ludex, folder)
    yield "the whole state", partial(counting, "", "place|lamp|steps", 32)
    yield "some vars", partial(counting, "position_includes(place, lamp)", "place|lamp", 32)
    yield "a short window", partial(counting, "position_includes(place)\nparam repetition_window = 4",
                                    "place", 4)
    yield "irreversible moves", partial(counting, "position_includes(place)\nirreversible :- does(switch)",
                                        "place", 32, "switch")
    passing = "var turn : role = me\nswitch :: ~turn\nswitch :: ~turn ==> turn := me\n"
    yield "a role", partial(counting, passing + "position_includes(turn, place)", "place|turn", 32)
    yield "only a role", partial(counting, passing + "position_includes(turn)", "turn", 32)
    for top in (254, 255):
        dial = f"var dial : 0..{top} = 0\nswitch :: dial := (dial + 128) mod 256\n"
        yield f"{top + 1} values", partial(counting, dial + "position_includes(dial, place)",
                                           "dial|place", 32)
    guarded = SKIRMISH.replace("legal(drop({rook, bishop}, S)) :-",
                               "legal(drop(rook, S)) :- ~after(drop(rook, S), in_check(_) | linked(S)) &")
    yield "exporting after", partial(test_export, ludex, folder, guarded + "goal(P, 50) :- role(P)", 3)
    yield "exporting repetitions", partial(test_export, ludex, folder, NO_RETURN, 3)
    for test in (test_a_wrong_forecast_is_noticed, test_a_move_that_is_never_legal, test_no_return,
                 test_own_names_hide_the_built_in_ones, test_moves_share_their_gates, test_why, test_beliefs):
        yield test.__name__, partial(test, ludex, folder)


def main() -> int:
    arguments = argument_parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return run_tests(all_tests(Ludex(arguments.ludex), Path(folder)))


if __name__ == "__main__":
    sys.exit(main())
