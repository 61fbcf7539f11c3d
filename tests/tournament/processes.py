"""Kills tournaments, fills their disk and spreads them over MPI ranks, then compares them with a plain run.

Usage: processes.py LUDEX TEST, where TEST is a key of TESTS. It exits with 77 if it must be skipped.
"""

import contextlib
import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

SKIPPED = 77
ROOT = Path(__file__).resolve().parents[2]
SPEC = """games = ["tic_tac_toe", { game = "pig", set = { target = 8 } }]
agents = ["mcts", "flat", "random"]
iterations = 8
"""


class Lab:
    def __init__(self, ludex: Path, folder: Path) -> None:
        self.ludex = ludex
        self.folder = folder
        self.spec = folder / "cup.toml"
        self.spec.write_text(SPEC)
        self.db = folder / "cup.db"

    def command(self, matches: int, *options: object) -> list[str]:
        words = [self.ludex, "tournament", self.spec, "--json", "--matches", matches, *options]
        return [str(word) for word in words]

    def report(self) -> Any:
        return run([str(self.ludex), "report", str(self.db), "--json"])

    def rows(self, db: Path) -> list[Any]:
        with contextlib.closing(sqlite3.connect(db, timeout=60)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            return connection.execute("SELECT game, number, role, agent, goal, status, seed, moves "
                                      "FROM results ORDER BY 1, 2, 3, 4, 7").fetchall()

    def expect_same_as_plain_run(self, matches: int) -> None:
        plain = self.folder / "plain.db"
        run(self.command(matches, "--db", plain, "--jobs", 1))
        rows = self.rows(self.db)
        assert len(rows) == 2 * 6 * matches, len(rows)
        assert rows == self.rows(plain)

    def await_a_commit(self, process: "subprocess.Popen[bytes]") -> None:
        def stored() -> int:
            with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(self.db)) as db:
                return int(db.execute("SELECT count(*) FROM matches").fetchone()[0])
            return 0

        before = stored()
        while stored() == before:
            assert process.poll() is None
            time.sleep(0.005)

    def most_matches(self) -> int:
        return 2 + max(int(row[1]) for row in self.rows(self.db)) // 2 * 2


def run(command: list[str]) -> Any:
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def children_of(process: int) -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == process:
                found.append(int(stat.parent.name))
    return found


def mpirun(lab: Lab) -> list[str]:
    program = shutil.which("mpirun.openmpi")
    if program is None or not lab.ludex.with_name("ludex-mpi").exists():
        print("Skipped: Open MPI is not installed")
        sys.exit(SKIPPED)
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    return [program, *as_root, "--oversubscribe", "--mca", "btl", "self,vader", "-n", "3"]


def kills(lab: Lab) -> None:
    """Every other time, a worker goes first."""
    moments = random.Random(1)
    for attempt in range(20):
        with subprocess.Popen(lab.command(10**6, "--jobs", 2), stdout=subprocess.DEVNULL) as process:
            if attempt % 2 == 1:
                lab.await_a_commit(process)
                os.kill(children_of(process.pid)[0], signal.SIGKILL)
            time.sleep(moments.uniform(0, 0.3))
            process.kill()
    matches = lab.most_matches()
    stored = lab.report()["matches"]
    assert run(lab.command(matches))["played"] == 6 * matches - stored
    lab.expect_same_as_plain_run(matches)


def full_disk(lab: Lab) -> None:
    def limit_files() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    run(lab.command(2))
    done = subprocess.run(lab.command(200), capture_output=True, text=True, preexec_fn=limit_files)
    assert done.returncode == 1 and "the disk is full" in done.stderr, done
    assert 12 <= lab.report()["matches"] < 1200
    run(lab.command(200))
    lab.expect_same_as_plain_run(200)

    table = lab.folder / "matches.csv"
    table.write_text("the old report")
    done = subprocess.run([lab.ludex, "report", lab.db, "--table", "matches", "--output", table],
                          capture_output=True, text=True, preexec_fn=limit_files)
    assert done.returncode == 1 and "cannot write" in done.stderr, done
    assert table.read_text() == "the old report"


def second_writer(lab: Lab) -> None:
    with subprocess.Popen(lab.command(10**6, "--jobs", 1), stdout=subprocess.DEVNULL) as process:
        try:
            lab.await_a_commit(process)
            done = subprocess.run(lab.command(2), capture_output=True, text=True)
            assert done.returncode == 1 and "another tournament is playing" in done.stderr, done
            assert lab.report()["missing"] > 0
        finally:
            process.kill()


def waiting_agent(lab: Lab, wait: str) -> str:
    """It runs `wait` before each move."""
    script = lab.folder / "agent.sh"
    script.write_text(f"""cd '{lab.folder}'
        while IFS=$(printf '\\t') read -r word state seconds iterations first rest; do
          case $word in start) echo ready;; go) {wait}; echo "move $first";; esac
        done""")
    return f"exec:sh {script},timeout=2s"


def await_text(file: Path) -> str:
    while not file.exists() or not file.read_text():
        time.sleep(0.005)
    return file.read_text()


def suspended(lab: Lab) -> None:
    """The job is stopped in the middle of a move, for longer than the agent may take."""
    agent = waiting_agent(lab, "echo yes > asked; until [ -e resumed ]; do sleep 0.02; done")
    lab.spec.write_text(f'games = "tic_tac_toe"\nagents = ["{agent}", "random"]')
    match = [str(lab.ludex), "match", "tic_tac_toe", agent, "random", "--clock", "100ms", "--json"]
    for command in lab.command(1, "--time", "100ms"), lab.command(1, "--iterations", 1), match:
        with subprocess.Popen(command, stdout=subprocess.PIPE, process_group=0) as process:
            await_text(lab.folder / "asked")
            os.killpg(process.pid, signal.SIGSTOP)
            time.sleep(2.5)
            os.killpg(process.pid, signal.SIGCONT)
            (lab.folder / "resumed").touch()
            output, _ = process.communicate()
        assert process.returncode == 0 and not json.loads(output).get("failures"), output
        for name in "asked", "resumed":
            (lab.folder / name).unlink()


def agents_children(lab: Lab) -> None:
    agent = waiting_agent(lab, "sh -c 'echo $$ > child; exec sleep 600'")
    lab.spec.write_text(f'games = "tic_tac_toe"\nagents = ["{agent}", "random"]')
    for ending in signal.SIGINT, signal.SIGTERM, signal.SIGKILL:
        with subprocess.Popen(lab.command(1), stdout=subprocess.DEVNULL, process_group=0,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            child = Path("/proc") / await_text(lab.folder / "child").strip()
            (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
        give_up = time.monotonic() + 60
        while child.exists():
            assert time.monotonic() < give_up, f"{child} outlived {ending.name}"
            time.sleep(0.01)
        (lab.folder / "child").unlink()
    assert not lab.report()["failures"]


def mpi(lab: Lab) -> None:
    assert run(mpirun(lab) + lab.command(50))["played"] == 300
    lab.expect_same_as_plain_run(50)


def killed_rank(lab: Lab) -> None:
    with subprocess.Popen(mpirun(lab) + lab.command(10**6), stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(2):
                lab.await_a_commit(process)
            os.kill(children_of(process.pid)[-1], signal.SIGKILL)
            assert process.wait(timeout=60) != 0
        finally:
            process.terminate()
    matches = lab.most_matches() + 10
    run(mpirun(lab) + lab.command(matches))
    lab.expect_same_as_plain_run(matches)


def example_agent(lab: Lab) -> None:
    agent = f"exec:'{sys.executable}' '{ROOT / 'examples/flat_agent.py'}'"
    lab.spec.write_text(f'games = "tic_tac_toe"\niterations = 500\nagents = ["{agent}", "random"]')
    result = run(lab.command(6))
    example = result["agents"][0]
    assert not result["failures"] and example["wins"] >= 4 and example["playouts_per_move"] >= 500, result
    run([str(lab.ludex), "match", "kuhn_poker", agent, "random", "--start-clock", "1ms", "--json"])


TESTS: dict[str, Callable[[Lab], None]] = {
    "Kills": kills, "FullDisk": full_disk, "SecondWriter": second_writer, "Mpi": mpi,
    "KilledRank": killed_rank, "ExampleAgent": example_agent, "Suspended": suspended,
    "AgentsChildren": agents_children,
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        TESTS[sys.argv[2]](Lab(Path(sys.argv[1]).resolve(), Path(scratch)))
