"""Deciding on the matches that a query cannot: wrapped functions, objects' members, routes and tests."""

import re

from tree_sitter import Node

from palace_core.languages.ecmascript import JAVASCRIPT, TSX
from palace_core.languages.ecmascript.shapes import (
    STRINGS,
    arguments_of,
    called_name,
    function_in,
    keys_around,
    names_bound,
    receiver_of,
    route_path,
    value_of,
)
from palace_core.syntax.language import Language
from palace_core.syntax.outline.definition import Definition
from palace_core.syntax.outline.matches import Captures, Matches
from palace_core.syntax.outline.nesting import Outline

_VUE_GROUPS = ("methods", "computed")  # what they hold are members of the component itself
_SIGN_OF_FLOW = re.compile(rb"@flow|\b(?:im|ex)port type\b|\w: (?:string|number|boolean|void)\b|\): \??\w")
_IMPORT = re.compile(r"require\(|await import\(")
_TEST = re.compile(
    r"(?:[fx]?(?:describe|it)|test|suite|context|specify|bench|(?:Deno|QUnit|t)\.(?:test|module))"
    r"(?>\s*\.(?:describe|only|skip|todo|concurrent|serial|sequential|parallel|failing|fails?|fixme))*+"
    r"(?:\s*\.(?:each|for|skipIf|runIf)\b(?s:.*)[)`])?\Z"
)


def extract(language: Language, text: str) -> list[Definition]:
    return outline(language, text.encode(errors="replace"))


def outline(language: Language, source: bytes, code: bytes = b"") -> list[Definition]:
    """Return the definitions in a script. JavaScript with Flow's types is retried with TSX's grammar."""
    found = Outline(language, source, code, _Matches)
    if found.has_error and language.name == JAVASCRIPT.name and _SIGN_OF_FLOW.search(source):
        typed = Outline(TSX._replace(folder=language.folder), source, code, _Matches)
        if not typed.has_error or b"@flow" in source:
            found = typed
    return found.definitions()


class _Matches(Matches):
    def _define(self, pattern: int, kind: str, captures: Captures) -> None:
        node = captures[kind][0]
        if kind == "test":
            found = self._test(node, captures)
        elif kind == "route" and "name" not in captures:
            found = self._route(node, captures)
        elif "names" in captures:
            found = self._destructured(node, captures["names"][0])
        elif kind == "method" and "part" in captures and node.type != "method_signature":
            found = self._member(node, captures)
        elif "part" in captures and "value" in captures:
            found = self._exported(node, captures)
        elif kind in ("constant", "variable") and (function := _function_assigned(node)):
            found = [("function", {"function": [node], "name": captures["name"], "value": [function]})]
        else:
            found = [(kind, captures)]
        for its_kind, its_captures in found:
            super()._define(pattern, its_kind, its_captures)

    def _test(self, call: Node, captures: Captures) -> list[tuple[str, Captures]]:
        bodies = list(filter(None, map(function_in, arguments_of(call)[1:])))
        if bodies and _TEST.match(self._text(captures["_callee"][0])):
            return [("test", captures | {"value": bodies})]
        return []

    def _route(self, call: Node, captures: Captures) -> list[tuple[str, Captures]]:
        given = arguments_of(call)
        if not given:
            return []
        if called_name(call) == "route":  # `server.route({ method: "GET", path: "/pets", handler() {} })`
            path, verb = value_of(given[0], "url") or value_of(given[0], "path"), value_of(given[0], "method")
            handler = value_of(given[0], "handler")
            if not (path and verb and handler and path.type in STRINGS and verb.type in STRINGS):
                return []
        else:
            handler = next(filter(None, map(function_in, reversed(given))), None)
            path, verb = handler and route_path(call), captures["verb"][0]
            if not (path and handler):
                return []
        route = {"route": [call], "name": [path], "verb": [verb], "value": [handler]}
        receiver = receiver_of(call)
        is_a_link = receiver is not None and receiver.type in ("call_expression", "new_expression")
        return [("route", route | {"start": captures["start"]} if is_a_link else route)]

    def _destructured(self, declarator: Node, pattern: Node) -> list[tuple[str, Captures]]:
        value, declaration = declarator.child_by_field_name("value"), declarator.parent
        if not value or not declaration or _IMPORT.match(self._text(value)):
            return []
        kind = "constant" if self._source.startswith(b"const", declaration.start_byte) else "variable"
        return [(kind, {kind: [declarator], "name": [name]}) for name in names_bound(pattern)]

    def _member(self, member: Node, captures: Captures) -> list[tuple[str, Captures]]:
        """Return matches for a function in an object literal, and for the keys that it is nested in."""
        if member.type == "pair":
            function = function_in(captures["value"][0])
            keys = keys_around(member) if function else None
            if not function or keys is None or self._text(captures["name"][0]) == "default":  # of a prop
                return []
            captures = captures | {"value": [function]}
        else:
            keys = keys_around(member) or []
        found = [("method", captures)]
        for pair in keys:
            key = pair.child_by_field_name("key")
            if key and key.type != "computed_property_name" and self._text(key) not in _VUE_GROUPS:
                value = pair.child_by_field_name("value")
                if value and not function_in(value):  # else it is a method itself
                    found.append(("key", {"key": [pair], "name": [key]}))
        return found

    def _exported(self, node: Node, captures: Captures) -> list[tuple[str, Captures]]:
        """Return the match for `exports.name = …`, or for a nameless function that is the default export."""
        value = captures["value"][0]
        function = function_in(value)
        is_default = "name" in captures or self._text(captures["path"][0]) == "module.exports"
        if function and is_default:
            if function.child_by_field_name("name"):
                return []
            naming = {"default": captures.get("name") or captures["path"]}
            return [("function", {"function": [node], "part": [node], "value": [function], **naming})]
        if function:
            return [("function", captures | {"function": [node], "value": [function]})]
        is_defined_elsewhere = value.type in ("identifier", "class") or _IMPORT.match(self._text(value))
        return [] if is_default or is_defined_elsewhere else [("variable", captures)]

    def _named(self, node: Node, kind: str, captures: Captures) -> tuple[Node, str, str, str]:
        if "default" in captures:
            return captures["default"][0], "", "default", kind
        return super()._named(node, kind, captures)


def _function_assigned(declarator: Node) -> Node | None:
    value = declarator.child_by_field_name("value") if declarator.type == "variable_declarator" else None
    return function_in(value) if value and value.type == "call_expression" else None
