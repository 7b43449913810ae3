"""Rules for Symfony's routes, URL generation and additions to Twig, and for Doctrine's entities."""

import re
from posixpath import dirname, join, normpath
from typing import Any

from inflection import underscore

from palace_core.frameworks.http.calls import method_around
from palace_core.frameworks.http.url_helpers import method_at
from palace_core.frameworks.php.classes import callable_targets, class_in, named_target
from palace_core.syntax.application.facts import (
    ANY_METHOD,
    Matching,
    Mount,
    Pattern,
    Position,
    Route,
    Router,
    Target,
)
from palace_core.syntax.application.patterns import braces, with_constraints
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import text_of, texts_in
from palace_core.syntax.expressions.tree import ExpressionTree, Positions

_IN_ORDER = Matching(in_order=True)
_ANNOTATION = r"""@([\w\\]+)(\((?>"[^"]*"|[^"()]|\((?>"[^"]*"|[^"()])*+\))*+\))?"""
_AS_PHP = {"{": "[", "}": "]", "*": " ", "=": "=>", ":": "=>"}
_ROUTE_NAME = r"""\s*["']([\w.:-]+)["']"""
_IN_BUNDLE = r"(?:^|/)(?:templates/bundles/(\w+)Bundle|(\w+)Bundle/(?:Resources/views|templates))/(.*\.twig)$"


@rule(languages="php", words=("Route(",))
def controllers(file: Source) -> None:
    """Record the routes that `Route` attributes or annotations declare on controllers."""
    for owner in file.code.named(r"(?<=class )\w+", "class"):
        shared = _marks(owner, "Route")
        for method in owner.inside("function"):
            own = _marks(method, "Route")
            for mark in own or (shared if method.name == "__invoke" else ()):
                _add_route(file, method, [*shared[:1], mark] if own else [mark])


def _add_route(file: Source, method: Expression, marks: list[Expression]) -> None:
    """Record a controller method's routes. `marks` are its class's `Route`, if any, and its own."""
    paths = [""]
    for mark in marks:
        given = mark.argument(0, "path")
        file.claim(given)
        localized = [text_of(pair.value) for pair in given.pairs] if given else []
        paths = [start + end for start in paths for end in localized or [text_of(given)]]

    def mapped(setting: str) -> dict[str, str]:
        arrays = filter(None, (mark.option(setting) for mark in marks))
        return {pair.name: text_of(pair.value) for array in arrays for pair in array.pairs}

    signature = method.source.partition("function")[2].partition("{")[0]
    defaults = {*mapped("defaults"), *re.findall(r"\$(\w+)\s*=", signature)}
    name = "".join(text_of(mark.argument(1, "name")) for mark in marks)
    if not marks[-1].argument(1, "name"):
        name += _usual_name(file, method)
    methods = [text for mark in marks for text in texts_in(mark.option("methods"))]
    priority = marks[-1].option("priority")
    at = marks[-1] if marks[-1].tree is method.tree else method
    _serve(file)
    for path in paths:
        pattern, handlers = _pattern(path, defaults, mapped("requirements")), (definition_target(method),)
        for verb in methods or [ANY_METHOD]:
            route = Route(
                verb.upper(), pattern, handlers, _router(file.path), at.line, at.column, _IN_ORDER, (name,)
            )
            is_number = priority and re.fullmatch(r"-?\d{1,9}", priority.source)
            file.add(route._replace(priority=int(is_number[0]) if is_number else 0))


def _usual_name(file: Source, method: Expression) -> str:
    """Return a route's default name: `app_pet_show` for the method `showAction` of `PetController`."""
    namespace = next((name for name, _, _ in file.find(r"\bnamespace\s+([\w\\]+)")), "")
    owner = method.enclosing("class")
    name = f"{namespace}_{owner.name if owner else ''}_{method.name}".lower().replace("\\", "_")
    return re.sub(r"(?:bundle|controller)_|action$", "_", name).replace("__", "_").rstrip("_")


@rule(paths=r"(?:^|/)config/(?:.*/)?rout(?:es|ing)[\w/.-]*\.ya?ml$")
def yaml_routes(file: Source) -> None:
    import yaml

    try:
        entries = yaml.load(file.text, yaml.BaseLoader)  # it only makes strings, lists and dictionaries
    except (yaml.YAMLError, RecursionError):
        return
    positions = {name: at for name, at, _ in file.find(r"""(?m)^["']?([^\s#:"']+)""")}
    _serve(file)
    for name, entry in _mapping(entries).items():
        entry, at = _mapping(entry), positions.get(name, Position(1))
        if resource := _strings(_mapping(entry.get("resource")).get("path") or entry.get("resource")):
            path = resource[0].partition("*")[0].partition("{")[0]
            child = _router(path.rstrip("/") if path[:1] == "@" else normpath(join(dirname(file.path), path)))
            for prefix in _strings(entry.get("prefix")) or [""]:
                names = "".join(_strings(entry.get("name_prefix")))
                file.add(Mount(_router(file.path), child, braces(prefix), *at, names))
        defaults = _mapping(entry.get("defaults"))
        handlers = tuple(map(named_target, _strings(entry.get("controller") or defaults.get("_controller"))))
        requirements = {
            key: "".join(_strings(text)) for key, text in _mapping(entry.get("requirements")).items()
        }
        for path in _strings(entry.get("path")):
            pattern = _pattern(path, set(defaults), requirements)
            for verb in re.findall(r"\w+", " ".join(_strings(entry.get("methods")))) or [ANY_METHOD]:
                file.add(Route(verb.upper(), pattern, handlers, _router(file.path), *at, _IN_ORDER, (name,)))


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: Any) -> list[str]:
    """Return a string of YAML, or those in a list or among a mapping's values."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, str)]


def _router(path: str) -> Target:
    """Return the router of a file or a folder. One in a bundle is the same however the bundle is named."""
    in_bundle = re.search(r"[A-Z][a-z\d]*Bundle/.*", path)
    return Target.shared(f"symfony:{in_bundle[0] if in_bundle else path}")


def _serve(file: Source) -> None:
    """Mount a file's routes on its folder, and each folder on the next, unless an import gives a prefix."""
    root, path = (file.project("composer.json") or "").rstrip("/"), file.path
    file.add(Router(_router(root), is_application=True))
    while path and path != root:
        file.add(Mount(_router(dirname(path)), _router(path), Pattern(), 1, 1, is_fallback=True))
        path = dirname(path)


def _pattern(path: str, defaults: set[str], requirements: dict[str, str]) -> Pattern:
    """Parse a Symfony path into a pattern, in which trailing parameters with defaults are optional."""
    pattern = braces(re.sub(r"\{(\w+):[\w.]+\}", r"{\1}", path.replace("{!", "{")))
    required, optional = pattern.path, ""
    while (last := re.search(r"[/.]\{(\w+)\}$", required)) and last[1] in defaults:
        required, optional = required[: last.start()], f"[{last[0]}{optional}]"
    constraints = {name: text.lstrip("^").rstrip("$") for name, text in requirements.items()}
    return with_constraints(pattern._replace(path=required + optional), constraints)


def _marks(definition: Expression, name: str) -> list[Expression]:
    """Return a definition's attributes with a name, and its comment's annotations in the same form."""
    marks = [mark for mark in definition.decorators if mark.name == name]
    comment = definition.node.prev_named_sibling
    text = (comment.text or b"").decode(errors="replace") if comment and comment.type == "comment" else ""
    for written, arguments in re.findall(_ANNOTATION, text):
        if written.rpartition("\\")[2] == name:
            source = f"<?php {name}{_as_php(arguments or '()')};".encode()
            marks += ExpressionTree("php", source, Positions(source)).calls(name)[:1]
    return marks


def _as_php(arguments: str) -> str:
    def piece(match: re.Match[str]) -> str:
        if match["string"] is not None:
            return "'" + match["string"].replace("\\", "\\\\").replace("'", "\\'") + "'"
        return f"{match['keyword']}:" if match["keyword"] else _AS_PHP.get(match[0], "")

    return re.sub(r'"(?P<string>[^"]*)"|\b(?P<keyword>\w+)\s*=|(?<!:):(?!:)|[{}*=@]', piece, arguments)


@rule(languages="php", words=("generateUrl(", "ToRoute(", "->generate("), is_deferred=True)
def generated_urls(file: Source) -> None:
    for call in file.code.calls("generateUrl|redirectToRoute|generate"):
        name, holder = call.argument(0, "route", "name"), call.parent
        is_router = call.name != "generate" or re.search(r"(?i)rout|url", call.dotted)
        is_redirect = "edirect" in call.name + (holder.name if holder and holder.form == "call" else "")
        for text in name.texts if name and is_router else ():
            file.sends_to_named("GET" if is_redirect else method_around(call), text, call)


@rule(
    paths=r"\.(?:twig|[jt]sx?|vue)$",
    words=("path('", 'path("', "url('", 'url("', "Routing.gen", "controller("),
)
def urls_in_templates(file: Source) -> None:
    function = r"(?<![\w.])(?:path|url)" if file.path.endswith(".twig") else r"\bRouting\.generate"
    for name, at, match in file.find(rf"{function}\({_ROUTE_NAME}", in_markup=True):
        file.sends_to_named(method_at(file, match.start()), name, at)
    for _, at, match in file.find(r"""\bcontroller\(\s*["'][\w\\]*\\(\w+)::(\w+)""", in_markup=True):
        file.consumes(f"symbol:php:{match[1].decode()}.{match[2].decode()}", at)


@rule(paths=_IN_BUNDLE)
def templates_of_bundles(file: Source) -> None:
    found = re.search(_IN_BUNDLE, file.path)
    assert found
    file.provides(f"template:@{found[1] or found[2]}/{found[3]}", Position(1), Target.whole_file())


@rule(languages="php", words=("TwigF", "TwigTest"))
def twig_extensions(file: Source) -> None:
    for call in file.code.calls("(?:As)?Twig(?:Filter|Function|Test)"):
        key, given = f"tag:{text_of(call.argument(0, 'name'))}", call.argument(1)
        if method := call.decorated:
            file.provides(key, method, definition_target(method))
        elif given and given.form == "call":  # `$this->format(...)`
            file.provides(key, call, Target.written(given))
        else:
            file.provides(key, call, *callable_targets(given))


@rule(languages="php", words=("ORM\\", "Repository"))
def entities(file: Source) -> None:
    if file.project("composer.json", r'"(?:symfony/framework-bundle|symfony/symfony|doctrine/orm)"') is None:
        return
    for entity in file.code.named(r"(?<=class )\w+", "class") if "ORM\\" in file.text else ():
        if _marks(entity, "Entity"):
            given = [text_of(mark.argument(0, "name")) for mark in _marks(entity, "Table")]
            table = ("".join(given) or underscore(entity.name)).strip('`"').lower()
            file.provides(f"table:{table}", entity, definition_target(entity))
            file.consumes(f"table:{table}", entity)
            file.provides(f"model:{entity.name}", entity, definition_target(entity))
    for repository in file.code.named(r"(?<=class )\w+Repository", "class"):
        file.consumes(f"model:{repository.name.removesuffix('Repository')}", repository)
    for call in file.code.calls("getRepository"):
        if named := class_in(call.argument(0)):
            file.consumes(f"model:{named.name}", call)
