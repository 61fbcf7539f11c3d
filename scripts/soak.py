#!/usr/bin/env python3
"""Has one `ludex serve` play the opening of every KIF game in some folders, and checks that it is always on
time and legal, that it never crashes, and that its memory stays bounded and comes back.

The script is the manager. It plays the other roles at random, and asks `ludex replay` for the legal moves and
the percepts. It exits with 1 if a check fails.

Example:
  scripts/soak.py rulesets --only tic_tac_toe connect_four
"""

import argparse
import json
import random
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MIB = 1 << 20
MOST_MEMORY = 4096 * MIB
# The allocator keeps a little, and code is paged in as it is first used.
MEMORY_SLACK = 8 * MIB


@dataclass
class Outcome:
    moves: int = 0
    slowest: float = 0
    peak_memory: int = 0
    faults: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


class Server:
    """The player under test, with its log and its memory."""

    def __init__(self, ludex: Path, agent: str | None, seed: int) -> None:
        command = [str(ludex), "serve", "--port", "0", "--json", "--seed", str(seed)]
        self.process = subprocess.Popen(command + (["--agent", agent] if agent else []),
                                        stdout=subprocess.PIPE, text=True)
        assert self.process.stdout is not None
        self.log = self.process.stdout
        first_line = self.log.readline()
        if not first_line:
            sys.exit("the server did not start")
        self.port: int = json.loads(first_line)["port"]
        self.events: list[dict[str, Any]] = []
        self.peak_memory = 0
        threading.Thread(target=self._read_log, daemon=True).start()
        threading.Thread(target=self._watch_memory, daemon=True).start()

    def _read_log(self) -> None:
        for line in self.log:
            self.events.append(json.loads(line))

    def _watch_memory(self) -> None:
        while self.process.poll() is None:
            self.peak_memory = max(self.peak_memory, self.memory())
            time.sleep(0.05)

    def workers(self) -> list[int]:
        pid = self.process.pid
        return [int(child) for child in read_if_there(f"/proc/{pid}/task/{pid}/children").split()]

    def memory(self) -> int:
        """Resident bytes of the server and its workers."""
        processes = [self.process.pid, *self.workers()]
        statuses = "".join(read_if_there(f"/proc/{pid}/status") for pid in processes)
        return sum(int(kibibytes) << 10 for kibibytes in re.findall(r"VmRSS:\s*(\d+)", statuses))

    def ask(self, message: str) -> tuple[str, float]:
        """The reply, and the seconds that it took."""
        body = message.encode()
        started = time.monotonic()
        with socket.create_connection(("127.0.0.1", self.port), timeout=60) as connection:
            connection.sendall(b"POST / HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
            reply = connection.makefile("rb").read()
        return reply.partition(b"\r\n\r\n")[2].decode(errors="replace"), time.monotonic() - started

    def await_idle(self) -> None:
        deadline = time.monotonic() + 10
        while self.workers() and time.monotonic() < deadline:
            time.sleep(0.02)


def read_if_there(path: str) -> str:
    try:
        return Path(path).read_text()
    except OSError:
        return ""


def canonical(term: str) -> str:
    """As `ludex replay` writes terms."""
    tight = " ".join(term.lower().split()).replace("( ", "(").replace(" )", ")")
    return re.sub(r"\(([^ ()]+)\)", r"\1", tight)


def replay(ludex: Path, game: Path, steps: list[list[str]]) -> list[dict[str, Any]]:
    """A line for each state. It is empty if the rules are at fault."""
    with tempfile.NamedTemporaryFile("w", suffix=".moves") as moves:
        moves.writelines(f"({' '.join(step)})\n" for step in steps)
        moves.flush()
        command = [str(ludex), "replay", str(game), moves.name, "--engine", "relational", "--json"]
        done = subprocess.run(command, capture_output=True, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()] if done.returncode == 0 else []


def play(server: Server, game: Path, options: argparse.Namespace, outcome: Outcome) -> None:
    def ask(message: str, clock: float, what: str) -> str:
        reply, seconds = server.ask(message)
        if what != "START":
            outcome.slowest = max(outcome.slowest, seconds)
        if seconds > clock:
            outcome.faults.append(f"{what} took {seconds:.2f} s")
        return reply

    steps: list[list[str]] = []
    states = replay(options.ludex, game, steps)
    if not states or states[0]["terminal"]:
        outcome.remarks.append("it has no first move")
        return
    draw = random.Random(f"{options.seed} {game.stem}")
    roles = list(states[0]["legal"])
    role = draw.choice([name for name in roles if name != "random"] or roles)
    rules = re.sub(r";.*", "", game.read_text(encoding="utf-8-sig", errors="replace"))
    any_step = [states[0]["legal"][name][0] for name in roles]
    hidden = any("sees" in state for state in replay(options.ludex, game, [any_step]))
    clocks = f"{options.start_clock} {options.play_clock}"
    if (reply := ask(f"(START soak {role} ({rules}) {clocks})", options.start_clock, "START")) != "ready":
        outcome.faults.append(f"START got {reply}")
        return

    news = "0 NIL NIL" if hidden else "NIL"
    while states and not states[-1]["terminal"] and len(steps) < options.moves:
        legal: dict[str, list[str]] = states[-1]["legal"]
        move = canonical(ask(f"(PLAY soak {news})", options.play_clock, f"step {len(steps)}"))
        outcome.moves += 1
        if move not in legal[role]:
            outcome.faults.append(f"step {len(steps)}: {move} is illegal")
            move = draw.choice(legal[role])
        steps.append([move if name == role else draw.choice(legal[name]) for name in roles])
        states = replay(options.ludex, game, steps)
        if not states:
            outcome.remarks.append(f"the rules are at fault after step {len(steps) - 1}")
        elif hidden:
            news = f"{len(steps)} {move} ({' '.join(states[-2]['sees'].get(role, []))})"
        else:
            news = f"({' '.join(steps[-1])})"
    over = bool(states) and states[-1]["terminal"]
    ask(f"(STOP soak {news})" if over else "(ABORT soak)", options.play_clock, "the end")


def soak_one(server: Server, game: Path, options: argparse.Namespace, memory_at_start: int) -> Outcome:
    outcome = Outcome()
    server.peak_memory = 0
    first_event = len(server.events)
    try:
        play(server, game, options, outcome)
    except OSError as failure:
        outcome.faults.append(f"no reply: {failure}")
    server.await_idle()
    events = server.events[first_event:]
    outcome.peak_memory = server.peak_memory
    outcome.faults += [event["text"] for event in events if "worker process was lost" in event["text"]]
    if outcome.peak_memory > MOST_MEMORY:
        outcome.faults.append("it took too much memory")
    if (kept := server.memory() - memory_at_start) > MEMORY_SLACK:
        outcome.faults.append(f"{kept // MIB} MiB did not come back")
    engines = dict.fromkeys(event["engine"] for event in events if "engine" in event)
    outcome.remarks += [" then ".join(engines)] if engines else []
    if by_watchdog := sum(event.get("watchdog", False) for event in events):
        outcome.remarks.append(f"{by_watchdog} by the watchdog")
    return outcome


def games_in(folders: list[Path], only: list[str] | None) -> Iterator[Path]:
    for folder in folders:
        yield from (game for game in sorted(folder.glob("*.kif")) if not only or game.stem in only)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+", help="holds .kif files")
    parser.add_argument("--only", metavar="NAME", nargs="+", help="play just these games")
    parser.add_argument("--ludex", type=Path, default=Path(__file__).parent.parent / "build/release/ludex")
    parser.add_argument("--agent", help="by default the server's own")
    parser.add_argument("--moves", type=int, default=10, help="steps of each game (default 10)")
    parser.add_argument("--start-clock", type=int, default=2, help="seconds (default 2)")
    parser.add_argument("--play-clock", type=int, default=1, help="seconds (default 1)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.games = list(games_in(options.folders, options.only))
    if missing := set(options.only or []) - {game.stem for game in options.games}:
        parser.error(f"these games are in none of the folders: {', '.join(sorted(missing))}")
    if not options.games:
        parser.error("the folders hold no .kif file")
    if not options.ludex.is_file():
        parser.error(f"{options.ludex} is not there; ./run --version builds it")
    return options


def main() -> int:
    options = read_options()
    server = Server(options.ludex, options.agent, options.seed)
    outcomes: list[Outcome] = []
    try:
        server.ask("(INFO)")
        memory_at_start = server.memory()
        for game in options.games:
            outcome = soak_one(server, game, options, memory_at_start)
            outcomes.append(outcome)
            print(f"{'FAIL' if outcome.faults else 'ok':4} {game.stem:32} {outcome.moves:3} moves, slowest "
                  f"{outcome.slowest:.2f} s, {outcome.peak_memory // MIB:4} MiB  "
                  + "; ".join(outcome.faults + outcome.remarks), flush=True)
            if server.process.poll() is not None:
                sys.exit(f"the server has ended, with status {server.process.returncode}")
        failed = sum(bool(outcome.faults) for outcome in outcomes)
        print(f"{len(outcomes)} games, {sum(outcome.moves for outcome in outcomes)} moves, {failed} failed; "
              f"{memory_at_start / MIB:.1f} MiB at the start, {server.memory() / MIB:.1f} MiB at the end")
    finally:
        server.process.terminate()
    return 1 if server.process.wait() != 0 or failed else 0


if __name__ == "__main__":
    sys.exit(main())
