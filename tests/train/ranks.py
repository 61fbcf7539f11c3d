"""Two MPI ranks must write the very file that two threads do."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED = 77


def main() -> None:
    ludex = Path(sys.argv[1])
    mpirun = shutil.which("mpirun.openmpi")
    if mpirun is None or not ludex.with_name("ludex-mpi").exists():
        print("Skipped: Open MPI is not installed")
        sys.exit(SKIPPED)
    as_root = ["--allow-run-as-root"] if os.geteuid() == 0 else []
    two_ranks = [mpirun, *as_root, "--oversubscribe", "--mca", "btl", "self,vader", "-n", "2"]
    train = [str(ludex), "train", "hex", "--set", "size=3", "--games", "1501", "--seed", "1", "--output"]
    with tempfile.TemporaryDirectory() as folder:
        threads, ranks = Path(folder, "threads"), Path(folder, "ranks")
        subprocess.run([*train, threads, "--threads", "2"], check=True)
        report = subprocess.check_output([*two_ranks, *train, ranks], text=True)
        assert report.count("Played 1501 games") == 1 and "on 2 threads" in report, report
        assert ranks.read_bytes() == threads.read_bytes()


if __name__ == "__main__":
    main()
