"""`palace dashboard`."""

import argparse
import os
import sys
import threading
import webbrowser

from palace_core.cli.output import Output, Styled
from palace_core.cli.workspace import open_palace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=3001, help="0 picks a free one (default: 3001)")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")


def run(args: argparse.Namespace, out: Output) -> int:
    from palace_tui.web.server import Dashboard  # --help and completion do without a web server

    root = open_palace(args, out).root
    workbench = [sys.executable, "-P", "-m", "palace_tui", "open", "--root", str(root)]
    dashboard = Dashboard(workbench, f"{root.name} · Mind Palace", args.port)

    def announce() -> None:
        out.line(Styled(dashboard.url, "bold cyan"))
        sys.stdout.flush()
        out.note(f"Serving {root} to this machine only. Ctrl-C stops it.")
        if not args.no_browser and _has_desktop():
            # With some browsers this returns only when the window closes.
            threading.Thread(target=webbrowser.open, args=[dashboard.launch_url], daemon=True).start()

    dashboard.serve(announce)
    return 0


def _has_desktop() -> bool:
    """Whether there is a desktop. Without one, a text-mode browser would take over the terminal."""
    return sys.platform in ("darwin", "win32") or any(
        map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"))
    )
