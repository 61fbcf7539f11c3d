#!/usr/bin/env python3
"""Gives each part of the real program a short run. In a sanitizer build, any report fails it."""

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from harness import TIMEOUT_S, Json, Ludex, Test, expect, expect_equal, run_tests

EXAMPLE_AGENT = Path(__file__).resolve().parents[1] / "examples/flat_agent.py"
FILES = {"cup.toml": 'games = ["tic_tac_toe", "kuhn_poker"]\nagents = ["auto", "random"]\n'
                     "matches = 4\niterations = 100\nseed = 1\n",
         "corner.moves": "((mark 1 1))\n"}
COMMANDS = [
    "check leduc_poker",
    "why tic_tac_toe corner.moves terminal",
    "export pig --output pig.kif",
    "perft pig.kif 3",
    "circuit connect_four",
    "bench breakthrough --seconds 0.2 --threads 2",
    "bench hex --set size=5 --seconds 0.2 --isa portable",
    "bench carcassonne --seconds 0.2 --engine relational",
    "match connect_four mcts:transpositions=1,memory=2 mcts:amaf=grave,mast=1 --time 30ms --threads 3",
    "match kuhn_poker ismcts ismcts:mast=1 --time 30ms --threads 3",
    "match connect_four auto mcts:amaf=grave,mast=1 --iterations 300 --threads 2 --record saved",
    "replay connect_four saved/match-0001.moves",
    "match tic_tac_toe alphabeta flat --time 5ms --start-clock 50ms --threads 2 --engine relational",
    "match goofspiel --set cards=4 expectimax mcts:simultaneous=exp3 --iterations 200",
    "analyze connect_four --set width=5 --set height=4 --agent alphabeta:proof_numbers,symmetries,decisive"
    " --time 2s --threads 2",
    "match leduc_poker ismcts pimc --iterations 200 --threads 2 --games 2",
    "match kuhn_poker mccfr oos --iterations 500 --threads 2",
    "analyze peg_solitaire --iterations 2000 --threads 2",
    "solve kuhn_poker --iterations 2000",
    "exploit kuhn_poker ismcts --iterations 20 --samples 2",
    "exploit kuhn_poker auto --learn --games 20",
    "book tic_tac_toe --output small.book --games 6 --iterations 50 --threads 2",
    "match tic_tac_toe mcts:book=small.book random --iterations 50",
    "learn stratego --pool --output armies.prior",
    "likely stratego --prior armies.prior",
    f"match tic_tac_toe \"exec:'{EXAMPLE_AGENT}'\" random --iterations 20",
    "tournament cup.toml --jobs 2",
    "report cup.db --output cup.html",
]


@contextmanager
def server(ludex: Ludex, *arguments: str) -> Iterator[Json]:
    """Yields the first line that it prints, and expects it to end well when it is told to."""
    with subprocess.Popen([ludex.program, *arguments, "--port", "0", "--json"],
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=TIMEOUT_S)[1]
    expect_equal(f"the status, after {errors!r}", process.returncode, 0)


def competition(ludex: Ludex) -> None:
    with server(ludex, "serve", "--threads", "2", "--agent", "mcts") as started:
        result = ludex.json("match", "rock_paper_scissors", "--set", "rounds=1",
                            f"remote:port={started['port']}", "random", "--time", "2s", "--start-clock", "3s")
    expect_equal("games", result["games"], 1)


def page(ludex: Ludex) -> None:
    with server(ludex, "web", "tic_tac_toe", "--store", "web.db") as started:
        expect(urllib.request.urlopen(started["url"], timeout=TIMEOUT_S).read(), "the page is empty")


def succeeds(ludex: Ludex, command: str) -> None:
    """Fails unless the status is 0."""
    ludex.run(*shlex.split(command))


def main() -> int:
    ludex = Ludex(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # A report counts even if it comes from a worker whose death the program would survive.
        for name in ("ASAN", "UBSAN", "TSAN"):
            os.environ[f"{name}_OPTIONS"] = f"log_path={folder}/report"
        os.environ.update(LUDEX_CACHE_DIR=f"{folder}/cache", LUDEX_NO_CACHE="0")
        for name, text in FILES.items():
            Path(name).write_text(text)
        tests: list[Test] = [(command, partial(succeeds, ludex, command)) for command in COMMANDS]
        tests += [(test.__name__, partial(test, ludex)) for test in (competition, page)]

        def no_reports() -> None:
            reports = "".join(file.read_text() for file in Path().glob("report.*"))
            expect(not reports, reports)

        return run_tests([*tests, ("the sanitizers report nothing", no_reports)])


if __name__ == "__main__":
    sys.exit(main())
