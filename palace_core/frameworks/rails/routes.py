"""`Mapper`: reading `routes.rb` with the scopes, names and order that Rails' own mapper gives it."""

import re
from itertools import count
from typing import NamedTuple

from inflection import pluralize, singularize, underscore

from palace_core.syntax.application.facts import ANY_METHOD, Matching, Mount, Pattern, Route, Router, Target
from palace_core.syntax.application.patterns import colons, with_constraints
from palace_core.syntax.application.source import Source, handler_targets
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, is_known, text_of, texts_in

Options = dict[str, Expression]

VERBS = ("get", "post", "put", "patch", "delete", "options")

_MATCHING = Matching(in_order=True, has_formats=True)
_MOST_CALLS = 20_000  # concerns that use each other multiply their calls
_VIEW_ENDINGS = "html.erb html.haml html.slim erb json.jbuilder json.erb xml.builder turbo_stream.erb js.erb"
_INHERITED = ("to", "action", "via", "only", "except", "path_names")
_WITHOUT_OWN_PATH = ("index", "create", "new", "show", "update", "destroy")
# Each standard action's level and methods, in the order in which Rails tries them.
_ACTIONS = {
    "index": ("collection", "get"),
    "create": ("collection", "post"),
    "new": ("new", "get"),
    "edit": ("member", "get"),
    "show": ("member", "get"),
    "update": ("member", "patch put"),
    "destroy": ("member", "delete"),
}
# For each of Devise's controllers, its actions: the name, the methods and the path.
_DEVISE = {
    "sessions": "new get sign_in, create post sign_in, destroy delete sign_out",
    "passwords": "new get password/new, edit get password/edit, update patch+put password, "
    "create post password",
    "registrations": "new get sign_up, edit get edit, update patch+put /, destroy delete /, create post /",
    "confirmations": "new get confirmation/new, show get confirmation, create post confirmation",
    "unlocks": "new get unlock/new, show get unlock, create post unlock",
}


class _Resource(NamedTuple):
    path: str
    member_name: str
    collection_name: str
    parameter: str  # empty for a singular resource


class _Scope(NamedTuple):
    router: Target
    inherited: Options
    constraints: dict[str, str]
    path: str = ""
    name: str = ""
    module: str = ""
    controller: str = ""
    level: str = ""  # "resources", "nested", "member", "collection" or "new"
    resource: _Resource = _Resource("", "", "", "")
    is_shallow: bool = False
    shallow_path: str = ""
    shallow_name: str = ""


class Mapper:
    def __init__(self, file: Source) -> None:
        self._file = file
        self._application = Target.shared(f"rails:{file.project('Gemfile') or ''}")
        self._concerns: dict[str, Expression | None] = {}
        self._names: set[str] = set()
        self._priorities, self._calls = count(0, -1), count()

    def read(self) -> None:
        """Record the file's routes. Those outside a `draw` block are served where the file is drawn."""
        own = Target.whole_file()
        self._file.add(
            Router(self._application, is_application=True),
            Mount(self._application, own, Pattern(), 1, 1, is_fallback=True),
        )
        self._read_block(self._file.code.root, _Scope(own, {}, {}))

    def _read_block(self, block: Expression | None, scope: _Scope) -> None:
        for call in block.inside("call") if block else ():
            if (call.receiver is None or call.value) and next(self._calls) < _MOST_CALLS:
                own = {pair.name: pair.value for pair in call.pairs if pair.value}
                replaced = ("only", "except") if own.keys() & {"only", "except"} else ()
                inherited = {key: value for key, value in scope.inherited.items() if key not in replaced}
                self._read_call(call, inherited | own, scope)

    def _read_call(self, call: Expression, options: Options, scope: _Scope) -> None:
        name, words = call.name, [text for part in call.arguments for text in texts_in(part)]
        for part in call.parts:
            self._file.claim(part)
        if name in (*VERBS, "match", "root"):
            self._match(call, options, scope)
        elif name in ("resources", "resource"):
            for word in words:
                self._resources(call, word, options, _entered(scope, "nested"))
        elif name == "concern" and words:
            self._concerns[words[0]] = call.value
        elif name == "concerns":
            self._use_concerns(words, scope)
        elif name == "mount":
            self._mount(call, options, scope)
        elif name == "devise_for" and words:
            self._devise(call, words[0], options, scope)
        elif name == "draw" and words and not call.value:
            self._serve(call, Target.file(f"routes/{words[0]}.rb"), scope.path, scope)
        elif name not in ("direct", "resolve", "redirect"):
            self._read_block(call.value, self._scope_of(call, words, options, scope))

    def _scope_of(self, call: Expression, words: list[str], options: Options, scope: _Scope) -> _Scope:
        """Return the scope inside a call's block. A call that is not Rails' own changes nothing."""
        name, word, given = call.name, "/".join(words), _texts(options)
        if name in ("member", "collection", "new", "nested"):
            return _entered(scope, name)
        if name == "namespace":
            given = {"path": word, "as": word, "module": word} | given
            return _scoped(_entered(scope, "nested"), given, options)
        if name in ("scope", "constraints", "defaults"):
            return _scoped(scope, given | ({"path": word} if word else {}), options)
        if name == "controller":
            return scope._replace(controller=word)
        if name == "shallow":
            return scope._replace(is_shallow=True)
        if name == "with_options":
            return scope._replace(inherited=options)
        if call.receiver and call.receiver.name == "routes":
            engine = call.receiver.receiver
            if engine and engine.name == "Engine":
                return _Scope(_engine(engine), {}, {}, module=underscore(engine.chain[0].name))
            return _Scope(self._application, {}, {})
        return scope

    def _use_concerns(self, names: list[str], scope: _Scope) -> None:
        for name in names:
            block = self._concerns.pop(name, None)  # so that a concern cannot use itself
            self._read_block(block, scope)
            self._concerns[name] = block

    def _resources(self, call: Expression, word: str, options: Options, scope: _Scope) -> None:
        given, is_plural = _texts(options), call.name == "resources"
        name, path = given.pop("as", word), given.pop("path", word)
        member = singularize(name) if is_plural else name
        collection = f"{name}_index" if is_plural and member == name else name
        given.setdefault("controller", word if is_plural else pluralize(word))
        scope = _scoped(scope, given, options)._replace(
            level="resources",
            resource=_Resource(path, member, collection, given.get("param", "id") if is_plural else ""),
            inherited=scope.inherited | {key: options[key] for key in options.keys() & {"path_names"}},
        )
        self._read_block(call.value, scope)
        self._use_concerns(texts_in(call.option("concerns")), scope)
        wanted = texts_in(options["only"]) if "only" in options else list(_ACTIONS)
        unwanted = texts_in(options.get("except")) + ([] if is_plural else ["index"])
        for action in sorted(_ACTIONS, key=lambda action: action == "create" and not is_plural):
            if action in wanted and action not in unwanted:
                level, methods = _ACTIONS[action]
                inner = _entered(scope, level, _path_name(options, "new"))
                path = _path_name(options, "edit") if action == "edit" else ""
                helper = _helper_name(inner, "edit" if action == "edit" else "")
                self._add(call, inner, methods.split(), path, f"{scope.controller}#{action}", helper)

    def _match(self, call: Expression, options: Options, scope: _Scope) -> None:
        given = _texts(options)
        arrow = call.pairs[0] if call.pairs and not call.arguments else None  # `"path" => "pets#show"`
        written = arrow.head if arrow else call.argument(0)
        to = options.get("to") or (arrow.value if arrow else None)
        if call.name == "root":
            word, is_action, to = "", False, to or written
            given.setdefault("as", "root")
        elif written and written.form == "text":
            word, is_action = written.text, written.source.startswith(":")
        else:
            return
        scope = _entered(scope, given.get("on") or ("nested" if scope.resource.parameter else "member"))
        is_standard = word in _WITHOUT_OWN_PATH and scope.level in ("member", "collection", "new")
        plain = word.strip("/").replace("-", "_") if re.fullmatch(r"[\w/-]+", word) else ""
        controller, action = given.get("controller", scope.controller), given.get("action", plain)
        if to and "#" in to.text:
            controller, _, action = to.text.partition("#")
            controller = controller or scope.controller
        elif to and to.form == "text":
            controller, action = (controller, to.text) if to.source[0] == ":" else (to.text, action)
        elif "/" in action:
            controller, _, action = action.rpartition("/")
        path = given.get("path", "" if is_standard else word) if is_action else word
        helper = _helper_name(scope, given.get("as", "" if is_standard else plain.replace("/", "_")))
        is_named = "as" in given or ("as" not in options and plain)
        methods = texts_in(options.get("via")) if call.name == "match" else [call.name.replace("root", "get")]
        application = to if to and to.text == HOLE else None  # a redirection, a lambda or a Rack application
        scope = scope._replace(
            constraints=scope.constraints | _constraints(options),
            module=_joined("/", scope.module, given.get("module", "")),
        )
        endpoint = "" if application else f"{controller}#{action}"
        self._add(call, scope, methods or ["all"], path, endpoint, helper if is_named else "", application)

    def _devise(self, call: Expression, users: str, options: Options, scope: _Scope) -> None:
        """Record Devise's routes, for only those of its controllers that the application replaces."""
        given, replaced = _texts(options), options.get("controllers")
        scope = scope._replace(path=f"{scope.path}/{given.get('path', users)}", module="")
        for pair in replaced.pairs if replaced else ():
            for entry in filter(None, _DEVISE.get(pair.name, "").split(", ")):
                action, methods, path = entry.split()
                prefix = action if action in ("new", "edit") or path == "sign_out" else ""
                helper = _joined("_", prefix, scope.name, singularize(users), singularize(pair.name))
                endpoint = f"{text_of(pair.value)}#{action}"
                self._add(call, scope, methods.split("+"), _path_name(options, path), endpoint, helper)

    def _mount(self, call: Expression, options: Options, scope: _Scope) -> None:
        arrow = call.pairs[0] if call.pairs and not call.arguments else None
        mounted, at = (arrow.head, arrow.value) if arrow else (call.argument(0), options.get("at"))
        if mounted and at:
            self._serve(call, _engine(mounted), f"{scope.path}/{at.text}", scope._replace(name=""))
            if at.text.strip("/"):  # a library's routes are not in the repository
                self._add(call, scope, ["all"], f"{at.text}/*path", "", text_of(options.get("as")), mounted)

    def _serve(self, call: Expression, child: Target, path: str, scope: _Scope) -> None:
        prefix, names = _pattern(path, scope), scope.name and f"{scope.name}_"
        mount = Mount(scope.router, child, prefix, call.line, call.column, names)
        self._file.add(mount._replace(priority=next(self._priorities)))

    def _add(
        self,
        call: Expression,
        scope: _Scope,
        methods: list[str],
        path: str,
        endpoint: str,
        helper: str,
        application: Expression | None = None,
    ) -> None:
        """Record a route for each method, named by `controller#action` and by its helper if still free."""
        endpoint = endpoint[1:] if endpoint[:1] == "/" else endpoint and _joined("/", scope.module, endpoint)
        handlers = _action_targets(endpoint) if endpoint else handler_targets(application)[-1:]
        pattern = _pattern(f"{scope.path}/{path}", scope)
        for method in methods:
            names = tuple(filter(None, ("" if helper in self._names else helper, endpoint)))
            self._names.add(helper)
            verb = ANY_METHOD if method == "all" else method.upper()
            route = Route(verb, pattern, handlers, scope.router, call.line, call.column, _MATCHING, names)
            self._file.add(route._replace(priority=next(self._priorities)))


def _action_targets(endpoint: str) -> tuple[Target, ...]:
    """Return an action's method, and the view that Rails renders if there is no such method."""
    controller, _, action = endpoint.partition("#")
    views = "|".join(f"views/{controller}/{action}.{ending}" for ending in _VIEW_ENDINGS.split())
    return Target.file(f"controllers/{controller}_controller.rb").then(action), Target.file(views)


def _engine(constant: Expression) -> Target:
    return Target.shared(f"rails:{constant.source.lstrip(':')}")


def _scoped(scope: _Scope, given: dict[str, str], options: Options) -> _Scope:
    """Return a scope with the options of `scope`, `namespace` or `resources` added."""
    path, name = given.get("path", ""), given.get("as", "")
    outer_path, outer_name = ("", "") if scope.level == "nested" else (path, name)
    return scope._replace(
        path=f"{scope.path}/{path}",
        name=_joined("_", scope.name, name),
        module=_joined("/", scope.module, given.get("module", "")),
        controller=given.get("controller", scope.controller),
        is_shallow=options["shallow"].source == "true" if "shallow" in options else scope.is_shallow,
        shallow_path=f"{scope.shallow_path}/{given.get('shallow_path', outer_path)}",
        shallow_name=_joined("_", scope.shallow_name, given.get("shallow_prefix", outer_name)),
        constraints=scope.constraints | _constraints(options),
        inherited=scope.inherited | {key: options[key] for key in _INHERITED if key in options},
    )


def _entered(scope: _Scope, level: str, new: str = "new") -> _Scope:
    """Return the scope for a `member`, `collection`, `new` or `nested` level of a `resources` block."""
    if scope.level != "resources":
        return scope
    path, member, _, parameter = scope.resource
    if scope.is_shallow and parameter and level in ("member", "nested"):
        scope = scope._replace(path=scope.shallow_path, name=scope.shallow_name)
    if level == "nested":
        nested = f"{member}_{parameter}"
        constraints = {nested: scope.constraints[parameter]} if parameter in scope.constraints else {}
        scope = scope._replace(
            name=_joined("_", scope.name, member), constraints=scope.constraints | constraints
        )
        parameter = parameter and nested
    ending = {"collection": "", "new": new}.get(level, parameter and f":{parameter}")
    return scope._replace(level=level, path=f"{scope.path}/{path}/{ending}")


def _helper_name(scope: _Scope, own: str) -> str:
    member, collection = scope.resource.member_name, scope.resource.collection_name
    parts = {
        "collection": (own, scope.name, collection),
        "new": (own, "new", scope.name, member),
        "member": (own, scope.name, member),
    }
    return _joined("_", *parts.get(scope.level, (scope.name, own)))


def _pattern(path: str, scope: _Scope) -> Pattern:
    path = re.sub(r"/+", "/", path.replace("(.:format)", "")).rstrip("/")
    return with_constraints(colons(re.sub(r"/(\(+)/?", r"\1/", path) or "/"), scope.constraints)


def _constraints(options: Options) -> dict[str, str]:
    """Return the regular expressions among a call's options, and in its `constraints`."""
    pairs = options["constraints"].resolved.pairs if "constraints" in options else []
    values = options | {pair.name: pair.value for pair in pairs if pair.value}
    literals = {key: re.fullmatch(r"(?:/|%r.)(.*).", value.resolved.source) for key, value in values.items()}
    return {key: literal[1] for key, literal in literals.items() if literal and "#{" not in literal[1]}


def _texts(options: Options) -> dict[str, str]:
    """Return the options that are strings or symbols. A `nil` path is an empty one."""
    texts = {
        key: value.text for key, value in options.items() if is_known(value.text) or value.form == "text"
    }
    return texts | ({"path": ""} if "path" in options and options["path"].source == "nil" else {})


def _path_name(options: Options, word: str) -> str:
    return text_of(options["path_names"].option(word), word) if "path_names" in options else word


def _joined(separator: str, *parts: str) -> str:
    return separator.join(filter(None, parts))
