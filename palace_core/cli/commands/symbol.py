"""`palace symbol`."""

import argparse

from palace_core import Palace, SymbolReport
from palace_core.cli.drawing import Drawing
from palace_core.cli.formats import MatchLine, SourceLines, add_format_option, show_matches
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import add_limit
from palace_core.cli.workspace import location, open_with_notices, typed_location
from palace_core.present.code import definition_row, nested, symbol_report, unlisted_notes
from palace_core.text import plural

_WITH_SOURCE = 3  # further definitions are only listed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        metavar="LOCATION",
        help="a name, PATH, PATH:LINE, PATH::NAME, or a request such as GET /pets/7",
    )
    add_limit(parser, 20, " in each list")
    add_format_option(parser)


def run(args: argparse.Namespace, out: Output) -> int:
    with open_with_notices(args, out) as palace:
        report = palace.symbol(typed_location(palace, args.name), reasons=not args.format)
        if args.format:
            show_matches(palace, args.format, _matches(palace, report), out)
            for note in unlisted_notes(report):
                out.note(f"note: {note}")
        elif out.json:
            out.document(report)
        else:
            if report.path:
                _show_outline(palace, report.path, report, out)
            else:
                _show_definitions(palace, report, out)
            Drawing(palace, out).report(symbol_report(report), args.limit, "--limit shows them")
    return 0


def _matches(palace: Palace, report: SymbolReport) -> list[MatchLine]:
    """Return the definitions and then their uses, or a file's symbols."""
    lines = SourceLines(palace)
    symbols = [*report.outline, *(definition.symbol for definition in report.definitions)]
    uses = sorted((*report.uses, *report.test_uses), key=lambda use: (use.generated, use.via == "import"))
    return [*map(lines.naming, symbols), *(lines.at(use.path, use.line, use.column) for use in uses)]


def _show_outline(palace: Palace, path: str, report: SymbolReport, out: Output) -> None:
    out.line(location(palace, path), Styled(f"  {plural(len(report.outline), 'symbol')}", "dim"))
    rows = [
        (
            Styled(f"{symbol.line_start}-{symbol.line_end}", "dim"),
            Styled(symbol.kind, "magenta"),
            "  " * depth + (symbol.signature or symbol.name),
        )
        for depth, symbol in nested(report.outline)
    ]
    out.table(rows, right=[0], indent="  ")


def _show_definitions(palace: Palace, report: SymbolReport, out: Output) -> None:
    for number, definition in enumerate(report.definitions):
        Drawing(palace, out).row(definition_row(definition.symbol))
        if number < _WITH_SOURCE:
            out.code(definition.source, definition.language, definition.symbol.line_start)
            out.line()
