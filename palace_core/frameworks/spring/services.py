"""Where a module's controllers are served: under its context path, and behind Spring Cloud Gateway."""

import re
from collections import defaultdict
from collections.abc import Sequence

from palace_core.frameworks.spring.annotations import JVM
from palace_core.frameworks.spring.settings import Setting, settings_in
from palace_core.syntax.application.facts import HTTP_METHODS, Mount, Pattern, Position, Route, Router, Target
from palace_core.syntax.application.patterns import braces
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.strings import HOLE
from palace_core.workspace.roles import is_test

GENERATED_INTERFACES = Target.shared("spring: interfaces generated from OpenAPI")

_CONTEXT_PATHS = r"server\.(?:servlet\.)?contextpath|spring\.webflux\.basepath|spring\.mvc\.servlet\.path"
_PATH_SETTING = r"(?i)(?:path|prefix|version)$"
_PLACEHOLDER = r"\\?\$\{([\w.-]+)(?::([^{}]*))?\}"
_REST = "/\0"  # stands for what a gateway's `/**` matches
_REWRITE_SECONDS = 0.05

Filter = tuple[str, Sequence[str]]  # a name in lower case, and its arguments


def path_pattern(path: str) -> Pattern:
    """Read a path in which `${name}` is a setting."""
    path = re.sub(_PLACEHOLDER, lambda found: f"<@{found[1]}>" if found[2] is None else found[2], path)
    pattern = braces(path)
    return pattern._replace(path=re.sub(r"<(@[\w.-]+)>", r"{\1}", pattern.path))


def _module(file: Source) -> str:
    """Return the folder of a file's Maven or Gradle module. Its tests count as a module of their own."""
    by_layout = re.match(r"(.*?/)??src/(?:main|test)/", file.path)
    module = (by_layout[1] if by_layout else file.project("pom.xml") or file.project("build.gradle*")) or ""
    return f"{module}tests" if is_test(file.path) else module


def _router(file: Source, label: str) -> Target:
    return Target.shared(f"spring {label}:{_module(file)}")


def _serve_as(file: Source, name: str) -> None:
    """Mount this module's controllers under a service name or port, so that gateways can reach them."""
    service = Target.shared(f"spring service:{name.lower()}")
    file.add(Router(service, needs_mount=True), Mount(service, _router(file, "controllers"), Pattern(), 1, 1))


def controllers_of(file: Source) -> Target:
    """Return the router that a module's controllers share."""
    controllers = _router(file, "controllers")
    file.add(Mount(_router(file, "application"), controllers, Pattern(), 1, 1))
    _serve_as(file, _module(file).rstrip("/").rpartition("/")[2])
    return controllers


@rule(paths=r"(?:^|/)(?:application|bootstrap)\.(?:ya?ml|properties)$")
def settings(file: Source) -> None:
    """Record a module as an application, with the context path, name and port from its settings file."""
    found = {".".join(keys): _default(setting.text) for keys, setting in settings_in(file).items()}
    plain = {key.lower().replace("-", ""): text for key, text in found.items()}
    prefix = "".join(plain[key] for key in sorted(plain) if re.fullmatch(_CONTEXT_PATHS, key))
    paths = [(key, text) for key, text in found.items() if text[:1] == "/" or re.search(_PATH_SETTING, key)]
    file.add(Router(_router(file, "application"), is_application=True))
    if prefix or paths:
        file.add(Router(_router(file, "controllers"), Pattern(prefix), needs_mount=True, values=(*paths,)))
    for name in filter(None, (plain.get("spring.application.name"), plain.get("server.port"))):
        _serve_as(file, name)


def _default(text: str) -> str:
    return re.sub(_PLACEHOLDER, lambda found: HOLE if found[2] is None else found[2], text)


@rule(paths=r"\.(?:ya?ml|properties)$", words=("predicates",))
def gateway(file: Source) -> None:
    routes: dict[tuple[str, ...], dict[tuple[str, ...], Setting]] = defaultdict(dict)
    for keys, setting in settings_in(file).items():
        if "gateway" in keys and "routes" in keys:
            split = keys.index("routes") + 2
            routes[keys[:split]][keys[split:]] = setting
    for route in routes.values():
        if uri := route.get(("uri",)):
            paths = [path for name, given in _steps(route, "predicates") if name == "path" for path in given]
            _forward(file, paths, _steps(route, "filters"), _default(uri.text), uri.at)


def _steps(route: dict[tuple[str, ...], Setting], kind: str) -> list[Filter]:
    """Return a route's predicates or filters, written as `Name=a, b` or with `name` and `args`."""
    words: dict[str, list[str]] = defaultdict(list)
    for keys, setting in sorted(route.items(), key=lambda item: item[0][2:3] != ("name",)):
        if keys[0:1] == (kind,) and len(keys) > 1:
            words[keys[1]] += re.split(r"\s*,\s*", setting.text.replace("=", ",", len(keys) == 2))
    return [(given[0].lower(), given[1:]) for _, given in sorted(words.items())]


@rule(languages=JVM, words=("RouteLocator",))
def gateway_in_code(file: Source) -> None:
    for route in file.code.calls("route"):
        calls = [call for body in route.arguments for call in body.inside("call")]
        calls += [call for outer in calls[:] for body in outer.arguments for call in body.inside("call")]
        steps = {
            call.name.lower(): [
                part.source if part.source.isdecimal() else part.text for part in call.arguments
            ]
            for call in sorted(calls, key=lambda call: (call.line, call.column))
        }
        for call in calls:
            file.claim(call)
        for uri in steps.get("uri", ()):
            _forward(
                file, steps.get("path", []), list(steps.items()), uri, Position(route.line, route.column)
            )


def _forward(file: Source, paths: Sequence[str], filters: Sequence[Filter], uri: str, at: Position) -> None:
    """Mount a service where a gateway's route takes requests for it."""
    host = re.match(r"[\w:]+://(?:(?:localhost|127\.0\.0\.1):)?([\w.-]+)", uri)
    for path in paths if host else ():
        outer = re.sub(r"/(?:\*\*|\{\*\w+\})$", "", path)
        inner = outer + (_REST if outer != path else "")
        for name, given in filters:
            inner = _filtered(inner, name, given)
        if host and inner.endswith(_REST) == (outer != path):
            pieces = map(re.escape, re.split(r"\{[^{}]*\}|\*", inner.removesuffix(_REST).rstrip("/")))
            forwards = r"\{[^/]*\}".join(pieces) + ("(?![^/[])" if outer != path else "/?$")
            application, service = _router(file, "application"), f"spring service:{host[1].lower()}"
            file.add(Router(application, is_application=True))
            file.add(Mount(application, Target.shared(service), braces(outer), *at, forwards=forwards))


def _filtered(path: str, name: str, given: Sequence[str]) -> str:
    """Return a path as a gateway filter rewrites it, or a `HOLE` if that cannot be worked out."""
    import regex

    first = given[0] if given else ""
    if name == "stripprefix":
        return re.sub(f"^(?:/[^/]+){{{first if first.isdecimal() and len(first) < 3 else 1}}}", "", path)
    if name == "prefixpath":
        return first.rstrip("/") + path
    if name == "rewritepath" and len(given) > 1:
        replacement = re.sub(r"\\?\$\\*\{?(\w+)\}?", r"\\g<\1>", given[1])
        try:
            return str(regex.sub(first, replacement, path, timeout=_REWRITE_SECONDS))
        except (regex.error, IndexError, TimeoutError):
            return HOLE
    return first if name == "setpath" else path


@rule(paths=r"\.ya?ml$", words=("operationId",))
def openapi_operations(file: Source) -> None:
    """If the build generates code from OpenAPI, record each operation as a route to its `operationId`."""
    if file.project("*", "(?:openapi|swagger).(?:generator|codegen)") is None:
        return
    file.add(Router(GENERATED_INTERFACES, needs_mount=True))
    for keys, (name, at) in settings_in(file).items():
        if keys[::3] == ("paths", "operationId") and keys[2].upper() in HTTP_METHODS:
            route = Route(
                keys[2].upper(), braces(keys[1]), (Target.provider(name),), GENERATED_INTERFACES, *at
            )
            file.add(route._replace(needs_handler=True))
