"""Reading Laravel's routes, with the groups around them and the calls that are chained to them."""

import re
from typing import NamedTuple

from inflection import singularize

from palace_core.frameworks.php.classes import callable_targets, class_in, named_target
from palace_core.syntax.application.facts import ANY_METHOD, Matching, Mount, Pattern, Route, Router, Target
from palace_core.syntax.application.patterns import braces, joined, with_constraints
from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, is_known, text_of, texts_in

_IN_ORDER = Matching(in_order=True)
_REGISTERING = (
    "get|post|put|patch|delete|options|any|match|view|inertia|livewire|redirect|permanentRedirect|fallback"
)
_RESOURCES = "resources?|apiResources?|singleton|apiSingleton"
_CONSTRAINTS = {
    "whereNumber": r"\d+",
    "whereAlpha": "[a-zA-Z]+",
    "whereAlphaNumeric": "[a-zA-Z0-9]+",
    "whereUuid": r"[\da-fA-F-]{36}",
    "whereUlid": r"\w{26}",
}
# Each action of a resource: its methods, whether it is on one record, and the end of its path.
_ACTIONS = {
    "index": ("GET", False, ""),
    "create": ("GET", False, "create"),
    "store": ("POST", False, ""),
    "show": ("GET", True, ""),
    "edit": ("GET", True, "edit"),
    "update": ("PUT PATCH", True, ""),
    "destroy": ("DELETE", True, ""),
}


class _Group(NamedTuple):
    """What the groups around a route, and the calls chained to it, add up to."""

    constraints: dict[str, str]
    prefix: str = ""
    name: str = ""
    namespace: str = ""
    controller: Expression | None = None


def read_routes(file: Source) -> None:
    application = Target.shared(f"laravel:{file.project('composer.json') or ''}")
    own, usual = Target.whole_file(), re.search(r"(?i)(?:^|/)routes/(web|api)\.php$", file.path)
    is_provider = bool(re.search(r"Provider\.php$|bootstrap/app\.php$", file.path))
    file.add(Router(application, is_application=True))
    if usual or is_provider:
        prefix = Pattern("api" if usual and usual[1] == "api" else "")
        file.add(Mount(application, own, prefix, 1, 1, is_fallback=True))
    for string in file.code.strings(r"""\.php(?=["'])"""):
        _mount_file(file, string)
    patterns = [call for call in file.code.calls("patterns?") if _is_on_router(call)]
    base = _Group({name: text for call in patterns for name, text in _constraints(call).items()})
    for call in file.code.calls(f"{_REGISTERING}|{_RESOURCES}"):
        if _is_on_router(call) and call.arguments:
            group = _group_of(call, base)
            if re.fullmatch(_RESOURCES, call.name):
                listed = [(pair.head, pair.value) for pair in call.arguments[0].pairs]
                for name, controller in listed or [(call.argument(0), call.argument(1))]:
                    _add_resource(file, call, text_of(name), controller, group)
            else:
                # The site's fallback comes after the routes of every file.
                is_last = call.name == "fallback" and usual and usual[1] == "web"
                _add_route(file, call, group, application if is_last else own)


def _is_on_router(call: Expression) -> bool:
    return call.receiver is not None and call.chain[0].name in ("Route", "router")


def _mount_file(file: Source, path: Expression) -> None:
    """Mount a file of routes that a `group`, a `require` or `withRouting` names."""
    child = Target.file(path.text.replace(HOLE, "").rpartition("../")[2].lstrip("/"))
    holder = next((call for call in path.around("call") if call.name in ("group", "withRouting")), None)
    kind = path.enclosing("pair", "function")
    if holder and holder.name == "withRouting" and kind and kind.form == "pair":
        if kind.name in ("web", "api"):
            prefix = text_of(holder.option("apiPrefix"), "api") if kind.name == "api" else ""
            mount = Mount(Target.whole_file(), child, Pattern(prefix), path.line, path.column)
            file.add(mount._replace(priority=int(kind.name == "api")))
    elif "routes/" in f"{file.path} {path.text}".lower():
        group = _group_of(path, _Group({}))
        prefix_pattern = with_constraints(braces(group.prefix), group.constraints)
        file.add(Mount(Target.whole_file(), child, prefix_pattern, path.line, path.column, group.name))


def _group_of(inner: Expression, group: _Group) -> _Group:
    groups = [call for call in inner.around("call") if call.name == "group"][::-1]
    for call in (*groups, inner):
        settings = [(link.name, link.argument(0), link) for link in call.chain[1:-1]]
        arrays = [given.resolved for given in call.arguments] if call.form == "call" else []
        pairs = [pair for array in arrays for pair in array.pairs if call.name not in ("view", "inertia")]
        settings += [(pair.name, pair.value, pair) for pair in pairs if pair.name != "name"]
        settings += [(link.name, link.argument(0), link) for link in call.following if call is inner]
        for name, value, setting in settings:
            if name == "prefix":
                group = group._replace(prefix=f"{group.prefix}/{text_of(value).strip('/')}")
            elif name == "as" and setting.form == "pair" and re.fullmatch(_RESOURCES, call.name):
                group = group._replace(name=f"{group.name}{text_of(value)}.")
            elif name in ("as", "name") and not setting.argument(1):
                group = group._replace(name=group.name + text_of(value))
            elif name == "namespace" and is_known(text := text_of(value)):
                group = group._replace(namespace=text if text[0] == "\\" else f"{group.namespace}\\{text}")
            elif name == "controller":
                group = group._replace(controller=value)
            elif name.startswith("where"):
                group = group._replace(constraints=group.constraints | _constraints(setting))
    return group


def _constraints(setting: Expression) -> dict[str, str]:
    given = setting.arguments if setting.form == "call" else list(filter(None, [setting.value]))
    if not given:
        return {}
    if setting.name == "whereIn":
        found = {given[0].text: "|".join(map(re.escape, texts_in(given[-1])))}
    elif setting.name in _CONSTRAINTS:
        found = dict.fromkeys(texts_in(given[0]), _CONSTRAINTS[setting.name])
    else:
        found = {pair.name: text_of(pair.value) for pair in given[0].pairs} or {given[0].text: given[-1].text}
    return {name: text.lstrip("^").rstrip("$") for name, text in found.items() if is_known(text)}


def _add_route(file: Source, call: Expression, group: _Group, router: Target) -> None:
    first = {"match": 1, "fallback": -1}.get(call.name, 0)  # the position of the path
    path, action = call.argument(first, "uri"), call.argument(first + 1, "action")
    if path is None or action is None:
        return
    file.claim(path)
    methods = texts_in(call.argument(0)) if call.name == "match" else [call.name]
    if call.name in ("view", "inertia", "livewire"):
        view = f"views/{action.text.replace('.', '/')}.blade.php"
        methods, handlers = ["GET"], (Target.file(view), *callable_targets(action, "render"))
    elif call.name in ("redirect", "permanentRedirect"):
        methods, handlers = [ANY_METHOD], (Target.defined("", call.line),)
    else:
        closure = next((item for item in action.parts if item.form == "function"), None)
        handlers = _handlers(file, action.option("uses") or closure or action, group)
    is_fallback = call.name == "fallback"
    pattern = _pattern(group, "{*path}" if is_fallback else path.text)
    names = (*filter(None, [group.name]), *_record_names(pattern), *_action_names(action, group))
    for method in ["GET"] if is_fallback else methods:
        route = Route(method.upper(), pattern, handlers, router, call.line, call.column, _IN_ORDER, names)
        file.add(route._replace(priority=-is_fallback))


def _add_resource(
    file: Source, call: Expression, name: str, controller: Expression | None, group: _Group
) -> None:
    settings = {link.name: link.arguments for link in call.following}
    settings |= {
        pair.name: [pair.value] for array in call.arguments[2:] for pair in array.pairs if pair.value
    }

    def listed(setting: str) -> list[str]:
        return [text for given in settings.get(setting, ()) for text in texts_in(given)]

    def mapped(setting: str, key: str, default: str) -> str:
        return next((text_of(given.option(key), default) for given in settings.get(setting, ())), default)

    folder, _, name = name.rpartition("/")
    records = []
    for word in name.split("."):
        parameter = mapped("parameters", word, singularize(word)).replace("-", "_")
        records.append(f"{word}/{{{parameter}}}")
    is_singleton, unwanted = "ingleton" in call.name, listed("except")
    unwanted += ["create", "edit"] if call.name.startswith("api") else []
    if is_singleton:
        unwanted += ["index"] if "creatable" in settings else ["index", "create", "store"]
        unwanted += [] if settings.keys() & {"creatable", "destroyable"} else ["destroy"]
    for action in listed("only") or _ACTIONS:
        if controller is None or action in unwanted or action not in _ACTIONS:
            continue
        methods, is_on_record, ending = _ACTIONS[action]
        is_shallow = is_on_record and "shallow" in settings
        path = records[-1] if is_shallow else "/".join(records)
        path = path if is_on_record and not is_singleton else path.rpartition("/")[0]
        pattern = _pattern(group, f"{folder}/{path}/{ending}")
        stem = (listed("names") or [name.rpartition(".")[2] if is_shallow else name])[0]
        names = (group.name + mapped("names", action, f"{stem}.{action}"), *_record_names(pattern))
        names += (f"{_short_name(controller)}@{action}",)
        handlers = _handlers(file, controller, group._replace(controller=None), action)
        for method in methods.split():
            file.add(
                Route(
                    method, pattern, handlers, Target.whole_file(), call.line, call.column, _IN_ORDER, names
                )
            )


def _handlers(file: Source, action: Expression, group: _Group, usual: str = "__invoke") -> tuple[Target, ...]:
    if not is_known(text := action.text):
        return callable_targets(action, usual)
    if group.controller and not re.search(r"[@\\]", text):
        return _handlers(file, group.controller, group._replace(controller=None), text)
    if group.namespace and not text.startswith("\\"):
        return named_target(f"{group.namespace}\\{text}", usual), named_target(text, usual)
    # The namespace may come from the provider that loads the file, and is then usually named after the file.
    stem = file.path.rpartition("/")[2].removesuffix(".php")
    return named_target(f"{stem}\\{text}", usual), named_target(text, usual)


def _pattern(group: _Group, path: str) -> Pattern:
    path = re.sub(r"\{(\w+):\w+", r"{\1", f"{group.prefix}/{path}")  # `{pet:slug}` names a column
    return with_constraints(joined(braces(re.sub(r"/+", "/", path).rstrip("/"))), group.constraints)


def action_name(action: Expression) -> str:
    """Return a route's action as `PetController@show`, which is how the `action` helper refers to it."""
    owner, *method = action.items or [action]
    return "@".join([_short_name(owner), *(part.text for part in method)])


def _action_names(action: Expression, group: _Group) -> list[str]:
    owner = f"{_short_name(group.controller)}@" if group.controller and action.form == "text" else ""
    return list(filter(is_known, [owner + action_name(action.option("uses") or action)]))


def _short_name(owner: Expression) -> str:
    return named.name if (named := class_in(owner)) else owner.text.rpartition("\\")[2]


def _record_names(pattern: Pattern) -> list[str]:
    """Return the names by which `$pet->url("/edit")` finds `/pets/{id}/edit`: `pet:/edit` and `:/edit`."""
    record = re.search(r"/([\w-]+)/\{\w+\}((?:/[\w-]+)*)$", pattern.path)
    return [f"{kind}:{record[2]}" for kind in (singularize(record[1]), "")] if record else []
