"""Commands of Ludex as functions. Each returns what the command's --json gives."""

import os
from collections.abc import Mapping
from typing import Any

from ._arguments import as_text, seconds
from ._process import run
from .agents import AgentLike, Entrant
from .game import Game, Path, as_game

DURATIONS = ("time", "clock", "start_clock")


def spelt(name: str, value: object) -> str:
    if name in DURATIONS and not isinstance(value, str):
        return f"{seconds(name, value):.9f}".rstrip("0").rstrip(".") + "s"
    return os.fsdecode(value) if isinstance(value, os.PathLike) else as_text(value)


def flags(options: Mapping[str, object]) -> list[str]:
    """`start_clock=2` becomes --start-clock=2s, and `from_=x` --from=x. None and False are left out."""
    return ["--" + name.strip("_").replace("_", "-") + ("" if value is True else "=" + spelt(name, value))
            for name, value in options.items() if value is not None and value is not False]


def _on_game(command: str, game: Game | Path, options: Mapping[str, object], *more: str) -> dict[str, Any]:
    return run([command, *flags(options), *as_game(game)._arguments(), *more], {})


def train(game: Game | Path, output: Path, *, time: float | None = None, games: int | None = None,
          threads: int | None = None, seed: int | None = None, **options: object) -> dict[str, Any]:
    """Learns the game by self-play for `time` seconds or `games` games, and writes a network to `output`.

    An agent such as f"auto:net={output}" plays with it. Further keywords are options of `ludex train`.
    """
    return _on_game("train", game, {"output": output, "time": time, "games": games, "threads": threads,
                                    "seed": seed, **options})


def solve(game: Game | Path, *, iterations: int | None = None, time: float | None = None,
          output: Path | None = None, seed: int | None = None, **options: object) -> dict[str, Any]:
    """Approaches an equilibrium of a small game, and gives its `exploitability` and each role's `values`.

    The agent f"strategy:file={output}" plays the solution. Further keywords are options of `ludex solve`.
    """
    return _on_game("solve", game, {"iterations": iterations, "time": time, "output": output, "seed": seed,
                                    **options})


def exploit(game: Game | Path, agent: AgentLike, *, iterations: int | None = None, seed: int | None = None,
            **options: object) -> dict[str, Any]:
    """Measures the `exploitability` of an agent in a small game. `iterations` is its budget for a move.

    Further keywords are options of `ludex exploit`.
    """
    entrant = Entrant(agent)
    return _on_game("exploit", game, {"iterations": iterations, "seed": seed, **options}, entrant.spec)
