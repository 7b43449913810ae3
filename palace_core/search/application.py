"""Queries that only the application's links can answer: a request, and a label from the screen."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from palace_core.index.reader import Reader
from palace_core.location import as_request
from palace_core.search.records import Place
from palace_core.search.snippets import Shown
from palace_core.text import split_lines

if TYPE_CHECKING:
    from palace_core.graph.queries import Queries
    from palace_core.graph.service import Graph

_SNIPPET_LINES = 5
_LONGEST_LINE = 240
_MOST_FILES = 5  # that show a label; the rest of the answer is still worth having


class KnownLine(NamedTuple):
    path: str
    line: int
    last_line: int
    symbol: str | None
    reason: str


def known_lines(reader: Reader, text: str, graph: Callable[[], "Graph"]) -> list[KnownLine]:
    """Return a request's handler, or the lines that show a UI label. Any other text gives nothing."""
    text = text.strip()
    if request := as_request(text):
        is_file = not request[0] and re.fullmatch(r"/.*\.\w{1,5}(?::\d+)*", request[1])
        return [] if is_file else graph().ask(lambda queries: _handlers(queries, text))
    # A single word, or words in lower case, are likelier to be a name or a question.
    if text.isascii() and not (text[:1].isupper() and " " in text):
        return []
    from palace_core.graph.application.labels import keys_of_label

    keys = keys_of_label(reader, text, is_doubtful=True)
    return graph().ask(lambda queries: _showing(queries, keys)) if keys else []


def show_known(reader: Reader, known: KnownLine) -> Shown:
    lines = split_lines(reader.text(known.path) or "")[known.line - 1 :][:_SNIPPET_LINES]
    lines = [line[:_LONGEST_LINE] for line in lines] or [""]
    best = Place(known.line, known.line, known.last_line, known.symbol, lines[0].strip())
    return Shown(best, "\n".join(lines), known.line, ())


def _handlers(queries: "Queries", request: str) -> list[KnownLine]:
    from palace_core.graph.application.listing import routes_answering

    routes = routes_answering(queries.declared, request)
    # A route that takes every path says nothing about this one.
    routes = [route for route in routes if not route.pattern.startswith("/{*")]
    return [
        KnownLine(
            handler.path,
            handler.line_start,
            handler.line_end,
            handler.qualified,
            f"handles {route.method} {route.pattern}",
        )
        for route in routes[:1]
        for handler in [route.handler]
    ]


def _showing(queries: "Queries", keys: list[str]) -> list[KnownLine]:
    application, found = queries.application, dict[str, KnownLine]()
    definitions = (symbol for key in keys for symbol in application.keys.definitions_of(key))
    for link in (link for symbol in definitions for link in application.links_to(symbol)):
        if not (queries.files[link.path].is_test or application.keys.messages_at(link.path, link.line)):
            around = application.outlines.around(link.path, link.line)
            symbol, reason = around[0].qualified if around else None, f"shows the label {link.target.name}"
            found.setdefault(link.path, KnownLine(link.path, link.line, link.line, symbol, reason))
    return list(found.values())[:_MOST_FILES]
