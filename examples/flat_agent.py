#!/usr/bin/env python3
"""An agent for `exec:`. It takes the move whose random playouts score best. See docs/agents/exec.md.

    ludex match connect_four exec:examples/flat_agent.py random --iterations 1000
"""

import random
import sys
import time


def say(*fields: str) -> None:
    print(*fields, sep="\t", flush=True)


def ask(*request: str) -> list[str]:
    say(*request)
    status, *fields = input().split("\t")
    if status != "ok":
        sys.exit(f"{request}: {fields}")
    return fields


def choose(roles: list[str], me: str, state: str, seconds: str, iterations: str, moves: list[str]) -> str:
    if state == "-":  # The game hides its state.
        return random.choice(moves)
    end = time.monotonic() + (float(seconds) if seconds != "-" else float("inf"))
    left = float(iterations) if iterations != "-" else float("inf")
    batch = int(max(1, min(64, left / len(moves))))
    totals = dict.fromkeys(random.sample(moves, len(moves)), 0.0)
    while True:
        for move in totals:
            # For the other roles, - draws a move at random.
            (after,) = ask("next", state, *(move if role == me else "-" for role in roles))
            totals[move] += float(ask("playouts", after, str(batch))[roles.index(me)])
        left -= batch * len(moves)
        if left <= 0 or time.monotonic() >= end:
            return max(totals, key=lambda move: totals[move])


def main() -> None:
    roles: list[str] = []
    me = ""
    for line in sys.stdin:
        word, *fields = line.rstrip("\n").split("\t")
        if word == "roles":
            roles = fields
        elif word == "you":
            me = fields[0]
        elif word == "seed":
            random.seed(int(fields[0]))
        elif word in ("start", "prepare"):
            say("ready")
        elif word == "go":
            say("move", choose(roles, me, fields[0], fields[1], fields[2], fields[3:]))
        elif word == "quit":
            return


if __name__ == "__main__":
    main()
