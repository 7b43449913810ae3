"""The list of routes, and the routes that a request given by a person reaches."""

import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote

from palace_core.errors import NotFoundError
from palace_core.graph.application.links import Application
from palace_core.graph.application.records import RouteHandler, RouteReport, RouteSummary
from palace_core.graph.application.route_table import MOST_ROUTES, RouteTable, WholeRoute
from palace_core.graph.application.urls import as_pattern, parse_url, variants_of, words_of
from palace_core.graph.records import LIKELY, RESOLVED
from palace_core.location import as_request
from palace_core.syntax.application.facts import ANY_METHOD, HTTP_METHODS
from palace_core.text import shorten
from palace_core.workspace.roles import is_test

_MOST_OFFERED = 4
_MOST_COMPARED = 200
_ESCAPED = r"(?i)(?:%(?!2[35f]|3f)[0-9a-f]{2})+"  # but for `#`, `%`, `/` and `?`, which would split the URL


def route_report(application: Application, words: Sequence[str]) -> RouteReport:
    """List the routes that have all of some words in their method, pattern, handler or file.

    The routes of tests are left out, unless they are all that there is.
    """
    everything = application.table.routes
    routes = [route for route in everything if all(_has_word(route, word) for word in words)]
    routes = routes or routes_answering(application, " ".join(words))
    routes = [route for route in routes if not route.is_test] or routes
    senders: dict[WholeRoute, set[tuple[str, int]]] = defaultdict(set)
    for found in application.store.requests() if routes else ():
        for route in application.reached_by(found)[0]:
            senders[route].add((found.path, found.fact.line))
    for route in routes:
        senders[route].update((link.path, link.line) for link in application.calls_of(route))
    summaries = (_summary(route, senders[route]) for route in sorted(routes, key=_listing_order))
    cut = (
        [f"Only the first {MOST_ROUTES:,} routes were put together."]
        if len(everything) >= MOST_ROUTES
        else []
    )
    return RouteReport(tuple(dict.fromkeys(summaries)), tuple(cut))


def routes_answering(application: Application, text: str) -> list[WholeRoute]:
    """Return the routes that would run for a request, the likeliest first; none if the text is no request."""
    if (request := as_request(text)) is None:
        return []
    (method, url), table = request, application.table
    if not any("%" in route.pattern for route in table.routes):  # some frameworks match the escaped path
        url = re.sub(_ESCAPED, lambda escaped: unquote(escaped[0]), url)
    spelt = _routes_spelt(table, method, url)
    others = [
        route
        for route in table.answering(method, parse_url(url))
        if not any(_is_rival(route, chosen) for chosen in spelt)
    ]
    return spelt + others


def no_route_error(application: Application, text: str) -> NotFoundError:
    """Return the error for a request that nothing answers, which offers the nearest routes."""
    from difflib import SequenceMatcher

    _, url = as_request(text) or ("", text)
    table, parsed = application.table, parse_url(url)
    if not table.routes:
        return NotFoundError(
            f"No route matches {shorten(text, 100)}: no routes were found in this repository."
        )
    path, words = "/" + "/".join(parsed.segments), parsed.words
    nearest = table.answering("", parsed)  # the same path, by another method
    if not nearest:
        routes = [route for route in table.routes if not route.is_test] or table.routes
        routes = sorted(routes, key=lambda route: -len(words.intersection(words_of(route.pattern))))

        def likeness(route: WholeRoute) -> float:
            shared = len(words.intersection(words_of(route.pattern))) / max(len(words), 1)
            return shared + SequenceMatcher(None, path[:200], route.pattern[:200]).ratio()

        nearest = sorted(routes[:_MOST_COMPARED], key=likeness, reverse=True)
    offered = list(dict.fromkeys(f"{route.method} {route.pattern}" for route in nearest))[:_MOST_OFFERED]
    return NotFoundError(f"No route matches {shorten(text, 100)}. The nearest are: {', '.join(offered)}")


def _routes_spelt(table: RouteTable, method: str, text: str) -> list[WholeRoute]:
    """Return the routes whose pattern equals the text, including the names of its parameters."""
    for pattern in (text, as_pattern(text)):
        if "{" in pattern or "[" in pattern:
            routes = [route for route in table.routes if route.pattern == pattern and not route.is_test]
            if routes:
                required = "/" + "/".join(variants_of(pattern)[0])
                return RouteTable(routes).answering(method, parse_url(f"{required}?{text.partition('?')[2]}"))
    return []


def _is_rival(route: WholeRoute, chosen: WholeRoute) -> bool:
    """Whether two routes compete for the same requests."""
    is_same_kind = (route.application, route.is_page) == (chosen.application, chosen.is_page)
    return is_same_kind and (route.method == chosen.method or ANY_METHOD in (route.method, chosen.method))


def _has_word(route: WholeRoute, word: str) -> bool:
    if word in HTTP_METHODS:
        return route.method in (word, ANY_METHOD)
    handler = route.handler
    return word.casefold() in f"{route.method} {route.pattern} {handler.qualified} {handler.path}".casefold()


def _listing_order(route: WholeRoute) -> tuple[bool, str, int, str, int]:
    method = HTTP_METHODS.index(route.method) if route.method in HTTP_METHODS else len(HTTP_METHODS)
    return route.is_procedure, route.pattern, method, route.path, route.line


def _summary(route: WholeRoute, senders: set[tuple[str, int]]) -> RouteSummary:
    handler, tests = route.handler, sum(is_test(path) for path, _ in senders)
    return RouteSummary(
        method=route.method,
        pattern=route.pattern,
        handler=RouteHandler(handler.path, handler.line_start, handler.qualified),
        senders=len(senders) - tests,
        tests=tests,
        path=route.path,
        line=route.line,
        framework=route.rule.partition(".")[0],
        is_page=route.is_page,
        certainty=RESOLVED if route.is_whole else LIKELY,
    )
