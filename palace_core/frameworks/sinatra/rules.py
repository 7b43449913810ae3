"""Rules for Sinatra's routes and views. The rules of Rails provide the templates in any `views` folder."""

import re

from palace_core.syntax.application.facts import HTTP_METHODS, Matching, Mount, Pattern, Route, Target
from palace_core.syntax.application.patterns import colons, joined, pattern_of
from palace_core.syntax.application.rules import rule
from palace_core.syntax.application.source import Source, definition_target, handler_targets
from palace_core.syntax.expressions.expression import Expression
from palace_core.syntax.expressions.strings import text_of

_VERBS = tuple(method.lower() for method in HTTP_METHODS)
_ENGINES = ("erb", "haml", "slim")


@rule(languages="ruby", words=_VERBS)
def routes(file: Source) -> None:
    """Record each verb that has a block. Without one, `get "/pets"` is a test's request."""
    for call in file.code.calls("|".join(_VERBS)) if _is_in_sinatra(file) else ():
        path = _path_of(call)
        if call.receiver or not call.value or (path and path.form not in ("text", "name")):
            continue
        pattern = joined(_prefix(file, call, "namespace"), pattern_of(path, _notation))
        if pattern.path:
            file.claim(path)
            owner = call.enclosing("class")
            router = definition_target(owner) if owner else None
            method, handlers = call.name.upper(), handler_targets(call.value)
            file.add(
                Route(method, pattern, handlers, router, call.line, call.column, Matching(in_order=True))
            )


@rule(languages="ruby", paths=r"(?:^|/)config\.ru$")
def mounts(file: Source) -> None:
    """Mount the classes that Rack's `run` and `use` name, under the prefixes of `map`."""
    for call in file.code.calls("run|use") if _is_in_sinatra(file) else ():
        if given := call.argument(0):
            application = given.receiver if given.name == "new" and given.receiver else given
            file.add(
                Mount(None, Target.written(application), _prefix(file, call, "map"), call.line, call.column)
            )


@rule(languages="ruby", words=_ENGINES, is_deferred=True)
def views(file: Source) -> None:
    """Link `erb :pet` to its template. A string in place of the symbol is the template's own text."""
    for call in file.code.calls("|".join(_ENGINES)) if _is_in_sinatra(file) else ():
        if (name := call.argument(0)) and name.source.startswith(":"):
            file.consumes(f"template:{text_of(name)}", call)


def _is_in_sinatra(file: Source) -> bool:
    """Whether the file uses Sinatra, or its Gemfile does and has no other framework with the same verbs."""
    if re.search(r"""Sinatra::(?:Base|Application)|require ["']sinatra["'/]""", file.text):
        return True
    project = file.project("Gemfile", r"""gem ["']sinatra""")
    return project is not None and file.project("Gemfile", r"""gem ["'](?:rails|grape)["']""") is None


def _path_of(call: Expression) -> Expression | None:
    """Return a call's first argument, unless that is its block."""
    return None if call.argument(0) is call.value else call.argument(0)


def _prefix(file: Source, call: Expression, group: str) -> Pattern:
    """Join and claim the paths of the enclosing calls that are named `group`."""
    paths = [_path_of(outer) for outer in call.around("call") if outer.name == group]
    for path in paths:
        file.claim(path)
    return joined(*(pattern_of(path, _notation) for path in reversed(paths)))


def _notation(path: str) -> Pattern:
    """Read a path with `:id` parameters, in which `?` also makes a slash or a dot optional."""
    return colons(re.sub(r"([/.])\?", r"(\1)", path))
