#!/usr/bin/env python3
"""Follows the manual's links, checks and plays its `gdl` blocks, and runs the tutorial's commands.

The tutorial is followed in order, in an empty folder. A block marked `gdl >> FILE` is added to that file.
In a `console` block, a line that starts with "$ " is a command, and the lines under it are its whole output,
in which "..." stands for any text.
"""

import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import TIMEOUT_S, Failure, Ludex, Test, argument_parser, expect_equal, run_tests, skip_without

FENCED = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    text: str


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text()
    return [Block(text.count("\n", 0, found.start()) + 1, found[2], found[3])
            for found in FENCED.finditer(text)]


def anchors_of(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def follow_links(pages: list[Path]) -> None:
    broken = []
    for page in pages:
        for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', FENCED.sub("", page.read_text())):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {link}")
    expect_equal("broken links", broken, [])


def check_and_play(ludex: Ludex, rules: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder) / "example.gdl"
        game.write_text(rules)
        ludex.expect_clean(game)
        for states in ludex.replay(game, ludex.random_matches(game, 3, 1)):
            expect_equal("the match ended", states[-1]["terminal"], True)


def run_command(command: str, shown: str, folder: Path) -> None:
    path = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["sh", "-c", command], cwd=folder, env={**os.environ, "PATH": path}, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=TIMEOUT_S)
    pattern = ".*".join(re.escape(part) for part in shown.strip().split("..."))
    status = 1 if ": error: " in shown else 0
    if done.returncode != status or not re.fullmatch(pattern, done.stdout.strip(), re.DOTALL):
        raise Failure(f"`{command}` exited with {done.returncode} and printed\n{done.stdout}"
                      f"where the tutorial shows\n{shown}")


def follow_tutorial(ludex: Ludex, page: Path) -> None:
    commands = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "bin").mkdir()
        (folder / "bin" / "ludex").symlink_to(ludex.program)
        for block in blocks_of(page):
            if block.language.startswith("gdl >> "):
                with (folder / block.language.removeprefix("gdl >> ")).open("a") as rules:
                    rules.write(block.text)
            elif block.language == "console":
                for entry in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
                    command, _, shown = entry.partition("\n")
                    run_command(command, shown, folder)
                    commands.append(command)
    if not commands:
        raise Failure("it has no commands")


def main() -> int:
    arguments = argument_parser(__doc__).parse_args()
    docs: Path = arguments.root / "docs"
    skip_without(docs)

    ludex = Ludex(arguments.ludex)
    pages = [*arguments.root.glob("*.md"), *sorted(docs.rglob("*.md"))]
    tests: list[Test] = [(f"{page.name}:{block.line}", partial(check_and_play, ludex, block.text))
                         for page in pages for block in blocks_of(page) if block.language == "gdl"]
    tests.append(("the tutorial's commands", partial(follow_tutorial, ludex, docs / "writing/tutorial.md")))
    tests.append(("the links", partial(follow_links, pages)))
    return run_tests(tests)


if __name__ == "__main__":
    sys.exit(main())
