"""The `palace` command with longer time limits, for systems where processes start slowly.

The hook gives up after 3 seconds, and the server answers from part of an index after 2. Under Wine on a busy
machine, imports alone can take that long.
"""

import runpy
import sys

SLOWDOWN = 5

if sys.argv[1:2] == ["hook"]:
    from palace_core.agents.hook import run

    run._DEADLINE *= SLOWDOWN
elif sys.argv[1:2] == ["serve"]:
    from palace_core.agents.server import connection

    connection._MAX_WAIT *= SLOWDOWN

runpy.run_module("palace_tui", run_name="__main__", alter_sys=True)
