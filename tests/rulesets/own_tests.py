#!/usr/bin/env python3
"""Runs the tests that each bundled game has in its rule file."""

import sys
from functools import partial
from pathlib import Path

from harness import Ludex, argument_parser, expect, run_tests


def pass_own_tests(ludex: Ludex, game: Path) -> None:
    report = ludex.json("test", game)
    expect(report["passed"] > 0, "it has no tests")


def main() -> int:
    arguments = argument_parser(__doc__).parse_args()
    ludex = Ludex(arguments.ludex)
    games = sorted((arguments.root / "rulesets").glob("*.gdl"))
    return run_tests((game.name, partial(pass_own_tests, ludex, game)) for game in games)


if __name__ == "__main__":
    sys.exit(main())
