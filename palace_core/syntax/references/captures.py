"""Running a language's `references.scm`, and the vocabulary that it is written in.

A pattern gives a node a role, and its other captures are that role's details. Patterns that give one node
the same role add up. Where they give it different roles of one group, the earliest pattern wins.

Scopes, with `@id` for the name, `@type` for a function's result, and `@base` and `@owner`:
    @class @interface @object @extension @namespace @function @getter @constructor @macro @block
    @alias_of                   an alias of `@type`, with type parameters of its own
Terms:
    @name @typename             an identifier, as a value or as a type
    @member                     `@of.@field`
    @call @new                  `@callee(@arguments)`, with type arguments in `@types` and a last `@argument`
    @generic @element           `@of<@arguments>` and `@of[@arguments]`
    @same @unwrap @list @cast   `@of` itself, what it holds, a collection of it, a value of that type
    @class_of                   the object that stands for the class `@of` at run time
    @same_value                 `@of`, which is a value though it stands in a type
    @tuple @either              of each `@part`, or else of the node's children
    @module                     the module that `@source` spells
    @self @super @literal @text
    @skip                       an identifier that refers to nothing
Bindings, on a name or a pattern, with `@type`, and `@value`, `@each` or `@inside` (looped over or unwrapped):
    @variable @parameter @alias @type_parameter
    @hoisted                    a variable of the whole function
    @attribute                  a field of the class around
    @case                       a member of an enumeration
    @assigned                   no binding, but the value of one that was declared without any
    @import @export             `@value`, the module `@source` or its `@field`; `@local` is exported as is
    `@from` is where the name starts to be visible, and `@within` the scope, if not the one around.
    `#set!` can give a `name` or a `field` that is not written.
Patterns, which bind each `@part`, or else the node's children:
    @unpack @pattern @opened    by position; to the whole value, or to its `@field`; to what the value holds
Notes:
    @private @optional @rest    on a bound name
    @outer                      a name that assignments in this scope do not bind
    @constant                   a name that binds nothing, though it stands in a pattern
    @mentioned @macro_call      a name that can only be a function, or a macro
    @annotation                 a name that may lack the language's `annotation_suffix`
    @comment                    text that is only for readers, beyond the grammar's own comments
    @spread                     an argument that stands for any number
    @result                     what the function around returns
    @package                    the file's package
    @wildcard @reexport         every name of `@value` or `@source` is imported, or exported
    @qualified                  the name that the node starts with is a member of `@of`
    @embedded @enclosed         text to parse as code of its own: all the node, or all but its brackets
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

from tree_sitter import Node, Query, QueryCursor, Range

from palace_core.syntax.grammars import parse

_GROUPS = {
    "scope": "class interface object extension namespace function getter constructor block macro alias_of",
    "term": "name typename member call new generic element same unwrap list cast tuple either module self "
    "super literal text class_of skip same_value",
    "binding": "variable parameter alias type_parameter hoisted case import",
    "pattern": "unpack pattern opened",
}
_ALONE = "attribute assigned export private optional rest outer spread result package wildcard reexport "
_ALONE += "qualified embedded enclosed constant mentioned annotation macro_call comment"
_GROUP_OF = {role: group for group, roles in _GROUPS.items() for role in roles.split()}
_GROUP_OF |= {role: role for role in _ALONE.split()}
_DEEPEST_EMBEDDING = 4


class Capture:
    """A node in a role, with the number of the pattern that gave it and all that this pattern captured."""

    __slots__ = ("details", "node", "pattern", "role")

    def __init__(self, pattern: int, role: str, node: Node, details: dict[str, list[Node]]) -> None:
        self.pattern, self.role, self.node, self.details = pattern, role, node, details

    def one(self, detail: str) -> Node | None:
        found = self.details.get(detail)
        return found[0] if found else None

    def all(self, detail: str) -> list[Node]:
        """Return the nodes of a detail in source order, each once."""
        found = self.details.get(detail, [])
        if len(found) < 2:
            return found
        return sorted({node.id: node for node in found}.values(), key=lambda node: node.start_byte)


class Captures:
    """The captures of a source, by group and then by node id."""

    def __init__(self, language: str, query: Query, source: bytes) -> None:
        self.query = query
        self.groups: defaultdict[str, dict[int, Capture]] = defaultdict(dict)
        self.embedded: dict[int, Node] = {}  # the root of the code that was parsed out of a node
        self._language = language
        self._source = source
        self.line_starts = list(accumulate((len(line) + 1 for line in source.split(b"\n")), initial=0))
        self._group_of = {role: self.groups[group] for role, group in _GROUP_OF.items()}

    def point(self, offset: int) -> tuple[int, int]:
        """Return the row and the byte column of an offset, both counted from 0."""
        row = bisect_right(self.line_starts, offset) - 1
        return row, offset - self.line_starts[row]

    def add_range(self, start: int, end: int, depth: int = 1) -> Node:
        """Parse a stretch of the source alone, and take in its captures."""
        only = Range(self.point(start), self.point(end), start, end)
        root = parse(self._language, self._source, (only,)).root_node
        self.add_tree(root, depth)
        return root

    def add_tree(self, root: Node, depth: int = 0) -> None:
        matches = QueryCursor(self.query).matches(root)
        inner = self._embedded(matches) if depth < _DEEPEST_EMBEDDING else []
        edges = [edge for _, start, end in inner for edge in (start, end)]
        for pattern, found in matches:
            for role, nodes in found.items():
                if role not in _GROUP_OF:
                    continue
                group = self._group_of[role]
                for node in nodes:
                    # What the outer grammar saw inside embedded code is seen again, and better, below.
                    if not (edges and bisect_right(edges, node.start_byte) % 2):
                        new = Capture(pattern, role, node, found)
                        if (old := group.setdefault(node.id, new)) is not new:
                            group[node.id] = _merged(old, new)
        for node, start, end in inner:
            self.embedded[node.id] = self.add_range(start, end, depth + 1)

    @staticmethod
    def _embedded(matches: Iterable[tuple[int, dict[str, list[Node]]]]) -> list[tuple[Node, int, int]]:
        found: dict[int, tuple[Node, int, int]] = {}
        for match in [match for _, match in matches if "enclosed" in match or "embedded" in match]:
            for node in match.get("enclosed", ()):
                found[node.id] = (node, node.start_byte + 1, node.end_byte - 1)
            for node in match.get("embedded", ()):
                found.setdefault(node.id, (node, node.start_byte, node.end_byte))
        return sorted((span for span in found.values() if span[1] < span[2]), key=lambda span: span[1])


def _merged(old: Capture, new: Capture) -> Capture:
    """Return the capture of the earlier pattern, with the details of the other if they agree on the role."""
    first, second = (old, new) if old.pattern <= new.pattern else (new, old)
    if first.role == second.role:
        merged = second.details | first.details
        for detail in first.details.keys() & second.details.keys() - {first.role}:
            merged[detail] = first.details[detail] + second.details[detail]
        first.details = merged
    return first
