"""Rules for ASP.NET Core's controllers and minimal APIs."""

import re

from palace_core.frameworks.aspnet.links import helpers_in_code, read_views, view_components
from palace_core.frameworks.aspnet.persistence import migrations, models
from palace_core.frameworks.aspnet.projects import (
    MATCHING,
    anonymous_values,
    shared_router,
    template_pattern,
)
from palace_core.frameworks.aspnet.razor import components, page_handlers, pages, razor_markup
from palace_core.syntax.application.facts import (
    ANY_METHOD,
    HTTP_METHODS,
    Mount,
    Pattern,
    Route,
    Router,
    Target,
)
from palace_core.syntax.application.patterns import pattern_of
from palace_core.syntax.application.routers import Routers
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.classes import classes_in, methods_of, modifiers_of, type_name
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE, text_of, texts_in

__all__ = [
    "components",
    "helpers_in_code",
    "migrations",
    "models",
    "page_handlers",
    "pages",
    "razor_markup",
    "view_components",
]

_VERB = r"Http(Get|Post|Put|Patch|Delete|Head|Options)"
_HAS_TEMPLATE = (("template", "yes"),)  # an action with one is not reached by conventional routes
_HAS_AREA = (("has area", "yes"),)
_CONVENTIONAL = (("template", ""),)
_DEFAULT_ROUTE = "{controller=Home}/{action=Index}/{id?}"
_ACTION_NAMES = ("{@controller}.{@action}", "{@area}:{@controller}.{@action}")
_HYPHENATING = "(?i)slug|kebab|hyphen|dash"  # in the name of a transformer of parameters
_ENDPOINTS = r"Map(Get|Post|Put|Patch|Delete|Methods|Hub|HealthChecks|)"


@rule(languages="csharp", words=("Controller", "[Http", "[Route"))
def controllers(file: Source) -> None:
    is_web = ".Mvc" in file.text or file.project("*.csproj", r"Sdk\.Web|AspNetCore") is not None
    for owner in classes_in(file.code.root) if is_web or re.search(r"\[(?:Http|Route)", file.text) else ():
        is_named = any(re.search(r"Controller(?:Base)?$", found.name) for found in (owner, *owner.parts))
        is_marked = any(_routing(found) for found in (owner, *methods_of(owner)))
        if is_marked or (is_named and is_web):
            _read_controller(file, owner)


def _read_controller(file: Source, owner: Expression) -> None:
    router, name = definition_target(owner), owner.name.removesuffix("Controller")
    prefixes = [found for attribute in _routing(owner) if (found := _template(file, attribute))]
    area = [
        ("area", given.text)
        for found in owner.decorators
        if found.name == "Area"
        for given in found.arguments
    ]
    values = (("controller", name), *area, *(_HAS_AREA if area else ()))
    own = Router(router, needs_mount=True, bases=(*map(Target.written, owner.parts[:1]),), values=values)
    if prefixes:
        own = own._replace(prefix=prefixes[0], other_prefixes=(*prefixes[1:],), values=values + _HAS_TEMPLATE)
    file.add(own)
    actions = shared_router(file, "actions")
    if not {"abstract", "interface", "static"} & set(modifiers_of(owner)) and not owner.decorator(
        "NonController"
    ):
        file.add(Mount(actions, router, Pattern(), owner.line, 1, values=(("area", ""),)))
        _serve_actions(file)
    for method in methods_of(owner):
        words = modifiers_of(method)
        is_inherited = "override" in words and not _routing(method)
        action = text_of(next((a.argument(0) for a in method.decorators if a.name == "ActionName"), None))
        action = action or method.name.removesuffix("Async")
        read_views(file, method, name, action, dict(values).get("area", ""))
        if "public" in words and not ("static" in words or is_inherited or method.decorator("NonAction")):
            for route in _action_routes(file, method, router):
                route = route._replace(values=(*route.values, ("action", action)))
                file.add(route if route.router is router else route._replace(values=values + route.values))


def _serve_actions(file: Source) -> None:
    """Record the default mounts of a project's controller actions, which start-up code may override."""
    application, actions = shared_router(file, "application"), shared_router(file, "actions")
    by_attribute, by_convention = shared_router(file, "attributes"), shared_router(file, "conventions")
    file.add(Router(application, is_application=True))
    file.add(Mount(application, by_attribute, Pattern(), 1, 1, is_fallback=True))
    file.add(Mount(by_attribute, actions, Pattern(), 1, 1, requires=_HAS_TEMPLATE))
    file.add(Mount(by_convention, actions, Pattern(), 1, 1, requires=_CONVENTIONAL))
    assumed = template_pattern("{area}/" + _DEFAULT_ROUTE)
    file.add(Mount(shared_router(file, "assumed"), by_convention, assumed, 1, 1, is_fallback=True))


def _routing(definition: Expression) -> list[Expression]:
    return [
        found for found in definition.decorators if re.fullmatch(f"{_VERB}|Route|AcceptVerbs", found.name)
    ]


def _template(file: Source, attribute: Expression) -> Pattern | None:
    given = (
        attribute.option("Route") if attribute.name == "AcceptVerbs" else attribute.argument(0, "template")
    )
    file.claim(given)
    return pattern_of(given, template_pattern) if given else None


def _action_routes(file: Source, method: Expression, controller: Target) -> list[Route]:
    """Return the routes of a controller's action, from its `[HttpGet]`-style and `[Route]` attributes."""
    attributes = [(found, _verbs(found), _template(file, found)) for found in _routing(method)]
    loose = [verb for _, verbs, template in attributes if template is None for verb in verbs]
    templated = [(found, verbs or loose, template) for found, verbs, template in attributes if template]
    if (loose or not attributes) and not any(found.name == "Route" for found, _, _ in attributes):
        templated.append((attributes[0][0] if attributes else method, loose, Pattern()))
    routes = []
    for at, verbs, template in templated:
        is_absolute = bool(template.path) and text_of(at.argument(0, "template")).startswith(("/", "~/"))
        router = shared_router(file, "actions") if is_absolute else controller
        route = Route(
            ANY_METHOD, Pattern(), (definition_target(method),), router, at.line, at.column, MATCHING
        )
        route = route._replace(
            pattern=template._replace(path=template.path.rstrip("/")),
            names=(*_ACTION_NAMES, *texts_in(at.option("Name") if at.form == "call" else None)),
            values=_HAS_TEMPLATE if template.path else (),
        )
        routes += [route._replace(method=verb) for verb in verbs or [ANY_METHOD]]
    return routes


def _verbs(attribute: Expression) -> list[str]:
    if attribute.name == "AcceptVerbs":
        return [verb.text.upper() for verb in attribute.arguments if verb.text.upper() in HTTP_METHODS]
    return [verb.upper() for verb in re.findall(_VERB, attribute.name)]


@rule(
    languages="csharp",
    words=("ControllerRoute(", "MapRoute(", "MapAreaRoute(", "MapControllers(", "TransformerConv"),
)
def conventions(file: Source) -> None:
    application, by_convention = shared_router(file, "application"), shared_router(file, "conventions")
    for call in file.code.calls(r"Map(?:Area|Default)?(?:Controller)?Route"):
        has_area = "Area" in call.name
        given = call.argument(1 + has_area, "pattern", "template", "url")
        file.claim(given)
        template = text_of(given, _DEFAULT_ROUTE)
        defaults = anonymous_values(call.parts)
        defaults["area"] = text_of(call.argument(1, "areaName")) if has_area else defaults.get("area", "")
        fixed = [
            key for key in ("area", "controller", "action") if key in defaults and "{" + key not in template
        ]
        for key in defaults.keys() & {"controller", "action"}:
            template = template.replace(f"{{{key}}}", f"{{{key}={defaults[key]}}}")
        mount = Mount(application, by_convention, template_pattern(template), call.line, call.column)
        hyphenates = bool(re.search(_HYPHENATING, " ".join(re.findall(r":\w+", template))))
        requires = (*((key, defaults[key]) for key in fixed), *(_HAS_AREA if "{area" in template else ()))
        file.add(mount._replace(requires=requires, hyphenates=hyphenates))
    for call in file.code.calls("MapControllers"):  # only attributes route, if no call above says more
        file.add(Mount(application, by_convention, Pattern(), call.line, 1, requires=(("action", ""),)))
    for call in file.code.calls("(?:RouteToken|PageRoute)TransformerConvention"):
        routed = shared_router(file, "pages" if call.name.startswith("Page") else "attributes")
        if re.search(_HYPHENATING, call.source):
            file.add(Mount(application, routed, Pattern(), call.line, call.column, hyphenates=True))


class _Groups(Routers):
    def created(self, call: Expression) -> Router | None:
        is_new = call.name == "Build" or call.dotted == "WebApplication.Create"
        return Router(Target.made_at(call), is_application=True) if is_new else None

    def grouped(self, call: Expression) -> Pattern | None:
        if call.name == "UseEndpoints":
            return Pattern()
        if call.name != "MapGroup":
            return None
        self.file.claim(call.argument(0))
        return _endpoint_pattern(call)


def _endpoint_pattern(call: Expression) -> Pattern:
    pattern = pattern_of(call.argument(0, "pattern", "prefix"), template_pattern)
    return pattern._replace(path=pattern.path.replace("{@", "{").rstrip("/"))


@rule(languages="csharp", words=(".Map",))
def minimal_apis(file: Source) -> None:
    if not re.search(
        r"\.Map(?:Get|Post|Put|Patch|Delete|Methods|Group|Hub)\b|WebApplication|RouteBuilder", file.text
    ):
        return
    groups = _Groups(file)
    for call in file.code.calls(r"Map\w*"):
        kind, path = re.fullmatch(_ENDPOINTS, call.name), call.argument(0, "pattern")
        if call.receiver is None or call.name == "MapGroup":
            continue
        if kind is None and path is None:  # the application's own extension method, such as `MapPets()`
            file.add(Mount(groups.of(call.receiver), Target.named(call.name), Pattern(), call.line, 1))
        elif kind and path and (kind[1] or path.text != HOLE):
            file.claim(path)
            verbs = re.findall("|".join(HTTP_METHODS), call.name.upper())
            if kind[1] == "Methods":
                verbs = re.findall(
                    "|".join(HTTP_METHODS), "".join(a.source for a in call.arguments[1:2]).upper()
                )
            handlers = handler_targets(call.argument(-1)) if kind[1] != "HealthChecks" else ()
            handlers = (Target.named(call.type_argument),) if kind[1] == "Hub" else handlers
            names = tuple(
                given.text
                for later in call.following
                if later.name == "WithName"
                for given in later.arguments
            )
            router = groups.of(call.receiver)
            if type_name(call.receiver) == "WebApplication":
                file.add(Router(router, is_application=True))
            for verb in verbs or [ANY_METHOD]:
                file.add(
                    Route(
                        verb,
                        _endpoint_pattern(call),
                        handlers,
                        router,
                        call.line,
                        call.column,
                        MATCHING,
                        names,
                    )
                )
