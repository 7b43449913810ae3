"""URLs that one file defines and another requests. They are joined by the last two parts of their names."""

import re
from collections.abc import Iterator

from palace_core.syntax.application.source import Source
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import HOLE

_URL_NAME = r"[\w.]{0,60}?(?i:route|url|endpoint|path|api)[\w.]{0,100}"
_REQUESTED_NAME = (
    r"(?:\b(?i:get|post|put|patch|delete|fetch|goto|navigate|push|redirect)"
    r"(?:<[^()\n]{0,200}>)?\(|\burl ?[=:])"
    rf"\s*(?:[a-z]\w*\((?=this\.))?(?={_URL_NAME})([A-Za-z_][\w.]*\w)"
)
_SELVES = ("this", "self")


def provide_constant(file: Source, url: Expression) -> None:
    """If a constant, field or function holds a URL, record it under the names that other files use."""
    holder = url.parent
    if holder and holder.form in ("return", "function"):
        function = holder if holder.form == "function" else holder.enclosing("function")
        holder = function if function is None or function.name else function.parent
    if (
        holder is None
        or holder.form not in ("assignment", "pair", "function")
        or holder.enclosing("function")
    ):
        return
    outer = holder.enclosing("assignment", "pair", "class")
    if outer is None:
        *folders, stem = re.sub(r"(?:/(?:__init__|index))?\.\w+$", "", file.path).split("/")
        names = [holder.name, *(f"{module}.{holder.name}" for module in (stem, *folders[-1:]))]
    else:
        bases = outer.parts if outer.form == "class" else []
        names = [f"{outer.name}.{holder.name}", *(f"{base.name}#{holder.name}" for base in bases[:1])]
    for text in url.texts:
        for name in names if re.search(r"/\w", text) and not re.search(r"\s", text) else ():
            # A key has no holes, and a parameter in braces means the same.
            file.provides(f"url:{name} {text.lstrip(HOLE).replace(HOLE, '{}')}", url)


def imported_urls(file: Source) -> Iterator[Expression]:
    """Yield the URL-like names that are passed to an HTTP client, or the uses of variables set to them."""
    for _, _, match in file.find(_REQUESTED_NAME):
        token = file.code.root.node.named_descendant_for_byte_range(match.end() - 1, match.end())
        url = file.code.wrap(token) if token else None
        while url and url.parent and url.parent.head is url and url.parent.form in ("member", "call"):
            url = url.parent
        if url and url.form in ("name", "member", "call"):
            holder = url.parent
            yield from file.code.references_to(holder) if holder and holder.form == "assignment" else [url]


def start_of(url: Expression) -> list[str]:
    """Return the names under which another file may define the constant that a URL starts with."""
    first = url.resolved
    for _ in range(10):
        if first.form not in ("text", "operation", "join"):
            break
        first = next(first.inside("call", "member", "name"), first).resolved
    links = first.chain
    if first.form not in ("name", "member", "call") or any(link.form == "call" for link in links[:-1]):
        return []
    if links[0].name in _SELVES:
        owner = first.enclosing("class")
        return (
            [f"{name}#{first.name}" for name in _with_subclasses(owner)] if owner and len(links) == 2 else []
        )
    return [] if links[0].definition else [".".join(link.name for link in links[-2:])]


def _with_subclasses(owner: Expression) -> list[str]:
    """Return the names of a class and of the classes of its file that derive from it."""
    derived = [use.parent for use in owner.tree.references_to(owner) if use.parent]
    return [owner.name, *(found.name for found in derived if found.form == "class" and found is not owner)]
