"""Rules for NestJS. A whole path is the global prefix, a version, a module's path, and the controller's."""

from palace_core.frameworks.node.modules import SCRIPTS, field, package_using
from palace_core.syntax.application.facts import ANY_METHOD, Matching, Mount, Pattern, Route, Router, Target
from palace_core.syntax.application.patterns import colons, joined, pattern_of
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import is_known
from palace_core.workspace.roles import is_test

_METHODS = {"All": ANY_METHOD, "Sse": "GET"}
_MATCHING = Matching(in_order=True, ignores_case=True)


def _router(file: Source, label: str) -> Target:
    """Return one of the routers that all of a package's files share."""
    return Target.shared(f"nest {label}:{package_using(file, '@nestjs/core')}")


@rule(languages=SCRIPTS, words=("@Controller",))
def controllers(file: Source) -> None:
    application, unversioned = _router(file, "application"), _router(file, "unversioned")
    for decorator in file.code.calls("Controller"):
        if (controller := decorator.decorated) is None:
            continue
        router = definition_target(controller)
        file.add(Router(application, is_application=True))
        file.add(Mount(application, unversioned, Pattern(), 1, 1, is_fallback=True))
        file.add(Mount(unversioned, router, Pattern(), decorator.line, 1, is_fallback=True))
        given = decorator.argument(0)
        prefixes = _paths(file, field(given, "path") if given and given.pairs else given)
        for method in controller.inside("function"):
            own = method.decorator("Version")
            version = own.argument(0) if own else decorator.option("version")
            for verb in method.decorators:
                if verb.name in ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options", *_METHODS):
                    paths = _paths(file, verb.argument(0))
                    patterns = [joined(prefix, path) for prefix in prefixes for path in paths]
                    owner = _versioned(file, version, verb) if version else router
                    name, handlers = _METHODS.get(verb.name, verb.name.upper()), (definition_target(method),)
                    for pattern in patterns:
                        file.add(Route(name, pattern, handlers, owner, verb.line, verb.column, _MATCHING))


def _paths(file: Source, given: Expression | None) -> list[Pattern]:
    file.claim(given)
    return [pattern_of(path, colons) for path in given.items] if given else [Pattern()]


def _versioned(file: Source, versions: Expression, verb: Expression) -> Target:
    """Return a router for a route with versions of its own. Only `main` knows whether paths show them."""
    router = Target.made_at(verb)
    in_path, in_header = _router(file, "versions in paths"), _router(file, "versions in headers")
    file.add(Router(in_path, needs_mount=True), Router(in_header, needs_mount=True))
    file.add(Mount(in_header, router, Pattern(), verb.line, 1))
    file.add(*(Mount(in_path, router, _version(version), verb.line, 1) for version in versions.items))
    return router


def _version(version: Expression) -> Pattern:
    if version.name == "VERSION_NEUTRAL":
        return Pattern()
    return Pattern(f"v{version.text}" if is_known(version.text) else "v{version}")


@rule(languages=SCRIPTS, words=("setGlobalPrefix", "enableVersioning"))
def settings(file: Source) -> None:
    application = _router(file, "application")
    for call in () if is_test(file.path) else file.code.calls("setGlobalPrefix|enableVersioning"):
        if call.name == "setGlobalPrefix":
            file.add(Mount(None, application, _paths(file, call.argument(0))[0], call.line, call.column))
            continue
        kind, defaults = call.option("type"), call.option("defaultVersion")
        is_in_path = kind is None or kind.name == "URI"
        versioned = _router(file, "versions in paths" if is_in_path else "versions in headers")
        file.add(Mount(application, versioned, Pattern(), call.line, call.column))
        for version in defaults.items if defaults and is_in_path else ():
            file.add(Mount(application, _router(file, "unversioned"), _version(version), call.line, 1))


@rule(languages=SCRIPTS, words=("@nestjs/",))
def modules(file: Source) -> None:
    for decorator in file.code.calls("Module") if "controllers" in file.text else ():
        listed = decorator.option("controllers")
        if listed and decorator.decorated:
            module = definition_target(decorator.decorated)
            file.add(Mount(_router(file, "unversioned"), module, Pattern(), listed.line, 1, is_fallback=True))
            for item in listed.items:
                file.add(Mount(module, Target.written(item), Pattern(), item.line, item.column))
    for call in file.code.calls("register") if "RouterModule" in file.text else ():
        if call.receiver and call.receiver.name == "RouterModule":
            _mount_modules(file, call.argument(0), Pattern())


def _mount_modules(file: Source, entries: Expression | None, outer: Pattern) -> None:
    for entry in entries.items if entries else ():
        prefix = joined(outer, *_paths(file, field(entry, "path")))
        if module := field(entry, "module") if entry.pairs else entry:
            file.add(Mount(_router(file, "unversioned"), Target.written(module), prefix, module.line, 1))
        children = field(entry, "children")
        if children and entry.contains(children):
            _mount_modules(file, children, prefix)
