"""Rules for routes that are written as objects or as JSX, each with a path, a component and children."""

import re

from palace_core.frameworks.node.modules import SCRIPTS, default_export, export_router, field, lazily_imported
from palace_core.syntax.application.facts import Alias, Matching, Mount, Pattern, Route, Router, Target
from palace_core.syntax.application.patterns import colons, pattern_of
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import is_known, text_of

_COMPONENT_KEYS = ("component", "Component", "element", "loadComponent", "lazy", "components", "render")
_CREATING = r"create(?:Browser|Hash|Memory)?Router|(?:Vue)?Router|useRoutes|provideRouter|forRoot"
_DEEPEST = 20


def _tanstack(path: str) -> Pattern:
    """Parse a TanStack path: `$id` is a parameter, `$` the rest; `_layout` and `(group)` are dropped."""
    path = re.sub(r"/(?:_[^/]*|\([^/]*\))|_(?=/|$)", "", path)
    return colons(re.sub(r"\$(?!\w)", "*", re.sub(r"\{-\$(\w+)\}", r":\1?", path)).replace("$", ":"))


def _component(given: Expression | None) -> tuple[Target, ...]:
    """Return the targets for a component. In `<Guard><Pets /></Guard>` it is the innermost one."""
    if given and given.pairs and given.form == "list":  # Vue's named views
        given = field(given, "default")
    if given is None:
        return ()
    if given.node.type.startswith("jsx") or given.form == "function":
        elements = [found for found in (given, *given.inside("call")) if found.node.type.startswith("jsx")]
        named = [
            found for found in elements if found.name[:1].isupper() and found.enclosing("pair") is not None
        ]
        outer = given.enclosing("pair")
        named = [found for found in named if found.enclosing("pair") is outer]
        given = (named[-1].head if named else None) or given
    is_loader = given.resolved.form == "call" or (
        given.resolved.form == "function" and not given.resolved.name
    )
    return (lazily_imported(given.resolved) if is_loader else ()) or handler_targets(given)


class _RouteTree:
    """Each route, and each list of routes, is a router that is mounted on the one around it."""

    def __init__(self, file: Source) -> None:
        self._file = file
        self._matching = Matching(in_order="@angular/" in file.text)
        self._read: set[Expression] = set()

    def router(self, given: Expression, root: Target | None = None, depth: int = 0) -> Target:
        """Record a route or a list of routes, and return its router. Absolute children go on `root`."""
        value = given.resolved
        if value.form != "list" and not _is_route_element(value):
            return Target.written(value.head if value.form == "call" and value.head else value)
        router = Target.made_at(value)
        if value not in self._read and depth < _DEEPEST:
            self._read.add(value)
            if value.parent and value.parent.form == "assignment":
                self._file.add(Alias(definition_target(value.parent), router))
            is_list = value.source.startswith("[")
            if not is_list:
                self._read_route(value, router)
            root = root or (router if is_list else None)
            for child in value.arguments if is_list else _children(value):
                is_absolute = text_of(field(child, "path")).startswith("/")
                inner = self.router(child, root, depth + 1)
                self._file.add(Mount(root if is_absolute else router, inner, Pattern(), child.line, 1))
        return router

    def _read_route(self, route: Expression, router: Target) -> None:
        file, path = self._file, field(route, "path")
        file.claim(path)
        file.add(Router(router, pattern_of(path, colons), is_application=text_of(path).startswith("/")))
        if loader := field(route, "loadChildren"):
            file.add(Mount(router, (*lazily_imported(loader), router)[0], Pattern(), loader.line, 1))
        component = field(route, *_COMPONENT_KEYS)
        if component is None and _is_route_element(route) and not _children(route):
            component = next((found for found in route.inside("call") if found.name[:1].isupper()), None)
        # A child with no path of its own is the page, and its parent only the frame around it.
        is_frame = any(field(child, "index") or _has_empty_path(child) for child in _children(route))
        if component and (path or field(route, "index")) and not is_frame:
            names = tuple(filter(is_known, [text_of(field(route, "name"))]))
            at, handlers = path or route, _component(component)
            page = Route("GET", Pattern(), handlers, router, at.line, at.column, self._matching, names)
            file.add(page._replace(is_page=True))


def _is_route_element(element: Expression) -> bool:
    return element.node.type.startswith("jsx") and element.name.endswith("Route")


def _has_empty_path(route: Expression) -> bool:
    return text_of(field(route, "path"), "none") == "" and field(route, *_COMPONENT_KEYS) is not None


def _children(route: Expression) -> list[Expression]:
    if _is_route_element(route):
        inner = filter(_is_route_element, route.inside("call"))
        return [found for found in inner if next(filter(_is_route_element, found.around("call"))) is route]
    listed = field(route, "children")
    return listed.items if listed else []


@rule(languages=f"{SCRIPTS} vue", words=("component", "Component", "element", "hildren", "<Route", "routes"))
def routes(file: Source) -> None:
    is_about_routes = re.search(r"(?i)rout(?:e|ing)", file.path) or re.search(
        r"""router[-\w]*["']""", file.text
    )
    if not is_about_routes or "@nestjs/" in file.text:
        return
    tree, roots = _RouteTree(file), []
    for key in file.code.named("path", "pair"):
        route = key.parent
        if not route or not (_is_route_element(route) or field(route, *_COMPONENT_KEYS, "loadChildren")):
            continue
        if field(route, "getParentRoute") is None and (route.form == "list" or _is_route_element(route)):
            outer = [found for found in route.around("list", "call") if _holds_routes(found)]
            roots.append(outer[-1] if outer else route)
    for root in dict.fromkeys(roots):
        tree.router(root)
    if roots and (exported := default_export(file)) and exported.resolved.form == "list":
        export_router(file, exported, tree.router(exported))
    for call in file.code.calls(f"{_CREATING}|forChild"):
        _read_application(file, tree, call)
    for decorator in file.code.calls("NgModule"):  # a lazily loaded module imports its routing module
        imports = decorator.option("imports")
        for item in imports.items if imports and decorator.decorated else ():
            if decorator.decorated and item.form == "name" and re.search(r"Rout(?:ing|es)", item.name):
                module = definition_target(decorator.decorated)
                file.add(Mount(module, Target.written(item), Pattern(), item.line, item.column))


def _holds_routes(outer: Expression) -> bool:
    if outer.form == "call":
        return _is_route_element(outer)
    is_list = outer.source.startswith("[") and not (
        outer.parent and outer.parent.name in ("imports", "providers")
    )
    return is_list or field(outer, "children") is not None


def _read_application(file: Source, tree: _RouteTree, call: Expression) -> None:
    """Record the router that a call such as `forRoot(routes)` makes, and mount its routes."""
    is_angular = call.name in ("forRoot", "forChild")
    given = call.argument(0)
    if given is None or (is_angular and not call.dotted.startswith("RouterModule.")):
        return
    options = given.resolved
    listed = field(options, "routes") if options.source.startswith("{") else given
    if listed is None:
        return
    if call.name == "forChild":
        module = next((outer.decorated for outer in call.around("call") if outer.decorated), None)
        parent = definition_target(module) if module else Target.made_at(call)
    else:
        history, parent = field(options, "history"), Target.made_at(call)
        base = call.option("basename", "base") or (history.resolved.argument(0) if history else None)
        file.claim(base)
        if base:
            file.provides(f"base:{base.text}", base)
        file.add(Router(parent, pattern_of(base, colons), is_application=True))
    file.add(Mount(parent, tree.router(listed), Pattern(), call.line, call.column))


@rule(languages=SCRIPTS, words=("$stateProvider",), is_deferred=True)
def ui_router_states(file: Source) -> None:
    """Claim each ui-router state's `url`, so that it is not mistaken for a request to the server."""
    for call in file.code.calls("state"):
        file.claim(call.option("url"))


@rule(languages=SCRIPTS, words=("FileRoute(", "getParentRoute"))
def tanstack_routes(file: Source) -> None:
    for call in file.code.calls("create(?:Lazy)?FileRoute|createRoute"):
        is_file_route = call.name != "createRoute"
        options = (call.parent if is_file_route and call.parent else call).argument(0)
        if options is None:
            continue
        path, router = call.argument(0) if is_file_route else field(options, "path"), Target.made_at(call)
        file.claim(path)
        parent = field(options, "getParentRoute")
        above = parent.results[0] if parent and parent.results else None
        file.add(Router(router, pattern_of(path, _tanstack), is_application=is_file_route))
        if above and call.parent:
            file.add(Alias(definition_target(call.parent), router))
            file.add(Mount(Target.written(above), router, Pattern(), call.line, call.column))
        handlers = _component(field(options, "component", "loader", "beforeLoad"))
        if path and handlers and not re.search(r"/_[^/]*$", path.text):
            page = Route("GET", Pattern(), handlers, router, call.line, call.column, is_page=True)
            file.add(page._replace(priority=int(path.text.endswith("/"))))
