"""Drawing the presenter's sections and rows in the workbench's lists."""

from collections.abc import Collection, Hashable, Sequence

from palace_core import Caller, ChangedFile, ChangedSymbol, DocReference, Learning, Mention, UndoneFix
from palace_core.present.code import link_marks
from palace_core.present.parts import Report, Row, Section, name
from palace_tui.pages.cards import learning_row, reason_row
from palace_tui.styling.phrases import GAP, churn, named, place, styled
from palace_tui.styling.runs import Part
from palace_tui.widgets.rows import ListRow, group_row

# A list is too narrow to spell out a status.
_SIGNS = {
    "removed": ("D", "bad"),
    "deleted": ("D", "bad"),
    "renamed": ("R", "room"),
    "moved": ("R", "room"),
    "signature": ("S", "number"),
    "modified": ("M", "warn"),
    "added": ("A", "good"),
    "cosmetic": ("·", "muted"),
}
_LONGEST_QUOTE = 200


def report_rows(report: Report, *, closed: Collection[str] = ()) -> list[ListRow]:
    """Return a group for each section, then the notes. The sections with keys in `closed` start folded."""
    groups = [section_row(section, closed=section.key in closed) for section in report.sections]
    return [*groups, *map(note_row, report.notes)]


def section_row(section: Section, rows: Sequence[ListRow] | None = None, *, closed: bool = False) -> ListRow:
    """Return a heading that folds a section's rows, or `rows` in their place."""
    if not section.rows:
        return group_row(section.key, section.title, [note_row(section.empty)])
    listed = [list_row(row) for row in section.rows] if rows is None else rows
    style = "room" if section.tone == "plain" else section.tone
    group = group_row(section.key, section.title, listed, style, open=not (closed or section.folded))
    # A bare number of rows would pass for all the unlinked lines, or for the number of callers.
    return group._replace(aside=[(section.tally, "muted")]) if section.key in ("unlinked", "uses") else group


def list_row(row: Row) -> ListRow:
    """Convert a report's row to a list row, whose item is its record or else its location."""
    item = row.item
    if isinstance(item, Learning):
        return learning_row(item)._replace(detail=())
    if isinstance(item, UndoneFix):
        return reason_row(item.reason)._replace(key=item, item=item)
    if isinstance(item, ChangedSymbol):
        key = item.path, item.name, item.change == "removed"
        return ListRow(key, [_sign(row), *symbol_label(row)], item, churn(item.added, item.removed))
    if isinstance(item, ChangedFile):
        return ListRow(item.path, [_sign(row), *place(item.path)], item, [(item.status, "muted")])
    if isinstance(item, Caller):
        return symbol_row(item, Row((name(item.symbol), *link_marks(item)), row.location))
    where = place(row.location.path, row.location.line) if row.location else []
    quotes = [
        styled(span._replace(text=span.text[:_LONGEST_QUOTE])) for span in row.spans if span.role == "quote"
    ]
    if isinstance(item, DocReference):
        status = styled(row.spans[0])
        return ListRow(item, [("✗ ", status[1]), *where, GAP, (item.text, "muted")], item, [status])
    if isinstance(item, Mention):
        where = [("¶ ", "room"), *where]
    label = [*where, GAP, *named(row.text("name"))] if row.text("name") else where
    return ListRow(item or row, label, row.location, marks(row)[:-1], quotes)


def symbol_row(key: Hashable, row: Row, times: int = 1) -> ListRow:
    """Return a row that starts with its symbol, and stands for `times` lines in it."""
    line = str(row.location.line or "") if row.location else ""
    aside = [*marks(row), (f"×{times} " if times > 1 else "", "muted"), (line, "faint")]
    return ListRow(key, symbol_label(row), row.location, aside)


def symbol_label(row: Row) -> list[Part]:
    path = row.location.path if row.location else ""
    symbol = row.text("name")
    return [*named(symbol), GAP, *place(path, style="muted")] if symbol else place(path)


def marks(row: Row) -> list[Part]:
    """Return the row's remarks, such as `likely` and `via route`, each followed by a space."""
    return [part for span in row.spans if span.role == "words" for part in (styled(span), " ")]


def note_row(words: str) -> ListRow:
    """Return a remark, which the cursor passes over."""
    return ListRow(("note", words), [(words, "muted italic")], heading=True)


def change_style(change: str) -> str:
    return _SIGNS[change][1]


def _sign(row: Row) -> Part:
    sign, style = _SIGNS[row.text("status")]
    return f"{sign} ", style
