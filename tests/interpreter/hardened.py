#!/usr/bin/env python3
"""Runs Ludex where no page may be both written and run, as under systemd's MemoryDenyWriteExecute."""

import ctypes
import sys
from pathlib import Path

from harness import SKIPPED, Ludex, expect_equal, run_tests

PR_SET_MDWE = 65
PR_MDWE_REFUSE_EXEC_GAIN = 1


def main() -> int:
    ludex = Ludex(Path(sys.argv[1]))

    def analysis() -> tuple[str, list[object]]:
        result = ludex.json("match", "connect_four", "flat", "flat", "--iterations", 200, "--seed", 1)
        return result["isa"], result["agents"]

    usual = analysis()
    if ctypes.CDLL(None).prctl(PR_SET_MDWE, PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0) != 0:
        print("SKIP: this needs Linux 6.3")
        return SKIPPED
    return run_tests([("the same machine code", lambda: expect_equal("the match", analysis(), usual))])


if __name__ == "__main__":
    sys.exit(main())
