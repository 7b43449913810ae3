"""Building a file's terms from its captures. Linking spends most of its time here, so calls are kept few."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from tree_sitter import Node

from palace_core.syntax.references.captures import Capture, Captures
from palace_core.syntax.references.facts import ANY_NUMBER, AS_MACRO, NONE, Op
from palace_core.syntax.references.scoping import Scoping

_OF_ONE = {
    "unwrap": Op.UNWRAP,
    "list": Op.LIST,
    "class_of": Op.CLASS_OF,
    "cast": Op.INSTANCE,
    "same_value": Op.VALUE,
}
_OF_PARTS = {"tuple": Op.TUPLE, "either": Op.EITHER}
_APPLIED = {"generic": Op.GENERIC, "element": Op.ELEMENT}
_PLAIN = {"self": Op.SELF, "super": Op.SUPER, "literal": Op.LITERAL, "text": Op.TEXT}
_NAMES = ("name", "typename")
_REFERENCES = frozenset((*_NAMES, "member", "call", "new", "module"))
_NAME, _MEMBER, _CALL, _SELF, _SCOPE, _GENERIC = Op.NAME, Op.MEMBER, Op.CALL, Op.SELF, Op.SCOPE, Op.GENERIC
_ID = attrgetter("id")
_MOST_PARTS = 12
_DEEPEST = 100  # beyond this a term is unknown, and what it holds is built later


def children(node: Node) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def first_name(node: Node) -> Node:
    """The identifier that a node starts with."""
    while node.named_child_count:
        node = node.named_children[0]
    return node


class Draft:
    """A `Term` that can still be changed."""

    __slots__ = ("arity", "column", "is_type", "line", "name", "of", "op", "parts", "scope")

    op: int
    name: str
    of: int
    parts: Sequence[int]
    scope: int
    line: int
    column: int
    arity: int
    is_type: bool


class Terms:
    """Terms are made on demand, so that only those which bear on a name are kept."""

    def __init__(self, captures: Captures, source: bytes, scoping: Scoping) -> None:
        self.listed: list[Draft] = []
        self.starts, self.innermost = [0], [0]  # from each offset on, the innermost scope
        self.scopes: dict[int, int] = {}  # the scopes that are values, by node id
        self.lambdas: dict[int, tuple[int, int]] = {}  # for a scope: its call, and its place in the arguments
        self._captures, self._source, self._scoping = captures, source, scoping
        self._line_starts = captures.line_starts
        self._roles = captures.groups["term"]
        self._made: dict[int, int] = {}
        self._depth = 0
        self._ascii = source.isascii()
        self._receivers: dict[int, Node | None] = {}
        for capture in self._roles.values():
            if capture.role == "member" and (field := capture.one("field")):
                self._receivers[first_name(field).id] = capture.one("of")
        for capture in captures.groups["qualified"].values():
            self._receivers[first_name(capture.node).id] = capture.one("of")

    def scope_at(self, offset: int) -> int:
        return self.innermost[bisect_right(self.starts, offset) - 1]

    def name(self, node: Node) -> str:
        text = self._source[node.start_byte : node.end_byte].decode("utf-8", "replace")
        return self._scoping.name_of(text) if self._scoping.name_of else text

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and the column of an offset in bytes."""
        line = bisect_right(self._line_starts, offset)
        start = self._line_starts[line - 1]
        return line, 1 + (
            offset - start if self._ascii else len(self._source[start:offset].decode("utf-8", "replace"))
        )

    def declare(self, node: Node) -> None:
        """Note that an identifier declares a name, and so refers to nothing."""
        self._made.setdefault(node.id, NONE)

    def add(
        self, op: Op, at: Node, of: int = NONE, parts: Sequence[int] = (), name: str = "", arity: int = NONE
    ) -> int:
        term, offset = Draft(), at.start_byte
        term.op, term.name, term.of = op, name, of
        term.parts, term.arity, term.is_type = parts, arity, False
        term.scope = self.innermost[bisect_right(self.starts, offset) - 1]
        term.line, term.column = self.position(offset) if name else (0, 0)
        self.listed.append(term)
        return len(self.listed) - 1

    def add_references(self) -> None:
        """Create terms for the captured references that have none yet, and mark macros and annotations."""
        nodes = [
            capture.node
            for number, capture in self._roles.items()
            if capture.role in _REFERENCES and number not in self._made
        ]
        for node in sorted(nodes, key=lambda node: (node.end_byte << 32) - node.start_byte):  # inner first
            self.of(node)
        for note, arity in (("mentioned", ANY_NUMBER), ("macro_call", AS_MACRO)):
            for term in self._noted(note):
                term.arity = arity
        suffix = self._scoping.annotation_suffix
        for term in self._noted("annotation"):
            term.name = term.name.removesuffix(suffix) + suffix

    def _noted(self, note: str) -> list[Draft]:
        indexes = (self.of(capture.node) for capture in self._captures.groups[note].values())
        return [self.listed[index] for index in indexes if index != NONE]

    def of(self, node: Node | None) -> int:
        """Return the index of a node's term, creating it if needed; NONE if its value is unknown."""
        if node is None or self._depth > _DEEPEST:
            return NONE
        number = node.id
        index = self._made.get(number)
        if index is None:
            self._made[number] = NONE
            self._depth += 1
            index = self._made[number] = self._make(node, number)
            self._depth -= 1
        return index

    def type_of(self, node: Node | None) -> int:
        """Return the index of a node's term, after marking it and its type arguments as types."""
        index = self.of(node)
        pending = [index]
        while pending:
            if (part := pending.pop()) != NONE and not (term := self.listed[part]).is_type:
                term.op, term.is_type = Op.GENERIC if term.op == Op.ELEMENT and term.parts else term.op, True
                if term.op in (Op.GENERIC, Op.LIST, Op.EITHER, Op.TUPLE):
                    pending += (term.of, *term.parts)
        return index

    def imported(self, capture: Capture, unwritten: str | None = None) -> int:
        """Return the index of the term for an import: a value, a module or a module's member."""
        source, field = capture.one("source"), capture.one("field")
        if source is None:
            return self.of(capture.one("value"))
        end = source.end_byte
        if field and source.start_byte <= field.start_byte < end:
            end = field.start_byte
        spelling = self._source[source.start_byte : end].decode(errors="replace").strip("\"'`")
        if end != source.end_byte:
            spelling = spelling.rstrip(".\\")
        module = self.add(Op.MODULE, source, name="".join(spelling.split()))
        pending = [source]
        while pending:
            pending += (node := pending.pop()).named_children
            self.declare(node)
        if field:
            self._made[field.id] = self.add(Op.MEMBER, field, module, name=self.name(field))
            return self._made[field.id]
        return self.add(Op.MEMBER, capture.node, module, name=unwritten) if unwritten else module

    def _make(self, node: Node, number: int) -> int:
        capture = self._roles.get(number)
        role = capture.role if capture else ""
        if number in self._receivers and role not in ("self", "module"):
            index = self.add(_MEMBER, node, self.of(self._receivers[number]), (), self.name(node))
            return self._as_type(index) if role == "typename" else index
        if number in self.scopes and role != "list":
            return self.add(_SCOPE, node, self.scopes[number])
        if number in self._captures.embedded:
            root = self._captures.embedded[number]
            while root.id not in self._roles and root.named_child_count == 1:
                root = root.named_children[0]
            return self.of(root)
        if capture is None or role == "skip":
            return NONE
        if role in _NAMES:
            name = self.name(node)
            index = (
                self.add(_SELF, node)
                if name in self._scoping.selves
                else self.add(_NAME, node, NONE, (), name)
            )
            return self._as_type(index) if role == "typename" else index
        if role == "member":
            return self.of(capture.one("field"))
        if role in _PLAIN:
            return self.add(_PLAIN[role], node)
        return self._call(capture) if role in ("call", "new") else self._compound(capture)

    def _compound(self, capture: Capture) -> int:
        role, node, of = capture.role, capture.node, capture.one("of")
        if role == "same":
            return self.of(of)
        if role == "module":
            return self.imported(capture)
        if role in _OF_ONE:
            return self.add(_OF_ONE[role], node, self.type_of(of) if role == "cast" else self.of(of))
        if role in _APPLIED:
            return self._applied(_APPLIED[role], node, self.of(of), capture.all("arguments"))
        parts = [self.of(part) for part in (capture.all("part") or children(node))[:_MOST_PARTS]]
        return parts[0] if len(parts) == 1 else self.add(_OF_PARTS[role], node, parts=parts)

    def _applied(self, op: Op, node: Node, of: int, arguments: list[Node]) -> int:
        """Add a term that applies `of` to arguments, given singly or as one list node. Return its index."""
        if len(arguments) == 1 and arguments[0].id not in self._roles:
            arguments = children(arguments[0])
        make = self.type_of if op == Op.GENERIC else self.of
        return self.add(op, node, of, [make(argument) for argument in arguments[:_MOST_PARTS]])

    def _call(self, capture: Capture) -> int:
        node, listed = capture.node, capture.one("arguments")
        callee = (self.type_of if capture.role == "new" else self.of)(capture.one("callee"))
        arguments = children(listed) if listed else []
        if "argument" in capture.details:
            arguments += capture.all("argument")
        named = callee
        if named != NONE and self.listed[named].op == _GENERIC:
            named = self.listed[named].of
        if named != NONE and self.listed[named].name:
            is_counted = self._captures.groups["spread"].keys().isdisjoint(map(_ID, arguments))
            self.listed[named].arity = len(arguments) if is_counted else ANY_NUMBER
        if "types" in capture.details:
            callee = self._applied(_GENERIC, node, callee, capture.all("types"))
        parts = list(map(self.of, arguments[:_MOST_PARTS]))
        index = self.add(Op.NEW if capture.role == "new" else _CALL, node, callee, parts)
        for position, part in enumerate(parts):
            if part != NONE and self.listed[part].op == _SCOPE:
                self.lambdas[self.listed[part].of] = (index, position)
        return index

    def _as_type(self, index: int) -> int:
        self.listed[index].is_type = True
        return index
