"""What `symbol` and `impact` say, and the rows of code that other reports share.

"No uses", "no callers" and "no tests" are said only when no unlinked line spells the name, the index is
complete, and nothing was cut from the search.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from palace_core.location import Location
from palace_core.present.learnings import learnings_section
from palace_core.present.parts import Report, Row, Section, Span, name, place, quote, sections, spans, words
from palace_core.present.reasons import reasons_section
from palace_core.text import plural

if TYPE_CHECKING:
    from palace_core.graph.records import Caller, ImpactReport, SymbolReport, TestToRun, UnlinkedLine, Use
    from palace_core.index.records import Symbol
    from palace_core.mention import Mention
    from palace_core.reason import Reason

_MEMBER_KINDS = ("method", "property", "field")


def symbol_report(report: SymbolReport) -> Report:
    """Return the sections (uses, calls, docs, learnings) that follow a symbol's source or an outline."""
    if report.path:
        return Report(
            sections(
                _code_section("uses", "Uses", report.uses),
                _code_section("test_uses", "Uses in tests", report.test_uses),
                mentions_section(not_quoted(report.mentions, report.reasons)),
                learnings_section(report.learnings),
                reasons_section(report.reasons),
            ),
            report.history_notes,
        )
    every_use = (*report.uses, *report.test_uses)
    imports = [use for use in every_use if use.via == "import"]
    generated = [use for use in every_use if use.generated and use.via != "import"]
    uses, test_uses = _written_uses(report.uses), _written_uses(report.test_uses)
    has_written_uses = bool(uses or test_uses)
    is_member = any(definition.symbol.kind in _MEMBER_KINDS for definition in report.definitions)
    undefined = Row((name(report.name), words("is used, but not defined in this repository.", "plain")))
    return Report(
        sections(
            Section("routes", "Routes", [Row((Span(route, "name"),)) for route in report.routes]),
            _code_section("overrides", "Overrides" if is_member else "Extends", report.overrides),
            _code_section("implementations", "Implementations", report.implementations),
            Section(
                "uses",
                "Uses",
                [code_row(use) for use in uses],
                _use_count(report, uses),
                empty="" if every_use else _no_uses(report),
            ),
            _code_section("test_uses", "Uses in tests", test_uses),
            unlinked_section(report.unlinked, report.unlinked_total),
            _code_section("imports", "Imports", imports, folded=has_written_uses or bool(generated)),
            _code_section("generated", "Uses in generated code", generated, folded=has_written_uses),
            _code_section("calls", "Calls", report.calls),
            mentions_section(not_quoted(report.mentions, report.reasons)),
            learnings_section(report.learnings),
            reasons_section(report.reasons),
        ),
        (*report.cut, *report.history_notes),
        heading=None if report.definitions else undefined,
    )


def impact_report(report: ImpactReport) -> Report:
    written = [caller for caller in report.callers if not caller.generated]
    generated = [caller for caller in report.callers if caller.generated]
    by_distance = [
        _code_section("callers", "Callers", list(callers))
        if distance == 1
        else _code_section(f"callers_{distance}", f"Callers at distance {distance}", list(callers))
        for distance, callers in groupby(written, key=lambda caller: caller.distance)
    ]
    no_callers = "" if report.callers else none_found("callers outside the tests", report)
    return Report(
        sections(
            *by_distance,
            Section("callers", "Callers", (), empty=no_callers),
            unlinked_section(report.unlinked, report.unlinked_total),
            _code_section("generated", "Callers in generated code", generated, folded=bool(written)),
            Section(
                "tests",
                "Tests to run",
                [test_row(test) for test in report.tests],
                empty=none_found("tests", report),
            ),
            learnings_section(report.learnings),
        ),
        report.cut,
    )


def none_found(things: str, report: SymbolReport | ImpactReport) -> str:
    """Return the sentence for an empty list of uses, callers or tests, claiming no more than is known."""
    if report.unlinked_total:
        lines = plural(report.unlinked_total, "unlinked line")
        return f"There may be {things}: none could be linked, but the name is on {lines}."
    if report.cut or not report.index.complete:
        return f"There may be {things}: none was found, but not all of the code was searched."
    return f"No {things} were found."


def unlisted_notes(report: SymbolReport | ImpactReport) -> list[str]:
    """Return notes on what a list of the report's matches omits: cut results and unlinked lines."""
    if not report.unlinked_total:
        return list(report.cut)
    return [*report.cut, f"The name is also on {plural(report.unlinked_total, 'unlinked line')}, not listed."]


def caller_count(report: SymbolReport) -> int:
    """Count the symbols that use this one, as `impact` does: not tests, imports, generated code or itself."""
    users = {(use.path, use.symbol) for use in _written_uses(report.uses)}
    return len(users - {(found.symbol.path, found.symbol.qualified) for found in report.definitions})


def use_total(report: SymbolReport) -> str:
    """Return the number of uses, without imports, in words that allow for those that are not known."""
    count = sum(use.via != "import" for use in (*report.uses, *report.test_uses))
    return f"{count:,} or more uses" if report.more or report.unlinked_total else plural(count, "use")


def definition_row(symbol: Symbol) -> Row:
    return Row(
        (Span(symbol.kind, "status"), name(symbol.qualified), place(symbol.path, symbol.line_start)),
        Location.at(symbol.path, symbol.line_start, symbol=symbol.qualified),
        symbol,
    )


def nested(outline: Iterable[Symbol]) -> list[tuple[int, Symbol]]:
    """Return each symbol of a file with the number of symbols around it."""
    open_until: list[int] = []
    depths = []
    for symbol in outline:
        open_until = [end for end in open_until if end >= symbol.line_end]
        depths.append((len(open_until), symbol))
        open_until.append(symbol.line_end)
    return depths


def code_row(use: Use | Caller) -> Row:
    return Row(
        spans(place(use.path, use.line), name(use.symbol), *link_marks(use), quote(use.text)),
        Location.at(use.path, use.line, symbol=use.symbol),
        use,
    )


def link_marks(use: Use | Caller) -> tuple[Span, ...]:
    """Return the marks for a link that is a guess, or is not a plain call."""
    return spans(words("likely", "warn") if use.certainty == "likely" else None, via_mark(use.via))


def via_mark(via: str) -> Span | None:
    return None if via in ("", "call") else words(f"via {via}", "plain")


def test_row(test: TestToRun) -> Row:
    return Row(
        spans(place(test.path, test.line if test.symbol else None), name(test.symbol), quote(test.reason)),
        Location.at(test.path, test.line, symbol=test.symbol),
        test,
    )


def mentions_section(mentions: Sequence[Mention], title: str = "In the docs") -> Section:
    return Section("mentions", title, [line_row(mention) for mention in mentions])


def unlinked_section(lines: Sequence[UnlinkedLine], total: int) -> Section:
    count = f"{total:,}" if total == len(lines) else f"{len(lines):,} of {total:,}"
    rows = [line_row(line) for line in lines]
    return Section("unlinked", "Unlinked lines that spell the name", rows, count, "warn")


def line_row(line: UnlinkedLine | Mention) -> Row:
    return Row(spans(place(line.path, line.line), quote(line.text)), Location.at(line.path, line.line), line)


def not_quoted(mentions: Sequence[Mention], reasons: Sequence[Reason]) -> list[Mention]:
    """Return the mentions that are not in a passage which is given as a reason."""
    return [
        mention
        for mention in mentions
        if not any(
            reason.path == mention.path and mention.text.strip("-*… ")[:60] in reason.text
            for reason in reasons
        )
    ]


def _no_uses(report: SymbolReport) -> str:
    sentence = none_found("uses", report)
    is_key = any(definition.symbol.kind == "key" for definition in report.definitions)
    if is_key and not report.unlinked_total:
        return f"{sentence} A tool or library that reads the file may still use this key."
    return sentence


def _written_uses(uses: Iterable[Use]) -> list[Use]:
    """Return the uses that people wrote, without imports. Of equally certain ones, calls precede types."""
    written = [use for use in uses if use.via != "import" and not use.generated]
    return sorted(written, key=lambda use: (use.certainty == "likely", use.via == "type"))


def _code_section(key: str, title: str, uses: Sequence[Use | Caller], *, folded: bool = False) -> Section:
    rows = [code_row(use) for use in sorted(uses, key=lambda use: use.generated)]
    return Section(key, title, rows, f"{len(uses):,}{_likely_share(uses)}", folded=folded)


def _use_count(report: SymbolReport, uses: Sequence[Use]) -> str:
    callers = caller_count(report)
    count = plural(len(uses), "line")
    if callers:
        count += f" in {plural(callers, 'caller')}"
    return count + _likely_share(uses)


def _likely_share(uses: Sequence[Use | Caller]) -> str:
    likely = sum(use.certainty == "likely" for use in uses)
    return f", {likely:,} likely" if 0 < likely < len(uses) else ""
