"""Rules for the views that controllers name, and for Thymeleaf's links, fragments and expressions."""

import re

from palace_core.frameworks.http.rules import method_of
from palace_core.frameworks.http.url_helpers import method_at
from palace_core.frameworks.spring.annotations import JVM
from palace_core.frameworks.spring.services import controllers_of, path_pattern
from palace_core.syntax.application.facts import OWN_PAGE, Position, Route, Target
from palace_core.syntax.application.markup import Attribute
from palace_core.syntax.application.patterns import pattern_of
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE

_ENDINGS = (".html", ".jsp", ".ftlh", ".ftl", ".mustache", "")
_INCLUDING = ("th:replace", "th:insert", "th:include", "layout:decorate", "layout:decorator")


def read_views(file: Source, owner: Expression, method: Expression, is_handler: bool) -> None:
    """Record the views that a controller's method returns or puts in a `ModelAndView`."""
    if owner.decorator("RestController", "ResponseBody") or method.decorator(
        "ResponseBody", "ModelAttribute"
    ):
        return
    calls = [call for call in method.inside("call") if call.name in ("ModelAndView", "setViewName", "view")]
    results = method.results if owner.decorator("Controller", "ControllerAdvice") or is_handler else []
    for view in filter(None, [*(call.argument(0) for call in calls), *results]):
        _show(file, view, is_certain=is_handler)


def _show(file: Source, view: Expression, is_certain: bool = True) -> None:
    for text in view.texts:
        if redirect := re.match("(?:redirect|forward):(.*)", text):
            file.claim(view)
            file.sends("GET", redirect[1], view, purpose="link")
        elif re.fullmatch(r"[\w/.-]+", name := text.partition("::")[0].strip().lstrip("/")):
            file.claim(view)
            file.consumes([f"template:{name}{ending}" for ending in _ENDINGS], view, is_certain=is_certain)


@rule(languages=JVM, words=("addViewController(",))
def view_controllers(file: Source) -> None:
    for call in file.code.calls("addViewController"):
        file.claim(call.argument(0))
        file.add(
            Route("GET", pattern_of(call.argument(0), path_pattern), (), controllers_of(file), call.line, 1)
        )
        for view in (view for named in call.following[:1] for view in named.arguments):
            _show(file, view)


@rule(paths=r"(?:/WEB-INF|/templates)/.*\.(?:jsp|ftlh?|mustache)$")
def other_views(file: Source) -> None:
    name = re.split(r"/WEB-INF/(?:jsp/|views?/|pages/)?|/templates/", file.path)[-1]
    file.provides(f"template:{name}", Position(1), Target.whole_file())
    for url, at, match in file.find(r'<(?:c|spring):url value="([^"]*)"', in_markup=True):
        file.sends(method_at(file, match.start()), re.sub(r"\$\{[^{}]*\}", HOLE, url), at, purpose="link")


@rule(paths=r"\.html$", words=(" th:", "\tth:", "data-th-", "layout:decorat"))
def thymeleaf(file: Source) -> None:
    for tag in file.tags:
        for written, attribute in tag.attributes.items():
            name = written.replace("data-th-", "th:")
            if name in _INCLUDING and (fragment := re.match(r"[~{/'\s]*([\w/-]+)", attribute.value)):
                file.consumes(f"template:{fragment[1]}.html", attribute)
            if "@{" in attribute.value:
                method = method_of(file, tag, name) or ""
                method = tag.value("th:method", method).upper()
                is_link = name in ("th:href", "th:src")
                file.sends(method, _link(attribute.value), attribute, purpose="link" if is_link else "data")
            if name.startswith("th:"):
                _read_members(file, attribute)


def _link(value: str) -> str:
    """Return the URL of `@{/pets/{id}(id=${pet.id})}`, `@{'/pets/' + ${id}}` or `@{|/pets/${id}|}`."""
    url = re.sub(r"(?:__)?[$*]\{[^{}]*\}(?:__)?", HOLE, value.partition("@{")[2])
    url = re.split(r"[(}]", re.sub(r"\{\w+\}", HOLE, url))[0] + (
        HOLE if re.search(r"\}\s*\+[^}]*$", url) else ""
    )
    url = re.sub(r"[\s'|+~]", "", url)
    return url if re.match(r"/|\w+:|$", url) else f"{OWN_PAGE}/{url}"


def _read_members(file: Source, attribute: Attribute) -> None:
    """Link template expressions such as `pet.name` to likely methods, such as `Pet.getName`."""
    for found in re.finditer(rb"(?<![\w#])(?=([a-z]\w*)\??\.([a-z]\w*))", attribute.value.encode()):
        owner, name = (word.decode() for word in found.groups())
        capital, owner = name[0].upper() + name[1:], owner[0].upper() + owner[1:]
        members = [f"{owner}.{member}" for member in (f"get{capital}", f"is{capital}", name)]
        members += [f".get{capital}"] if name != name.lower() else []
        keys = [f"symbol:{language}:{member}" for member in members for language in JVM.split()]
        if "${" in attribute.value:
            file.consumes(keys, file.position(attribute.start + found.start(2)), is_certain=False)
