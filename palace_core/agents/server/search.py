"""The reply to a search."""

import contextlib
import json
import re
import textwrap
from typing import Any

from palace_core import Hit, Learning, Place, SearchResult, describe
from palace_core.agents.server.client_session import ClientSession
from palace_core.errors import InputError
from palace_core.present.agent_text import fitting, reason_lines
from palace_core.present.search import best_line, search_notices
from palace_core.text import one_line, plural, shorten, shorten_start

_DEFAULT_LIMIT = 10
_MOST_FILES = 100
_SIZE = 3700  # characters, for up to ten files; it leaves room for a notice
_LARGEST = 20_000
_FOR_THE_TOTAL = 120
_WIDTH = 160
_SNIPPETS = 3  # the hits that get several lines
_LEARNINGS = 3
_MOST_DIFF_LINES = 40
_ASKS_WHY = re.compile(r"\s*why\b", re.IGNORECASE)
_LEARNING_ID = re.compile(r"(\w+_)?[0-9a-f]{8,}[0-9a-f-]*")


def search(
    client: ClientSession,
    query: str,
    room: str | None = None,
    path: str | None = None,
    lang: str | None = None,
    limit: int | None = None,
    exact: bool = False,
    regex: bool = False,
) -> str:
    if not query.strip():
        raise InputError("The query is empty. Give some words or a name; list_rooms gives an overview.")
    exact = exact or regex
    if not exact and _LEARNING_ID.fullmatch(query.strip()):
        with contextlib.suppress(InputError):  # it is some other hash, then
            return _in_full(client.palace.learnings.get(query.strip()))
    most = min(limit or (_MOST_FILES if exact else _DEFAULT_LIMIT), _MOST_FILES)
    result = client.palace.search(
        query, limit=most, room=room or None, path=path or None, lang=lang or None, exact=exact, regex=regex
    )
    client.log("search", query, plural(len(result.hits), "hit"))

    filters = [name for name, value in (("room", room), ("path", path), ("lang", lang)) if value]
    head = [*client.progress(result.index), *_caveats(result, filters)]
    tail = [f"Warning: {shorten(warning, 200)}" for warning in result.warnings[:2]]
    if result.learnings:
        tail += ["", "Learnings:", describe(result.learnings[:_LEARNINGS], 280)]
    if len(result.learnings) > _LEARNINGS:
        tail.append("get_symbol shows more of them.")
    if not (exact or filters) and _ASKS_WHY.match(query):
        tail += reason_lines(client.palace.reasons(query, refresh=False).reasons)
    size = min(_LARGEST, _SIZE * max(limit or 0, _DEFAULT_LIMIT) // _DEFAULT_LIMIT)
    left = size - sum(len(line) + 1 for line in head + tail)
    hits = _literal_hits(result, left) if result.exact else _ranked_hits(result, left)
    return "\n".join([*head, *hits, *tail]).strip()


def search_as_json(client: ClientSession, query: str, **options: Any) -> str:
    """Return a search as JSON, for the sidebar of our VS Code extension."""
    result = client.palace.search(query, **options)

    def match(hit: Hit) -> dict[str, object]:
        return {
            "filePath": hit.path,
            "lineNumber": hit.line,
            "symbol": hit.symbol,
            "snippet": hit.snippet,
            "score": hit.score,
        }

    return json.dumps(
        {
            "rooms": [
                {"name": name, "matches": list(map(match, hits))} for name, hits in result.rooms.items()
            ],
            "index": {"complete": result.index.complete, "pending": result.index.pending},
        }
    )


def _in_full(learning: Learning) -> str:
    """Return a learning's whole text, and how its code has changed."""
    lines = [describe([learning], len(learning.content))]
    for anchor in learning.anchors:
        if diff := anchor.diff.splitlines():
            lines += [f"{anchor.label} since it was confirmed:", *diff[:_MOST_DIFF_LINES]]
            if len(diff) > _MOST_DIFF_LINES:
                lines.append("… get_symbol shows today's code.")
    return "\n".join(lines)


def _caveats(result: SearchResult, filters: list[str]) -> list[str]:
    lines = [notice.text for notice in search_notices(result)]
    if not result.hits:
        dropped = " and ".join(filters) or ("regex" if result.regex else "exact" if result.exact else "")
        lines[0] += f" Try it without {dropped}." if dropped else " Try other words, or list_rooms for a map."
    return lines


def _ranked_hits(result: SearchResult, size: int) -> list[str]:
    """Return the hits by room, in as much detail as fits. Detail is dropped before any hit is."""
    attempts = [(len(result.hits), detailed) for detailed in range(_SNIPPETS, -1, -1)]
    attempts += [(count, 0) for count in range(len(result.hits) - 1, 0, -1)]
    lines: list[str] = []
    for count, detailed in attempts:
        lines = []
        for room, hits in result.rooms.items():
            if shown := [hit for hit in hits if hit.rank <= count]:
                lines.append(f"## {one_line(room)}")
                lines += [line for hit in shown for line in _ranked(hit, hit.rank <= detailed)]
        if result.more or count < len(result.hits):
            lines.append("For more, raise limit or narrow with path.")
        if sum(len(line) + 1 for line in lines) <= size:
            break
    return lines


def _literal_hits(result: SearchResult, size: int) -> list[str]:
    """Return the total, then the matching lines. If they do not all fit, each file gets fewer of them."""
    counts = [1 + len(hit.places) for hit in result.hits]
    if not counts:
        return []
    for most in (max(counts), 20, 10, 6, 3, 2, 1, 0):
        blocks = fitting(("\n".join(_literal(hit, most)) for hit in result.hits), size - _FOR_THE_TOTAL)
        if len(blocks) == len(counts) and len(blocks[0]) <= size:
            break
    files = result.total or len(counts)
    total = (
        f"{'Over ' if files > len(counts) else ''}{plural(sum(counts), 'line')} in {plural(files, 'file')}."
    )
    if len(blocks) < files or most < max(counts):
        total += " Not all are shown: narrow with path, or raise limit for a longer reply."
    return [total, *blocks]


def _ranked(hit: Hit, detailed: bool) -> list[str]:
    symbol = f" {shorten_start(hit.symbol, 80)}" if hit.symbol else ""
    title = one_line(f"{hit.rank}. {hit.path}:{hit.line}{symbol}{_read_only_mark(hit)}")
    if not detailed:
        return [title, f"   {shorten(best_line(hit), 110)}"]
    snippet = textwrap.dedent(hit.snippet.expandtabs(4)).split("\n")
    lines = [title, *(f"   {_clipped(line)}" for line in snippet if line.strip())]
    if others := list(map(_place, hit.places)):
        lines.append(f"   also: {', '.join(others)}")
    return lines


def _place(place: Place) -> str:
    """Return a match's symbol or, outside any symbol, the start of its line."""
    if place.symbol:
        return f"{shorten_start(place.symbol, 60)}:{place.line}"
    return f"{place.line} `{shorten(place.text.strip(), 40)}`"


def _literal(hit: Hit, most: int) -> list[str]:
    found = [(hit.line, hit.symbol, best_line(hit)), *((at.line, at.symbol, at.text) for at in hit.places)]
    title = one_line(f"{hit.path}:{hit.line}{_read_only_mark(hit)}")
    if not most:
        return [f"{title} and {len(hit.places)} more" if hit.places else title]
    lines = [title]
    previous = None
    for line, symbol, text in found[:most]:
        inside = f" ({shorten_start(symbol, 60)})" if symbol and symbol != previous else ""
        lines.append(f"  {line}{inside}: {text.strip()}")
        previous = symbol
    if len(found) > most:
        lines.append(f"  … {len(found) - most} more")
    return lines


def _read_only_mark(hit: Hit) -> str:
    return " (read-only)" if hit.read_only else ""


def _clipped(line: str) -> str:
    return line if len(line) <= _WIDTH else line[: _WIDTH - 1] + "…"
