"""`palace open`."""

import argparse
import gc
import os
import sys

from palace_core.cli.output import Output

_MAX_WAIT = 2  # seconds that a question waits for a scan


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="what to search for at once")


def run(args: argparse.Namespace, out: Output) -> int:
    from palace_tui.editor import in_browser

    if not (in_browser() or (sys.stdin.isatty() and sys.stdout.isatty())):
        from palace_core.cli.parser import overview

        out.text(overview(out.commands))
        return 0

    from palace_core import Palace

    find = Palace.discover if args.root is None else Palace.open
    with find(args.root, max_wait=_MAX_WAIT) as palace:
        gc.disable()  # importing makes many objects and no garbage
        # Textual's own wait after esc is long enough to swallow the key that a quick typist presses next.
        os.environ.setdefault("ESCDELAY", "25")
        from palace_tui.app import Workbench
        from palace_tui.tidying import take_over

        app = Workbench(palace, " ".join(args.query))
        take_over()
        # After each system call the interface may wait this long for a busy thread. Shorter turns would
        # favour the threads that let go of the interpreter of their own accord, as most here do.
        sys.setswitchinterval(0.003)
        app.run()
    app.live.join()
    return app.return_code or 0
