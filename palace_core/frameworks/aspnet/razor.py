"""Rules for Razor Pages, Blazor's components, tag helpers, and the C# that Razor's markup uses."""

import re

from palace_core.frameworks.aspnet.links import (
    link_to_action,
    link_to_page,
    page_name,
    read_helpers,
    use_view,
)
from palace_core.frameworks.aspnet.projects import MATCHING, area_of, shared_router, template_pattern
from palace_core.frameworks.http.rules import read_requests
from palace_core.syntax.application.facts import Mount, Pattern, Position, Route, Router, Target
from palace_core.syntax.application.markup import Tag
from palace_core.syntax.application.patterns import joined
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.classes import classes_in, methods_of
from palace_core.syntax.expressions.strings import HOLE

_PAGE = r'(?m)^[ \t]*+(@page)\b[ \t]*+(?:"([^"\n]*)")?'
_HANDLER = r"On(Get|Post|Put|Patch|Delete|Head)((?:[A-Z]\w*?)??)(?:Async)?"
_PAGE_NAMES = ("{@area}:{@page}#{@handler}",)
_PARTIAL = r'\b(?:(?:Render)?Partial(?:Async)?\(|Layout ?= ?)"([^"\n]+)"'
_DIRECTIVE = r"@(model|inject|inherits|implements|layout)[ \t]+(?>\w+\.)*+(\w+)(?:<[^>\n]*>)?(?:[ \t]+(\w+))?"
_CALL = r"""\b(?:Url|Html|\w*(?:Http|Client|Navigation)\w*)\.[\w<>\[\]]+\((?>[^()]|\([^()]*+\)){0,500}+\)"""


@rule(paths=r"\.cshtml$", words=("@page",))
def pages(file: Source) -> None:
    """Record a Razor page's route, and mount it at the page's path or its `@page` template."""
    name, area = page_name(file), area_of(file)
    application, all_pages = shared_router(file, "application"), shared_router(file, "pages")
    router = Target.shared(f"aspnet page:{file.path}")
    for _, at, match in file.find(_PAGE, in_markup=True):
        template = (match[2] or b"").decode(errors="replace")
        pattern = template_pattern(template)
        if not template.startswith(("/", "~/")):
            path = "/{@area}/{@path}" + ("[/Index]" if name.endswith("/Index") else "")
            pattern = joined(Pattern(path), pattern._replace(path=pattern.path.rstrip("/")))
        if "{@handler" not in pattern.path:
            pattern = pattern._replace(path=pattern.path + "?handler={@handler}")
        values = (("area", area), ("page", name), ("path", name.removesuffix("/Index")[1:]), ("handler", ""))
        file.add(Router(application, is_application=True))
        file.add(Mount(application, all_pages, Pattern(), 1, 1, is_fallback=True))
        file.add(Mount(all_pages, router, pattern, *at, values=values))
        handlers = (Target.provider(f"server:{file.path}"), Target.whole_file())  # it needs no `OnGet`
        file.add(Route("GET", Pattern(), handlers, router, *at, MATCHING, _PAGE_NAMES))


@rule(paths=r"\.cshtml\.cs$")
def page_handlers(file: Source) -> None:
    page = file.path.removesuffix(".cs")
    router = Target.shared(f"aspnet page:{page}")
    file.add(Router(router, needs_mount=True))
    for method in (method for owner in classes_in(file.code.root) for method in methods_of(owner)):
        if (handler := re.fullmatch(_HANDLER, method.name)) and not method.decorator("NonHandler"):
            at, name = (method.line, method.column), handler[2].removesuffix("Async")
            route = Route(handler[1].upper(), Pattern(), (definition_target(method),), router, *at, MATCHING)
            file.add(route._replace(names=_PAGE_NAMES, values=(("handler", name),)))
            if (route.method, name) == ("GET", ""):
                file.provides(f"server:{page}", method, *route.handlers)
            if not any(result.value for result in method.inside("return")):
                file.consumes(f"file:{page}", method)
    for call in file.code.calls(r"(?<!\.)Page|Partial"):
        use_view(file, call.arguments[0].text if call.arguments else page.rpartition("/")[2], call)


@rule(paths=r"\.razor$")
def components(file: Source) -> None:
    name = file.path.rpartition("/")[2].removesuffix(".razor")
    file.provides(f"tag:{name}", Position(1), Target.whole_file())
    application = shared_router(file, "application")
    for _, at, match in file.find(_PAGE, in_markup=True):
        pattern = template_pattern((match[2] or b"").decode(errors="replace"))
        file.add(Router(application, is_application=True))
        file.add(Route("GET", pattern, (Target.whole_file(),), application, *at, MATCHING, is_page=True))
    for tag in file.tags:
        if tag.name[0].isupper() and not file.data[tag.start - 1 : tag.start].isalnum():  # not `List<Pet>`
            file.consumes(f"tag:{tag.name.rpartition('.')[2]}", tag)
        for attribute in tag.attributes.values():  # as in `@onclick="Save"`, for a method in the code-behind
            if attribute.name.lstrip("@").lower().startswith("on"):
                for method in re.findall(r"(?<![\w.])[A-Z]\w*", attribute.value):
                    file.consumes(f"symbol:csharp:{name}.{method}", attribute)


@rule(paths=r"\.(?:cshtml|razor)$")
def razor_markup(file: Source) -> None:
    for tag in file.tags:
        _read_tag(file, tag)
    for name, at, _ in file.find(_PARTIAL, in_markup=True):
        use_view(file, name, at)
    for name, at, _ in file.find(
        r'Component\.InvokeAsync(?:\("|\(nameof\(|\(typeof\(|<)(\w+)', in_markup=True
    ):
        _use_component(file, name, at)
    calls = file.embedded("csharp", [match.span() for _, _, match in file.find(_CALL, in_markup=True)])
    read_helpers(file, calls)
    read_requests(file, calls)
    _read_members(file)


def _read_tag(file: Source, tag: Tag) -> None:
    keys = {
        "asp-page-handler": "handler",
        **{f"asp-{key}": key for key in ("area", "controller", "action", "page")},
    }
    given = {key: tag.attributes[name] for name, key in keys.items() if name in tag.attributes}
    values = {key: attribute.text for key, attribute in given.items()}
    method = tag.value("method" if tag.name == "form" else "formmethod", "GET" if tag.name == "a" else "POST")
    is_posted_back = tag.name == "form" and tag.value("method").lower() == "post" and not tag.value("action")
    at = given.get("handler") or given.get("action") or given.get("page") or tag
    if tag.name == "partial":
        use_view(file, tag.value("name"), tag)
    elif tag.name.startswith("vc:"):
        _use_component(file, tag.name[3:].title().replace("-", ""), tag)
    elif "asp-route" in tag.attributes:
        file.sends_to_named(method, tag.value("asp-route"), tag)
    elif values.keys() & {"action", "controller"}:
        link_to_action(file, method, values, at)
    elif values.keys() & {"page", "handler"} or (is_posted_back and "/Pages/" in f"/{file.path}"):
        link_to_page(file, method, values, at)


def _use_component(file: Source, name: str, at: Position | Tag) -> None:
    owners = (f"{name}ViewComponent", name)
    file.consumes(
        [f"symbol:csharp:{owner}.{run}" for owner in owners for run in ("InvokeAsync", "Invoke")], at
    )


def _read_members(file: Source) -> None:
    """Link `Model.Name` and the members of injected services and static classes. Others go by name alone."""
    types = {}
    for kind, _, match in file.find(_DIRECTIVE, in_markup=True):
        types["Model" if kind == "model" else (match[3] or b"").decode()] = name = match[2].decode()
        file.consumes(
            f"tag:{name}" if kind == "layout" else f"symbol:csharp:{name}", file.position(match.start(2))
        )
    for receiver, _, match in file.find(r"(?<![\w/-])(?=([A-Za-z_]\w*+)[?!]?\.([A-Z]\w*))", in_markup=True):
        member = match[2].decode()
        keys = [f"symbol:csharp:{types.get(receiver, receiver[0].upper() + receiver[1:])}.{member}"]
        if re.search("[a-z][A-Z]", member) and receiver not in ("Html", "Url", "Component"):
            keys.append(f"symbol:csharp:.{member}")
        file.consumes(keys, file.position(match.start(2)), is_certain=False)
    for name, at, _ in file.find(r'asp-for="(\w+)', in_markup=True):
        file.consumes(f"symbol:csharp:{types.get('Model', HOLE)}.{name}", at)
