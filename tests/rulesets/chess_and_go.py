#!/usr/bin/env python3
"""Compares the bundled chess with published counts and with Stockfish, and Go with GNU Go."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from harness import SKIPPED, Json, Ludex, Test, argument_parser, expect, expect_equal, moves_file, run_tests

KINDS = {"p": "pawn", "n": "knight", "b": "bishop", "r": "rook", "q": "queen", "k": "king"}
LETTERS = {kind: letter for letter, kind in KINDS.items()}
RIGHTS = {"K": "white kingside", "Q": "white queenside", "k": "black kingside", "q": "black queenside"}
# From the Chess Programming Wiki's "Perft Results". The second is known as Kiwipete.
PERFT = [("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq", [48, 2039, 97_862]),
         ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w -", [14, 191, 2812, 43_238]),
         ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq", [6, 264, 9467])]
FROM_THE_START = [20, 400, 8902, 197_281, 4_865_609]
COLUMNS = "ABCDEFGHJKLMNOPQRST"
SUPERKO_WINDOW = 12

Ask = Callable[[str, str], list[str]]


@contextmanager
def talk_to(*command: str) -> Iterator[Ask]:
    """Gives a function that sends a command, and returns the lines up to one that starts so, or is empty."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        def ask(request: str, last: str) -> list[str]:
            assert process.stdin is not None and process.stdout is not None
            print(request, file=process.stdin, flush=True)
            lines = []
            for line in process.stdout:
                lines.append(line.strip())
                if lines[-1].startswith(last) if last else not lines[-1]:
                    break
            return lines
        yield ask


def words(term: str) -> list[str]:
    return term.replace("(", " ").replace(")", " ").split()


def random_games(ludex: Ludex, game: Path, games: int, *options: object) -> Iterator[list[Json]]:
    """The states of each, which both engines must agree on for the first."""
    with tempfile.TemporaryDirectory() as folder:
        ludex.run("match", game, "random", "random", "--games", games, "--seed", 1, "--record", folder,
                  *options)
        for number, record in enumerate(sorted(Path(folder).iterdir())):
            [states] = ludex.replay(game, [record.read_text()], "--engine", "circuit", *options)
            if number == 0:
                [twin] = ludex.replay(game, [record.read_text()], "--engine", "relational", *options)
                expect(twin == states, "the engines differ")
            yield states


def men_of(board: str) -> dict[str, str]:
    ranks = "".join("." * int(sign) if sign.isdigit() else sign for sign in board).split("/")
    return {f"{file}{8 - row}": sign for row, rank in enumerate(ranks) for file, sign in zip("abcdefgh", rank)
            if sign != "."}


def facts_of(fen: str) -> list[str]:
    board, turn, rights = fen.split()[:3]
    men = [f"(piece {square} (man {'white' if sign.isupper() else 'black'} {KINDS[sign.lower()]}))"
           for square, sign in men_of(board).items()]
    castles = [f"(may_castle {RIGHTS[sign]})" for sign in rights.strip("-")]
    return sorted([*men, *castles, f"(turn {'white' if turn == 'w' else 'black'})"])


def test_perft(ludex: Ludex, game: Path, fen: str, counts: list[int], engine: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        state = Path(folder) / "position.kif"
        state.write_text(" ".join([*facts_of(fen), "(phase play) (quiet_moves 0)"]) if fen else "")
        options = ["--engine", engine, *(["--state", str(state)] if fen else [])]
        expect_equal("nodes", ludex.json("perft", game, len(counts), *options)["nodes"], counts[-1])


def test_export(ludex: Ludex, game: Path, games: int) -> None:
    """In standard GDL, chess has the same moves and ends. The first match repeats, and the second mates."""
    shuffle = ["(move g1 f3)", "(move g8 f6)", "(move f3 g1)", "(move f6 g8)"]
    mate = ["(move f2 f3)", "(move e7 e5)", "(move g2 g4)", "(move d8 h4)"]
    matches = [moves_file(2 * shuffle), moves_file(mate)]
    matches += ludex.random_matches(game, games, 1) if games else []
    sources = ludex.replay(game, matches)
    with tempfile.TemporaryDirectory() as folder:
        exported = Path(folder) / "chess.kif"
        expect(ludex.json("export", game, "--output", exported)["base_and_input"], "it has no base or input")
        with_noops = [moves_file(f"{state['move'][0]} noop" if "white" in state["legal"]
                                 else f"noop {state['move'][0]}" for state in states[:-1])
                      for states in sources]
        twins = ludex.replay(exported, with_noops, "--engine", "relational")
    for states, copies in zip(sources, twins, strict=True):
        for state, copy in zip(states[:-1], copies[:-1], strict=True):
            [(mover, moves)] = state["legal"].items()
            expect_equal(f"the moves at step {state['step']}", copy["legal"][mover], moves)
        expect_equal("the goals", copies[-1]["goals"], states[-1]["goals"])


def in_uci(move: str, role: str) -> str:
    name, *arguments = words(move)
    if name == "castle":
        rank = "1" if role == "white" else "8"
        return f"e{rank}{'g' if arguments == ['kingside'] else 'c'}{rank}"
    return "".join(LETTERS.get(argument, argument) for argument in arguments)


def cannot_mate(men: dict[str, str]) -> bool:
    others = {square: sign.lower() for square, sign in men.items() if sign.lower() != "k"}
    shades = {(ord(square[0]) + int(square[1])) % 2 for square in others}
    return list(others.values()) == ["n"] or (set(others.values()) <= {"b"} and len(shades) <= 1)


def follow_chess(ask: Ask, states: list[Json]) -> str:
    """Compares every position, and returns why the game ended."""
    played: list[str] = []
    seen: Counter[tuple[str, ...]] = Counter()
    for state in states:
        shown = ask(f"position startpos moves {' '.join(played)}\nd", "Checkers:")
        [fen] = [line.removeprefix("Fen: ") for line in shown if line.startswith("Fen: ")]
        moves = sorted(line.split(":")[0] for line in ask("go perft 1", "Nodes searched")[:-1] if line)
        board, turn, rights, passed, quiet = fen.split()[:5]
        ours = [fact for fact in state["state"] if words(fact)[0] in ("piece", "may_castle", "turn")]
        expect_equal(f"the state at {fen}", sorted(ours), facts_of(fen))

        men = men_of(board)
        can_take = any(move[2:] == passed and men[move[:2]] in "Pp" for move in moves)
        seen[position := (board, turn, rights, passed if can_take else "-")] += 1
        endings = {"mate": not moves and shown[-1] != "Checkers:", "stalemate": not moves,
                   "repetition": seen[position] >= 3, "fifty moves": int(quiet) >= 100,
                   "material": cannot_mate(men)}
        ending = next((name for name, holds in endings.items() if holds), "")
        expect_equal(f"the end at {fen}", state["terminal"], bool(ending))
        role = "white" if turn == "w" else "black"
        if ending:
            expect_equal(f"the goal at {fen}", state["goals"][role], 0 if ending == "mate" else 50)
            return ending
        legal = sorted(in_uci(move, role) for move in state["legal"][role])
        expect_equal(f"the moves at {fen}", legal, moves)
        played.append(in_uci(state["move"][0], role))
    raise AssertionError("the last state is terminal")


def test_stockfish(ludex: Ludex, game: Path, program: str, games: int) -> None:
    with talk_to(program) as ask:
        print(dict(Counter(follow_chess(ask, states) for states in random_games(ludex, game, games))))


def vertex(move: str) -> str:
    return "pass" if move == "pass" else COLUMNS[int(words(move)[-2]) - 1] + words(move)[-1]


def follow_go(ask: Ask, states: list[Json], replay: Callable[[list[str]], Json]) -> int:
    """Compares every position, and returns how many moves only the window of superko allowed."""
    def gtp(command: str) -> list[str]:
        answer = " ".join(ask(command, "")).split()
        expect(answer[0] == "=", f"GNU Go answered {command} with {answer}")
        return answer[1:]

    gtp("clear_board")
    beyond = 0
    played: list[str] = []
    for state in states[:-1]:
        stones = sorted(gtp("list_stones black")), sorted(gtp("list_stones white"))
        expect_equal(f"the stones at step {len(played)}", stones_of(state), stones)
        [(role, moves)] = state["legal"].items()
        theirs = {"pass", *gtp(f"all_legal {role}")}
        extras = [move for move in moves if vertex(move) not in theirs]
        expect_equal(f"missing moves at step {len(played)}", theirs - set(map(vertex, moves)), set())
        old = states[:max(len(played) - SUPERKO_WINDOW, 0)]
        for extra in extras:
            expect(stones_of(replay([*played, extra])) in map(stones_of, old),
                   f"GNU Go forbids {extra} at step {len(played)}")
        beyond += len(extras)
        played += state["move"]
        if played[-1] in extras:
            break
        gtp(f"play {role} {vertex(played[-1])}")
    return beyond


def stones_of(state: Json) -> tuple[list[str], ...]:
    stones = [words(fact) for fact in state["state"] if fact.startswith("(stone ")]
    return tuple(sorted(vertex(f"{x} {y}") for _, _, x, y, owner in stones if owner == colour)
                 for colour in ("black", "white"))


def area_of(state: Json, size: int) -> Counter[str]:
    owners = {(int(x), int(y)): owner for fact in state["state"] if fact.startswith("(stone ")
              for _, _, x, y, owner in [words(fact)]}
    area = Counter(owners.values())
    empty = {(x, y) for x in range(1, size + 1) for y in range(1, size + 1)} - set(owners)
    while empty:
        region, border = [empty.pop()], set()
        for x, y in region:
            for point in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if point in empty:
                    empty.remove(point)
                    region.append(point)
                elif point in owners:
                    border.add(owners[point])
        if len(border) == 1:
            area[border.pop()] += len(region)
    return area


def test_gnugo(ludex: Ludex, game: Path, program: str, games: int, size: int) -> None:
    def replay(moves: list[str]) -> Json:
        return ludex.replay(game, [moves_file(moves)], "--set", f"size={size}")[0][-1]

    beyond = 0
    with talk_to(program, "--mode", "gtp", "--boardsize", str(size), "--positional-superko") as ask:
        for states in random_games(ludex, game, games, "--set", f"size={size}"):
            beyond += follow_go(ask, states, replay)
            area = area_of(states[-1], size)
            expect_equal("scores", states[-1]["scores"], {"black": area["black"], "white": area["white"] + 7})
    print(f"{beyond} legal moves would repeat a position from before the window")


def test_superko(ludex: Ludex, game: Path) -> None:
    """The library's module and the general condition allow the same moves."""
    general = game.read_text().replace("include superko", f"param repetition_window = {SUPERKO_WINDOW}")
    general = general.replace("~brings_back(mover, at(X, Y))", "~after(place(X, Y), repetitions > 1)")
    general += "position_includes(stone)\n"
    simple_ko = game.read_text() + "param superko_window = 1\n"
    with tempfile.TemporaryDirectory() as folder:
        def count(rules: str) -> int:
            (Path(folder) / "go.gdl").write_text(rules)
            return int(ludex.json("perft", Path(folder) / "go.gdl", 13, "--set", "size=2")["nodes"])
        nodes = count(game.read_text())
        expect_equal("nodes", count(general), nodes)
        expect(count(simple_ko) > nodes, "superko never applied")


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--against", choices=["stockfish", "gnugo"], help="by default, the known counts")
    parser.add_argument("--games", type=int, default=4, help="random games to compare")
    parser.add_argument("--deep", action="store_true", help="count deeper, and more positions")
    arguments = parser.parse_args()
    ludex = Ludex(arguments.ludex)
    chess, go = (arguments.root / "rulesets" / name for name in ("chess.gdl", "go.gdl"))
    tests: list[Test] = []
    if arguments.against:
        program = shutil.which(arguments.against, path=os.environ.get("PATH", "") + os.pathsep + "/usr/games")
        if program is None:
            print(f"SKIP: there is no {arguments.against}")
            return SKIPPED
        if arguments.against == "stockfish":
            return run_tests([("chess", partial(test_stockfish, ludex, chess, program, arguments.games))])
        return run_tests((f"go on {size} x {size}", partial(test_gnugo, ludex, go, program, games, size))
                         for size, games in ((9, arguments.games), (3, 5 * arguments.games)))
    start = FROM_THE_START if arguments.deep else FROM_THE_START[:4]
    tests += [("perft from the start", partial(test_perft, ludex, chess, "", start, "circuit"))]
    # Each position needs a circuit of its own.
    for fen, counts in PERFT:
        tests += [(fen, partial(test_perft, ludex, chess, fen, counts[:2], "relational"))]
        if arguments.deep or fen == PERFT[0][0]:
            tests += [(f"{fen} on the circuit", partial(test_perft, ludex, chess, fen, counts, "circuit"))]
    tests += [("the export", partial(test_export, ludex, chess, arguments.games if arguments.deep else 0))]
    return run_tests([*tests, ("superko", partial(test_superko, ludex, go))])


if __name__ == "__main__":
    sys.exit(main())
