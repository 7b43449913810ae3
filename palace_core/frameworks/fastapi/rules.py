"""Rules for the routes and routers of FastAPI and Starlette."""

from palace_core.syntax.application.facts import Matching, Mount, Route, Router, Target
from palace_core.syntax.application.patterns import braces, pattern_of
from palace_core.syntax.application.routers import Routers
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, handler_targets
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, text_of, texts_in

_IN_ORDER = Matching(in_order=True)
_VERBS = "get|post|put|patch|delete|head|options"
_APPLICATIONS = ("FastAPI", "Starlette", "NinjaAPI")


class _FastApiRouters(Routers):
    def created(self, call: Expression) -> Router | None:
        if call.name in _APPLICATIONS:
            return Router(Target.made_at(call), is_application=True)
        if call.name.endswith("Router"):  # `APIRouter`, or an application's subclass of it
            prefix = call.option("prefix")
            self.file.claim(prefix)
            return Router(Target.made_at(call), pattern_of(prefix, braces))
        return None


@rule(languages="python", words=("fastapi", "starlette", "ninja", "include_router", "@router.", "@app."))
def routes(file: Source) -> None:
    if "flask" in file.text or "quart" in file.text:
        return
    routers = _FastApiRouters(file)
    for call in file.code.calls(r"\w*Router|" + "|".join(_APPLICATIONS)):
        routers.declare(call)
    for call in file.code.calls("include_router|mount|add_router"):
        is_included = call.name == "include_router"
        child = call.argument(0, "router") if is_included else call.argument(1, "app", "router")
        prefix = call.option("prefix") if is_included else call.argument(0, "path", "prefix")
        if call.receiver and child:
            file.claim(prefix)
            routers.mount(call.receiver, child, pattern_of(prefix, braces), call)
    for call in file.code.calls(f"{_VERBS}|websocket|api_route|add_api_route|add_route"):
        view = call.argument(1, "endpoint", "route") if call.name.startswith("add_") else call.decorated
        if call.receiver and view:
            _add_route(file, call, view, routers.of(call.receiver))
    for call in file.code.calls("Route|APIRoute|WebSocketRoute|Mount") if "starlette" in file.text else ():
        outer = next((found for found in call.around("call") if found.name == "Mount"), None)
        parent = Target.made_at(outer) if outer else None
        if call.name == "Mount":
            pattern = pattern_of(call.argument(0, "path"), braces)
            file.add(Mount(parent, Target.made_at(call), pattern, call.line, call.column))
        elif view := call.argument(1, "endpoint"):
            _add_route(file, call, view, parent)


def _add_route(file: Source, call: Expression, view: Expression, router: Target | None) -> None:
    path = call.argument(0, "path")
    if path is None or not (path.text == "" or path.text.startswith(("/", HOLE))):
        return  # as `mock.patch("a.b")` has
    file.claim(path)
    names = (text_of(call.option("name"), view.name),)
    for method in (
        [call.name] if call.name in _VERBS.split("|") else texts_in(call.option("methods")) or ["GET"]
    ):
        pattern, handlers = pattern_of(path, braces), handler_targets(view)
        file.add(Route(method.upper(), pattern, handlers, router, call.line, call.column, _IN_ORDER, names))
