"""`palace impact`."""

import argparse
from itertools import groupby

from palace_core import ImpactReport, Palace
from palace_core.cli.formats import add_format_option, show_matches
from palace_core.cli.opening import location, typed_path
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import at_least_one
from palace_core.cli.remembering import remembering, show_learnings
from palace_core.cli.uses import SourceLines, show_uses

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
    parser.add_argument(
        "--limit",
        type=at_least_one,
        default=20,
        metavar="N",
        help="the most to show at each distance (default: 20)",
    )
    parser.add_argument("--tests", action="store_true", help="show only the tests to run")
    add_format_option(parser)


def run(args: argparse.Namespace, out: Output) -> int:
    with remembering(args, out) as palace:
        places = [one if one.isidentifier() else typed_path(palace, one) for one in args.locations]
        report = palace.impact(places, depth=args.depth)
        if args.format:
            lines = SourceLines(palace)
            callers = [lines.at(one.path, one.line, one.column) for one in report.callers if not args.tests]
            show_matches(palace, args.format, callers + [lines.at(t.path, t.line) for t in report.tests], out)
            for note in report.cut:
                out.note(note)
        elif out.json:
            out.document(report)
        else:
            if not args.tests:
                _callers(palace, report, args.limit, out)
            _tests(palace, report, out)
            for note in report.cut:
                out.line(Styled(note, "dim"))
            show_learnings(palace, () if args.tests else report.learnings, out, title="Learnings")
    return 0


def _callers(palace: Palace, report: ImpactReport, limit: int, out: Output) -> None:
    for symbol in report.symbols[:_MOST_NAMED]:
        place = location(palace, symbol.path, symbol.line_start)
        out.line(Styled(symbol.kind, "magenta"), " ", Styled(symbol.qualified, "bold"), "  ", place)
    if len(report.symbols) > _MOST_NAMED:
        out.line(Styled(f"and {len(report.symbols) - _MOST_NAMED:,} more symbols", "dim"))
    if report.symbols:
        out.line()
    for distance, callers in groupby(report.callers, key=lambda caller: caller.distance):
        title = "Callers" if distance == 1 else f"Callers at distance {distance}"
        show_uses(palace, title, list(callers), limit, out)
    if not report.callers:
        out.line("No callers were found outside the tests.")


def _tests(palace: Palace, report: ImpactReport, out: Output) -> None:
    out.line(Styled("Tests to run", "bold") if report.tests else "No test was found that reaches it.")
    for test in report.tests:
        place = location(palace, test.path, test.line if test.symbol else None)
        name = Styled(f"  {test.symbol}" if test.symbol else "", "bold")
        out.line("  ", place, name, "  ", Styled(test.reason, "dim"), crop=True)
