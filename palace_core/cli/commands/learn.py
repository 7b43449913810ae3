"""`palace learn` and `palace recall`."""

import argparse
import sys

from palace_core import Learning, Palace
from palace_core.cli.drawing import Drawing
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import add_limit
from palace_core.cli.workspace import open_with_notices, typed_path
from palace_core.errors import InputError, PalaceError
from palace_core.learning import DEFAULT_CONFIDENCE, KINDS, SCOPES, SHARED_FOLDER, VERDICTS
from palace_core.present.reasons import reasons_report
from palace_core.record import fields_of, replace
from palace_core.text import decode

_MOST_READ = 1_000_000  # bytes; far more than a learning can hold


def configure_learn(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="*", metavar="TEXT", help="what should be remembered; - reads it from standard input"
    )
    parser.add_argument(
        "--reason",
        metavar="SOURCE",
        help="in place of TEXT, a reason that `recall` lists: its commit, or its PATH:LINE",
    )
    parser.add_argument(
        "--at",
        action="append",
        default=[],
        metavar="ANCHOR",
        help="the code that it is about: a file, a folder, path:LINE, path:FIRST-LAST or path::Symbol "
        "(default: what the text names)",
    )
    parser.add_argument(
        "--confidence",
        type=float,
        default=DEFAULT_CONFIDENCE,
        metavar="C",
        help="from 0 to 1 (default: %(default)s)",
    )
    parser.add_argument("--kind", choices=KINDS, default="learning", help="what it is (default: learning)")
    parser.add_argument("--scope", choices=SCOPES, help="how far it applies (default: palace)")
    parser.add_argument("--path", help="the room or the file, for those scopes")
    parser.add_argument("--author", metavar="NAME", help="who says so (default: git's user.name)")
    parser.add_argument("--session", metavar="ID", help="the session that learned it")
    parser.add_argument("--share", action="store_true", help="also write it to a file that is committed")


def run_learn(args: argparse.Namespace, out: Output) -> int:
    if bool(args.text) == bool(args.reason):
        raise InputError("Give either the TEXT to remember, or --reason with a commit or PATH:LINE.")
    with open_with_notices(args, out) as palace:
        learning = _from_reason(palace, args) if args.reason else _from_text(palace, args)
        if args.share:
            learning = _shared(palace, learning)
        similar = () if learning.repeated else palace.learnings.similar(learning.id)
        if out.json:
            out.document(fields_of(learning) | {"similar": similar})
            return 0
        Drawing(palace, out).learning(learning)
        Drawing(palace, out).coverage(learning)
        if learning.retired:
            remark = f"This was retired. `palace learnings restore {learning.id}` brings it back."
        elif learning.repeated:
            remark = "This was already known."
        elif args.at or args.path or args.reason:
            remark = "Remembered."
        elif learning.anchors:
            remark = "Remembered, and anchored to the code that it names."
        else:
            remark = f"Remembered. To tie it to code: palace learnings edit {learning.id} --at ANCHOR"
        out.line(Styled(remark, "dim"))
        if args.share:
            out.line(Styled(f"Shared. Commit {SHARED_FOLDER}/{learning.id}.jsonc.", "dim"))
        Drawing(palace, out).learnings(similar, title="Nearly the same as")
    return 0


def _from_text(palace: Palace, args: argparse.Namespace) -> Learning:
    return palace.learn(
        decode(sys.stdin.buffer.read(_MOST_READ)) if args.text == ["-"] else " ".join(args.text),
        anchors=[typed_path(palace, anchor) for anchor in args.at],
        confidence=args.confidence,
        kind=args.kind,
        scope=args.scope,
        path=args.path if args.scope == "room" or not args.path else typed_path(palace, args.path),
        author=args.author,
        session=args.session,
    )


def _from_reason(palace: Palace, args: argparse.Namespace) -> Learning:
    has_options = args.scope or args.path or args.author or args.kind != "learning"
    if len(args.at) > 1 or has_options or args.confidence != DEFAULT_CONFIDENCE:
        raise InputError("--reason takes only one --at, --session and --share. Edit the learning afterwards.")
    at = typed_path(palace, args.at[0]) if args.at else None
    return palace.learn_reason(typed_path(palace, args.reason), at=at, session=args.session)


def _shared(palace: Palace, learning: Learning) -> Learning:
    try:
        return replace(palace.learnings.share(learning.id), repeated=learning.repeated)
    except PalaceError as error:
        raise InputError(f"The learning is saved as {learning.id}, but is not shared. {error}") from error


def configure_recall(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", nargs="*", metavar="QUERY", help="words in any order (default: the most trusted)"
    )
    parser.add_argument(
        "--at", metavar="ANCHOR", help="only about this folder, file, line, symbol or request"
    )
    parser.add_argument("--verdict", choices=VERDICTS, help="only with this verdict")
    parser.add_argument("--kind", choices=KINDS, help="only of this kind")
    parser.add_argument("--room", help="only about this room")
    parser.add_argument("--author", metavar="NAME", help="only by this author")
    parser.add_argument("--origin", help="only from local, shared, personal or the link of this name")
    add_limit(parser, 20)
    parser.add_argument("--all", action="store_true", help="add the orphaned and the retired")


def run_recall(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        found = palace.recall(
            " ".join(args.query),
            at=args.at and typed_path(palace, args.at),
            verdict=args.verdict,
            kind=args.kind,
            room=args.room,
            author=args.author,
            origin=args.origin,
            limit=args.limit + 1,
            everything=args.all,
        )
        learnings, more = found[: args.limit], len(found) > args.limit
        reasons = found.reasons[: args.limit]
        if out.json:
            out.document({"learnings": learnings, "more": more, "reasons": reasons, "notes": found.notes})
            return 0
        Drawing(palace, out).learnings(learnings)
        if more:
            out.line()
            out.line(Styled("There are more; --limit shows them.", "dim"))
        elif not (learnings or reasons):
            hint = "`palace learn TEXT` records one" + (
                "." if args.all else "; --all adds the orphaned and the retired."
            )
            out.line(Styled("No learnings matched.", "bold"), " ", Styled(hint, "dim"))
        Drawing(palace, out).report(reasons_report(reasons, found.notes))
    return 0
