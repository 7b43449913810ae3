"""`palace symbol`."""

import argparse
from collections.abc import Sequence

from palace_core import Palace, SymbolReport, Use
from palace_core.cli.opening import location, typed_path
from palace_core.cli.output import Output, Styled
from palace_core.cli.parser import at_least_one
from palace_core.cli.remembering import remembering, show_learnings
from palace_core.text import plural

_WITH_SOURCE = 3  # further definitions are only listed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", metavar="NAME|PATH|PATH::NAME", help="a symbol, a file, or a symbol in a file"
    )
    parser.add_argument(
        "--limit", type=at_least_one, default=20, metavar="N", help="the most uses to show (default: 20)"
    )


def run(args: argparse.Namespace, out: Output) -> int:
    with remembering(args, out) as palace:
        report = palace.symbol(args.name if args.name.isidentifier() else typed_path(palace, args.name))
        if out.json:
            out.document(report)
        elif report.path:
            _outline(palace, report.path, report, out)
        else:
            _definitions(palace, report, out)
            _uses(palace, "Uses", report.uses, args.limit, out)
            _uses(palace, "Uses in tests", report.test_uses, args.limit, out)
            if report.more:
                out.line(
                    Styled(
                        "The name is too common to count in full; `palace ask --exact` finds every line.",
                        "dim",
                    )
                )
        if not out.json:
            show_learnings(palace, report.learnings, out, title="Learnings")
    return 0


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


def _uses(palace: Palace, title: str, uses: Sequence[Use], limit: int, out: Output) -> None:
    if uses:
        out.line(Styled(title, "bold"), Styled(f" ({len(uses):,}, by name)", "dim"))
        for use in uses[:limit]:
            inside = Styled(f"  {use.symbol}" if use.symbol else "", "bold")
            out.line(
                "  ", location(palace, use.path, use.line), inside, "  ", Styled(use.text, "dim"), crop=True
            )
        if len(uses) > limit:
            out.line(Styled(f"  and {len(uses) - limit:,} more; --limit shows them", "dim"))
