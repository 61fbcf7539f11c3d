"""Tournaments, and their results as columns."""

import json
import numbers
import os
import shutil
import tempfile
import uuid
import warnings
import weakref
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._process import run
from .agents import AgentLike, name_of, spec_of, version_of
from .commands import DURATIONS, flags, spelt
from .errors import Error
from .game import Game, Path

Table = Mapping[str, object]
"""A table of a tournament file, such as {"agent": "mcts", "c": [0.2, 0.4]}."""


class Results:
    """A tournament's database. `build` picks the matches of an earlier build of Ludex."""

    def __init__(self, database: Path, build: str | None = None) -> None:
        self.database = os.path.abspath(database)
        self.build = build

    def table(self, name: str = "standings") -> dict[str, list[Any]]:
        """A table of `ludex report --table`, as columns that `pandas.DataFrame` takes.

        "outcomes" has a row for each match, "matches" for each seat of one, and "moves" for each move.
        """
        return _core.results_table(self.database, name, self.build)

    def report(self) -> dict[str, Any]:
        """What `ludex report --json` gives."""
        return run(["report", *flags({"build": self.build}), self.database], {})

    def __repr__(self) -> str:
        return f"Results({self.database!r})"


def _as_toml(value: object, key: str = "") -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(_as_lines(value)) + "}"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return "[" + ", ".join(_as_toml(item, key) for item in value) + "]"
    if isinstance(value, bool):
        return json.dumps(value)
    is_text = key in DURATIONS or not isinstance(value, numbers.Real)
    return json.dumps(spelt(key, value), ensure_ascii=False) if is_text else str(value)


def _as_lines(table: Table) -> list[str]:
    return [f"{_as_toml(key)} = {_as_toml(value, key)}" for key, value in table.items() if value is not None]


def _game_entry(game: Game | Path | Table) -> object:
    if not isinstance(game, Game):
        return game
    return {"game": game._rules, "set": game._given or None, "setup": game._setups or None,
            "engine": game.engine}


def _agent_entry(name: str | None, agent: AgentLike | Table, python_agents: dict[str, AgentLike],
                 is_kept: bool) -> Table:
    table: dict[str, Any] = dict(agent) if isinstance(agent, Mapping) else {"agent": agent}
    table.setdefault("name", name)
    given = table.get("agent")
    if given is not None and not isinstance(given, str):
        table["name"] = table["name"] or name_of(given)
        key = table["name"].replace('"', "'")
        if python_agents.setdefault(key, given) is not given:
            raise Error(f"two agents are named {key}; give them as a mapping from their names")
        version = version_of(given)
        if version is None and is_kept:
            warnings.warn(f"{key} holds something that cannot be pickled, so Ludex cannot tell whether it "
                          "has changed, and plays its matches anew in every call")
        table["agent"] = spec_of(given, name=key, version=version or uuid.uuid4().hex[:16])
    return table


def tournament(file: Path | None = None, *, games: Iterable[Game | Path | Table] | None = None,
               agents: Iterable[AgentLike | Table] | Mapping[str, Any] = (), db: Path | None = None,
               jobs: int | None = None, **settings: object) -> Results:
    """Plays a tournament in `jobs` processes, by default one for each core, or goes on with that in `db`.

    Give `games` and `agents`, which may be a mapping from names. Further keywords are keys of a tournament
    file, such as `matches=100, iterations=500`. Without `db`, the matches last as long as the result.

    Or give a TOML `file`, and options of `ludex tournament` as keywords. `agents` is then a mapping for the
    agents that the file calls python:NAME.
    """
    if (file is None) == (games is None):
        raise Error("a tournament needs either a file or games")
    if isinstance(games, (str, os.PathLike, Game)) or isinstance(agents, str):
        raise TypeError("the games and the agents of a tournament must be lists")
    if file is not None:
        if agents and not isinstance(agents, Mapping):
            raise TypeError("with a file, agents must be a mapping from the names that it uses")
        report = run(["tournament", *flags({"db": db, "jobs": jobs, **settings}), os.path.abspath(file)],
                     agents if isinstance(agents, Mapping) else {})
        return Results(report["database"])

    python_agents: dict[str, AgentLike] = {}
    named = agents.items() if isinstance(agents, Mapping) else [(None, agent) for agent in agents]
    lines = _as_lines({"title": "tournament", **settings,
                       "games": [_game_entry(game) for game in games or ()],
                       "agents": [_agent_entry(name, agent, python_agents, db is not None)
                                  for name, agent in named]})
    results = Results(os.path.join(tempfile.mkdtemp(), "tournament.db") if db is None else db)
    if db is None:
        weakref.finalize(results, shutil.rmtree, os.path.dirname(results.database), True)
    # The paths in a tournament file start at its folder.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix=".tournament-", suffix=".toml",
                                     dir="." if os.access(".", os.W_OK) else None) as written:
        written.write("\n".join(lines) + "\n")
        written.flush()
        run(["tournament", *flags({"db": results.database, "jobs": jobs}), written.name], python_agents)
    return results
