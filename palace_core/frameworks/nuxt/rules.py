"""Rules for Nuxt's pages and server routes."""

import re

from palace_core.frameworks.node.modules import SCRIPTS, exported_handler, match_in_package
from palace_core.syntax.application.facts import ANY_METHOD, HTTP_METHODS, Route, Router, Target
from palace_core.syntax.application.patterns import brackets
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source

_NUXT = r"nuxt|nuxt3|nuxt-edge|nitro|nitropack"
_SOURCES = r"(?:layers/[^/]+/)?(?:(?:app|src|client)/)?"


def _site(file: Source, root: str) -> Target:
    site = Target.shared(f"nuxt:{root}")
    file.add(Router(site, is_application=True, is_by_path=True))
    return site


@rule(languages="vue", paths=r"(?:^|/)pages/")
def pages(file: Source) -> None:
    place = match_in_package(file, _NUXT, rf"{_SOURCES}pages(?P<path>/.*?)(?:\.client|\.server)?\.vue")
    if place is None:
        return
    # Nuxt 2 writes `_id` and `_` for `[id]` and `[...all]`.
    path = re.sub(r"/_(\w+)", r"/[\1]", re.sub(r"/_(?=/|$)", "/[...all]", place["path"]))
    pattern = brackets(re.sub(r"/index(?=/|$)", "", path))
    name = re.sub(r"[][{}*]", "", pattern.path).strip("/").replace("/", "-") or "index"
    route = Route("GET", pattern, (Target.whole_file(),), _site(file, place["root"]), 1, 1, names=(name,))
    # `pets.vue` is only the frame around `pets/index.vue`.
    file.add(route._replace(is_page=True, priority=int(path.endswith("/index"))))


@rule(languages=SCRIPTS, paths=r"(?:^|/)server/(?:api|routes)/", words=("default",))
def server_routes(file: Source) -> None:
    method = rf"(?:\.(?P<method>{'|'.join(HTTP_METHODS).lower()}))?"
    place = match_in_package(file, _NUXT, rf"{_SOURCES}server(?:/routes)?(?P<path>/.*?){method}\.\w+")
    if place:
        pattern, site = brackets(place["path"].removesuffix("/index")), _site(file, place["root"])
        handlers = (*exported_handler(file, "default"), Target.whole_file())
        file.add(Route((place["method"] or ANY_METHOD).upper(), pattern, handlers, site, 1, 1))
