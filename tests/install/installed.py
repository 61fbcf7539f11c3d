#!/usr/bin/env python3
"""Installs a build, moves the prefix elsewhere, and uses what it holds.

Usage: installed.py BUILD_FOLDER [OPTION...], where the options are CMake's for the example project.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import TIMEOUT_S, Failure, Ludex, Test, expect, expect_equal, run_tests

ROOT = Path(__file__).resolve().parents[2]


def run(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd="/", capture_output=True, text=True, timeout=TIMEOUT_S)
    if done.returncode != 0:
        raise Failure(f"{' '.join(words)} returned {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def plays_its_own_rulesets(prefix: Path) -> None:
    # No checkout has these names, so they can only be read from the prefix.
    rulesets = prefix / "share/ludex/rulesets"
    (rulesets / "library/only_here.gdl").write_text("include grid")
    rules = (rulesets / "connect_four.gdl").read_text()
    (rulesets / "installed.gdl").write_text("include only_here\n" + rules)
    link = prefix.parent / "link"
    link.symlink_to(prefix / "bin/ludex")
    for game in ("connect_four", "installed"):
        run(link, "match", game, "auto", "random", "--iterations", 50)
    Ludex(link).run("perft", "carcassonne", 1, "--engine", "relational")


def names_no_checkout(prefix: Path) -> None:
    for file in prefix.glob("lib*/**/*.cmake"):
        expect(str(ROOT) not in file.read_text(), f"{file} names the checkout")
    expect(bytes(ROOT / "rulesets") not in (prefix / "bin/ludex").read_bytes(), "the program names it")


def documents_every_option(prefix: Path) -> None:
    page = run("gzip", "-dc", prefix / "share/man/man1/ludex.1.gz").replace("\\-", "-")
    ludex = prefix / "bin/ludex"
    commands = re.findall(r"^  ([a-z]+) ", run(ludex, "--help").split("Example")[0], re.MULTILINE)
    expect("match" in commands, f"the help lists {commands}")
    for command in commands:
        section = page.split(f'.SS "ludex {command}')[1].split(".SS")[0]
        for option in re.findall(r"^  (--[a-z-]+)", run(ludex, command, "--help"), re.MULTILINE):
            expect(option in section or option == "--json", f"the manual page lacks {command} {option}")


def bash_completes(prefix: Path) -> None:
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _ludex; echo "${COMPREPLY[*]}"'
    for line, offers in {"ludex mat": "match",
                         "ludex match --games 3 connect_": "connect_four",
                         "ludex match --set width = 5 hex mcts : c = 1 alphab": "alphabeta",
                         "ludex match hex --it": "--iterations",
                         "ludex match hex --engine rel": "relational",
                         "ludex match hex --games m": "",
                         "ludex replay hex us": "usr"}.items():
        found = run("bash", "-c", script, prefix / "share/bash-completion/completions/ludex", *line.split())
        expect_equal(line, found.strip(), offers)


def other_shells_read_theirs(prefix: Path) -> None:
    files = {"zsh": "zsh/site-functions/_ludex", "fish": "fish/vendor_completions.d/ludex.fish"}
    for shell, file in files.items():
        expect("connect_four" in (prefix / "share" / file).read_text(), f"{file} offers no game")
        if shutil.which(shell):
            run(shell, "-n", prefix / "share" / file)


def example_finds_the_package(prefix: Path, options: list[str]) -> None:
    build = prefix.parent / "example"
    run("cmake", "-S", prefix / "share/doc/ludex/examples/own_agent", "-B", build, "-G", "Ninja",
        f"-DCMAKE_PREFIX_PATH={prefix}", *options)
    run("cmake", "--build", build)
    wins = re.match(r"sampler won (\d+) of 20", run(build / "own_agent", "installed"))
    expect(wins and int(wins[1]) >= 18, f"the example's result is {wins}")


def packages_have_their_dependencies(build: Path, folder: Path) -> None:
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", folder, "-D", "CPACK_COMPONENTS_ALL=program",
        "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none")
    [package] = folder.glob("ludex_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    expect("libfmt" in depends and "libabsl" in depends and "mpi" not in depends, f"it depends on {depends}")
    run("dpkg-deb", "--extract", package, folder / "root")
    run(folder / "root/usr/bin/ludex", "match", "connect_four", "auto", "random", "--iterations", 50)


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run("cmake", "--install", build, "--prefix", folder / "first")
        prefix = (folder / "first").rename(folder / "moved here")
        tests: list[Test] = [(test.__name__, partial(test, prefix)) for test in (
            plays_its_own_rulesets, names_no_checkout, documents_every_option, bash_completes,
            other_shells_read_theirs)]
        tests.append(("the example", partial(example_finds_the_package, prefix, sys.argv[2:])))
        if shutil.which("dpkg-shlibdeps"):
            tests.append(("the package", partial(packages_have_their_dependencies, build, folder / "deb")))
        else:
            print("SKIP the package: there is no dpkg-shlibdeps")
        return run_tests(tests)


if __name__ == "__main__":
    sys.exit(main())
