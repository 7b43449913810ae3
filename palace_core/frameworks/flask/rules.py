"""Rules for Flask's routes, blueprints and `url_for`."""

from palace_core.frameworks.http.calls import method_around
from palace_core.syntax.application.facts import Mount, Route, Router, Target
from palace_core.syntax.application.patterns import angles, pattern_of
from palace_core.syntax.application.routers import Routers
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import text_of, texts_in

_VERBS = ("get", "post", "put", "patch", "delete")
_CREATING = r"Flask|Quart|APIFlask|\w*Blueprint|Api|Namespace"


class _FlaskRouters(Routers):
    def created(self, call: Expression) -> Router | None:
        router = Target.made_at(call)
        if call.name.endswith("Blueprint"):
            prefix = pattern_of(call.option("url_prefix"), angles)
            return Router(router, prefix, f"{text_of(call.argument(0, 'name'))}.")
        if call.name in ("Api", "Namespace"):  # of Flask-RESTful and Flask-RESTX
            return Router(router, pattern_of(call.option("prefix", "path"), angles))
        return Router(router, is_application=True) if call.name in ("Flask", "Quart", "APIFlask") else None


@rule(
    languages="python", words=("flask", "quart", ".route(", "add_url_rule", "view_func", "register_blueprint")
)
def routes(file: Source) -> None:
    routers = _FlaskRouters(file)
    is_flask = "flask" in file.text or "quart" in file.text or "<" in file.text
    for call in file.code.calls(_CREATING) if is_flask else ():
        routers.declare(call)
        if call.name == "Api" and (served_by := call.argument(0, "app")):
            routers.mount(served_by, call, pattern_of(None, angles), call)
    for call in file.code.calls("register_blueprint|add_namespace"):
        if call.receiver and (child := call.argument(0, "blueprint")):
            prefix = call.option("url_prefix", "path")
            file.claim(prefix)
            mount = Mount(
                routers.of(call.receiver),
                routers.of(child),
                pattern_of(prefix, angles),
                call.line,
                call.column,
            )
            file.add(mount._replace(replaces_prefix=prefix is not None))
    for call in file.code.calls("route|get|post|put|patch|delete|add_url_rule|add_resource"):
        # FastAPI has the same short decorators, but writes parameters in braces.
        if call.receiver and (call.name not in _VERBS or "flask" in file.text or "quart" in file.text):
            _read_route(file, routers, call, call.receiver)
    for keyword in file.code.named("view_func", "pair"):  # an application's own wrapper of `add_url_rule`
        wrapper = keyword.parent
        if wrapper and wrapper.form == "call" and wrapper.name != "add_url_rule" and wrapper.arguments:
            _read_route(file, routers, wrapper, wrapper.arguments[0])


def _read_route(file: Source, routers: Routers, call: Expression, receiver: Expression) -> None:
    if call.name == "add_resource":
        paths, view = call.arguments[1:], call.argument(0)
    elif call.name != "add_url_rule" and (view := call.option("view_func")):
        given = [*call.arguments, *(pair.value for pair in call.pairs if pair.value)]
        paths = [item for argument in given for item in argument.items if item.text.startswith("/")]
    else:
        paths = [path] if (path := call.argument(0, "rule")) else []
        view = call.argument(2, "view_func") if call.name == "add_url_rule" else call.decorated
    if view is None:
        return
    made = view.resolved
    is_class = view.form == "class" or made.name == "as_view" or call.name == "add_resource"
    name = text_of(made.argument(0, "name")) if made.name == "as_view" else view.name
    endpoint = call.argument(1, "endpoint") if call.name == "add_url_rule" else call.option("endpoint")
    names = (endpoint.text if endpoint and endpoint.form == "text" else name,)
    for path in paths:
        file.claim(path)
        route = Route(
            "GET", pattern_of(path, angles), (), routers.of(receiver), call.line, call.column, names=names
        )
        if is_class:
            owner = definition_target(view) if view.form == "class" else Target.written(made.receiver or view)
            for verb in _VERBS:
                file.add(
                    route._replace(method=verb.upper(), handlers=(owner.then(verb),), needs_handler=True)
                )
            file.add(route._replace(handlers=(owner,), is_fallback=True))
        else:
            for method in [call.name] if call.name in _VERBS else texts_in(call.option("methods")) or ["GET"]:
                file.add(route._replace(method=method.upper(), handlers=handler_targets(view)))


@rule(languages="python", words=("url_for(", "url_path_for("), is_deferred=True)
def url_helpers(file: Source) -> None:
    blueprints = [text_of(call.argument(0, "name")) for call in file.code.calls(r"\w*Blueprint")]
    for call in file.code.calls("url_for|url_path_for"):
        name = text_of(call.argument(0, "endpoint"))
        file.sends_to_named(
            method_around(call), blueprints[0] + name if name[:1] == "." and blueprints else name, call
        )
