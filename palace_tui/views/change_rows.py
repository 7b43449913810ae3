"""A review, as rows and pages."""

from contextlib import suppress

from palace_core import Caller, ChangedFile, ChangedSymbol, ImpactReport, Learning, Palace, Review
from palace_core.errors import NotFoundError
from palace_core.location import Location
from palace_core.text import split_lines
from palace_tui.pages.cards import code_row, learning_row, mention_row, note_row, reference_row, test_row
from palace_tui.pages.diffs import diff_lines, with_context
from palace_tui.styling.phrases import GAP, churn, joined, named, place
from palace_tui.styling.runs import Part
from palace_tui.widgets.page import BLANK, Line, text_line
from palace_tui.widgets.rows import ListRow, group_row

_CHANGES = {
    "removed": ("D", "bad"),
    "deleted": ("D", "bad"),
    "renamed": ("R", "room"),
    "moved": ("R", "room"),
    "signature": ("S", "number"),
    "modified": ("M", "warn"),
    "added": ("A", "good"),
    "cosmetic": ("·", "muted"),
}


def review_rows(review: Review) -> list[ListRow]:
    """What needs a person, then the changes, then what to run and to read."""
    described = {symbol.path for symbol in review.symbols}
    symbols = [_symbol_row(one) for one in review.symbols if one.change != "cosmetic"]
    symbols += [_file_row(one) for one in review.changed if one.path not in described]
    groups = (
        ("Learnings in doubt", list(map(_learning_row, review.learnings)), "warn", True),
        ("Docs that this broke", list(map(reference_row, review.docs)), "bad", True),
        ("Changed", symbols, "room", True),
        (
            "Formatting and comments",
            [_symbol_row(one) for one in review.symbols if one.change == "cosmetic"],
            "muted",
            False,
        ),
        ("Tests to run", list(map(test_row, review.tests)), "room", True),
        ("Docs that name what changed", list(map(mention_row, review.mentions)), "room", True),
        ("In doubt before", list(map(_learning_row, review.already_drifted)), "muted", False),
    )
    rows = [group_row(name, name, rows, style, open=open) for name, rows, style, open in groups if rows]
    return [*rows, *map(note_row, review.notes)]


def affected_rows(symbol: ChangedSymbol, review: Review, impact: ImpactReport | None) -> list[ListRow]:
    """One symbol's learnings and docs in doubt, the callers that the range left alone, and its tests."""
    labels = {f"{symbol.path}::{symbol.name}", symbol.moved_from}
    names = {label.rpartition("::")[2].rpartition(".")[2] for label in labels if label and symbol.name}
    # What imports a deleted or renamed file is a caller of that file's path.
    labels |= {symbol.path, *(file.moved_from for file in review.changed if file.path == symbol.path)}
    learnings = [
        one
        for one in (*review.learnings, *review.already_drifted)
        if any(at.path == symbol.path and at.symbol in (None, symbol.name) for at in one.anchors)
    ]
    docs = [
        reference_row(one)
        for one in review.docs
        if one.text == symbol.path or any(name in one.text for name in names)
    ]
    docs += [mention_row(one) for one in review.mentions if any(name in one.text for name in names)]
    parts = {
        "In doubt": [*map(_learning_row, learnings), *docs],
        "Callers that did not change": [_caller_row(one) for one in review.callers if one.of in labels],
        "Tests": list(map(test_row, impact.tests if impact else ())),
    }
    return [group_row(name, name, rows) for name, rows in parts.items() if rows]


def symbol_page(palace: Palace, review: Review, symbol: ChangedSymbol) -> list[Line]:
    """Slow, like `diff_lines`."""
    diff = symbol.diff
    if symbol.change not in ("added", "removed") and review.head is None:
        with suppress(NotFoundError):
            file = palace.file(symbol.path)
            last = min((one.line_end for one in file.symbols if one.qualified == symbol.name), default=0)
            diff = with_context(diff, split_lines(file.text), last)
    facts = joined(
        (symbol.name or "Outside any symbol", "bold"),
        ("new signature" if symbol.change == "signature" else symbol.change, _CHANGES[symbol.change][1]),
        (f"was {symbol.moved_from}" if symbol.moved_from else "", "muted"),
    )
    body = diff_lines(diff, symbol.path) or [text_line(("Its text is the same.", "muted"))]
    return [text_line(*facts), BLANK, *body]


def _symbol_row(symbol: ChangedSymbol) -> ListRow:
    sign, style = _CHANGES[symbol.change]
    label = (
        [*named(symbol.name), GAP, *place(symbol.path, style="muted")] if symbol.name else place(symbol.path)
    )
    key = symbol.path, symbol.name, symbol.change == "removed"
    return ListRow(key, [(f"{sign} ", style), *label], symbol, churn(symbol.added, symbol.removed))


def _file_row(file: ChangedFile) -> ListRow:
    sign, style = _CHANGES[file.status]
    label: list[Part] = [(f"{sign} ", style), *place(file.path)]
    return ListRow(file.path, label, file, [(file.status, "muted")])


def _caller_row(caller: Caller) -> ListRow:
    return code_row(caller, Location.at(caller.path, caller.line, symbol=caller.symbol), caller.certainty)


def _learning_row(learning: Learning) -> ListRow:
    return learning_row(learning)._replace(detail=())
