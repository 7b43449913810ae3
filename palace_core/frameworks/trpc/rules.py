"""Rules for tRPC. The procedure `pets.list` is the route `TRPC /pets/list`."""

import re

from palace_core.frameworks.node.modules import SCRIPTS, lazily_imported
from palace_core.syntax.application.facts import Alias, Mount, Pattern, Route, Router, Target
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target
from palace_core.syntax.expressions.expression import Expression

_METHOD = "TRPC"
_KINDS = "query|mutation|subscription"
_ROUTER = r"router|create\w*Router|mergeRouters"
_CLIENT = r"\$?\w*(?:trpc|TRPC|Trpc|[Aa]pi|[Cc]allers?|[Cc]lient|[Uu]tils|[Hh]elpers)"
_SENDING = (
    r"use\w*(?:Query|Mutation|Subscription)|query|mutate|subscribe|(?:pre)?fetch(?:Infinite)?|ensureData"
    r"|(?:query|infiniteQuery|mutation|subscription)Options"
)


def _is_procedure(value: Expression) -> bool:
    is_built = value.form == "call" and re.fullmatch(_KINDS, value.name) and value.receiver
    return bool(is_built) and "proc" in ".".join(link.name for link in value.chain[:2]).lower()


@rule(languages=SCRIPTS, words=("rocedure", "outer({", "mergeRouters"))
def procedures(file: Source) -> None:
    if "trpc" not in f"{file.path} {file.text}".lower() and file.project("package.json", "trpc") is None:
        return
    read: set[Expression] = set()
    for call in file.code.calls(_ROUTER):
        if call.name == "mergeRouters" or (call.arguments and call.arguments[0].source.startswith("{")):
            _router_of(file, call, read)
    for call in file.code.calls(_KINDS):
        if _is_procedure(call) and call.parent:
            # A plain object can be a router too, and a procedure can be exported on its own.
            _router_of(file, (call.parent.form == "pair" and call.parent.parent) or call, read)


def _router_of(file: Source, given: Expression, read: set[Expression]) -> Target:
    """Record a tRPC router or procedure with all that it holds, and return its target."""
    value = given.resolved
    is_procedure = value.form == "call" and re.fullmatch(_KINDS, value.name)
    is_router = value.form == "list" or (value.form == "call" and re.fullmatch(_ROUTER, value.name))
    if not is_procedure and not is_router:
        return (*lazily_imported(value), Target.written(value))[0]
    router, holder = Target.made_at(value), value.parent
    if value in read:
        return router
    read.add(value)
    file.add(Router(router, is_application=value.form == "call", needs_mount=bool(is_procedure)))
    if holder and holder.form == "assignment":
        file.add(Alias(definition_target(holder), router))
    if is_procedure:
        at = holder if holder and holder.form in ("assignment", "pair") else value
        named = [Target.written(found) for found in value.arguments if found.form in ("name", "member")]
        handlers = (*named, Target.defined(at.name, at.line, value.last_line))
        file.add(Route(_METHOD, Pattern(), handlers, router, at.line, at.column))
        return router
    for part in value.parts:
        is_named = part.form == "pair" or part.node.type == "shorthand_property_identifier"
        child = _router_of(file, part.value if part.form == "pair" and part.value else part, read)
        file.add(Mount(router, child, Pattern(part.name if is_named else ""), part.line, part.column))
    return router


@rule(
    languages=f"{SCRIPTS} vue svelte",
    words=("trpc", "TRPC", "api.", "aller", "lient.", "tils."),
    is_deferred=True,
)
def calls(file: Source) -> None:
    if "trpc" not in file.text.lower() and file.project("package.json", "trpc") is None:
        return
    for client in file.code.names(_CLIENT):
        end = client.parent if client.parent and client.parent.identifier is client else client
        _read_calls(file, end, [])


def _read_calls(file: Source, end: Expression, names: list[str], is_through_name: bool = False) -> None:
    """Record the tRPC request of `api.pets.list.useQuery()` or `api.pets.list()`, starting from `api`."""
    members = []
    while (outer := end.parent) and outer.form == "member" and outer.receiver is end:
        members.append(end := outer)
    names = [*names, *(member.name for member in members)]
    if outer and outer.form == "call" and outer.head is end and names and members:
        is_certain = bool(re.fullmatch(_SENDING, names[-1])) and len(names) > 1
        path, at = (names[:-1], members[-2:][0]) if is_certain else (names, end)
        file.sends(_METHOD, f"/{'/'.join(path)}", at, purpose="text", is_certain=is_certain)
    elif outer and outer.form == "assignment" and outer.value is end and names and not is_through_name:
        for use in file.code.references_to(outer):  # `const pets = caller.pets`
            _read_calls(file, use, names, is_through_name=True)
