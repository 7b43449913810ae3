"""Searching for a request, and what was found as rows and pages."""

import re
from collections import Counter

from textual.content import Content

from palace_core import Hit, Palace, SearchResult
from palace_core.present.learnings import is_here
from palace_core.present.search import best_line
from palace_core.text import one_line, plural, shorten
from palace_tui.state import WorkspaceState
from palace_tui.styling.phrases import VERDICTS, bar, named, place, telling_part
from palace_tui.styling.runs import Parts
from palace_tui.subjects import SearchRequest
from palace_tui.views.base import View
from palace_tui.widgets.page import Line, text_line
from palace_tui.widgets.rows import ListRow, group_row

MORE = "more"
_BEST = 3  # hits


def search(palace: Palace, request: SearchRequest, limit: int, *, meaning: bool = False) -> SearchResult:
    terms, regex = request.terms, request.mode == "regex"
    return palace.search(
        terms.words,
        limit=limit,
        room=terms.room,
        path=terms.path,
        lang=terms.lang,
        tests=terms.tests,
        exact=request.mode == "exact",
        regex=regex,
        ignore_case=regex and not re.search(r"(?<!\\)[A-Z]", terms.words),
        meaning=meaning,
        refresh=False,
    )


def hit_rows(result: SearchResult, state: WorkspaceState, *, by_room: bool) -> list[ListRow]:
    """Return the hits as rows: grouped by room if `by_room`, and otherwise in rank order."""
    signs = {
        anchor.path: VERDICTS[anchor.verdict]
        for learning in sorted(state.learnings, key=lambda learning: learning.verdict != "fresh")
        if not learning.retired and is_here(learning)
        for anchor in learning.anchors
    }
    names = [room.name for room in state.rooms]

    def row(hit: Hit) -> ListRow:
        room = None if by_room else telling_part(hit.room, names, 14)
        return _hit_row(hit, result.exact, signs.get(hit.path), room)

    if by_room:
        rows = [group_row(f"room {room}", room, list(map(row, hits))) for room, hits in result.rooms.items()]
    else:
        rows = list(map(row, result.hits))
    return [*rows, ListRow(MORE, [("… more hits", "muted")], MORE)] if result.more else rows


def room_rows(result: SearchResult | None, state: WorkspaceState, chosen: str | None) -> list[ListRow]:
    """Return a row for each room, those with hits first. Before a query, the counts are of files."""
    if result is None:
        counts = {room.name: room.files for room in state.rooms}
    else:
        counts = Counter(hit.room for hit in result.hits)
    names = dict.fromkeys([*counts, *(room.name for room in state.rooms), *([chosen] if chosen else [])])

    def row(name: str | None, count: int) -> ListRow:
        label = (name or "All rooms", "" if count or name in (None, chosen) else "faint")
        return ListRow(name, [label], name, [(f"{count:,}" if count else "", "muted")])

    return [row(None, sum(counts.values())), *(row(name, counts.get(name, 0)) for name in names)]


def summary(result: SearchResult) -> Content:
    """Return how much was found, after any reason to doubt it."""
    hits = f"{len(result.hits)}+ hits" if result.more else plural(len(result.hits), "hit")
    if result.total and result.more:
        hits = f"{len(result.hits)} of {result.total:,} files"
    found = f"{hits} in {plural(len(result.rooms), 'room')}" if result.hits else "no hits"
    near = dict(reversed(result.suggestions))
    missing = ", ".join(f"{word} ({near[word]}?)" if word in near else word for word in result.unmatched)
    doubt = f"not found: {shorten(missing, 40)}" if missing else "weak match" if result.weak else ""
    warning = f"{one_line(doubt)} · " if doubt and result.hits else ""
    return Content.assemble((warning, "$warning"), found, "" if result.index.complete else " so far")


def corrected(query: str, result: SearchResult) -> str:
    """Return a query with near spellings in the place of the words that its result did not find."""
    near = dict(reversed(result.suggestions))
    return " ".join(near.get(word, near.get(word.lower(), word)) for word in query.split())


def score_lines(hit: Hit) -> list[Line]:
    """Return each term of a hit's score, the largest first."""
    signals = sorted(
        (signal for signal in hit.signals if abs(signal.points) >= 0.005), key=lambda signal: -signal.points
    )
    largest = max((abs(signal.points) for signal in signals), default=1)
    lines = []
    for signal in signals:
        style = "good" if signal.points > 0 else "bad"
        gutter = [(f"{signal.points:+6.2f} ", style), *bar(abs(signal.points) / largest, 6, style), " "]
        lines.append(text_line(signal.reason, gutter=gutter))
    return lines or [text_line(("Exact matches are not scored.", "muted"))]


def _hit_row(hit: Hit, exact: bool, sign: tuple[str, str] | None, room: str | None) -> ListRow:
    text = best_line(hit).strip()[:200]
    detail = named(hit.symbol) if hit.symbol and not exact else [(text, "muted")]
    marks = [
        sign,
        ("★", "warn") if hit.entry_point else None,
        (room, "room") if room else None,
    ]
    aside = [part for mark in marks if mark for part in (" ", mark)][1:]
    rank = f"{hit.rank:>2} " if room else "", "accent" if hit.rank <= _BEST else "faint"
    return ListRow(hit.path, [rank, *place(hit.path, hit.line)], hit, aside, [" ", *detail])


def nothing_found(view: View, result: SearchResult, request: SearchRequest) -> list[Parts]:
    terms = request.terms
    is_filtered = terms.path or terms.lang or not terms.tests
    where = "the files that pass these filters" if is_filtered else terms.room or "this repository"
    lines: list[Parts] = [[(f"Nothing in {where} matches “{result.query}”.", "bold")], []]
    lines += [[(warning, "muted")] for warning in result.warnings]
    if not result.index.complete:
        lines.append([("Indexing is still under way, and hits will appear as it goes.", "muted")])
    if result.suggestions:
        lines.append([*view.press("open", "to search for "), (corrected(result.query, result), "mark"), "."])
    if request.room:
        lines.append(view.press("scope", "to search in all rooms."))
    other_mode = f"to look for {'its words' if result.exact else 'the exact text'}."
    return [*lines, view.press("regex" if result.regex else "exact", other_mode)]
