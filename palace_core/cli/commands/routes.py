"""`palace routes`."""

import argparse

from palace_core.cli.drawing import Drawing
from palace_core.cli.formats import SourceLines, add_format_option, show_matches
from palace_core.cli.output import Output
from palace_core.cli.parser import at_least_one
from palace_core.cli.workspace import open_with_notices
from palace_core.present.application import routes_report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help="only routes that have it in their pattern, handler or file"
    )
    parser.add_argument("--limit", type=at_least_one, metavar="N", help="the most to show (default: all)")
    add_format_option(parser)


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        report = palace.routes(args.words)
        if args.format:
            lines = SourceLines(palace)
            handlers = dict.fromkeys(route.handler for route in report.routes)
            show_matches(palace, args.format, [lines.at(found.path, found.line) for found in handlers], out)
        elif out.json:
            out.document(report)
        else:
            Drawing(palace, out).report(
                routes_report(report, bool(args.words)), args.limit, "--limit shows them"
            )
    return 0
