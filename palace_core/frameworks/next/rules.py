"""Rules for the pages and route handlers of Next.js, in its `app` and `pages` folders."""

import re

from palace_core.frameworks.node.modules import SCRIPTS, exported_handler, exported_methods, match_in_package
from palace_core.syntax.application.facts import ANY_METHOD, Mount, Route, Router, Target
from palace_core.syntax.application.patterns import brackets
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.strings import is_known

_EXTENSION = r"\.(?:[jt]sx?|mdx?)"


def _site(file: Source, root: str) -> Target:
    site = Target.shared(f"next:{root}")
    file.add(Router(site, is_application=True, is_by_path=True))
    return site


@rule(paths=rf"(?:^|/)app/(?:.*/)?(?:page|route){_EXTENSION}$")
def app_router(file: Source) -> None:
    place = match_in_package(file, "next", rf"(?:src/)?app(?P<path>/.*|)/(?P<kind>page|route){_EXTENSION}")
    # `_name` is a private folder, and `(.)name` shows another route's page in a dialog.
    if place is None or re.search(r"/_|/\(\.", place["path"]):
        return
    pattern, site = brackets(place["path"].replace("%5F", "_")), _site(file, place["root"])
    if place["kind"] == "page":
        handlers = (*exported_handler(file, "default"), Target.whole_file())
        priority = -place["path"].count("/@")  # a slot is only a part of its page
        file.add(Route("GET", pattern, handlers, site, 1, 1, is_page=True, priority=priority))
    for method, at in exported_methods(file) if place["kind"] == "route" else ():
        file.add(Route(method, pattern, exported_handler(file, method), site, *at))


@rule(paths=rf"(?:^|/)pages/.*{_EXTENSION}$")
def pages_router(file: Source) -> None:
    place = match_in_package(file, "next", rf"(?:src/)?pages(?P<path>/.*?){_EXTENSION}")
    if place is None or re.search(r"^/_(?:app|document|error)$|\.(?:d|test|spec)$", place["path"]):
        return
    is_page = not f"{place['path']}/".startswith("/api/")
    pattern, site = brackets(place["path"].removesuffix("/index")), _site(file, place["root"])
    if "default" in file.text or "module.exports" in file.text or file.language not in SCRIPTS.split():
        handlers = (*exported_handler(file, "default"), Target.whole_file())
        file.add(Route("GET" if is_page else ANY_METHOD, pattern, handlers, site, 1, 1, is_page=is_page))


@rule(languages=SCRIPTS, paths=r"(?:^|/)next\.config\.\w+$", words=("basePath",))
def base_path(file: Source) -> None:
    for setting in file.code.named("basePath", "pair", "assignment")[:1]:
        if setting.value and all(map(is_known, setting.value.texts)):
            site = _site(file, file.path.rpartition("next.config")[0])
            file.add(Mount(None, site, brackets(setting.value.text), setting.line, setting.column))
            file.provides(f"base:{setting.value.text}", setting)
