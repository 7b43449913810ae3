"""A symbol's callers, callees, tests and docs, as a tree that is read as it is unfolded."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from palace_core import ImpactReport, SymbolReport, Use
from palace_core.location import Location
from palace_tui.pages.cards import code_row, learning_row, mention_row, note_row, test_row
from palace_tui.views.room_contents import symbol_rows
from palace_tui.widgets.rows import ListRow, group_row

Reports = Callable[[str], SymbolReport | str | None]
"""Gives the report on a location, or why there is none, or None until it has been read."""

_MOST_OPEN = 20  # rows; a longer list of tests or callees starts folded


class Branch(NamedTuple):
    """A row's key: one symbol, and the `lines` in it that use its parent in the tree, or that define it.

    `way` is the direction, then each symbol from the root down to this one.
    """

    way: tuple[str, ...]
    lines: tuple[int, ...]


def tree_rows(root: Location, reports: Reports, impact: ImpactReport | None) -> list[ListRow]:
    """The first row is the root itself. A file has its outline in place of calls."""
    subject = subject_of(root)
    report = reports(subject)
    first = code_row("root", root)
    if isinstance(report, SymbolReport) and any(one.symbol.kind == "heading" for one in report.definitions):
        report = reports(root.path)  # nothing calls a heading
    if not isinstance(report, SymbolReport):
        return [
            first,
            note_row(report or ("Finding its callers…" if root.symbol else "Reading its outline…")),
        ]
    if report.path:
        parts = {"Outline": symbol_rows(report.outline)}
    else:
        parts = {
            "Callers": _branches(("callers", subject), report.uses, reports)
            or [note_row("None were found.")],
            "Calls": _branches(("calls", subject), report.calls, reports),
            "Implemented by": _branches(("implementations", subject), report.implementations, None),
            "Overrides": _branches(("overrides", subject), report.overrides, None),
            "Tests": [test_row(test) for test in impact.tests]
            if impact
            else _branches(("tests", subject), report.test_uses, None),
        }
    parts["Learnings"] = [learning_row(one)._replace(detail=()) for one in report.learnings]
    parts["Docs"] = [mention_row(one) for one in report.mentions]
    groups = [
        group_row(name, name, rows, open=len(rows) <= _MOST_OPEN or name not in ("Tests", "Calls"))
        for name, rows in parts.items()
        if rows
    ]
    return [first, *map(note_row, report.cut), *groups]


def subject_of(location: Location) -> str:
    """The symbol at a location, or else its file."""
    return str(Location(location.path, location.symbol))


def _branches(way: tuple[str, ...], uses: Sequence[Use], reports: Reports | None) -> list[ListRow]:
    """A row for each symbol, however often it is among the uses. Leaves get no `reports`."""
    by_symbol: dict[str, list[Use]] = {}
    for use in sorted(uses, key=lambda use: not use.symbol):  # imports, mostly, come last
        by_symbol.setdefault(subject_of(Location(use.path, use.symbol)), []).append(use)
    rows = []
    for subject, (use, *others) in by_symbol.items():
        further, lines = (*way, subject), tuple(sorted({one.line for one in (use, *others)}))
        location = Location.at(use.path, use.line, symbol=use.symbol)
        row = code_row(Branch(further, lines), location, use.certainty, len(lines))
        if reports and use.symbol and subject not in way:
            row = row._replace(children=partial(_children, further, reports), open=False)
        else:
            row = row._replace(label=["↻ " if use.symbol and subject in way else "  ", *row.label])
        rows.append(row)
    return rows


def _children(way: tuple[str, ...], reports: Reports) -> list[ListRow]:
    report = reports(way[-1])
    if not isinstance(report, SymbolReport):
        return [note_row(report or "Looking…")]
    if way[0] == "calls":
        return _branches(way, report.calls, reports) or [note_row("It calls nothing in this repository.")]
    rows = _branches(way, report.uses, reports) or _branches(way, report.test_uses, None)
    return [*map(note_row, report.cut), *(rows or [note_row("No callers were found.")])]
