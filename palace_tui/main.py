"""The `palace` command: the core's commands, and the workbench's own."""

import gc
import sys

from palace_core.cli.main import main as run
from palace_core.cli.table import Command

WORKBENCH_COMMANDS = (
    Command("open", "palace_tui.open_command", "Workbench", "Open the workbench", reports=False),
    Command(
        "dashboard",
        "palace_tui.dashboard_command",
        "Workbench",
        "Open the workbench in a browser",
        reports=False,
    ),
)


def main() -> None:
    # Starting up makes many objects and no garbage, and ending needs none collected.
    gc.set_threshold(100_000)
    code = run(sys.argv[1:], WORKBENCH_COMMANDS, default="open")
    gc.freeze()
    sys.exit(code)
