"""Rules for axum's routers."""

import re

from palace_core.syntax.application.facts import (
    ANY_METHOD,
    HTTP_METHODS,
    Mount,
    Pattern,
    Route,
    Router,
    Target,
)
from palace_core.syntax.application.patterns import braces, colons, pattern_of
from palace_core.syntax.application.routers import Routers
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.expression import Expression


def _notation(path: str) -> Pattern:
    """Parse an axum path, whose parameters are `:id` before version 0.8 and `{id}` since."""
    return braces(path) if "{" in path else colons(path)


class _AxumRouters(Routers):
    def created(self, call: Expression) -> Router | None:
        is_router = call.receiver is not None and bool(re.search(r"Router\b", call.receiver.source[:80]))
        is_first = is_router and call.receiver is not None and call.receiver.form != "call"
        return Router(Target.made_at(call), is_application=True) if is_first else None


@rule(languages="rust", words=("axum", "Router::"))
def routes(file: Source) -> None:
    routers = _AxumRouters(file)
    for call in file.code.calls("new|default|with_openapi|router"):
        if routers.created(call):
            routers.declare(call)
    for call in file.code.calls("route|api_route|nest|nest_service|merge|routes|fallback"):
        if call.receiver and call.arguments:
            _read_call(file, routers, call, call.receiver)


def _read_call(file: Source, routers: Routers, call: Expression, receiver: Expression) -> None:
    first, last, at = call.arguments[0], call.arguments[-1], (call.line, call.column)
    pattern = pattern_of(first, _notation) if len(call.arguments) == 2 else Pattern()
    file.claim(first if len(call.arguments) == 2 else None)
    if call.name in ("nest", "nest_service", "merge"):
        routers.mount(receiver, last, pattern, call)
    elif call.name == "fallback":
        file.add(Route(ANY_METHOD, Pattern("{*}"), handler_targets(last), routers.of(receiver), *at))
    elif call.name == "routes":  # `routes!(list, admin::create)`, whose arguments are only tokens
        for name in last.inside("name"):
            if re.match(rb"\s*[,)]", file.data[name.node.end_byte : name.node.end_byte + 80]):
                file.add(Mount(routers.of(receiver), Target.written(name), Pattern(), name.line, name.column))
    elif len(call.arguments) == 2:
        pattern = Pattern() if pattern.path == "/" else pattern
        for link in last.resolved.chain:
            method = link.name.partition("_")[0].upper()
            if link.form == "call" and link.arguments and method in (*HTTP_METHODS, ANY_METHOD):
                file.add(
                    Route(method, pattern, handler_targets(link.arguments[0]), routers.of(receiver), *at)
                )


@rule(languages="rust", words=("utoipa::path",))
def declared_handlers(file: Source) -> None:
    """Record a route for each handler with a `path` attribute, as a router for `routes!` to mount."""
    for attribute in file.code.calls("path"):
        function = attribute.decorated
        method = re.search(r"\(\s*(?:method\()?(get|post|put|patch|delete)\b", attribute.source)
        path = re.search(r'\bpath\s*=\s*"([^"]*)"', attribute.source)
        if function and method and path:
            file.claim(attribute)
            handler = definition_target(function)
            file.add(Router(handler, needs_mount=True))
            file.add(
                Route(
                    method[1].upper(), braces(path[1]), (handler,), handler, attribute.line, attribute.column
                )
            )
