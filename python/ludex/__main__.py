"""`python -m ludex` is the command `ludex`, in which `python:MODULE.NAME` names an agent too."""

import signal
import sys

from . import _core
from .agents import begin_command

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    begin_command({})
    sys.exit(_core.run_in_terminal(sys.argv[1:]))
