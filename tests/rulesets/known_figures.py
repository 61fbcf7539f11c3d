#!/usr/bin/env python3
"""Compares the small rulesets with figures that are known for their games, and with plain Python models."""

import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from math import factorial, perm, sqrt
from pathlib import Path

from harness import Failure, Json, Ludex, Test, argument_parser, expect_equal, run_tests, skip_without

LINE_LIMITS = {"tic_tac_toe": 20, "kuhn_poker": 40}
WIDTH = 110

# The ruleset, its parameters, a depth, and the number of move sequences of that length.
PERFT = [
    ("tic_tac_toe", "", 9, 127_872),
    ("connect_four", "", 8, 5_673_234),
    ("breakthrough", "", 5, 6_182_818),
    ("reversi", "", 9, 3_005_288),  # the first depth with a pass
    ("peg_solitaire", "", 7, 221_072),
    ("hex", "", 3, perm(121, 3)),
    ("hex", "swap_rule=1", 2, 121 * 121),
    ("y", "", 3, perm(66, 3)),
    ("y", "swap_rule=1", 3, perm(66, 3) + 66 * 65),
    ("rock_paper_scissors", "rounds=3", 3, 9 ** 3),
    ("goofspiel", "cards=4", 8, factorial(4) ** 3),
    ("tron", "", 2, 4 ** 2 * 3 ** 2),
    ("phantom_tic_tac_toe", "", 3, 9 * 8 * 8 + 9 * 8),  # o's first try succeeds, or o tries again
]

# The nodes of the whole game tree, with the root and the chance nodes.
TREE_SIZES = {"tic_tac_toe": 549_946, "kuhn_poker": 58, "leduc_poker": 9_457, "liars_dice": 294_883}

# The different things that a player can know at a decision, for both players together.
INFORMATION_SETS = {"kuhn_poker": 12, "leduc_poker": 936}

Cell = tuple[int, int]
Cells = frozenset[Cell]
Card = tuple[int, str]


def settings(parameters: str) -> list[str]:
    return [word for parameter in parameters.split() for word in ("--set", parameter)]


def words(term: str) -> list[str]:
    return term.replace("(", " ").replace(")", " ").split()


def test_layout(rulesets: Path) -> None:
    for path in rulesets.rglob("*.gdl"):
        lines = path.read_text().splitlines()
        # A game's text and tests follow its rules.
        rules = path.read_text().partition('\n\nname = "')[0].splitlines()
        if len(rules) > LINE_LIMITS.get(path.stem, len(rules)):
            raise Failure(f"{path.name} has {len(rules)} lines of rules, not {LINE_LIMITS[path.stem]}")
        if max(map(len, lines)) > WIDTH:
            raise Failure(f"{path.name} has a line of more than {WIDTH} characters")


def test_perft(ludex: Ludex, game: Path, parameters: str, depth: int, nodes: int) -> None:
    ludex.expect_clean(game, *settings(parameters))
    expect_equal("nodes", ludex.json("perft", game, depth, *settings(parameters))["nodes"], nodes)


def test_tree_size(ludex: Ludex, game: Path, parameters: str, size: int) -> None:
    levels = [1]
    while levels[-1] > 0:
        levels.append(ludex.json("perft", game, len(levels), *settings(parameters))["nodes"])
    expect_equal("nodes", sum(levels), size)


def test_random_tic_tac_toe(ludex: Ludex, game: Path) -> None:
    """The first player wins 58.49% of random games and draws 12.70%. They last 7.626 moves."""
    result = ludex.json("bench", game, "--seconds", 0.3, "--seed", 1)
    means = [("length", result["mean_length"], 3203 / 420, 1.3),
             ("goal", result["mean_goals"][0], 100 * (737 + 160 / 2) / 1260, 45)]
    for name, value, known, deviation in means:
        if abs(value - known) > 6 * deviation / sqrt(result["playouts"]):
            raise Failure(f"the mean {name} is {value}, where {known} was expected")


def whole_tree(ludex: Ludex, game: Path) -> Iterator[list[Json]]:
    """The states on the way to each node of a game in which one role acts at a time."""
    matches = [""]
    while matches:
        replays = ludex.replay(game, matches, "--engine", "relational")
        yield from replays
        matches = [f"{match}({move})\n" for match, states in zip(matches, replays)
                   for moves in states[-1].get("legal", {}).values() for move in moves]


def test_poker(ludex: Ludex, game: Path, information_sets: int) -> None:
    """Counts the information sets, and works out who takes each pot from the moves alone."""
    choices: dict[str, list[str]] = {}
    for *history, last in whole_tree(ludex, game):
        if last["terminal"]:
            played = [(role, words(state["move"][0])) for state in history for role in state["legal"]]
            chips = chips_of_first(played)
            expect_equal("scores", last["scores"], {"first": chips, "second": -chips})
        elif "random" not in last["legal"]:
            [(role, moves)] = last["legal"].items()
            known = str([role] + [(role in state["legal"] and state["move"], state["sees"][role])
                                  for state in history])
            expect_equal(f"the moves after {known}", moves, choices.setdefault(known, moves))
    expect_equal("information sets", len(choices), information_sets)


def chips_of_first(moves: list[tuple[str, list[str]]]) -> int:
    stakes = {"first": 1, "second": 1}
    ranks: dict[str, int] = {}
    for role, (name, *details) in moves:
        if role == "random":
            ranks[details[0] if name == "deal" else "shared"] = next(int(w) for w in details if w.isdigit())
        elif name == "fold":
            return -stakes[role] if role == "first" else stakes[role]
        else:
            increase = {"bet": 1, "raise": 4 if "shared" in ranks else 2}.get(name, 0)
            stakes[role] = max(stakes.values()) + increase
    first, second = ((ranks[role] == ranks.get("shared"), ranks[role]) for role in stakes)
    return stakes["first"] * ((first > second) - (first < second))


def chains(stones: Cells) -> Iterator[list[Cell]]:
    left = set(stones)
    while left:
        chain = [left.pop()]
        for x, y in chain:
            near = left & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1), (x + 1, y - 1), (x - 1, y + 1)}
            left -= near
            chain += near
        yield chain


def connection_tree_size(board: Cells, wins: Callable[[list[Cell], int], bool]) -> int:
    """`wins` says whether a chain wins for player 0 or 1."""
    @cache
    def size(to_move: Cells, waiting: Cells) -> int:
        if any(wins(chain, int(len(to_move) == len(waiting))) for chain in chains(waiting)):
            return 1
        return 1 + sum(size(waiting, to_move | {cell}) for cell in board - to_move - waiting)
    return size(frozenset(), frozenset())


def hex_tree_size(size: int) -> int:
    return connection_tree_size(frozenset((x, y) for x in range(size) for y in range(size)),
                                lambda chain, player: len({cell[player] for cell in chain}) == size)


def y_tree_size(size: int) -> int:
    def wins(chain: list[Cell], _: int) -> bool:
        return all(0 in distances for distances in zip(*((x, y, size - 1 - x - y) for x, y in chain)))
    return connection_tree_size(frozenset((x, y) for x in range(size) for y in range(size - x)), wins)


def card_of(term: str) -> Card:
    rank, suit = words(term)[-2:]
    return int(rank), suit


def penalty(card: Card) -> int:
    return 13 if card == (12, "spades") else int(card[1] == "hearts")


def playable(hand: set[Card], trick: list[Card], played: list[Card]) -> set[Card]:
    if not played:
        return {(2, "clubs")}
    if not trick:
        broken = any(suit == "hearts" for _, suit in played)
        return {card for card in hand if broken or card[1] != "hearts"} or hand
    following = {card for card in hand if card[1] == trick[0][1]}
    return following or {card for card in hand if len(played) >= 4 or not penalty(card)} or hand


def follow_hearts(states: list[Json], pass_offset: int) -> bool:
    """Checks the moves, percepts and scores of a deal, and says whether someone shot the moon."""
    seats = ["north", "east", "south", "west"]
    dealing, passing, playing = states[:52], states[52:-53], states[-53:-1]
    hands = [{card_of(state["move"][0]) for state in dealing[seat::4]} for seat in range(4)]
    expect_equal("cards dealt", len(set().union(*hands)), 52)
    expect_equal("steps of passing", len(passing), 3 if pass_offset else 0)
    passed = [{card_of(state["move"][seat]) for state in passing} for seat in range(4)]
    for seat, role in enumerate(seats):
        received = passed[(seat - pass_offset) % 4]
        seen = {card_of(percept) for state in dealing + passing for percept in state["sees"][role]
                if "card" in percept}
        expect_equal(f"cards seen by {role}", seen, hands[seat] | received)
        hands[seat] = hands[seat] - passed[seat] | received

    points = [0] * 4
    played: list[Card] = []
    leader = next(seat for seat in range(4) if (2, "clubs") in hands[seat])
    for start in range(0, 52, 4):
        for place, state in enumerate(playing[start:start + 4]):
            seat = (leader + place) % 4
            legal = {role: set(map(card_of, moves)) for role, moves in state["legal"].items()}
            expect_equal("legal cards", legal, {seats[seat]: playable(hands[seat], played[start:], played)})
            played.append(card_of(state["move"][0]))
            hands[seat].remove(played[-1])
        trick = played[start:]
        leader = (leader + trick.index(max(card for card in trick if card[1] == trick[0][1]))) % 4
        points[leader] += sum(map(penalty, trick))
    moon = 26 in points
    expect_equal("scores", states[-1]["scores"],
                 {role: taken - 26 if moon else -taken for role, taken in zip(seats, points)})
    return moon


def test_hearts(ludex: Ludex, game: Path) -> None:
    """Follows random deals, with each way of passing, until someone has shot the moon."""
    moon = False
    for seed in range(80):
        options = settings(f"pass_offset={seed % 4}")
        matches = ludex.random_matches(game, 20, seed, *options)
        for states in ludex.replay(game, matches, "--engine", "relational", *options):
            moon |= follow_hearts(states, seed % 4)
        if moon and seed >= 3:
            return
    raise Failure("nobody shot the moon")


def all_tests(ludex: Ludex, rulesets: Path) -> Iterator[Test]:
    def game(name: str) -> Path:
        return rulesets / f"{name}.gdl"

    yield "lengths of files and lines", partial(test_layout, rulesets)
    for name, parameters, depth, nodes in PERFT:
        title = " ".join([name, *parameters.split(), f"perft {depth}"])
        yield title, partial(test_perft, ludex, game(name), parameters, depth, nodes)
    for name, nodes in TREE_SIZES.items():
        yield f"{name} tree", partial(test_tree_size, ludex, game(name), "", nodes)
    yield "hex tree", partial(test_tree_size, ludex, game("hex"), "size=3", hex_tree_size(3))
    yield "y tree", partial(test_tree_size, ludex, game("y"), "size=3", y_tree_size(3))
    yield "random tic_tac_toe", partial(test_random_tic_tac_toe, ludex, game("tic_tac_toe"))
    for name, count in INFORMATION_SETS.items():
        yield f"{name} information sets and pots", partial(test_poker, ludex, game(name), count)
    yield "hearts against a model", partial(test_hearts, ludex, game("hearts"))


def main() -> int:
    arguments = argument_parser(__doc__).parse_args()
    skip_without(arguments.root / "rulesets")
    return run_tests(all_tests(Ludex(arguments.ludex), arguments.root / "rulesets"))


if __name__ == "__main__":
    sys.exit(main())
