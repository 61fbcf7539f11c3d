"""Runs the ludex program for the scripts that test the bundled rulesets and the docs."""

import argparse
import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Test = tuple[str, Callable[[], None]]

SKIPPED = 77
TIMEOUT_S = 300

# ctest names a compile cache. Without it a script has one of its own, and leaves the user's alone.
if "LUDEX_CACHE_DIR" not in os.environ:
    os.environ["LUDEX_CACHE_DIR"] = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, os.environ["LUDEX_CACHE_DIR"], ignore_errors=True)


class Failure(Exception):
    """What a test found to be wrong."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def expect_equal(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise Failure(f"{what}: {actual}, where {expected} was expected")


def facts_named(state: Json, name: str) -> list[list[str]]:
    """The arguments of each fact of the state that has this name."""
    return [fact[1:-1].split()[1:] for fact in state["state"] if fact.startswith(f"({name} ")]


def moves_file(moves: Iterable[str]) -> str:
    """For a match in which one role acts at a time."""
    return "".join(f"({move})\n" for move in moves)


class Ludex:
    def __init__(self, program: Path) -> None:
        self.program = program.resolve()

    def run(self, *arguments: object) -> str:
        words = [str(argument) for argument in arguments]
        done = subprocess.run([str(self.program), *words], capture_output=True, text=True, timeout=TIMEOUT_S)
        if done.returncode != 0:
            raise Failure(f"ludex {' '.join(words)} returned {done.returncode}\n{done.stderr}{done.stdout}")
        return done.stdout

    def json_lines(self, *arguments: object) -> list[Json]:
        return [json.loads(line) for line in self.run(*arguments, "--json").splitlines()]

    def stream(self, *arguments: object) -> Iterator[Json]:
        """Yields each line of a command's JSON as it comes, for output of many megabytes."""
        words = [str(argument) for argument in arguments]
        with subprocess.Popen([str(self.program), *words, "--json"], stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            yield from map(json.loads, process.stdout)
        expect(process.returncode == 0, f"ludex {words[0]} returned {process.returncode}")

    def json(self, *arguments: object) -> Json:
        return self.json_lines(*arguments)[0]

    def expect_clean(self, game: Path, *options: object) -> None:
        """Fails if `check` reports anything worse than a note."""
        diagnostics = self.json("check", game, "--seed", 1, *options)["diagnostics"]
        faults = [f"line {fault['line']}: {fault['severity']}: {fault['message']}"
                  for fault in diagnostics if fault["severity"] != "note"]
        if faults:
            raise Failure("\n".join(faults))

    def player_count(self, game: Path, *options: object) -> int:
        report = self.run("bench", game, "--engine", "relational", "--seconds", 0.001, *options)
        roles = [line.split()[-1] for line in report.splitlines() if "mean goal of" in line]
        return sum(role != "random" for role in roles)

    def random_matches(self, game: Path, games: int, seed: int, *options: object) -> list[str]:
        """The MOVES files of some matches between random agents."""
        agents = ["random"] * self.player_count(game, *options)
        with tempfile.TemporaryDirectory() as folder:
            self.run("match", game, *agents, "--games", games, "--seed", seed, "--engine", "relational",
                     "--record", folder, *options)
            return [path.read_text() for path in sorted(Path(folder).iterdir())]

    def replay(self, game: Path | str, matches: Iterable[str], *options: object) -> list[list[Json]]:
        """The states of each match, given as the text of its MOVES file."""
        with tempfile.TemporaryDirectory() as folder:
            files = []
            for number, match in enumerate(matches):
                files.append(Path(folder) / f"{number}.moves")
                files[-1].write_text(match)
            replays: list[list[Json]] = []
            for state in self.json_lines("replay", game, *files, *options):
                if state["step"] == 0:
                    replays.append([])
                replays[-1].append(state)
            return replays


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ludex", type=Path, help="the ludex program")
    parser.add_argument("root", type=Path, nargs="?", default=Path(__file__).resolve().parents[2],
                        help="the folder that holds rulesets/ and docs/ (default: this source tree)")
    return parser


def data_parser(description: str | None, file: str) -> argparse.ArgumentParser:
    """For a script that compares a ruleset with reference data."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("ludex", type=Path, help="the ludex program")
    parser.add_argument("data", type=Path, help=f"the folder that holds {file}")
    return parser


def skip_without(path: Path) -> None:
    if not path.exists():
        print(f"SKIP: there is no {path}")
        sys.exit(SKIPPED)


def run_tests(tests: Iterable[Test]) -> int:
    """Runs every test, and returns the exit status."""
    passed = failed = 0
    for name, test in tests:
        try:
            test()
        except (Failure, subprocess.TimeoutExpired) as failure:
            print(f"FAIL {name}: {failure}", flush=True)
            failed += 1
        else:
            print(f"ok   {name}", flush=True)
            passed += 1
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1
