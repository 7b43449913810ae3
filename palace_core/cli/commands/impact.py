"""`palace impact`."""

import argparse

from palace_core import ImpactReport, Palace
from palace_core.cli.drawing import Drawing
from palace_core.cli.formats import SourceLines, add_format_option, show_matches
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import add_limit, at_least_one
from palace_core.cli.workspace import open_with_notices, typed_location
from palace_core.present.code import definition_row, impact_report, unlisted_notes

_MOST_NAMED = 5  # of the symbols asked about


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "locations",
        nargs="+",
        metavar="LOCATION",
        help="a name, PATH, PATH:LINE, PATH:FIRST-LAST or PATH::NAME",
    )
    parser.add_argument(
        "--depth", type=at_least_one, default=2, metavar="N", help="how far to follow callers (default: 2)"
    )
    add_limit(parser, 20, " in each list")
    parser.add_argument("--tests", action="store_true", help="show only the tests to run")
    add_format_option(parser)


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        places = [typed_location(palace, typed) for typed in args.locations]
        impact = palace.impact(places, depth=args.depth)
        if args.format:
            lines = SourceLines(palace)
            callers = () if args.tests else impact.callers
            matches = [lines.at(caller.path, caller.line, caller.column) for caller in callers]
            matches += [lines.at(test.path, test.line) for test in impact.tests]
            show_matches(palace, args.format, matches, out)
            for note in unlisted_notes(impact):
                out.note(f"note: {note}")
        elif out.json:
            out.document(impact)
        else:
            _show(palace, impact, args, out)
    return 0


def _show(palace: Palace, impact: ImpactReport, args: argparse.Namespace, out: Output) -> None:
    drawing, report = Drawing(palace, out), impact_report(impact)
    if args.tests:
        kept = tuple(section for section in report.sections if section.key == "tests")
        report = report._replace(sections=kept, notes=tuple(unlisted_notes(impact)))
    else:
        drawing.rows([definition_row(symbol) for symbol in impact.symbols[:_MOST_NAMED]])
        if len(impact.symbols) > _MOST_NAMED:
            out.line(Styled(f"and {len(impact.symbols) - _MOST_NAMED:,} more symbols", "dim"))
    drawing.report(report, None if args.tests else args.limit, "--limit shows them")
