"""`palace connect`."""

import argparse
import contextlib
import shlex
from pathlib import Path

from palace_core import Palace
from palace_core.agents.connect.clients import CLIENTS, detect, named
from palace_core.agents.connect.connector import Outcome, connect, disconnect
from palace_core.agents.connect.launcher import ON_PATH, find_launcher
from palace_core.cli.main import ERROR
from palace_core.cli.opening import open_palace
from palace_core.cli.output import Output, Styled
from palace_core.errors import InputError, NotFoundError, PalaceError, WorkspaceError

_NAMES = [client.name for client in CLIENTS]
_DRY_RUN = {"created": "would create", "updated": "would update", "deleted": "would delete"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "client",
        nargs="?",
        type=_client_name,
        choices=_NAMES,
        metavar="CLIENT",
        help=f"{', '.join(_NAMES)} (default: those that are detected)",
    )
    parser.add_argument("--remove", action="store_true", help="take out what connect added")
    parser.add_argument("--dry-run", action="store_true", help="show the edits and make none")


def run(args: argparse.Namespace, out: Output) -> int:
    root = open_palace(args, out).root
    chosen = (named(args.client),) if args.client else ()
    if args.remove:
        outcomes = disconnect(root, chosen or CLIENTS, dry_run=args.dry_run)
    elif clients := chosen or detect(root):
        launcher = find_launcher()
        outcomes = connect(root, clients, launcher, dry_run=args.dry_run)
        if launcher != ON_PATH and any(outcome.changes for outcome in outcomes):
            out.warn(
                f"This palace is not the one on PATH, so clients get {shlex.join(launcher)}, which works "
                "only on this machine. Put it on PATH and connect again before you commit these files."
            )
        if not all(client.is_editor for client in clients):
            _warn_of_a_wider_root(root, out)
    else:
        raise InputError(f"No coding agent was detected. Name one: {', '.join(_NAMES)}.")

    if out.json:
        rows = [{"name": each.client.name, "changes": each.changes, "error": each.error} for each in outcomes]
        out.document({"dry_run": args.dry_run, "clients": rows})
    elif args.remove and not any(outcome.changes or outcome.error for outcome in outcomes):
        out.line("Nothing to remove.")
    else:
        for outcome in outcomes:
            _show(outcome, args, out)
    failed = [outcome for outcome in outcomes if outcome.error]
    for outcome in failed:
        out.error(f"Nothing was changed for {outcome.client.title}. {outcome.error}")
    return ERROR if failed else 0


def _warn_of_a_wider_root(root: Path, out: Output) -> None:
    """The files hold no path, so that they can be committed, and the server finds its root by itself."""
    with contextlib.suppress(WorkspaceError):
        if (found := Palace.discover(root).root) != root:
            out.warn(
                f"An agent started in {root} gets all of {found}. "
                f"To keep it to this folder, run `palace init --root {shlex.quote(str(root))}`."
            )


def _show(outcome: Outcome, args: argparse.Namespace, out: Output) -> None:
    title = Styled(outcome.client.title, "bold")
    if not outcome.changes:
        if not (outcome.error or args.remove):
            out.line(title, " is already connected.")
        return
    out.line(title)
    for change in outcome.changes:
        out.line(
            f"  {_DRY_RUN[change.action] if args.dry_run else change.action} ", Styled(change.path, "cyan")
        )
        if args.dry_run:
            out.diff("\n".join(change.diff.split("\n")[2:]), indent="    ")  # without the two file names
    if not (args.remove or args.dry_run):
        out.line("  ", Styled(outcome.client.next_step, "dim"))


def _client_name(given: str) -> str:
    try:
        return named(given).name
    except NotFoundError as error:  # as a ValueError, argparse would replace its message
        raise PalaceError(str(error)) from error
