#!/usr/bin/env python3
"""Holds the source to the layout in docs/internals/architecture.md."""

import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from harness import expect_equal, run_tests

ROOT = Path(__file__).resolve().parents[1]
LAYERS = ["base", "gdl", "interpreter", "search", "match", "protocols", "tournament", "learn", "authoring",
          "ui", "api", "app", "python"]
MOST_FILES = 26
DEFINITION = re.compile(r"^(?:class|struct|enum class) (\w+)(?: final)?(?: :[^;{]*)? \{", re.MULTILINE)


def files_in(*folders: str) -> list[Path]:
    return [file.relative_to(ROOT) for folder in folders for file in sorted((ROOT / folder).rglob("*"))
            if file.is_file() and not {"node_modules", "__pycache__"} & set(file.parts)]


def sources() -> dict[Path, str]:
    return {file: (ROOT / file).read_text() for file in files_in(*LAYERS) if file.suffix in (".h", ".cpp")}


def includes_run_one_way() -> None:
    wrong = [f"{file} includes {header}" for file, text in sources().items()
             for header in re.findall(r'^#include "([^"]*/[^"]*)"', text, re.MULTILINE)
             if header.split("/")[0] not in LAYERS[:LAYERS.index(file.parts[0]) + 1] or ".." in header]
    expect_equal("includes from a later folder", wrong, [])


def folders_are_small() -> None:
    sizes = Counter(str(file.parent) for file in files_in(*LAYERS, "tests", "docs"))
    expect_equal("crowded folders", {folder: size for folder, size in sizes.items() if size > MOST_FILES}, {})


def classes_have_names_of_their_own() -> None:
    places = defaultdict(list)
    for file, text in sources().items():
        # The public classes keep their released names, which are those of the classes behind them.
        if file.parts[:2] != ("api", "include"):
            for name in DEFINITION.findall(text):
                places[name].append(str(file))
    expect_equal("shared names", {name: files for name, files in places.items() if len(files) > 1}, {})


def using_declarations_are_used() -> None:
    # clang-tidy checks these only in the file that it is given, and a unity build includes the sources.
    unused = [f"{file}: {name}" for file in files_in(*LAYERS, "tests") if file.suffix == ".cpp"
              for text in [(ROOT / file).read_text()]
              for name in re.findall(r"^using [\w:]*::(\w+);", text, re.MULTILINE)
              if len(re.findall(rf"\b{name}\b", text)) == 1]
    expect_equal("unused declarations", unused, [])


if __name__ == "__main__":
    TESTS = [includes_run_one_way, folders_are_small, classes_have_names_of_their_own,
             using_declarations_are_used]
    sys.exit(run_tests((test.__name__, test) for test in TESTS))
