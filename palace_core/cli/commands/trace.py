"""`palace trace`."""

import argparse

from palace_core.cli.drawing import Drawing
from palace_core.cli.output import Output
from palace_core.cli.workspace import open_with_notices, typed_location
from palace_core.present.application import trace_report
from palace_core.present.trace_export import traces_as_markdown, traces_as_mermaid


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "location", metavar="LOCATION", help="a request, a name, PATH, PATH:LINE or PATH::NAME"
    )
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--to", metavar="LOCATION", help="show only the shortest way there")
    way.add_argument("--up", action="store_true", help="show what leads to it instead")
    parser.add_argument("--format", choices=["mermaid", "markdown"], help="print a flow chart or a list")
    parser.add_argument("--playbook", metavar="NAME", help="also save its steps as a new playbook")


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        to = None if args.to is None else typed_location(palace, args.to)
        trace = palace.trace(typed_location(palace, args.location), to=to, up=args.up)
        if args.playbook is not None:
            out.note(f"Wrote {palace.save_trace(args.playbook, trace).manifest}.")
        if out.json:
            out.document(trace)
        elif args.format and trace.steps:
            export = traces_as_mermaid if args.format == "mermaid" else traces_as_markdown
            for line in export([trace]).split("\n"):
                out.line(line)
        else:
            Drawing(palace, out).report(trace_report(trace), None, "")
    return 0
