#!/usr/bin/env python3
"""Runs a copy of ./run on pretended systems, whose PATH holds only a few real tools and some mocks."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from harness import TIMEOUT_S, expect, expect_equal, run_tests

ROOT = Path(__file__).resolve().parents[2]
REAL_TOOLS = ["bash", "dirname", "readlink", "mkdir", "flock", "grep", "env"]
BUILDER = {"cmake": "", "ninja": ""}
DEBIAN = {**BUILDER, "id": "echo 1000", "sudo": '"$@"', "apt-get": "",
          "dpkg-query": 'case $3 in libfmt-dev | ccache) exit 1 ;; *) echo installed ;; esac'}
INSTALL = "apt-get install -y -qq --no-install-recommends ccache libfmt-dev"


class Trial:
    """`mocks` has each command's shell code, or None to leave it out."""

    def __init__(self, mocks: Mapping[str, str | None], **environment: str) -> None:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for part in ("bin", "scripts", "build/release"):
                (folder / part).mkdir(parents=True)
            for file in ("run", "scripts/setup.sh"):
                shutil.copy(ROOT / file, folder / file)
            for tool in REAL_TOOLS:
                (folder / "bin" / tool).symlink_to(shutil.which(tool) or tool)
            log = folder / "log"
            log.touch()
            scripts = {f"bin/{tool}": f'echo "{tool} $*" >>"{log}"\n{code}'
                       for tool, code in mocks.items() if code is not None}
            for path, code in {**scripts, "build/release/ludex": 'echo "ran $*"'}.items():
                (folder / path).write_text(f"#!/bin/sh\n{code}\n")
                (folder / path).chmod(0o755)
            self.done = subprocess.run([folder / "run", "agents"], capture_output=True, text=True,
                                       env={"PATH": str(folder / "bin"), **environment}, timeout=TIMEOUT_S)
            self.calls = log.read_text()

    def expect(self, runs: bool, *said: str) -> "Trial":
        outcome = (self.done.returncode, self.done.stdout)
        expect_equal(f"after {self.done.stderr!r}", outcome, (0, "ran agents\n") if runs else (1, ""))
        for words in said:
            expect(words in self.done.stderr, f"{words!r} is not in {self.done.stderr!r}")
        return self


def user_with_sudo() -> None:
    calls = Trial(DEBIAN).expect(True, "will install", "with sudo apt-get: ccache libfmt-dev").calls
    expect(f"sudo env DEBIAN_FRONTEND=noninteractive {INSTALL}\n" in calls, calls)


def root() -> None:
    calls = Trial({**DEBIAN, "id": "echo 0"}).expect(True, "with apt-get: ccache libfmt-dev").calls
    expect(INSTALL in calls and "sudo" not in calls, calls)


def nothing_missing() -> None:
    trial = Trial({**DEBIAN, "dpkg-query": "echo installed"}).expect(True)
    expect("sudo" not in trial.calls and "apt-get" not in trial.calls, trial.calls)


def user_who_cannot_become_root() -> None:
    advice = "apt-get install --no-install-recommends ccache libfmt-dev"
    Trial({**DEBIAN, "sudo": None}).expect(False, "there is no sudo", advice)
    Trial({**DEBIAN, "sudo": "exit 1"}).expect(False, "could not be installed", advice)


def failed_update() -> None:
    Trial({**DEBIAN, "apt-get": '[ "$1" != update ]'}).expect(True)


def other_system() -> None:
    mocks = {"cmake": "", "c++": "! grep -q asmjit"}
    said = Trial(mocks).expect(False, "Ninja (no ninja on the PATH)", "AsmJit (no header").done.stderr
    expect("fmt" not in said and "compiler" not in said, said)
    Trial(mocks, LUDEX_NO_INSTALL="1").expect(True)
    Trial({**BUILDER, "c++": ""}).expect(True)
    Trial(BUILDER).expect(False, "a C++20 compiler")


if __name__ == "__main__":
    TESTS = [user_with_sudo, root, nothing_missing, user_who_cannot_become_root, failed_update, other_system]
    sys.exit(run_tests((test.__name__, test) for test in TESTS))
