"""A changed symbol as a page, with its diff."""

from contextlib import suppress

from palace_core import ChangedSymbol, Palace, Review
from palace_core.errors import NotFoundError
from palace_core.text import split_lines
from palace_tui.pages.diffs import diff_lines, with_context
from palace_tui.pages.reports import change_style
from palace_tui.styling.phrases import joined
from palace_tui.widgets.page import BLANK, Line, text_line


def symbol_page(palace: Palace, review: Review, symbol: ChangedSymbol) -> list[Line]:
    """Return what happened to a symbol, above its diff. This is slow, like `diff_lines`."""
    diff = symbol.diff
    if symbol.change not in ("added", "removed") and review.head is None:
        with suppress(NotFoundError):
            file = palace.file(symbol.path)
            last = min((same.line_end for same in file.symbols if same.qualified == symbol.name), default=0)
            diff = with_context(diff, split_lines(file.text), last)
    facts = joined(
        (symbol.name or "Outside any symbol", "bold"),
        ("new signature" if symbol.change == "signature" else symbol.change, change_style(symbol.change)),
        (f"was {symbol.moved_from}" if symbol.moved_from else "", "muted"),
    )
    body = diff_lines(diff, symbol.path) or [text_line(("Its text is the same.", "muted"))]
    return [text_line(*facts), BLANK, *body]
