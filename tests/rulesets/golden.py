#!/usr/bin/env python3
"""Checks every bundled ruleset, and replays its golden playthrough on both engines.

A golden file is a MOVES file, so `ludex replay` reads it. The comment under each step gives the number of
legal moves that each acting role had, the facts that the step removed (-) and added (+), and the percepts.
"""

import difflib
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

from harness import Failure, Json, Ludex, argument_parser, run_tests, skip_without

RELATIONAL_ONLY = {"carcassonne"}  # its board has no edge, so it cannot be grounded
HISTORIES = ("(past-position ", "(stood ")  # hundreds of these facts change at every step
SETUP_PREFIX = "; ludex setup"
WIDTH = 110
DIFF_LINES = 30


def comment(items: list[str]) -> list[str]:
    """Fills comment lines with the items, breaking only between them."""
    lines = [";"]
    for item in items:
        if len(lines[-1]) + 1 + len(item) > WIDTH and lines[-1] != ";":
            lines.append(";  ")
        lines[-1] += " " + item
    return lines


def describe_choices(state: Json) -> list[str]:
    items = []
    for role, moves in state["legal"].items():
        weights = state.get("weights", {}).get(role)
        items.append(f"{role}: {len(moves)} legal" + (f", weight {sum(weights.values())}" if weights else ""))
    return [item + ";" for item in items]


def describe_changes(before: Json, after: Json) -> list[str]:
    old, new = ({fact for fact in state["state"] if not fact.startswith(HISTORIES)}
                for state in (before, after))
    return ["-" + fact for fact in sorted(old - new)] + ["+" + fact for fact in sorted(new - old)]


def describe_percepts(state: Json) -> list[str]:
    """Lists each percept once, under the roles that have it."""
    seen: dict[str, list[str]] = state.get("sees", {})
    by_audience = defaultdict(list)
    for percept in sorted({percept for percepts in seen.values() for percept in percepts}):
        roles = [role for role, percepts in seen.items() if percept in percepts]
        by_audience["all" if len(roles) == len(seen) else ", ".join(roles)].append(percept)
    return [line for audience, percepts in by_audience.items()
            for line in comment([f"seen by {audience}:", *percepts])]


def playthrough(ludex: Ludex, game: Path, match: str, engine: str) -> list[str]:
    """The lines of the golden file for a match."""
    [states] = ludex.replay(game, [match], "--engine", engine)
    if not states[-1]["terminal"]:
        raise Failure(f"the match does not reach the end of the game on the {engine} engine")
    lines = [line for line in match.splitlines() if line.startswith(SETUP_PREFIX)]
    lines += comment(["start:", *states[0]["state"]])
    for before, after in zip(states, states[1:]):
        lines.append(f"({' '.join(before['move'])})")
        lines += comment(describe_choices(before) + describe_changes(before, after))
        lines += describe_percepts(before)
    for field in ("scores", "goals"):
        if field in states[-1]:
            lines.append(f"; {field}: " + ", ".join(f"{role} {n}" for role, n in states[-1][field].items()))
    return lines


def compare(ludex: Ludex, game: Path, golden: Path) -> None:
    ludex.expect_clean(game)
    if not golden.is_file():
        raise Failure(f"there is no {golden}; make it with --update {game.stem}")
    stored = golden.read_text()
    for engine in ["relational"] if game.stem in RELATIONAL_ONLY else ["relational", "circuit"]:
        replayed = playthrough(ludex, game, stored, engine)
        diff = list(difflib.unified_diff(stored.splitlines(), replayed, golden.name, engine, lineterm=""))
        if diff:
            raise Failure("\n".join([f"the {engine} engine plays it differently", *diff[:DIFF_LINES]]))


def update(ludex: Ludex, game: Path, golden: Path, seed: int) -> None:
    [match] = ludex.random_matches(game, 1, seed)
    golden.write_text("\n".join(playthrough(ludex, game, match, "relational")) + "\n")
    compare(ludex, game, golden)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--update", nargs="+", metavar="NAME", help="write these rulesets' golden files anew")
    parser.add_argument("--seed", type=int, default=1, help="seed of the random match that --update plays")
    arguments = parser.parse_args()
    rulesets: Path = arguments.root / "rulesets"
    goldens: Path = arguments.root / "tests" / "rulesets" / "golden"
    skip_without(rulesets)

    ludex = Ludex(arguments.ludex)
    action = partial(update, seed=arguments.seed) if arguments.update else partial(compare)
    # A golden file whose ruleset is gone fails too.
    files = [*rulesets.glob("*.gdl"), *goldens.glob("*.txt")]
    names = arguments.update or sorted({path.stem for path in files})
    return run_tests((name, partial(action, ludex, rulesets / f"{name}.gdl", goldens / f"{name}.txt"))
                     for name in names)


if __name__ == "__main__":
    sys.exit(main())
