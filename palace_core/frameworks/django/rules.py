"""Rules for Django's URL configurations, its REST framework's routers, and `reverse`."""

from palace_core.frameworks.http.calls import method_around
from palace_core.syntax.application.facts import (
    ANY_METHOD,
    Matching,
    Mount,
    Pattern,
    Route,
    Router,
    Target,
)
from palace_core.syntax.application.patterns import angles, joined, pattern_of, regular_expression
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, is_known, text_of, texts_in

_IN_ORDER = Matching(in_order=True)
_WITH_FORMATS = Matching(in_order=True, has_formats=True)
_URL_CALLS = "path|re_path|url"
_VERBS = ("get", "post", "put", "patch", "delete")
_DETAIL = Pattern("{pk}/", (("pk", "[^/.]+"),))
# A view set's standard actions: the method, and whether the action is on one object.
_ACTIONS = {
    "list": ("GET", False),
    "create": ("POST", False),
    "retrieve": ("GET", True),
    "update": ("PUT", True),
    "partial_update": ("PATCH", True),
    "destroy": ("DELETE", True),
}
_ACTIONS_OF_BASES = {
    "ModelViewSet": tuple(_ACTIONS),
    "ReadOnlyModelViewSet": ("list", "retrieve"),
    "ListModelMixin": ("list",),
    "CreateModelMixin": ("create",),
    "RetrieveModelMixin": ("retrieve",),
    "UpdateModelMixin": ("update", "partial_update"),
    "DestroyModelMixin": ("destroy",),
}


@rule(languages="python", words=("urlpatterns", "django.urls import path", "import include", "def get_urls"))
def url_patterns(file: Source) -> None:
    module = Target.whole_file()
    app_names = [text_of(found.value) for found in file.code.named("app_name", "assignment")]
    is_root = file.path.endswith("urls.py") and ("admin.site" in file.text or "include(" in file.text)
    file.add(Router(module, name_prefix=_namespace(*app_names[:1]), is_application=is_root))
    assignments = file.code.named(r"\w*(?:patterns|urls)", "assignment")
    served = [
        found for found in assignments if found.name == "urlpatterns" and not found.enclosing("function")
    ]
    for last in served[-1:]:
        file.add(Mount(module, _holder(last), Pattern(), last.line, last.column))
    for assignment in assignments:
        holder = _holder(assignment)
        for added in _added_lists(assignment.value):
            file.add(Mount(holder, _router(file, added), Pattern(), added.line, added.column))
    for call in file.code.calls(_URL_CALLS):
        path, view = call.argument(0, "route", "regex"), call.argument(1, "view")
        if path and view and not call.receiver:
            file.claim(path)
            _read_entry(
                file, call, pattern_of(path, angles if call.name == "path" else regular_expression), view
            )


def _read_entry(file: Source, call: Expression, pattern: Pattern, view: Expression) -> None:
    holder, at = _holder(call), (call.line, call.column)
    if view.form == "call" and view.name == "include" and (included := view.argument(0, "arg")):
        is_pair = included.form == "list" and len(included.parts) == 2 and included.parts[1].form == "text"
        namespace = view.argument(1, "namespace") or (included.parts[1] if is_pair else None)
        child = _router(file, included.parts[0] if is_pair else included)
        file.add(Mount(holder, child, pattern, *at, _namespace(text_of(namespace))))
        return
    if view.form == "member" and view.name == "urls":  # as the admin site's are
        file.add(Mount(holder, _router(file, view), pattern, *at))
        return
    names = tuple(texts_in(call.argument(3, "name")))
    route = Route(ANY_METHOD, pattern, handler_targets(view), holder, *at, _IN_ORDER, names)
    as_view = next((inner for inner in (view, *view.inside("call")) if inner.name == "as_view"), None)
    if as_view is None or as_view.receiver is None:
        file.add(route)
        return
    owner, mapped = Target.written(as_view.receiver), as_view.argument(0)
    actions = {pair.name: text_of(pair.value) for pair in mapped.pairs} if mapped else {v: v for v in _VERBS}
    for verb, action in actions.items():
        file.add(route._replace(method=verb.upper(), handlers=(owner.then(action),), needs_handler=True))
    file.add(route._replace(handlers=(owner,)))  # for the methods that a library's base class answers


def _holder(entry: Expression) -> Target:
    """Return the target for the list that holds a URL pattern: a variable, an `include` or a function."""
    for outer in (entry, *entry.around("call", "assignment", "function")):
        if outer.form == "call" and outer.name == "include":
            return Target.made_at(outer)
        if outer.form == "call" and outer.name in ("append", "extend", "insert") and outer.receiver:
            outer = outer.receiver.definition or outer
        if outer.form == "assignment":
            return definition_target(_first_assignment(outer))
        if outer.form == "function":
            return definition_target(outer)
    return Target.whole_file()


def _first_assignment(assignment: Expression) -> Expression:
    """Return the first assignment of a list that is later extended, as by `patterns += […]`."""
    for _ in range(100):
        earlier = assignment.head.definition if assignment.head else None
        is_added = any(token.type == "+=" for token in assignment.node.children)
        if not is_added or earlier is None or earlier.form != "assignment" or earlier.line >= assignment.line:
            break
        assignment = earlier
    return assignment


def _added_lists(value: Expression | None) -> list[Expression]:
    """Return the named lists that an expression such as `first + router.urls + [*more]` joins."""
    if value is None or value.form in ("name", "member"):
        return [value] if value else []
    parts = [value.receiver, value.value] if value.form == "operation" else []
    if value.form == "list" or value.name in ("i18n_patterns", "format_suffix_patterns"):
        parts = [*value.arguments]
    return [added for part in parts for added in _added_lists(part)]


def _router(file: Source, included: Expression) -> Target:
    if included.form == "text":
        module = included.text.replace(".", "/")
        return Target.file(f"{module}.py|{module}/__init__.py")
    if included.form == "member" and included.name == "urls" and included.receiver:
        definition = included.receiver.definition
        if definition or "router" in included.receiver.name.lower():
            return definition_target(definition) if definition else Target.written(included.receiver)
    if included.form in ("name", "member"):
        definition = included.definition
        if definition and definition.form == "assignment":
            return _holder(_first_assignment(definition))
        return Target.written(included)
    return _holder(included)


def _namespace(name: str = "") -> str:
    return f"{name}:" if is_known(name) else ""


@rule(languages="python", words=("router.register", "Router("))
def rest_routers(file: Source) -> None:
    for call in file.code.calls("register"):
        prefix, view_set, router = call.argument(0, "prefix"), call.argument(1, "viewset"), call.receiver
        if not (prefix and view_set and router) or prefix.form != "text":
            continue
        if "router" not in f"{router.name} {router.resolved.name}".lower():
            continue
        file.claim(prefix)
        definition, at = router.definition, (call.line, call.column)
        parent = definition_target(definition) if definition else Target.written(router)
        name = text_of(call.argument(2, "basename"), view_set.name.removesuffix("ViewSet").lower())
        pattern, owner = pattern_of(prefix, regular_expression), Target.written(view_set)
        file.add(Mount(parent, owner, pattern, *at, f"{name}-"))
        for action, (method, is_detail) in _ACTIONS.items():
            path = joined(pattern, _DETAIL if is_detail else Pattern("/"))
            names = (f"{name}-{'detail' if is_detail else 'list'}",)
            route = Route(method, path, (owner.then(action),), parent, *at, _WITH_FORMATS, names)
            file.add(route._replace(needs_handler=True, priority=-1))


@rule(languages="python", words=("ViewSet", "@action("))
def rest_view_sets(file: Source) -> None:
    """Record each view set as a router, with routes for its `@action` methods and standard actions."""
    for action in file.code.calls("action"):
        function, detail = action.decorated, action.option("detail")
        owner = function.enclosing("class") if function else None
        if function and owner and detail:
            path = pattern_of(action.option("url_path"), regular_expression)
            path = joined(path if path.path else Pattern(function.name), Pattern("/"))
            path = joined(_DETAIL, path) if detail.source == "True" else path
            names = (text_of(action.option("url_name"), function.name.replace("_", "-")),)
            handler, at = definition_target(function), (action.line, action.column)
            for method in texts_in(action.option("methods")) or ["get"]:
                route = Route(
                    method.upper(), path, (handler,), definition_target(owner), *at, _WITH_FORMATS, names
                )
                file.add(route._replace(priority=1))
    for owner in file.code.named(r"\w+(?:ViewSet|View)", "class"):
        bases = [base.name for base in owner.arguments]
        endings = [
            max((end for end in _ACTIONS_OF_BASES if base.endswith(end)), key=len, default="")
            for base in bases
        ]
        target = definition_target(owner)
        for action_name in dict.fromkeys(name for end in endings for name in _ACTIONS_OF_BASES.get(end, ())):
            method, is_detail = _ACTIONS[action_name]
            handlers, names = (target.then(action_name), target), ("detail" if is_detail else "list",)
            path = _DETAIL if is_detail else Pattern("/")
            file.add(Route(method, path, handlers, target, owner.line, owner.column, _WITH_FORMATS, names))
        file.add(Router(target, needs_mount=True))


@rule(languages="python", words=("reverse", "redirect(", "resolve_url"), is_deferred=True)
def reversed_urls(file: Source) -> None:
    for call in file.code.calls("reverse|reverse_lazy|redirect|resolve_url|absolute_reverse"):
        name = call.argument(0, "viewname", "to")
        for text in name.texts if name else ():
            if "/" not in text and HOLE not in text:
                file.sends_to_named("GET" if call.name == "redirect" else method_around(call), text, call)
