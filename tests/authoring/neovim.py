#!/usr/bin/env python3
"""Lets headless Neovim drive `ludex lsp`, by neovim.lua, and prints how long each answer took."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import SKIPPED, TIMEOUT_S


def main(ludex: Path) -> int:
    if not shutil.which("nvim"):
        print("SKIP: there is no nvim")
        return SKIPPED
    script = Path(__file__).resolve().with_suffix(".lua")
    root = script.parents[2]
    with tempfile.TemporaryDirectory(suffix=" é") as folder:
        shutil.copy(root / "rulesets" / "magic.gdl", folder)
        shutil.copytree(root / "rulesets" / "data", Path(folder) / "data")
        environment = dict(os.environ)
        environment |= {f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "CACHE", "DATA", "STATE")}
        environment |= {"LUDEX": str(ludex.resolve()), "PLUGIN": str(root / "editors" / "neovim"),
                        "SCRIPT": str(script)}
        setup = "lua vim.opt.runtimepath:append(vim.env.PLUGIN); vim.g.ludex_program = vim.env.LUDEX"
        return subprocess.run(["nvim", "--headless", "--clean", "-n", "--cmd", setup, "-c",
                               "lua dofile(vim.env.SCRIPT)"],
                              cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                              timeout=TIMEOUT_S).returncode


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
