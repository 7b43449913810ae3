"""Rules for the tags of Vue's components, and for links to routes by their names."""

import re

from palace_core.frameworks.http.calls import words_in
from palace_core.frameworks.node.modules import SCRIPTS
from palace_core.syntax.application.facts import Position, Target
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source

_NAMED_ROUTE = (
    r"""(?:\b(?:push|replace|resolve|navigateTo|next)\(|\bto="|\b(?:to|redirect):)"""
    r"""\s*\{[^{}]{0,200}?\bname:\s*["']([^"']+)"""
)


def _tag_key(name: str) -> str:
    """Return the key for a component's tag, which is the same for `PetCard` and `pet-card`."""
    return "tag:" + "-".join(re.findall(r"[A-Z]+(?![a-z])\d*|[A-Za-z][a-z\d]*", name)).lower()


@rule(languages="vue")
def components(file: Source) -> None:
    path = re.sub(r"(?:/index)?(?:\.client|\.server)?\.vue$", "", file.path)
    folders, _, name = path.partition("components/")[2].rpartition("/")
    # Nuxt puts a component's folders before its name, unless the name starts with them.
    before = [word for word in words_in(folders) if word not in words_in(name)]
    for tag_name in (
        (path.rpartition("/")[2], "-".join([*before, name])) if name or "/pages/" not in path else ()
    ):
        file.provides(_tag_key(tag_name), Position(1), Target.whole_file())
    imported = set(re.findall(r"\bimport\s+(\w+)\s+from\b", file.text))
    for tag in file.tags:
        if ("-" in tag.name or tag.name[0].isupper()) and tag.name not in imported:
            keys = [_tag_key(tag.name), _tag_key(re.sub(r"^(?:Lazy|lazy-)", "", tag.name))]
            file.consumes(keys, tag, is_certain=keys[0] in map(_tag_key, imported))


@rule(languages=f"{SCRIPTS} vue", words=("outer", ":to=", "navigateTo"))
def named_routes(file: Source) -> None:
    for name, at, _ in file.find(_NAMED_ROUTE, in_markup=True):
        file.sends_to_named("GET", name, at)
