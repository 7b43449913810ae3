"""A symbol's callers, callees and tests, as a tree that is read as it is unfolded; and a list of its uses."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from palace_core import ImpactReport, SymbolReport
from palace_core.location import Location
from palace_core.present.code import caller_count, impact_report, none_found, symbol_report, unlisted_notes
from palace_core.present.parts import Row, Section, name
from palace_tui.pages.reports import note_row, report_rows, section_row, symbol_row
from palace_tui.styling.phrases import place
from palace_tui.subjects import subject_of
from palace_tui.views.room_contents import symbol_rows
from palace_tui.widgets.rows import ListRow, group_row

Reports = Callable[[str], SymbolReport | str | None]
"""Gives the report on a location, or why there is none, or None until it has been read."""

_MOST_OPEN = 20  # rows; a longer list of tests or callees starts folded
# The keys of the sections that get a row for each symbol, and of those whose symbols unfold further.
_BY_SYMBOL = ("uses", "calls", "implementations", "overrides", "test_uses", "generated")
_UNFOLDING = ("uses", "calls")


class Branch(NamedTuple):
    """A row's key: one symbol, and the `lines` in it that use its parent in the tree, or that define it.

    `way` is the section's key, then each symbol from the root down to this one.
    """

    way: tuple[str, ...]
    lines: tuple[int, ...]


def tree_rows(root: Location, reports: Reports, impact: ImpactReport | None) -> list[ListRow]:
    """Return the root's own row, then its sections. A file has its outline in place of calls."""
    subject = subject_of(root)
    report = reports(subject)
    rows = [symbol_row("root", Row((name(root.symbol),), root))]
    if isinstance(report, SymbolReport) and any(
        found.symbol.kind == "heading" for found in report.definitions
    ):
        report = reports(root.path)  # nothing calls a heading
    if not isinstance(report, SymbolReport):
        return [
            *rows,
            note_row(report or ("Finding its callers…" if root.symbol else "Reading its outline…")),
        ]
    rows += map(note_row, report.cut)
    if report.outline:
        rows.append(group_row("outline", "Outline", symbol_rows(report.outline)))
    tests = impact_report(impact).section("tests") if impact and impact.tests else None
    for section in _with_tests(symbol_report(report).sections, tests):
        branches = (
            _branches((section.key, subject), section.rows, reports) if section.key in _BY_SYMBOL else None
        )
        is_long = len(branches or section.rows) > _MOST_OPEN and section.key != "uses"
        group = section_row(section, branches, closed=is_long)
        if section.key == "uses":  # its rows are the callers, not their lines
            group = group._replace(
                label=[("Callers", "room")], aside=[(f"{caller_count(report) or ''}", "muted")]
            )
        rows.append(group)
    return rows


def use_rows(report: SymbolReport) -> list[ListRow]:
    """Return a symbol's definitions, then its uses and the other lines that name it."""
    definitions = []
    for symbol in (definition.symbol for definition in report.definitions):
        location = Location.at(symbol.path, symbol.line_start, symbol=symbol.qualified)
        signature = [(symbol.signature[:200], "muted")]
        definitions.append(
            ListRow(location, place(symbol.path, symbol.line_start), location, detail=signature)
        )
    relations = symbol_report(report)
    kept = tuple(section for section in relations.sections if section.key not in ("calls", "learnings"))
    defined = [group_row("defined", "Defined", definitions)] if definitions else []
    return [*defined, *report_rows(relations._replace(sections=kept))]


def _with_tests(sections: Sequence[Section], tests: Section | None) -> list[Section]:
    """Return the sections with `tests` in place of uses in tests, and without docs and learnings."""
    left_out = ("mentions", "learnings", "test_uses" if tests else "")
    return [*(section for section in sections if section.key not in left_out), *([tests] if tests else [])]


def _branches(way: tuple[str, ...], uses: Sequence[Row], reports: Reports) -> list[ListRow]:
    """Return a row for each symbol, however often it is among the uses."""
    by_symbol: dict[str, list[Row]] = {}
    for use in sorted(uses, key=lambda use: not use.text("name")):
        if use.location:
            by_symbol.setdefault(subject_of(use.location), []).append(use)
    rows = []
    for subject, in_symbol in by_symbol.items():
        lines = sorted({use.location.line for use in in_symbol if use.location and use.location.line})
        further, is_symbol = (*way, subject), bool(in_symbol[0].text("name"))
        row = symbol_row(Branch(further, tuple(lines)), in_symbol[0], len(lines))
        if way[0] in _UNFOLDING and is_symbol and subject not in way:
            row = row._replace(children=partial(_children, further, reports), open=False)
        else:
            row = row._replace(label=["↻ " if is_symbol and subject in way else "  ", *row.label])
        rows.append(row)
    return rows


def _children(way: tuple[str, ...], reports: Reports) -> list[ListRow]:
    report = reports(way[-1])
    if not isinstance(report, SymbolReport):
        return [note_row(report or "Looking…")]
    rows_of = {section.key: section.rows for section in symbol_report(report).sections}
    if way[0] == "calls":
        calls = _branches(way, rows_of.get("calls", ()), reports)
        return calls or [note_row("No call to code in this repository was found.")]
    uses = next(filter(None, map(rows_of.get, ("uses", "test_uses", "generated", "imports"))), ())
    if not uses:
        return [note_row(none_found("callers", report))]
    return [*map(note_row, unlisted_notes(report)), *_branches(way, uses, reports)]
