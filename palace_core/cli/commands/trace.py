"""`palace trace`."""

import argparse

from palace_core.cli.drawing import Drawing
from palace_core.cli.output import Output
from palace_core.cli.workspace import open_with_notices, typed_location
from palace_core.present.application import trace_as_mermaid, trace_report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "location", metavar="LOCATION", help="a request, a name, PATH, PATH:LINE or PATH::NAME"
    )
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--to", metavar="LOCATION", help="show only the shortest way there")
    way.add_argument("--up", action="store_true", help="show what leads to it instead")
    parser.add_argument("--format", choices=["mermaid"], help="print a flow chart")


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        to = None if args.to is None else typed_location(palace, args.to)
        trace = palace.trace(typed_location(palace, args.location), to=to, up=args.up)
        if out.json:
            out.document(trace)
        elif args.format and trace.steps:
            for line in trace_as_mermaid(trace).split("\n"):
                out.line(line)
        else:
            Drawing(palace, out).report(trace_report(trace), None, "")
    return 0
