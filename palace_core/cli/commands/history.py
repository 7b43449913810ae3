"""`palace history`."""

import argparse

from palace_core import History
from palace_core.cli.drawing import Drawing
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import add_limit
from palace_core.cli.workspace import open_with_notices, typed_location
from palace_core.present.reasons import history_report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("location", metavar="LOCATION", help="a symbol, a file, PATH:FIRST-LAST or a request")
    parser.add_argument("--diff", action="store_true", help="show what each commit did to it")
    add_limit(parser, 20)


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        found = palace.history(typed_location(palace, args.location), args.limit + 1)
        shown, more = History(found[: args.limit], found.notes), len(found) > args.limit
        if out.json:
            out.document({"revisions": shown.revisions, "notes": shown.notes, "more": more})
            return 0
        Drawing(palace, out).report(history_report(shown, diffs=args.diff))
        if more:
            out.line(Styled("There are more; --limit shows them.", "dim"))
    return 0
