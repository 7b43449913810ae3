"""What is said beside a search's hits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from palace_core.present.parts import Span, first_few, quote, words
from palace_core.text import plural, shorten

if TYPE_CHECKING:
    from palace_core.search.records import Hit, SearchResult

_MOST_UNMATCHED = 8


def search_notices(result: SearchResult) -> list[Span]:
    """Return a sentence for each reason to doubt the hits. A front end adds advice on its own options."""
    notices = []
    if not result.hits:
        notices.append(words("Nothing matched.", "plain"))
    elif result.weak:
        notices.append(words("Weak answer: no file has the query's distinctive words together.", "warn"))
    if result.unmatched and result.index.complete:
        unmatched = shorten(first_few(result.unmatched, _MOST_UNMATCHED), 200)
        notices.append(quote(f"Found nowhere: {unmatched}", "warn"))
        for typed, near in result.suggestions[:_MOST_UNMATCHED]:
            notices.append(quote(f"Did you mean {near} for {typed}?", "plain"))
    return notices


def hit_count(result: SearchResult) -> str:
    """Return a count of the hits in words, such as `10 files in 3 rooms, of 52 files that match`."""
    shown = f"{plural(len(result.hits), 'file')} in {plural(len(result.rooms), 'room')}"
    return f"{shown}, of {plural(result.total, 'file')} that match" if result.more and result.total else shown


def best_line(hit: Hit) -> str:
    return hit.snippet.split("\n")[hit.line - hit.snippet_line]
