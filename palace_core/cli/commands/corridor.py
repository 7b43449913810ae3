"""`palace corridor`."""

import argparse

from palace_core import Link, Palace
from palace_core.cli.drawing import Drawing
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import add_limit
from palace_core.cli.workspace import open_with_notices


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions.add_parser("list", help="list the linked workspaces, and the config's neighbours")
    link = actions.add_parser("link", help="let recall and `ask --linked` read another workspace")
    unlink = actions.add_parser("unlink", help="remove a link")
    for action in (link, unlink):
        action.add_argument("name", metavar="NAME", help="what results call it")
    link.add_argument("path", metavar="PATH", help="its folder")
    actions.add_parser("personal", help="list your personal learnings")
    promote = actions.add_parser("promote", help="copy a learning to your personal store")
    promote.add_argument("id", metavar="ID", help="its id, or enough of the start")
    search = actions.add_parser("search", help="find personal and linked learnings")
    search.add_argument("query", nargs="+", metavar="QUERY", help="words in any order")
    add_limit(search, 20)


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        actions = {"list": _list, "link": _link, "unlink": _unlink, "promote": _promote}
        actions.get(args.action, _find)(palace, args, out)
    return 0


def _list(palace: Palace, _: argparse.Namespace, out: Output) -> None:
    links = palace.corridors.list()
    if out.json:
        out.document({"links": links})
    elif links:
        out.table((Styled(link.name, "bold"), link.path, _state(link)) for link in links)
    else:
        out.line("No links. `palace corridor link NAME PATH` makes one.")


def _state(link: Link) -> Styled:
    if link.linked:
        return Styled(f"dead: {link.problem}", "red") if link.problem else Styled("linked", "green")
    return Styled(
        "a neighbour, not followed" + (f"; to link it: {link.command}" if link.command else ""), "dim"
    )


def _link(palace: Palace, args: argparse.Namespace, out: Output) -> None:
    link = palace.corridors.link(args.name, args.path)
    out.result(link, f"Linked {link.name} to {link.path}.")


def _unlink(palace: Palace, args: argparse.Namespace, out: Output) -> None:
    out.result(palace.corridors.unlink(args.name), f"Unlinked {args.name}.")


def _promote(palace: Palace, args: argparse.Namespace, out: Output) -> None:
    learning = palace.corridors.promote(args.id)
    if out.json:
        out.document(learning)
    else:
        Drawing(palace, out).learning(learning)
        out.line(Styled("It is in your personal store, and is recalled in every project.", "dim"))


def _find(palace: Palace, args: argparse.Namespace, out: Output) -> None:
    if args.action == "personal":
        found = palace.corridors.personal()
        none = "No personal learnings. `palace corridor promote ID` adds one."
    else:
        found, none = palace.corridors.search(" ".join(args.query), limit=args.limit), "No learnings matched."
    if out.json:
        out.document({"learnings": found})
    elif found:
        Drawing(palace, out).learnings(found)
    else:
        out.line(none)
