"""Rules for the routes of Go's routers, which differ mostly in the names of their methods."""

import re

from palace_core.syntax.application.facts import (
    ANY_METHOD,
    HTTP_METHODS,
    Matching,
    Pattern,
    Route,
    Router,
    Target,
)
from palace_core.syntax.application.patterns import braces, colons, joined, pattern_of
from palace_core.syntax.application.routers import Routers
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, handler_targets
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, text_of

_CREATING = "NewServeMux|NewRouter|NewMux|New|Default"
_PACKAGES = ("gin", "echo", "fiber", "httprouter")  # whose `New` makes a router
_GROUPING = "Group|Route|PathPrefix"
_VERBS = "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Get|Post|Put|Patch|Delete|Head|Options"
_ANY_VERB = "Any|All|Handle|HandleFunc|Handler|HandlerFunc|Method|MethodFunc|Add|Match"
_ROUTER_PARAMETER = (
    r"(\w+) \*?(?:http\.ServeMux|\w+\.(?:Router|Mux|Echo|Group|Engine|RouterGroup|IRouter|IRoutes|App))\b"
)
_IMPORTS = ('"net/http"', "/chi", "gin-gonic", "labstack/echo", "gorilla/mux", "gofiber", "httprouter")


def _notation(path: str) -> Pattern:
    """Parse a Go route's path, dropping any method and host that net/http allows before it."""
    path = re.sub(r"^[A-Z]+ +[^/\ufffc]*", "", path)
    return braces(path) if "{" in path else colons(path)


class _GoRouters(Routers):
    def created(self, call: Expression) -> Router | None:
        package = call.receiver.name if call.receiver and call.receiver.form == "name" else ""
        is_new = call.name in ("New", "Default") and package in _PACKAGES
        is_named = call.name == "NewServeMux" or (
            call.name in ("NewRouter", "NewMux") and package in ("chi", "mux")
        )
        return Router(Target.made_at(call), is_application=True) if is_new or is_named else None

    def grouped(self, call: Expression) -> Pattern | None:
        first = call.argument(0)
        if call.name not in _GROUPING.split("|") or first is None:
            return None
        self.file.claim(first if first.form != "function" else None)
        return Pattern() if first.form == "function" else pattern_of(first, _notation)


@rule(languages="go", words=_IMPORTS)
def routes(file: Source) -> None:
    routers = _GoRouters(file)
    variables = {name for name, _, _ in file.find(_ROUTER_PARAMETER)}
    for call in file.code.calls(f"{_CREATING}|{_GROUPING}"):
        if routers.created(call) or (call.receiver and routers.grouped(call) is not None):
            routers.declare(call)
            whole = (call.following or [call])[-1]
            routers.passed_on(whole)
            variables.update(
                [whole.parent.name] if whole.parent and whole.parent.form == "assignment" else ()
            )
            for registering in call.arguments[1:] if call.name == "Route" else call.arguments[:1]:
                if call.name in ("Route", "Group") and registering.form in ("name", "member"):  # as in chi
                    routers.mount(call, registering, Pattern(), call)
    for name in file.code.names("|".join(sorted(filter(None, variables)))) if any(variables) else ():
        use = (
            name.parent if name.parent and name.parent.form == "member" and name.parent.head is name else name
        )
        if use.parent and not re.fullmatch(f"Mount|StripPrefix|{_ANY_VERB}", use.parent.name):
            routers.passed_on(use)
    for call in file.code.calls("Mount"):
        if call.receiver and len(call.arguments) == 2:
            file.claim(call.arguments[0])
            routers.mount(call.receiver, call.arguments[1], pattern_of(call.arguments[0], _notation), call)
    for call in file.code.calls(f"{_VERBS}|{_ANY_VERB}"):
        if call.receiver:
            _read_route(file, routers, call, call.receiver, is_router=call.receiver.name in variables)


def _read_route(
    file: Source, routers: Routers, call: Expression, receiver: Expression, is_router: bool
) -> None:
    arguments = list(call.arguments)
    methods = [call.name.upper()] if call.name.upper() in HTTP_METHODS else []
    if not methods and len(arguments) > 2:
        methods = _methods_in(arguments.pop(0).items)
    built = {
        link.name: link for link in (*call.chain, *call.following) if link.form == "call"
    }  # by gorilla/mux
    path = arguments.pop(0) if len(arguments) > 1 else built["Path"].argument(0) if "Path" in built else None
    if not arguments or (path is None and "PathPrefix" not in built):
        return
    handler = arguments[0] if "labstack/echo" in file.text else arguments[-1]
    text = text_of(path)
    if not re.match(rf"(?:[A-Z]+ +)?{HOLE}?/|$", text) or handler.form not in (
        "name",
        "member",
        "call",
        "function",
    ):
        return
    # A client has a `Post` too, whose URL is followed by a body.
    is_router = is_router or routers.is_made_here(receiver) or call.name.startswith("Handle")
    if not (is_router or call.name.isupper() or re.search(r"(?i)router|mux|\b(?:r|app)$", receiver.dotted)):
        return
    file.claim(path)
    methods += re.findall(r"^([A-Z]+) ", text) + (
        _methods_in(built["Methods"].arguments) if "Methods" in built else []
    )
    router = None if receiver.name == "http" else routers.of(receiver)
    pattern = pattern_of(path, _notation)
    is_gorilla = "gorilla/mux" in file.text
    is_subtree = path is None or (call.name.startswith("Handle") and text.endswith("/") and not is_gorilla)
    if is_subtree and handler.form != "function" and _mount_handler(routers, receiver, handler, call):
        return
    pattern = joined(pattern, Pattern("{*}")) if is_subtree else Pattern() if pattern.path == "/" else pattern
    names = (text_of(built["Name"].argument(0)),) if "Name" in built else ()
    matching = Matching(in_order=is_gorilla or "gofiber" in file.text)
    for method in methods or [ANY_METHOD]:
        file.add(
            Route(method, pattern, handler_targets(handler), router, call.line, call.column, matching, names)
        )


def _mount_handler(routers: Routers, parent: Expression, handler: Expression, at: Expression) -> bool:
    """Mount a subtree's handler as a router, under any `StripPrefix`. Return whether this file makes it."""
    made = handler.resolved
    stripping = next((call for call in (made, *made.inside("call")) if call.name == "StripPrefix"), None)
    child = (stripping.argument(1) if stripping else None) or handler
    routers.mount(parent, child, pattern_of(stripping.argument(0), _notation) if stripping else Pattern(), at)
    return routers.is_made_here(child)


def _methods_in(expressions: list[Expression]) -> list[str]:
    """Return the HTTP methods that some expressions name, as `"GET"` or `http.MethodGet`."""
    written = (
        found.name.removeprefix("Method") if found.form == "member" else found.text for found in expressions
    )
    return [method.upper() for method in written if method.upper() in HTTP_METHODS]
