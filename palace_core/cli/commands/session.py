"""`palace session`."""

import argparse
from datetime import datetime

from palace_core import Palace, Session
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import add_limit
from palace_core.cli.workspace import open_with_notices, typed_path

_COLOURS = {"active": "green", "completed": "dim", "abandoned": "yellow"}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    start = actions.add_parser("start", help="start one, and print its id")
    start.add_argument("--agent", default="cli", help="who is working (default: cli)")
    start.add_argument("--goal", default="", help="what for")
    end = actions.add_parser("end", help="mark one completed")
    listing = actions.add_parser("list", help="list them, the latest first")
    listing.add_argument("--active", action="store_true", help="only those under way")
    add_limit(listing, 50)
    show = actions.add_parser("show", help="show one with its activities")
    log = actions.add_parser("log", help="record an activity")
    for action in (end, show, log):
        action.add_argument("id", metavar="ID", help="its id, or enough of the start")
    end.add_argument("--summary", default="", help="what came of it")
    log.add_argument("kind", metavar="KIND", help="file_read, file_edit, search, command, or your own word")
    log.add_argument("target", metavar="TARGET", help="the file, query or command")
    log.add_argument("--outcome", default="", help="such as success or failure")


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        actions = {"start": _start, "end": _end, "list": _list, "show": _show, "log": _log}
        actions[args.action](palace, args, out)
    return 0


def _start(palace: Palace, args: argparse.Namespace, out: Output) -> None:
    session = palace.sessions.start(args.agent, args.goal)
    out.result(session, session.id)


def _end(palace: Palace, args: argparse.Namespace, out: Output) -> None:
    session = palace.sessions.end(args.id, args.summary)
    out.result(session, f"Ended session {session.id}.")


def _log(palace: Palace, args: argparse.Namespace, out: Output) -> None:
    target = typed_path(palace, args.target) if args.kind.startswith("file_") else args.target
    activity = palace.sessions.log(args.id, args.kind, target, outcome=args.outcome)
    out.result(activity, f"Logged {activity.kind} {activity.target}")


def _list(palace: Palace, args: argparse.Namespace, out: Output) -> None:
    sessions = palace.sessions.list(active=args.active, limit=args.limit)
    if out.json:
        out.document({"sessions": sessions})
    elif sessions:
        out.table(_heading(session) for session in sessions)
    else:
        out.line("No sessions. An agent starts its own; `palace session start` starts one by hand.")


def _show(palace: Palace, args: argparse.Namespace, out: Output) -> None:
    session = palace.sessions.get(args.id)
    if out.json:
        out.document(session)
        return
    out.table([_heading(session)])
    if session.summary:
        out.line("  ", session.summary)
    rows = (
        (
            Styled(_local(activity.at), "dim"),
            Styled(activity.kind, "magenta"),
            "  ".join(filter(None, (activity.target, activity.outcome, activity.details))),
        )
        for activity in session.activities
    )
    out.table(rows, indent="  ")


def _heading(session: Session) -> tuple[Styled, Styled, Styled, Styled, str]:
    state = Styled(session.state, _COLOURS[session.state])
    when = Styled(_local(session.last_activity), "dim")
    return Styled(session.id, "magenta"), state, when, Styled(session.agent, "bold"), session.goal


def _local(moment: str) -> str:
    return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M")
