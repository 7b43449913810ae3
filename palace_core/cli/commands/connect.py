"""`palace connect`."""

import argparse
import contextlib
import shlex
from pathlib import Path

from palace_core import Palace, clock
from palace_core.agents.connect.checks import ClientCheck, PartCheck, check
from palace_core.agents.connect.clients import CLIENTS, Client, detect, named
from palace_core.agents.connect.connector import ConnectOutcome, connect, disconnect
from palace_core.agents.connect.launcher import ON_PATH, find_launcher
from palace_core.cli.main import ERROR
from palace_core.cli.output import Output, Styled
from palace_core.cli.workspace import open_palace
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
    parser.add_argument("--user", action="store_true", help="set up for you, in every project")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--check", action="store_true", help="say whether each set-up works, and what to do")
    action.add_argument("--remove", action="store_true", help="take out what connect added")
    parser.add_argument("--dry-run", action="store_true", help="show the edits and make none")


def run(args: argparse.Namespace, out: Output) -> int:
    chosen = (named(args.client),) if args.client else ()
    if args.check:
        return _check(open_palace(args, out).root, chosen, out)
    root = None if args.user else open_palace(args, out).root
    if args.remove:
        outcomes = disconnect(root, chosen or CLIENTS, dry_run=args.dry_run)
    elif clients := chosen or detect(root):
        launcher = find_launcher(portable=not args.user)
        outcomes = connect(root, clients, launcher, dry_run=args.dry_run)
        if root and launcher != ON_PATH and any(outcome.changes for outcome in outcomes):
            out.warn(
                f"This palace is not the one on PATH, so clients get {shlex.join(launcher)}, which works "
                "only on this machine. Put it on PATH and connect again before you commit these files."
            )
        if root and not all(client.is_editor for client in clients):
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
    """Warn if an agent started in `root` would discover a wider workspace root above it."""
    with contextlib.suppress(WorkspaceError):
        if (found := Palace.discover(root).root) != root:
            out.warn(
                f"An agent started in {root} gets all of {found}. "
                f"To keep it to this folder, run `palace init --root {shlex.quote(str(root))}`."
            )


def _show(outcome: ConnectOutcome, args: argparse.Namespace, out: Output) -> None:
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
        if outcome.client.project_limit and not args.user:
            out.line("  ", Styled(outcome.client.project_limit, "dim"))


def _check(root: Path, chosen: tuple[Client, ...], out: Output) -> int:
    """Print the check of each client's set-up. Return 1 if any has a problem or none is connected."""
    checks = check(root, chosen or CLIENTS)
    if out.json:
        out.document({"clients": checks})
    else:
        for each in checks:
            _show_check(each, out)
    return int(any(each.problems for each in checks) or not any(each.registered for each in checks))


def _show_check(result: ClientCheck, out: Output) -> None:
    client = named(result.name)
    if not result.registered:
        out.line(
            Styled(client.title, "bold"), f" is not connected. `palace connect {client.name}` does that."
        )
    else:
        out.line(Styled(client.title, "bold"))
        rows = [_row("server", "starts", result.server), _row("hook", "answers", result.hook)]
        out.table(rows, indent="  ")
    for problem in result.problems:
        out.line("  ", Styled(problem, "yellow"))
    if (
        result.registered
        and not result.problems
        and not (result.server.last_heard and result.hook.last_heard)
    ):
        out.line("  ", Styled(client.next_step, "dim"))


def _row(kind: str, success: str, part: PartCheck) -> list[str | Styled]:
    if part.file is None:
        return [kind, "not registered", "", ""]
    outcome = {
        True: Styled(success, "green"),
        False: Styled("fails", "red"),
        None: Styled("not tried", "dim"),
    }
    heard = f"last heard from {clock.ago(part.last_heard)}" if part.last_heard else "never heard from here"
    return [kind, Styled(part.file, "cyan"), outcome[part.answers], heard]


def _client_name(given: str) -> str:
    try:
        return named(given).name
    except NotFoundError as error:  # as a ValueError, argparse would replace its message
        raise PalaceError(str(error)) from error
