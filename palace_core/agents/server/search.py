"""The reply to a search."""

import contextlib
import json
import re
import textwrap
from typing import Any

from palace_core import Hit, Learning, Place, SearchResult, describe
from palace_core.agents.server.client_session import ClientSession
from palace_core.errors import InputError
from palace_core.present.agent_text import reason_lines
from palace_core.present.search import best_line, search_notices
from palace_core.text import one_line, plural, shorten, shorten_start

_DEFAULT_LIMIT = 10
_MOST_FILES = 100
_SIZE = 3700  # characters, for up to ten files; it leaves room for a notice
_LARGEST = 20_000
_WIDTH = 160
_SNIPPETS = 5  # the hits that get several lines
_LEARNINGS = 3
_MOST_DIFF_LINES = 40
_ASKS_WHY = re.compile(r"\s*why\b", re.IGNORECASE)
_LEARNING_ID = re.compile(r"(\w+_)?[0-9a-f]{8,}[0-9a-f-]*")


def search(
    client: ClientSession,
    query: str,
    room: str | None = None,
    path: str | None = None,
    limit: int = _DEFAULT_LIMIT,
    exact: bool = False,
) -> str:
    if not query.strip():
        raise InputError("The query is empty. Give some words or a name; list_rooms gives an overview.")
    if not exact and _LEARNING_ID.fullmatch(query.strip()):
        with contextlib.suppress(InputError):  # it is some other hash, then
            return _in_full(client.palace.learnings.get(query.strip()))
    limit = min(limit, _MOST_FILES)
    result = client.palace.search(query, limit=limit, room=room or None, path=path or None, exact=exact)
    client.log("search", query, plural(len(result.hits), "hit"))

    head = [*client.progress(result.index), *_caveats(result, filtered=bool(room or path))]
    tail = [f"Warning: {shorten(warning, 200)}" for warning in result.warnings[:2]]
    if result.learnings:
        tail += ["", "Learnings:", describe(result.learnings[:_LEARNINGS], 280)]
    if len(result.learnings) > _LEARNINGS:
        tail.append("get_symbol shows more of them.")
    if not (exact or room or path) and _ASKS_WHY.match(query):
        tail += reason_lines(client.palace.reasons(query, refresh=False).reasons)
    size = min(_LARGEST, _SIZE * max(limit, _DEFAULT_LIMIT) // _DEFAULT_LIMIT)
    return "\n".join(
        [*head, *_hits(result, size - sum(len(line) + 1 for line in head + tail)), *tail]
    ).strip()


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


def _caveats(result: SearchResult, *, filtered: bool) -> list[str]:
    lines = [notice.text for notice in search_notices(result)]
    if not result.hits:
        advice = "Try it without exact." if result.exact else "Try other words, or list_rooms for a map."
        lines[0] += " Try it without room and path." if filtered else f" {advice}"
    return lines


def _hits(result: SearchResult, size: int) -> list[str]:
    """Return the hits in as much detail as fits. Detail is dropped before any hit is."""
    levels = (200, 50, 20, 10, 6, 3, 2, 1) if result.exact else range(_SNIPPETS, -1, -1)
    attempts = [(len(result.hits), level) for level in levels]
    attempts += [(count, levels[-1]) for count in range(len(result.hits) - 1, 0, -1)]
    lines: list[str] = []
    for count, level in attempts:
        lines = []
        for room, hits in result.rooms.items():
            if shown := [hit for hit in hits if hit.rank <= count]:
                lines.append(f"## {one_line(room)}")
                for hit in shown:
                    lines += _literal(hit, level) if result.exact else _ranked(hit, hit.rank <= level)
        if result.exact and any(len(hit.places) >= level for hit in result.hits[:count]):
            lines.append("Some lines were left out: narrow with path, or raise limit for a longer reply.")
        if result.more or count < len(result.hits):
            lines.append(
                f"These are the best {count} files. For more, raise limit or narrow with room or path."
            )
        if sum(len(line) + 1 for line in lines) <= size:
            break
    return lines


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
    lines = [one_line(f"{hit.path}:{hit.line}{_read_only_mark(hit)}")]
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
