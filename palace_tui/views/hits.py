"""What a search found, as rows and pages."""

from collections import Counter
from collections.abc import Sequence

from textual.content import Content

from palace_core import Hit, SearchResult, SymbolReport
from palace_core.location import Location
from palace_core.present.code import symbol_report
from palace_core.present.search import best_line
from palace_core.record import replace
from palace_core.text import one_line, plural, shorten
from palace_tui.pages.reports import report_rows
from palace_tui.state import WorkspaceState
from palace_tui.styling.phrases import VERDICTS, bar, named, place
from palace_tui.widgets.page import Line, text_line
from palace_tui.widgets.rows import ListRow, group_row

MORE = "more"
_BEST = 3  # hits


def hit_rows(result: SearchResult, state: WorkspaceState, *, flat: bool, headings: bool) -> list[ListRow]:
    """Return the hits by rank if `flat`, or else by room. Without `headings`, each row names its room.

    The best few stand apart, above the rooms, if grouping would put other hits among them.
    """
    signs = {
        anchor.path: VERDICTS[anchor.verdict]
        for learning in sorted(state.learnings, key=lambda learning: learning.verdict != "fresh")
        if not learning.retired and learning.origin in ("local", "shared")
        for anchor in learning.anchors
    }

    def listed(hits: Sequence[Hit], *, roomed: bool) -> list[ListRow]:
        return [_hit_row(hit, result.exact, signs.get(hit.path), roomed=roomed) for hit in hits]

    grouped = [hit for hits in result.rooms.values() for hit in hits]
    best = result.hits[:_BEST] if grouped[:_BEST] != list(result.hits[:_BEST]) else ()
    rooms = replace(result, hits=result.hits[len(best) :]).rooms
    if flat:
        rows = listed(result.hits, roomed=True)
    elif headings:
        rows = [group_row("best", "Best", listed(best, roomed=True), "accent")] if best else []
        rows += [group_row(f"room {room}", room, listed(hits, roomed=False)) for room, hits in rooms.items()]
    else:
        rows = listed([*best, *(hit for hits in rooms.values() for hit in hits)], roomed=True)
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


def corrected(result: SearchResult) -> str:
    """Return the query with near spellings in the place of its unknown words."""
    near = dict(reversed(result.suggestions))
    return " ".join(near.get(word, near.get(word.lower(), word)) for word in result.query.split())


def reasons(hit: Hit) -> list[Line]:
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


def _hit_row(hit: Hit, exact: bool, sign: tuple[str, str] | None, *, roomed: bool) -> ListRow:
    text = best_line(hit).strip()[:200]
    detail = named(hit.symbol) if hit.symbol and not exact else [(text, "muted")]
    marks = [
        sign,
        ("★", "warn") if hit.entry_point else None,
        (shorten(hit.room, 14), "room") if roomed else None,
    ]
    aside = [part for mark in marks if mark for part in (" ", mark)][1:]
    rank = f"{hit.rank:>2} ", "accent" if hit.rank <= _BEST else "faint"
    return ListRow(hit.path, [rank, *place(hit.path, hit.line)], hit, aside, [" ", *detail])
