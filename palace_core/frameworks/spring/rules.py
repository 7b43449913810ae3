"""Rules for Spring's routes and clients."""

import re

from palace_core.frameworks.spring.annotations import JVM, values_of
from palace_core.frameworks.spring.persistence import entities, repositories
from palace_core.frameworks.spring.services import (
    GENERATED_INTERFACES,
    controllers_of,
    gateway,
    gateway_in_code,
    openapi_operations,
    path_pattern,
    settings,
)
from palace_core.frameworks.spring.views import other_views, read_views, thymeleaf, view_controllers
from palace_core.syntax.application.facts import (
    ANY_METHOD,
    HTTP_METHODS,
    Mount,
    Pattern,
    Route,
    Router,
    Target,
)
from palace_core.syntax.application.patterns import joined, pattern_of
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.classes import classes_in, methods_of, type_name
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, text_of

__all__ = [
    "entities",
    "gateway",
    "gateway_in_code",
    "openapi_operations",
    "other_views",
    "repositories",
    "settings",
    "thymeleaf",
    "view_controllers",
]

_MAPPING = r"(Get|Post|Put|Patch|Delete|Request|Http)(?:Mapping|Exchange)"


@rule(languages=JVM, words=("Mapping", "Controller", "Exchange"))
def controllers(file: Source) -> None:
    if not re.search(rf"@(?:{_MAPPING}|\w*Controller)\b", file.text):
        return
    for owner in classes_in(file.code.root):
        mapping = next(iter(_mappings(owner)), None)
        prefixes = _paths(file, mapping) if mapping else [Pattern()]
        router, bases = definition_target(owner), [Target.written(base) for base in owner.parts]
        if any(base.name.endswith(("Api", "ApiDelegate")) for base in owner.parts):
            bases.append(GENERATED_INTERFACES)
        file.add(
            Router(router, prefixes[0], needs_mount=True, other_prefixes=(*prefixes[1:],), bases=(*bases,))
        )
        # An application may define an annotation of its own that stands for `@RestController`.
        if any(found.name.endswith("Controller") for found in owner.decorators):
            file.add(Mount(controllers_of(file), router, Pattern(), owner.line, owner.column))
        for method in methods_of(owner):
            for own in _mappings(method):
                _read_mapping(file, owner, method, own, prefixes[0])
            read_views(file, owner, method, is_handler=bool(_mappings(method)))


def _read_mapping(
    file: Source, owner: Expression, method: Expression, mapping: Expression, prefix: Pattern
) -> None:
    """Record a mapping annotation as a route, as a Feign client's request, or for `@GetExchange` as both."""
    verb = re.sub(_MAPPING, r"\1", mapping.name).upper()
    given = [found.name.upper() for found in values_of(mapping, "method", by_position=False)]
    feign = owner.decorator("FeignClient", "ReactiveFeignClient")
    for name in [verb] if verb in HTTP_METHODS else given or [ANY_METHOD]:
        for path in _paths(file, mapping):
            if feign:
                file.claim(feign.option("path"))
                url = joined(Pattern(text_of(feign.option("path"))), prefix, path).path
                host = re.match(r"https?://[\w.-]+", text_of(feign.option("url")))
                file.sends(name.replace(ANY_METHOD, "GET"), (host[0] if host else "") + url, mapping)
                continue
            handlers, router = (definition_target(method),), definition_target(owner)
            file.add(Route(name, path, handlers, router, mapping.line, mapping.column))
            if mapping.name.endswith("Exchange") and not owner.decorator("Controller", "RestController"):
                file.sends(name.replace(ANY_METHOD, ""), joined(prefix, path).path, mapping)


def _mappings(definition: Expression) -> list[Expression]:
    return [found for found in definition.decorators if re.fullmatch(_MAPPING, found.name)]


def _paths(file: Source, mapping: Expression) -> list[Pattern]:
    paths = values_of(mapping, "value", "path", "url")
    for path in paths:
        file.claim(path)
    return [pattern_of(path, path_pattern) for path in paths] or [Pattern()]


@rule(languages=JVM, words=("RouterFunction", "function.server", "servlet.function"))
def functional_routes(file: Source) -> None:
    """Record routes such as `GET("/pets", handler)` or `route(GET("/pets"), handler)`, with prefixes."""
    for call in file.code.calls("|".join(HTTP_METHODS)):
        registering = call
        if not call.arguments or call.arguments[-1].form not in ("function", "member"):
            outer = (found for found in call.around("call") if found.name in ("route", "andRoute", "invoke"))
            registering = next(outer, call)
        path = call.argument(0) if len(call.arguments) > (registering is call) else None
        path = None if path and path.form == "call" else path
        file.claim(path)
        prefixes = [_nested_prefix(file, outer, call) for outer in call.around("call")]
        pattern = joined(*reversed(prefixes), pattern_of(path, path_pattern))
        handler = registering.argument(-1)
        handlers = handler_targets(handler)
        if handler and (owner := type_name(handler.receiver)):  # Kotlin's `pets::list` reads like a type's
            handlers += (Target.named(f"{owner}.{handler.name}"),)
        file.add(Route(call.name, pattern, handlers, controllers_of(file), call.line, call.column))


def _nested_prefix(file: Source, outer: Expression, route: Expression) -> Pattern:
    if outer.name not in ("path", "nest", "andNest") or not any(a.contains(route) for a in outer.arguments):
        return Pattern()
    given = outer.arguments[0] if len(outer.arguments) > 1 else outer.receiver  # Kotlin's `"/pets".nest { }`
    parts = [given, *given.inside("call", "text")] if given else []
    path = next((part for part in parts if part.text.lstrip(HOLE).startswith("/")), None)
    file.claim(path)
    return pattern_of(path or (given if outer.name == "path" else None), path_pattern)


@rule(languages=JVM, words=(".uri(", ".uri {", "multipart("), is_deferred=True)
def client_requests(file: Source) -> None:
    """Record the requests of Spring's clients that use `uri(…)`, a URI builder or `multipart(…)`."""
    for call in file.code.calls("uri|multipart"):
        url = call.argument(0)
        named = [link.argument(0) if link.name == "method" else link for link in call.chain]
        verbs = [link.name.upper() for link in named if link and link.name.upper() in HTTP_METHODS]
        if url and call.name == "multipart" and url.text.startswith("/"):
            file.sends("POST", url, url)
        elif url and verbs and url.form != "function":
            file.sends(verbs[-1], url, url)
        elif url and verbs:
            steps = [step for step in url.inside("call") if step.name in ("path", "pathSegment")]
            pieces = [piece for step in reversed(steps) for piece in step.arguments]
            for piece in pieces:
                file.claim(piece)
            file.sends(verbs[-1], joined(*(Pattern(piece.text) for piece in pieces)).path, call)
