"""Rules for the routes and views of Express, Koa, Fastify, Hono, Hapi and the like."""

import posixpath
import re

from palace_core.frameworks.node.modules import (
    SCRIPTS,
    default_export,
    export_router,
    field,
    lazily_imported,
    match_in_package,
    package_using,
)
from palace_core.syntax.application.facts import ANY_METHOD, Matching, Mount, Pattern, Route, Router, Target
from palace_core.syntax.application.patterns import braces, colons, pattern_of, regular_expression
from palace_core.syntax.application.routers import Routers
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, handler_targets
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, text_of, texts_in

_BY_SPECIFICITY = r"fastify|@hapi/hapi|hapi|elysia|restify"  # the others take the first route that matches
_SERVERS = rf"express|koa|@koa/router|koa-router|hono|polka|@tinyhttp/app|itty-router|{_BY_SPECIFICITY}"
_APPLICATIONS = r"express|Koa|[Ff]astify|\w*Hono|Elysia|polka"
_CREATING = rf"{_APPLICATIONS}|(?:Koa|Promise|Express|Auto)?Router|[Ss]erver|createServer"
_VERBS = "get|post|put|patch|delete|del|head|options|all"
_ROUTER_NAME = r"(?i).*(?:app|router|routes|server|fastify|instance)"
_REQUEST_PARAMETER = r"_*(?:req|request|ctx|context|c)?"
_VIEWS = r"(?:^|/)(?:views|templates)/(.+)\.(?:ejs|pug|jade|hbs|handlebars|njk|liquid|eta)$"


def _path(path: str) -> Pattern:
    """Parse a route's path in the notation of Express, Hono (`:id{[0-9]+}`) or Hapi (`{id}`, `{rest*}`)."""
    if "/{" in path and ":" not in path and "{*" not in path:
        return braces(re.sub(r"\{(\w+)\*\d*\}", r"{*\1}", path))
    return colons(re.sub(r"(:\w+)\{(?![/.])((?:[^{}]|\{[\d,]+\})+)\}", r"\1(\2)", path))


class _Routers(Routers):
    def created(self, call: Expression) -> Router | None:
        library = call.receiver.name.lower() if call.receiver else ""
        is_server = library in ("hapi", "restify") and "server" in call.name.lower()
        name = text_of(call.head.argument(0)) if call.head and call.head.form == "call" else call.name
        is_application = is_server or bool(re.fullmatch(_APPLICATIONS, name))
        if not is_application and not (name.endswith("Router") and re.fullmatch(_CREATING, name)):
            return None
        prefix = call.option("prefix", "base")
        for setting in self.file.code.calls("prefix"):
            if setting.receiver and setting.receiver.chain[0].resolved is call:
                prefix = setting.argument(0)
        self.file.claim(prefix)
        return Router(Target.made_at(call), pattern_of(prefix, _path), is_application=is_application)

    def grouped(self, call: Expression) -> Pattern | None:
        path = call.argument(0)
        is_route = call.name == "route" and len(call.arguments) == 1 and path and path.resolved.form != "list"
        if not is_route and call.name not in ("basePath", "group"):
            return None
        self.file.claim(path)
        return pattern_of(path, _path)

    def of(self, expression: Expression) -> Target:
        if expression.name == "app" and expression.form == "member" and not expression.enclosing("function"):
            # As in `const app = server.app`. If something mounts it after all, this is ignored.
            self.file.add(Router(super().of(expression), is_application=True))
        if expression.form == "call":
            inner = expression.argument(0)
            if expression.name in ("require", "import") and inner:
                return Target.written(inner)
            if expression.name in ("fp", "fastifyPlugin") and inner:
                return self.of(inner)
            is_koa = expression.name in ("routes", "middleware") and package_using(self.file, "koa")
            if is_koa and expression.receiver:
                return self.of(expression.receiver)
        return super().of(expression)


@rule(
    languages=SCRIPTS,
    words=("Router", "express", "astify", "Hono", "Elysia", "app.", "outer.", "handler", "(req", ".route("),
)
def routes(file: Source) -> None:
    is_imported = re.search(rf"""(?:from|require\()\s*["'](?:{_SERVERS})["']""", file.text)
    if not is_imported and (package_using(file, _SERVERS) is None or "@inertiajs" in file.text):
        return
    routers = _Routers(file)
    in_order = package_using(file, _BY_SPECIFICITY) is None or bool(re.search(r"express|Hono", file.text))
    matching = Matching(in_order, ignores_case=in_order and package_using(file, "hono") is None)
    recorded = len(file.facts)
    made = [found.parent for found in file.code.calls("require") if found.parent] if is_imported else []
    for call in (*made, *file.code.calls(_CREATING)):
        if call.form == "call" and routers.created(call):
            routers.declare(call)
            holder = (call.following or [call])[-1].parent
            for use in file.code.references_to(holder) if holder and holder.form == "assignment" else ():
                if use.parent and use.parent.name not in ("use", "route", "mount", "register"):
                    routers.passed_on(use)
    for call in file.code.calls(f"{_VERBS}|on|openapi"):
        _read_route(routers, call, matching)
    for call in file.code.calls("use|route|register"):
        _read_mounts(routers, call)
    for method in file.code.named("method", "pair"):
        if method.parent:
            _read_described_route(routers, method.parent, matching)
    if len(file.facts) > recorded and (exported := default_export(file)):
        export_router(file, exported, routers.of(exported))
        _read_autoloading(file, routers.of(exported))


def _read_route(routers: Routers, call: Expression, matching: Matching) -> None:
    """Record the route of `app.get(path, middleware, handler)` or of `app.route(path).get(handler)`."""
    receiver, arguments = call.receiver, call.arguments
    if receiver is None or not arguments:
        return
    methods, path, handlers = [call.name], call.argument(0), arguments[1:]
    if call.name == "on":
        methods, path, handlers = texts_in(arguments[0]), call.argument(1), arguments[2:]
    elif call.name == "openapi":
        described = arguments[0].resolved
        methods, path = texts_in(described.option("method")), described.option("path")
    elif any(link.form == "call" and link.name == "route" and len(link.parts) == 1 for link in call.chain):
        path, handlers = None, arguments
    elif len(arguments) > 2 and arguments[1].form == "text":  # Koa's routes may have a name first
        path = arguments[1]
    last = handlers[-1].resolved if handlers else None
    if last and last.form == "list":  # Fastify's options, a list of middleware, or Elysia's schema
        functions = [found for found in handlers if found.form == "function"]
        last = field(last, "handler") or next(reversed([*functions, *_callables(last)]), None)
    elif last:
        last = handlers[-1]
    if last is None or last.form == "text" or not _is_router(routers, receiver, last):
        return
    for row in _rows_around(call):
        for pattern in _patterns(routers.file, _in_row(path, row)) if path else [Pattern()]:
            targets, router = handler_targets(_in_row(last, row)), routers.of(receiver)
            for method in map(_method, methods):
                routers.file.add(Route(method, pattern, targets, router, call.line, call.column, matching))


def _callables(listed: Expression) -> list[Expression]:
    return listed.arguments if listed.source.startswith("[") else []


def _method(written: str) -> str:
    return {"all": ANY_METHOD, "*": ANY_METHOD, "del": "DELETE"}.get(written.lower(), written.upper())


def _is_router(routers: Routers, receiver: Expression, handler: Expression) -> bool:
    """Whether a call's receiver is a router, and not a client or a mock with methods of the same names."""
    links = [link for link in receiver.chain if link.form != "call"] or [receiver]
    if re.fullmatch(_ROUTER_NAME, links[-1].name) or routers.is_made_here(receiver):
        return True
    parameters = handler.resolved.parts if handler.resolved.form == "function" else []
    takes_request = bool(parameters) and re.fullmatch(_REQUEST_PARAMETER, parameters[0].source)
    return bool(takes_request) and links[-1].name not in ("rest", "http", "https")


def _patterns(file: Source, paths: Expression) -> list[Pattern]:
    patterns = []
    for path in paths.items:
        if path.node.type == "regex":
            patterns.append(regular_expression(path.source[1:].rpartition("/")[0]))
        elif path.text[:1] in ("/", "*", "", HOLE):
            file.claim(path)
            patterns.append(Pattern() if path.text == "/" else pattern_of(path, _path))  # no slash is added
    return patterns


def _read_described_route(routers: Routers, literal: Expression, matching: Matching) -> None:
    """Record the route of a Hapi or Fastify `{ method, path, handler }` object."""
    path, options = field(literal, "path", "url"), field(literal, "options", "config")
    handler = field(literal, "handler") or (options and field(options.resolved, "handler"))
    if path is None or handler is None:
        return
    holder = next((outer for outer in literal.around("call", "assignment", "function")), None)
    router = routers.of(holder.receiver) if holder and holder.name == "route" and holder.receiver else None
    for pattern in _patterns(routers.file, path):
        for method in map(_method, texts_in(field(literal, "method"))):
            route = Route(method, pattern, handler_targets(handler), router, path.line, path.column, matching)
            routers.file.add(route)


def _read_mounts(routers: Routers, call: Expression) -> None:
    """Record the mounts of `use(prefix, router)`, Hono's `route(…)` and `register(plugin, { prefix })`."""
    if call.receiver is None or (call.name == "route" and len(call.arguments) != 2):
        return
    for row in _rows_around(call):
        arguments = [_in_row(argument, row) for argument in call.arguments]
        if len(arguments) == 1 and arguments[0].name == "mount":  # koa-mount
            arguments = arguments[0].arguments
        if call.name == "register":
            options = [found.resolved for found in arguments[1:]]
            options += [inner for found in options if (inner := field(found, "routes", "options"))]
            prefixes = [prefix for found in options if (prefix := field(found, "prefix"))]
            children = arguments[:1]
        else:
            has_prefix = len(arguments) > 1 and _is_prefix(arguments[0])
            prefixes, children = (arguments[0].items, arguments[1:]) if has_prefix else ([], arguments)
            children = [child for child in children if child.form != "function"]
        patterns = [pattern for prefix in prefixes for pattern in _patterns(routers.file, prefix)]
        for child in children:
            router = routers.of(child)
            if child.name.lower().endswith("autoload"):
                is_routes = re.search(r"\broutes\b", call.source)
                router = _autoloaded(routers.file) if is_routes else router
            elif child.form == "call" and child.name == "import":
                router = next(iter(lazily_imported(child)), router)
            for pattern in patterns or [Pattern()]:
                routers.file.add(Mount(routers.of(call.receiver), router, pattern, call.line, call.column))


def _is_prefix(argument: Expression) -> bool:
    """Whether an argument is a path prefix, not middleware: it is a string, or is named like a path."""
    is_named_so = re.search(r"(?i)(?:path|prefix|base|url|root)$", argument.source)
    return bool(is_named_so) or any(item.text != HOLE for item in argument.items)


def _rows_around(call: Expression) -> list[Expression | None]:
    """Return the objects in the list that a loop around a call iterates over; [None] outside a loop."""
    callback = call.enclosing("function")
    loop = callback.parent if callback else None
    listed = loop.receiver if loop and loop.name in ("forEach", "map") else None
    statement = call.node.parent
    while statement and statement.type in ("expression_statement", "statement_block", "await_expression"):
        statement = statement.parent
    if statement and statement.type == "for_in_statement":
        iterable = statement.child_by_field_name("right")
        listed = call.tree.wrap(iterable) if iterable else None
    return [item.resolved for item in (listed.items if listed else ()) if item.resolved.pairs] or [None]


def _in_row(argument: Expression, row: Expression | None) -> Expression:
    return (field(row, argument.name) if row and argument.form != "text" else None) or argument


def _autoloaded(file: Source) -> Target:
    return Target.shared(f"autoload:{package_using(file, '@fastify/autoload')}")


def _read_autoloading(file: Source, plugin: Target) -> None:
    """Mount a plugin in `routes/` under the path of its folder, as Fastify's autoload does."""
    if place := match_in_package(file, "@fastify/autoload", r"(?:.*/)?routes(?P<folder>/.*)?/[^/]+"):
        prefix = colons(re.sub(r"/_(?=\w)", "/:", place["folder"] or ""))
        file.add(Mount(_autoloaded(file), plugin, prefix, 1, 1, is_fallback=True))


@rule(languages=SCRIPTS, words=(".render(", ".view(", "@Render("))
def rendering(file: Source) -> None:
    for call in file.code.calls("render|view|Render"):
        is_response = call.receiver and re.fullmatch(r"res|response|ctx|reply|h", call.receiver.name)
        for name in call.arguments[0].texts if call.arguments and (is_response or call.decorated) else ():
            name = name.lstrip("./")
            keys = (name, posixpath.splitext(name)[0], f"{name}/index", f"{name}.html")
            file.consumes([f"template:{key}" for key in keys], call)


@rule(paths=_VIEWS)
def views(file: Source) -> None:
    folder, extension = posixpath.dirname(file.path), posixpath.splitext(file.path)[1]
    for name in re.findall(_VIEWS, file.path):
        file.provides(f"template:{name}", file.position(0), Target.whole_file())
    includes = r"""\binclude\(\s*["']([^"']+)|(?m:^\s*(?:include|extends)\s+([\w./-]+))|\{\{>\s*([\w/-]+)"""
    for name, at, _ in file.find(includes, in_markup=True):
        name = name.removesuffix(extension)
        beside = posixpath.normpath(posixpath.join(folder, name + extension))
        file.consumes([f"file:{beside}", f"template:{name.lstrip('/')}", f"template:partials/{name}"], at)
