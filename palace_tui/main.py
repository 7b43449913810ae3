"""The `palace` command: the core's commands, and the workbench's own."""

import gc
import os
import sys

from palace_core.cli.main import main as run
from palace_core.cli.table import Command
from palace_core.programs import keep_children_from_current_folder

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
    if sys.getfilesystemencoding() != "utf-8":
        _restart_in_utf8_mode()
    keep_children_from_current_folder()
    # Starting up makes many objects and no garbage, and ending needs none collected.
    gc.set_threshold(100_000)
    code = run(sys.argv[1:], WORKBENCH_COMMANDS, default="open")
    gc.freeze()
    sys.exit(code)


def _restart_in_utf8_mode() -> None:
    """Run this command again with file names read as UTF-8, so that no path depends on the locale."""
    arguments = [_in_utf8(argument) for argument in sys.orig_argv[1:]]
    os.execv(sys.executable, [os.fsencode(sys.executable), b"-X", b"utf8", *arguments])


def _in_utf8(argument: str) -> bytes:
    """Return a command-line argument as UTF-8 bytes. Valid UTF-8 and existing paths stay as they are."""
    raw = os.fsencode(argument)
    try:
        raw.decode()
    except UnicodeDecodeError:
        return raw if os.path.lexists(raw) else argument.encode(errors="surrogateescape")
    return raw
