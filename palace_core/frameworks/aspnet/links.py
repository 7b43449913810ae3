"""What C# refers to by a name, in a class or in Razor: actions, pages, views, and the URLs of clients."""

import posixpath
import re

from palace_core.frameworks.aspnet.projects import anonymous_values, area_of, project_of
from palace_core.frameworks.http.url_helpers import method_at
from palace_core.syntax.application.facts import Positioned
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.classes import classes_in, type_name
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, text_of
from palace_core.syntax.expressions.tree import ExpressionTree

_TO_ACTIONS = r"RedirectToAction(?:Permanent)?|(?:Created|Accepted)AtAction|Action(?:Link)?|BeginForm"
_TO_PAGES = r"RedirectToPage(?:Permanent)?|Page(?:Link)?"
_TO_ROUTES = r"RedirectToRoute|(?:Created|Accepted)AtRoute|RouteUrl"
_SENDING = r"(Http)?(Get|Post|Put|Patch|Delete)(?:FromJson|AsJson|Json|String|Stream|ByteArray)?(?:Async)?"


def page_name(file: Source) -> str:
    """Return a Razor page's name, such as `/Pets/Index`, from the path of its markup or its model."""
    return "/" + re.sub(r"^(?:.*?/)??Pages/|\.cshtml(?:\.cs)?$", "", file.path.removeprefix(project_of(file)))


def link_to_page(file: Source, method: str, values: dict[str, str], at: Positioned) -> None:
    """Record a request for the page and handler in some route values. Missing ones are the file's own."""
    own = page_name(file)
    page = posixpath.normpath(posixpath.join(posixpath.dirname(own), values.get("page") or own))
    name = f"{values.get('area', area_of(file))}:{page}#{values.get('handler', '')}"
    file.sends_to_named(method, name.lower(), at)


def link_to_action(file: Source, method: str, values: dict[str, str], at: Positioned) -> None:
    """Record a request for the action in some route values. Without an area, the nearest one is meant."""
    folder, _, name = file.path.rpartition("/")
    own = re.sub(r"Controller\b.*|\.cs$", "", name) if name.endswith(".cs") else folder.rpartition("/")[2]
    area = f"{values['area']}:" if "area" in values else ""
    action = values.get("action", "Index").removesuffix("Async")
    file.sends_to_named(method, f"{area}{values.get('controller', own)}.{action}".lower(), at)


def use_view(file: Source, name: str, at: Positioned, controller: str = "", area: str = "") -> None:
    """Record the use of a view, a partial or a layout, which is looked for where Razor looks."""
    project, area = project_of(file), area or area_of(file)
    name, folders = name.removesuffix(".cshtml"), [posixpath.dirname(file.path)]
    while "/Pages/" in f"/{folders[-1]}":
        folders.append(posixpath.dirname(folders[-1]))
    for home in [f"{project}Areas/{area}/", project] if area else [project]:
        folders += [f"{home}Views/{controller}", f"{home}Views/Shared", f"{home}Pages/Shared"]
    paths = [project + name.lstrip("~/")] if name.startswith(("~", "/")) else [f"{f}/{name}" for f in folders]
    file.consumes([f"file:{posixpath.normpath(path)}.cshtml" for path in paths], at)


def read_views(file: Source, method: Expression, controller: str, action: str, area: str) -> None:
    """Record the views that an action returns. `View(model)` means the one that has the action's name."""
    for call in method.inside("call"):
        if call.name in ("View", "PartialView") and call.receiver is None:
            given = call.argument(0, "viewName")
            is_named = given and (given.text != HOLE or type_name(given) == "string" or len(call.parts) > 1)
            file.claim(given if is_named else None)
            for name in given.texts if given and is_named else [action]:
                use_view(file, name, call, controller, area)


@rule(
    languages="csharp",
    words=("RedirectTo", "AtAction", "AtRoute", "Url.", "Http", "lient."),
    is_deferred=True,
)
def helpers_in_code(file: Source) -> None:
    read_helpers(file, file.code)


@rule(languages="csharp", words=(": ViewComponent",))
def view_components(file: Source) -> None:
    for owner in classes_in(file.code.root):
        if any(base.name == "ViewComponent" for base in owner.parts):
            for method in owner.inside("function"):
                name = owner.name.removesuffix("ViewComponent")
                read_views(file, method, f"Shared/Components/{name}", "Default", "")


def read_helpers(file: Source, code: ExpressionTree) -> None:
    for call in code.calls(f"{_TO_ACTIONS}|{_TO_PAGES}|{_TO_ROUTES}"):
        helper = call.receiver.name if call.receiver else ""
        if re.match("Action|Page", call.name) and helper not in ("Url", "Html", "urlHelper"):
            continue
        is_page = bool(re.fullmatch(_TO_PAGES, call.name))
        keys = ["page", "handler"] if is_page else ["action", "controller"]
        values = anonymous_values(call.parts)
        given = call.arguments[1:] if (helper, call.name) == ("Html", "ActionLink") else call.arguments
        for position, key in enumerate(keys):
            value = call.option(key, f"{key}Name", f"page{key.title()}") or next(iter(given[position:]), None)
            if value and not re.match(r"new\b|null$", value.source) and (value.text != HOLE or not position):
                file.claim(value)
                values[key] = value.text
        method = "POST" if call.name == "BeginForm" and "FormMethod.Get" not in call.source else "GET"
        if helper == "Url" and file.language != "csharp":
            method = method_at(file, call.node.start_byte)
        if re.fullmatch(_TO_ROUTES, call.name):
            file.sends_to_named(method, text_of(call.argument(0, "routeName")), call)
        elif is_page or "action" in values:
            (link_to_page if is_page else link_to_action)(file, method, values, call)
    for call in code.calls(_SENDING):
        _read_request(file, call)


def _read_request(file: Source, call: Expression) -> None:
    """Record the request of an HTTP client's call, even if its URL is one word under a base address."""
    url, sending = call.argument(0, "requestUri"), re.fullmatch(_SENDING, call.name)
    if url is None or sending is None or call.receiver is None or url.text == HOLE:
        return
    client = f"{call.receiver.name} {type_name(call.receiver)}"
    if "Json" in call.name or (
        re.search(r"(?i)http|\b_?client\b|api", client) and "Headers" not in call.dotted
    ):
        is_wrapper = bool(sending[1]) or not call.name.endswith("Async")
        has_id = is_wrapper and any(re.search(r"^id$|Id$", found.name) for found in call.arguments[1:2])
        file.claim(url)
        for text in url.texts:
            file.sends(sending[2], f"{text}/{HOLE}" if has_id else text, url, is_certain=not is_wrapper)
