"""What a search found, as rows and pages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.content import Content

from palace_core.text import one_line, plural, shorten, split_lines
from palace_tui.phrases import VERDICTS, bar, named, place
from palace_tui.runs import Part
from palace_tui.spots import Spot
from palace_tui.widgets.page import Line, say
from palace_tui.widgets.rows import Row

if TYPE_CHECKING:
    from palace_core import Hit, SearchResult, SymbolReport, Use
    from palace_tui.standing import Standing

MORE = "more"


def group(key: str, name: str, rows: Sequence[Row], style: str = "room", *, open: bool = True) -> Row:
    count = [(f"{len(rows):,}", "muted")]
    return Row(key, [(name, style)], aside=count, children=lambda: rows, open=open, heading=True)


def hit_rows(result: SearchResult, standing: Standing) -> list[Row]:
    signs = {
        anchor.path: VERDICTS[anchor.verdict]
        for learning in sorted(standing.learnings, key=lambda one: one.verdict != "fresh")
        if not learning.retired and learning.origin in ("local", "shared")
        for anchor in learning.anchors
    }
    rows = [
        group(f"room {room}", room, [_hit_row(hit, result.exact, signs.get(hit.path)) for hit in hits])
        for room, hits in result.rooms.items()
    ]
    return [*rows, Row(MORE, [("… more hits", "muted")], MORE)] if result.more else rows


def room_rows(result: SearchResult | None, standing: Standing, chosen: str | None) -> list[Row]:
    """The rooms with hits first. Before there is a query, the counts are of files."""
    if result is None:
        counts = {room.name: room.files for room in standing.rooms}
    else:
        counts = Counter(hit.room for hit in result.hits)
    names = dict.fromkeys([*counts, *(room.name for room in standing.rooms), *([chosen] if chosen else [])])

    def row(name: str | None, count: int) -> Row:
        label = (name or "All rooms", "" if count or name in (None, chosen) else "faint")
        return Row(name, [label], name, [(f"{count:,}" if count else "", "muted")])

    return [row(None, sum(counts.values())), *(row(name, counts.get(name, 0)) for name in names)]


def use_rows(report: SymbolReport) -> list[Row]:
    def row(use: Use) -> Row:
        spot = Spot(use.path, use.line, use.symbol)
        return Row(spot, place(use.path, use.line), spot, detail=[(use.text[:200], "muted")])

    definitions = [
        Row(spot, place(spot.path, spot.line), spot, detail=[(symbol.signature[:200], "muted")])
        for symbol in (one.symbol for one in report.definitions)
        for spot in [Spot(symbol.path, symbol.line_start, symbol.qualified)]
    ]
    parts = {
        "Defined": definitions,
        "Used": list(map(row, report.uses)),
        "Tested": list(map(row, report.test_uses)),
    }
    return [group(name, name, rows) for name, rows in parts.items() if rows]


def summary(result: SearchResult) -> Content:
    """How much was found, after any reason to doubt it."""
    hits = f"{len(result.hits)}+ hits" if result.more else plural(len(result.hits), "hit")
    found = f"{hits} in {plural(len(result.rooms), 'room')}" if result.hits else "no hits"
    near = dict(reversed(result.suggestions))
    missing = ", ".join(f"{word} ({near[word]}?)" if word in near else word for word in result.unmatched)
    doubt = f"not found: {shorten(missing, 40)}" if missing else "weak match" * result.weak
    warning = f"{one_line(doubt)} · " if doubt and result.hits else ""
    return Content.assemble((warning, "$warning"), found, "" if result.index.complete else " so far")


def corrected(result: SearchResult) -> str:
    """The query with near spellings in the place of its unknown words."""
    near = dict(reversed(result.suggestions))
    return " ".join(near.get(word, near.get(word.lower(), word)) for word in result.query.split())


def reasons(hit: Hit) -> list[Line]:
    """Each term of a hit's score, the largest first."""
    signals = sorted((one for one in hit.signals if abs(one.points) >= 0.005), key=lambda one: -one.points)
    largest = max((abs(signal.points) for signal in signals), default=1)
    lines = []
    for signal in signals:
        style = "good" if signal.points > 0 else "bad"
        gutter = [(f"{signal.points:+6.2f} ", style), *bar(abs(signal.points) / largest, 6, style), " "]
        lines.append(say(signal.reason, gutter=gutter))
    return lines or [say(("Exact matches are not scored.", "muted"))]


def _hit_row(hit: Hit, exact: bool, sign: tuple[str, str] | None) -> Row:
    lines = split_lines(hit.snippet)[hit.line - hit.snippet_line :]
    text = lines[0].strip()[:200] if lines else ""
    detail = named(hit.symbol) if hit.symbol and not exact else [(text, "muted")]
    aside: list[Part] = [*([sign] if sign else []), *([("★", "warn")] if hit.entry_point else [])]
    return Row(
        hit.path, place(hit.path, hit.line), hit, aside[:1] + [" "] * (len(aside) - 1) + aside[1:], detail
    )
