"""Rules for Laravel's routes, URL helpers, views, components, settings, models and migrations."""

import re

from inflection import camelize, tableize, underscore

from palace_core.frameworks.http.calls import method_around
from palace_core.frameworks.http.url_helpers import method_at
from palace_core.frameworks.laravel import blade
from palace_core.frameworks.laravel.routes import action_name, read_routes
from palace_core.frameworks.php.classes import callable_targets
from palace_core.syntax.application.facts import Position, Request, Target
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, text_of, texts_in
from palace_core.syntax.expressions.tree import ExpressionTree

_VIEW = r"(?i)(?:^|/)views/(.*?)\.(?:blade\.php|php|twig)$"
_NAMING_ROUTES = "route|to_route|signedRoute|temporarySignedRoute|redirectToRoute"
_MAKING_URLS = "url|secure_url|redirect|to|intended"
_OF_RECORDS = "url|getUrl|path|getPath|link|getLink"
_ANY_RECORD = ("entity", "model", "record", "item", "resource")  # variables that do not say of which kind
# The position of the view among the arguments of each function and directive that takes one.
_RENDERING = {
    **dict.fromkeys(("view", "markdown", "make", "first", "loadView", "layout", "_extends", "_component"), 0),
    **dict.fromkeys(("_include", "_includeIf", "_includeFirst", "_each"), 0),
    **dict.fromkeys(("_includeWhen", "_includeUnless"), 1),
}
_RAW_TABLE = "table|from|join|leftJoin|rightJoin|crossJoin|assertDatabase(?:Has|Missing|Count)"


@rule(languages="php", words=("Route::", "$router->", "withRouting("))
def routes(file: Source) -> None:
    if not file.path.endswith(".blade.php"):
        read_routes(file)


@rule(
    languages="php",
    words=("oute(", "url(", "Url(", "path(", "redirect(", "URL::", "action(", "Json(", "->get('"),
    is_deferred=True,
)
def requests(file: Source) -> None:
    if _is_in_laravel(file) and not file.path.endswith(".blade.php"):
        _read_requests(file, file.code)


@rule(
    languages="php",
    words=("view(", "View", "view:", "markdown", "Inertia::", "inertia(", "config(", "Config::"),
)
def views_and_settings(file: Source) -> None:
    if _is_in_laravel(file) and not file.path.endswith(".blade.php"):
        _read_names(file, file.code)


@rule(paths=r"\.(?:twig|vue|svelte|[jt]sx?)$", words=("route(",), is_deferred=True)
def routes_named_outside_php(file: Source) -> None:
    """Record requests by `route("name")` in Twig and JavaScript, as TwigBridge and Ziggy provide."""
    if _is_in_laravel(file):
        for name, at, match in file.find(r"""(?:(\w+)\(\s*)?\broute\(\s*["']([\w.-]+)["']"""):
            verb = name.upper() if name in ("get", "post", "put", "patch", "delete") else ""
            file.sends_to_named(verb or method_at(file, match.start()), match[2].decode(), at)


@rule(paths=_VIEW)
def view_names(file: Source) -> None:
    """Record a view under its dotted name, and under `*.rest` in case its first folder is a theme's root."""
    view = re.search(_VIEW, file.path)
    assert view
    name = view[1].replace("/", ".")
    for key in (name, f"*.{name.partition('.')[2]}") if "." in name else (name,):
        file.provides(f"template:{key}", Position(1), Target.whole_file())


@rule(paths=r"\.blade\.php$")
def blade_templates(file: Source) -> None:
    code = blade.php_in(file)
    _read_requests(file, code)
    _read_names(file, code)
    for name, at, match in file.find(
        r"""(?:<x-|<livewire:|@livewire\(["'])(?:\w+::)?([\w.-]+)""", in_markup=True
    ):
        folder = "Components" if match[0].startswith(b"<x-") else "Livewire"
        owner = ".".join(camelize(part.replace("-", "_")) for part in name.split(".") if part)
        view = f"template:{folder.lower()}.{name}"
        keys = [f"tag:{folder}.{owner}", view, f"{view}.index", f"{view}.{name.rpartition('.')[2]}"]
        file.consumes(keys, at)
    for use in code.named(r"[A-Za-z_]\w*", "call", "member"):
        owner = use.receiver.name if use.receiver else ""
        if not owner:
            file.consumes(f"tag:{use.name}()", use)
        elif owner[0].isupper():
            file.consumes(f"symbol:php:{owner}" + ("" if use.name == "class" else f".{use.name}"), use)
        else:  # a name of one word, such as `title`, is too common to go by alone
            owners = [camelize(owner), ""] if use.name != use.name.lower() else [camelize(owner)]
            file.consumes([f"symbol:php:{found}.{use.name}" for found in owners], use, is_certain=False)


@rule(languages="php", words=("\nfunction ", "function_exists", "Blade::", "extends Component"))
def code_for_templates(file: Source) -> None:
    """Record the global functions, Blade directives and component classes that templates can use."""
    for function in file.code.named(r"(?<=function )\w+", "function"):
        if not function.enclosing("class", "function"):
            file.provides(f"tag:{function.name}()", function, definition_target(function))
    for call in file.code.calls("directive|if"):
        if call.receiver and call.receiver.name == "Blade":
            file.provides(f"tag:_{text_of(call.argument(0))}()", call, *callable_targets(call.argument(1)))
    if component := re.search(r"/((?:Components|Livewire)/.*)\.php$", file.path):
        for found in file.code.named("render", "function") or file.code.named(r"(?<=class )\w+", "class"):
            file.provides(f"tag:{component[1].replace('/', '.')}", found, definition_target(found))


@rule(paths=r"(?i)(?:^|/)config/[\w-]+\.php$")
def settings(file: Source) -> None:
    stem = file.path.rpartition("/")[2].removesuffix(".php")
    returned = file.code.root.inside("return") if _is_in_laravel(file) else ()
    pending = [(stem, statement.value) for statement in returned]
    for name, array in pending:
        for pair in array.pairs if array and array.form == "list" else ():
            file.provides(f"config:{name}.{pair.name}", pair)
            pending.append((f"{name}.{pair.name}", pair.value))


@rule(languages="php", words=("Schema::", "DB::", "oin('", "assertDatabase"))
def tables(file: Source) -> None:
    for call in (
        file.code.calls(f"create|drop|dropIfExists|rename|{_RAW_TABLE}") if _is_in_laravel(file) else ()
    ):
        key = f"table:{text_of(call.argument(int(call.name == 'rename'))).lower().partition(' ')[0]}"
        if call.chain[0].name == "Schema":
            whole = Target.defined("", call.line, call.last_line)
            file.provides(key, call, whole, is_secondary=call.name != "create")
        elif re.fullmatch(_RAW_TABLE, call.name):
            file.consumes(key, call)


@rule(languages="php", words=("Eloquent", "Model", "Authenticatable", "$table ="))
def models(file: Source) -> None:
    """Link each Eloquent model to its table; only as likely if its base class is the application's own."""
    for model in file.code.named(r"(?<=class )\w+(?= extends)", "class") if _is_in_laravel(file) else ():
        base = model.parts[0].name if model.parts else ""
        given = [found.value for found in model.inside("assignment") if found.name == "table"]
        is_model = bool(given) or base.endswith(("Model", "Authenticatable", "Pivot"))
        if is_model or re.search(r"app/Models/|/Models/\w+\.php$", file.path):
            usual = underscore(model.name) if base.endswith("Pivot") else tableize(model.name)
            name = text_of(given[0] if given else None, usual)
            file.consumes(f"table:{name.lower()}", model, is_certain=is_model)


def _read_requests(file: Source, code: ExpressionTree) -> None:
    for call in code.calls(f"{_NAMING_ROUTES}|action|{_MAKING_URLS}|{_OF_RECORDS}"):
        given, start = call.argument(0), call.chain[0].name
        is_helper = call.receiver is None or start in ("redirect", "Redirect", "URL", "url", "response")
        if not is_helper and re.fullmatch(_OF_RECORDS, call.name):
            _send_to_record(file, call)
        elif given is None or not (is_helper or call.name == "redirectToRoute"):
            continue
        elif re.fullmatch(f"{_NAMING_ROUTES}|action", call.name):
            for name in [action_name(given)] if call.name == "action" else given.texts:
                file.sends_to_named(_method(file, call), name, call)
        elif re.fullmatch(_MAKING_URLS, call.name) and not _is_continued(file, call):
            method = _method(file, call)
            file.claim(given)
            for text in given.texts:
                path = text if re.match(rf"/|\w+://|{HOLE}", text) else f"/{text}"
                file.sends(method, path, given, purpose="link" if method == "GET" else "data")
    for call in code.calls("(?:get|post|put|patch|delete)(?:Json)?") if "Test" in file.path else ():
        given, is_own = call.argument(0), all(link.form != "member" for link in call.chain)
        if given and is_own and call.chain[0].name == "this" and re.fullmatch(r"[\w-]+", given.text):
            file.sends(call.name.removesuffix("Json"), f"/{given.text}", given)  # it needs no first slash


def _is_continued(file: Source, url: Expression) -> bool:
    """Whether a URL is only a start, as in `{{ url('/pets') }}/7`. The rule for any markup reads those."""
    end = url.node.end_byte - len(blade.OPENING)
    return file.path.endswith(".blade.php") and file.data[end : end + 4].lstrip().startswith(b"}}/")


def _send_to_record(file: Source, call: Expression) -> None:
    """Record `$pet->url("/edit")` or `$pet->path() . "/edit"` as a likely request for `/pets/{id}/edit`."""
    outer = call.parent
    whole = outer if outer and outer.form == "operation" and outer.receiver is call else call
    ending = text_of(call.argument(0) if whole is call else whole.value).partition("?")[0].strip("/")
    record = underscore(call.receiver.name if call.receiver else "").rpartition("_")[2]
    record = "" if record in _ANY_RECORD else record
    if (record or ending) and HOLE not in ending and (method := _method(file, whole)):
        file.add(Request(f"{record}:/{ending}".rstrip("/"), method, call.line, call.column, is_named=True))


def _method(file: Source, url: Expression) -> str:
    if re.match(r"(?i)redirect|to_route", url.chain[0].name) or url.name == "redirectToRoute":
        return "GET"
    if file.path.endswith(".blade.php"):
        return method_at(file, url.node.start_byte - len(blade.OPENING))
    return method_around(url)


def _read_names(file: Source, code: ExpressionTree) -> None:
    """Record the views, Inertia's pages and the settings that code names."""
    named = [pair.value for pair in code.named("view|markdown", "pair")]
    for call in code.calls("|".join(_RENDERING)):
        if call.name not in ("make", "first") or call.chain[0].name in ("View", "view"):
            named.append(call.argument(_RENDERING[call.name]))
    for given in filter(None, named):
        for name in given.texts if given.form != "list" else texts_in(given):
            dotted = name.rpartition("::")[2].replace("/", ".")
            file.consumes([f"template:{dotted}", *([f"template:*.{dotted}"] if "." in dotted else [])], given)
    for call in code.calls("config|get|render|inertia"):
        name, start = text_of(call.argument(0)), call.chain[0].name
        if name and start in ("config", "Config"):
            file.consumes(f"config:{name}", call)
        elif start in ("inertia", "Inertia"):
            pages = [
                f"{file.project('composer.json')}resources/js/{word}/{name}" for word in ("Pages", "pages")
            ]
            file.consumes(
                [f"file:{page}.{kind}" for page in pages for kind in ("vue", "tsx", "jsx", "svelte")], call
            )


def _is_in_laravel(file: Source) -> bool:
    return file.project("composer.json", r'"(?:laravel|illuminate)/') is not None
