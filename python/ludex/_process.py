"""Runs a command of Ludex in a copy of this process.

The copy has the caller's Python agents, a tournament can fork its workers from it, and Ctrl-C stops it at
once. Files stay whole, as they do when the program is killed.
"""

import json
import os
import select
import signal
import sys
import tempfile
import traceback
from collections.abc import Mapping
from typing import IO, Any, NoReturn

from . import _core
from .agents import AgentLike, begin_command
from .errors import Error

_INTERNAL_ERROR = 3


def _be_the_command(arguments: list[str], agents: Mapping[str, AgentLike], output: IO[bytes],
                    messages: int) -> NoReturn:
    status = _INTERNAL_ERROR
    try:
        os.dup2(messages, 2)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        # PyTorch's threads are not copied, and it would wait for them for ever.
        if "torch" in sys.modules:
            sys.modules["torch"].set_num_threads(1)
        begin_command(agents)
        status, text = _core.run_for_parent([*arguments, "--json"])
        output.write(text)
        output.flush()
    except BaseException:
        status = _INTERNAL_ERROR
        os.write(2, traceback.format_exc().encode())
    finally:
        os._exit(status)


def _relay(messages: int) -> str:
    """Passes notices on until the command ends. Returns its last words, which may be an error."""
    held = b""
    while True:
        if not select.select([messages], [], [], 1)[0]:
            sys.stderr.write(held.decode(errors="replace"))
            held = b""
        elif more := os.read(messages, 65536):
            held += more
        else:
            return held.decode(errors="replace")


def run(arguments: list[str], agents: Mapping[str, AgentLike]) -> dict[str, Any]:
    """Returns the command's JSON. It may name these agents as python:NAME."""
    sys.stdout.flush()
    sys.stderr.flush()
    with tempfile.TemporaryFile() as output:
        reading, writing = os.pipe()
        child = os.fork()
        if child == 0:
            _be_the_command(arguments, agents, output, writing)
        try:
            os.close(writing)
            last_words = _relay(reading)
        except BaseException:
            os.kill(child, signal.SIGKILL)
            raise
        finally:
            os.close(reading)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status != 0:
            raise Error(last_words.strip().removeprefix("ludex: ") or f"the command's status was {status}")
        sys.stderr.write(last_words)
        output.seek(0)
        result: dict[str, Any] = json.load(output)
        return result
