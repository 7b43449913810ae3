"""`palace open`."""

import argparse
import gc
import os
import sys
import threading
import time
from typing import TYPE_CHECKING

from palace_core.cli.output import Output

if TYPE_CHECKING:
    from palace_tui.app import Workbench

_TERMINAL_CHECK = 0.5  # seconds
_MAX_WAIT = 2  # seconds that a question waits for a scan


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="what to search for at once")


def run(args: argparse.Namespace, out: Output) -> int:
    if not (os.environ.get("PALACE_BROWSER") == "1" or (sys.stdin.isatty() and sys.stdout.isatty())):
        from palace_core.cli.parser import overview

        out.text(overview(out.commands))
        return 0

    from palace_core import Palace

    find = Palace.discover if args.root is None else Palace.open
    with find(args.root, max_wait=_MAX_WAIT) as palace:
        gc.disable()  # importing makes many objects and no garbage
        # Textual's own wait after esc is long enough to swallow the key that a quick typist presses next.
        os.environ.setdefault("ESCDELAY", "25")
        # A letter and then its hits each wait for a frame, which at Textual's 60 a second doubles the delay.
        os.environ.setdefault("TEXTUAL_FPS", "240")

        from palace_tui.app import Workbench

        app = Workbench(palace, " ".join(args.query))
        gc.freeze()
        gc.enable()
        # After each system call the interface may wait this long for a busy thread. Shorter turns would
        # favour the threads that release the GIL of their own accord, as most here do.
        sys.setswitchinterval(0.003)
        if sys.stdin.isatty():
            threading.Thread(target=_exit_with_terminal, args=(app,), daemon=True).start()
        app.run()
    for thread in threading.enumerate():  # a scan and the watcher have helper processes to end
        if thread.name.startswith(type(app.monitor).__name__):
            thread.join(_MAX_WAIT)
    return app.return_code or 0


def _exit_with_terminal(app: "Workbench") -> None:
    """End the process once its terminal has closed.

    Only a session's leader is sure to get SIGHUP, and Textual would read the ended input for ever.
    """
    while os.isatty(0):
        time.sleep(_TERMINAL_CHECK)
    app.call_later(app.exit)
    time.sleep(_MAX_WAIT)
    os._exit(1)  # a clean exit can hang on the lost terminal; helper processes end when their pipes close
