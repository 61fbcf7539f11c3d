#!/usr/bin/env python3
"""Prints the bench signature: one number for what every kind of agent does in fixed positions.

Each line of tests/signature/*.txt is a checksum and the arguments of a seeded command. A change that is
meant to leave play alone leaves them alone. The status is 1 if any differs, unless --write stores the new.
"""

import argparse
import json
import shlex
import subprocess
import sys
import zlib
from pathlib import Path

CASES = Path(__file__).resolve().parents[1] / "tests/signature"
# What tells of the search, and not of the clock, the processor or the wording.
FIELDS = ("move", "value", "solved", "nodes", "playouts", "depth", "moves", "main_line", "facts",
          "exploitability", "values")
AGENT_FIELDS = ("mean_goal", "wins", "draws", "losses", "mean_score")
NEED_ANOTHER_PROGRAM = {"exec", "remote"}


def run(program: Path, arguments: list[str]) -> str:
    return subprocess.run([program, *arguments, "--json"], cwd=CASES, stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def checksum(program: Path, command: str) -> str:
    result = json.loads(run(program, [*shlex.split(command), "--seed", "1"]))
    standings = [[agent.get(field) for field in AGENT_FIELDS] for agent in result.get("agents", [])]
    text = json.dumps([[result.get(field) for field in FIELDS], standings])
    return f"{zlib.crc32(text.encode()):08x}"


def agents_left_out(program: Path) -> set[str]:
    kinds = {agent["name"] for agent in json.loads(run(program, ["agents"]))["agents"]}
    used = {word.split(":")[0] for file in CASES.glob("*.txt") for word in file.read_text().split()}
    return kinds - used - NEED_ANOTHER_PROGRAM


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the ludex to run")
    parser.add_argument("groups", nargs="*", help="files of cases, without .txt; by default all")
    parser.add_argument("--write", action="store_true", help="store the checksums that were found")
    options = parser.parse_args()
    program = options.program.resolve()

    signature = changes = 0
    for file in [CASES / f"{group}.txt" for group in options.groups] or sorted(CASES.glob("*.txt")):
        lines = []
        for line in file.read_text().splitlines():
            expected, command = line.split(maxsplit=1)
            found = checksum(program, command)
            signature = zlib.crc32(found.encode(), signature)
            lines.append(f"{found} {command}\n")
            if found != expected:
                changes += 1
                print(f"{file.name}: play has changed in: {command}")
        if options.write:
            file.write_text("".join(lines))
    print(f"signature {signature}")
    if missing := agents_left_out(program):
        print(f"no case has these agents: {', '.join(sorted(missing))}")
        return 1
    return 1 if changes and not options.write else 0


if __name__ == "__main__":
    sys.exit(main())
