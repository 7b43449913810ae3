"""`palace symbol`."""

import argparse

from palace_core import Palace, SymbolReport
from palace_core.cli.formats import Match, add_format_option, show_matches
from palace_core.cli.opening import location, typed_path
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import at_least_one
from palace_core.cli.remembering import remembering, show_learnings
from palace_core.cli.uses import SourceLines, show_uses
from palace_core.text import plural

_WITH_SOURCE = 3  # further definitions are only listed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", metavar="NAME|PATH|PATH::NAME", help="a symbol, a file, or a symbol in a file"
    )
    parser.add_argument(
        "--limit",
        type=at_least_one,
        default=20,
        metavar="N",
        help="the most to show in each list (default: 20)",
    )
    add_format_option(parser)


def run(args: argparse.Namespace, out: Output) -> int:
    with remembering(args, out) as palace:
        report = palace.symbol(args.name if args.name.isidentifier() else typed_path(palace, args.name))
        if args.format:
            show_matches(palace, args.format, _matches(palace, report), out)
            for note in report.cut:
                out.note(note)
        elif out.json:
            out.document(report)
        else:
            if report.path:
                _outline(palace, report.path, report, out)
            else:
                _definitions(palace, report, out)
                _relations(palace, report, args.limit, out)
            show_learnings(palace, report.learnings, out, title="Learnings")
    return 0


def _matches(palace: Palace, report: SymbolReport) -> list[Match]:
    """The definitions and then their uses, or a file's symbols."""
    lines = SourceLines(palace)
    symbols = [*report.outline, *(one.symbol for one in report.definitions)]
    uses = (*report.uses, *report.test_uses)
    return [*map(lines.naming, symbols), *(lines.at(use.path, use.line, use.column) for use in uses)]


def _relations(palace: Palace, report: SymbolReport, limit: int, out: Output) -> None:
    is_member = any(one.symbol.kind in ("method", "property", "field") for one in report.definitions)
    sections = {
        "Overrides" if is_member else "Extends": report.overrides,
        "Implementations": report.implementations,
        "Uses": report.uses,
        "Uses in tests": report.test_uses,
        "Calls": report.calls,
    }
    for title, uses in sections.items():
        show_uses(palace, title, uses, limit, out)
    if report.definitions and not (report.uses or report.test_uses):
        out.line(
            Styled("No uses were found. `palace ask --exact` also looks in strings and comments.", "dim")
        )
    if report.mentions:
        out.line(Styled("In the docs", "bold"))
    for mention in report.mentions[:limit]:
        out.line(
            "  ", location(palace, mention.path, mention.line), "  ", Styled(mention.text, "dim"), crop=True
        )
    for note in report.cut:
        out.line(Styled(note, "dim"))


def _outline(palace: Palace, path: str, report: SymbolReport, out: Output) -> None:
    out.line(location(palace, path), Styled(f"  {plural(len(report.outline), 'symbol')}", "dim"))
    rows = []
    ends: list[int] = []
    for symbol in report.outline:
        ends = [end for end in ends if end >= symbol.line_end]
        lines = Styled(f"{symbol.line_start}-{symbol.line_end}", "dim")
        rows.append(
            (lines, Styled(symbol.kind, "magenta"), "  " * len(ends) + (symbol.signature or symbol.name))
        )
        ends.append(symbol.line_end)
    out.table(rows, right=[0], indent="  ")


def _definitions(palace: Palace, report: SymbolReport, out: Output) -> None:
    if not report.definitions:
        out.line(f"{report.name} is used, but not defined in this repository.")
    for number, definition in enumerate(report.definitions):
        symbol = definition.symbol
        place = location(palace, symbol.path, symbol.line_start)
        out.line(Styled(symbol.kind, "magenta"), " ", Styled(symbol.qualified, "bold"), "  ", place)
        if number < _WITH_SOURCE:
            out.code(definition.source, definition.language, symbol.line_start)
            out.line()
