"""`palace learnings`."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

from palace_core import Learning, Palace
from palace_core.cli.drawing import Drawing
from palace_core.cli.output import Output, Styled
from palace_core.cli.workspace import open_with_notices, typed_path
from palace_core.errors import InputError
from palace_core.files import write_atomic
from palace_core.learning import KINDS, MAX_IMPORT_BYTES, SHARED_FOLDER
from palace_core.text import plural

_ON_ONE = {  # an action's help, and what is said once it is done
    "show": ("show one, with the diff of its code", ""),
    "confirm": ("say that it holds for today's code", "Confirmed."),
    "edit": ("change its text, confidence, kind or anchors", "Changed."),
    "retire": ("hide it", "Retired. `palace learnings restore {id}` brings it back."),
    "restore": ("bring back a retired one", "Restored."),
    "share": ("write it to a file that is committed", f"Shared. Commit {SHARED_FOLDER}/{{id}}.jsonc."),
    "forget": ("delete it for good", "Forgotten."),
}
_ON_SEVERAL = {"confirm": "Confirmed", "retire": "Retired", "restore": "Restored", "share": "Shared"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`palace recall --all` lists them, with their ids."
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, (summary, _) in _ON_ONE.items():
        action = actions.add_parser(name, help=summary)
        if name in _ON_SEVERAL:
            number = "*" if name == "confirm" else "+"
            action.add_argument("ids", nargs=number, metavar="ID", help="their ids, or enough of the start")
        else:
            action.add_argument("id", metavar="ID", help="its id, or enough of the start")
        if name == "confirm":
            action.add_argument("--minor", action="store_true", help="all whose drift changed no behaviour")
        if name == "edit":
            _configure_edit(action)
    export = actions.add_parser("export", help="write them all as JSON")
    export.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard output")
    source = actions.add_parser("import", help="add those of an export or of a memory database")
    source.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard input")


def _configure_edit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="*", metavar="TEXT", help="new text, which is taken to describe today's code"
    )
    parser.add_argument("--content", metavar="TEXT", help="the same, as a flag")
    parser.add_argument("--confidence", type=float, metavar="C", help="from 0 to 1")
    parser.add_argument("--kind", choices=KINDS, help="what it is")
    anchors = parser.add_mutually_exclusive_group()
    anchors.add_argument("--at", action="append", metavar="ANCHOR", help="anchors to replace the old ones")
    anchors.add_argument("--unanchor", dest="at", action="store_const", const=[], help="remove its anchors")


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        if args.action == "export":
            _export(palace, args.file, out)
        elif args.action == "import":
            _import(palace, args.file, out)
        elif args.action == "confirm" and args.minor == bool(args.ids):
            raise InputError("Give the ids of the learnings to confirm, or --minor, but not both.")
        elif args.action in _ON_SEVERAL and len(args.ids) != 1:
            _act_on_several(palace, args, out)
        else:
            learning = _act(palace, args)
            if out.json:
                out.document(learning)
            else:
                Drawing(palace, out).learning(learning, diffs=args.action == "show", whole=True)
                if args.action == "edit" and args.at:
                    Drawing(palace, out).coverage(learning)
                out.line(Styled(_remark(args.action, learning), "dim"))
    return 0


def _act(palace: Palace, args: argparse.Namespace) -> Learning:
    learnings = palace.learnings
    if args.action == "edit":
        return learnings.edit(
            args.id,
            " ".join(args.text) if args.text else args.content,
            confidence=args.confidence,
            kind=args.kind,
            anchors=args.at and [typed_path(palace, anchor) for anchor in args.at],
        )
    act: Callable[[str], Learning] = getattr(learnings, "get" if args.action == "show" else args.action)
    return act(args.ids[0] if args.action in _ON_SEVERAL else args.id)


def _act_on_several(palace: Palace, args: argparse.Namespace, out: Output) -> None:
    done = palace.learnings.apply(args.action, args.ids) if args.ids else palace.learnings.confirm_minor()
    if out.json:
        out.document({"learnings": done})
        return
    Drawing(palace, out).learnings(done)
    remark = f"{_ON_SEVERAL[args.action]} {plural(len(done), 'learning')}." if done else "No drift is minor."
    if any(learning.origin == "shared" for learning in done):
        remark += f" Commit any change in {SHARED_FOLDER}/."
    out.line(Styled(remark, "dim"))


def _remark(action: str, learning: Learning) -> str:
    if action == "show":
        return _about(learning)
    done = _ON_ONE[action][1].format(id=learning.id)
    changes_a_file = learning.origin == "shared" and action != "share"
    return f"{done} Commit any change in {SHARED_FOLDER}/." if changes_a_file else done


def _about(learning: Learning) -> str:
    recorded = " ".join(
        filter(None, ["Recorded", learning.created_at[:10], learning.author and f"by {learning.author}"])
    )
    step = {"drifted": " Confirm, edit or retire it.", "orphaned": " Retire it, or edit it with --at."}
    if learning.minor:
        return f"{recorded}. `palace learnings confirm --minor` clears all such drifts."
    return f"{recorded}.{step.get(learning.verdict, '')}"


def _export(palace: Palace, file: str, out: Output) -> None:
    exported = palace.learnings.export()
    if file == "-":
        out.text(exported)
        return
    path = Path(file)
    if path.is_dir():
        raise InputError(f"{file} is a folder. Give the name of a file to write.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Create it, or export somewhere else.")
    if path.is_file() and not _is_replaceable(path):
        raise InputError(
            f"{file} exists, and is not an earlier export. Give another name, or delete it first."
        )
    if path.is_symlink() or (path.exists() and not path.is_file()):
        path.write_bytes(exported.encode())  # a pipe or a link is written to, not replaced
    else:
        write_atomic(path, exported.encode())
    out.result({"path": file}, f"Exported to {file}.")


def _is_replaceable(path: Path) -> bool:
    """Whether a file is empty, or holds nothing but an export."""
    with open(path, "rb") as file:
        raw = file.read(MAX_IMPORT_BYTES)
    try:
        return not raw or json.loads(raw).keys() == {"format", "learnings"}
    except (ValueError, AttributeError, RecursionError):
        return False


def _import(palace: Palace, file: str, out: Output) -> None:
    if file == "-" and sys.stdin.isatty():
        raise InputError("There is nothing to import. Give a file, or pipe an export in.")
    source = sys.stdin.buffer.read(MAX_IMPORT_BYTES + 1) if file == "-" else file
    done = palace.learnings.import_from(source)
    out.result(done, f"Imported {plural(done.added, 'learning')}; {done.known:,} already here.")
